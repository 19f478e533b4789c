//! The whole story of one attempt: a press, or a regeneration that follows it.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;

use crate::crash;
use crate::home::Home;
use crate::model::{Answer, Failure};
use crate::pipeline::{Plan, Presentation, Review};
use crate::refusal::Refusal;

/// It holds screen text. What may be kept of it is its [`Trace`](crate::trace::Trace).
#[derive(Debug, Clone)]
pub struct Attempt {
    /// The files as they were at the press.
    pub home: Arc<Home>,
    pub pressed_at: Timestamp,
    pub warm_hit: bool,
    pub ax_errors: usize,
    pub plan: Plan,
    pub presentation: Presentation,
    /// The chip that the person picked, or under [`Presentation::ChipsPlanner`] the planner.
    pub chip: Option<usize>,
    pub model_was_called: bool,
    pub answer: Option<Answer>,
    pub review: Option<Review>,
    pub latency: Latency,
    pub outcome: Outcome,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Latency {
    pub snapshot: Duration,
    /// Routing and assembling, which are one step.
    pub plan: Duration,
    /// Present when the planner answered or ran out of time.
    pub planner: Option<Duration>,
    pub generate: Duration,
    pub verify: Duration,
    /// Until the text was in the field or on show, less the time that the person took to choose or to read.
    pub paste: Option<Duration>,
    /// Until the toast closed.
    pub total: Duration,
}

/// The last thing that happened. It prints as the trace's `outcome`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    Inserted {
        despite_warnings: bool,
        confirmed: bool,
    },
    /// The result was shown, and no field was written.
    PanelOnly,
    /// The field was no longer as the press had found it.
    FocusMismatch,
    Undone,
    Copied,
    Regenerated,
    Cancelled,
    /// The chips were closed without a pick.
    Dismissed,
    Held,
    Refused(Refusal),
    Failed(Failure),
    /// Our own code panicked.
    Crashed,
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Inserted { despite_warnings: false, confirmed: true } => "inserted",
            Self::Inserted { despite_warnings: false, confirmed: false } => "inserted:unconfirmed",
            Self::Inserted { despite_warnings: true, confirmed: true } => "insertedAnyway",
            Self::Inserted { despite_warnings: true, confirmed: false } => "insertedAnyway:unconfirmed",
            Self::PanelOnly => "panelOnly",
            Self::FocusMismatch => "focusMismatch",
            Self::Undone => "undone",
            Self::Copied => "copied",
            Self::Regenerated => "regenerated",
            Self::Cancelled => "cancelled",
            Self::Dismissed => "dismissed",
            // The word that existing logs use for a held draft that was left alone.
            Self::Held => "unknown",
            Self::Crashed => "error:internal",
            Self::Refused(refusal) => refusal.trace_outcome(),
            Self::Failed(failure) => return write!(formatter, "error:generation:{}", failure.trace_kind()),
        })
    }
}

impl Attempt {
    /// Why there is no draft, in one line.
    pub fn complaint(&self) -> Option<String> {
        match &self.outcome {
            Outcome::Refused(refusal) => Some(refusal.to_string()),
            Outcome::Failed(failure) => {
                let provider = self.answer.as_ref().map(|answer| &answer.provider).or(self.plan.provider())?;
                Some(failure.blame(&provider.name))
            }
            Outcome::Crashed => Some(format!("{}.", crash::CAUSE)),
            _ => None,
        }
    }

    /// The plan's notes, and the providers that failed before the one that answered.
    pub fn notes(&self) -> Vec<String> {
        let passed_over = self.answer.iter().flat_map(|answer| &answer.passed_over);
        self.plan.notes.iter().cloned().chain(passed_over.map(|(name, failure)| failure.blame(name))).collect()
    }
}
