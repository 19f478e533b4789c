//! Edits of a `.yaml` file that leave every other line, comments included, as it was.

use super::{Entry, Item, Value, inline, read_yaml, yaml_settings};
use crate::problem::Report;
use crate::text::normalize_lines;

/// A file that holds a list of records under one key. Values are given as they should be written.
pub struct RecordList<'a> {
    key: &'a str,
    lines: Vec<String>,
    line_end: &'static str,
}

impl<'a> RecordList<'a> {
    /// Fails when the records do not stand one field to a line, which is the only shape that is edited.
    pub fn open(text: &str, key: &'a str) -> Result<Self, String> {
        let lines = normalize_lines(text).lines().map(str::to_owned).collect();
        let list = Self { key, lines, line_end: if text.contains("\r\n") { "\r\n" } else { "\n" } };
        let is_block = |item: &Item| {
            let line = list.lines[item.line - 1].trim_start();
            line.strip_prefix('-').is_some_and(|rest| !rest.trim_start().starts_with('{'))
        };
        if list.items().iter().all(is_block) {
            Ok(list)
        } else {
            Err(format!("`{key}` is written with brackets; write one `key: value` to a line, or edit it by hand"))
        }
    }

    pub fn text(&self) -> String {
        self.lines.iter().flat_map(|line| [line.as_str(), self.line_end]).collect()
    }

    /// The index of the first record whose `key` is `value`, in any letter case.
    pub fn position(&self, key: &str, value: &str) -> Option<usize> {
        let holds = |field: &Entry| field.key == key && field.text().is_ok_and(|it| it.eq_ignore_ascii_case(value));
        self.items().iter().position(|item| fields(item).iter().any(holds))
    }

    pub fn append(&mut self, fields: &[(&str, String)]) {
        let (at, indent) = match (self.header(), self.items().last()) {
            (_, Some(last)) => (last.last_line, indent_of(&self.lines[last.line - 1]).to_owned()),
            (Some(header), None) => {
                self.rewrite(&header, "");
                (header.line, "  ".to_owned())
            }
            (None, None) => {
                let end = yaml_settings(&self.lines.iter().map(String::as_str).collect::<Vec<_>>()).end;
                self.lines.insert(end, format!("{}:", self.key));
                (end + 1, "  ".to_owned())
            }
        };
        let mark = |index: usize| if index == 0 { '-' } else { ' ' };
        let record =
            fields.iter().enumerate().map(|(index, (key, value))| format!("{indent}{} {key}: {value}", mark(index)));
        self.lines.splice(at..at, record);
    }

    pub fn remove(&mut self, index: usize) {
        let items = self.items();
        self.lines.drain(items[index].line - 1..items[index].last_line);
        if let Some(header) = self.header().filter(|_| items.len() == 1) {
            self.rewrite(&header, " []");
        }
    }

    /// Sets one field of a record, or with `None` takes it out.
    pub fn set(&mut self, index: usize, key: &str, value: Option<&str>) {
        let item = &self.items()[index];
        let mut written = fields(item).iter().filter(|field| field.key == key).rev();
        match (value, fields(item).first()) {
            (Some(value), first) => match written.next() {
                Some(field) => self.rewrite(field, &format!(" {value}")),
                None => {
                    let indent = self.lead(first.map_or(item.line, |first| first.line)).replace('-', " ");
                    self.lines.insert(item.last_line, format!("{indent}{key}: {value}"));
                }
            },
            (None, _) => written.for_each(|field| self.remove_field(field, item)),
        }
    }

    /// Takes `value` out of a record's list, and the list too once it is empty.
    pub fn unlist(&mut self, index: usize, key: &str, value: &str) {
        let item = &self.items()[index];
        let Some(field) = fields(item).iter().rfind(|field| field.key == key) else { return };
        let is_it = |text: &str| text.eq_ignore_ascii_case(value);
        let kept: Vec<&str> = field.list().unwrap_or_default().into_iter().filter(|text| !is_it(text)).collect();
        match &field.value {
            _ if kept.is_empty() => self.set(index, key, None),
            Value::List(items) if self.lead(items[0].line).contains('-') && items[0].line > field.line => {
                for item in items.iter().rev().filter(|item| matches!(&item.value, Value::Text(text) if is_it(text))) {
                    self.lines.drain(item.line - 1..item.last_line);
                }
            }
            _ => self.rewrite(field, &format!(" [{}]", kept.join(", "))),
        }
    }

    fn remove_field(&mut self, field: &Entry, item: &Item) {
        // The dash passes to the next field when the first one goes.
        let next = fields(item).iter().find(|next| next.line > field.last_line && next.key != field.key);
        if field.line == item.line && next.is_some() {
            let heir = (field.last_line..self.lines.len()).find(|at| !super::block::is_skipped(&self.lines[*at]));
            if let Some(heir) = heir {
                self.lines[heir] = format!("{}{}", self.lead(field.line), self.lines[heir].trim_start());
            }
        }
        self.lines.drain(field.line - 1..field.last_line);
    }

    /// Replaces an entry's value and keeps its trailing comment.
    fn rewrite(&mut self, entry: &Entry, value: &str) {
        let line = &self.lines[entry.line - 1];
        let (key, rest) = line.split_once(':').unwrap_or((line, ""));
        let comment = &rest[inline::without_comment(rest).len()..];
        let comment = if comment.contains('#') && rest[..rest.len() - comment.len()].matches('"').count() % 2 == 0 {
            comment
        } else {
            ""
        };
        self.lines.splice(entry.line - 1..entry.last_line, [format!("{key}:{value}{comment}")]);
    }

    /// The indent of a line, and its dash if it has one.
    fn lead(&self, line: usize) -> String {
        self.lines[line - 1].chars().take_while(|character| character.is_whitespace() || *character == '-').collect()
    }

    fn header(&self) -> Option<Entry> {
        read_yaml(&self.text(), &mut Report::new("")).into_iter().rfind(|entry| entry.key == self.key)
    }

    fn items(&self) -> Vec<Item> {
        match self.header().map(|header| header.value) {
            Some(Value::List(items)) => items,
            _ => Vec::new(),
        }
    }
}

fn fields(item: &Item) -> &[Entry] {
    match &item.value {
        Value::Map(fields) => fields,
        _ => &[],
    }
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}
