//! What is wrong with a file, and where.

use std::fmt;

use serde::Serialize;

use crate::text::one_line;

const MOST_PROBLEMS_PER_FILE: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    /// The file, or a part of it, is out of use.
    Error,
    /// The file works, though perhaps not as meant.
    Warning,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Problem {
    pub severity: Severity,
    /// Relative to the home.
    pub path: String,
    /// Counted from 1.
    pub line: Option<usize>,
    pub message: String,
}

impl Problem {
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The problem, ended so that another sentence can follow.
    pub fn sentence(&self) -> String {
        format!("{self}{}", if self.message.ends_with(['?', '.']) { "" } else { "." })
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "{}:{line}: {}", self.path, self.message),
            None => write!(formatter, "{}: {}", self.path, self.message),
        }
    }
}

/// Collects the problems of one file while it is read.
#[derive(Debug, Clone)]
pub struct Report {
    path: String,
    problems: Vec<Problem>,
}

impl Report {
    pub fn new(path: &str) -> Self {
        Self { path: path.to_owned(), problems: Vec::new() }
    }

    pub fn error(&mut self, line: impl Into<Option<usize>>, message: impl fmt::Display) {
        self.add(Severity::Error, line, message);
    }

    pub fn warning(&mut self, line: impl Into<Option<usize>>, message: impl fmt::Display) {
        self.add(Severity::Warning, line, message);
    }

    pub fn add(&mut self, severity: Severity, line: impl Into<Option<usize>>, message: impl fmt::Display) {
        let message = one_line(&message.to_string());
        self.problems.push(Problem { severity, path: self.path.clone(), line: line.into(), message });
    }

    /// The file's text. If it has none, the cause is reported.
    pub fn text_of<'a>(&mut self, file: &'a Result<String, Unreadable>) -> Option<&'a str> {
        file.as_deref().map_err(|unreadable| self.error(unreadable.line, &unreadable.cause)).ok()
    }

    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(Problem::is_error)
    }

    /// The problems in line order, those of the whole file last. Of a great many, the first errors are kept.
    pub fn finish(mut self) -> Vec<Problem> {
        self.problems.sort_by_key(|problem| !problem.is_error());
        self.problems.truncate(MOST_PROBLEMS_PER_FILE);
        self.problems.sort_by_key(|problem| problem.line.unwrap_or(usize::MAX));
        self.problems
    }
}

/// Why a file gave no text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unreadable {
    pub line: Option<usize>,
    pub cause: String,
}

impl Unreadable {
    pub fn located(&self, path: &str) -> Problem {
        Problem { severity: Severity::Error, path: path.to_owned(), line: self.line, message: self.cause.clone() }
    }
}

/// The text of a UTF-8 file, or the line of its first stray byte.
pub fn decode(bytes: Vec<u8>) -> Result<String, Unreadable> {
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.iter().filter(|byte| **byte == b'\n').count() + 1;
        Unreadable { line: Some(line), cause: "this is not UTF-8 text; save the file as UTF-8".to_owned() }
    })
}
