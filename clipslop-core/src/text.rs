//! Offsets, sizes and cuts of text.

use std::borrow::Cow;
use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

/// Stands where text was cut to fit a budget.
pub const CUT_MARK: &str = "[…]";

/// A range as accessibility reports it, in UTF-16 code units. Apps report negative and oversized ones too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Utf16Range {
    pub location: i64,
    pub length: i64,
}

impl Utf16Range {
    /// The bytes of `text` in this range, clamped to the text and widened to whole characters. A caret stays a caret.
    pub fn bytes_in(self, text: &str) -> Range<usize> {
        let first_unit = self.location.max(0);
        let end_unit = self.location.saturating_add(self.length.max(0)).max(first_unit);
        let (mut start, mut end, mut unit) = (text.len(), text.len(), 0);
        for (byte, character) in text.char_indices() {
            let next_unit = unit + character.len_utf16() as i64;
            if (unit..next_unit).contains(&first_unit) {
                start = byte;
            }
            if unit >= end_unit {
                end = byte;
                break;
            }
            unit = next_unit;
        }
        if end_unit == first_unit { start..start } else { start..end }
    }

    /// The range that covers `bytes` of `text`.
    pub fn of(text: &str, bytes: Range<usize>) -> Self {
        let units = |part: &str| part.encode_utf16().count() as i64;
        Self { location: units(&text[..bytes.start]), length: units(&text[bytes]) }
    }
}

/// Characters as a person counts them: grapheme clusters.
pub fn visible_len(text: &str) -> usize {
    text.graphemes(true).count()
}

/// Whether the character belongs to a script that is written without spaces or tokenized one by one.
pub fn is_cjk(character: char) -> bool {
    matches!(
        u32::from(character),
        0x1100..=0x11FF | 0x2E80..=0x9FFF | 0xAC00..=0xD7AF | 0xF900..=0xFAFF | 0xFF00..=0xFFEF | 0x20000..=0x3FFFF
    )
}

/// Whether the character is part of a word in a script that parts its words with spaces.
pub fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() && !is_cjk(character)
}

const PARTS_PER_TOKEN: usize = 12;

/// Twelfths of a token: 4 Latin, 3 Cyrillic or 1.2 CJK characters make one, and so does an emoji.
fn token_parts(character: char) -> usize {
    match u32::from(character) {
        0..=0x024F | 0x1E00..=0x1EFF | 0x2000..=0x206F => 3,
        _ if is_cjk(character) => 10,
        0x1_0000.. => 12,
        _ => 4,
    }
}

/// About how many tokens a model makes of `text`.
pub fn estimate_tokens(text: &str) -> usize {
    text.chars().map(token_parts).sum::<usize>().div_ceil(PARTS_PER_TOKEN)
}

/// The start of `text` in at most `tokens`, cut mark included.
pub fn keep_head(text: &str, tokens: usize) -> Cow<'_, str> {
    if fitting_bytes(text.chars(), tokens) == text.len() {
        return text.into();
    }
    let limit = fitting_bytes(text.chars(), tokens.saturating_sub(1));
    let whole = text.grapheme_indices(true).map(|(at, _)| at).take_while(|at| *at <= limit).last().unwrap_or(0);
    let end = nearby_break(whole, |is_break| text[..whole].rfind(is_break)).unwrap_or(whole);
    match text[..end].trim_end() {
        "" => "".into(),
        kept => format!("{kept} {CUT_MARK}").into(),
    }
}

/// The end of `text` in at most `tokens`, cut mark included.
pub fn keep_tail(text: &str, tokens: usize) -> Cow<'_, str> {
    if fitting_bytes(text.chars().rev(), tokens) == text.len() {
        return text.into();
    }
    let limit = text.len() - fitting_bytes(text.chars().rev(), tokens.saturating_sub(1));
    let starts = text.grapheme_indices(true).rev().map(|(at, _)| at);
    let whole = starts.take_while(|at| *at >= limit).last().unwrap_or(text.len());
    let rest = &text[whole..];
    let start = nearby_break(rest.len(), |is_break| rest.find(is_break).map(|at| rest.len() - at));
    match rest[rest.len() - start.unwrap_or(rest.len())..].trim_start() {
        "" => "".into(),
        kept => format!("{CUT_MARK} {kept}").into(),
    }
}

fn fitting_bytes(characters: impl Iterator<Item = char>, tokens: usize) -> usize {
    let mut room = tokens.saturating_mul(PARTS_PER_TOKEN);
    characters
        .map_while(|character| {
            room = room.checked_sub(token_parts(character))?;
            Some(character.len_utf8())
        })
        .sum()
}

/// How many bytes remain after backing off to a line end, else to a space. Text without spaces keeps its share,
/// because a break that would cost over an eighth is not taken.
fn nearby_break(available: usize, kept_at: impl Fn(fn(char) -> bool) -> Option<usize>) -> Option<usize> {
    let breaks: [fn(char) -> bool; 2] = [|character| character == '\n', char::is_whitespace];
    breaks.into_iter().filter_map(kept_at).find(|kept| available - kept <= available / 8)
}

/// `text` without a byte order mark, and with LF line ends.
pub fn normalize_lines(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{FEFF}');
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}

/// `text` with its `<!-- -->` comments taken out and its line numbers kept. An unclosed comment runs to the end.
pub fn without_comments(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, opened)) = rest.split_once("<!--") {
        let (comment, after) = opened.split_once("-->").unwrap_or((opened, ""));
        kept.push_str(before);
        kept.extend(comment.matches('\n'));
        rest = after;
    }
    kept + rest
}

/// `text` on one line, each run of whitespace made a single space.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `text` with its control characters spelled out, so that a terminal shows them and does not obey them.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").chars() {
        if character.is_control() && !matches!(character, '\n' | '\t') {
            shown.extend(character.escape_unicode());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// The known word that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let letters = |text: &str| text.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "");
    let word = letters(word);
    known
        .into_iter()
        .map(|candidate| (strsim::osa_distance(&word, &letters(candidate)), candidate))
        .filter(|(distance, candidate)| *distance <= (candidate.len() / 4).clamp(1, 3))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}
