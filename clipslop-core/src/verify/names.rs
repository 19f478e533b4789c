//! Names in the draft that the context does not hold.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;

use super::capitals::{
    is_exclaimed, is_in_full_name, is_ordinary, is_placed_as_name, is_surname, is_title_case, next_name_word,
    opens_sentence, stands_in_prose,
};
use super::context::Context;
use super::inflection::{is_same_name, is_transliteration};
use super::{Check, Warning, quoted};
use crate::lexicon::{Kind, Tokens, phrases};

/// Each different word costs a pass over the context, so their number is bounded.
const MOST_WORDS_LOOKED_UP: usize = 200;
/// `Gromova Elena Petrovna` vouches for `Elena Gromova`.
const FULL_NAME_REACH: usize = 3;

pub fn check(draft: &Tokens, context: &Context) -> Vec<Warning> {
    let mut finder = Finder { draft, context, known: HashMap::new(), is_anonymous: OnceCell::new() };
    let mut invented: Vec<&str> = Vec::new();
    let (mut index, mut is_code) = (0, None);
    while index < draft.len() && finder.known.len() < MOST_WORDS_LOOKED_UP {
        let may_be_name = is_title_case(draft, index) && !is_code.get_or_insert_with(|| draft.code_mask())[index];
        let name = if may_be_name { finder.invented_at(index) } else { None };
        index = name.as_ref().map_or(index + 1, |name| name.end);
        invented.extend(name.map(|name| draft.quote(name)).filter(|name| !invented.contains(name)));
    }
    let message = |name| format!("The name {} is not in the conversation or in your own words.", quoted(name));
    invented.into_iter().map(|name| Warning { check: Check::Concreteness, message: message(name) }).collect()
}

struct Finder<'a, 'text> {
    draft: &'a Tokens<'a>,
    context: &'a Context<'text>,
    known: HashMap<&'a str, Presence>,
    is_anonymous: OnceCell<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Presence {
    Absent,
    /// Only ever as a part of a longer name.
    InFullName,
    Alone,
}

impl Finder<'_, '_> {
    fn invented_at(&mut self, first: usize) -> Option<Range<usize>> {
        let draft = self.draft;
        let is_given = self.is_given(first);
        let second = next_name_word(draft, first).filter(|second| {
            !is_ordinary(draft, *second) || (is_given && phrases!("names.surnames").has(draft, *second))
        });
        if let Some(second) = second.filter(|second| self.is_invented_pair(first, *second, is_given)) {
            return Some(first..second + 1);
        }
        let dot = usize::from(draft.folded(first.wrapping_sub(1)) == ".");
        let has_title = phrases!("names.titles").before(draft, first - dot).is_some();
        let may_be_verb = || opens_sentence(draft, first) && !is_listed_as_given(draft.folded(first), self.context);
        let is_name = (has_title || is_given && !may_be_verb()) && !is_ordinary(draft, first);
        let is_invented =
            is_name && self.presence(first) == Presence::Absent && (has_title || !self.greets_unnamed(first));
        is_invented.then(|| first..second.unwrap_or(first) + 1)
    }

    /// A first name after a greeting is held only if the conversation or the person names somebody else.
    fn greets_unnamed(&self, index: usize) -> bool {
        let comma = usize::from(self.draft.folded(index.wrapping_sub(1)) == ",");
        let names_somebody = |tokens: &Tokens| {
            (0..tokens.len()).any(|at| {
                tokens.is_capitalized(at)
                    && is_listed_as_given(tokens.folded(at), self.context)
                    && !is_ordinary(tokens, at)
            })
        };
        let is_anonymous = || {
            ![&self.context.own, &self.context.screen].iter().any(|source| source.tokens().iter().any(names_somebody))
        };
        phrases!("names.greetings").before(self.draft, index - comma).is_some()
            && *self.is_anonymous.get_or_init(is_anonymous)
    }

    /// Capitals alone prove little: one of the two words must be known as a name, or both stand where a name does.
    fn is_invented_pair(&mut self, first: usize, second: usize, is_given: bool) -> bool {
        let draft = self.draft;
        if !is_given && is_ordinary(draft, first) {
            return false;
        }
        let opens = opens_sentence(draft, first);
        let is_in_prose = !self.context.style.has_capital_nouns && stands_in_prose(draft, first..second + 1);
        let capitals_tell = is_in_prose && is_placed_as_name(draft, first..second + 1);
        let ends_as_name = is_surname(draft, second) && (is_in_prose && !opens || !is_exclaimed(draft, second + 1));
        match (self.presence(first), self.presence(second)) {
            (Presence::InFullName, Presence::InFullName) => {
                is_given && !self.is_given(second) && !self.are_together(first, second)
            }
            (Presence::Absent, Presence::Alone | Presence::InFullName) => !opens && (is_given || capitals_tell),
            (Presence::InFullName, Presence::Absent) if is_in_prose => true,
            (_, Presence::Absent) => is_given || capitals_tell || ends_as_name,
            _ => false,
        }
    }

