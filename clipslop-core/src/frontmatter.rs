//! The reader for card frontmatter and for the `.yaml` files.
//!
//! It takes everyday YAML, and also the looser dialect of existing homes: every scalar is text, an unknown escape
//! keeps its backslash, indentation may be ragged and a key may repeat. A bad line is reported and reading goes on.

mod block;
pub mod edit;
mod inline;

use std::str::FromStr;

use strum::VariantNames;

use crate::problem::Report;
use crate::text::{closest, normalize_lines};

const FENCE: &str = "---";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Value {
    Text(String),
    List(Vec<Item>),
    /// In file order, repeated keys included.
    Map(Vec<Entry>),
    /// Nothing follows the colon but, perhaps, this `#` remark. Where text is wanted, the remark is that text.
    Blank(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    /// In lower case.
    pub key: String,
    pub line: usize,
    pub last_line: usize,
    pub value: Value,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Item {
    pub line: usize,
    pub last_line: usize,
    pub value: Value,
}

/// A markdown file: its frontmatter and its trimmed body.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Document {
    pub entries: Vec<Entry>,
    pub body: String,
}

/// Reads a markdown file, which must open with a fenced block.
pub fn read_markdown(text: &str, report: &mut Report) -> Option<Document> {
    let text = normalize_lines(text);
    let lines: Vec<&str> = text.lines().collect();
    let open = lines.iter().position(|line| !line.trim().is_empty()).unwrap_or(0);
    if !lines.get(open).is_some_and(|line| is_fence(line)) {
        report.error(open + 1, "the file must start with a `---` line, then its settings, then another `---`");
        return None;
    }
    let Some(close) = next_fence(&lines, open + 1) else {
        report.error(open + 1, "the settings that start here need a closing `---` line");
        return None;
    };
    let entries = block::read(&lines[open + 1..close], open + 2, report);
    Some(Document { entries, body: lines[close + 1..].join("\n").trim().to_owned() })
}

/// Reads a `.yaml` file, with or without fences.
pub fn read_yaml(text: &str, report: &mut Report) -> Vec<Entry> {
    let text = normalize_lines(text);
    let lines: Vec<&str> = text.lines().collect();
    let settings = yaml_settings(&lines);
    for (index, line) in lines.iter().enumerate().skip(settings.end) {
        if block::looks_like_setting(line) {
            report.error(index + 1, "this is below the closing `---`, where it has no effect; move it above");
            break;
        }
    }
    block::read(&lines[settings.clone()], settings.start + 1, report)
}

/// The indexes of the lines of a `.yaml` file that lie between its fences.
fn yaml_settings(lines: &[&str]) -> std::ops::Range<usize> {
    let first = lines.iter().position(|line| !block::is_skipped(line));
    let start = first.filter(|first| is_fence(lines[*first])).map_or(0, |open| open + 1);
    start..next_fence(lines, start).unwrap_or(lines.len())
}

fn is_fence(line: &str) -> bool {
    line.trim() == FENCE
}

fn next_fence(lines: &[&str], from: usize) -> Option<usize> {
    (from..lines.len()).find(|index| is_fence(lines[*index]))
}

/// `text` as a double-quoted value that this reader and any YAML library read alike.
pub fn quoted(text: &str) -> String {
    let mut written = String::from('"');
    for character in text.chars() {
        match character {
            '\\' | '"' => written.extend(['\\', character]),
            '\n' => written.push_str("\\n"),
            '\t' => written.push_str("\\t"),
            // The two readers share no spelling for these.
            '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}' => written.push(' '),
            _ if character.is_control() => written.push(' '),
            _ => written.push(character),
        }
    }
    written + "\""
}

/// The entries that count: of a repeated key, the last.
pub fn last_of_each(entries: &[Entry]) -> impl Iterator<Item = &Entry> {
    let mut seen = std::collections::HashSet::new();
    let last: Vec<&Entry> = entries.iter().rev().filter(|entry| seen.insert(entry.key.as_str())).collect();
    last.into_iter().rev()
}

/// Each conversion fails with a sentence that names the key and what it takes.
impl Entry {
    pub fn text(&self) -> Result<&str, String> {
        match &self.value {
            Value::Text(text) => Ok(text),
            Value::Blank(remark) if !remark.is_empty() => Ok(remark),
            Value::Blank(_) => Err(format!("`{}` has no value", self.key)),
            Value::List(_) | Value::Map(_) => Err(format!("`{}` takes one value; quote it if it is text", self.key)),
        }
    }

    pub fn integer(&self) -> Result<i64, String> {
        let text = self.text()?;
        text.trim().parse().map_err(|_| format!("`{}` takes a whole number, not `{text}`", self.key))
    }

    pub fn integer_in(&self, range: std::ops::RangeInclusive<i64>) -> Result<i64, String> {
        let number = self.integer()?;
        match (range.contains(&number), range.start(), range.end()) {
            (true, ..) => Ok(number),
            (_, least, &i64::MAX) => Err(format!("`{}` must be {least} or more, not {number}", self.key)),
            (_, least, most) => Err(format!("`{}` must be from {least} to {most}, not {number}", self.key)),
        }
    }

    pub fn boolean(&self) -> Result<bool, String> {
        match self.text()?.to_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Ok(true),
            "false" | "no" | "off" | "0" => Ok(false),
            other => Err(format!("`{}` takes true or false, not `{other}`", self.key)),
        }
    }

    /// The items of a list. One bare value is a list of one.
    pub fn list(&self) -> Result<Vec<&str>, String> {
        match &self.value {
            Value::Text(text) => Ok(vec![text]),
            Value::Blank(_) => Ok(Vec::new()),
            Value::List(items) => items
                .iter()
                .map(|item| match &item.value {
                    Value::Text(text) => Ok(text.as_str()),
                    _ => Err(format!("each item of `{}` must be one plain value (see line {})", self.key, item.line)),
                })
                .collect(),
            Value::Map(_) => Err(format!("`{0}` takes a list, such as `{0}: [a, b]`", self.key)),
        }
    }

    pub fn map(&self) -> Result<&[Entry], String> {
        match &self.value {
            Value::Map(entries) => Ok(entries),
            _ => Err(format!("`{}` takes indented `key: value` lines or `{{key: value}}`", self.key)),
        }
    }

    pub fn choice<T: FromStr + VariantNames>(&self) -> Result<T, String> {
        self.one_of(self.text()?)
    }

    pub fn choices<T: FromStr + VariantNames>(&self) -> Result<Vec<T>, String> {
        self.list()?.into_iter().map(|text| self.one_of(text)).collect()
    }

    fn one_of<T: FromStr + VariantNames>(&self, text: &str) -> Result<T, String> {
        text.trim().parse().map_err(|_| format!("`{}` takes {}, not `{text}`", self.key, T::VARIANTS.join(", ")))
    }

    /// Says that the key is none of `known`, and which it may be a misspelling of.
    pub fn unknown(&self, known: &[&str]) -> String {
        match closest(&self.key, known.iter().copied()) {
            Some(meant) => format!("unknown key `{}`; did you mean `{meant}`?", self.key),
            None => format!("unknown key `{}`", self.key),
        }
    }
}
