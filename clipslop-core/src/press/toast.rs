//! What happens to a finished draft: the paste, and the toast with all that can be done from it.

use std::time::Duration;

use super::{Draft, Effect, Input, Job, Phase, Run, Turn};
use crate::attempt::Outcome;
use crate::deliver::{Obstacle, Paste, Target, UndoRefusal};
use crate::grammar::GrammarRow;

/// How long a button or key must stay down to insert a held draft.
pub const HOLD_TO_INSERT: Duration = Duration::from_millis(600);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Cancel,
    Undo,
    /// Copies what the field held before the paste.
    CopyEarlier,
    Regenerate,
    Copy,
    /// Tries a paste again that was not made.
    Insert,
    /// Works only through a hold.
    InsertAnyway,
    Close,
}

#[derive(Debug)]
pub(super) struct Toast {
    /// None for a recalled draft.
    pub run: Option<Run>,
    pub draft: Draft,
    pub standing: Standing,
    since: Duration,
    closes_at: Option<Duration>,
}

#[derive(Debug)]
pub(super) enum Standing {
    Pasted(Paste),
    Held(Option<Holding>),
    Shown {
        is_copied: bool,
    },
    NotPasted(Obstacle),
    NotUndone(UndoRefusal),
    /// There is no draft.
    Complaint,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Holding {
    Since(Duration),
    LongEnough,
}

impl Toast {
    /// An action that is not in this list does nothing.
    pub fn actions(&self) -> Vec<Action> {
        let run = self.run.as_ref();
        let can_paste = run.and_then(paste_target).is_some();
        let has_earlier = !self.draft.earlier_text.trim().is_empty();
        let (first, is_offered) = match &self.standing {
            Standing::Pasted(_) => (Action::Undo, true),
            Standing::Held(_) => (Action::InsertAnyway, can_paste),
            // A draft with warnings gets this far only after its hold.
            Standing::NotPasted(obstacle) => (Action::Insert, obstacle.may_pass()),
            Standing::NotUndone(_) => (Action::CopyEarlier, has_earlier),
            Standing::Shown { .. } | Standing::Complaint => (Action::CopyEarlier, has_earlier && run.is_none()),
        };
        let offers = [
            (first, is_offered),
            (Action::Regenerate, run.is_some_and(|run| run.attempt.model_was_called)),
            (Action::Copy, !self.draft.text.is_empty()),
            (Action::Close, true),
        ];
        offers.into_iter().filter_map(|(action, is_offered)| is_offered.then_some(action)).collect()
    }

    pub fn deadline(&self) -> Option<Duration> {
        match self.standing {
            Standing::Held(Some(Holding::Since(since))) => Some(since + HOLD_TO_INSERT),
            _ => self.closes_at,
        }
    }

    /// A toast stays for as long as it is the only place where its text can be had.
    fn lifetime(&self) -> Option<Duration> {
        let is_settled = matches!(self.standing, Standing::Complaint | Standing::Shown { is_copied: true })
            || matches!(&self.standing, Standing::Pasted(paste) if paste.is_confirmed);
        let seconds = self.run.as_ref().filter(|_| is_settled)?.attempt.home.config.toast_dismiss_seconds;
        Some(Duration::from_secs(seconds as u64))
    }
}

impl Turn<'_> {
    /// Sends a draft to its field or, where there is none to write, to the toast.
    pub(super) fn release(&mut self, mut run: Run, draft: Draft) -> Phase {
        if let Some(target) = paste_target(&run) {
            let ticket = self.ticket();
            self.effects.push(Effect::Screen(Job::Deliver(ticket, target.clone(), draft.text.clone())));
            return Phase::Pasting { run, ticket, draft };
        }
        let is_copied = run.target.is_some() && !run.is_insert_test;
        self.effects.extend(is_copied.then(|| Effect::Screen(Job::Copy { text: draft.text.clone(), is_marked: true })));
        settle(&mut run, Outcome::PanelOnly, self.clock.now());
        self.show(run, draft, Standing::Shown { is_copied })
    }

    pub(super) fn on_delivered(&mut self, mut run: Run, draft: Draft, result: Result<Paste, Obstacle>) -> Phase {
        let despite_warnings = !draft.warnings.is_empty();
        let (outcome, at) = match &result {
            Ok(paste) => (Outcome::Inserted { despite_warnings, confirmed: paste.is_confirmed }, paste.landed_at),
            Err(obstacle) if obstacle.is_mismatch() => (Outcome::FocusMismatch, self.clock.now()),
            Err(_) => (Outcome::PanelOnly, self.clock.now()),
        };
        settle(&mut run, outcome, at);
        self.show(run, draft, result.map_or_else(Standing::NotPasted, Standing::Pasted))
    }

