//! A second opinion that ignores grammar, for the notes that no rule of word order reads. It can only call a tie.

use super::Evidence;
use super::clauses::Break;
use super::reading::{LIKELY, POSSIBLE, Reading, names_style};
use super::words::Role::*;
use super::words::{Roles, Tagged};

/// A longer clause holds a note's words by chance.
const NOTE_WORDS: usize = 14;
/// The longest lead-in or tail that its place alone makes a note.
const SET_OFF_WORDS: usize = 8;

/// The case for a note at either end of the text, from its words and its place.
pub fn note_in(readings: &[Reading]) -> Option<Evidence> {
    let (first, last) = (readings.first()?, readings.last()?);
    let length: usize = readings.iter().map(|clause| clause.length).sum();
    let leads_in = readings.get(1).is_some_and(|next| matches!(next.after, Break::Colon | Break::Quote));
    let trails = last.after == Break::Mark || (first.after == Break::Quote && last.after == Break::Line);
    let is_message = readings.iter().any(|clause| clause.leaning < -1);
    let weigh = |(edge, is_set_off): (&Reading, bool)| {
        let is_set_off = is_set_off && edge.length <= SET_OFF_WORDS && length > edge.length + 2;
        let is_label = edge.roles.has(Opener) && edge.length <= 2;
        let mut evidence = Evidence::default();
        evidence.add(edge.leaning != 0, edge.leaning, "note-words");
        evidence.add(is_set_off && !is_label, if edge.starts_with_capital { 1 } else { 2 }, "set-off");
        evidence.add(!is_set_off && is_message && edge.after < Break::Line, -1, "beside-a-message");
        evidence.cap(edge.length > NOTE_WORDS || edge.after == Break::Quote, 0, "prose");
        evidence.cap(is_label, POSSIBLE, "opens-a-message");
        evidence.cap(true, LIKELY, "no-order");
        evidence
    };
    let edges = [(first, leads_in), (last, trails)].into_iter().map(weigh);
    edges.max_by_key(|evidence| evidence.score).filter(|evidence| evidence.score >= POSSIBLE)
}

/// The words of writing in a clause, less the signs of a message. Each kind counts once, wherever it stands.
pub fn of(clause: &Tagged) -> i32 {
    let roles = Roles::of(&clause.tokens);
    let shows = |role| clause.tokens.iter().any(|token| token.roles.has(role) && !token.roles.any(&[Lead, Sounds]));
    let is_about_writing = names_style(roles) || roles.any(&[Language, Craft, Edit, Act, Tell, Text, Sounds]);
    let reshapes = [This, Change, Quality].into_iter().filter(|role| roles.has(*role)).count() > 1;
    // Further in, "I need" is a part of some story.
    let requests = roles.has(Request) || Roles::of(&clause.tokens[..clause.tokens.len().min(2)]).has(Want);
    let asks = requests || clause.is_question;
    let for_a_note = [
        (names_style(roles), 2),
        (roles.has(Language), 2),
        (roles.has(Craft), 2),
        (roles.has(Edit), 2),
        (roles.any(&[Act, Tell, Change]) && !roles.has(Edit), 1),
        (roles.has(Text), 1),
        (roles.has(This), 1),
        (roles.has(Sounds), 1),
        (roles.any(&[Quality, Manner]) && !names_style(roles), 1),
        (requests, 1),
    ];
    let for_a_message = [
        (shows(Reader), if asks { 2 } else { 3 }),
        (shows(Writer) && !asks, 2),
        (shows(Social) && !roles.has(Sounds), 2),
        (shows(Time), 2),
        (shows(When), 1),
        (shows(Me), 1),
        (shows(Errand) && !roles.has(Style), 1),
        ((shows(Statement) || shows(Inflected)) && !asks, 1),
        (clause.tokens.first().is_some_and(|first| first.is_capitalized), 1),
    ];
    let sum = |signs: &[(bool, i32)]| signs.iter().filter(|sign| sign.0).map(|sign| sign.1).sum::<i32>();
    let note_points = if is_about_writing || reshapes || roles.has(Manner) { sum(&for_a_note) } else { 0 };
    note_points - sum(&for_a_message)
}
