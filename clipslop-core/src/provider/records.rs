//! What `providers.yaml` and `roles.yaml` have in common: one list of records.
//!
//! A fault that could hide where text may go is an error, which keeps presses off the cloud. Others are warnings.

use crate::frontmatter::{self, Entry, Value};
use crate::problem::{Report, Severity};
use crate::text::closest;

pub(super) struct Shape {
    pub list: &'static str,
    pub keys: &'static [&'static str],
    /// The keys that decide where text goes.
    pub guarded: &'static [&'static str],
}

pub(super) struct Record {
    pub line: usize,
    pub fields: Vec<Entry>,
}

impl Shape {
    pub fn read(&self, text: &str, report: &mut Report) -> Vec<Record> {
        let mut records = None;
        for entry in frontmatter::read_yaml(text, report) {
            if entry.key != self.list {
                let is_stray = closest(&entry.key, self.guarded.iter().copied().chain([self.list])).is_some()
                    || matches!(entry.value, Value::List(_) | Value::Map(_));
                let severity = if is_stray { Severity::Error } else { Severity::Warning };
                report.add(severity, entry.line, format!("`{}` has no effect outside `{}:`", entry.key, self.list));
            } else if records.is_some() {
                report.error(entry.line, format!("`{}:` stands twice; join the two lists", self.list));
            } else {
                records = Some(self.records(entry, report));
            }
        }
        records.unwrap_or_default()
    }

    fn records(&self, list: Entry, report: &mut Report) -> Vec<Record> {
        let expected = format!("each record of `{}` starts with `- {}: …`", self.list, self.keys[0]);
        let items = match list.value {
            Value::List(items) => items,
            Value::Blank(_) => Vec::new(),
            Value::Text(_) | Value::Map(_) => {
                report.error(list.line, &expected);
                Vec::new()
            }
        };
        let mut records = Vec::new();
        for item in items {
            let Value::Map(fields) = item.value else {
                report.error(item.line, &expected);
                continue;
            };
            if let Some(second) = fields.iter().filter(|field| field.key == self.keys[0]).nth(1) {
                report.error(second.line, format!("a dash is missing: {expected}"));
                continue;
            }
            records.push(Record { line: item.line, fields });
        }
        records
    }

    /// Reports a field that is unknown or has a bad value.
    pub fn reject(&self, field: &Entry, cause: String, report: &mut Report) {
        let is_guarded = closest(&field.key, self.keys.iter().copied()).is_some_and(|key| self.guarded.contains(&key));
        report.add(if is_guarded { Severity::Error } else { Severity::Warning }, field.line, cause);
    }
}

impl Record {
    /// Reads a field that the record cannot do without.
    pub fn require<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Entry) -> Result<T, String>,
        report: &mut Report,
    ) -> Option<T> {
        let Some(field) = self.fields.iter().rfind(|field| field.key == key) else {
            report.error(self.line, format!("this record has no `{key}`"));
            return None;
        };
        read(field).map_err(|cause| report.error(field.line, cause)).ok()
    }
}
