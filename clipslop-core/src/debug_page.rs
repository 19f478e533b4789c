//! The opt-in record of an attempt in full, screen text included.

use jiff::civil::DateTime;
use jiff::{SignedDuration, Timestamp};

use crate::attempt::Attempt;
use crate::explain;
use crate::text::printable;
use crate::trace::Trace;

const KEPT_FOR: SignedDuration = SignedDuration::from_hours(7 * 24);

/// A markdown page, or None unless `debug_log_enabled` is on.
pub fn render(attempt: &Attempt, trace: &Trace) -> Option<String> {
    if attempt.home.config.debug_log_enabled == 0 {
        return None;
    }
    let plan = &attempt.plan;
    let prompt = plan.brief.as_ref().map(|brief| &brief.assembled.prompt);
    let warnings = attempt.review.iter().flat_map(|review| &review.warnings);
    let remarks: Vec<String> =
        warnings.map(ToString::to_string).chain(attempt.complaint()).chain(attempt.notes()).collect();
    let sections = [
        ("Trace", serde_json::to_string_pretty(trace).ok()),
        ("Snapshot", serde_json::to_string_pretty(&plan.situation.snapshot).ok()),
        ("Routing", Some(explain::as_text(&explain::facts(&attempt.home, plan)))),
        ("System prompt", prompt.map(|prompt| prompt.system.clone())),
        ("User prompt", prompt.map(|prompt| prompt.user.clone())),
        ("What the model wrote", attempt.answer.as_ref().map(|answer| answer.text.clone())),
        ("Final text", attempt.review.as_ref().map(|review| review.text.clone())),
        ("Warnings and errors", (!remarks.is_empty()).then(|| remarks.join("\n"))),
    ];
    let section = |(title, text): (&str, Option<String>)| Some(format!("\n## {title}\n\n{}\n", code_block(&text?)));
    Some(format!("# Press {}\n{}", trace.trace_id, sections.into_iter().filter_map(section).collect::<String>()))
}

pub fn file_name(trace: &Trace, local_time: DateTime) -> String {
    format!("press-{}-{}.md", local_time.strftime("%Y-%m-%d-%H%M%S"), &trace.trace_id.to_string()[..8])
}

pub fn has_expired(written: Timestamp, now: Timestamp) -> bool {
    now.duration_since(written) > KEPT_FOR
}

/// The fence is longer than any in the text, so a viewer never renders what a stranger wrote.
fn code_block(text: &str) -> String {
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}\n{}\n{fence}", printable(text))
}
