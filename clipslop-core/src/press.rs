//! The life of a press, from hotkey to trace, as a state machine with no IO of its own.

mod drafting;
mod recovery;
mod toast;
mod view;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;

use self::recovery::Remains;
use self::toast::Toast;
pub use self::toast::{Action, HOLD_TO_INSERT};
pub use self::view::{Button, Chip, Chips, Hold, Mood, Panel, Progress, ToastView, View};
use crate::accessibility::Frame;
use crate::attempt::{Attempt, Outcome};
use crate::binding::Availability;
use crate::clock::Clock;
use crate::crash::guard;
use crate::deliver::{Obstacle, Paste, Target, UndoRefusal};
use crate::home::Home;
use crate::model::{Answer, ModelRequest};
use crate::pipeline::Choice;
use crate::refusal::Refusal;
use crate::snapshot::Snapshot;
use crate::verify::Warning;

const RECENT_DRAFTS: usize = 10;

/// After each [`Press::handle`], a driver does three things, in this order:
///
/// 1. It draws [`Press::view`], so that the chips are gone before a paste.
/// 2. It starts the returned effects. Screen jobs run one at a time, in order, and each ticket gets one answer.
/// 3. It arranges for an [`Event::Tick`] at [`Press::deadline`].
#[derive(Debug, Default)]
pub struct Press {
    phase: Phase,
    tickets_issued: u64,
    recent: VecDeque<Draft>,
    /// The person is at the toast, which stays up from one phase to the next.
    is_engaged: bool,
}

/// Ties an answer to its request. An answer that comes too late finds its ticket void and changes nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ticket(u64);

/// What a person can do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Input {
    /// A hotkey. While the chips show, the plain one accepts the first.
    Press(Choice),
    /// Pastes a fixed text with no model call, to try paste and undo in a new app.
    InsertTest,
    PickChip(usize),
    /// Return in the panel's text field: a hint for the first chip, or a refinement of the draft.
    Submit(String),
    /// The person points at the panel or types in it, or has stopped. It halts the planner and the toast's timer.
    Engaged(bool),
    Act(Action),
    /// The button or key for [`Action::InsertAnyway`] went down.
    HoldBegan,
    HoldReleased,
    /// The pointer left the button.
    HoldAbandoned,
    Escape,
    /// Shows one of [`Press::recent`] again.
    Recall(usize),
}

#[derive(Debug)]
pub enum Event {
    Input(Input),
    Captured(Ticket, Box<Captured>),
    /// More of the model's text.
    Streamed(Ticket, String),
    Answered(Ticket, Box<Answer>),
    Delivered(Ticket, Result<Paste, Obstacle>),
    Undone(Ticket, Result<Target, UndoRefusal>),
    Copied(Ticket, Result<(), Obstacle>),
    Tick,
}

#[derive(Debug)]
pub enum Effect {
    Screen(Job),
    Call(Ticket, Box<ModelRequest>),
    CancelCall(Ticket),
    /// The attempt is over.
    Record(Box<Attempt>),
}

/// Work on the desktop.
#[derive(Debug)]
pub enum Job {
    /// Reload the home and read the screen. With no choice, it is an insert test.
    Capture(Ticket, Option<Choice>),
    /// The chips have closed over a selection.
    MendSelection(Target),
    Deliver(Ticket, Target, String),
    Undo(Ticket, Paste),
    /// Text that the person did not ask to copy is marked, so that clipboard managers skip it.
    Copy {
        ticket: Ticket,
        text: String,
        is_marked: bool,
    },
}

/// What a press starts from.
#[derive(Debug, Clone)]
pub struct Captured {
    pub home: Arc<Home>,
    pub availability: Availability,
    pub pressed_at: Timestamp,
    pub screen: Screen,
}

#[derive(Debug, Clone, Default)]
pub struct Screen {
    pub snapshot: Snapshot,
    /// Why the reading stopped. The snapshot then holds at most the place.
    pub refusal: Option<Refusal>,
    /// Where the snapshot was taken. Without one, as for a recording, the result is only shown.
    pub target: Option<Target>,
    pub warm_hit: bool,
    pub ax_errors: usize,
}

