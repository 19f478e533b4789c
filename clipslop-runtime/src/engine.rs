//! Drives the core's press machine: one thread owns the machine and the model calls, another the screen.

mod calls;
mod guard;
mod screen;

use std::io;
use std::sync::Once;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use clipslop_core::attempt::Attempt;
use clipslop_core::clock::Clock;
use clipslop_core::crash::guard;
use clipslop_core::desktop::Notice;
use clipslop_core::press::{Effect, Event, Input, Press, View};
use clipslop_core::provider::Provider;
use clipslop_core::recording::Recording;
use clipslop_core::refusal::Refusal;
use clipslop_core::verify;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use self::calls::Calls;
pub use self::screen::Source;
use self::screen::{ScreenThread, Task, Worker};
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

    /// The answer to [`Engine::record_window`].
    fn window_recorded(&mut self, _recording: Result<Recording, Refusal>) {}

    /// A press works without its logs, so this is all that comes of it.
    fn log_failed(&mut self, _error: &DiskError) {}
}

/// Dropping it lets a paste in progress finish, cancels anything else and waits for the logs to be written and
/// the clipboard to be given back. That takes calls to the desktop, so it must not be dropped on a thread that those
/// calls wait for.
pub struct Engine {
    messages: UnboundedSender<Message>,
    thread: Option<JoinHandle<()>>,
}

enum Message {
    Event(Event),
    /// The privacy binding has cleared this provider for the surface that is being read.
    Cleared(Box<Provider>),
    ForScreen(Task),
    WindowRecorded(Result<Recording, Refusal>),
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
        if let Source::Live(_) = source {
            warm_language_check();
        }
        let worker = Worker::new(store, models.clone(), requested_model, messages.clone());
        let driver = Driver {
            press: Press::default(),
            calls: Calls::new(models, logs.clone(), messages.clone()),
            screen: ScreenThread::start(source, worker, clock)?,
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

    /// Passes on something that happened on the desktop, and returns at once.
    pub fn notify(&self, notice: Notice) {
        let _ = self.messages.send(Message::ForScreen(Task::Notice(notice)));
    }

    /// Asks for the focused window's tree, which goes to [`Listener::window_recorded`]. `source` says how it was made.
    pub fn record_window(&self, source: String) {
        let _ = self.messages.send(Message::ForScreen(Task::RecordWindow(source)));
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.messages.send(Message::Quit);
        // A listener may drop the engine, and a thread cannot wait for itself.
        let _ =
            self.thread.take().filter(|engine| engine.thread().id() != thread::current().id()).map(JoinHandle::join);
    }
}

/// Nothing waits for this thread, so it cannot hold up an exit.
fn warm_language_check() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| drop(thread::Builder::new().name("clipslop-warm".into()).spawn(verify::warm_up)));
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
        guard(|| self.listener.render(&self.shown));
        let mut is_quitting = false;
        while !(is_quitting && self.press.is_idle()) {
            let message = match self.press.deadline() {
                // A model that never pauses must not keep its deadline waiting.
                Some(deadline) if deadline <= self.clock.now() => None,
                Some(deadline) => tokio::time::timeout_at((self.clock.0 + deadline).into(), inbox.recv()).await.ok(),
                None => Some(inbox.recv().await),
            };
            match message.unwrap_or(Some(Message::Event(Event::Tick))) {
                Some(Message::Event(event)) => self.handle(event),
                Some(Message::Cleared(provider)) => self.calls.preconnect(*provider).await,
                Some(Message::ForScreen(task)) => self.screen.send(task),
                Some(Message::WindowRecorded(recording)) => _ = guard(|| self.listener.window_recorded(recording)),
                Some(Message::LogFailed(error)) => _ = guard(|| self.listener.log_failed(&error)),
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
        let effects = guard(|| self.press.handle(event, &self.clock)).unwrap_or_default();
        if let Some(view) = guard(|| self.press.view()).filter(|view| *view != self.shown) {
            guard(|| self.listener.render(&view));
            self.shown = view;
        }
        for effect in effects {
            match effect {
                Effect::Call(ticket, request) => {
                    self.calls.start(ticket, *request);
                    warm_language_check();
                }
                Effect::CancelCall(ticket) => self.calls.cancel(ticket),
                Effect::Screen(job) => self.screen.send(Task::Job(job)),
                Effect::Record(attempt) => {
                    if let Some(Err(error)) = guard(|| self.logs.record(&attempt)) {
                        guard(|| self.listener.log_failed(&error));
                    }
                    guard(|| self.listener.recorded(&attempt));
                    guard(|| self.logs.prune(jiff::Timestamp::now()));
                }
            }
        }
    }
}
