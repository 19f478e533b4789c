//! The focused field's own text and selection.

use std::ops::Range;

use super::Capture;
use crate::accessibility::{Attribute, Node};
use crate::config::Config;
use crate::snapshot::Selection;
use crate::text::Utf16Range;

pub const TEXT: &[Attribute] =
    &[Attribute::Role, Attribute::Subrole, Attribute::Value, Attribute::SelectedRange, Attribute::SelectedText];

/// `labels` is the focused node as it was located, and `text` its answer to [`TEXT`].
pub fn take_text(capture: &mut Capture, labels: &Node, text: Node, config: &Config) {
    let Some(field) = &mut capture.snapshot.field else { return };
    let reported = text.value.as_deref().unwrap_or_default();
    let value = if is_placeholder(reported, text.selected_range, labels) { "" } else { reported };
    let selected_text = text.selected_text.unwrap_or_default();
    // Some editors answer a caret with one space, and others answer a real selection with an empty range.
    let has_text = !selected_text.trim().is_empty();
    let range = text.selected_range.filter(|range| range.length > 0 || !has_text);

    let selected = range
        .map(|range| range.bytes_in(value))
        .or_else(|| value.find(&selected_text).filter(|_| has_text).map(|start| start..start + selected_text.len()));
    let window = window_around(value, selected.unwrap_or(value.len()..value.len()), config.field_value_max_chars);
    capture.value_offset = Utf16Range::of(value, window.clone()).location;
    field.value = value[window].to_owned();
    field.placeholder.clone_from(&labels.placeholder);

    let is_plainly_empty = field.is_editable() && text.value.is_some() && value.is_empty() && !labels.is("AXWebArea");
    capture.selection_is_unknown =
        range.map_or(!has_text && !is_plainly_empty, |range| range.length > 0 && selected_text.is_empty());
    field.selection = match range {
        Some(Utf16Range { location, length }) => Some(Selection {
            location: Some(location.saturating_sub(capture.value_offset)),
            length,
            text: if length > 0 { selected_text } else { String::new() },
        }),
        None => has_text.then(|| Selection {
            location: None,
            length: selected_text.encode_utf16().count() as i64,
            text: selected_text,
        }),
    };
    capture.reported_value = text.value;
}

/// An empty editor may report its grey prompt as its value. Whoever typed those words left the caret after them.
fn is_placeholder(value: &str, range: Option<Utf16Range>, labels: &Node) -> bool {
    let is_value = |label: &str| !label.trim().is_empty() && label.trim() == value.trim();
    match range {
        Some(range) => {
            range == Utf16Range::default() && labels.editable != Some(false) && labels.labels().any(is_value)
        }
        None => labels.placeholder.as_deref().is_some_and(is_value),
    }
}

/// About `limit` characters, three quarters of them before the selection. The selection is never cut, because a paste
/// replaces all of it.
fn window_around(value: &str, selected: Range<usize>, limit: usize) -> Range<usize> {
    let room = limit.saturating_sub(value[selected.clone()].chars().count());
    let (before, after) = (&value[..selected.start], &value[selected.end..]);
    let room_after = room - before.chars().count().min(room - room / 4);
    let room_before = room - after.chars().count().min(room_after);
    let bytes_before: usize = before.chars().rev().take(room_before).map(char::len_utf8).sum();
    let bytes_after: usize = after.chars().take(room_after).map(char::len_utf8).sum();
    selected.start - bytes_before..selected.end + bytes_after
}
