//! Text as words, runs of digits, addresses and symbols, cut in one pass.

use std::ops::Range;

use super::fold_into;
use crate::text::is_cjk;

/// Endings that make a web address without a scheme. Those that also name files (`.md`, `.rs`, `.py`) are left out.
const DOMAIN_ENDINGS: &str = "com org net edu gov info biz io co ai app dev me tv ly gg gl xyz site online shop store \
    cloud tech link page top club example test eu uk us ca au nz ie de at ch fr be nl es pt it se no dk fi ee lv lt cz \
    ru su ua by kz jp cn kr br mx ar nu рф укр";
/// Before any ending but these three, the names below are those of a file or a variable: `config.app`, `env.example`.
const SURE_ENDINGS: [&str; 3] = ["com", "org", "net"];
const CODE_NAMES: &str = "self this config settings options props state user logger log logging console window \
    document process req res request response ctx app env json yaml yml toml ini conf cfg xml js ts py properties \
    dockerfile docker-compose makefile requirements socket";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Digits,
    Email,
    Link,
    Symbol,
}

/// The whitespace before a token.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    None,
    Space,
    Line,
}

struct Token {
    kind: Kind,
    gap: Gap,
    raw: Range<usize>,
    folded: Range<usize>,
}

/// Every accessor takes any index and answers "nothing" out of range, so a reader can look around freely.
pub struct Tokens<'a> {
    text: &'a str,
    /// Each token folded and followed by one space, so that a phrase is a prefix.
    folded: String,
    list: Vec<Token>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut folded = String::with_capacity(text.len() + text.len() / 4);
        let mut list = Vec::with_capacity(text.len() / 5);
        let (mut at, mut gap, mut plain_until) = (0, Gap::Line, 0);
        while let Some(first) = text[at..].chars().next() {
            if first.is_whitespace() || is_invisible(first) {
                let is_break = matches!(first, '\n' | '\r' | '\t' | '\u{2028}' | '\u{2029}');
                gap = gap.max(if is_break { Gap::Line } else { Gap::Space });
                at += first.len_utf8();
                continue;
            }
            let rest = &text[at..];
            let (mut kind, mut length) = match first {
                _ if is_digit(first) => (Kind::Digits, run(rest, is_digit)),
                _ if is_letter(first) => (Kind::Word, run(rest, |next| is_letter(next) || is_invisible(next))),
                _ => (if first.is_alphabetic() { Kind::Word } else { Kind::Symbol }, first.len_utf8()),
            };
            if at >= plain_until && kind != Kind::Symbol && rest[length..].starts_with(goes_on_in_address) {
                let is_dot_file = text[..at]
                    .strip_suffix('.')
                    .is_some_and(|before| !before.ends_with(|last: char| last == '.' || last.is_alphanumeric()));
                match address(rest, is_dot_file) {
                    Ok(found) => (kind, length) = found,
                    Err(examined) => plain_until = at + examined,
                }
            }
            let start = folded.len();
            fold_into(&mut folded, &rest[..length]);
            list.push(Token { kind, gap, raw: at..at + length, folded: start..folded.len() });
            folded.push(' ');
            (at, gap) = (at + length, Gap::None);
        }
        Self { text, folded, list }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn is(&self, index: usize, kind: Kind) -> bool {
        self.list.get(index).is_some_and(|token| token.kind == kind)
    }

    pub fn gap(&self, index: usize) -> Gap {
        self.list.get(index).map_or(Gap::Line, |token| token.gap)
    }

    /// Whether the token touches the one before it.
    pub fn is_attached(&self, index: usize) -> bool {
        self.gap(index) == Gap::None
    }

    pub fn folded(&self, index: usize) -> &str {
        self.list.get(index).map_or("", |token| &self.folded[token.folded.clone()])
    }

    /// The folded tokens from this one on, a space after each.
    pub fn folded_from(&self, index: usize) -> &str {
        self.list.get(index).map_or("", |token| &self.folded[token.folded.start..])
    }

    pub fn raw(&self, index: usize) -> &'a str {
        self.list.get(index).map_or("", |token| &self.text[token.raw.clone()])
    }

    /// The text that these tokens were cut from.
    pub fn quote(&self, range: Range<usize>) -> &'a str {
        match self.list.get(range) {
            Some(tokens @ [first, ..]) => &self.text[first.raw.start..tokens[tokens.len() - 1].raw.end],
            _ => "",
        }
    }

    pub fn is_capitalized(&self, index: usize) -> bool {
        self.is(index, Kind::Word) && self.raw(index).starts_with(char::is_uppercase)
    }

    /// Whether a line or a sentence ends just before this token. The dot of `15. März` ends none.
    pub fn follows_stop(&self, index: usize) -> bool {
        let is_ordinal = || self.is(index.wrapping_sub(2), Kind::Digits) && self.folded(index - 2).len() <= 2;
        match (self.gap(index), self.raw(index.wrapping_sub(1))) {
            (Gap::Line, _) | (_, "。" | "！" | "？") | (Gap::Space, "!" | "?" | "…") => true,
            (Gap::Space, ".") => !self.raw(index).starts_with(char::is_lowercase) && !is_ordinal(),
            _ => false,
        }
    }

    /// The tokens split before each index that `starts_part` accepts.
    pub fn split(&self, starts_part: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
        let starts = (0..self.len()).filter(|index| *index == 0 || starts_part(*index));
        let bounds: Vec<usize> = starts.chain([self.len()]).collect();
        bounds.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }

    /// For each token, whether it stands between backticks.
    pub fn code_mask(&self) -> Vec<bool> {
        let mut mask = vec![false; self.len()];
        let mut opened = None;
        for index in 0..self.len() {
            let ends_ticks = self.raw(index) == "`" && !(self.raw(index + 1) == "`" && self.is_attached(index + 1));
            if ends_ticks {
                match opened.take() {
                    Some(start) => mask[start..index].fill(true),
                    None => opened = Some(index),
                }
            }
        }
        mask
    }
}

fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|character| !belongs(character)).unwrap_or(text.len())
}

fn is_digit(character: char) -> bool {
    matches!(character, '0'..='9' | '０'..='９')
}

fn is_letter(character: char) -> bool {
    match character {
        '\0'..='\x7F' => character.is_ascii_alphabetic(),
        'А'..='я' | '\u{300}'..='\u{36F}' => true,
        _ => character.is_alphabetic() && !is_cjk(character),
    }
}

fn is_invisible(character: char) -> bool {
    matches!(character, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}' | '\u{FEFF}')
}

fn goes_on_in_address(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '.' | '@' | ':' | '-' | '_' | '+' | '\'')
}

/// The email or web address that opens `text`, or else how many bytes are known to hold none.
fn address(text: &str, is_dot_file: bool) -> Result<(Kind, usize), usize> {
    let in_host = |character| is_letter(character) || matches!(character, '0'..='9' | '.' | '-');
    let host_of = |text: &'_ str| text[..run(text, in_host)].trim_end_matches(['.', '-']).len();
    let head = run(text, |character| in_host(character) || matches!(character, '_' | '+'));
    if let Some(domain) = text[head..].strip_prefix('@') {
        let domain = &domain[..host_of(domain)];
        let is_email = domain.rsplit_once('.').is_some_and(|(_, ending)| ending.starts_with(is_letter));
        return if is_email { Ok((Kind::Email, head + 1 + domain.len())) } else { Err(head) };
    }
    let host = &text[..host_of(text)];
    let is_known = |ending| DOMAIN_ENDINGS.split(' ').any(|known| known == ending);
    let is_bare_host = !host.contains("..")
        && host.rsplit_once('.').is_some_and(|(name, ending)| name.starts_with("www.") || is_known(ending))
        && !text[host.len()..].starts_with(['(', '_']);
    if text[head..].starts_with("://") || (is_bare_host && text[host.len()..].starts_with(['/', '?', '#'])) {
        let ends_link = |next: char| next.is_whitespace() || is_cjk(next) || "<>\"`[]|«»“”".contains(next);
        let link = &text[..run(text, |next| !ends_link(next))];
        Ok((Kind::Link, link.trim_end_matches(|last: char| !last.is_alphanumeric() && !"/=".contains(last)).len()))
    } else if is_bare_host && !is_file_or_variable(host, is_dot_file) {
        Ok((Kind::Link, host.len()))
    } else {
        Err(head)
    }
}

fn is_file_or_variable(host: &str, is_dot_file: bool) -> bool {
    let mut labels = host.rsplit('.');
    let (ending, name) = (labels.next().unwrap_or_default(), labels.next().unwrap_or_default());
    let is_code_name = || CODE_NAMES.split(' ').any(|known| known.eq_ignore_ascii_case(name));
    !SURE_ENDINGS.contains(&ending) && !host.starts_with("www.") && (is_dot_file || is_code_name())
}