/// A result, kept in memory after its toast has gone.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Draft {
    pub title: String,
    pub text: String,
    pub warnings: Vec<Warning>,
    /// What the paste replaced, or else all that the field held.
    pub earlier_text: String,
}

#[derive(Debug, Default)]
enum Phase {
    #[default]
    Idle,
    /// With no choice, it is an insert test.
    Capturing {
        ticket: Ticket,
        since: Duration,
        choice: Option<Choice>,
        is_cancelled: bool,
    },
    Choosing {
        run: Run,
        since: Duration,
        planner: Option<Call>,
    },
    Generating {
        run: Run,
        call: Call,
        streamed: String,
    },
    Pasting {
        run: Run,
        ticket: Ticket,
        draft: Draft,
    },
    Toast(Box<Toast>),
    /// With a refinement, even an empty one, a new attempt follows.
    Undoing {
        run: Run,
        ticket: Ticket,
        draft: Draft,
        paste: Paste,
        refinement: Option<String>,
    },
}

impl Phase {
    fn shows_toast(&self) -> bool {
        !matches!(self, Self::Idle | Self::Capturing { .. } | Self::Choosing { .. })
    }
}

/// An attempt in progress.
#[derive(Debug, Clone)]
struct Run {
    attempt: Box<Attempt>,
    availability: Availability,
    /// None where nothing may be pasted.
    target: Option<Target>,
    anchor: Option<Frame>,
    since: Duration,
    /// Time that went on the person choosing or reading.
    waited: Duration,
    is_insert_test: bool,
}

#[derive(Debug, Clone, Copy)]
struct Call {
    ticket: Ticket,
    since: Duration,
    limit: Option<Duration>,
}

impl Call {
    fn deadline(&self) -> Option<Duration> {
        self.limit.map(|limit| self.since + limit)
    }
}

/// One turn of the machine: what the transitions share.
struct Turn<'a> {
    clock: &'a dyn Clock,
    tickets_issued: &'a mut u64,
    recent: &'a mut VecDeque<Draft>,
    is_engaged: bool,
    effects: Vec<Effect>,
}

impl Press {
    /// The clock is only read: planning and reviewing happen in here, and the trace tells how long they took.
    pub fn handle(&mut self, event: Event, clock: &dyn Clock) -> Vec<Effect> {
        if let Event::Input(Input::Engaged(is_engaged)) = event {
            self.is_engaged = is_engaged && self.phase.shows_toast();
        }
        let (deadline, remains) = (self.deadline(), Remains::of(&self.phase, &event));
        let Self { phase, tickets_issued, recent, is_engaged } = self;
        let mut turn = Turn { clock, tickets_issued, recent, is_engaged: *is_engaged, effects: vec![] };
        let next = guard(|| match (std::mem::take(phase), event) {
            (phase, Event::Tick) if deadline.is_some_and(|deadline| deadline <= clock.now()) => turn.on_deadline(phase),
            (phase, Event::Input(input)) => turn.on_input(phase, input),
            (phase, event) => turn.on_answer(phase, event),
        });
        *phase = next.unwrap_or_else(|| turn.recover(remains));
        self.is_engaged &= self.phase.shows_toast();
        turn.effects
    }

    pub fn deadline(&self) -> Option<Duration> {
        match &self.phase {
            Phase::Choosing { planner: Some(call), .. } | Phase::Generating { call, .. } => call.deadline(),
            Phase::Toast(toast) => toast.deadline(),
            _ => None,
        }
    }

    pub fn view(&self) -> View {
        view::of(&self.phase, &self.recent)
    }

    /// The last few drafts, newest first.
    pub fn recent(&self) -> impl Iterator<Item = &Draft> {
        self.recent.iter()
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.phase, Phase::Idle)
    }
}