    fn is_given(&self, index: usize) -> bool {
        let word = self.draft.folded(index);
        // An opening word that only looks like an inflected name is likelier a verb.
        let may_inflect = !opens_sentence(self.draft, index) || next_name_word(self.draft, index).is_some();
        given_names(word, self.context).any(|(name, _)| may_inflect || name == word)
    }

    fn presence(&mut self, index: usize) -> Presence {
        let (word, context) = (self.draft.folded(index), self.context);
        *self.known.entry(word).or_insert_with(|| {
            let mut presence = Presence::Absent;
            for source in context.sources() {
                for tokens in source.tokens() {
                    for at in occurrences(word, tokens, context) {
                        if !is_in_full_name(tokens, at) {
                            return Presence::Alone;
                        }
                        presence = Presence::InFullName;
                    }
                }
                if presence != Presence::Absent {
                    return presence;
                }
            }
            if has_other_form(word, context) { Presence::Alone } else { Presence::Absent }
        })
    }

    fn are_together(&mut self, first: usize, second: usize) -> bool {
        let (draft, context) = (self.draft, self.context);
        let together = |tokens: &Tokens| {
            occurrences(draft.folded(first), tokens, context).any(|at| {
                let mut nearby = at.saturating_sub(FULL_NAME_REACH)..=at + FULL_NAME_REACH;
                nearby.any(|near| is_same_name(draft.folded(second), tokens.folded(near), context.style.language))
            })
        };
        let pair = draft.quote(first..second + 1);
        let find = || match context.sources().iter().any(|source| source.tokens().iter().any(together)) {
            true => Presence::InFullName,
            false => Presence::Absent,
        };
        *self.known.entry(pair).or_insert_with(find) != Presence::Absent
    }
}

fn occurrences<'a>(word: &'a str, tokens: &'a Tokens, context: &'a Context) -> impl Iterator<Item = usize> {
    // Even the second letter may change (Кіт, Кота), but only a capital makes that worth a look.
    let openings = [2, 1].map(|letters| &word[..word.char_indices().nth(letters).map_or(word.len(), |(at, _)| at)]);
    (0..tokens.len()).filter(move |at| {
        let other = tokens.folded(*at);
        other.starts_with(openings[1])
            && (other.starts_with(openings[0]) || tokens.is_capitalized(*at))
            && is_same_name(word, other, context.style.language)
    })
}

/// Whether the context holds the name in another alphabet, as a nickname, or within an address or a handle.
fn has_other_form(word: &str, context: &Context) -> bool {
    let families: Vec<&str> =
        given_names(word, context).map(|(_, family)| family).filter(|name| !name.is_empty()).collect();
    let language = context.style.language;
    let is_form = |tokens: &Tokens, at: usize, is_casual: bool| {
        let other = tokens.folded(at);
        if tokens.is(at, Kind::Email) || tokens.is(at, Kind::Link) || tokens.folded(at.wrapping_sub(1)) == "@" {
            let mut parts = other.split(|character: char| !character.is_alphabetic());
            return parts.any(|part| part.contains(word) || part.len() > 3 && is_transliteration(word, part, language));
        }
        // People type names in lower case, but on a screen a word in lower case is seldom one.
        let may_be_name = tokens.is_capitalized(at) || (is_casual && tokens.is(at, Kind::Word));
        may_be_name
            && (!families.is_empty() && given_names(other, context).any(|(_, family)| families.contains(&family))
                || word.len() >= 3
                    && other.len() > word.len() + 2
                    && other.starts_with(word)
                    && given_names(word, context).count() > 0
                || word.is_ascii() != other.is_ascii()
                    && !is_ordinary(tokens, at)
                    && is_transliteration(word, other, language))
    };
    context.sources().into_iter().zip([true, false, false]).any(|(source, is_casual)| {
        source.tokens().iter().any(|tokens| (0..tokens.len()).any(|at| is_form(tokens, at, is_casual)))
    })
}

fn is_listed_as_given(word: &str, context: &Context) -> bool {
    given_names(word, context).any(|(name, _)| name == word)
}

/// The known given names that `word` is a form of, each with the row that joins it to its nicknames.
fn given_names<'a>(word: &'a str, context: &'a Context) -> impl Iterator<Item = (&'static str, &'static str)> {
    let near = phrases!("names.given").near(word).iter().map(|entry| (entry.text.trim_end(), entry.value));
    near.filter(move |(name, _)| word.len() + 1 >= name.len() && is_same_name(word, name, context.style.language))
}
