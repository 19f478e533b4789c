//! Joins pieces into the lines that a person sees.

use super::piece::{Kind, Piece, find_words};
use crate::text::one_line;

/// Opens a line that a chat shows on the user's side.
const OWN_MARK: &str = "[the user] ";

pub fn join(pieces: &[Piece], is_chat: bool) -> String {
    let shown = without_repeats(pieces);
    let mut text = String::new();
    let mut previous_opens_line = true;
    for (at, piece) in shown.iter().enumerate() {
        let previous = at.checked_sub(1).map(|at| shown[at]);
        let seam = previous.map_or("\n", |previous| seam(previous, piece, previous_opens_line));
        text.push_str(seam);
        previous_opens_line = seam == "\n" || previous.is_some_and(|previous| !previous.is_text());
        let first_text = shown[at..].iter().take(3).find(|piece| !matches!(piece.kind, Kind::Label));
        if is_chat && seam == "\n" && first_text.is_some_and(|first| is_own(first, &shown)) {
            text.push_str(OWN_MARK);
        }
        let written = match piece.kind {
            Kind::Label | Kind::Picture => &format!("[{}]", one_line(&piece.text)),
            _ => &piece.text,
        };
        // Someone who types the mark does not become the user.
        text.push_str(&written.replace(OWN_MARK.trim_end(), "(the user)"));
    }
    let lines = text.lines().map(one_line).filter(|line| !line.chars().all(|character| " |·•".contains(character)));
    lines.collect::<Vec<_>>().join("\n")
}

/// An avatar is named after the sender beside it, and a form shows a field's label and value a second time.
fn without_repeats(pieces: &[Piece]) -> Vec<&Piece> {
    let pieces: Vec<&Piece> = pieces.iter().filter(|piece| !piece.text.is_empty() && !piece.is_pending()).collect();
    let holds =
        |outer: &Piece, inner: &Piece| find_words(&outer.text, inner.text.trim().trim_end_matches(':')).is_some();
    let is_repeat = |at: usize| {
        let piece = pieces[at];
        let (previous, next) = (at.checked_sub(1).map(|at| pieces[at]), pieces.get(at + 1).copied());
        let is_name = |next: &Piece| next.is_text() && next.text.trim().len() > 2 && holds(piece, next);
        match piece.kind {
            Kind::Label | Kind::Picture => {
                previous.is_some_and(|previous| previous.kind == Kind::Label && holds(previous, piece))
                    || (piece.kind == Kind::Picture && next.is_some_and(is_name))
                    || next.is_some_and(|next| next.kind == Kind::Header)
            }
            Kind::Header => false,
            _ => pieces[at.saturating_sub(2)..pieces.len().min(at + 2)]
                .iter()
                .any(|other| other.kind == Kind::Header && holds(other, piece)),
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
        (Kind::Name, _) if left_opens_line && !is_spaced && !right.text.starts_with([',', ':', '’', '\'']) => ": ",
        _ if left_row.is_some() && left_row == right_row && left_cell != right_cell => " | ",
        _ if is_one_block && is_spaced => "",
        _ if is_one_block && is_attached && !frames.is_some_and(|(left, right)| right.is_below(left)) => "",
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

/// Times stand on the right for everyone, and so does everything in a script written from right to left. A long line
/// reaches the right edge too, but starts where short ones do.
fn is_own(piece: &Piece, all: &[&Piece]) -> bool {
    let is_right_to_left = || piece.text.contains(|character| matches!(character, '\u{590}'..='\u{8FF}'));
    let starts_alike = |other: &&Piece| {
        !other.is_right_aligned && other.frame.zip(piece.frame).is_some_and(|(a, b)| (a.x - b.x).abs() <= 1.0)
    };
    piece.is_right_aligned
        && piece.is_text()
        && !piece.is_time()
        && !is_right_to_left()
        && !all.iter().any(starts_alike)
}
