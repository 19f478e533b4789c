//! What happens to a finished draft: the paste, and the toast with all that can be done from it.

use std::time::Duration;

use super::{Draft, Effect, Input, Job, Phase, Run, Ticket, Turn};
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
    pub holding: Option<Holding>,
    pub copy_failure: Option<Obstacle>,
    /// A write to the clipboard that has not been answered, and the action that asked for it.
    copying: Option<(Ticket, Option<Action>)>,
    since: Duration,
    closes_at: Option<Duration>,
}

#[derive(Debug)]
pub(super) enum Standing {
    Pasted(Paste),
    Held,
    Shown {
        is_copied: bool,
    },
    /// The draft is the very text that it would replace.
    Unchanged,
    NotPasted(Obstacle),
    /// With the paste, if undoing it is worth another try.
    NotUndone(UndoRefusal, Option<Paste>),
    /// There is no draft.
    Complaint,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Holding {
    Since(Duration),
    LongEnough,
}

impl Toast {
    fn new(run: Option<Run>, draft: Draft, standing: Standing, since: Duration) -> Box<Self> {
        Box::new(Self {
            run,
            draft,
            standing,
            holding: None,
            copy_failure: None,
            copying: None,
            since,
            closes_at: None,
        })
    }

    /// An action that is not in this list does nothing.
    pub fn actions(&self) -> Vec<Action> {
        let run = self.run.as_ref();
        let (can_insert, can_undo, offers_earlier) = match &self.standing {
            Standing::Pasted(paste) => (false, paste.is_undoable(), !paste.is_undoable()),
            Standing::Held => (run.and_then(paste_target).is_some(), false, false),
            Standing::NotPasted(obstacle) => (obstacle.may_pass(), false, false),
            Standing::NotUndone(_, paste) => (false, paste.is_some(), true),
            Standing::Shown { .. } => (false, false, true),
            Standing::Unchanged | Standing::Complaint => (false, false, false),
        };
        let offers = [
            (if self.draft.warnings.is_empty() { Action::Insert } else { Action::InsertAnyway }, can_insert),
            (Action::Undo, can_undo),
            (Action::CopyEarlier, offers_earlier && !self.draft.earlier_text.trim().is_empty()),
            (Action::Regenerate, run.is_some_and(can_regenerate)),
            (Action::Copy, !self.draft.text.is_empty()),
            (Action::Close, true),
        ];
        offers.into_iter().filter_map(|(action, is_offered)| is_offered.then_some(action)).collect()
    }

    pub fn deadline(&self) -> Option<Duration> {
        match self.holding {
            Some(Holding::Since(since)) => Some(since + HOLD_TO_INSERT),
            _ => self.closes_at,
        }
    }

