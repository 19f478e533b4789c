//! The log line of an attempt. No field of it can hold text from the screen, the field, the hint or the model.

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::attempt::Attempt;
use crate::pipeline::Presentation;
use crate::provider::Id;
use crate::surface::host_of;
use crate::workflow::Tier;

const KEPT_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

/// The vocabularies are plain strings here, so that lines from any release can be read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Trace {
    pub ts: Timestamp,
    #[serde(rename = "traceID")]
    pub trace_id: Id,
    pub situation_class: String,
    #[serde(rename = "appBundleID", skip_serializing_if = "Option::is_none")]
    pub app_bundle_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url_host: Option<String>,
    pub grammar_row: String,
    pub field_state: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selection_class: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selection_was_tie: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context_blind: Option<bool>,
    pub tier: String,
    #[serde(rename = "candidateIDs")]
    pub candidate_ids: Vec<String>,
    #[serde(rename = "chosenID", skip_serializing_if = "Option::is_none")]
    pub chosen_id: Option<String>,
    pub presentation: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chip_index_chosen: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub planner_index_chosen: Option<usize>,
    pub hint_used: bool,
    pub slot_tokens: BTreeMap<String, usize>,
    pub total_tokens: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider_type: Option<String>,
    #[serde(rename = "modelID", skip_serializing_if = "Option::is_none")]
    pub model_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verifier_passed: Option<bool>,
    pub verifier_checks: Vec<String>,
    pub warm_hit: bool,
    pub ax_errors: usize,
    pub latency_ms: LatencyMs,
    pub outcome: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct LatencyMs {
    pub snapshot: u64,
    pub route: u64,
    pub assemble: u64,
    pub generate: u64,
    pub verify: u64,
    pub total: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub planner: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paste: Option<u64>,
}

impl Trace {
    pub fn of(attempt: &Attempt, trace_id: Id) -> Self {
        let (situation, routing) = (&attempt.plan.situation, &attempt.plan.routing);
        let app_bundle_id = situation.snapshot.app.bundle_id.clone();
        let url_host = situation.snapshot.url.as_deref().and_then(host_of);
        let selection_class = situation.classification.as_ref().map(|reading| reading.class.to_string());
        let situation_class = if routing.tier == Tier::None {
            "unrouted".to_owned()
        } else {
            let place = url_host.as_deref().or(app_bundle_id.as_deref()).unwrap_or("unknown");
            let class = selection_class.as_ref().map(|class| format!(".{class}")).unwrap_or_default();
            format!("{}/{place}/{}{class}", routing.tier, situation.state)
        };
        let sent = attempt.plan.brief.as_ref().filter(|_| attempt.model_was_called);
        let slots = sent.iter().flat_map(|brief| &brief.assembled.slots);
        let provider = attempt.answer.as_ref().map(|answer| &answer.provider);
        let warnings = attempt.review.iter().flat_map(|review| &review.warnings);
        let by_planner = attempt.presentation == Presentation::ChipsPlanner;
        let latency = attempt.latency;
        let milliseconds = |duration: Duration| duration.as_millis() as u64;
        Self {
            ts: whole_seconds(attempt.pressed_at),
            trace_id,
            situation_class,
            app_bundle_id,
            url_host,
            grammar_row: situation.row.to_string(),
            field_state: situation.state.to_string(),
            selection_was_tie: selection_class.is_some().then(|| situation.is_tie()),
            selection_class,
            context_blind: situation.is_blind().then_some(true),
            tier: routing.tier.to_string(),
            candidate_ids: routing.candidates.iter().map(|workflow| workflow.id.clone()).collect(),
            chosen_id: sent.map(|brief| brief.workflow.id.clone()),
            presentation: attempt.presentation.to_string(),
            chip_index_chosen: attempt.chip.filter(|_| !by_planner),
            planner_index_chosen: attempt.chip.filter(|_| by_planner),
            hint_used: sent.is_some_and(|brief| !brief.hint.is_empty()),
            slot_tokens: slots.clone().map(|slot| (slot.name.to_string(), slot.tokens)).collect(),
            total_tokens: slots.map(|slot| slot.tokens).sum(),
            provider_type: provider.map(|provider| provider.kind.to_string()),
            model_id: provider.map(|provider| provider.model.clone()),
            verifier_passed: attempt.review.as_ref().map(|review| review.warnings.is_empty()),
            verifier_checks: warnings.map(|warning| warning.check.to_string()).collect(),
            warm_hit: attempt.warm_hit,
            ax_errors: attempt.ax_errors,
            latency_ms: LatencyMs {
                snapshot: milliseconds(latency.snapshot),
                route: 0,
                assemble: milliseconds(latency.plan),
                // Readers take 0 to mean that no model answered.
                generate: milliseconds(latency.generate).max(attempt.review.is_some().into()),
                verify: milliseconds(latency.verify),
                total: milliseconds(latency.total),
                planner: latency.planner.map(milliseconds),
                paste: latency.paste.map(milliseconds),
            },
            outcome: attempt.outcome.to_string(),
        }
    }

    pub fn file_name(&self) -> String {
        format!("traces-{}.jsonl", utc_date(self.ts))
    }
}

/// Whether this is the name of a trace file from more than 30 days ago.
pub fn has_expired(file_name: &str, now: Timestamp) -> bool {
    let date = file_name.strip_prefix("traces-").and_then(|rest| rest.strip_suffix(".jsonl")?.parse::<Date>().ok());
    date.is_some_and(|date| date < utc_date(now - KEPT_FOR))
}

/// ClipSlop for Swift cannot read fractions of a second.
pub(crate) fn whole_seconds(time: Timestamp) -> Timestamp {
    Timestamp::from_second(time.as_second()).unwrap_or(time)
}

fn utc_date(time: Timestamp) -> Date {
    TimeZone::UTC.to_datetime(time).date()
}
