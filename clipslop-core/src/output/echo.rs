//! The field's own text, repeated by a model that was asked only for what comes next.

use std::ops::Range;

use super::Site;
use super::seam::{continues_sentence, is_mid_sentence};
use crate::lexicon::{Tokens, fold_into};
use crate::text::{is_cjk, is_in_word};

/// A shorter stump may be a word of its own: `the` before `theory`.
const SHORTEST_STUMP: usize = 5;
/// A draft may rightly share a word or two with another sentence that follows it or stands before a selection.
const FEWEST_WORDS_BESIDE: usize = 3;

pub struct Fresh<'a> {
    pub text: &'a str,
    /// An echo was cut from its start, so the model's own spacing there is the right one.
    pub follows_echo: bool,
}

impl<'a> Fresh<'a> {
    pub fn whole(text: &'a str) -> Self {
        Self { text, follows_echo: false }
    }
}

pub fn strip<'a>(text: &'a str, site: &Site) -> Fresh<'a> {
    let text = without_ellipsis(text, site);
    let start = echo_of_before(text, site);
    let rest = &text[start.unwrap_or(0)..];
    Fresh { text: &rest[..echo_of_after(rest, site).unwrap_or(rest.len())], follows_echo: start.is_some() }
}

/// In `…and then`, the dots stand for the sentence that the field has begun.
fn without_ellipsis<'a>(text: &'a str, site: &Site) -> &'a str {
    let is_begun = site.selected.is_empty() && is_mid_sentence(site.before);
    let rest = ["...", "…"].iter().find_map(|dots| text.trim_start().strip_prefix(dots));
    rest.filter(|rest| is_begun && rest.starts_with(char::is_alphabetic)).unwrap_or(text)
}

/// Where the echo ends in `text`.
fn echo_of_before(text: &str, site: &Site) -> Option<usize> {
    let (start, end) = overlap(site.before, text)?;
    let echo = &site.before[start..];
    let words = echo.split_whitespace().count();
    let ends_line = echo[echo.trim_end().len()..].contains('\n');
    let ends_in_word = echo.trim_end().ends_with(char::is_alphanumeric);
    // After the line `- buy milk`, `- buy milk powder` is the next line.
    let is_longer_line =
        ends_line && ends_in_word && text[end..].trim_start_matches(' ').starts_with(char::is_alphanumeric);
    // Chinese doubles a character to make a word.
    let is_doubling = start > 0 && echo.chars().count() == 1 && echo.starts_with(is_cjk);
    let is_echo = if is_longer_line || is_doubling {
        false
    } else if !site.selected.is_empty() {
        (words >= FEWEST_WORDS_BESIDE || ends_in_word && !ends_line)
            && !splits_word(text, end)
            && !repeats(site.selected, echo)
    } else if splits_word(text, end) {
        echo.ends_with(char::is_alphanumeric) && (words > 1 || echo.chars().count() >= SHORTEST_STUMP)
    } else {
        echo.contains(char::is_alphanumeric) && (words > 1 || start == 0 || !ends_line)
    };
    is_echo.then_some(end)
}

/// Where the echo starts in `text`.
fn echo_of_after(text: &str, site: &Site) -> Option<usize> {
    let (start, end) = overlap(text, site.after)?;
    let echo = &site.after[..end];
    let words = echo.split_whitespace().count();
    let is_long = words >= FEWEST_WORDS_BESIDE || (words > 1 && site.after[end..].trim().is_empty());
    let is_same_sentence = start > 0 && continues_sentence(site.after);
    ((is_long || is_same_sentence) && !splits_word(site.after, end) && !repeats(site.selected, echo)).then_some(start)
}

fn repeats(selected: &str, echo: &str) -> bool {
    let words = |text| format!(" {}", Tokens::new(text).folded_from(0));
    words(selected).contains(&words(echo))
}

fn splits_word(text: &str, at: usize) -> bool {
    text[..at].ends_with(is_in_word) && text[at..].starts_with(is_in_word)
}

/// The longest end of `left` that begins at a word and opens `right`, whatever the case and spacing:
/// where it starts in `left`, and where it ends in `right`. This is the Knuth–Morris–Pratt border table.
fn overlap(left: &str, right: &str) -> Option<(usize, usize)> {
    let reach = left.len().min(right.len()) * 2;
    let offset = left.floor_char_boundary(left.len().saturating_sub(reach));
    let (tail, head) = (letters(&left[offset..]), letters(&right[..right.floor_char_boundary(reach)]));
    let joined: Vec<char> =
        head.iter().map(|(letter, _)| *letter).chain([' ']).chain(tail.iter().map(|(letter, _)| *letter)).collect();
    let mut borders = vec![0; joined.len()];
    for index in 1..joined.len() {
        let mut length = borders[index - 1];
        while length > 0 && joined[index] != joined[length] {
            length = borders[length - 1];
        }
        borders[index] = length + usize::from(joined[index] == joined[length]);
    }
    std::iter::successors(borders.last().copied(), |length| borders.get(length.checked_sub(1)?).copied())
        .take_while(|length| *length > 0)
        .map(|length| (offset + tail[tail.len() - length].1.start, head[length - 1].1.end))
        .find(|(start, _)| !splits_word(left, *start))
}

/// The folded characters of `text` without its whitespace, each with the bytes it came from.
fn letters(text: &str) -> Vec<(char, Range<usize>)> {
    let mut letters: Vec<(char, Range<usize>)> = Vec::new();
    let mut folded = String::new();
    for (at, character) in text.char_indices().filter(|(_, character)| !character.is_whitespace()) {
        let bytes = at..at + character.len_utf8();
        folded.clear();
        fold_into(&mut folded, &text[bytes.clone()]);
        match letters.last_mut() {
            Some((_, accented)) if folded.is_empty() => accented.end = bytes.end,
            _ => letters.extend(folded.chars().filter(|letter| *letter != ' ').map(|letter| (letter, bytes.clone()))),
        }
    }
    letters
}
