//! The whitespace between the new text and its neighbours.

use super::Site;
use super::echo::Fresh;
use crate::lexicon::{Kind, Tokens, phrases};
use crate::text::is_cjk;

const CONTRACTIONS: [&str; 7] = ["s", "t", "d", "m", "re", "ve", "ll"];

pub fn join(fresh: &Fresh, site: &Site) -> String {
    let text = fresh.text.trim();
    if !site.selected.trim().is_empty() {
        let (lead, trail) = (leading_space(site.selected), trailing_space(site.selected));
        let text = if trail.is_empty() { without_stray_stop(text, site) } else { text };
        return format!("{lead}{text}{trail}");
    }
    let breaks = |space: &str| space.matches('\n').count().min(2);
    let (model_lead, model_trail) = (leading_space(fresh.text), trailing_space(fresh.text));
    let before = [site.before, site.selected].concat();
    let text = match before.chars().next_back() {
        Some(mark @ (',' | ';' | ':')) => text.strip_prefix(mark).filter(|rest| rest.starts_with(' ')).unwrap_or(text),
        // The field has ended the echoed line without the model's comma.
        Some('\n') if fresh.follows_echo => text.strip_prefix([',', '.', '!', ':']).unwrap_or(text),
        Some(open @ ('"' | '“' | '„' | '«')) if !needs_space(&before, "a") => match text.strip_prefix(open) {
            Some(rest) if rest.starts_with(char::is_alphanumeric) => site
                .after
                .chars()
                .next()
                .filter(|close| "\"“”»".contains(*close))
                .and_then(|close| rest.strip_suffix(close))
                .unwrap_or(rest),
            _ => text,
        },
        _ => text,
    };
    let text = without_stray_stop(text.trim_start(), site);
    let wanted_breaks = breaks(model_lead).max(needs_own_line(&before, text).into());
    let mut lead = match wanted_breaks.saturating_sub(breaks(trailing_space(&before))) {
        _ if before.trim().is_empty() => String::new(),
        0 if fresh.follows_echo && model_lead.is_empty() => String::new(),
        // French spaces these marks, and the model knows whether this is French.
        0 if (before.ends_with('«') || text.starts_with(['?', '!', ':', ';', '»']))
            && trailing_space(&before).is_empty()
            && !model_lead.is_empty() =>
        {
            model_lead.to_owned()
        }
        0 => " ".repeat(needs_space(&before, text).into()),
        missing => "\n".repeat(missing),
    };
    // One space is only the model's habit; more is the indentation of code or of a nested list.
    let indent = model_lead.rsplit('\n').next().unwrap_or_default();
    if indent != " " && (lead.ends_with('\n') || before.ends_with('\n')) {
        lead += indent;
    }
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

/// Whether the field goes on with the sentence that the new text is in.
pub fn continues_sentence(after: &str) -> bool {
    after.trim_start_matches(' ').starts_with(char::is_lowercase)
}

/// The field's own punctuation wins over a full stop or the same mark from the model, and so does its sentence.
fn without_stray_stop<'a>(text: &'a str, site: &Site) -> &'a str {
    let mark = match site.after.chars().next() {
        Some(mark @ ('.' | ',' | ';' | ':' | '!' | '?')) => mark,
        _ if continues_sentence(site.after)
            && !site.selected.ends_with(['.', '!', '?'])
            && is_mid_sentence(site.before) =>
        {
            '.'
        }
        _ => return text,
    };
    let is_stray = |rest: &&str| {
        !rest.is_empty() && !rest.ends_with('.') && (site.after.starts_with('.') || !ends_in_abbreviation(text))
    };
    text.strip_suffix([mark, '.']).filter(is_stray).unwrap_or(text)
}

pub fn is_mid_sentence(before: &str) -> bool {
    before.trim_end_matches([' ', ',']).ends_with(char::is_alphanumeric)
}

/// `etc.`, `e.g.`, an initial, or the ordinal `3.`
fn ends_in_abbreviation(text: &str) -> bool {
    let Some(rest) = text.strip_suffix('.') else { return false };
    let word = Tokens::new(rest.rsplit(|character: char| !character.is_alphanumeric()).next().unwrap_or_default());
    let length = word.raw(0).chars().count();
    length == 1 || (length == 2 && word.is(0, Kind::Digits)) || phrases!("abbreviations").has(&word, 0)
}

/// A block of code, or the next item of a list.
fn needs_own_line(before: &str, text: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default().trim_end();
    let is_next_item = match (item_number(line), item_number(text)) {
        (Some(last), Some(next)) => next == last + 1 || (last, next) == (0, 0),
        (None, Some(_)) => line.ends_with(':') && text.lines().skip(1).any(|line| item_number(line).is_some()),
        _ => false,
    };
    is_next_item || text.starts_with("```")
}

/// Zero for a bullet.
fn item_number(line: &str) -> Option<u32> {
    match line.trim_start().split_once(' ')?.0 {
        "-" | "*" | "•" => Some(0),
        mark => mark.strip_suffix(['.', ')'])?.parse::<u8>().ok().map(u32::from),
    }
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
