//! The keys that make a card a library prompt. They are legal on any card and never inherited.

use crate::frontmatter::Entry;
use crate::provider::Id;

pub const KEYS: &[&str] = &[
    "uuid",
    "title",
    "order",
    "mnemonic",
    "mnemonic_modifiers",
    "provider",
    "display_mode",
    "select_all",
    "shortcut_inline",
    "shortcut_popup",
];

vocabulary! {
    pub enum Modifier { Shift = "shift", Control = "control", Option = "option", Command = "command" }
}

vocabulary! {
    pub enum DisplayMode { PlainText = "plainText", Html = "html", Markdown = "markdown" }
}

/// A Carbon key code and modifier mask.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shortcut {
    pub key: i64,
    pub modifiers: i64,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LibraryKeys {
    pub uuid: Option<Id>,
    pub title: Option<String>,
    pub order: Option<i64>,
    pub mnemonic: Option<String>,
    pub mnemonic_modifiers: Vec<Modifier>,
    /// Tried ahead of the role's provider.
    pub provider: Option<Id>,
    pub display_mode: Option<DisplayMode>,
    pub select_all: Option<bool>,
    pub shortcut_inline: Option<Shortcut>,
    pub shortcut_popup: Option<Shortcut>,
}

impl LibraryKeys {
    /// Returns false when the key is not one of these.
    pub(super) fn read(&mut self, entry: &Entry) -> Result<bool, String> {
        match entry.key.as_str() {
            "uuid" => self.uuid = Some(entry.text()?.parse()?),
            "title" => self.title = Some(entry.text()?.to_owned()),
            "order" => self.order = Some(entry.integer()?),
            "mnemonic" => self.mnemonic = Some(entry.text()?.to_owned()),
            "mnemonic_modifiers" => self.mnemonic_modifiers = entry.choices()?,
            "provider" => self.provider = Some(entry.text()?.parse()?),
            "display_mode" => self.display_mode = Some(entry.choice()?),
            "select_all" => self.select_all = Some(entry.boolean()?),
            "shortcut_inline" => self.shortcut_inline = Some(shortcut(entry)?),
            "shortcut_popup" => self.shortcut_popup = Some(shortcut(entry)?),
            _ => return Ok(false),
        }
        Ok(true)
    }
}

fn shortcut(entry: &Entry) -> Result<Shortcut, String> {
    let number = |key: &str| {
        let part = entry.map()?.iter().rfind(|part| part.key == key);
        part.ok_or_else(|| format!("`{}` needs both `key` and `modifiers`", entry.key))?.integer()
    };
    Ok(Shortcut { key: number("key")?, modifiers: number("modifiers")? })
}
