//! Joins pieces into the lines that a person sees.

use super::piece::{Kind, Piece, find_words};
use crate::text::one_line;

/// Opens a line that a chat shows on the user's side.
const OWN_MARK: &str = "[the user] ";

pub fn join(pieces: &[Piece], is_chat: bool) -> String {
    let shown = without_repeats(pieces);
    let mut text = String::new();
    let mut previous: Option<&Piece> = None;
    let mut previous_opens_line = true;
    for (at, piece) in shown.iter().enumerate() {
        let seam = previous.map_or("\n", |previous| seam(previous, piece, previous_opens_line));
        text.push_str(seam);
        previous_opens_line = seam == "\n" || previous.is_some_and(|previous| previous.kind == Kind::Label);
        if is_chat
            && seam == "\n"
            && shown[at..].iter().take(3).find(|piece| piece.kind != Kind::Label).is_some_and(|piece| is_own(piece))
        {
            text.push_str(OWN_MARK);
        }
        match piece.kind {
            Kind::Label => text.extend(["[", &one_line(&piece.text), "]"]),
            _ => text.push_str(&piece.text),
        }
        previous = Some(piece);
    }
    let lines = text.lines().map(one_line).filter(|line| !line.chars().all(|character| " |·•".contains(character)));
    lines.collect::<Vec<_>>().join("\n")
}

/// An avatar is named after the sender beside it, and a form shows a field's label and value a second time.
fn without_repeats(pieces: &[Piece]) -> Vec<&Piece> {
    let pieces: Vec<&Piece> = pieces.iter().filter(|piece| !piece.text.is_empty()).collect();
    let holds =
        |outer: &Piece, inner: &Piece| find_words(&outer.text, inner.text.trim().trim_end_matches(':')).is_some();
    let is_repeat = |at: usize| {
        let piece = pieces[at];
        let (previous, next) = (at.checked_sub(1).map(|at| pieces[at]), pieces.get(at + 1).copied());
        let mut nearby = pieces[at.saturating_sub(2)..pieces.len().min(at + 2)].iter();
        match piece.kind {
            Kind::Label => {
                previous.is_some_and(|previous| previous.kind == Kind::Label && holds(previous, piece))
                    || next.is_some_and(|next| {
                        next.kind != Kind::Label
                            && next.text.trim().len() > 2
                            && next.word_count() <= 3
                            && holds(piece, next)
                    })
            }
            Kind::Header => false,
            _ => nearby.any(|other| other.kind == Kind::Header && holds(other, piece)),
        }
    };
    (0..pieces.len()).filter(|at| !is_repeat(*at)).map(|at| pieces[at]).collect()
}

fn seam(left: &Piece, right: &Piece, left_opens_line: bool) -> &'static str {
    let is_spaced = left.text.ends_with(' ') || right.text.starts_with(' ');
    let is_attached = right.text.starts_with([',', '.', ':', ';', '?', '!', ')', ']', '»', '”', '’', '\''])
        || left.text.ends_with(['(', '[', '«', '“', '@', '#']);
    let is_one_block = left.within.block == right.within.block;
    let ((left_row, left_cell), (right_row, right_cell)) = (left.within.row_and_cell, right.within.row_and_cell);
    let frames = left.frame.zip(right.frame);
    match (left.kind, right.kind) {
        (Kind::Header, _) | (_, Kind::Header | Kind::Marker) => "\n",
        (Kind::Marker, _) => " ",
        (_, Kind::Label) => {
            if is_one_block && is_spaced {
                " "
            } else {
                "\n"
            }
        }
        (Kind::Label, _) => " ",
        (Kind::Name, _) if left_opens_line && !is_spaced && !is_attached => ": ",
        _ if left_row.is_some() && left_row == right_row && left_cell != right_cell => " | ",
        _ if is_one_block && (is_spaced || is_attached) => "",
        _ => match frames {
            Some((left, right)) if left.is_in_view() || right.is_in_view() => match right.x - left.right() {
                _ if right.is_below(left) => "\n",
                gap if is_one_block && gap.abs() <= 1.0 => "",
                _ if is_one_block || left.is_left_of(right) => " ",
                _ => "\n",
            },
            Some((left, right)) => match right.x - left.right() {
                gap if !is_one_block || gap < -1.0 => "\n",
                gap if gap <= 1.0 => "",
                _ => " ",
            },
            None if is_one_block && (left.within.is_inline || right.within.is_inline || left.kind == Kind::Name) => " ",
            None => "\n",
        },
    }
}

/// Times stand on the right for everyone, and so does everything in a script written from right to left.
fn is_own(piece: &Piece) -> bool {
    let is_time = piece.word_count() <= 3 && piece.text.contains(':') && piece.text.contains(char::is_numeric);
    let is_right_to_left = piece.text.contains(|character| matches!(character, '\u{590}'..='\u{8FF}'));
    piece.is_right_aligned && piece.kind == Kind::Text && piece.is_settled() && !is_time && !is_right_to_left
}
