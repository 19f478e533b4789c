//! Dates and times of day.

use super::quantity::{currency_before, is_sum, spelled};
use super::value::{Category, Key, Mention, ONE, Reader, Value};
use crate::lexicon::{Gap, Kind, Tokens, phrases};

struct Date {
    /// Day and month; `3/4` has two.
    readings: Vec<(u32, u32)>,
    year: Option<u32>,
    start: usize,
    end: usize,
    /// False where it is likelier a fraction, a decimal or a verb.
    is_sure: bool,
}

pub fn read(reader: &mut Reader, index: usize) -> Option<usize> {
    if currency_before(reader, index).is_some() || reader.tokens.folded(index.wrapping_sub(1)) == "+" {
        return None;
    }
    if let Some(end) = time(reader, index) {
        return Some(end);
    }
    let Some(mut date) = date(reader, index).or_else(|| range_start(reader, index)) else {
        return lone_day(reader, index).or_else(|| dotted_time(reader, index));
    };
    if date.start < index {
        extend_month_first(reader, &mut date);
    }
    let mut readings = values(&date);
    if let Some((number, minutes)) = dotted_pair(reader, index).filter(|_| date.end == index + 3) {
        readings.extend([Key::Number(number).plain()].into_iter().chain(minutes.map(|at| Key::Time(at).plain())));
    } else if reader.is_joint(index + 1, &["."]) {
        readings.push(Key::Text(reader.tokens.quote(index..date.end).to_owned()).plain());
    }
    let price = dotted_pair(reader, index).map(|(number, _)| Key::Money(number).plain());
    add(reader, &date, readings).shorthand.extend(price);
    if date.is_sure { Some(date.end) } else { dotted_time(reader, index) }
}

/// Whether this token names the month.
pub fn names_month(tokens: &Tokens, index: usize, month: u32) -> bool {
    phrases!("months").at(tokens, index).is_some_and(|(entry, _)| entry.value.parse() == Ok(month))
}

fn values(date: &Date) -> Vec<Value> {
    date.readings.iter().map(|&(day, month)| Key::Date { day, month }.with(date.year)).collect()
}

fn add<'a>(reader: &'a mut Reader, date: &Date, readings: Vec<Value>) -> &'a mut Mention {
    let mention = reader.add(date.start..date.end, Category::Date, readings);
    mention.is_claim = date.is_sure;
    mention.implied.extend(date.readings.iter().map(|&(day, month)| Key::Day(day).with(Some(month))));
    mention.implied.extend(date.year.map(|year| Key::Number(u128::from(year) * ONE).plain()));
    mention
}

fn date(reader: &Reader, index: usize) -> Option<Date> {
    let mut date = numeric(reader, index).or_else(|| named(reader, index))?;
    date.readings.retain(|(day, month)| (1..=31).contains(day) && (1..=12).contains(month));
    (!date.readings.is_empty()).then_some(date)
}

fn numeric(reader: &Reader, index: usize) -> Option<Date> {
    let tokens = reader.tokens;
    let (first, second) = (reader.digits(index, 4)?, reader.digits(index + 2, 2)?);
    let mark = tokens.folded(index + 1);
    let has_last_dot = mark == "." && tokens.folded(index + 3) == "." && tokens.is_attached(index + 3);
    let is_spaced = has_last_dot && tokens.gap(index + 2) == Gap::Space && !reader.style.has_decimal_point;
    if !reader.is_joint(index + 1, &[".", "/", "-"]) && !is_spaced {
        return None;
    }
    let has_third = reader.is_joint(index + 3, &[mark]) || (has_last_dot && year(reader, index + 4).is_some());
    let end = index + if has_third { 5 } else { 3 };
    if reader.is_joint(end, &[mark]) || (!has_third && (mark == "-" || reader.is_measure(end))) {
        return None;
    }
    let mut date = Date { readings: vec![(first, second)], year: None, start: index, end, is_sure: true };
    if tokens.folded(index).len() > 2 {
        let day = reader.digits(index + 4, 2).filter(|_| has_third && first >= 1000)?;
        return Some(Date { readings: vec![(day, second)], year: Some(first), ..date });
    }
    if mark != "." && (reader.style.has_month_first || second > 12) {
        date.readings.push((second, first));
    }
    let is_led = phrases!("date.before").before(tokens, index).is_some();
    let has_long_month = tokens.folded(index + 2).len() == 2;
    let is_padded = tokens.folded(index).starts_with('0') || tokens.folded(index + 2).starts_with('0');
    // `Python 3.11` and `version 1.2.26` are versions.
    let follows_name = tokens.is_capitalized(index.wrapping_sub(1)) && !tokens.follows_stop(index - 1);
    let is_version = !is_led && (reader.is_labelled(index) || follows_name && !is_padded);
    if has_third {
        let written = reader.digits(index + 4, 4)?;
        let is_short = tokens.folded(index + 4).len() == 2;
        date.year = Some(if is_short { 2000 + written } else { Some(written).filter(|year| *year >= 1000)? });
        date.is_sure = !is_short || mark == "/" || (mark == "." && !is_version);
    } else if mark == "/" {
        date.is_sure = is_led || is_padded || (first > 12) != (second > 12) && second % 10 != 0;
    } else if reader.style.has_decimal_point {
        date.is_sure = is_led && has_long_month && first > 12;
    } else {
        date.is_sure = !is_version && (has_last_dot || has_long_month || is_led);
    }
    Some(date)
}

