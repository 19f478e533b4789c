//! The thread that makes every call to the screen, one job at a time.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};

use clipslop_core::accessibility::AccessError;
use clipslop_core::binding::Availability;
use clipslop_core::clock::Clock;
use clipslop_core::crash::{self, guard};
use clipslop_core::desktop::{Desktop, Notice};
use clipslop_core::home::Home;
use clipslop_core::live::{self, Host, Live};
use clipslop_core::press::{Captured, Event, Job, Screen};
use clipslop_core::provider::Provider;
use clipslop_core::refusal::Refusal;
use clipslop_core::snapshot::Snapshot;
use tokio::sync::mpsc::UnboundedSender;

use super::guard::Guarded;
use super::{Message, SystemClock};
use crate::models::Models;
use crate::store::Store;

/// What a press reads.
pub enum Source {
    /// Every press sees this snapshot, and its result is only shown.
    Recorded(Box<Snapshot>),
    Live(Box<dyn Desktop + Send>),
}

pub(super) enum Task {
    Job(Job),
    Notice(Notice),
    /// Holds the recording's note on how it was made.
    RecordWindow(String),
}

pub(super) struct ScreenThread {
    tasks: Sender<Task>,
    thread: JoinHandle<()>,
}

/// The screen thread's way to the disk and back to the engine.
pub(super) struct Worker {
    store: Store,
    models: Models,
    requested_model: Option<String>,
    messages: UnboundedSender<Message>,
    /// As last read. A notice is not worth a look at the disk.
    home: Arc<Home>,
}

impl ScreenThread {
    pub fn start(source: Source, worker: Worker, clock: SystemClock) -> io::Result<Self> {
        let (tasks, queue) = std::sync::mpsc::channel();
        let thread = thread::Builder::new().name("clipslop-screen".into()).spawn(move || match source {
            Source::Recorded(snapshot) => worker.replay(&snapshot, &queue),
            Source::Live(desktop) => worker.serve(&Guarded(desktop), &clock, &queue),
        })?;
        Ok(Self { tasks, thread })
    }

    pub fn send(&self, task: Task) {
        let _ = self.tasks.send(task);
    }

    /// Waits for the tasks that are queued, and for the clipboard to be given back.
    pub fn finish(self) {
        drop(self.tasks);
        let _ = self.thread.join();
    }
}

impl Worker {
    pub fn new(
        mut store: Store,
        models: Models,
        requested_model: Option<String>,
        messages: UnboundedSender<Message>,
    ) -> Self {
        Self { home: store.home(), store, models, requested_model, messages }
    }

    fn serve(mut self, desktop: &dyn Desktop, clock: &dyn Clock, queue: &Receiver<Task>) {
        let mut live = Live::default();
        live.notice(Notice::Activated, clock.now(), &self.home.config);
        if let Some(provider) = live::model_to_load(&self.home, &self.availability()) {
            self.cleared(&provider);
        }
        loop {
            let task = match live.deadline() {
                Some(deadline) => queue.recv_timeout(deadline.saturating_sub(clock.now())),
                None => queue.recv().map_err(RecvTimeoutError::from),
            };
            match task {
                Ok(Task::Job(job)) => {
                    let answer = live.run(job, desktop, clock, &mut self);
                    answer.into_iter().for_each(|event| self.send(Message::Event(event)));
                }
                Ok(Task::Notice(notice)) => live.notice(notice, clock.now(), &self.home.config),
                Ok(Task::RecordWindow(source)) => {
                    let recording = guard(|| live::record(desktop, clock, &self.home(), &source));
                    let recording = recording.unwrap_or_else(|| Err(Refusal::Unreadable(crash::CAUSE.to_owned())));
                    self.send(Message::WindowRecorded(recording));
                }
                Err(RecvTimeoutError::Timeout) => live.tick(desktop, clock, &mut self),
                Err(RecvTimeoutError::Disconnected) => return live.finish(desktop, clock),
            }
        }
    }

    /// With no desktop there is no target, so the only other job is a copy, and that has no clipboard.
    fn replay(mut self, snapshot: &Snapshot, queue: &Receiver<Task>) {
        let no_desktop = "there is no desktop";
        for task in queue {
            let message = match task {
                Task::Job(Job::Capture(ticket, _)) => {
                    let screen = Screen { snapshot: snapshot.clone(), ..Screen::default() };
                    let (pressed_at, home, availability) = (self.now(), self.home(), self.availability());
                    Message::Event(Event::Captured(
                        ticket,
                        Box::new(Captured { home, availability, pressed_at, screen }),
                    ))
                }
                Task::Job(Job::Copy { ticket, .. }) => {
                    let error = AccessError::Failed { message: no_desktop.to_owned() };
                    Message::Event(Event::Copied(ticket, Err(error.into())))
                }
                Task::RecordWindow(_) => Message::WindowRecorded(Err(Refusal::Unreadable(no_desktop.to_owned()))),
                Task::Job(_) | Task::Notice(_) => continue,
            };
            self.send(message);
        }
    }

    fn send(&self, message: Message) {
        let _ = self.messages.send(message);
    }
}

impl Host for Worker {
    fn home(&mut self) -> Arc<Home> {
        self.home = self.store.home();
        self.home.clone()
    }

    fn availability(&self) -> Availability {
        self.models.availability(self.requested_model.clone())
    }

    fn now(&self) -> jiff::Timestamp {
        jiff::Timestamp::now()
    }

    fn cleared(&mut self, provider: &Provider) {
        self.send(Message::Cleared(Box::new(provider.clone())));
    }
}
