//! From what the model wrote to what would be pasted.

mod echo;
mod reasoning;
mod seam;
mod wrappers;

use crate::text::normalize_lines;

/// Where the text will go.
#[derive(Debug, Clone, Copy, Default)]
pub struct Site<'a> {
    /// The field's text before the caret or selection.
    pub before: &'a str,
    /// The text being replaced; empty at a caret.
    pub selected: &'a str,
    pub after: &'a str,
    /// False for a selection in a non-editable area, whose result is only shown.
    pub is_pasted: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Unusable {
    #[error("the model stopped in the middle of its reasoning and wrote no answer")]
    UnclosedReasoning,
    #[error("the model wrote nothing to insert")]
    Empty,
}

/// The model's text without reasoning, wrappers or an echo of the field, and joined to the text on both sides.
pub fn finish(model_text: &str, site: &Site, hint: &str) -> Result<String, Unusable> {
    let plain = without_controls(model_text);
    let own_words = [site.before, site.selected, site.after, hint];
    let answer = reasoning::strip(&plain, &own_words);
    if answer.is_unclosed {
        return Err(Unusable::UnclosedReasoning);
    }
    let text = wrappers::strip(&answer.text, site, hint);
    let fresh = if site.is_pasted { echo::strip(text, site) } else { echo::Fresh::whole(text) };
    match fresh.text.trim() {
        "" => Err(Unusable::Empty),
        _ if site.is_pasted => Ok(seam::join(&fresh, site)),
        shown => Ok(shown.to_owned()),
    }
}

/// What may be shown of a text that is still arriving: no reasoning, and no half of a reasoning tag.
pub fn preview(partial_model_text: &str) -> String {
    let answer = reasoning::strip(&without_controls(partial_model_text), &[]);
    reasoning::without_partial_tag(&answer.text).trim().to_owned()
}

/// Pasted into a terminal, an escape sequence would be obeyed; a direction override would hide what was checked.
fn without_controls(text: &str) -> String {
    let text = normalize_lines(text);
    let mut kept = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\u{1B}' if characters.next_if_eq(&'[').is_some() => {
                while characters.next_if(|next| matches!(next, '!'..='?')).is_some() {}
                characters.next_if(|next| matches!(next, '@'..='~'));
            }
            '\u{1B}' if characters.next_if(|next| matches!(next, ']' | 'P' | '_' | '^')).is_some() => {
                while characters.next_if(|next| !next.is_control()).is_some() {}
            }
            '\u{1B}' => drop(characters.next_if_eq(&'\\')),
            '\n' | '\t' => kept.push(character),
            '\u{202D}' | '\u{202E}' | '\u{FEFF}' => {}
            _ if character.is_control() => {}
            _ => kept.push(character),
        }
    }
    kept
}
