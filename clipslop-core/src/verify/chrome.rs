//! The messages on a screen, without the app's own labels, which are often in another language.

use crate::lexicon::{Kind, Tokens, phrases};

/// In words. An unpunctuated line this short is a name, a button or a date.
const LONGEST_BARE_LABEL: usize = 3;
/// In words. A longer line is a message, whatever words it has.
const LONGEST_LABEL: usize = 14;

/// Labels are kept only where there is nothing else.
pub fn messages(screen: &str) -> String {
    let lines = screen.lines().map(without_marks);
    let (labels, messages): (Vec<String>, Vec<String>) = lines.partition(|line| is_label(&Tokens::new(line)));
    if messages.is_empty() { labels } else { messages }.join("\n")
}

/// The collector puts labels and pictures in square brackets.
fn without_marks(line: &str) -> String {
    line.split_inclusive(']').map(|part| part.split_once('[').map_or(part, |(before, _)| before)).collect()
}

fn is_label(line: &Tokens) -> bool {
    let words = (0..line.len()).filter(|index| line.is(*index, Kind::Word)).count();
    let ends_sentence = |index| {
        matches!(line.folded(index), "." | "!" | "?" | "..." | "。")
            && !line.is_attached(index + 1)
            && !line.is(index + 1, Kind::Digits)
    };
    let is_bare = || !(0..line.len()).any(ends_sentence);
    words <= LONGEST_LABEL
        && (phrases!("interface.notices").occur_in(line)
            || is_bare() && (words <= LONGEST_BARE_LABEL || phrases!("interface.labels").occur_in(line)))
}
