//! Values that name something: addresses, IBANs, phone and card numbers, codes.

use super::quantity::{currency_before, grouped, is_sum};
use super::value::{Category, Key, ONE, Reader, Value};
use crate::lexicon::{Gap, Kind, Tokens, phrases};

const IBAN_LENGTHS: &str = "at20 be16 ch21 cz24 de22 dk18 ee20 es24 fi18 fr27 gb22 ie22 it27 lt20 lu20 lv21 nl18 no15 \
    pl28 pt25 se24 ua29";
const SHORTEST_IBAN: usize = 15;
const LONGEST_IBAN: usize = 34;
const SHORTEST_WALLET: usize = 26;
const FEWEST_PHONE_DIGITS: usize = 7;
/// How many tokens ahead of a number a word such as `call` still says what it is.
const CUE_REACH: usize = 10;
/// The same for a label such as `order`, and for a cue that follows the number.
const LABEL_REACH: usize = 4;

pub fn address(reader: &mut Reader, index: usize) -> Option<usize> {
    let written = reader.tokens.raw(index);
    // Accents are kept: a domain with one is another domain.
    if reader.tokens.is(index, Kind::Email) {
        let address = written.to_lowercase();
        let host = text(address.rsplit('@').next()?);
        reader.add(index..index + 1, Category::Email, vec![text(&address)]).implied.push(host);
    } else if reader.tokens.is(index, Kind::Link) {
        let link =
            written.split_once("://").filter(|(scheme, _)| !scheme.contains('/')).map_or(written, |(_, rest)| rest);
        let (host, path) = link.split_at(link.find(['/', '?', '#']).unwrap_or(link.len()));
        let host = host.to_lowercase();
        let host = host.trim_start_matches("www.");
        let on_host = |path: &str| text(&format!("{host}{}", path.trim_end_matches('/')));
        let mention = reader.add(index..index + 1, Category::Link, vec![on_host(path)]);
        mention.implied = vec![text(host), on_host(path.split(['?', '#']).next()?)];
        // `/pull/2291` vouches for `#2291`.
        mention.implied.extend(path.split(|character: char| !character.is_ascii_digit()).filter_map(number));
    } else {
        return None;
    }
    Some(index + 1)
}

/// The check digits are not tested: an invented IBAN must be recognised to be held.
pub fn iban(reader: &mut Reader, index: usize) -> Option<usize> {
    let tokens = reader.tokens;
    let country = tokens.folded(index);
    if country.len() != 2 || !tokens.is(index + 1, Kind::Digits) || !country.is_ascii() {
        return None;
    }
    let length = IBAN_LENGTHS.split(' ').find_map(|row| row.strip_prefix(country)?.parse().ok());
    let is_apart = !tokens.is_attached(index + 1);
    if is_apart && (length.is_none() || !is_upper_case(tokens.raw(index))) {
        return None;
    }
    let (mut account, mut end) = (country.to_owned(), index + 1);
    while account.len() <= LONGEST_IBAN {
        let next =
            end + usize::from(tokens.folded(end) == "-" && tokens.is_attached(end) && tokens.is_attached(end + 1));
        let part = tokens.folded(next);
        let is_alphanumeric = !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let is_bank_code = part.len() <= 4 && (account.len() == 4 || is_upper_case(tokens.raw(next)));
        let continues = match tokens.gap(end) {
            Gap::None => true,
            Gap::Space => {
                account.len() < length.unwrap_or(LONGEST_IBAN) && (tokens.is(next, Kind::Digits) || is_bank_code)
            }
            Gap::Line => false,
        };
        if !is_alphanumeric || !continues {
            break;
        }
        account += part;
        end = next + 1;
    }
    if !(SHORTEST_IBAN..=LONGEST_IBAN).contains(&account.len())
        || account.bytes().filter(u8::is_ascii_digit).count() < 10
    {
        return None;
    }
    let mention = reader.add(index..end, Category::Iban, vec![text(&account)]);
    mention.implied.extend(number(&account[account.len() - 4..]));
    Some(end)
}

