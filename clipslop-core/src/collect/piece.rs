//! The bits of text that a walk finds, and the rules for which of them a person would read.

use super::words;
use crate::accessibility::{Frame, NodeId};
use crate::text::{CUT_MARK, estimate_tokens, one_line};

/// A longer name for a message repeats the message.
const LONGEST_LABEL_CHARS: usize = 100;

#[derive(Debug, Clone)]
pub struct Piece {
    pub node: NodeId,
    /// With the spaces at its edges, which show where a sentence goes on.
    pub text: String,
    pub tokens: usize,
    pub kind: Kind,
    pub frame: Option<Frame>,
    pub within: Within,
    pub is_right_aligned: bool,
}

/// The nodes around a piece that decide where its line breaks.
#[derive(Debug, Clone, Copy, Default)]
pub struct Within {
    pub block: NodeId,
    pub row_and_cell: (Option<NodeId>, Option<NodeId>),
    pub heading_level: Option<u8>,
    /// In a link, a button or a run of styled text.
    pub is_inline: bool,
    pub is_link: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Text,
    /// A list's bullet or number.
    Marker,
    /// What a container is called, which often names the sender.
    Label,
    /// What a picture is called.
    Picture,
    /// Another field of the form, as `Subject: …`.
    Header,
    /// A button that turned out to name a person.
    Name,
    /// A button, until [`settle`] has seen its neighbours.
    Button,
    /// A button or link such as Reply.
    Action,
    /// The value of another input. It may be a search, an address or a card number, and is shown only as a header.
    Input,
}

impl Piece {
    pub fn is_settled(&self) -> bool {
        !self.is_pending() && !self.text.trim().is_empty()
    }

    /// Whether [`settle`] has yet to decide if the piece is shown.
    pub fn is_pending(&self) -> bool {
        matches!(self.kind, Kind::Button | Kind::Action | Kind::Input)
    }

    /// Whether the piece is written on the screen.
    pub fn is_text(&self) -> bool {
        self.is_settled() && !matches!(self.kind, Kind::Label | Kind::Picture)
    }

    pub fn is_time(&self) -> bool {
        let is_clock = |word: &str| {
            word.split_once(':')
                .is_some_and(|(hour, minute)| hour.ends_with(char::is_numeric) && minute.starts_with(char::is_numeric))
        };
        self.word_count() <= 3 && self.text.split_whitespace().any(is_clock)
    }

    /// A heading of this level or a higher one that says what a post is about. A chat's name is shorter.
    pub fn is_title(&self, lowest_level: u8) -> bool {
        self.within.heading_level.is_some_and(|level| level <= lowest_level) && self.word_count() >= 3
    }

    pub fn set_text(&mut self, text: &str) {
        self.text = clean(text);
        self.tokens = estimate_tokens(&self.text);
    }

    pub fn word_count(&self) -> usize {
        self.text.split_whitespace().count()
    }
}

pub fn tokens(pieces: &[Piece]) -> usize {
    pieces.iter().filter(|piece| piece.is_settled()).map(|piece| piece.tokens).sum()
}

/// `text` without icon-font, control and invisible characters, and without anything that could pass for our cut mark.
pub fn clean(text: &str) -> String {
    let shown = text.chars().filter_map(|character| match character {
        '\n' | '\r' | '\u{2028}' | '\u{2029}' => Some('\n'),
        _ if character.is_whitespace() => Some(' '),
        '\u{E000}'..='\u{F8FF}' | '\u{F0000}'.. | '\u{FFFC}' | '\u{FEFF}' | '\u{AD}' | '\u{200B}' => None,
        '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}' => None,
        _ => Some(character).filter(|character| !character.is_control()),
    });
    shown.collect::<String>().replace(CUT_MARK, "[...]")
}

pub fn header(name: &str, value: &str) -> String {
    format!("{}: {value}", name.trim().trim_end_matches(':'))
}

/// Decides about the buttons among a container's pieces: a sender comes before the text, a mention stands inside a
/// sentence, and what trails a message or comes in a crowd is a control.
pub fn settle(pieces: &mut Vec<Piece>) {
    settle_inputs(pieces);
    let in_sentence = |pieces: &[Piece], at: usize| {
        at.checked_sub(1).map(|previous| &pieces[previous]).is_some_and(|previous| {
            previous.within.block == pieces[at].within.block
                && previous.text.ends_with(' ')
                && previous.text.contains(char::is_alphabetic)
        })
    };
    for at in 0..pieces.len() {
        if matches!(pieces[at].kind, Kind::Button | Kind::Action) && in_sentence(pieces, at) {
            pieces[at].kind = Kind::Text;
        }
    }
    pieces.retain(|piece| piece.kind != Kind::Action);
    for run in pieces.split_inclusive_mut(Piece::is_settled) {
        let Some((text, before)) = run.split_last_mut().filter(|(last, _)| last.is_settled()) else { continue };
        let buttons: Vec<&mut Piece> = before.iter_mut().filter(|piece| piece.kind == Kind::Button).collect();
        let most = if buttons.iter().all(|button| button.within.block == text.within.block) { 4 } else { 2 };
        if buttons.len() <= most {
            buttons.into_iter().for_each(|button| button.kind = Kind::Name);
        }
    }
    pieces.retain(|piece| piece.kind != Kind::Button);
}

/// An input that follows `To:` or `Subject:` is a header. Any other goes.
fn settle_inputs(pieces: &mut Vec<Piece>) {
    for at in 1..pieces.len() {
        if let [caption, input] = &mut pieces[at - 1..=at]
            && (caption.kind, input.kind) == (Kind::Text, Kind::Input)
            && words::HEADERS.has(&caption.text)
        {
            caption.kind = Kind::Input;
            if !input.text.trim().is_empty() {
                input.set_text(&header(&caption.text, &input.text));
                input.kind = Kind::Header;
            }
        }
    }
    pieces.retain(|piece| piece.kind != Kind::Input);
}

/// What a container's name says beyond the text inside it: `Anna, 10:30` of `Anna, Lunch?, 10:30`.
pub fn news_in(name: &str, pieces: &[Piece]) -> Option<String> {
    let texts: Vec<&Piece> = pieces.iter().filter(|piece| piece.is_text()).collect();
    let mut name = one_line(&clean(name));
    let message = one_line(&texts.iter().max_by_key(|piece| piece.text.len())?.text);
    let shows_sender = texts.len() > 1 && find_words(&name, texts[0].text.trim()).is_some();
    if let Some(at) = find_words(&name, &message) {
        let is_glue = |character: char| " ,.:;-–—".contains(character);
        let sides = [&name[..at], &name[at + message.len()..]].map(|side| side.trim_matches(is_glue));
        name = sides.into_iter().filter(|side| !side.is_empty()).collect::<Vec<_>>().join(", ");
    }
    let is_shown = |word: &str| texts.iter().any(|piece| piece.text.contains(word));
    let has_news = || !name.split(|character: char| !character.is_alphanumeric()).all(is_shown);
    (!shows_sender && name.chars().count() <= LONGEST_LABEL_CHARS && has_news()).then_some(name)
}

/// Where `part` stands in `text` without being the inside of a word or number.
pub fn find_words(text: &str, part: &str) -> Option<usize> {
    text.match_indices(part).map(|(at, _)| at).find(|at| {
        !part.is_empty()
            && !text[..*at].ends_with(char::is_alphanumeric)
            && !text[at + part.len()..].starts_with(char::is_alphanumeric)
    })
}
