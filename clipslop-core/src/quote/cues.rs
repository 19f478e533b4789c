//! The lines that mail clients write. Their words are the `[quote.*]` sections of the language files.

use std::sync::LazyLock;

use crate::lexicon::{self, fold, folded_entries};

/// No mail client writes a longer attribution or divider.
const LONGEST_CUE_BYTES: usize = 400;
/// How many words may name the device and the app.
const DEVICE_WORDS: usize = 6;

static VERBS: LazyLock<Vec<String>> = LazyLock::new(|| folded_entries("quote.verbs"));
static OPENERS: LazyLock<Vec<String>> = LazyLock::new(|| folded_entries("quote.openers"));
static DIVIDERS: LazyLock<Vec<String>> = LazyLock::new(|| folded_entries("quote.dividers"));
static SENT_FROM: LazyLock<Vec<String>> = LazyLock::new(|| folded_entries("quote.sent-from"));
static DEVICES: LazyLock<Vec<String>> = LazyLock::new(|| folded_entries("quote.devices"));
static HEADERS: LazyLock<Vec<(&str, String)>> =
    LazyLock::new(|| lexicon::rows("quote.headers").map(|(_, header, name)| (header, fold(name))).collect());

/// Gmail wraps names and whole attributions in marks of writing direction.
pub fn is_invisible(character: char) -> bool {
    matches!(character, '\u{FEFF}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}')
}

pub fn may_end_attribution(line: &str) -> bool {
    line.len() <= LONGEST_CUE_BYTES && (line.ends_with([':', '：']) || (line.ends_with("--") && !is_rule(line)))
}

/// Whether this could be the first line of a wrapped attribution.
pub fn may_open_attribution(line: &str) -> bool {
    line.len() <= LONGEST_CUE_BYTES && {
        let shape = Shape::of(line);
        (shape.opens_with_date && shape.has_date) || (shape.has_address && shape.has_verb)
    }
}

/// Whether the line has enough of a date, an address and a verb that no person would have typed it.
pub fn is_attribution(line: &str) -> bool {
    let shape = Shape::of(line);
    shape.is_dated_attribution()
        || (shape.has_address && shape.has_verb && (shape.ends_with_verb || shape.ends_with_address))
}

pub fn is_dated_attribution(line: &str) -> bool {
    Shape::of(line).is_dated_attribution()
}

/// `Anna wrote:`, which introduces a quote only when marked lines follow.
pub fn names_a_writer(line: &str) -> bool {
    may_end_attribution(line) && {
        let shape = Shape::of(line);
        shape.ends_with_verb || (shape.has_date && (shape.has_verb || shape.has_address || shape.opens_with_date))
    }
}

struct Shape {
    opens_with_date: bool,
    has_date: bool,
    /// A client follows its date with a comma or a time, which `On 3 May 2027 the auditor wrote` lacks.
    has_comma_or_time: bool,
    ends_with_time: bool,
    /// One in brackets, or any after a time zone such as `+03:00`.
    has_address: bool,
    ends_with_address: bool,
    has_verb: bool,
    ends_with_verb: bool,
    /// Only a name stands between the verb and the end.
    ends_with_verb_and_name: bool,
}

impl Shape {
    fn of(line: &str) -> Self {
        let line = line.replace(is_invisible, "");
        let written: Vec<&str> = line.trim_matches(['-', ':', '：', ' ', '\u{A0}']).split_whitespace().collect();
        let words: Vec<String> = written.iter().map(|word| fold(word.trim_matches(','))).collect();
        let has_digit = |word: &String| word.contains(|character: char| character.is_ascii_digit());
        let has_zone = words.iter().any(|word| word.strip_prefix('+').is_some_and(is_time));
        let is_address = |word: &String| word.contains('@') && (has_zone || word.contains(['>', ')', ']']));
        let verb = words.iter().rposition(|word| VERBS.contains(word));
        let first_number = words.iter().position(has_digit);
        let has_opener = words.first().is_some_and(|word| OPENERS.contains(word));
        let opens_with_weekday = written.first().is_some_and(|word| word.ends_with(',') || word.chars().count() <= 4);
        let numbers = || words.iter().filter(|word| has_digit(word) && !word.contains('@'));
        let is_name = |word: &&str| !word.starts_with(char::is_lowercase) || word.contains('@');
        Self {
            opens_with_date: first_number
                .is_some_and(|at| at == 0 || (at == 1 && opens_with_weekday) || (at <= 3 && has_opener) || has_zone),
            has_date: numbers().any(|word| is_numeric_date(word))
                || (numbers().count() > 1 && numbers().any(|word| is_year(word))),
            has_comma_or_time: line.contains(',') || words.iter().any(|word| is_time(word)),
            ends_with_time: words.iter().rev().take(3).any(|word| is_time(word)),
            has_address: words.iter().any(is_address),
            ends_with_address: words.last().is_some_and(is_address),
            has_verb: verb.is_some(),
            ends_with_verb: verb.is_some_and(|at| at + 1 == words.len()),
            ends_with_verb_and_name: verb.is_some_and(|at| {
                let name = &written[at + 1..];
                name.len() <= 1 || (name.first().is_some_and(is_name) && name.last().is_some_and(is_name))
            }),
        }
    }

