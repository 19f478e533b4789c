//! The machine-checked rules of `core/constraints.md`.

use std::sync::OnceLock;

use fancy_regex::{Expr, Regex, RegexBuilder};

use crate::lexicon::fold;
use crate::problem::Report;
use crate::text::{is_in_word, normalize_lines, one_line, without_comments};

/// Enough for any sane pattern on a long draft, and a few milliseconds for one that explodes.
const BACKTRACK_LIMIT: usize = 200_000;
const QUOTES: [(char, &str); 8] =
    [('"', "\"”"), ('“', "”\""), ('„', "“”\""), ('”', "”"), ('«', "»"), ('‘', "’"), ('\'', "'"), ('`', "`")];

#[derive(Debug, Clone, Default)]
pub struct Constraints {
    rules: Vec<Rule>,
}

impl Constraints {
    /// Reads the `never say` and `never match` bullets. One that cannot work is left out, with a warning.
    pub fn parse(text: &str, report: &mut Report) -> Self {
        let mut rules = Vec::new();
        for (content, line) in without_comments(&normalize_lines(text)).lines().zip(1..) {
            let Some((kind, argument)) = bullet(content) else { continue };
            match Rule::new(line, kind, argument) {
                Ok(rule) => rules.push(rule),
                Err(cause) => report.warning(line, format_args!("this rule is not checked: {cause}")),
            }
        }
        Self { rules }
    }

    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// The rules that `text` does not pass, each with the reason.
    pub fn breaches<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (&'a Rule, Breach<'a>)> {
        let folded = if self.rules.is_empty() { String::new() } else { comparable(text) };
        self.rules.iter().filter_map(move |rule| Some((rule, rule.breach(text, &folded)?)))
    }
}

vocabulary! {
    pub enum RuleKind {
        /// `never say: "…"`
        Phrase = "phrase",
        /// `never match: /…/`
        Regex = "regex",
    }
}

#[derive(Debug, Clone)]
pub struct Rule {
    /// Counted from 1.
    pub line: usize,
    pub kind: RuleKind,
    /// As written between its quotes or slashes.
    pub pattern: String,
    /// The folded phrase, or the regular expression with its flags.
    needle: String,
    compiled: OnceLock<Result<Regex, String>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Breach<'a> {
    Found(&'a str),
    /// The pattern gave no answer, so the text cannot be said to pass.
    Undecided,
}

impl Rule {
    fn new(line: usize, kind: RuleKind, argument: &str) -> Result<Self, String> {
        let (pattern, needle) = match kind {
            RuleKind::Phrase => {
                let phrase = quoted(argument).ok_or("put the phrase in quotes, as in never say: \"circle back\"")?;
                (phrase, comparable(phrase))
            }
            RuleKind::Regex => {
                let (pattern, flags) = slashed(argument).ok_or("put the pattern between slashes, as in /colou?r/")?;
                (pattern, if flags.is_empty() { pattern.to_owned() } else { format!("(?{flags}){pattern}") })
            }
        };
        if pattern.is_empty() || needle.is_empty() {
            return Err("it is empty".to_owned());
        }
        let rule = Self { line, kind, pattern: pattern.to_owned(), needle, compiled: OnceLock::new() };
        if kind == RuleKind::Regex {
            Expr::parse_tree(&rule.needle).map_err(|error| error.to_string())?;
            // Compiling is slow, so it waits for a verdict unless the pattern has a part that only the compiler checks.
            if ["[", "{", "(?<", "\\p", "\\k"].iter().any(|part| pattern.contains(part)) {
                rule.regex().as_ref().map_err(String::clone)?;
            }
        }
        Ok(rule)
    }

    fn regex(&self) -> &Result<Regex, String> {
        let compile = || RegexBuilder::new(&self.needle).backtrack_limit(BACKTRACK_LIMIT).build();
        self.compiled.get_or_init(|| compile().map_err(|error| error.to_string()))
    }

    fn breach<'a>(&'a self, text: &'a str, folded: &str) -> Option<Breach<'a>> {
        match self.kind {
            RuleKind::Phrase => has_whole_words(folded, &self.needle).then_some(Breach::Found(&self.pattern)),
            RuleKind::Regex => match self.regex().as_ref().map(|regex| regex.find(text)) {
                Ok(Ok(found)) => found.map(|found| Breach::Found(found.as_str())),
                _ => Some(Breach::Undecided),
            },
        }
    }
}

fn bullet(line: &str) -> Option<(RuleKind, &str)> {
    let unnumbered = line.trim().trim_start_matches(|character: char| character.is_ascii_digit());
    let (label, argument) = unnumbered.strip_prefix(['-', '*', '+', '•', '–', '—', '.', ')'])?.split_once(':')?;
    match one_line(label).to_lowercase().as_str() {
        "never say" => Some((RuleKind::Phrase, argument.trim())),
        "never match" => Some((RuleKind::Regex, argument.trim())),
        _ => None,
    }
}

fn quoted(argument: &str) -> Option<&str> {
    let (rest, closers) = QUOTES.iter().find_map(|(open, closers)| Some((argument.strip_prefix(*open)?, closers)))?;
    let is_apostrophe = |at: usize, mark: &str| "'’".contains(mark) && rest[at + mark.len()..].starts_with(is_in_word);
    let (end, _) = rest.match_indices(|mark| closers.contains(mark)).find(|(at, mark)| !is_apostrophe(*at, mark))?;
    Some(&rest[..end])
}

/// The pattern between slashes, and those of its flags that change matching.
fn slashed(argument: &str) -> Option<(&str, String)> {
    let rest = argument.trim_start_matches('`').strip_prefix('/')?;
    let (mut is_escaped, mut is_in_class) = (false, false);
    let end = rest.find(|character| {
        match character {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '[' | ']' => is_in_class = character == '[',
            '/' => return !is_in_class,
            _ => {}
        }
        false
    });
    let end = end.or_else(|| rest.rfind('/').filter(|_| is_in_class))?;
    let flags: String = rest[end + 1..].chars().take_while(char::is_ascii_alphabetic).collect();
    Some((&rest[..end], "imsx".chars().filter(|flag| flags.contains(*flag)).collect()))
}

/// Long dashes are kept apart from hyphens, because people ban them.
fn comparable(text: &str) -> String {
    let fold_around = |part: &str| part.split('–').map(fold).collect::<Vec<_>>().join("–");
    one_line(&text.split('—').map(fold_around).collect::<Vec<_>>().join("—"))
}

fn has_whole_words(text: &str, phrase: &str) -> bool {
    let splits_word = |left: &str, right: &str| left.ends_with(is_in_word) && right.starts_with(is_in_word);
    text.match_indices(phrase)
        .any(|(at, _)| !splits_word(&text[..at], phrase) && !splits_word(phrase, &text[at + phrase.len()..]))
}