/// A booking code such as `XK7Q2P`, a voucher such as `SAVE20`, a commit hash or a crypto wallet.
pub fn code(reader: &mut Reader, index: usize) -> Option<usize> {
    let tokens = reader.tokens;
    let is_part = |at: usize| (tokens.is(at, Kind::Word) || tokens.is(at, Kind::Digits)) && tokens.raw(at).is_ascii();
    let continues = |at: usize| tokens.is_attached(at) && is_part(at);
    if !continues(index + 1) || !is_part(index) || (tokens.is_attached(index) && is_part(index - 1)) {
        return None;
    }
    let end = (index + 1..).find(|at| !continues(*at))?;
    let written = tokens.quote(index..end);
    let is_hash = written.len() >= 7 && written.bytes().all(|byte| byte.is_ascii_hexdigit()) && end - index > 2;
    let is_voucher = tokens.is(index, Kind::Word) && !phrases!("currencies").has(tokens, index);
    if written.len() < 6 || !(end - index > 2 || is_voucher) {
        return None;
    }
    let code = written.to_ascii_lowercase();
    let is_wallet = code.len() >= SHORTEST_WALLET && (code.starts_with("0x") || !is_hash && end - index > 4);
    let is_code = is_hash || is_wallet || (is_upper_case(written) && !phrases!("months").within(tokens, index..end));
    let mention = reader.add(index..end, if is_wallet { Category::Contact } else { Category::Code }, vec![text(&code)]);
    mention.is_claim = is_code;
    mention.implied.extend((7..code.len().min(13)).filter(|_| is_hash).map(|length| text(&code[..length])));
    mention.implied.extend((index..end).filter_map(|at| number(tokens.folded(at))));
    // In lower case it may be `may15` or `10x200cm`, which the other readers take.
    is_code.then_some(end)
}

/// A phone, card, account or order number, or a version such as `1.84.0`.
pub fn digit_groups(reader: &mut Reader, index: usize) -> Option<usize> {
    let tokens = reader.tokens;
    let (groups, end) = groups(reader, index);
    let digits = groups.concat();
    let (_, thousands_end, separator) = grouped(reader, index);
    let is_thousands = thousands_end >= end && groups.len() > 1;
    let is_short = digits.len() < FEWEST_PHONE_DIGITS;
    let is_dotted = groups.len() > 2 && tokens.folded(index + 1) == "." && !is_thousands;
    if is_dotted && (digits.len() < 9 || groups.len() == 4) {
        reader.add(index..end, Category::Code, vec![text(tokens.quote(index..end))]).implied =
            vec![text(tokens.quote(index..index + 3))];
        return Some(end);
    }
    let is_decimal = reader.is_joint(end, &[".", ","]) || (groups.len() == 2 && tokens.folded(index + 1) == ".");
    if is_short || is_decimal || is_sum(tokens, end) || currency_before(reader, index).is_some() {
        return None;
    }
    let lead = if tokens.is_attached(index) { tokens.folded(index - 1) } else { "" };
    let has_brackets = (index..end).any(|at| tokens.folded(at) == ")");
    let is_dialled = lead == "+" || has_brackets || digits.starts_with('0');
    let nearby = index.saturating_sub(CUE_REACH)..(end + LABEL_REACH).min(tokens.len());
    let has_cue = phrases!("contact").within(tokens, nearby);
    let is_round = separator != " " || digits.len() < 9 || digits.ends_with("000") || reader.is_measure(end);
    if is_thousands && is_round && lead != "+" {
        return None;
    }
    let follows_cue = phrases!("contact").within(tokens, index.saturating_sub(2)..index);
    let is_reference = !follows_cue && phrases!("references").within(tokens, index.saturating_sub(LABEL_REACH)..index);
    let has_shape = match groups.len() {
        1 => matches!((digits.len(), &digits[..1]), (11, "7" | "8") | (16 | 20, _)),
        2 => false,
        _ => digits.len() >= 9,
    };
    let is_contact = lead == "+" || (!is_reference && (is_dialled || has_cue || has_shape));
    let start = index - usize::from(lead == "+" || (lead == "(" && has_brackets));
    let category = if is_contact { Category::Contact } else { Category::Number };
    let mention = reader.add(start..end, category, phone(&digits, lead == "+"));
    mention.readings.extend(number(&digits));
    mention.implied.extend(number(&digits[digits.len() - 4..]));
    if groups.len() == 1 && !is_dialled {
        mention.shorthand.extend(millionths(&digits).map(|value| Key::Money(value).plain()));
    }
    if !is_dialled && (groups.len() == 2 || !is_contact) {
        mention.implied.extend(groups.iter().filter_map(|group| number(group)));
    }
    // `2019–2023` is two numbers.
    let is_one_number = || is_dialled || follows_cue || (has_cue && groups[0].len() != groups[1].len());
    let is_pair = groups.len() == 2 && !is_one_number();
    mention.is_claim = !is_pair;
    (!is_pair).then_some(end)
}

