//! The press machine's jobs, done on a real desktop.

mod capture;

use std::sync::Arc;
use std::time::Duration;

use crate::accessibility::NodeId;
use crate::binding::{self, Availability};
use crate::clock::Clock;
use crate::config::Config;
use crate::crash::guard;
use crate::deliver::{self, Clipboard, Obstacle, UndoRefusal};
use crate::desktop::{Desktop, Notice};
use crate::home::Home;
use crate::model::Role;
use crate::press::{Event, Job};
use crate::provider::{Provider, ProviderKind};
use crate::recording::{self, Recording};
use crate::refusal::Refusal;
use crate::snapshot::Snapshot;
use crate::warm::Warm;

/// What lasts from one job to the next. Its owner calls [`Live::tick`] at [`Live::deadline`], and [`Live::finish`]
/// before it ends. With no deadline there is nothing to do.
#[derive(Debug, Default)]
pub struct Live {
    warm: Warm,
    clipboard: Clipboard,
    /// The nodes by which the latest press knows its field.
    target_nodes: Vec<NodeId>,
}

/// What a job needs of the world beyond the desktop.
pub trait Host {
    /// The home as it is on disk now.
    fn home(&mut self) -> Arc<Home>;
    fn availability(&self) -> Availability;
    fn now(&self) -> jiff::Timestamp;
    /// The privacy binding has cleared this provider for the surface that is still being read.
    fn cleared(&mut self, provider: &Provider);
}

impl Live {
    /// Returns the job's answer for the machine, if it has one. A job that panics is answered too.
    pub fn run(&mut self, job: Job, desktop: &dyn Desktop, clock: &dyn Clock, host: &mut dyn Host) -> Option<Event> {
        let answer = match job {
            Job::Capture(ticket, choice) => {
                Some(Event::Captured(ticket, Box::new(self.capture(desktop, clock, host, choice.as_ref()))))
            }
            Job::MendSelection(target) => {
                // If it fails, the check before the paste will say so.
                guard(|| deliver::mend_selection(desktop, clock, &target));
                None
            }
            Job::Deliver(ticket, target, text) => {
                let result = guard(|| deliver::paste(desktop, clock, &mut self.clipboard, &target, &text));
                let result = result.unwrap_or_else(|| deliver::paste_after_crash(clock, &self.clipboard));
                Some(Event::Delivered(ticket, result))
            }
            Job::Undo(ticket, paste) => {
                let result = guard(|| deliver::undo(desktop, clock, &paste));
                Some(Event::Undone(ticket, result.unwrap_or(Err(UndoRefusal::NotReverted))))
            }
            Job::Copy { ticket, text, is_marked } => {
                let result = guard(|| self.clipboard.hand_over(desktop, clock, &text, is_marked));
                Some(Event::Copied(ticket, result.unwrap_or(Err(Obstacle::Crashed))))
            }
        };
        self.clipboard.give_back(desktop, clock);
        answer
    }

    pub fn notice(&mut self, notice: Notice, now: Duration, config: &Config) {
        self.warm.notice(notice, now, config);
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.clipboard.deadline().into_iter().chain(self.warm.deadline()).min()
    }

    pub fn tick(&mut self, desktop: &dyn Desktop, clock: &dyn Clock, host: &mut dyn Host) {
        self.clipboard.give_back(desktop, clock);
        if self.warm.deadline().is_some_and(|due| due <= clock.now()) {
            if guard(|| self.warm.tick(desktop, clock, &host.home())).is_none() {
                self.warm = Warm::default();
            }
            self.release_nodes(desktop);
        }
    }

    /// Waits until the person's clipboard can be given back, and gives it back.
    pub fn finish(&mut self, desktop: &dyn Desktop, clock: &dyn Clock) {
        while let Some(deadline) = self.clipboard.deadline() {
            clock.sleep(deadline.saturating_sub(clock.now()));
            self.clipboard.give_back(desktop, clock);
        }
    }

    fn release_nodes(&self, desktop: &dyn Desktop) {
        let kept: Vec<NodeId> = self.target_nodes.iter().copied().chain(self.warm.node()).collect();
        let _ = desktop.release_nodes(&kept);
    }
}

/// The focused window as a fixture. `source` says how it was made.
pub fn record(desktop: &dyn Desktop, clock: &dyn Clock, home: &Home, source: &str) -> Result<Recording, Refusal> {
    capture::find_app(desktop, clock, home)?;
    recording::record(desktop, clock, &home.config, source).map_err(capture::unreadable)
}

/// The built-in model that an ordinary press would use, which is worth loading ahead of it.
pub fn model_to_load(home: &Home, availability: &Availability) -> Option<Provider> {
    let cleared = binding::clear(home, Role::Generation, &Snapshot::default(), availability).ok()?;
    (cleared.provider().kind == ProviderKind::Builtin).then(|| cleared.provider().clone())
}