    pub(super) fn on_undone(
        &mut self,
        mut run: Run,
        draft: Draft,
        refinement: Option<String>,
        result: Result<Target, UndoRefusal>,
    ) -> Phase {
        match (result, refinement) {
            (Ok(_), None) => self.end(run, Outcome::Undone),
            (Ok(target), Some(refinement)) => {
                (run.target, run.attempt.outcome) = (Some(target), Outcome::Regenerated);
                self.regenerate(run, &refinement)
            }
            (Err(refusal), _) => {
                // The draft may still be in the field, so no later one is pasted beside it.
                run.target = None;
                self.show(run, draft, Standing::NotUndone(refusal))
            }
        }
    }

    pub(super) fn complain(&mut self, mut run: Run, outcome: Outcome) -> Phase {
        run.attempt.outcome = outcome;
        self.show(run, Draft::default(), Standing::Complaint)
    }

    pub(super) fn show(&mut self, run: Run, draft: Draft, standing: Standing) -> Phase {
        let now = self.clock.now();
        let mut toast = Toast { run: Some(run), draft, standing, since: now, closes_at: None };
        toast.closes_at = toast.lifetime().map(|lifetime| now + lifetime);
        Phase::Toast(toast)
    }

    pub(super) fn recall(&mut self, index: usize) -> Phase {
        let Some(draft) = self.recent.get(index).cloned() else { return Phase::Idle };
        let standing = Standing::Shown { is_copied: false };
        Phase::Toast(Toast { run: None, draft, standing, since: self.clock.now(), closes_at: None })
    }

    pub(super) fn close(&mut self, toast: Toast) -> Phase {
        toast.run.inspect(|run| self.record(run));
        Phase::Idle
    }

    pub(super) fn on_toast_deadline(&mut self, mut toast: Toast) -> Phase {
        match &mut toast.standing {
            Standing::Held(holding @ Some(_)) => *holding = Some(Holding::LongEnough),
            _ => return self.close(toast),
        }
        Phase::Toast(toast)
    }

    pub(super) fn on_toast_input(&mut self, mut toast: Toast, input: Input) -> Phase {
        let (now, actions) = (self.clock.now(), toast.actions());
        match (input, &mut toast.standing) {
            (Input::Escape, _) => return self.close(toast),
            (Input::Act(action), _) if action != Action::InsertAnyway && actions.contains(&action) => {
                return self.act(toast, action, "");
            }
            (Input::Submit(refinement), _)
                if !refinement.trim().is_empty() && actions.contains(&Action::Regenerate) =>
            {
                return self.act(toast, Action::Regenerate, &refinement);
            }
            (Input::Engaged(is_engaged), _) => {
                toast.closes_at = toast.lifetime().filter(|_| !is_engaged).map(|lifetime| now + lifetime);
            }
            (Input::HoldBegan, Standing::Held(holding @ None)) if actions.contains(&Action::InsertAnyway) => {
                *holding = Some(Holding::Since(now));
            }
            (Input::HoldAbandoned, Standing::Held(holding)) => *holding = None,
            (Input::HoldReleased, Standing::Held(holding)) => match holding.take() {
                Some(Holding::Since(since)) if now < since + HOLD_TO_INSERT => {}
                Some(_) => return self.act(toast, Action::InsertAnyway, ""),
                None => {}
            },
            _ => {}
        }
        Phase::Toast(toast)
    }

    fn act(&mut self, mut toast: Toast, action: Action, refinement: &str) -> Phase {
        if let Action::Copy | Action::CopyEarlier = action {
            let text = if action == Action::Copy { toast.draft.text.trim() } else { &toast.draft.earlier_text };
            self.effects.push(Effect::Screen(Job::Copy { text: text.to_owned(), is_marked: false }));
            if let Some(run) = toast.run.as_mut().filter(|_| action == Action::Copy) {
                run.attempt.outcome = Outcome::Copied;
            }
        }
        let Toast { run: Some(mut run), draft, standing, since, .. } = toast else { return Phase::Idle };
        match (action, standing) {
            (Action::Undo | Action::Regenerate, Standing::Pasted(paste)) => {
                let ticket = self.ticket();
                self.effects.push(Effect::Screen(Job::Undo(ticket, paste)));
                let refinement = (action == Action::Regenerate).then(|| refinement.to_owned());
                Phase::Undoing { run, ticket, draft, refinement }
            }
            (Action::Regenerate, _) => self.regenerate(run, refinement),
            (Action::Insert | Action::InsertAnyway, _) => {
                run.waited += self.elapsed(since);
                self.release(run, draft)
            }
            _ => {
                self.record(&run);
                Phase::Idle
            }
        }
    }
}

fn paste_target(run: &Run) -> Option<&Target> {
    run.target.as_ref().filter(|_| run.attempt.plan.situation.row != GrammarRow::NonEditableSelection)
}

fn settle(run: &mut Run, outcome: Outcome, at: Duration) {
    run.attempt.latency.paste = Some(at.saturating_sub(run.since + run.waited));
    run.attempt.outcome = outcome;
}