fn named(reader: &Reader, index: usize) -> Option<Date> {
    let tokens = reader.tokens;
    let (day, after_day, is_ordinal) = day(reader, index)?;
    let dot =
        usize::from(tokens.folded(index.wrapping_sub(1)) == "." && tokens.folded(index.wrapping_sub(2)).len() <= 4);
    let article = usize::from(is_ordinal && phrases!("date.before").before(tokens, index).is_some());
    let month_before = phrases!("months").before(tokens, index - dot.max(article).min(index)).filter(|(_, start)| {
        *start >= reader.taken && !reader.is_measure(after_day) && !reader.is_joint(index + 1, &[",", ".", ":"])
    });
    let is_dash = tokens.folded(after_day) == "-" && (month_before.is_some() || !tokens.is_attached(after_day));
    let filler = phrases!("date.filler").next(tokens, after_day).map(|(_, end)| end).filter(|_| !is_dash);
    let month_after = phrases!("months").next(tokens, filler.unwrap_or(after_day));
    let (entry, month_at, start, end) = match (month_after, month_before) {
        (Some((entry, end)), _) => (entry, end - 1, index, end),
        (_, Some((entry, start))) => (entry, start, start, after_day),
        _ => return None,
    };
    let is_plain_word = phrases!("months.ambiguous").has(tokens, month_at) && !tokens.is_capitalized(month_at);
    let is_written = tokens.is(index, Kind::Digits);
    let is_sure = if start == index {
        // Not `option 2 may work`, nor `the second may work`.
        !is_plain_word || is_written && is_ordinal && filler.is_some()
    } else {
        // Not `in May 15 people came`.
        let is_season = phrases!("date.during").before(tokens, start).is_some();
        (is_written && is_ordinal) || (reader.style.has_month_first && is_written && !is_plain_word && !is_season)
    };
    let is_skipped = matches!(tokens.folded(end), "," | "." | "-") || phrases!("date.filler").has(tokens, end);
    let year_at = end + usize::from(is_skipped);
    let year = year(reader, year_at);
    let end = if year.is_some() { year_at + 1 } else { end };
    Some(Date {
        readings: vec![(day, entry.value.parse().ok()?)],
        year,
        start,
        end,
        is_sure: is_sure || year.is_some(),
    })
}

/// A day of the month, the index after it, and whether it has an ordinal ending.
fn day(reader: &Reader, index: usize) -> Option<(u32, usize, bool)> {
    let tokens = reader.tokens;
    let (day, end) = match reader.digits(index, 2) {
        Some(day) => (day, index + 1),
        None => spelled(tokens, index).and_then(|found| Some((u32::try_from(found.value / ONE).ok()?, found.end)))?,
    };
    let leads_month = || phrases!("months").has(tokens, end + 1) && !phrases!("months.ambiguous").has(tokens, end + 1);
    let is_dot = tokens.folded(end) == "."
        && !reader.is_joint(end, &["."])
        && (!reader.style.has_decimal_point || leads_month());
    let ending = if is_dot { Some(end + 1) } else { phrases!("date.ordinal").at(tokens, end).map(|(_, end)| end) };
    let ending = ending.filter(|_| tokens.is_attached(end));
    (1..=31).contains(&day).then_some((day, ending.unwrap_or(end), ending.is_some()))
}

fn year(reader: &Reader, index: usize) -> Option<u32> {
    let year = reader.digits(index, 4).filter(|year| (1800..2200).contains(year))?;
    (reader.tokens.gap(index) != Gap::Line && !reader.is_measure(index + 1)).then_some(year)
}

/// The first day of `5.–23.7.` or `5 or 6 May`.
fn range_start(reader: &Reader, index: usize) -> Option<Date> {
    let (day, after_day, _) = day(reader, index).filter(|_| reader.tokens.is(index, Kind::Digits))?;
    let (_, next) = phrases!("range").next(reader.tokens, after_day).filter(|_| !reader.is_labelled(index))?;
    let last = date(reader, next).filter(|last| last.start == next && last.is_sure)?;
    let readings: Vec<_> = last.readings.iter().filter(|last| day < last.0).map(|&(_, month)| (day, month)).collect();
    (!readings.is_empty()).then_some(Date { readings, start: index, end: after_day, ..last })
}

