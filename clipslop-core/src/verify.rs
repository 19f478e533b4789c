//! The checks that a draft passes before it is pasted. They are plain code: no model is asked.

mod calendar;
mod capitals;
mod chrome;
mod commitment;
mod context;
mod grounding;
mod identifier;
mod inflection;
mod language;
mod names;
mod prose;
mod quantity;
mod request;
mod unfinished;
mod value;

use std::fmt;

use serde::Serialize;

use crate::constraints::{Breach, Constraints};
use crate::lexicon::Tokens;
use crate::text::{one_line, visible_len};
pub use language::{language_name, warm_up};

const LONGEST_QUOTE: usize = 80;

/// Why `text` should not be pasted unseen. No warning means that it passes.
pub fn verify(text: &str, evidence: &Evidence, rules: &Rules) -> Vec<Warning> {
    let draft = Tokens::new(text);
    let mut warnings = Vec::from_iter(language::check(&draft, evidence, rules.language));
    warnings.extend(length(text, rules.max_chars));
    warnings.extend(constraints(text, rules.constraints));
    let context = context::Context::new(evidence, value::Style::of(prose::likely_language(&draft)));
    warnings.extend(grounding::check(&draft, &context));
    warnings.extend(names::check(&draft, &context));
    warnings.extend(unfinished::refusal(&draft, &context));
    warnings.extend(unfinished::blanks(&draft, &context));
    warnings
}

/// What the draft may draw on.
#[derive(Debug, Clone, Default)]
pub struct Evidence<'a> {
    /// The core files without their comments, and the workflow's body.
    pub trusted: Vec<&'a str>,
    /// The person's own words in the field, a newline between parts.
    pub own_text: &'a str,
    /// Trusted. In an editable field it is also within `own_text`.
    pub selection: &'a str,
    pub hint: &'a str,
    /// Untrusted: the screen text before the field, that after it, and mail quoted in it.
    pub conversation: Vec<&'a str>,
    /// Untrusted, and no sign of the conversation's language.
    pub window_title: &'a str,
}

#[derive(Debug, Clone, Copy)]
pub struct Rules<'a> {
    /// A card's fixed code, such as `fi` or `pt-BR`. None asks for the language of the context.
    pub language: Option<&'a str>,
    pub max_chars: usize,
    pub constraints: &'a Constraints,
}

vocabulary! {
    pub enum Check {
        Language = "language",
        Length = "length",
        Constraints = "constraints",
        /// A value or a name that the context does not hold.
        Concreteness = "concreteness",
        /// Something to act on that only other people's text holds.
        ActionableUngrounded = "actionableUngrounded",
        /// The model answered for itself instead of writing the text.
        Refusal = "refusal",
        /// A blank such as `[Name]`.
        UnfilledBlank = "unfilledBlank",
        /// The draft holds a section title of the prompt.
        PromptEcho = "promptEcho",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Warning {
    pub check: Check,
    pub message: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.check, self.message)
    }
}

fn length(text: &str, limit: usize) -> Option<Warning> {
    let length = (text.len() > limit).then(|| visible_len(text.trim())).filter(|length| *length > limit)?;
    let message = format!("The draft has {length} characters, and this workflow allows {limit}.");
    Some(Warning { check: Check::Length, message })
}

fn constraints<'a>(text: &'a str, constraints: &'a Constraints) -> impl Iterator<Item = Warning> {
    constraints.breaches(text).map(|(rule, breach)| {
        let place = format!("your rule on line {} of constraints.md", rule.line);
        let message = match breach {
            Breach::Found(found) => format!("{} breaks {place}.", quoted(found)),
            Breach::Undecided => format!("The draft could not be checked against {place}; simplify its pattern."),
        };
        Warning { check: Check::Constraints, message }
    })
}

/// A part of the draft as a warning shows it.
fn quoted(part: &str) -> String {
    let part = one_line(part);
    match part.char_indices().nth(LONGEST_QUOTE) {
        Some((cut, _)) => format!("“{}…”", &part[..cut]),
        None => format!("“{part}”"),
    }
}