    /// A toast stays for as long as it is the only place where its text can be had.
    fn lifetime(&self) -> Option<Duration> {
        let is_settled = match &self.standing {
            Standing::Pasted(paste) => paste.is_confirmed,
            Standing::Shown { is_copied } => *is_copied,
            standing => matches!(standing, Standing::Unchanged | Standing::Complaint),
        };
        let seconds = self.run.as_ref().filter(|_| is_settled)?.attempt.home.config.toast_dismiss_seconds;
        Some(Duration::from_secs(seconds as u64))
    }
}

impl Turn<'_> {
    /// Sends a draft to its field or, where there is none to write, to the toast.
    pub(super) fn release(&mut self, mut run: Run, draft: Draft) -> Phase {
        if let Some(target) = paste_target(&run) {
            // Such a paste could never be confirmed, and would cost the selection its formatting.
            if target.selected_text() == draft.text {
                settle(&mut run, Outcome::PanelOnly, self.clock.now());
                return self.show(run, draft, Standing::Unchanged);
            }
            let ticket = self.ticket();
            self.effects.push(Effect::Screen(Job::Deliver(ticket, target.clone(), draft.text.clone())));
            return Phase::Pasting { run, ticket, draft };
        }
        settle(&mut run, Outcome::PanelOnly, self.clock.now());
        let is_for_clipboard = run.target.is_some() && !run.is_insert_test;
        let toast = Toast::new(Some(run), draft, Standing::Shown { is_copied: false }, self.clock.now());
        if is_for_clipboard { self.copy(toast, None) } else { Phase::Toast(toast) }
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
        mut draft: Draft,
        paste: Paste,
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
                // The app's undo may have taken more than the paste.
                if let Some(whole) = paste.earlier_text().filter(|_| refusal == UndoRefusal::NotReverted) {
                    draft.earlier_text = whole.to_owned();
                    self.recent.pop_front();
                    self.remember(&draft);
                }
                // The draft may still be in the field, so no later one is pasted beside it.
                run.target = None;
                let paste = matches!(refusal, UndoRefusal::Obstacle(_)).then_some(paste);
                self.show(run, draft, Standing::NotUndone(refusal, paste))
            }
        }
    }

    pub(super) fn on_copied(&mut self, mut toast: Box<Toast>, ticket: Ticket, result: Result<(), Obstacle>) -> Phase {
        let Some((_, action)) = toast.copying.take_if(|(asked, _)| *asked == ticket) else {
            return Phase::Toast(toast);
        };
        match (result, action) {
            (Err(obstacle), _) => toast.copy_failure = Some(obstacle),
            (Ok(()), None) => toast.standing = Standing::Shown { is_copied: true },
            (Ok(()), Some(action)) => {
                if let Some(run) = toast.run.as_mut().filter(|_| action == Action::Copy) {
                    run.attempt.outcome = Outcome::Copied;
                }
                return self.close(toast);
            }
        }
        self.restart_timer(toast)
    }

    pub(super) fn complain(&mut self, mut run: Run, outcome: Outcome) -> Phase {
        run.attempt.outcome = outcome;
        self.show(run, Draft::default(), Standing::Complaint)
    }

    pub(super) fn show(&mut self, run: Run, draft: Draft, standing: Standing) -> Phase {
        self.restart_timer(Toast::new(Some(run), draft, standing, self.clock.now()))
    }

    pub(super) fn recall(&mut self, index: usize) -> Phase {
        let Some(draft) = self.recent.get(index).cloned() else { return Phase::Idle };
        Phase::Toast(Toast::new(None, draft, Standing::Shown { is_copied: false }, self.clock.now()))
    }

    pub(super) fn close(&mut self, toast: Box<Toast>) -> Phase {
        toast.run.inspect(|run| self.record(run));
        Phase::Idle
    }

    pub(super) fn on_toast_deadline(&mut self, mut toast: Box<Toast>) -> Phase {
        if toast.holding.is_none() {
            return self.close(toast);
        }
        toast.holding = Some(Holding::LongEnough);
        Phase::Toast(toast)
    }

    pub(super) fn on_toast_input(&mut self, mut toast: Box<Toast>, input: Input) -> Phase {
        let (now, actions) = (self.clock.now(), toast.actions());
        match input {
            Input::Escape => return self.close(toast),
            Input::Act(action) if action != Action::InsertAnyway && actions.contains(&action) => {
                return self.act(toast, action, "");
            }
            Input::Submit(refinement) if !refinement.trim().is_empty() && actions.contains(&Action::Regenerate) => {
                return self.act(toast, Action::Regenerate, &refinement);
            }
            Input::Engaged(_) => return self.restart_timer(toast),
            Input::HoldBegan if actions.contains(&Action::InsertAnyway) => {
                toast.holding.get_or_insert(Holding::Since(now));
            }
            Input::HoldAbandoned => toast.holding = None,
            Input::HoldReleased => match toast.holding.take() {
                Some(Holding::Since(since)) if now < since + HOLD_TO_INSERT => {}
                Some(_) => return self.act(toast, Action::InsertAnyway, ""),
                None => {}
            },
            _ => {}
        }
        Phase::Toast(toast)
    }

    fn act(&mut self, toast: Box<Toast>, action: Action, refinement: &str) -> Phase {
        if let Action::Copy | Action::CopyEarlier = action {
            return self.copy(toast, Some(action));
        }
        let Toast { run: Some(mut run), draft, standing, since, .. } = *toast else { return Phase::Idle };
        match (action, standing) {
            (Action::Undo | Action::Regenerate, Standing::Pasted(paste))
            | (Action::Undo, Standing::NotUndone(_, Some(paste))) => {
                let ticket = self.ticket();
                self.effects.push(Effect::Screen(Job::Undo(ticket, paste.clone())));
                let refinement = (action == Action::Regenerate).then(|| refinement.to_owned());
                Phase::Undoing { run, ticket, draft, paste, refinement }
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

    /// The toast stays until the clipboard has the text. With no action, the person did not ask for it.
    fn copy(&mut self, mut toast: Box<Toast>, action: Option<Action>) -> Phase {
        let Draft { text, earlier_text, .. } = &toast.draft;
        let text = if action == Some(Action::CopyEarlier) { earlier_text } else { text.trim() }.to_owned();
        let ticket = self.ticket();
        self.effects.push(Effect::Screen(Job::Copy { ticket, text, is_marked: action.is_none() }));
        (toast.copying, toast.closes_at) = (Some((ticket, action)), None);
        Phase::Toast(toast)
    }

    fn restart_timer(&self, mut toast: Box<Toast>) -> Phase {
        toast.closes_at = toast.lifetime().filter(|_| !self.is_engaged).map(|lifetime| self.clock.now() + lifetime);
        Phase::Toast(toast)
    }
}

fn can_regenerate(run: &Run) -> bool {
    run.attempt.model_was_called && run.attempt.outcome != Outcome::Crashed
}

fn paste_target(run: &Run) -> Option<&Target> {
    run.target.as_ref().filter(|_| run.attempt.plan.situation.row != GrammarRow::NonEditableSelection)
}

fn settle(run: &mut Run, outcome: Outcome, at: Duration) {
    run.attempt.latency.paste = Some(at.saturating_sub(run.since + run.waited));
    run.attempt.outcome = outcome;
}