/// Adds the first day of `July 5–23`, and moves `date` on to the second.
fn extend_month_first(reader: &mut Reader, date: &mut Date) {
    let (first, month) = date.readings[0];
    let last = phrases!("range").next(reader.tokens, date.end).and_then(|(_, next)| {
        let (last, end, _) =
            day(reader, next).filter(|(last, ..)| *last > first && reader.tokens.is(next, Kind::Digits))?;
        let is_other = reader.is_measure(end) || clock(reader, next).is_some() || reader.is_joint(end, &[",", "."]);
        (!is_other && !phrases!("months").has(reader.tokens, end)).then_some((last, end))
    });
    if let Some((last, end)) = last {
        date.end = end;
        add(reader, date, values(date));
        date.readings = vec![(last, month)];
    }
}

/// `on the 23rd`, but not `on the 3rd floor`.
fn lone_day(reader: &mut Reader, index: usize) -> Option<usize> {
    let tokens = reader.tokens;
    let (day, end, is_ordinal) = day(reader, index).filter(|_| tokens.is(index, Kind::Digits))?;
    let is_named = phrases!("date.day").next(tokens, end).is_some();
    if !is_named && (!is_ordinal || tokens.folded(index + 1) == ".") {
        return None;
    }
    let has_no_noun = !tokens.is(end, Kind::Word)
        || tokens.gap(end) == Gap::Line
        || phrases!("telltale.words").has(tokens, end)
        || phrases!("commitments").has(tokens, end);
    let is_led = phrases!("date.before").before(tokens, index).is_some() || !tokens.quote(index..end).is_ascii();
    let mention = reader.add(index..end, Category::Date, vec![Key::Day(day).plain()]);
    mention.is_claim = is_named || (is_led && has_no_noun);
    Some(end)
}

fn time(reader: &mut Reader, index: usize) -> Option<usize> {
    let (minutes, end) = clock(reader, index)?;
    reader.add(index..end, Category::Time, vec![Key::Time(minutes).plain()]);
    Some(end)
}

/// `14:30`, `klo 14.30`, `2pm` or `14h30`.
fn clock(reader: &Reader, index: usize) -> Option<(u32, usize)> {
    let tokens = reader.tokens;
    let hour = reader.digits(index, 2).filter(|hour| *hour <= 24)?;
    let has_minutes = reader.is_joint(index + 1, &[":", ".", "h"]) && tokens.folded(index + 2).len() == 2;
    let minutes = if has_minutes { reader.digits(index + 2, 2).filter(|minutes| *minutes < 60)? } else { 0 };
    let mut end = index + if has_minutes { 3 } else { 1 };
    end += if reader.is_joint(end, &[":"]) { 2 } else { 0 };
    let suffix = phrases!("time.after").next(tokens, end).filter(|_| !phrases!("months").has(tokens, end + 3));
    let dot = usize::from(tokens.folded(index.wrapping_sub(1)) == ".");
    let lead = phrases!("time.before").before(tokens, index - dot).map(|(entry, _)| entry.value);
    let is_time = (has_minutes && tokens.folded(index + 1) != ".")
        || suffix.is_some()
        || (lead.is_some_and(|lead| has_minutes || lead == "always") && !reader.is_measure(end));
    let is_time = is_time && !reader.is_joint(end, &[".", ","]);
    is_time.then(|| (hour % 12 * 60 + minutes, suffix.map_or(end, |(_, end)| end)))
}

/// A bare `9.30` on a round minute is likelier a time than a figure.
fn dotted_time(reader: &mut Reader, index: usize) -> Option<usize> {
    let (number, minutes) = dotted_pair(reader, index)?;
    let minutes = minutes.filter(|minutes| minutes % 5 == 0 && !reader.is_measure(index + 3))?;
    let mention = reader.add(index..index + 3, Category::Time, vec![Key::Time(minutes).plain()]);
    mention.implied.push(Key::Number(number).plain());
    mention.shorthand.push(Key::Money(number).plain());
    mention.is_claim = false;
    Some(index + 3)
}

/// `14.05` as a decimal number, and as a time if it can be one.
fn dotted_pair(reader: &Reader, index: usize) -> Option<(u128, Option<u32>)> {
    let (first, second) = (reader.digits(index, 2)?, reader.digits(index + 2, 2)?);
    if !reader.is_joint(index + 1, &["."]) || reader.is_joint(index + 3, &["."]) || is_sum(reader.tokens, index + 3) {
        return None;
    }
    let has_two = reader.tokens.folded(index + 2).len() == 2;
    let number = u128::from(first) * ONE + u128::from(second) * ONE / if has_two { 100 } else { 10 };
    Some((number, (has_two && first <= 24 && second < 60).then_some(first % 12 * 60 + second)))
}
