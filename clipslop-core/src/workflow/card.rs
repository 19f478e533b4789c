//! One card as its file states it, before inheritance.

use std::sync::Arc;
use std::time::Duration;

use super::library_keys::{self, LibraryKeys};
use super::{Audience, Budget, MAX_PROMPT_TOKENS, Output, When};
use crate::frontmatter::{self, Entry, last_of_each};
use crate::problem::Report;
use crate::text::{one_line, without_comments};

pub const KEYS: &[&str] = &[
    "id", "kind", "mode", "version", "extends", "abstract", "priority", "surface", "summary", "intents", "when",
    "budget", "output",
];
const REQUIRED_KEYS: [&str; 4] = ["id", "kind", "mode", "version"];
const RESERVED_KEYS: [&str; 4] = ["needs", "authorship", "execution", "permissions"];

#[derive(Debug, Clone, Default)]
pub struct Card {
    pub id: String,
    pub id_line: usize,
    /// The parent's id, and the line that names it.
    pub extends: Option<(String, usize)>,
    pub is_abstract: bool,
    pub priority: Option<u8>,
    pub audience: Option<Audience>,
    pub summary: Option<String>,
    pub intents: Option<Vec<String>>,
    /// The conditions, and the line of `when`.
    pub when: Option<(When, usize)>,
    pub budget: Option<Budget>,
    pub output: Option<Output>,
    pub library: LibraryKeys,
    /// Without comments.
    pub body: Arc<str>,
}

impl Card {
    /// Reads as much as it can, so that a broken card still tells its id. It is usable only if no error is reported.
    pub fn parse(text: &str, report: &mut Report) -> Self {
        let Some(document) = frontmatter::read_markdown(text, report) else { return Self::default() };
        let is_well_formed = !report.has_errors();
        let mut card = Self { body: without_comments(&document.body).trim().into(), ..Self::default() };
        for entry in last_of_each(&document.entries) {
            if let Err(cause) = card.read(entry, report) {
                report.error(entry.line, cause);
            }
        }
        // After a bad line, whatever seems to be missing may be on that line.
        if is_well_formed && !report.has_errors() {
            card.report_missing(&document.entries, report);
        }
        card
    }

    fn read(&mut self, entry: &Entry, report: &mut Report) -> Result<(), String> {
        match entry.key.as_str() {
            "id" => (self.id, self.id_line) = (id(entry)?, entry.line),
            "kind" => only(entry, "workflow")?,
            "mode" => only(entry, "direct")?,
            "version" => _ = entry.integer()?,
            "extends" => self.extends = Some((id(entry)?, entry.line)),
            "abstract" => self.is_abstract = entry.boolean()?,
            "priority" => self.priority = Some(entry.integer_in(0..=100)? as u8),
            "surface" => self.audience = Some(entry.choice()?),
            "summary" => self.summary = Some(one_line(entry.text()?)).filter(|summary| !summary.is_empty()),
            "intents" => self.intents = Some(entry.list()?.into_iter().map(str::to_lowercase).collect()),
            "when" => self.when = Some((When::parse(entry.map()?, report), entry.line)),
            "budget" => self.budget = Some(read_limits(entry, report, read_budget)?),
            "output" => self.output = Some(read_limits(entry, report, read_output)?),
            key if RESERVED_KEYS.contains(&key) => report.warning(entry.line, format!("`{key}` has no effect")),
            _ if self.library.read(entry)? => {}
            _ => return Err(entry.unknown(&[KEYS, library_keys::KEYS].concat())),
        }
        Ok(())
    }

    fn report_missing(&self, entries: &[Entry], report: &mut Report) {
        let is_missing = |key: &&str| !entries.iter().any(|entry| entry.key == *key);
        let missing: Vec<&str> = REQUIRED_KEYS.into_iter().filter(is_missing).collect();
        if !missing.is_empty() {
            let example = "a card opens with `id: my.card`, `kind: workflow`, `mode: direct` and `version: 1`";
            report.error(1, format!("missing `{}`; {example}", missing.join("`, `")));
        }
        if let Some((_, line)) = self.when.as_ref().filter(|_| self.summary.is_none() && !self.is_abstract) {
            report.error(*line, "a card with `when` needs a `summary` for its chip");
        }
    }
}

fn id(entry: &Entry) -> Result<String, String> {
    let id = entry.text()?.trim().to_ascii_lowercase();
    let is_allowed = |character: char| character.is_ascii_alphanumeric() || ".-".contains(character);
    if id.starts_with(|first: char| first.is_ascii_alphabetic()) && id.chars().all(is_allowed) {
        Ok(id)
    } else {
        Err(format!("`{}` takes a-z, digits, `.` and `-`, starting with a letter, not `{id}`", entry.key))
    }
}

fn only(entry: &Entry, word: &str) -> Result<(), String> {
    let text = entry.text()?;
    if text.eq_ignore_ascii_case(word) {
        Ok(())
    } else {
        Err(format!("`{}` must be `{word}`, not `{text}`", entry.key))
    }
}

/// A bad limit only warns: cards that hold one work in existing homes.
fn read_limits<T: Default>(
    entry: &Entry,
    report: &mut Report,
    read: fn(&Entry, &mut T) -> Result<(), String>,
) -> Result<T, String> {
    let mut limits = T::default();
    for part in last_of_each(entry.map()?) {
        if let Err(cause) = read(part, &mut limits) {
            report.warning(part.line, format!("ignored in `{}`: {cause}", entry.key));
        }
    }
    Ok(limits)
}

fn read_budget(entry: &Entry, budget: &mut Budget) -> Result<(), String> {
    match entry.key.as_str() {
        "prompt_tokens_total" => {
            budget.prompt_tokens = entry.integer_in(1..=i64::MAX)?.min(MAX_PROMPT_TOKENS as i64) as usize;
        }
        "ms" => {
            let milliseconds = entry.integer_in(0..=86_400_000)?;
            budget.deadline = (milliseconds > 0).then(|| Duration::from_millis(milliseconds as u64));
        }
        _ => return Err(entry.unknown(&["prompt_tokens_total", "ms"])),
    }
    Ok(())
}

fn read_output(entry: &Entry, output: &mut Output) -> Result<(), String> {
    match entry.key.as_str() {
        "lang" => {
            output.language = Some(one_line(entry.text()?)).filter(|it| !it.eq_ignore_ascii_case("match_context"))
        }
        "max_chars" => output.max_chars = Some(entry.integer_in(1..=10_000_000)? as usize),
        "format" => only(entry, "plain")?,
        _ => return Err(entry.unknown(&["lang", "max_chars", "format"])),
    }
    Ok(())
}
