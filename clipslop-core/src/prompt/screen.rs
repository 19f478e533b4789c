//! The surroundings slot: everything that the page or other people wrote, inside one fence.

use std::borrow::Cow;

use super::section::{Section, join};
use super::{Fitted, share};
use crate::grammar::Situation;
use crate::snapshot::Snapshot;
use crate::surface::host_of;
use crate::text::{CUT_MARK, estimate_tokens, keep_head, keep_tail, one_line};

const LABEL_TOKENS: usize = 30;

/// Parts of an address that mark a page where the opening text is what every comment is about.
const POST_SEGMENTS: [&str; 19] = [
    "article",
    "browse",
    "comments",
    "discussion",
    "discussions",
    "feed",
    "issue",
    "issues",
    "merge_requests",
    "post",
    "posts",
    "pull",
    "pulls",
    "pulse",
    "questions",
    "status",
    "t",
    "ticket",
    "tickets",
];

/// Keeps what is nearest the field: the end of the text above it, and the start of a quote or of the text below.
pub(crate) fn describe(situation: &Situation, is_public: bool, tokens: usize) -> Fitted {
    let snapshot = &situation.snapshot;
    let place = place(snapshot, LABEL_TOKENS.min(tokens / 8));
    let [above, below, quoted] = situation.conversation().map(str::trim);
    let room = tokens.saturating_sub(estimate_tokens(&place)).max(tokens * 3 / 4);
    let wants = [(estimate_tokens(above), 4), (estimate_tokens(below), 1), (estimate_tokens(quoted), 8)];
    let [above_tokens, below_tokens, quoted_tokens] = share(room, wants);

    let kept_above = keep_nearest(above, is_public || is_post(snapshot), above_tokens);
    let (kept_below, kept_quoted) = (keep_head(below, below_tokens), keep_head(quoted, quoted_tokens));
    let labelled = |label: &str, text: &str| if text.is_empty() { String::new() } else { format!("{label}\n{text}") };
    let text = join([
        place.as_str(),
        &labelled("Above the field:", &kept_above),
        &labelled("Below the field:", &kept_below),
        &labelled("Mail quoted in the field, newest first:", &kept_quoted),
    ]);
    Fitted {
        text: Section::Screen.wrap(&text),
        trimmed: kept_above != above || kept_below != below || kept_quoted != quoted,
    }
}

/// Of an address, only the host: its path and query can hold secrets.
fn place(snapshot: &Snapshot, tokens_each: usize) -> String {
    let host = snapshot.url.as_deref().and_then(host_of);
    // A page without a title shows its whole address there.
    let shorten = |word: &str| host_of(word).filter(|_| word.contains(['/', '?']));
    let title = snapshot.window_title.as_ref().map(|title| {
        title
            .split_whitespace()
            .map(|word| shorten(word).unwrap_or_else(|| word.to_owned()))
            .collect::<Vec<_>>()
            .join(" ")
    });
    let facts = [
        ("App", snapshot.app.name.as_ref().or(snapshot.app.bundle_id.as_ref())),
        ("Site", host.as_ref()),
        ("Window", title.as_ref()),
        ("Field's placeholder", snapshot.field.as_ref().and_then(|field| field.placeholder.as_ref())),
    ];
    let line = |(label, value): (&str, Option<&String>)| {
        let value = one_line(&keep_head(value?, tokens_each));
        (!value.is_empty()).then(|| format!("{label}: {value}"))
    };
    facts.into_iter().filter_map(line).collect::<Vec<_>>().join("\n")
}

fn is_post(snapshot: &Snapshot) -> bool {
    let path = snapshot.url.as_deref().and_then(|url| url.split(['?', '#']).next()).unwrap_or_default();
    let placeholder = snapshot.field.as_ref().and_then(|field| field.placeholder.as_deref()).unwrap_or_default();
    path.split('/').any(|segment| POST_SEGMENTS.contains(&segment)) || placeholder.to_lowercase().contains("comment")
}

/// The end of `text`, and on a post also its opening. A cut mark on a line of its own shows that the collector
/// found one.
fn keep_nearest(text: &str, is_post: bool, tokens: usize) -> Cow<'_, str> {
    let marked = text.split_once(&format!("\n{CUT_MARK}\n"));
    if estimate_tokens(text) <= tokens || !(is_post || marked.is_some()) {
        return keep_tail(text, tokens);
    }
    let (opening, rest) = marked.unwrap_or((text, text));
    let opening = keep_head(opening, tokens / 3);
    let opening = opening.trim_end_matches(CUT_MARK).trim_end();
    let nearest = keep_tail(rest, tokens.saturating_sub(estimate_tokens(opening) + 2));
    format!("{opening}\n{CUT_MARK}\n{}", nearest.trim_start_matches(CUT_MARK).trim_start()).into()
}