/// Runs of digits with the separators of a phone number between them, and the index after the last.
fn groups<'a>(reader: &Reader<'a>, index: usize) -> (Vec<&'a str>, usize) {
    let tokens: &'a Tokens = reader.tokens;
    let (mut groups, mut end) = (vec![tokens.folded(index)], index + 1);
    let is_dotted = reader.is_joint(end, &["."]);
    let is_area_code = groups[0].starts_with('0');
    while groups.iter().map(|group| group.len()).sum::<usize>() < LONGEST_IBAN {
        let Some(next) = (end..end + 3).find(|at| tokens.is(*at, Kind::Digits)) else { break };
        let is_joined = match (
            &tokens.folded_from(end)[..tokens.folded_from(end).len() - tokens.folded_from(next).len()],
            is_dotted,
        ) {
            (_, true) => reader.is_joint(end, &["."]),
            ("" | ") " | ") - ", _) => true,
            ("( ", _) => tokens.folded(next + 1) == ")" && groups.len() == 1,
            ("- " | "/ ", _) if is_area_code && groups.len() == 1 => true,
            _ => reader.is_joint(end, &["-"]),
        };
        let is_other_value = next == end
            && (groups.len() > 1 || groups[0].len() >= FEWEST_PHONE_DIGITS)
            && (reader.is_joint(next + 1, &[":", "."])
                || phrases!("months").has(tokens, next + 1)
                || is_count(reader, next));
        if !is_joined || is_other_value || (end..=next).any(|at| tokens.gap(at) == Gap::Line) {
            break;
        }
        // The `(0)` of `+44 (0)20` is not dialled from abroad.
        if (tokens.folded(end), tokens.folded(next)) != ("(", "0") {
            groups.push(tokens.folded(next));
        }
        end = next + 1;
    }
    (groups, end)
}

/// The `15` of `040 555 0173 15 min`.
fn is_count(reader: &Reader, index: usize) -> bool {
    reader.tokens.folded(index).len() < 3 && reader.is_measure(index + 1)
}

/// The national number, with its country code where one is written.
fn phone(digits: &str, has_plus: bool) -> Vec<Value> {
    let national =
        |number: &str, country| Key::Digits(number.strip_prefix('0').unwrap_or(number).to_owned()).with(country);
    let international = if has_plus { Some(digits) } else { digits.strip_prefix("00").filter(|rest| rest.len() >= 9) };
    match (international, digits.split_at(1)) {
        (Some(whole), _) => {
            let (country, number) = whole.split_at(country_code_length(whole));
            vec![national(number, Some(country)), national(whole, None)]
        }
        (None, ("7" | "8", number)) if number.len() == 10 => vec![national(number, Some("7"))],
        (None, ("1", number)) if number.len() == 10 => vec![national(number, Some("1"))],
        _ => vec![national(digits, None)],
    }
}

/// By the zones of ITU-T E.164.
fn country_code_length(digits: &str) -> usize {
    match digits[..2].parse().unwrap_or(0) {
        10..=19 | 70..=79 => 1,
        20 | 27 | 30..=34 | 36 | 39..=41 | 43..=49 | 51..=58 | 60..=66 | 81 | 82 | 84 | 86 | 90..=95 | 98 => 2,
        _ => 3,
    }
}

fn is_upper_case(text: &str) -> bool {
    !text.contains(char::is_lowercase)
}

fn text(text: &str) -> Value {
    Key::Text(text.to_owned()).plain()
}

fn millionths(digits: &str) -> Option<u128> {
    digits.parse::<u128>().ok()?.checked_mul(ONE)
}

fn number(digits: &str) -> Option<Value> {
    Some(Key::Number(millionths(digits)?).plain())
}
