//! The words of each language, from `languages/<code>.txt`.
//!
//! A file has `[section]` headers and `#` comment lines. Under a header stand comma-separated entries, or rows of the
//! form `value: entry, entry`. Entries are spelled naturally, so [`fold`] both sides before comparing.

mod phrases;
mod tokens;

pub(crate) use phrases::{Phrases, phrases};
pub(crate) use tokens::{Gap, Kind, Tokens};
use unicode_normalization::char::decompose_compatible;

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/languages.rs"));

/// The lines under `[name]` in every file, each with its language code.
pub fn section(name: &str) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
    let header = format!("\n[{name}]");
    FILES.iter().flat_map(move |(code, text)| {
        let body = text.split_once(&header).map_or("", |(_, body)| body);
        let lines = body.lines().map(str::trim).take_while(|line| !line.starts_with('['));
        lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| (*code, line))
    })
}

/// The comma-separated entries under `[name]`, each with its language code.
pub fn entries(name: &str) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
    section(name).flat_map(|(code, line)| split(line).map(move |entry| (code, entry)))
}

/// The entries under `[name]` of all languages together, as [`fold`] gives them.
pub fn folded_entries(name: &str) -> Vec<String> {
    entries(name).map(|(_, entry)| fold(entry)).collect()
}

/// The entries of the `value: entry, entry` rows under `[name]`, as (language code, value, entry).
pub fn rows(name: &str) -> impl Iterator<Item = (&'static str, &'static str, &'static str)> + use<> {
    section(name).flat_map(|(code, line)| {
        let (value, forms) = line.split_once(':').unwrap_or((line, ""));
        split(forms).map(move |entry| (code, value.trim(), entry))
    })
}

fn split(line: &str) -> impl Iterator<Item = &str> {
    line.split(',').map(str::trim).filter(|entry| !entry.is_empty())
}

/// `text` in lower case, without diacritics or invisible characters, and with plain quotes, hyphens and spaces.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    fold_into(&mut folded, text);
    folded
}

/// Appends what [`fold`] makes of `text`.
pub fn fold_into(folded: &mut String, text: &str) {
    for character in text.chars() {
        match character {
            '\0'..='\x7F' => folded.push(character.to_ascii_lowercase()),
            'й' | 'Й' => folded.push('и'),
            'а'..='я' => folded.push(character),
            '‘' | '’' | '‚' | 'ʼ' | '´' | '‹' | '›' => folded.push('\''),
            '“' | '”' | '„' | '«' | '»' => folded.push('"'),
            '\u{2010}'..='\u{2015}' | '−' => folded.push('-'),
            '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' => {}
            _ => decompose_compatible(character, |part| part.to_lowercase().for_each(|part| push_plain(folded, part))),
        }
    }
}

fn push_plain(folded: &mut String, letter: char) {
    match letter {
        '\u{300}'..='\u{36F}' => {}
        'ß' => folded.push_str("ss"),
        'æ' => folded.push_str("ae"),
        'œ' => folded.push_str("oe"),
        'ø' => folded.push('o'),
        'ł' => folded.push('l'),
        'đ' => folded.push('d'),
        'ı' => folded.push('i'),
        _ => folded.push(letter),
    }
}
