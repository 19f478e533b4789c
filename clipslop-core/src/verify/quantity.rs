//! Numbers, percentages and amounts of money, in digits or in words.

use super::value::{Category, Key, ONE, Reader, Value};
use crate::lexicon::{Gap, Kind, Tokens, phrases};
use crate::text::is_cjk;

/// More would overflow, and is no quantity anyway.
const MOST_DIGITS: usize = 24;
const MOST_NUMBER_WORDS: usize = 16;
/// The row of `[currencies]` for cents, pence and kopecks.
const HUNDREDTH: &str = "cent";

#[derive(Clone, Copy)]
pub struct Figure {
    /// In millionths.
    pub value: u128,
    pub end: usize,
    /// How many digits were written; none for a number in words.
    digits: usize,
    scale: u128,
}

pub fn read(reader: &mut Reader, index: usize) -> Option<usize> {
    let tokens = reader.tokens;
    let prefix = currency_before(reader, index);
    let mut first = figure(reader, index, prefix.is_some())?;
    let mut last = None;
    if let Some(second) = range_end(reader, index, &first, prefix.is_some()) {
        // In `5–7k` the scale is written once.
        first.value *= if first.scale == 1 { second.1.scale } else { 1 };
        last = Some(second);
    }
    let end = last.map_or(first.end, |(_, figure)| figure.end);
    let start = prefix.map_or(index, |(_, start)| start);
    let suffix = currency_after(tokens, end, first.value);
    let percent = phrases!("percent").next(tokens, end);
    let end = suffix.map(|(_, end)| end).or(percent.map(|(_, end)| end)).unwrap_or(end);
    // French writes `12€50`.
    let cents =
        reader.digits(end, 2).filter(|_| suffix.is_some() && tokens.is_attached(end) && tokens.folded(end).len() == 2);
    first.value = first.value.saturating_add(u128::from(cents.unwrap_or(0)) * ONE / 100);
    let end = end + usize::from(cents.is_some());
    let is_bare = !reader.is_labelled(index) && !reader.is_measure(end) && reader.tokens.is(index, Kind::Digits);
    for figure in [Some(first), last.map(|(_, figure)| figure)].into_iter().flatten() {
        let number = Key::Number(figure.value).plain();
        // `$50 CAD` names its currency last.
        if let Some((codes, _)) = suffix.or(prefix) {
            let mention = reader.add(start..end, Category::Amount, money(figure.value, codes));
            mention.implied.push(number);
            // `Thousands of euros` and `my two cents` are no sums.
            mention.is_claim = figure.digits > 0 || (codes != HUNDREDTH && !is_scale_word(tokens, index));
        } else if percent.is_some() {
            let mention = reader.add(start..end, Category::Number, vec![Key::Percent(figure.value).plain()]);
            mention.implied.push(number);
            mention.is_claim = figure.digits > 0;
        } else {
            let is_claim = figure.digits >= 3 || (figure.digits > 0 && figure.scale > 1);
            let mention = reader.add(start..end, Category::Number, vec![number]);
            mention.is_claim = is_claim;
            if is_bare || (figure.digits == 0 && figure.value >= 10 * ONE) {
                mention.shorthand = shorthand(figure.value);
            }
        }
    }
    Some(end)
}

/// Whether a currency, a scale or a percent sign follows a number that ends here.
pub fn is_sum(tokens: &Tokens, end: usize) -> bool {
    currency_after(tokens, end, 0).is_some()
        || scale_after(tokens, end, false).is_some()
        || phrases!("percent").next(tokens, end).is_some()
}

/// The codes of the currency written before this token, and where it starts.
pub fn currency_before(reader: &Reader, index: usize) -> Option<(&'static str, usize)> {
    let tokens = reader.tokens;
    let (entry, start) = phrases!("currencies").before(tokens, index).filter(|_| tokens.is(index, Kind::Digits))?;
    let is_code = (2..=3).contains(&tokens.folded(start).chars().count()) && entry.value != HUNDREDTH;
    let is_sign = tokens.is(start, Kind::Symbol) && start + 1 == index;
    ((is_sign || is_code) && start >= reader.taken).then_some((entry.value, start))
}

