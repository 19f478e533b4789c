//! Results go to stdout and everything else to stderr. No text reaches a terminal with its control characters live.

use std::io::{Write, stderr, stdout};

use clipslop_core::api::Status;
use clipslop_core::text::printable;
use clipslop_core::verify::Warning;
use serde::Serialize;
use serde_json::json;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    Error = 1,
    Held = 3,
    Chips = 4,
    Refused = 5,
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        match status {
            Status::Ready => Self::Done,
            Status::Held => Self::Held,
            Status::Chips => Self::Chips,
            Status::Refused => Self::Refused,
            Status::Error => Self::Error,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Output {
    pub is_json: bool,
}

impl Output {
    /// Prints `report` as JSON, or else what `for_people` returns.
    pub fn result(self, report: &impl Serialize, for_people: impl FnOnce() -> String) -> anyhow::Result<()> {
        let text = if self.is_json { serde_json::to_string(report)? } else { printable(&for_people()) };
        match if text.is_empty() { Ok(()) } else { writeln!(stdout(), "{text}") } {
            // Whoever closed the pipe has read all they want.
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(()),
        }
    }

    pub fn failure(self, message: &str) {
        say(&format!("clipslop: {message}"));
        self.failure_as_json(message);
    }

    pub fn failure_as_json(self, message: &str) {
        let _ = self.result(&json!({"outcome": Status::Error, "message": message}), String::new);
    }

    /// A draft that passed is the result. One that is held goes to stderr, with the cause of each warning.
    pub fn draft(self, report: &impl Serialize, text: &str, warnings: &[Warning]) -> anyhow::Result<()> {
        if !warnings.is_empty() && !self.is_json {
            let draft: Vec<String> = text.trim().lines().map(|line| format!("  │ {line}")).collect();
            let causes: Vec<String> = warnings.iter().map(|warning| format!("  {warning}")).collect();
            say(&format!("Held by the verifier:\n\n{}\n\n{}", draft.join("\n"), causes.join("\n")));
        }
        self.result(report, || if warnings.is_empty() { text.to_owned() } else { String::new() })
    }
}

pub fn say(message: &str) {
    let _ = writeln!(stderr(), "{}", printable(message));
}

pub fn say_notes(notes: &[String]) {
    notes.iter().for_each(|note| say(&format!("note: {note}")));
}

/// Rows with their columns lined up.
pub fn table<const COLUMNS: usize>(rows: &[[String; COLUMNS]]) -> String {
    let width = |column: usize| rows.iter().map(|row| console::measure_text_width(&row[column])).max().unwrap_or(0);
    let widths: [usize; COLUMNS] = std::array::from_fn(width);
    let line = |row: &[String; COLUMNS]| {
        let cells =
            row.iter().zip(widths).map(|(cell, width)| console::pad_str(cell, width, console::Alignment::Left, None));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
