//! The line structure of a settings block: entries, list items and what is indented under them.

use super::{Entry, Item, Value, inline};
use crate::problem::Report;

const MAX_DEPTH: usize = 16;
const MAX_WRAPPED_LINES: usize = 10_000;

pub(super) fn read(lines: &[&str], first_number: usize, report: &mut Report) -> Vec<Entry> {
    let lines = lines.iter().zip(first_number..).map(|(raw, number)| Line::new(raw, number)).collect();
    Reader { lines, next: 0, last_line: 0, depth: 0, report }.entries(None, false)
}

pub(super) fn is_skipped(line: &str) -> bool {
    let line = line.trim_start();
    // A code fence comes along when settings are copied from a web page or a chat.
    line.is_empty() || line.starts_with('#') || line.starts_with("```")
}

/// Tells a setting, even a mistyped one, from a remark such as `Note: tuned for my laptop`.
pub(super) fn looks_like_setting(raw: &str) -> bool {
    let line = Line::new(raw, 0);
    let is_assignment = line.text.split_once([':', '=', '[']).is_some_and(|(key, value)| {
        let is_remark =
            key.starts_with(char::is_uppercase) && value.split_whitespace().count() > 2 && !value.contains('[');
        key.split_whitespace().count() <= 2 && !is_remark
    });
    let opens_like_key = line.text.split_whitespace().next().is_some_and(|word| word.contains('_'));
    !is_skipped(raw) && (line.item().is_some() || is_assignment || opens_like_key)
}

#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    indent: usize,
    opens_with_tab: bool,
    text: &'a str,
}

impl<'a> Line<'a> {
    fn new(raw: &'a str, number: usize) -> Self {
        let width = |blank: char| if blank == '\t' { 4 } else { 1 };
        let indent = raw.chars().take_while(|character| character.is_whitespace()).map(width).sum();
        Self { number, indent, opens_with_tab: raw.starts_with('\t'), text: raw.trim() }
    }

    /// What follows the dash of a list item.
    fn item(&self) -> Option<&'a str> {
        self.text.strip_prefix('-').filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace))
    }

    /// The key, and what follows its colon.
    fn entry(&self) -> Option<(&'a str, &'a str)> {
        let (key, rest) = self.text.split_once(':')?;
        Some((inline::key(key)?, rest))
    }
}

struct Reader<'a, 'r> {
    lines: Vec<Line<'a>>,
    next: usize,
    last_line: usize,
    depth: usize,
    report: &'r mut Report,
}

