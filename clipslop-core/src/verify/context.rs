//! The texts that a draft may draw on, by who wrote them. Each is read only when a check asks for it.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::Evidence;
use super::commitment::is_asked_for;
use super::value::{Category, Key, Style, Value, mentions};
use crate::lexicon::Tokens;

pub struct Context<'a> {
    /// What the person typed or selected for this press.
    pub own: Source<'a>,
    /// Their core files and the workflow.
    pub files: Source<'a>,
    /// What other people wrote.
    pub screen: Source<'a>,
    pub style: Style,
}

impl<'a> Context<'a> {
    pub fn new(evidence: &Evidence<'a>, style: Style) -> Self {
        let source = |texts, is_own| Source { texts, is_own, style, tokens: OnceCell::new(), facts: OnceCell::new() };
        Self {
            own: source(vec![evidence.hint, evidence.own_text, evidence.selection], true),
            files: source(evidence.trusted.clone(), false),
            screen: source([&evidence.conversation[..], &[evidence.window_title]].concat(), false),
            style,
        }
    }

    /// The likeliest to hold a fact first.
    pub fn sources(&self) -> [&Source<'a>; 3] {
        [&self.own, &self.screen, &self.files]
    }
}

pub struct Source<'a> {
    texts: Vec<&'a str>,
    is_own: bool,
    style: Style,
    tokens: OnceCell<Vec<Tokens<'a>>>,
    facts: OnceCell<Facts>,
}

#[derive(Default)]
struct Facts {
    keys: HashSet<Key>,
    values: HashSet<(Key, Option<String>)>,
    names_a_time: bool,
    /// The dates that it puts to the reader.
    asked_for: HashSet<Key>,
}

impl<'a> Source<'a> {
    pub fn tokens(&self) -> &[Tokens<'a>] {
        self.tokens.get_or_init(|| self.texts.iter().map(|text| Tokens::new(text)).collect())
    }

    /// Whether it holds a value that agrees with this one.
    pub fn holds(&self, value: &Value) -> bool {
        let facts = self.facts();
        facts.keys.contains(&value.key)
            && (value.detail.is_none()
                || self.holds_without_detail(value.key.clone())
                || facts.values.contains(&(value.key.clone(), value.detail.clone())))
    }

    pub fn holds_without_detail(&self, key: Key) -> bool {
        self.facts().values.contains(&(key, None))
    }

    pub fn asks_for(&self, value: &Value) -> bool {
        self.facts().asked_for.contains(&value.key)
    }

    pub fn names_a_time(&self) -> bool {
        self.facts().names_a_time
    }

    fn facts(&self) -> &Facts {
        self.facts.get_or_init(|| {
            let mut facts = Facts::default();
            let read = |tokens| mentions(tokens, self.style).into_iter().map(move |mention| (tokens, mention));
            for (tokens, mention) in self.tokens().iter().flat_map(read) {
                let is_asked_for = mention.category == Category::Date && is_asked_for(tokens, &mention.span);
                facts.names_a_time |= mention.category == Category::Time && mention.is_claim;
                let shorthand = mention.shorthand.into_iter().filter(|_| self.is_own);
                for value in mention.readings.into_iter().chain(mention.implied).chain(shorthand) {
                    facts.asked_for.extend(is_asked_for.then(|| value.key.clone()));
                    facts.keys.insert(value.key.clone());
                    facts.values.insert((value.key, value.detail));
                }
            }
            facts
        })
    }
}