impl Turn<'_> {
    fn on_input(&mut self, phase: Phase, input: Input) -> Phase {
        match (phase, input) {
            (Phase::Idle, Input::Press(choice)) => self.capture(Some(choice)),
            (Phase::Idle, Input::InsertTest) => self.capture(None),
            (Phase::Idle, Input::Recall(index)) => self.recall(index),
            (Phase::Capturing { ticket, since, choice, .. }, Input::Escape) => {
                Phase::Capturing { ticket, since, choice, is_cancelled: true }
            }
            (Phase::Toast(toast), input @ (Input::Press(_) | Input::InsertTest | Input::Recall(_))) => {
                let closed = self.close(toast);
                self.on_input(closed, input)
            }
            (Phase::Toast(toast), input) => self.on_toast_input(toast, input),
            (Phase::Choosing { run, since, planner }, input) => self.on_chip_input(run, since, planner, input),
            (Phase::Generating { run, call, .. }, Input::Escape | Input::Act(Action::Cancel)) => {
                self.effects.push(Effect::CancelCall(call.ticket));
                self.end(run, Outcome::Cancelled)
            }
            // One press at a time, and a paste or an undo always finishes.
            (phase, _) => phase,
        }
    }

    fn on_answer(&mut self, phase: Phase, event: Event) -> Phase {
        match (phase, event) {
            (Phase::Capturing { ticket, since, choice, is_cancelled }, Event::Captured(answered, captured))
                if answered == ticket =>
            {
                let run = self.start_run(*captured, choice, since);
                if is_cancelled { self.end(run, Outcome::Cancelled) } else { self.begin(run) }
            }
            (Phase::Choosing { run, since, planner: Some(call) }, Event::Answered(ticket, answer))
                if ticket == call.ticket =>
            {
                self.on_planner_end(run, since, Some(&answer))
            }
            (Phase::Generating { run, call, streamed }, Event::Streamed(ticket, text)) if ticket == call.ticket => {
                Phase::Generating { run, call, streamed: streamed + &text }
            }
            (Phase::Generating { run, call, .. }, Event::Answered(ticket, answer)) if ticket == call.ticket => {
                self.on_generated(run, call, *answer)
            }
            (Phase::Pasting { run, ticket, draft }, Event::Delivered(answered, result)) if answered == ticket => {
                self.on_delivered(run, draft, result)
            }
            (Phase::Undoing { run, ticket, draft, paste, refinement }, Event::Undone(answered, result))
                if answered == ticket =>
            {
                self.on_undone(run, draft, paste, refinement, result)
            }
            (Phase::Toast(toast), Event::Copied(ticket, result)) => self.on_copied(toast, ticket, result),
            (phase, _) => phase,
        }
    }

    fn on_deadline(&mut self, phase: Phase) -> Phase {
        match phase {
            Phase::Choosing { run, since, planner: Some(call) } => {
                self.effects.push(Effect::CancelCall(call.ticket));
                self.on_planner_end(run, since, None)
            }
            Phase::Generating { run, call, .. } => self.on_overdue(run, call),
            Phase::Toast(toast) => self.on_toast_deadline(toast),
            phase => phase,
        }
    }

    fn capture(&mut self, choice: Option<Choice>) -> Phase {
        let ticket = self.ticket();
        self.effects.push(Effect::Screen(Job::Capture(ticket, choice.clone())));
        Phase::Capturing { ticket, since: self.clock.now(), choice, is_cancelled: false }
    }

    fn end(&mut self, mut run: Run, outcome: Outcome) -> Phase {
        run.attempt.outcome = outcome;
        self.record(&run);
        Phase::Idle
    }

    fn record(&mut self, run: &Run) {
        if !run.is_insert_test {
            let mut attempt = run.attempt.clone();
            attempt.latency.total = self.elapsed(run.since);
            self.effects.push(Effect::Record(attempt));
        }
    }

    fn remember(&mut self, draft: &Draft) {
        self.recent.push_front(draft.clone());
        self.recent.truncate(RECENT_DRAFTS);
    }

    fn ticket(&mut self) -> Ticket {
        *self.tickets_issued += 1;
        Ticket(*self.tickets_issued)
    }

    fn elapsed(&self, since: Duration) -> Duration {
        self.clock.now().saturating_sub(since)
    }
}
