//! The JSON that the command line and embedders read and write.

use serde::{Deserialize, Serialize};

use crate::attempt::{Attempt, Outcome};
use crate::classifier::{Classification, SelectionClass};
use crate::collect::collect_recording;
use crate::grammar::{FieldState, GrammarRow};
use crate::home::Home;
use crate::model::Failure;
use crate::pipeline::{Next, Plan, Presentation, Review};
use crate::press::Chip;
use crate::prompt::Slot;
use crate::provider::{CostClass, Id, Locality, Provider, ProviderKind};
use crate::recording::Recording;
use crate::refusal::Refusal;
use crate::snapshot::Snapshot;
use crate::verify::Warning;
use crate::workflow::Tier;

/// The largest snapshot or recording that is read.
pub const INPUT_LIMIT_MEGABYTES: u64 = 64;

/// A screen to press on.
#[derive(Debug, Clone, PartialEq)]
pub struct Input {
    pub snapshot: Snapshot,
    /// The round trips that reading a recording took.
    pub ax_calls: Option<usize>,
}

impl Input {
    /// Reads a snapshot, or collects one from a recording, which is known by its `nodes`.
    pub fn from_json(json: &str, home: &Home) -> Result<Self, serde_json::Error> {
        #[derive(Deserialize)]
        struct Shape {
            nodes: Option<serde::de::IgnoredAny>,
        }
        let json = json.trim_start_matches('\u{FEFF}');
        // serde would also read an array as a struct, field by field.
        if json.trim_start().starts_with('[') {
            return Err(serde::de::Error::custom("expected one JSON object, not an array"));
        }
        if serde_json::from_str::<Shape>(json)?.nodes.is_none() {
            return Ok(Self { snapshot: serde_json::from_str(json)?, ax_calls: None });
        }
        let capture = collect_recording(&serde_json::from_str::<Recording>(json)?, &home.config);
        Ok(Self { snapshot: capture.snapshot, ax_calls: Some(capture.calls) })
    }
}

vocabulary! {
    pub enum Status { Ready = "ready", Held = "held", Chips = "chips", Refused = "refused", Error = "error" }
}

impl Status {
    pub fn of_refusal(refusal: &Refusal) -> Self {
        if refusal.is_by_rule() { Self::Refused } else { Self::Error }
    }

    pub fn of_review(review: &Review) -> Self {
        if review.warnings.is_empty() { Self::Ready } else { Self::Held }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PressReport {
    pub outcome: Status,
    /// The draft, whether it passed or is held.
    pub text: Option<String>,
    pub workflow: Option<String>,
    pub presentation: Presentation,
    pub chips: Vec<Chip>,
    pub warnings: Vec<Warning>,
    /// Why there is no draft. With one, the notes.
    pub message: Option<String>,
    pub notes: Vec<String>,
}

impl PressReport {
    pub fn of(attempt: &Attempt) -> Self {
        let outcome = match (&attempt.review, &attempt.outcome) {
            (Some(review), _) => Status::of_review(review),
            (_, Outcome::Refused(refusal)) => Status::of_refusal(refusal),
            (_, Outcome::Failed(Failure::NotLocal(_))) => Status::Refused,
            (_, Outcome::Dismissed) => Status::Chips,
            _ => Status::Error,
        };
        let notes = attempt.notes();
        let message = match attempt.outcome {
            Outcome::Dismissed => Some("A workflow has to be chosen.".to_owned()),
            Outcome::Cancelled => Some("Cancelled.".to_owned()),
            _ => attempt.complaint().or_else(|| (!notes.is_empty()).then(|| notes.join("\n"))),
        };
        let was_asked = attempt.presentation != Presentation::Silent;
        Self {
            outcome,
            text: attempt.review.as_ref().map(|review| review.text.clone()),
            workflow: attempt.plan.brief.as_ref().filter(|_| attempt.model_was_called).map(|it| it.workflow.id.clone()),
            presentation: attempt.presentation,
            chips: if was_asked { chips(&attempt.plan) } else { Vec::new() },
            warnings: attempt.review.iter().flat_map(|review| review.warnings.clone()).collect(),
            message,
            notes,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PlanReport {
    /// How a press would go on: `ready` to call the model, `chips`, `refused` or `error`.
    pub outcome: Status,
    pub message: Option<String>,
    pub notes: Vec<String>,
    pub grammar_row: GrammarRow,
    pub field_state: FieldState,
    pub selection: Option<ClassReport>,
    pub context_blind: bool,
    pub tier: Tier,
    pub presentation: Presentation,
    #[serde(rename = "candidateIDs")]
    pub candidate_ids: Vec<String>,
    pub chips: Vec<Chip>,
    #[serde(rename = "chosenID")]
    pub chosen_id: Option<String>,
    pub max_chars: Option<usize>,
    pub system: Option<String>,
    pub user: Option<String>,
    pub slots: Vec<Slot>,
    pub provider: Option<ProviderReport>,
    pub ax_calls: Option<usize>,
}

impl PlanReport {
    pub fn of(plan: &Plan, ax_calls: Option<usize>) -> Self {
        let (outcome, message) = match &plan.next {
            Next::Refuse(refusal) => (Status::of_refusal(refusal), Some(refusal.to_string())),
            Next::Ask { .. } => (Status::Chips, None),
            Next::Generate(_) => (Status::Ready, None),
        };
        let brief = plan.brief.as_ref();
        Self {
            outcome,
            message,
            notes: plan.notes.clone(),
            grammar_row: plan.situation.row,
            field_state: plan.situation.state,
            selection: plan.situation.classification.as_ref().map(ClassReport::of),
            context_blind: plan.situation.is_blind(),
            tier: plan.routing.tier,
            presentation: plan.presentation,
            candidate_ids: plan.routing.candidates.iter().map(|workflow| workflow.id.clone()).collect(),
            chips: chips(plan),
            chosen_id: brief.map(|brief| brief.workflow.id.clone()),
            max_chars: brief.map(|brief| brief.max_chars),
            system: brief.map(|brief| brief.assembled.prompt.system.clone()),
            user: brief.map(|brief| brief.assembled.prompt.user.clone()),
            slots: brief.map(|brief| brief.assembled.slots.to_vec()).unwrap_or_default(),
            provider: plan.provider().map(ProviderReport::of),
            ax_calls,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ReviewReport {
    pub passed: bool,
    pub text: String,
    pub warnings: Vec<Warning>,
}

impl From<Review> for ReviewReport {
    fn from(Review { text, warnings }: Review) -> Self {
        Self { passed: warnings.is_empty(), text, warnings }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct ClassReport {
    pub class: SelectionClass,
    pub tie: bool,
    pub rival: Option<SelectionClass>,
    pub signals: Vec<&'static str>,
}

impl ClassReport {
    pub fn of(reading: &Classification) -> Self {
        Self { class: reading.class, tie: reading.is_tie(), rival: reading.rival, signals: reading.signals.clone() }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ProviderReport {
    pub id: Id,
    pub name: String,
    #[serde(rename = "type")]
    pub kind: ProviderKind,
    pub model: String,
    pub locality: Locality,
    pub cost_class: CostClass,
    pub default: bool,
}

impl ProviderReport {
    pub fn of(provider: &Provider) -> Self {
        Self {
            id: provider.id,
            name: provider.name.clone(),
            kind: provider.kind,
            model: provider.model.clone(),
            locality: provider.locality(),
            cost_class: provider.cost_class(),
            default: provider.is_default,
        }
    }
}

fn chips(plan: &Plan) -> Vec<Chip> {
    plan.routing.chips.iter().map(|workflow| Chip::of(workflow)).collect()
}
