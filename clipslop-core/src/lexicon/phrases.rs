//! One section of the language files, ready to be found in tokens.

use std::collections::HashMap;
use std::ops::Range;

use super::{Gap, Kind, Tokens, fold, section, split};

/// The [`Phrases`] of a section, built on first use.
macro_rules! phrases {
    ($section:literal) => {{
        static PHRASES: std::sync::LazyLock<$crate::lexicon::Phrases> =
            std::sync::LazyLock::new(|| $crate::lexicon::Phrases::load($section));
        &*PHRASES
    }};
}
pub(crate) use phrases;

const LONGEST_PHRASE_BEFORE: usize = 4;

pub struct Entry {
    /// Folded tokens with a space after each. A stem, written `stem*`, lacks the last space and so takes any ending.
    pub text: String,
    pub language: &'static str,
    /// What stands before the colon of its row, if anything.
    pub value: &'static str,
    tokens: usize,
}

pub struct Phrases {
    /// By their first three letters, longest first.
    buckets: HashMap<u64, Vec<Entry>>,
}

impl Phrases {
    pub fn load(name: &str) -> Self {
        let mut buckets: HashMap<u64, Vec<Entry>> = HashMap::new();
        for (language, line) in section(name) {
            let (value, forms) = line.split_once(": ").unwrap_or(("", line));
            for form in split(forms) {
                let spelled = form.trim_end_matches('*');
                let (mut text, tokens) = if spelled.chars().all(char::is_alphabetic) {
                    (fold(spelled) + " ", 1)
                } else {
                    let tokens = Tokens::new(spelled);
                    (tokens.folded_from(0).to_owned(), tokens.len())
                };
                if form.ends_with('*') {
                    text.pop();
                }
                buckets.entry(bucket_key(&text)).or_default().push(Entry { text, language, value, tokens });
            }
        }
        buckets.values_mut().for_each(|bucket| bucket.sort_by_key(|entry| usize::MAX - entry.text.len()));
        Self { buckets }
    }

    /// The entries that begin with the same three letters as `folded`, longest first.
    pub fn near(&self, folded: &str) -> &[Entry] {
        self.buckets.get(&bucket_key(folded)).map_or(&[], Vec::as_slice)
    }

    /// The longest entry that starts at this token and stays on its line, and the index after it.
    pub fn at(&self, tokens: &Tokens, index: usize) -> Option<(&Entry, usize)> {
        let rest = tokens.folded_from(index);
        let is_on_line = |entry: &Entry| (index + 1..index + entry.tokens).all(|next| tokens.gap(next) != Gap::Line);
        let entry = self.near(rest).iter().find(|entry| rest.starts_with(&entry.text) && is_on_line(entry))?;
        Some((entry, index + entry.tokens))
    }

    /// Like [`Self::at`], for an entry that continues the line of the token before.
    pub fn next(&self, tokens: &Tokens, index: usize) -> Option<(&Entry, usize)> {
        (tokens.gap(index) != Gap::Line).then(|| self.at(tokens, index))?
    }

    /// An entry that ends just before this token, on its line, and the index where it starts.
    pub fn before(&self, tokens: &Tokens, index: usize) -> Option<(&Entry, usize)> {
        let starts = (index.saturating_sub(LONGEST_PHRASE_BEFORE)..index).rev();
        starts
            .take_while(|start| tokens.gap(start + 1) != Gap::Line)
            .find_map(|start| self.at(tokens, start).filter(|(_, end)| *end == index).map(|(entry, _)| (entry, start)))
    }

    pub fn has(&self, tokens: &Tokens, index: usize) -> bool {
        self.at(tokens, index).is_some()
    }

    /// Whether an entry starts at any of these tokens.
    pub fn within(&self, tokens: &Tokens, mut range: Range<usize>) -> bool {
        range.any(|index| !tokens.is(index, Kind::Digits) && self.has(tokens, index))
    }

    pub fn occur_in(&self, tokens: &Tokens) -> bool {
        self.within(tokens, 0..tokens.len())
    }
}

fn bucket_key(folded: &str) -> u64 {
    folded.chars().take_while(|letter| *letter != ' ').take(3).fold(0, |key, letter| key << 21 | u64::from(letter))
}
