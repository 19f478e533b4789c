//! Whether two readings of the screen show the same conversation.
//!
//! A conversation grows, and its statuses come and go, but nothing in it is replaced. So the lines are stripped of
//! what changes by itself and then compared: a line that has taken another's place means another conversation.

use std::collections::HashSet;
use std::sync::LazyLock;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::lexicon::{self, fold};
use crate::snapshot::Surrounding;
use crate::text::CUT_MARK;

/// With this many lines or bytes in common, two readings share more than an app's own labels.
const TELLING_LINES: usize = 5;
const TELLING_BYTES: usize = 160;
/// How many lines may arrive in a conversation that is too thin to be told from another.
const MOST_NEW_LINES_WHEN_THIN: usize = 6;
/// A longer line is a message, whatever words it has.
const LONGEST_STATUS_WORDS: usize = 8;
/// More digits than these on a line of their own are a phone number, not a time or a count.
const MOST_COUNTER_DIGITS: usize = 6;

static FLEETING: LazyLock<HashSet<String>> =
    LazyLock::new(|| lexicon::entries("screen.fleeting").map(|(_, word)| fold(word)).collect());
static STATUSES: LazyLock<Vec<String>> =
    LazyLock::new(|| lexicon::entries("screen.statuses").map(|(_, words)| format!(" {} ", fold(words))).collect());

pub fn is_same(then: &Surrounding, now: &Surrounding) -> bool {
    if then == now {
        return true;
    }
    let before = Overlap::of(then.before.lines(), now.before.lines());
    // The buttons below a field change with what is in it.
    let is_text = |line: &&str| !(line.starts_with('[') && line.ends_with(']'));
    let after = Overlap::of(then.after.lines().filter(is_text), now.after.lines().filter(is_text));
    if before.is_telling() {
        // Below a known conversation stand hints and other people's posts, so only losing most of them counts.
        before.holds() && (after.lost < TELLING_BYTES || after.lost <= after.kept)
    } else {
        let is_gain_anchored = before.kept + after.kept > 0 || before.gained + after.gained == 0;
        before.holds() && after.holds() && is_gain_anchored
    }
}

/// Whether two titles or labels name the same thing, unread counts and the like aside.
pub fn is_same_name(then: &str, now: &str) -> bool {
    let parts = |name: &str| -> Vec<String> {
        let parts = name.split(['|', '—', '–', '·']).flat_map(|part| part.split(" - "));
        parts.map(essence).filter(|part| !part.is_empty()).collect()
    };
    then == now || {
        let (then, now) = (parts(then), parts(now));
        then == now || then.is_empty() || now.is_empty()
    }
}

/// Sizes are in bytes of stripped text.
#[derive(Debug, Default)]
struct Overlap {
    kept: usize,
    kept_lines: usize,
    lost: usize,
    gained: usize,
    gained_lines: usize,
    has_replacement: bool,
}

impl Overlap {
    fn of<'a>(then: impl Iterator<Item = &'a str>, now: impl Iterator<Item = &'a str>) -> Self {
        let (then, now) = (essences(then), essences(now));
        let (known, shown): (HashSet<&String>, HashSet<&String>) = (then.iter().collect(), now.iter().collect());
        let size = |lines: &[&String]| lines.iter().map(|line| line.len()).sum::<usize>();
        let mut overlap = Self::default();
        let steps = capture_diff_slices(Algorithm::Myers, &then, &now);
        for run in steps.chunk_by(|one, next| one.tag() != DiffTag::Equal && next.tag() != DiffTag::Equal) {
            let old: Vec<&String> = run.iter().flat_map(|step| &then[step.old_range()]).collect();
            let new: Vec<&String> = run.iter().flat_map(|step| &now[step.new_range()]).collect();
            if run[0].tag() == DiffTag::Equal {
                (overlap.kept, overlap.kept_lines) = (overlap.kept + size(&old), overlap.kept_lines + old.len());
                continue;
            }
            overlap.lost += size(&old);
            (overlap.gained, overlap.gained_lines) = (overlap.gained + size(&new), overlap.gained_lines + new.len());
            // A line that is repeated, such as a sender's name, can be paired with any of its copies.
            let gone: Vec<&String> = old.into_iter().filter(|line| !shown.contains(line)).collect();
            let fresh: Vec<&String> = new.into_iter().filter(|line| !known.contains(line)).collect();
            overlap.has_replacement |= is_replacement(&gone, &fresh);
        }
        overlap
    }

    fn is_telling(&self) -> bool {
        self.kept_lines >= TELLING_LINES || self.kept >= TELLING_BYTES
    }

    fn holds(&self) -> bool {
        let quarter = (self.kept + self.lost) / 4;
        !self.has_replacement
            && match self.is_telling() {
                // New messages push old ones out of a full reading.
                true => self.kept >= quarter && self.lost <= self.gained + quarter,
                false => self.lost == 0 && self.gained_lines <= MOST_NEW_LINES_WHEN_THIN,
            }
    }
}

/// The oldest line of a full reading is cut anywhere, and may have lost or found its sender's name.
fn is_replacement(gone: &[&String], fresh: &[&String]) -> bool {
    let is_cut = |part: &str, whole: &str| part.contains(' ') && whole.ends_with(part);
    match (gone, fresh) {
        ([], _) | (_, []) => false,
        ([.., then], [now]) | ([then], [.., now]) => !is_cut(then, now) && !is_cut(now, then),
        _ => true,
    }
}

fn essences<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<String> {
    lines.filter(|line| *line != CUT_MARK).map(essence).filter(|line| !line.is_empty()).collect()
}

/// The words of a line that do not change by themselves. A status such as "Ann is typing…" has none.
fn essence(line: &str) -> String {
    let line = fold(line);
    let words = words(&line);
    let is_short = words.len() <= LONGEST_STATUS_WORDS;
    if is_short && {
        let spaced = words.iter().fold(" ".to_owned(), |spaced, word| spaced + word.text + " ");
        // A status has no sender before a colon.
        !line.contains(": ") && (line.ends_with("...") || STATUSES.iter().any(|status| spaced.contains(status)))
    } {
        return String::new();
    }
    let is_fleeting = |word: &Word| FLEETING.contains(word.text);
    let digits: usize = words.iter().filter(|word| word.is_number).map(|word| word.text.len()).sum();
    let is_counter = digits <= MOST_COUNTER_DIGITS && words.iter().all(|word| word.is_number || is_fleeting(word));
    let is_count = |at: usize| {
        let leads_label = at == 0 && words.len() <= 3 && digits <= MOST_COUNTER_DIGITS;
        words[at].is_number
            && (is_counter || words[at].is_bracketed || leads_label || words.get(at + 1).is_some_and(is_fleeting))
    };
    let lasting = words.iter().enumerate().filter(|(at, word)| !is_fleeting(word) && !is_count(*at));
    lasting.map(|(_, word)| word.text).collect::<Vec<_>>().join(" ")
}

struct Word<'a> {
    text: &'a str,
    is_number: bool,
    is_bracketed: bool,
}

/// Runs of letters and runs of digits, so that `5m` is two words.
fn words(line: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut from = 0;
    while let Some(start) = line[from..].find(char::is_alphanumeric).map(|at| from + at) {
        let rest = &line[start..];
        let is_number = rest.starts_with(char::is_numeric);
        let ends = |character: char| !character.is_alphanumeric() || character.is_numeric() != is_number;
        let (text, after) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
        let is_bracketed = line[..start].ends_with(['(', '[']) && after.trim_start_matches('+').starts_with([')', ']']);
        words.push(Word { text, is_number, is_bracketed });
        from = start + text.len();
    }
    words
}
