//! Cuts a selection into clauses, by punctuation alone.

use unicode_normalization::UnicodeNormalization;

use crate::text::normalize_lines;

/// A note stands at an end of a long text or inside marks, so only so many clauses of each sort are read.
const CLAUSES_READ: usize = 24;
/// A longer clause is read at its two ends.
const WORDS_READ: usize = 48;
const MARKS: [&str; 15] = ["<-", "->", "=>", "<=", "←", "→", "^", "//", "--", "|", "[", "{", "<<", ">>", "=="];
const QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];

/// What stands before a clause, from the weakest separator to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Break {
    Start,
    Comma,
    Sentence,
    /// A line end, a dash, a parenthesis or a closing quote.
    Line,
    /// A parenthesis that closes at the end of the text.
    Aside,
    Colon,
    Quote,
    Paragraph,
    Plus,
    /// An arrow, a bracket, `//` and the like, which prose has no use for.
    Mark,
}

pub struct Clause {
    pub after: Break,
    pub words: Vec<String>,
    pub is_question: bool,
}

pub fn split(text: &str) -> Vec<Clause> {
    let text: String = normalize_lines(text).nfc().filter(|character| *character != '\u{AD}').collect();
    let mut clauses: Vec<(Break, Vec<&str>, bool)> = Vec::new();
    let mut rest = text.trim();
    while let Some(start) = rest.find(is_in_word) {
        let (gap, tail) = rest.split_at(start);
        let (word, tail) = tail.split_at(tail.find(|character| !is_in_word(character)).unwrap_or(tail.len()));
        let asks = tail.trim_start_matches([' ', '\u{A0}', '\u{202F}']).starts_with('?');
        match (clauses.last_mut(), break_in(gap, word)) {
            (Some((_, words, is_question)), None) => {
                words.push(word);
                *is_question = asks;
            }
            (Some(_), Some(Break::Line)) if gap.contains('(') && closes_at_end(tail) => {
                clauses.push((Break::Aside, vec![word], asks))
            }
            (Some(_), Some(separator)) => clauses.push((separator, vec![word], asks)),
            // Quotes around the whole selection quote nothing.
            (None, Some(Break::Quote)) if !text.trim().ends_with(QUOTES) => {
                clauses.push((Break::Quote, vec![word], asks))
            }
            (None, _) => clauses.push((Break::Start, vec![word], asks)),
        }
        rest = tail;
    }
    let (count, mut marked) = (clauses.len(), 0);
    let read = clauses.into_iter().enumerate().filter(|(index, (after, ..))| {
        marked += usize::from(*after == Break::Mark);
        is_near_an_end(*index, count, CLAUSES_READ) || (*after == Break::Mark && marked <= CLAUSES_READ)
    });
    read.map(|(_, (after, words, is_question))| {
        let read = words.iter().enumerate().filter(|(index, _)| is_near_an_end(*index, words.len(), WORDS_READ / 2));
        Clause { after, is_question, words: read.map(|(_, word)| word.to_string()).collect() }
    })
    .collect()
}

/// Hyphens and apostrophes part words, which sets the pronouns of "dis-lui" and "j'ai" free.
pub fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() && character != 'ʼ'
}

fn closes_at_end(tail: &str) -> bool {
    tail.find(['(', ')']).is_some_and(|at| tail[at..].trim_end_matches('.') == ")")
}

fn is_near_an_end(index: usize, count: usize, reach: usize) -> bool {
    index < reach || index + reach >= count
}

/// The break that the characters between two words make. Those inside a link, a time or a number make none.
fn break_in(gap: &str, next_word: &str) -> Option<Break> {
    if gap == " " || gap == "://" {
        return None;
    }
    let is_spaced = gap.contains(char::is_whitespace);
    let parts = is_spaced || next_word.starts_with(char::is_alphabetic);
    let separator = match gap {
        _ if MARKS.iter().any(|mark| gap.contains(mark)) => Break::Mark,
        _ if gap.contains('+') && !gap.contains("++") && !gap.ends_with('+') => Break::Plus,
        _ if gap.ends_with(QUOTES) || gap.contains('«') => Break::Quote,
        _ if gap.trim_start().starts_with(':') && !gap.contains([')', '(']) && parts => Break::Colon,
        _ if gap.matches('\n').count() > 1 => Break::Paragraph,
        _ if gap.contains(['\n', '—', '(', ']', '}']) || gap.contains(QUOTES) => Break::Line,
        _ if gap.contains(['-', '–', '/']) && gap.starts_with(' ') && gap.ends_with(' ') => Break::Line,
        _ if gap.contains(['.', '!', '?', '…', ')']) && is_spaced => Break::Sentence,
        _ if (gap.contains(',') && parts) || (gap.contains(';') && is_spaced) => Break::Comma,
        // People end a sentence with an emoji.
        _ if gap.contains(|character| character >= '\u{2600}') => Break::Sentence,
        _ => return None,
    };
    Some(separator)
}
