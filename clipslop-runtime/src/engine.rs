//! Drives the core's press machine: one thread owns the machine and the model calls, another the screen.

mod calls;
mod screen;

use std::io;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use clipslop_core::attempt::Attempt;
use clipslop_core::clock::Clock;
use clipslop_core::press::{Effect, Event, Input, Press, View};
use clipslop_core::provider::Provider;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use self::calls::Calls;
use self::screen::ScreenThread;
pub use self::screen::Source;
use crate::disk::DiskError;
use crate::logs::Logs;
use crate::models::Models;
use crate::store::Store;

/// Hears from the engine, on the engine's thread. Each method should pass its argument on and return.
pub trait Listener: Send + 'static {
    /// Called with the present view at the start, and then with each change.
    fn render(&mut self, view: &View);

    /// An attempt is over and its trace is written.
    fn recorded(&mut self, _attempt: &Attempt) {}

    /// A press works without its logs, so this is all that comes of it.
    fn log_failed(&mut self, _error: &DiskError) {}
}

/// Dropping it lets a paste in progress finish, cancels anything else and waits for the logs to be written.
pub struct Engine {
    messages: UnboundedSender<Message>,
    thread: Option<JoinHandle<()>>,
}

enum Message {
    Event(Event),
    /// The privacy binding has cleared this provider for the surface that is being read.
    Cleared(Box<Provider>),
    LogFailed(DiskError),
    Quit,
}

impl Engine {
    /// `requested_model` names a built-in model that stands in for every provider.
    pub fn start(
        store: Store,
        models: Models,
        source: Source,
        requested_model: Option<String>,
        listener: impl Listener,
    ) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (messages, inbox) = unbounded_channel();
        let (clock, logs) = (SystemClock(Instant::now()), store.logs());
        let driver = Driver {
            press: Press::default(),
            calls: Calls::new(models.clone(), logs.clone(), messages.clone()),
            screen: ScreenThread::start(source, store, models, requested_model, clock, messages.clone())?,
            clock,
            logs,
            listener,
            shown: View::default(),
        };
        let thread = thread::Builder::new().name("clipslop-engine".into()).spawn(move || {
            runtime.block_on(driver.run(inbox));
            // A name lookup that is still running must not hold up the exit.
            runtime.shutdown_background();
        })?;
        Ok(Self { messages, thread: Some(thread) })
    }

    /// Queues the input and returns at once.
    pub fn send(&self, input: Input) {
        let _ = self.messages.send(Message::Event(Event::Input(input)));
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.messages.send(Message::Quit);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

#[derive(Debug, Clone, Copy)]
struct SystemClock(Instant);

impl Clock for SystemClock {
    fn now(&self) -> Duration {
        self.0.elapsed()
    }

    fn sleep(&self, duration: Duration) {
        thread::sleep(duration);
    }
}

struct Driver<L> {
    press: Press,
    calls: Calls,
    screen: ScreenThread,
    clock: SystemClock,
    logs: Logs,
    listener: L,
    shown: View,
}

impl<L: Listener> Driver<L> {
    async fn run(mut self, mut inbox: UnboundedReceiver<Message>) {
        self.listener.render(&self.shown);
        let mut is_quitting = false;
        while !(is_quitting && self.press.is_idle()) {
            let message = match self.press.deadline() {
                Some(deadline) => tokio::time::timeout_at((self.clock.0 + deadline).into(), inbox.recv()).await,
                None => Ok(inbox.recv().await),
            };
            match message.unwrap_or(Some(Message::Event(Event::Tick))) {
                Some(Message::Event(event)) => self.handle(event),
                Some(Message::Cleared(provider)) => self.calls.preconnect(*provider),
                Some(Message::LogFailed(error)) => self.listener.log_failed(&error),
                Some(Message::Quit) | None => is_quitting = true,
            }
            if is_quitting {
                self.handle(Event::Input(Input::Escape));
            }
        }
        self.calls.finish().await;
        self.screen.finish();
    }

    fn handle(&mut self, event: Event) {
        let effects = self.press.handle(event, &self.clock);
        let view = self.press.view();
        if view != self.shown {
            self.listener.render(&view);
            self.shown = view;
        }
        for effect in effects {
            match effect {
                Effect::Call(ticket, request) => self.calls.start(ticket, *request),
                Effect::CancelCall(ticket) => self.calls.cancel(ticket),
                Effect::Screen(job) => self.screen.send(job),
                Effect::Record(attempt) => {
                    if let Err(error) = self.logs.record(&attempt) {
                        self.listener.log_failed(&error);
                    }
                    self.listener.recorded(&attempt);
                    self.logs.prune(jiff::Timestamp::now());
                }
            }
        }
    }
}
