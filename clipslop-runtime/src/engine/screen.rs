//! The thread that makes every call to the screen, one job at a time.

use std::io;
use std::sync::mpsc::{Sender, channel};
use std::thread::{self, JoinHandle};

use clipslop_core::press::{Captured, Event, Job, Screen};
use clipslop_core::snapshot::Snapshot;
use tokio::sync::mpsc::UnboundedSender;

use super::{Message, SystemClock};
use crate::models::Models;
use crate::store::Store;

/// What a press reads.
pub enum Source {
    /// Every press sees this snapshot, and its result is only shown.
    Recorded(Box<Snapshot>),
}

pub(super) struct ScreenThread {
    jobs: Sender<Job>,
    thread: JoinHandle<()>,
}

impl ScreenThread {
    pub fn start(
        source: Source,
        mut store: Store,
        models: Models,
        requested_model: Option<String>,
        _clock: SystemClock,
        messages: UnboundedSender<Message>,
    ) -> io::Result<Self> {
        let (jobs, queue) = channel();
        let Source::Recorded(snapshot) = source;
        let thread = thread::Builder::new().name("clipslop-screen".into()).spawn(move || {
            for job in queue {
                if let Job::Capture(ticket) = job {
                    let captured = Captured {
                        pressed_at: jiff::Timestamp::now(),
                        home: store.home(),
                        availability: models.availability(requested_model.clone()),
                        screen: Ok(Screen { snapshot: (*snapshot).clone(), ..Screen::default() }),
                    };
                    let _ = messages.send(Message::Event(Event::Captured(ticket, Box::new(captured))));
                }
            }
        })?;
        Ok(Self { jobs, thread })
    }

    pub fn send(&self, job: Job) {
        let _ = self.jobs.send(job);
    }

    /// Waits for the jobs that are queued.
    pub fn finish(self) {
        drop(self.jobs);
        let _ = self.thread.join();
    }
}
