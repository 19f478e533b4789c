//! Everything that a shell draws, as data. A shell adds no words and no decisions.

use std::collections::VecDeque;

use serde::Serialize;

use super::toast::{Holding, Standing, Toast};
use super::{Action, Call, Draft, Phase, Run};
use crate::accessibility::Frame;
use crate::output;
use crate::router::Doubt;
use crate::text::{keep_head, one_line};
use crate::verify::Warning;
use crate::workflow::Workflow;

const RECENT_LABEL_TOKENS: usize = 14;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct View {
    pub panel: Panel,
    /// The caret, or else the field, that the panel sits beside.
    pub anchor: Option<Frame>,
    /// Whether the shell should take the Escape key from other apps.
    pub takes_escape: bool,
    /// A menu label for each recent draft.
    pub recent: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Panel {
    #[default]
    Hidden,
    Chips(Chips),
    Toast(ToastView),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chips {
    pub chips: Vec<Chip>,
    pub hint_placeholder: String,
    pub footer: String,
    /// Takes the footer's place while the planner runs.
    pub planner: Option<Progress>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Chip {
    pub id: String,
    pub summary: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Progress {
    pub label: String,
    pub milliseconds: u64,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ToastView {
    pub mood: Mood,
    pub title: String,
    /// The draft, or as much of it as the model has written.
    pub text: String,
    pub warnings: Vec<Warning>,
    pub notes: Vec<String>,
    pub buttons: Vec<Button>,
    /// Present when there is a field for refining the draft. Without one, the toast must not keep the keyboard.
    pub refine_placeholder: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Mood {
    #[default]
    Working,
    Done,
    Warning,
    Error,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Button {
    pub action: Action,
    pub label: String,
    /// Present on a button that has to be held.
    pub hold: Option<Hold>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hold {
    Resting,
    Filling,
    Full,
}

impl Chip {
    pub fn of(workflow: &Workflow) -> Self {
        Self { id: workflow.id.clone(), summary: workflow.summary.clone() }
    }
}

pub(super) fn of(phase: &Phase, recent: &VecDeque<Draft>) -> View {
    let working = |title: &str, text: &str, buttons| {
        Panel::Toast(ToastView {
            title: title.to_owned(),
            text: text.trim().to_owned(),
            buttons,
            ..ToastView::default()
        })
    };
    let (run, panel) = match phase {
        // A panel that showed before the capture could be what it captures.
        Phase::Idle | Phase::Capturing { .. } => (None, Panel::Hidden),
        Phase::Choosing { run, planner, .. } => (Some(run), Panel::Chips(chips(run, *planner))),
        Phase::Generating { run, streamed, .. } => {
            let title = run.attempt.plan.brief.as_ref().map_or("", |brief| &brief.workflow.summary);
            (Some(run), working(title, &output::preview(streamed), vec![button(Action::Cancel, None)]))
        }
        Phase::Pasting { run, draft, .. } => (Some(run), working("Inserting…", &draft.text, vec![])),
        Phase::Undoing { run, draft, .. } => (Some(run), working("Undoing…", &draft.text, vec![])),
        Phase::Toast(toast) => (toast.run.as_ref(), Panel::Toast(toast_view(toast))),
    };
    View {
        takes_escape: panel != Panel::Hidden,
        panel,
        anchor: run.and_then(|run| run.anchor),
        recent: recent.iter().map(|draft| one_line(&keep_head(draft.text.trim(), RECENT_LABEL_TOKENS))).collect(),
    }
}

fn chips(run: &Run, planner: Option<Call>) -> Chips {
    let routing = &run.attempt.plan.routing;
    let blind_note = "Nothing could be read around this field. Say what to write.";
    let progress = |call: Call| Progress {
        label: "Looking for the obvious choice. You can pick first.".to_owned(),
        milliseconds: call.limit.unwrap_or_default().as_millis() as u64,
    };
    Chips {
        chips: routing.chips.iter().map(|workflow| Chip::of(workflow)).collect(),
        hint_placeholder: "Or type a hint".to_owned(),
        footer: "A number picks. Return runs the first, with your hint. Esc closes.".to_owned(),
        planner: planner.map(progress),
        notes: (routing.doubt == Some(Doubt::Blind)).then(|| blind_note.to_owned()).into_iter().collect(),
    }
}

fn toast_view(toast: &Toast) -> ToastView {
    let attempt = toast.run.as_ref().map(|run| &run.attempt);
    let mut notes = attempt.map(|attempt| attempt.notes()).unwrap_or_default();
    let (mood, title) = match &toast.standing {
        Standing::Pasted(paste) => {
            notes.extend(paste.note.clone());
            match paste.is_confirmed {
                true => (Mood::Done, "Inserted".to_owned()),
                false => (Mood::Warning, "Pasted, but the app did not show it. Check the field.".to_owned()),
            }
        }
        Standing::Held => (Mood::Warning, "Held back. Read it before you use it.".to_owned()),
        Standing::Shown { is_copied: true } => (Mood::Done, "Copied to the clipboard".to_owned()),
        Standing::Shown { is_copied: false } => (Mood::Done, toast.draft.title.clone()),
        Standing::Unchanged => (Mood::Done, "Nothing to change".to_owned()),
        Standing::NotPasted(obstacle) => (Mood::Warning, format!("Not inserted: {obstacle}.")),
        Standing::NotUndone(refusal, _) => (Mood::Warning, format!("Not undone: {refusal}.")),
        Standing::Complaint => (Mood::Error, attempt.and_then(|attempt| attempt.complaint()).unwrap_or_default()),
    };
    let hold = match toast.holding {
        Some(Holding::Since(_)) => Hold::Filling,
        Some(Holding::LongEnough) => Hold::Full,
        None => Hold::Resting,
    };
    notes.extend(toast.copy_failure.iter().map(|obstacle| format!("Not copied: {obstacle}.")));
    let actions = toast.actions();
    let can_refine = actions.contains(&Action::Regenerate) && !toast.draft.text.is_empty();
    ToastView {
        mood,
        title,
        text: toast.draft.text.trim().to_owned(),
        warnings: toast.draft.warnings.clone(),
        notes,
        buttons: actions
            .into_iter()
            .map(|action| button(action, (action == Action::InsertAnyway).then_some(hold)))
            .collect(),
        refine_placeholder: can_refine.then(|| "What should change?".to_owned()),
    }
}

fn button(action: Action, hold: Option<Hold>) -> Button {
    let label = match action {
        Action::Cancel => "Cancel",
        Action::Undo => "Undo",
        Action::CopyEarlier => "Copy earlier text",
        Action::Regenerate => "Regenerate",
        Action::Copy => "Copy",
        Action::Insert => "Insert",
        Action::InsertAnyway if hold == Some(Hold::Full) => "Release to insert",
        Action::InsertAnyway => "Hold to insert anyway",
        Action::Close => "Close",
    };
    Button { action, label: label.to_owned(), hold }
}
