//! Values that sit after a colon or a dash: plain and quoted text, `[lists]` and `{maps}`.

use super::{Entry, Item, Value};

const MAX_DEPTH: usize = 8;

#[derive(Debug, thiserror::Error)]
pub(super) enum Error {
    #[error("this `{0}` is never closed")]
    Unclosed(char),
    #[error("unexpected `{0}` after the closing quote or bracket; put the whole value in double quotes")]
    Trailing(String),
    #[error("expected `key: value` inside the braces, not `{0}`")]
    NoKey(String),
    #[error("the brackets are nested too deeply")]
    TooDeep,
}

/// Line numbers inside the value are left at 0 for [`place`] to fill in.
pub(super) fn parse(source: &str) -> Result<Value, Error> {
    if !source.starts_with(['[', '{', '"', '\'']) {
        let mut curly = Cursor { rest: source };
        return Ok(Value::Text(match curly.quoted() {
            Some(Ok(text)) if curly.is_finished() => text,
            _ => without_comment(source).to_owned(),
        }));
    }
    let mut cursor = Cursor { rest: source };
    let value = cursor.value(0)?;
    if cursor.is_finished() { Ok(value) } else { Err(cursor.trailing()) }
}

/// Gives every part of an inline value the line that the value starts on.
pub(super) fn place(value: &mut Value, number: usize) {
    let parts: Vec<_> = match value {
        Value::List(items) => items.iter_mut().map(|it| (&mut it.line, &mut it.last_line, &mut it.value)).collect(),
        Value::Map(pairs) => pairs.iter_mut().map(|it| (&mut it.line, &mut it.last_line, &mut it.value)).collect(),
        Value::Text(_) | Value::Blank(_) => return,
    };
    for (line, last_line, value) in parts {
        (*line, *last_line) = (number, number);
        place(value, number);
    }
}

/// The key that stands before a colon, if it is one.
pub(super) fn key(written: &str) -> Option<&str> {
    let key = written.trim().trim_matches(['"', '\'', '“', '”', '‘', '’']);
    let is_key_character = |character: char| character.is_ascii_alphanumeric() || "_.-".contains(character);
    (!key.is_empty() && key.chars().all(is_key_character)).then_some(key)
}

pub(super) fn without_comment(text: &str) -> &str {
    let opens_comment = |at: &usize| text[..*at].ends_with(char::is_whitespace);
    let comment = text.match_indices('#').map(|(at, _)| at).find(opens_comment);
    text[..comment.unwrap_or(text.len())].trim_end()
}

/// Whether `line` holds the mark that closes the value which opens `start`.
pub(super) fn may_close(start: &str, line: &str) -> bool {
    match start.chars().next() {
        Some('[') => line.contains(']'),
        Some('{') => line.contains('}'),
        quote => quote.is_some_and(|quote| line.contains(quote)),
    }
}

struct Cursor<'a> {
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    fn skip_blanks(&mut self) {
        loop {
            let trimmed = self.rest.trim_start();
            let is_comment = trimmed.starts_with('#') && trimmed.len() < self.rest.len();
            self.rest = trimmed;
            if !is_comment {
                return;
            }
            self.rest = &trimmed[trimmed.find('\n').unwrap_or(trimmed.len())..];
        }
    }

    fn is_finished(&mut self) -> bool {
        self.skip_blanks();
        self.rest.is_empty()
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.rest.strip_prefix(wanted).map(|rest| self.rest = rest).is_some()
    }

    fn trailing(&self) -> Error {
        Error::Trailing(self.rest.chars().take(20).collect())
    }

    fn value(&mut self, depth: usize) -> Result<Value, Error> {
        if depth > MAX_DEPTH {
            Err(Error::TooDeep)
        } else if self.eat('[') {
            let mut values = self.sequence('[', ']', |cursor| cursor.value(depth + 1))?;
            values.retain(|value| *value != Value::Text(String::new()));
            Ok(Value::List(values.into_iter().map(|value| Item { line: 0, last_line: 0, value }).collect()))
        } else if self.eat('{') {
            self.sequence('{', '}', |cursor| cursor.pair(depth + 1)).map(Value::Map)
        } else {
            self.quoted().unwrap_or_else(|| Ok(self.plain(&[]).to_owned())).map(Value::Text)
        }
    }

    fn pair(&mut self, depth: usize) -> Result<Entry, Error> {
        let written = self.plain(&[':']);
        let key = key(written).filter(|_| self.eat(':')).ok_or_else(|| Error::NoKey(written.to_owned()))?;
        self.skip_blanks();
        Ok(Entry { key: key.to_lowercase(), line: 0, last_line: 0, value: self.value(depth)? })
    }

    fn sequence<T>(
        &mut self,
        open: char,
        close: char,
        part: impl Fn(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let (mut parts, mut needs_comma) = (Vec::new(), false);
        while !self.is_finished() {
            if self.eat(close) {
                return Ok(parts);
            } else if self.eat(',') {
                needs_comma = false;
            } else if needs_comma {
                return Err(self.trailing());
            } else {
                parts.push(part(self)?);
                needs_comma = true;
            }
        }
        Err(Error::Unclosed(open))
    }

    /// Unquoted text inside brackets.
    fn plain(&mut self, more_stops: &[char]) -> &'a str {
        let is_stop = |character: char| ",]}\n".contains(character) || more_stops.contains(&character);
        let text = without_comment(&self.rest[..self.rest.find(is_stop).unwrap_or(self.rest.len())]);
        self.rest = &self.rest[text.len()..];
        text
    }

    /// Quoted text, if a quote opens here. Curly quotes count: editors put them in unasked.
    fn quoted(&mut self) -> Option<Result<String, Error>> {
        let open = self.rest.chars().next()?;
        let (closers, has_escapes) = match open {
            '"' => ("\"", true),
            '\'' => ("'", false),
            '“' | '”' | '„' | '«' => ("”“»\"", true),
            '‘' | '’' => ("’'", false),
            _ => return None,
        };
        let mut characters = self.rest[open.len_utf8()..].chars();
        let mut text = String::new();
        while let Some(character) = characters.next() {
            let ahead = characters.clone().next();
            match (character, ahead) {
                ('\\', Some(escaped @ ('n' | 't' | '\\' | '"' | '\'' | '“' | '”'))) if has_escapes => {
                    characters.next();
                    text.push(match escaped {
                        'n' => '\n',
                        't' => '\t',
                        other => other,
                    });
                }
                ('\'', Some('\'')) if open == '\'' => text.extend(characters.next()),
                ('’', Some(letter)) if letter.is_alphabetic() => text.push(character),
                ('\n', _) => text.push(' '),
                _ if closers.contains(character) => {
                    self.rest = characters.as_str();
                    return Some(Ok(text));
                }
                _ => text.push(character),
            }
        }
        Some(Err(Error::Unclosed(open)))
    }
}
