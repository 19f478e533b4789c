//! The whitespace between the new text and its neighbours.

use super::Site;
use super::echo::Fresh;
use crate::text::is_cjk;

const CONTRACTIONS: [&str; 7] = ["s", "t", "d", "m", "re", "ve", "ll"];

pub fn join(fresh: &Fresh, site: &Site) -> String {
    let text = fresh.text.trim();
    if !site.selected.trim().is_empty() {
        let (lead, trail) = (leading_space(site.selected), trailing_space(site.selected));
        let text = if trail.is_empty() { without_doubled_stop(text, site.after) } else { text };
        return format!("{lead}{text}{trail}");
    }
    let breaks = |space: &str| space.matches('\n').count().min(2);
    let (model_lead, model_trail) = (leading_space(fresh.text), trailing_space(fresh.text));
    let before = [site.before, site.selected].concat();
    let text = match before.chars().next_back() {
        Some(mark @ (',' | ';' | ':')) => text.strip_prefix(mark).filter(|rest| rest.starts_with(' ')).unwrap_or(text),
        _ => text,
    };
    let text = without_doubled_stop(text.trim_start(), site.after);
    let lead = match breaks(model_lead).saturating_sub(breaks(trailing_space(&before))) {
        _ if before.trim().is_empty() => String::new(),
        0 if fresh.follows_echo && model_lead.is_empty() => String::new(),
        0 => " ".repeat(needs_space(&before, text).into()),
        missing => "\n".repeat(missing),
    };
    // Models end on a stray line break, so only a blank line is taken as meant.
    let trail = match breaks(model_trail) {
        2 if !site.after.trim().is_empty() => "\n".repeat(2 - breaks(leading_space(site.after))),
        _ => " ".repeat(needs_space(&format!("{before}{lead}{text}"), site.after).into()),
    };
    format!("{}{lead}{text}{trail}", site.selected)
}

fn leading_space(text: &str) -> &str {
    &text[..text.len() - text.trim_start().len()]
}

fn trailing_space(text: &str) -> &str {
    &text[text.trim_end().len()..]
}

/// The field's own punctuation wins over a full stop or the same mark from the model.
fn without_doubled_stop<'a>(text: &'a str, after: &str) -> &'a str {
    let Some(mark) = after.chars().next().filter(|mark| ".,;:!?".contains(*mark)) else { return text };
    text.strip_suffix([mark, '.']).filter(|rest| !rest.is_empty() && !rest.ends_with('.')).unwrap_or(text)
}

fn needs_space(left: &str, right: &str) -> bool {
    let (Some(last), Some(first)) = (left.chars().next_back(), right.chars().next()) else { return false };
    let (before_last, after_first) = (&left[..left.len() - last.len_utf8()], &right[first.len_utf8()..]);
    let is_unspaced = |character| is_cjk(character) && !matches!(character, '\u{AC00}'..='\u{D7AF}');
    if last.is_whitespace() || first.is_whitespace() || is_unspaced(last) || is_unspaced(first) {
        return false;
    }
    let stands_alone =
        before_last.chars().next_back().is_none_or(|other| other.is_whitespace() || "([{".contains(other));
    let left_holds = match last {
        '(' | '[' | '{' | '„' | '‚' | '¿' | '¡' | '@' => true,
        '/' | '-' | '—' | '–' => !stands_alone,
        '"' | '“' | '”' | '«' | '»' | '‘' | '`' | '$' | '£' => stands_alone,
        '#' => first.is_ascii_digit(),
        '\'' | '’' => stands_alone || is_contraction(right) || is_elision(before_last),
        _ => false,
    };
    let opens_word = after_first.starts_with(char::is_alphanumeric);
    let right_holds = match first {
        ',' | '!' | '?' | ')' | ']' | '}' | '…' | '%' => true,
        '.' => !opens_word,
        ':' | ';' => after_first.chars().next().is_none_or(char::is_whitespace),
        '"' | '“' | '”' | '»' | '`' => !opens_word,
        '\'' | '’' => !opens_word || is_contraction(after_first),
        _ => false,
    };
    !left_holds && !right_holds
}

fn is_contraction(text: &str) -> bool {
    CONTRACTIONS.contains(&text.split(|character: char| !character.is_alphabetic()).next().unwrap_or_default())
}

/// Whether an apostrophe after `text` is within a word (`l'`, `п'`), not a plural's (`kids'`) or a closing quote.
fn is_elision(text: &str) -> bool {
    let line = text.rsplit('\n').next().unwrap_or_default();
    let has_open_quote = line.split(' ').any(|word| word.starts_with(['\'', '‘']));
    let is_plural = line.ends_with('s') && !line.to_lowercase().ends_with(" s") && line.len() > 1;
    line.ends_with(char::is_alphabetic) && !has_open_quote && !is_plural
}