impl<'a> Reader<'a, '_> {
    fn peek(&mut self) -> Option<Line<'a>> {
        self.next += self.lines[self.next..].iter().take_while(|line| is_skipped(line.text)).count();
        self.lines.get(self.next).copied()
    }

    fn take(&mut self) {
        self.last_line = self.lines[self.next].number;
        self.next += 1;
    }

    /// The entries that are indented further than `parent`. They need not line up.
    fn entries(&mut self, parent: Option<usize>, is_record: bool) -> Vec<Entry> {
        let mut entries = Vec::new();
        let tab_ends_block = !is_record && self.peek().is_some_and(|line| !line.opens_with_tab);
        while let Some(line) = self.peek() {
            // In existing homes a tab before a key is no indent, so it ends a map made with spaces.
            if parent.is_some_and(|parent| line.indent <= parent || (line.opens_with_tab && tab_ends_block)) {
                break;
            }
            self.take();
            let Some((key, rest)) = line.entry() else {
                let cause = match line.item() {
                    Some(_) => "a list item belongs under a `key:` line that has no value of its own",
                    None => "expected `key: value`, with a colon after the key",
                };
                self.report.error(line.number, cause);
                continue;
            };
            if let Some(value) = self.value(line, rest) {
                entries.push(Entry { key: key.to_lowercase(), line: line.number, last_line: self.last_line, value });
            }
        }
        entries
    }

    fn value(&mut self, line: Line<'a>, rest: &'a str) -> Option<Value> {
        let rest = rest.trim();
        if rest.is_empty() || rest.starts_with('#') {
            return Some(self.nested(line).unwrap_or_else(|| Value::Blank(rest.to_owned())));
        }
        if let Some(text) = self.block_text(line, rest) {
            return Some(Value::Text(text));
        }
        self.inline_value(line, rest)
    }

    fn nested(&mut self, header: Line<'a>) -> Option<Value> {
        let first = self.peek()?;
        let is_list = first.item().is_some() && first.indent >= header.indent;
        if !is_list && first.indent <= header.indent {
            return None;
        }
        if self.depth == MAX_DEPTH {
            self.report.error(first.number, "this is nested too deeply");
            return None;
        }
        self.depth += 1;
        let value = if is_list {
            Some(Value::List(self.items(header.indent)))
        } else if first.text.starts_with(['[', '{']) {
            self.take();
            self.inline_value(Line { indent: header.indent, ..first }, first.text)
        } else {
            Some(Value::Map(self.entries(Some(header.indent), false)))
        };
        self.depth -= 1;
        value
    }

    fn items(&mut self, least_indent: usize) -> Vec<Item> {
        let mut items = Vec::new();
        while let Some(line) = self.peek().filter(|line| line.indent >= least_indent) {
            let Some(rest) = line.item() else { break };
            let indent = line.indent + 1 + Line::new(rest, 0).indent;
            let content = Line { indent, text: rest.trim(), ..line };
            let value = if is_skipped(rest) {
                self.take();
                self.peek().filter(|next| next.indent > line.indent).and_then(|_| self.nested(line))
            } else if self.opens_record(line, content) {
                self.lines[self.next] = content;
                Some(Value::Map(self.entries(Some(line.indent), true)))
            } else {
                self.take();
                // Lines under an item are not folded into it: a forgotten dash would hide an entry.
                self.inline_value(Line { indent: usize::MAX, ..line }, content.text)
            };
            items.extend(value.map(|value| Item { line: line.number, last_line: self.last_line, value }));
        }
        items
    }

    /// Tells `- id: 1` from `- https://example.org` and `- example.org:8443`.
    fn opens_record(&self, line: Line<'a>, content: Line<'a>) -> bool {
        let Some((_, rest)) = content.entry() else { return false };
        let next = self.lines[self.next + 1..].iter().find(|next| !is_skipped(next.text));
        rest.is_empty()
            || rest.starts_with(char::is_whitespace)
            || next.is_some_and(|next| next.indent > line.indent && next.entry().is_some())
    }

    /// The lines under `|` or `>`. With none, the mark is ordinary text.
    fn block_text(&mut self, header: Line<'a>, rest: &str) -> Option<String> {
        let joint = match inline::without_comment(rest) {
            "|" | "|-" | "|+" => "\n",
            ">" | ">-" | ">+" => " ",
            _ => return None,
        };
        let under =
            self.lines[self.next..].iter().take_while(|line| line.text.is_empty() || line.indent > header.indent);
        let texts: Vec<&str> = under.map(|line| line.text).collect();
        let count = texts.iter().rposition(|text| !text.is_empty())? + 1;
        (0..count).for_each(|_| self.take());
        Some(texts[..count].join(joint).trim().to_owned())
    }

    /// A value that starts on `line` and may wrap onto the next ones.
    fn inline_value(&mut self, line: Line<'a>, start: &str) -> Option<Value> {
        let (resume, last_line) = (self.next, self.last_line);
        let mut source = start.to_owned();
        let mut parsed = inline::parse(&source);
        let is_plain = matches!(&parsed, Ok(Value::Text(text)) if text == start);
        let wraps = is_plain || matches!(parsed, Err(inline::Error::Unclosed(_)));
        let mut wrapped_lines = 0;
        while let Some(next) = self.peek().filter(|_| wraps && wrapped_lines < MAX_WRAPPED_LINES) {
            let continues = if is_plain {
                next.indent > line.indent && next.entry().is_none() && next.item().is_none() && is_prose(next.text)
            } else {
                next.indent > line.indent || next.entry().is_none() || start.starts_with('{')
            };
            if !continues {
                break;
            }
            self.take();
            wrapped_lines += 1;
            source.extend([if is_plain { " " } else { "\n" }, next.text]);
            if !is_plain && inline::may_close(start, next.text) && inline::parse(&source).is_ok() {
                break;
            }
        }
        if wrapped_lines > 0 {
            match inline::parse(&source) {
                Ok(value) => parsed = Ok(value),
                Err(_) => (self.next, self.last_line) = (resume, last_line),
            }
        }
        let mut value = parsed.map_err(|error| self.report.error(line.number, error)).ok()?;
        inline::place(&mut value, line.number);
        Some(value)
    }
}

/// Tells the rest of a wrapped sentence from a setting that lost its colon, such as `locality local`.
fn is_prose(text: &str) -> bool {
    let mut words = text.split_whitespace();
    let opens_like_key = words.next().is_some_and(|word| word.contains(['_', '.', '=']));
    !opens_like_key && words.count() > 1 && !text.contains(['[', '{', '"'])
}
