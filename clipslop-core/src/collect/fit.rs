//! Cuts the gathered text to its limits.

use std::collections::HashSet;

use super::gather::Gathered;
use super::lines;
use super::piece::{self, Kind, Piece};
use crate::accessibility::NodeId;
use crate::quote::{self, SpanKind};
use crate::snapshot::{Field, Selection};
use crate::text::{CUT_MARK, estimate_tokens, keep_head, keep_tail};

/// What the prompt takes of the surroundings.
pub const SLOT_TOKENS: usize = crate::prompt::SURROUNDING_TOKENS;
pub const OPENING_TOKENS: usize = 220;
/// A longer post is cut here, where its opening is known, and leaves the slot some room for what follows the field.
pub const POST_TOKENS: usize = 720;

/// The text above the field in a chat. `has_sides` says that the user's own messages may stand on the right.
pub fn chat(nearest: &[Piece], has_sides: bool, chars: usize) -> String {
    tail(&lines::join(nearest, has_sides), 2 * SLOT_TOKENS, chars)
}

/// The text above the field on a post. `opening` is empty when `nearest` reaches the top by itself.
/// [`CUT_MARK`] has a line of its own between a post's opening and its end, and nowhere else.
pub fn post(opening: &[Piece], nearest: &[Piece], chars: usize) -> String {
    let nearest_nodes: HashSet<NodeId> = nearest.iter().map(|piece| piece.node).collect();
    let meeting = opening.iter().position(|piece| nearest_nodes.contains(&piece.node));
    let (start, end) = if meeting.is_some() || opening.is_empty() {
        let whole = [&opening[..meeting.unwrap_or(0)], nearest].concat();
        let text = lines::join(from_title(&whole), false);
        if estimate_tokens(&text) <= POST_TOKENS && text.chars().count() <= chars {
            return text;
        }
        let start = head(&text, OPENING_TOKENS, chars / 3);
        let end = text[start.len()..].trim_start().to_owned();
        (start, end)
    } else {
        (head(&lines::join(from_title(opening), false), OPENING_TOKENS, chars / 3), lines::join(nearest, false))
    };
    let start = format!("{start}\n{CUT_MARK}\n");
    let end = tail(&end, POST_TOKENS - estimate_tokens(&start), chars.saturating_sub(start.chars().count()));
    start + &end
}

/// Above a page's title stand its breadcrumbs and counters.
fn from_title(pieces: &[Piece]) -> &[Piece] {
    let title = pieces.iter().position(|piece| piece.within.heading_level == Some(1)).unwrap_or(0);
    let (above, rest) = pieces.split_at(title);
    let is_prose = |piece: &Piece| piece.kind == Kind::Header || (!piece.within.is_link && piece.word_count() > 4);
    if above.iter().any(is_prose) || piece::tokens(above) > piece::tokens(rest) { pieces } else { rest }
}

/// Moves the user's own words at the top of a mail body into the field, and returns the rest.
pub fn take_draft(body: &Gathered, field: &mut Field) -> String {
    let text = lines::join(&body.pieces, false);
    let draft_end = match quote::split(&text).first() {
        // A body that fills the slot with no sign of a quote may still be one.
        Some(span)
            if span.kind == SpanKind::Own && field.is_editable() && (span.bytes.end < text.len() || !body.is_cut) =>
        {
            span.bytes.end
        }
        _ => 0,
    };
    field.value = text[..draft_end].trim_end().to_owned();
    // The app's offsets count text that is not ours.
    let selection = field.selection.take().filter(|selection| !selection.text.is_empty());
    field.selection = selection.map(|selection| Selection { location: None, ..selection });
    text[draft_end..].to_owned()
}

/// The start of `text`, up to a line end or a space if one is near.
pub fn head(text: &str, tokens: usize, chars: usize) -> String {
    let limit = text.char_indices().nth(chars).map(|(at, _)| estimate_tokens(&text[..at]).saturating_sub(1));
    keep_head(text, tokens.min(limit.unwrap_or(tokens))).trim_end_matches(CUT_MARK).trim_end().to_owned()
}

fn tail(text: &str, tokens: usize, chars: usize) -> String {
    let beyond = text.char_indices().rev().nth(chars);
    let limit = beyond.map(|(at, last)| estimate_tokens(&text[at + last.len_utf8()..]).saturating_sub(1));
    keep_tail(text, tokens.min(limit.unwrap_or(tokens))).trim_start_matches(CUT_MARK).trim_start().to_owned()
}