fn currency_after(tokens: &Tokens, index: usize, value: u128) -> Option<(&'static str, usize)> {
    let hyphen = usize::from(tokens.folded(index) == "-" && tokens.is_attached(index) && tokens.is_attached(index + 1));
    let (entry, end) =
        phrases!("currencies").next(tokens, index + hyphen * usize::from(tokens.is(index + 1, Kind::Word)))?;
    let leads_digits = tokens.is(end, Kind::Digits) && tokens.gap(end) != Gap::Line;
    let is_letter = tokens.is(index, Kind::Word) && tokens.folded(index).chars().count() == 1;
    let is_foreign = match tokens.is_attached(index) {
        // `1080p` is no price.
        true => is_letter && entry.value == HUNDREDTH && value >= 100 * ONE,
        // The sign of `2 €500` is the next number's, and `5 e-mails` has a word.
        false if is_letter => {
            leads_digits || entry.value == HUNDREDTH || tokens.folded(end) == "-" && tokens.is_attached(end)
        }
        false => {
            leads_digits && tokens.is_attached(end) || tokens.folded(index + 1) == "-" && tokens.is(index, Kind::Symbol)
        }
    };
    (!is_foreign).then_some((entry.value, end))
}

fn money(value: u128, codes: &str) -> Vec<Value> {
    match codes {
        HUNDREDTH => vec![Key::Money(value / 100).plain()],
        _ => codes.split(' ').map(|code| Key::Money(value).with(Some(code))).collect(),
    }
}

fn shorthand(value: u128) -> Vec<Value> {
    let mut meanings = vec![Key::Money(value).plain(), Key::Percent(value).plain()];
    if let Some(whole) = u32::try_from(value / ONE).ok().filter(|whole| *whole <= 31 && value.is_multiple_of(ONE)) {
        meanings.extend([Key::Day(whole).plain(), Key::Time(whole % 12 * 60).plain()]);
    }
    meanings
}

/// The upper end of `500–700 €` or `5 to 7 thousand`, with its index.
fn range_end(reader: &Reader, index: usize, first: &Figure, has_prefix: bool) -> Option<(usize, Figure)> {
    let tokens = reader.tokens;
    let (joiner, next) = phrases!("range").next(tokens, first.end).filter(|(joiner, _)| joiner.value == "to")?;
    let is_loose_dash = joiner.text == "- " && !tokens.is_attached(first.end) && reader.is_labelled(index);
    let second = figure(reader, next, has_prefix).filter(|_| tokens.gap(next) != Gap::Line && !is_loose_dash)?;
    let lower = first.value.checked_mul(if first.scale == 1 { second.scale } else { 1 })?;
    let is_shared = second.scale > 1 || has_prefix || is_sum(tokens, second.end);
    (is_shared && lower < second.value && second.value / 10 <= lower).then_some((next, second))
}

fn figure(reader: &Reader, index: usize, has_currency: bool) -> Option<Figure> {
    let tokens = reader.tokens;
    if !tokens.is(index, Kind::Digits) {
        return spelled(tokens, index);
    }
    let (mut whole, mut end, separator) = grouped(reader, index);
    let mut fraction = "";
    if reader.is_joint(end, &[".", ","]) && tokens.folded(end) != separator {
        (fraction, end) = (tokens.folded(end + 1), end + 2);
    } else if matches!(tokens.folded(end), "," | ".") && tokens.folded(end + 1) == "-" && tokens.is_attached(end + 1) {
        // The dash of `49,- €` stands for no cents.
        end += 2;
    } else if end == index + 3 && separator != " " && scale_after(tokens, end, has_currency).is_some() {
        // `1.250 million` has decimals, not a group.
        whole.truncate(whole.len() - 3);
        fraction = tokens.folded(index + 2);
    }
    let (scale, end) = scale_after(tokens, end, has_currency).unwrap_or((1, end));
    let millionths: u128 = format!("{whole}{fraction:0<6.6}").parse().ok().filter(|_| whole.len() <= MOST_DIGITS)?;
    Some(Figure { value: millionths.checked_mul(scale)?, end, digits: whole.len() + fraction.len(), scale })
}

