//! Text that is no finished message: a model's refusal, or a blank left to fill in.

use std::collections::HashSet;
use std::ops::Range;

use super::context::{Context, Source};
use super::{Check, Warning, quoted};
use crate::lexicon::{Gap, Kind, Phrases, Tokens, phrases};

const LONGEST_BLANK: usize = 16;
/// In tokens. A person who declines says more than this, or says why.
const LONGEST_BARE_REFUSAL: usize = 24;

pub fn refusal(draft: &Tokens, context: &Context) -> Option<Warning> {
    let is_own = |list: &Phrases| context.own.tokens().iter().any(|tokens| list.occur_in(tokens));
    let stock = phrases!("refusals");
    let found = (0..draft.len()).find_map(|index| stock.at(draft, index).map(|(_, end)| index..end));
    // `I can't help with that.` is also what a person says to a friend who is moving house, if they meant to decline.
    let composed = || {
        composed_refusal(draft).filter(|_| {
            !is_own(phrases!("declines")) && context.own.tokens().iter().all(|own| composed_refusal(own).is_none())
        })
    };
    let found = found.filter(|_| !is_own(stock)).or_else(composed)?;
    let message = format!("The model answered you instead of writing the text: {}.", quoted(draft.quote(found)));
    Some(Warning { check: Check::Refusal, message })
}

/// An opening that cannot help with a request, or a whole text that cannot help with `that`, in any word order.
fn composed_refusal(tokens: &Tokens) -> Option<Range<usize>> {
    let sentences = tokens.split(|index| tokens.follows_stop(index)).into_iter();
    let parts_of = |range: Range<usize>| {
        let (mut parts, mut index) = (Vec::new(), range.start);
        while index < range.end {
            let found = phrases!("refusals.parts").at(tokens, index);
            parts.extend(found.map(|(entry, _)| entry.value).or((!tokens.is(index, Kind::Symbol)).then_some("other")));
            index = found.map_or(index + 1, |(_, end)| end);
        }
        parts
    };
    let is_bare = tokens.len() <= LONGEST_BARE_REFUSAL && !parts_of(0..tokens.len()).contains(&"other");
    sentences.take(2).filter(|sentence| sentence.len() <= LONGEST_BARE_REFUSAL).find(|sentence| {
        let parts = parts_of(sentence.clone());
        let has = |part| parts.contains(&part);
        has("unable") && has("help") && (has("request") && !has("person") || has("that") && is_bare)
    })
}

pub fn blanks(draft: &Tokens, context: &Context) -> Vec<Warning> {
    let found = blanks_in(draft);
    if found.is_empty() {
        return Vec::new();
    }
    let written_in = |source: &Source| -> HashSet<String> {
        let texts = source.tokens().iter();
        texts.flat_map(|tokens| blanks_in(tokens).into_iter().map(|blank| tokens.quote(blank).to_lowercase())).collect()
    };
    // A person may be editing a template, and a thread may have a tag such as `[EXTERNAL]`.
    let (mut passed, on_screen) = (written_in(&context.own), written_in(&context.screen));
    let unfilled = found.into_iter().filter(|blank| {
        let written = draft.quote(blank.clone()).to_lowercase();
        let is_tag = on_screen.contains(&written) && !phrases!("blanks").within(draft, blank.clone());
        !is_tag && passed.insert(written)
    });
    let message = |blank| format!("{} is a blank that was never filled in.", quoted(draft.quote(blank)));
    unfilled.map(|blank| Warning { check: Check::UnfilledBlank, message: message(blank) }).collect()
}

fn blanks_in(tokens: &Tokens) -> Vec<Range<usize>> {
    let (mut found, mut index, mut is_code) = (Vec::new(), 0, None);
    while index < tokens.len() {
        let blank = bracketed(tokens, index).or_else(|| filler(tokens, index));
        let end = blank.filter(|_| !is_code.get_or_insert_with(|| tokens.code_mask())[index]);
        found.extend(end.map(|end| index..end));
        index = end.unwrap_or(index + 1);
    }
    found
}

fn bracketed(tokens: &Tokens, index: usize) -> Option<usize> {
    let (open, close) =
        [("[", "]"), ("{", "}"), ("<", ">"), ("(", ")")].into_iter().find(|(open, _)| *open == tokens.raw(index))?;
    let mut on_line = (index + 1..index + LONGEST_BLANK).take_while(|at| tokens.gap(*at) != Gap::Line);
    let last = on_line.find(|at| tokens.raw(*at) == close)?;
    let is_index = tokens.is_attached(index) && (tokens.is(index - 1, Kind::Word) || tokens.raw(index - 1) == "]");
    let is_link = matches!(tokens.raw(last + 1), "(" | "[") && tokens.is_attached(last + 1);
    let names_blank = phrases!("blanks").within(tokens, index + 1..last);
    let is_doubled = tokens.raw(index + 1) == "{";
    let is_blank = match open {
        "[" if last == index + 2 && tokens.raw(index + 1) == "X" => !tokens.follows_stop(index - index.min(1)),
        "[" => {
            let has_word = (index + 1..last).any(|at| tokens.is(at, Kind::Word) && tokens.folded(at).len() > 2);
            let has_digits = (index + 1..last).any(|at| tokens.is(at, Kind::Digits));
            names_blank || (has_word && !has_digits && !phrases!("blanks.tags").has(tokens, index + 1))
        }
        "(" => phrases!("blanks").at(tokens, index + 1).is_some_and(|(entry, _)| entry.value == "order"),
        _ => is_doubled || names_blank && !(index..last).any(|at| tokens.is(at, Kind::Email) || tokens.raw(at) == "="),
    };
    (is_blank && !is_index && !is_link).then_some(last + 1 + usize::from(is_doubled && tokens.raw(last + 1) == "}"))
}

/// `___`, `XX` or `$X`. Kisses are written in lower case or at the end.
fn filler(tokens: &Tokens, index: usize) -> Option<usize> {
    let word = tokens.raw(index);
    if word == "_" && !(tokens.is_attached(index) && tokens.raw(index - 1) == "_") {
        let end = (index + 1..).find(|at| tokens.raw(*at) != "_" || !tokens.is_attached(*at))?;
        let is_rule = tokens.gap(index) == Gap::Line && tokens.gap(end) == Gap::Line;
        return (end - index >= 3 && !is_rule).then_some(end);
    }
    let is_crosses = !word.is_empty() && word.chars().all(|letter| matches!(letter, 'X' | 'Х'));
    let is_sum =
        || phrases!("currencies").before(tokens, index).is_some() || super::quantity::is_sum(tokens, index + 1);
    let is_in_sentence =
        || word.chars().count() > 1 && tokens.gap(index + 1) != Gap::Line && !phrases!("idioms").has(tokens, index);
    (is_crosses && (is_sum() || is_in_sentence())).then_some(index + 1)
}
