//! What a capital letter says about a word.

use std::ops::Range;
use std::sync::LazyLock;

use crate::lexicon::{Gap, Kind, Tokens, folded_entries, phrases};

/// Across how many tokens a cue such as `wishing`, `click` or `!` explains capitals.
const CUE_REACH: usize = 8;

/// Whether the place of these words shows a name, where no list knows either word.
pub fn is_placed_as_name(tokens: &Tokens, words: Range<usize>) -> bool {
    if opens_sentence(tokens, words.start) {
        return phrases!("names.verbs").next(tokens, words.end).is_some();
    }
    let is_thing = phrases!("determiners").before(tokens, words.start).is_some();
    phrases!("names.leads").before(tokens, words.start).is_some()
        || phrases!("names.bodies").within(tokens, words.clone())
        || !is_thing && !is_exclaimed(tokens, words.end)
}

/// Good wishes take capitals in every language.
pub fn is_exclaimed(tokens: &Tokens, end: usize) -> bool {
    let mut rest = (end..end + CUE_REACH).take_while(|index| !tokens.follows_stop(*index));
    rest.any(|index| tokens.raw(index) == "!")
}

/// Whether these capitalised words stand among plain ones, and not in a heading, a good wish or a menu path.
pub fn stands_in_prose(tokens: &Tokens, words: Range<usize>) -> bool {
    let is_plain = |index: usize| tokens.is(index, Kind::Word) && !tokens.is_capitalized(index);
    let is_followed = tokens.gap(words.end) == Gap::Space && is_plain(words.end);
    let is_led = tokens.gap(words.start) == Gap::Space && is_plain(words.start - 1);
    let earliest = words.start.saturating_sub(CUE_REACH);
    let start = (earliest..=words.start).rfind(|index| tokens.follows_stop(*index)).unwrap_or(earliest);
    let is_one_alphabet = tokens.folded(words.start).is_ascii() == tokens.folded(words.end - 1).is_ascii();
    (is_led || is_followed && !tokens.is_capitalized(words.start.wrapping_sub(1)))
        && is_one_alphabet
        && !phrases!("names.capitalizers").within(tokens, start..words.end)
}

pub fn is_title_case(tokens: &Tokens, index: usize) -> bool {
    tokens.is_capitalized(index) && tokens.raw(index).contains(char::is_lowercase)
}

/// The next word of a name, past a particle (`van`), an initial or the `O'` of a surname.
pub fn next_name_word(tokens: &Tokens, index: usize) -> Option<usize> {
    let is_initial = tokens.is_capitalized(index + 1) && tokens.raw(index + 1).len() == 1;
    let next = match phrases!("names.particles").at(tokens, index + 1) {
        Some((_, end)) if tokens.raw(index + 1).starts_with(char::is_lowercase) => end,
        _ if is_initial && matches!(tokens.folded(index + 2), "." | "'") => index + 3,
        _ => index + 1,
    };
    (tokens.gap(index + 1) == Gap::Space && tokens.gap(next) != Gap::Line && is_title_case(tokens, next))
        .then_some(next)
}

pub fn opens_sentence(tokens: &Tokens, index: usize) -> bool {
    let before = index.wrapping_sub(1);
    tokens.follows_stop(index)
        || (tokens.is(before, Kind::Symbol) && !matches!(tokens.folded(before), "," | "-" | "&"))
        || tokens.follows_stop(before) && tokens.is(before, Kind::Symbol)
        || tokens.folded(before) == "-" && !tokens.is_attached(index)
}

pub fn is_in_full_name(tokens: &Tokens, index: usize) -> bool {
    let is_name = |at: usize| is_title_case(tokens, at) && !is_ordinary(tokens, at);
    tokens.is_capitalized(index)
        && (tokens.gap(index) == Gap::Space && is_name(index - 1)
            || tokens.gap(index + 1) == Gap::Space && is_name(index + 1))
}

/// Whether the word is capitalised for some other reason than being a name: a greeting, a holiday, a heading.
pub fn is_ordinary(tokens: &Tokens, index: usize) -> bool {
    static ENDINGS: LazyLock<Vec<String>> = LazyLock::new(|| folded_entries("names.ordinary.endings"));
    let lists = [phrases!("names.ordinary"), phrases!("telltale.words"), phrases!("months"), phrases!("names.titles")];
    let word = tokens.folded(index);
    lists.iter().any(|list| list.has(tokens, index))
        || phrases!("names.ordinary").before(tokens, index + 1).is_some()
        || ENDINGS.iter().any(|ending| word.len() > ending.len() + 2 && word.ends_with(ending))
}

pub fn is_surname(tokens: &Tokens, index: usize) -> bool {
    static ENDINGS: LazyLock<Vec<String>> = LazyLock::new(|| folded_entries("names.surname.endings"));
    let word = tokens.folded(index);
    phrases!("names.surnames").has(tokens, index)
        || ENDINGS.iter().any(|ending| word.len() > ending.len() + 2 && word.ends_with(ending))
}
