//! The languages that a person asks for in so many words.

use crate::lexicon::{Kind, Tokens, phrases};

#[derive(Default)]
pub struct Request {
    /// `reply in German`: the draft must be in one of these.
    pub demanded: Vec<&'static str>,
    /// `say the manual is in German`: it may be a request, so the draft may be in these.
    pub mentioned: Vec<&'static str>,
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
            let mut is_listing = false;
            for index in clause.clone() {
                let (code, is_directed) = if let Some((form, _)) = phrases!("language.adverbs").at(&tokens, index) {
                    (form.value, true)
                } else if let Some((name, end)) = phrases!("language.names").at(&tokens, index) {
                    let is_alone =
                        words <= 2 && (words == 1 || phrases!("language.beside").within(&tokens, clause.clone()));
                    let is_led = phrases!("language.into").before(&tokens, index).is_some();
                    let is_followed = phrases!("language.beside").next(&tokens, end).is_some();
                    (name.value, is_alone || is_led || is_listing || (is_followed && request.translates))
                } else {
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
        let lists = [phrases!("language.names"), phrases!("language.adverbs")];
        let is_topic = |code: &mut &str| {
            (0..draft.len()).any(|index| {
                lists.iter().any(|list| list.at(draft, index).is_some_and(|(name, _)| name.value == *code))
            })
        };
        self.mentioned.extend(self.demanded.extract_if(.., is_topic));
        self
    }

    pub fn named(&self) -> impl Iterator<Item = &'static str> {
        self.demanded.iter().chain(&self.mentioned).copied()
    }
}
