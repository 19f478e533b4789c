//! The languages that a person asks for in so many words.

use std::collections::BTreeSet;

use crate::lexicon::{Kind, Tokens, phrases};

#[derive(Default)]
pub struct Request {
    /// `reply in German`: the draft must be in one of these.
    pub demanded: Vec<&'static str>,
    /// `say the manual is in German`: it may be a request, so the draft may be in these.
    pub mentioned: Vec<&'static str>,
    /// `she only reads German`, `DE`: too faint to count anywhere but in a hint.
    pub alluded: BTreeSet<&'static str>,
    /// A translation is asked for.
    pub translates: bool,
}

impl Request {
    pub fn read(text: &str) -> Self {
        let tokens = Tokens::new(text);
        let mut request = Self { translates: phrases!("language.translate").occur_in(&tokens), ..Self::default() };
        let starts_clause = |index| tokens.follows_stop(index) || matches!(tokens.raw(index), "," | ";" | ":" | "(");
        for clause in tokens.split(starts_clause) {
            let words = clause.clone().filter(|index| tokens.is(*index, Kind::Word)).count();
            let is_statement = phrases!("language.statement").within(&tokens, clause.clone());
            let is_alone = words <= 1 || words == 2 && phrases!("language.beside").within(&tokens, clause.clone());
            let mut is_listing = false;
            for index in clause.clone() {
                let is_led = || phrases!("language.into").before(&tokens, index).is_some();
                let (code, is_directed) = if let Some((form, _)) = phrases!("language.adverbs").at(&tokens, index) {
                    (form.value, true)
                } else if let Some((name, end)) = phrases!("language.names").at(&tokens, index) {
                    let is_followed = phrases!("language.beside").next(&tokens, end).is_some();
                    let is_adjective = phrases!("determiners").before(&tokens, index).is_some_and(|(word, _)| {
                        word.language == name.language && tokens.is(end, Kind::Word) && !is_followed
                    });
                    request.alluded.extend((!is_adjective).then_some(name.value));
                    let is_opening = index == clause.start;
                    (
                        name.value,
                        is_alone || is_led() || is_listing || is_followed && (is_opening || request.translates),
                    )
                } else {
                    let code = phrases!("language.codes").at(&tokens, index);
                    let is_set_off = || is_alone || is_led() || !tokens.raw(index).contains(char::is_lowercase);
                    request.alluded.extend(code.filter(|_| is_set_off()).map(|(code, _)| code.value));
                    continue;
                };
                if is_directed {
                    is_listing = true;
                    let codes = if is_statement { &mut request.mentioned } else { &mut request.demanded };
                    if !codes.contains(&code) {
                        codes.push(code);
                    }
                }
            }
        }
        request
    }

    /// A draft that names the language is about it: `say I'm in French class`.
    pub fn without_topics_of(mut self, draft: &Tokens) -> Self {
        self.mentioned.extend(self.demanded.extract_if(.., |code| names_language(draft, code)));
        self
    }

    pub fn named(&self) -> impl Iterator<Item = &'static str> {
        self.demanded.iter().chain(&self.mentioned).copied()
    }
}

pub fn names_language(text: &Tokens, code: &str) -> bool {
    let lists = [phrases!("language.names"), phrases!("language.adverbs")];
    (0..text.len())
        .any(|index| lists.iter().any(|list| list.at(text, index).is_some_and(|(name, _)| name.value == code)))
}
