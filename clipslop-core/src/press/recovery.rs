//! A turn that panics takes its phase with it. What is kept here still gives the attempt its toast and its trace.

use std::time::Duration;

use super::{Call, Captured, Effect, Event, Phase, Run, Turn};
use crate::attempt::Outcome;
use crate::crash;
use crate::pipeline::Choice;
use crate::refusal::Refusal;

pub(super) enum Remains {
    Nothing,
    Capture(Box<Captured>, Option<Choice>, Duration),
    Run(Run, Option<Call>),
}

impl Remains {
    pub fn of(phase: &Phase, event: &Event) -> Self {
        match (phase, event) {
            (Phase::Capturing { choice, since, .. }, Event::Captured(_, captured)) => {
                Self::Capture(captured.clone(), choice.clone(), *since)
            }
            (Phase::Idle | Phase::Capturing { .. }, _) => Self::Nothing,
            (Phase::Choosing { run, planner, .. }, _) => Self::Run(run.clone(), *planner),
            (Phase::Generating { run, call, .. }, _) => Self::Run(run.clone(), Some(*call)),
            (Phase::Pasting { run, .. } | Phase::Undoing { run, .. }, _) => Self::Run(run.clone(), None),
            (Phase::Toast(toast), _) => toast.run.clone().map_or(Self::Nothing, |run| Self::Run(run, None)),
        }
    }
}

impl Turn<'_> {
    pub(super) fn recover(&mut self, remains: Remains) -> Phase {
        let (run, call) = match remains {
            Remains::Nothing => (None, None),
            Remains::Run(run, call) => (Some(run), call),
            Remains::Capture(mut captured, choice, since) => {
                // A refusal keeps the planning, which may be what panicked, from running again.
                captured.screen.refusal = Some(Refusal::Unreadable(crash::CAUSE.to_owned()));
                (Some(self.start_run(*captured, choice, since)), None)
            }
        };
        self.effects = call.map(|call| Effect::CancelCall(call.ticket)).into_iter().collect();
        run.map_or(Phase::Idle, |run| self.complain(run, Outcome::Crashed))
    }
}