/// The digits of a number grouped in thousands, the index after it, and its separator.
pub fn grouped<'a>(reader: &Reader<'a>, index: usize) -> (String, usize, &'a str) {
    let tokens = reader.tokens;
    let (mut whole, mut end, mut separator) = (tokens.folded(index).to_owned(), index + 1, "");
    let may_group = whole.len() <= 3 && !whole.starts_with('0');
    let ends_word =
        tokens.is_attached(index) && tokens.is(index - 1, Kind::Word) && currency_before(reader, index).is_none();
    while may_group && whole.len() < MOST_DIGITS {
        let (mark, group) = match reader.is_joint(end, &[",", ".", "'"]) {
            true => (tokens.folded(end), end + 1),
            false if tokens.gap(end) == Gap::Space && tokens.is(end, Kind::Digits) && !ends_word => (" ", end),
            false => break,
        };
        let length = tokens.folded(group).len();
        let is_lakh =
            length == 2 && mark == "," && reader.is_joint(group + 1, &[","]) && tokens.folded(group + 2).len() == 3;
        if !(length == 3 || is_lakh) || !(separator.is_empty() || separator == mark) {
            break;
        }
        whole += tokens.folded(group);
        (end, separator) = (group + 1, mark);
    }
    (whole, end, separator)
}

fn scale_after(tokens: &Tokens, index: usize, has_currency: bool) -> Option<(u128, usize)> {
    let (entry, mut end) = phrases!("scales").next(tokens, index)?;
    let is_before_currency = |at| currency_after(tokens, at, ONE * ONE).is_some();
    if tokens.folded(end) == "." && tokens.is_attached(end) && !tokens.follows_stop(end + 1)
        || tokens.folded(end) == "." && is_before_currency(end + 1)
    {
        end += 1;
    }
    // One letter may be a unit or a word: `5m` is metres, `$5m` and `5M` are millions.
    let is_scale = tokens.folded(index).chars().count() > 1
        || tokens.raw(index).starts_with(is_cjk)
        || is_before_currency(end)
        || (tokens.is_attached(index) && (has_currency || matches!(tokens.raw(index), "k" | "K" | "к" | "К" | "M")));
    is_scale.then_some((entry.value.parse().ok()?, end))
}

fn is_scale_word(tokens: &Tokens, index: usize) -> bool {
    phrases!("numbers").at(tokens, index).is_some_and(|(entry, _)| entry.value.starts_with('x'))
}

/// A number in words: `five hundred`, `пятьсот`, or a compound such as `viisisataa`.
pub fn spelled(tokens: &Tokens, index: usize) -> Option<Figure> {
    let (mut total, mut current, mut next, mut end) = (0_u128, 0_u128, index, index);
    while next < index + MOST_NUMBER_WORDS && (next == index || tokens.gap(next) != Gap::Line) {
        let Some((parts, after)) = number_parts(tokens, next) else { break };
        next = after;
        for part in parts {
            match (part.strip_prefix('x').map(str::parse::<u128>), part.parse::<u128>()) {
                (Some(Ok(10)), _) => current += current % 10 * 9,
                (Some(Ok(100)), _) => current = current.max(1).checked_mul(100)?,
                (Some(Ok(scale)), _) => (total, current) = (total.checked_add(current.max(1).checked_mul(scale)?)?, 0),
                (_, Ok(value)) => current = current.checked_add(value)?,
                // The row of `and` and the hyphen, which only join.
                _ if end == index && next == index + 1 && total + current == 0 => return None,
                _ => continue,
            }
            end = after;
        }
    }
    (end > index).then_some(Figure { value: total.checked_add(current)?.checked_mul(ONE)?, end, digits: 0, scale: 1 })
}

/// The row values of the number words that make up this token.
fn number_parts(tokens: &Tokens, index: usize) -> Option<(Vec<&'static str>, usize)> {
    let numbers = phrases!("numbers");
    if let Some((entry, end)) = numbers.at(tokens, index) {
        return Some((vec![entry.value], end));
    }
    let (mut rest, mut parts) = (tokens.folded(index), Vec::new());
    while !rest.is_empty() {
        let part = numbers.near(rest).iter().find(|entry| rest.starts_with(entry.text.trim_end()))?;
        rest = &rest[part.text.trim_end().len()..];
        parts.push(part.value);
    }
    (!parts.is_empty()).then_some((parts, index + 1))
}
