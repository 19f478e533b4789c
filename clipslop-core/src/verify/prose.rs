//! The sentences of a text, cut down to the words that tell its language.

use std::ops::Range;

use crate::lexicon::{self, Gap, Kind, Tokens, phrases};
use crate::text::is_cjk;

/// A quotation or a code span is part of a sentence; an opening mark without an end that near is a stray.
const LONGEST_QUOTATION: usize = 80;
const LAST_LATIN_LETTER: char = '\u{24F}';

#[derive(Default)]
pub struct Sentence {
    pub words: String,
    /// Its letters, a CJK character counting as three.
    pub weight: usize,
    /// The language of each telltale word.
    pub hinted: Vec<&'static str>,
    /// The language that they agree on, if there are enough of them.
    pub evident: Option<&'static str>,
}

/// Names, addresses, code and quotations are left out, because they keep their spelling in any language.
pub fn sentences(tokens: &Tokens) -> Vec<Sentence> {
    let mut is_skipped = tokens.code_mask();
    skip_quotations(tokens, &mut is_skipped);
    let ranges = tokens.split(|index| tokens.follows_stop(index));
    ranges.into_iter().map(|range| sentence(tokens, range, &is_skipped)).filter(|found| found.weight > 0).collect()
}

/// The language with the most telltale words, which decides how dates and names are read.
pub fn likely_language(tokens: &Tokens) -> Option<&'static str> {
    let mut votes: Vec<&str> = (0..tokens.len()).filter_map(|index| telltale(tokens, index)).collect();
    votes.sort_unstable();
    votes.chunk_by(|one, other| one == other).max_by_key(|same| same.len()).map(|same| same[0])
}

fn sentence(tokens: &Tokens, range: Range<usize>, is_skipped: &[bool]) -> Sentence {
    let mut indices: Vec<usize> = range.filter(|index| tokens.is(*index, Kind::Word) && !is_skipped[*index]).collect();
    let first = indices.first().copied();
    indices.retain(|index| {
        let is_name = tokens.is_capitalized(*index) && (Some(*index) != first || tokens.folded(index + 1) == ",");
        let continues_code =
            |before| tokens.is(before, Kind::Digits) || matches!(tokens.raw(before), "_" | "." | "/" | "@" | "#");
        let is_identifier = tokens.is_attached(*index) && continues_code(index - 1);
        (!is_name || telltale(tokens, *index).is_some()) && !is_identifier
    });
    // Latin words in a sentence of another script are jargon.
    let is_latin = |index: &usize| tokens.folded(*index).starts_with(|first| first <= LAST_LATIN_LETTER);
    let others = indices.iter().filter(|index| !is_latin(index)).count();
    let has_latin_grammar = || indices.iter().any(|index| is_latin(index) && telltale(tokens, *index).is_some());
    if others * 3 >= indices.len() || others > 0 && !has_latin_grammar() {
        indices.retain(|index| !is_latin(index));
    }
    let mut found = Sentence::default();
    for index in &indices {
        found.words += if tokens.is_attached(*index) && tokens.is(index - 1, Kind::Word) { "" } else { " " };
        found.words += tokens.raw(*index);
        found.weight += tokens.raw(*index).chars().map(|letter| if is_cjk(letter) { 3 } else { 1 }).sum::<usize>();
    }
    let votes: Vec<&str> = indices.iter().filter_map(|index| telltale(tokens, *index)).collect();
    let is_evident = votes.len() >= 2 && votes.len() * 8 >= indices.len() && votes.iter().all(|vote| *vote == votes[0]);
    Sentence { evident: is_evident.then(|| votes[0]), hinted: votes, ..found }
}

fn telltale(tokens: &Tokens, index: usize) -> Option<&'static str> {
    static LETTERS: std::sync::LazyLock<Vec<(&str, char)>> = std::sync::LazyLock::new(|| {
        lexicon::entries("telltale.letters").filter_map(|(code, letter)| Some((code, letter.chars().next()?))).collect()
    });
    let word = Some(tokens.raw(index)).filter(|_| tokens.is(index, Kind::Word))?;
    let by_letter = |letter| LETTERS.iter().find(|(_, telltale)| *telltale == letter).map(|(code, _)| *code);
    let by_word = phrases!("telltale.words").at(tokens, index).map(|(entry, _)| entry.language);
    by_word.or_else(|| word.chars().filter(|letter| !letter.is_ascii()).find_map(by_letter))
}

fn skip_quotations(tokens: &Tokens, is_skipped: &mut [bool]) {
    let mut opened = None;
    for index in 0..tokens.len() {
        if tokens.gap(index) == Gap::Line {
            opened = None;
        }
        if tokens.folded(index) == "\"" {
            match opened.take() {
                Some(start) if index - start <= LONGEST_QUOTATION && index - start + 1 < tokens.len() => {
                    is_skipped[start..index].fill(true);
                }
                Some(_) => {}
                None => opened = Some(index),
            }
        }
    }
}
