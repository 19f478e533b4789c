//! Reasoning that a model leaves in its answer.

const TAGS: [(&str, &str); 6] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("[think]", "[/think]"),
    ("◁think▷", "◁/think▷"),
];

pub struct Answer {
    pub text: String,
    /// A block was opened and never closed; `text` is what came before it.
    pub is_unclosed: bool,
}

pub fn strip(text: &str, own_words: &[&str]) -> Answer {
    let mut answer = Answer { text: text.to_owned(), is_unclosed: false };
    if !text.contains(['<', '[', '◁']) {
        return answer;
    }
    let own_words: Vec<String> = own_words.iter().map(|words| words.to_ascii_lowercase()).collect();
    for (open, close) in TAGS {
        let lower = answer.text.to_ascii_lowercase();
        if own_words.iter().any(|words| words.contains(open) || words.contains(close)) {
            // The person writes about the tag, so only a block that leads the answer and is not theirs is reasoning.
            let leads = |text: &str| text.trim_start().starts_with(open);
            let count = |text: &str| text.matches(close).count();
            let is_theirs = own_words.iter().any(|words| leads(words) && count(words) >= count(&lower));
            if leads(&lower) && !is_theirs {
                answer.is_unclosed |= !lower.contains(close);
                let end = lower.find(close).map_or(lower.len(), |at| at + close.len());
                answer.text = answer.text[end..].trim_start().to_owned();
            }
        } else {
            let stripped = without_blocks(&answer.text, &lower, open, close);
            answer = Answer { is_unclosed: answer.is_unclosed || stripped.is_unclosed, ..stripped };
        }
    }
    answer
}

fn without_blocks(text: &str, lower: &str, open: &str, close: &str) -> Answer {
    let after = |end: usize| text.len() - text[end + close.len()..].trim_start().len();
    // Some chat templates write the opening tag themselves, so the answer holds only the closing one.
    let lone_close = lower.find(close).filter(|end| {
        let (before, rest) = (&lower[..*end], &lower[end + close.len()..]);
        let is_word = before.strip_suffix(' ').is_some_and(|words| words.ends_with(char::is_alphanumeric))
            && rest.starts_with([' ', ',', '.']);
        !before.contains(open) && !before.ends_with(['`', '"', '“']) && !is_word && !is_in_fence(before)
    });
    let mut from = lone_close.map_or(0, after);
    let mut kept = String::new();
    let last_close = lower.rfind(close);
    let (mut counted, mut is_code) = (0, false);
    for (start, _) in lower.match_indices(open) {
        let Some(before) = text.get(from..start) else { continue };
        is_code ^= is_in_fence(&text[counted.max(from)..start]);
        counted = start;
        let opens_line = before.trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|last| last == '\n');
        let is_closed = last_close.is_some_and(|end| end > start);
        // Within a line, a tag that stands as a word is being talked about.
        let is_mention = before.ends_with('`') || lower[start + open.len()..].starts_with([' ', ',', '.', '…']);
        if !is_code && (opens_line || (is_closed && !is_mention)) {
            kept.push_str(before);
            let Some(end) = lower[start..].find(close) else { return Answer { text: kept, is_unclosed: true } };
            from = if opens_line { after(start + end) } else { start + end + close.len() };
        }
    }
    Answer { text: kept + &text[from..], is_unclosed: false }
}

fn is_in_fence(before: &str) -> bool {
    before.matches("```").count() % 2 == 1
}

/// `text` without the start of a tag at its end.
pub fn without_partial_tag(text: &str) -> &str {
    let Some(at) = text.rfind(['<', '[', '◁']) else { return text };
    let tail = text[at..].to_ascii_lowercase();
    if TAGS.iter().any(|(open, close)| open.starts_with(&tail) || close.starts_with(&tail)) {
        &text[..at]
    } else {
        text
    }
}