    fn is_dated_attribution(&self) -> bool {
        let names_the_writer = self.ends_with_address || (self.ends_with_verb_and_name && self.has_comma_or_time);
        let date_first = self.opens_with_date && names_the_writer;
        let date_last = self.has_verb && (self.ends_with_time || self.has_address);
        self.has_date && (date_first || date_last)
    }
}

/// The lengths of the runs of digits in a word that holds nothing else but separators.
fn digit_groups(word: &str) -> Vec<usize> {
    let groups = word.trim_matches(['.', ',', '(', ')']).split(['.', '/', '-', ':']);
    let lengths = groups.map(|group| group.bytes().all(|byte| byte.is_ascii_digit()).then_some(group.len()));
    lengths.collect::<Option<_>>().unwrap_or_default()
}

fn is_numeric_date(word: &str) -> bool {
    !word.contains(':') && matches!(digit_groups(word)[..], [1 | 2, 1 | 2, 2 | 4] | [4, 1 | 2, 1 | 2])
}

fn is_year(word: &str) -> bool {
    digit_groups(word.trim_end_matches(['г', '.'])) == [4] && (word.starts_with("19") || word.starts_with("20"))
}

fn is_time(word: &str) -> bool {
    !word.contains(['/', '-']) && matches!(digit_groups(word)[..], [1 | 2, 2] | [1 | 2, 2, 2])
}

/// `-----Original Message-----` and `Begin forwarded message:`.
pub fn is_divider(line: &str) -> bool {
    let is_dashed = line.starts_with("--") || line.starts_with(['—', '–']);
    (is_dashed || line.ends_with(':')) && line.len() <= LONGEST_CUE_BYTES && !is_rule(line) && {
        let folded = fold(line);
        let phrase = folded.trim_matches(['-', ':', ' ']);
        DIVIDERS.iter().any(|divider| if is_dashed { phrase.starts_with(divider) } else { phrase == divider })
    }
}

pub fn is_rule(line: &str) -> bool {
    line.chars().all(|character| "-_=—".contains(character))
}

/// Whether the line at `from_at` is `From:` and the others are like a mail's headers, which an itinerary's are not.
pub fn are_mail_headers<'a>(lines: impl Iterator<Item = &'a str> + Clone, from_at: usize) -> bool {
    let Some(from) = lines.clone().nth(from_at).filter(|line| header_of(line) == Some("from")) else { return false };
    let others: Vec<&str> = lines.filter_map(header_of).collect();
    let has = |header| others.contains(&header);
    (has("date") && has("subject")) || (from.contains('@') && (has("date") || (has("to") && has("subject"))))
}

pub fn is_header_other_than_sender(line: &str) -> bool {
    header_of(line).is_some_and(|header| header != "from")
}

fn header_of(line: &str) -> Option<&'static str> {
    let (name, _) = line.split_once(':').filter(|(name, _)| name.len() <= 40)?;
    let name = fold(name.trim_matches(|character: char| character == '*' || character.is_whitespace()));
    HEADERS.iter().find(|(_, known)| *known == name).map(|(header, _)| *header)
}

/// `Sent from my iPhone` and its kind.
pub fn is_device_signature(line: &str) -> bool {
    if line.len() > LONGEST_CUE_BYTES || line.contains(['?', '!', ',']) {
        return false;
    }
    let folded = fold(line);
    // Outlook appends its link in angle brackets.
    let text = folded.split('<').next().unwrap_or_default().trim_end_matches(['.', ' ']);
    let fits = |pattern: &String| match pattern.split_once('*') {
        Some((start, end)) => {
            let device = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
            device.is_some_and(|device| device.split_whitespace().count() <= DEVICE_WORDS)
        }
        None => text == pattern,
    };
    SENT_FROM.iter().any(fits) && DEVICES.iter().any(|device| text.contains(device))
}
