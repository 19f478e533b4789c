//! Fills the five slots of a prompt, each within its budget. What stays the same between presses comes first.

mod body;
pub(crate) mod screen;
pub(crate) mod section;

use serde::Serialize;

use self::section::{Section, join};
use crate::grammar::{GrammarRow, Situation};
use crate::home::Home;
use crate::model::Prompt;
use crate::pinned::Pinned;
use crate::text::{estimate_tokens, keep_head, keep_tail};
use crate::verify::language_name;
use crate::workflow::{Audience, Workflow};

const PINNED_TOKENS: usize = 1200;
const WORKFLOW_TOKENS: usize = 600;
pub const SURROUNDING_TOKENS: usize = 800;
const FIELD_TOKENS: usize = 400;
/// Under any budget, the newest message and the words beside a selection keep this much.
const LEAST_SURROUNDING_TOKENS: usize = 80;
const LEAST_SIDE_TOKENS: usize = 20;
/// Under any budget, a card's own first rules keep this much.
const LEAST_WORKFLOW_TOKENS: usize = 40;

vocabulary! {
    pub enum SlotName {
        Pinned = "pinned",
        WorkflowBody = "workflowBody",
        /// Reserved for examples drawn from the person's own writing. It is always empty.
        FewShot = "fewShot",
        Surrounding = "surrounding",
        FieldInput = "fieldInput",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Slot {
    pub name: SlotName,
    pub tokens: usize,
    pub trimmed: bool,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Assembled {
    pub prompt: Prompt,
    pub slots: [Slot; 5],
}

pub fn assemble(home: &Home, situation: &Situation, workflow: &Workflow, hint: &str, max_chars: usize) -> Assembled {
    let limits = limits(workflow, max_chars);
    let is_public = workflow.audience == Audience::Public;
    let fill_screen = |tokens| screen::describe(situation, is_public, tokens).slot(SlotName::Surrounding);
    let fill_workflow = |tokens| {
        let body = body::fit(&workflow.chain, tokens);
        let text = Section::Workflow.wrap(&join([&*body.text, &limits]));
        Fitted { text, ..body }.slot(SlotName::WorkflowBody)
    };
    let fill_pinned = |tokens| pinned(&home.pinned, tokens).slot(SlotName::Pinned);

    let workflow_tokens = WORKFLOW_TOKENS - estimate_tokens(&limits).min(WORKFLOW_TOKENS);
    let mut slots = [
        fill_pinned(PINNED_TOKENS),
        fill_workflow(workflow_tokens),
        Fitted::default().slot(SlotName::FewShot),
        fill_screen(SURROUNDING_TOKENS),
        field(situation, hint).slot(SlotName::FieldInput),
    ];
    let mut shrink = |name: SlotName, least: usize, refill: &dyn Fn(usize) -> Slot| {
        let excess = slots.iter().map(|slot| slot.tokens).sum::<usize>().saturating_sub(workflow.budget.prompt_tokens);
        slots[name as usize].shrink(excess, least, refill);
    };
    shrink(SlotName::Surrounding, LEAST_SURROUNDING_TOKENS, &fill_screen);
    shrink(SlotName::WorkflowBody, LEAST_WORKFLOW_TOKENS, &fill_workflow);
    shrink(SlotName::Pinned, 0, &fill_pinned);

    let stable = join([&*slots[SlotName::Pinned as usize].text, &slots[SlotName::WorkflowBody as usize].text]);
    let user = join(slots.iter().map(|slot| slot.text.as_str()));
    let prompt = Prompt { system: home.system_prompt.clone(), user, stable_len: stable.len() - limits.len() };
    Assembled { prompt, slots }
}

impl Slot {
    /// Gives up `excess` tokens by being filled again with less room: cutting finished text could take a fence with it.
    fn shrink(&mut self, excess: usize, least_room: usize, refill: &dyn Fn(usize) -> Self) {
        let allowed = self.tokens.saturating_sub(excess);
        let mut room = allowed;
        // Titles and fences come on top of the room, so what they take is found by trying.
        while self.tokens > allowed {
            let refilled = refill(room.max(least_room));
            let over = refilled.tokens.saturating_sub(allowed);
            if refilled.tokens < self.tokens {
                *self = refilled;
            }
            if room <= least_room {
                break;
            }
            room = room.saturating_sub(over);
        }
    }
}

/// Text that was made to fit a budget.
#[derive(Debug, Default)]
pub(crate) struct Fitted {
    pub text: String,
    pub trimmed: bool,
}

impl Fitted {
    fn slot(self, name: SlotName) -> Slot {
        Slot { name, tokens: estimate_tokens(&self.text), trimmed: self.trimmed, text: self.text }
    }
}

/// Whatever the verifier will hold a draft to, the model is told.
fn limits(workflow: &Workflow, max_chars: usize) -> String {
    let language = workflow.output.language.as_deref().map(|code| match language_name(code) {
        Some(name) => format!("Write in {name} ({code}), whatever language anything else is in. "),
        None => format!("Write in the language `{code}`, whatever language anything else is in. "),
    });
    format!("{}Write plain text of at most {max_chars} characters.", language.unwrap_or_default())
}

/// Aliases give way first, then style, then identity. Constraints never do.
fn pinned(files: &Pinned, tokens: usize) -> Fitted {
    let mut room = tokens.saturating_sub(estimate_tokens(&files.constraints));
    let mut trimmed = false;
    let [identity, style, aliases] = [&files.identity, &files.style, &files.aliases].map(|text| {
        let kept = keep_head(text, room);
        trimmed |= kept != *text;
        room = if trimmed { 0 } else { room.saturating_sub(estimate_tokens(&kept)) };
        kept
    });
    let sections = [
        Section::Identity.wrap(&identity),
        Section::Style.wrap(&style),
        Section::Constraints.wrap(&files.constraints),
        Section::Aliases.wrap(&aliases),
    ];
    Fitted { text: join(sections.iter().map(String::as_str)), trimmed }
}

/// The field's text loses its far edges. The selection and the hint are never cut.
fn field(situation: &Situation, hint: &str) -> Fitted {
    let text = &situation.text;
    let room = FIELD_TOKENS.saturating_sub(estimate_tokens(&text.selection) + estimate_tokens(hint));
    let (whole_before, whole_after) = (text.before.trim_start(), text.after.trim_end());
    let before_weight = if text.selection.is_empty() { 3 } else { 1 };
    let wants = [(estimate_tokens(whole_before), before_weight), (estimate_tokens(whole_after), 1)];
    let [before_tokens, after_tokens] = share(room.max(2 * LEAST_SIDE_TOKENS), wants);
    let (before, after) = (keep_tail(whole_before, before_tokens), keep_head(whole_after, after_tokens));

    let task = match situation.row {
        GrammarRow::Draft => "Write only the words that continue the user's text at the caret.",
        GrammarRow::EditableSelection => "Write only the text that replaces the selection.",
        GrammarRow::NonEditableSelection => "Write only your version of the selected text.",
        _ => "Write only the message that the user puts in the empty field.",
    };
    let sections = [
        Section::Before.wrap(&before),
        Section::of_selection(situation).wrap(&text.selection),
        Section::After.wrap(&after),
        Section::Hint.wrap(hint),
        Section::Task.wrap(task),
    ];
    Fitted { text: join(sections.iter().map(String::as_str)), trimmed: before != whole_before || after != whole_after }
}

/// Divides `room` among parts given as (want, weight). What one part does not need goes to the others.
fn share<const N: usize>(mut room: usize, parts: [(usize, usize); N]) -> [usize; N] {
    let mut order: [usize; N] = std::array::from_fn(|index| index);
    order.sort_by_key(|index| parts[*index].0 / parts[*index].1);
    let mut weights: usize = parts.iter().map(|(_, weight)| weight).sum();
    let mut shares = [0; N];
    for index in order {
        let (want, weight) = parts[index];
        shares[index] = want.min(room * weight / weights);
        room -= shares[index];
        weights -= weight;
    }
    shares
}
