//! What the labels on a screen mean. The words are the `[screen.*]` sections of the language files.

use std::sync::LazyLock;

use crate::lexicon::{self, fold};

/// A longer text is content, not the name of a control.
const LONGEST_LABEL_BYTES: usize = 80;

pub struct Words(LazyLock<Vec<String>>);

pub static ACTIONS: Words = Words(LazyLock::new(|| folded("screen.actions")));
pub static COMMENT: Words = Words(LazyLock::new(|| folded("screen.comment")));
pub static HINTS: Words = Words(LazyLock::new(|| folded("screen.hints")));
pub static ELSEWHERE: Words = Words(LazyLock::new(|| folded("screen.elsewhere")));
pub static SEARCH: Words = Words(LazyLock::new(|| folded("screen.search")));
pub static SECRETS: Words = Words(LazyLock::new(|| folded("screen.secrets")));
/// The fields whose values say what a message is about and whom it is for.
pub static HEADERS: Words = Words(LazyLock::new(|| {
    let of_mail = lexicon::rows("quote.headers").map(|(_, _, name)| plain(name));
    of_mail.chain(folded("screen.headers")).collect()
}));

impl Words {
    pub fn has(&self, label: &str) -> bool {
        label.len() <= LONGEST_LABEL_BYTES && self.0.contains(&plain(label))
    }

    /// Whether an entry stands in `label` as whole words.
    pub fn occur_in(&self, label: &str) -> bool {
        label.len() <= LONGEST_LABEL_BYTES && {
            let label = plain(label);
            self.0.iter().any(|entry| label.contains(entry))
        }
    }
}

fn folded(section: &str) -> Vec<String> {
    lexicon::entries(section).map(|(_, entry)| plain(entry)).collect()
}

/// Folded words without the punctuation around them, each between spaces.
fn plain(label: &str) -> String {
    let folded = fold(label);
    let words = folded.split_whitespace().map(|word| word.trim_matches(|edge: char| !edge.is_alphanumeric()));
    words.filter(|word| !word.is_empty()).fold(" ".to_owned(), |plain, word| plain + word + " ")
}
