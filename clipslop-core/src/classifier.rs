//! Who a selection speaks to: the assistant, the human reader, or both.
//!
//! The text is cut into clauses, each word gets its roles from the language files, and each clause is scored as a note
//! to the assistant. This file weighs the best note by where it stands and by what stands around it.

mod clauses;
mod leaning;
mod reading;
mod words;

use crate::text::estimate_tokens;
use SelectionClass::{Instruction, Material, Mixed};
use clauses::Break;
use reading::{LIKELY, POSSIBLE, Reading, SURE};
use words::Role;

/// Up to this length, a text that shows no sign of a reader may be a note in words that we lack.
const SHORT_WORDS: usize = 5;
/// The same for an unknown language, which may have no spaces to count words by.
const SHORT_TOKENS: usize = 16;
/// A note that carries this many words to pass on is mixed.
const CONTENT_WORDS: usize = 5;

/// Words that put the writer or the reader into a clause.
const PEOPLE: &[Role] = &[Role::Reader, Role::Me, Role::Want, Role::When];

/// Classifies the text that the user selected in a field of their own.
pub fn classify(text: &str) -> Classification {
    let clauses = clauses::split(text);
    let readings = reading::read(&words::tag(&clauses));
    let notes = (0..readings.len()).rev().filter_map(|index| note_at(&readings, index));
    let Some(note) = notes.max_by_key(|note| note.score).filter(|note| note.score >= POSSIBLE) else {
        return without_note(text, &readings);
    };
    let reading = if has_content(&readings) { Mixed } else { Instruction };
    let (class, rival) = match note.score {
        SURE.. => (reading, None),
        LIKELY => (reading, Some(Material)),
        _ if is_jotted(&readings) || leaning::note_in(&readings).is_some_and(|hint| hint.score >= LIKELY) => {
            (reading, Some(Material))
        }
        _ => (Material, Some(reading)),
    };
    Classification { class, rival, signals: note.signals }
}

vocabulary! {
    /// Who the words of a selection speak to.
    pub enum SelectionClass {
        /// The assistant: "decline politely".
        Instruction = "instruction",
        /// The human reader: "Send me the invoice when you can".
        Material = "material",
        /// Both: a note to the assistant, with the words or facts that it is about.
        Mixed = "mixed",
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Classification {
    pub class: SelectionClass,
    /// The other reading, when it is a tie. One of the two is always `Material`.
    pub rival: Option<SelectionClass>,
    /// Names of the evidence, for the debug log. They hold nothing of the text.
    pub signals: Vec<&'static str>,
}

impl Classification {
    /// Whether the evidence is too thin to act without asking.
    pub fn is_tie(&self) -> bool {
        self.rival.is_some()
    }
}

/// The case for a note to the assistant.
#[derive(Clone, Default)]
struct Evidence {
    score: i32,
    signals: Vec<&'static str>,
}

impl Evidence {
    fn add(&mut self, applies: bool, points: i32, signal: &'static str) {
        if applies {
            self.score += points;
            self.signals.push(signal);
        }
    }

    fn cap(&mut self, applies: bool, ceiling: i32, signal: &'static str) {
        self.add(applies && self.score > ceiling, ceiling - self.score, signal);
    }
}

/// The evidence that a clause is a note, given its place. People put a note first, last, or inside marks.
fn note_at(readings: &[Reading], index: usize) -> Option<Evidence> {
    let clause = &readings[index];
    if clause.evidence.score < POSSIBLE || clause.after == Break::Quote {
        return None;
    }
    let mut note = clause.evidence.clone();
    let (before, rest) = (&readings[..index], &readings[index + 1..]);
    let is_listed = clause.after == Break::Plus || rest.first().is_some_and(|next| next.after == Break::Plus);
    note.add(is_listed && clause.has_verb, 2, "plus-list");
    match before.iter().rposition(|earlier| !earlier.continues_note) {
        None => weigh_opening(&mut note, readings, index),
        Some(_) if is_listed => {}
        Some(last) if clause.after == Break::Mark || rest.iter().all(|later| later.continues_note) => {
            weigh_closing(&mut note, clause, &readings[..=last], readings[last + 1].after);
        }
        Some(_) => {
            note.add(true, -2, "inside-message");
            let is_about_this = clause.is_about_wording && clause.roles.has(Role::This);
            let is_likely = is_about_this && !clause.roles.has(Role::Request);
            note.cap(true, if is_likely { LIKELY } else { POSSIBLE }, "buried");
        }
    }
    note.cap(!is_known_language(std::slice::from_ref(clause)), LIKELY, "unknown-words");
    Some(note)
}

fn weigh_opening(note: &mut Evidence, readings: &[Reading], index: usize) {
    let (clause, rest) = (&readings[index], &readings[index + 1..]);
    // "Briefly: …" and "Polite reminder: …" are how a message begins.
    let is_heading = !clause.has_verb
        && clause.starts_with_capital
        && clause.roles.has(Role::Text)
        && !clause.roles.has(Role::Language);
    if (clause.is_opener || is_heading) && !rest.iter().all(|later| later.is_all_note_words) {
        return note.cap(true, POSSIBLE, "opens-a-message");
    }
    let Some(first) = rest.iter().position(|later| !later.continues_note) else {
        let others = readings.iter().filter(|other| other.evidence.score > 0).count();
        let may_be_errands = readings[0].starts_with_capital && !readings.iter().any(|other| other.is_about_wording);
        // "Admit it, nice view": a lone verb with a remark after it.
        let is_interjection = may_be_errands && clause.length == 1 && others == 1 && !rest.is_empty();
        note.cap(is_interjection, LIKELY, "order-in-prose");
        return note.add(others > 1 && !may_be_errands, 1, "several-notes");
    };
    let message = &rest[first..];
    note.cap(clause.roles.has(Role::Want) && !clause.is_about_wording, LIKELY, "own-wish");
    if message[0].after >= Break::Line {
        let points = if clause.roles.has(Role::Craft) && clause.is_all_note_words { 2 } else { 1 };
        return note.add(message[0].after >= Break::Colon && clause.has_verb, points, "introduces-material");
    }
    let speaks_to_reader = message.iter().any(|later| later.roles.any(&[Role::Reader, Role::Me]));
    note.add(speaks_to_reader, -1, "reader-follows");
    note.add(!clause.has_verb, -1, "fragment-in-prose");
    // "Agree, this is the way" may be the message itself.
    let is_resumed = !clause.starts_with_capital && rest.last().is_some_and(|last| last.evidence.score >= LIKELY);
    let stands_alone = !clause.is_about_wording && first == 0 && !clause.roles.has(Role::That) && !is_resumed;
    let doubtful = if clause.starts_with_capital { POSSIBLE } else { LIKELY };
    note.cap(stands_alone, doubtful, "order-in-prose");
    note.cap(may_ask_reader(clause), doubtful, "may-ask-the-reader");
    let ceiling = if clause.is_about_wording && !speaks_to_reader { LIKELY } else { POSSIBLE };
    note.cap(clause.roles.has(Role::Request), ceiling, "request-in-prose");
}

fn weigh_closing(note: &mut Evidence, clause: &Reading, message: &[Reading], separator: Break) {
    if separator >= Break::Paragraph || (separator == Break::Aside && clause.is_about_wording) {
        note.add(separator == Break::Mark || clause.is_about_wording, 1, "set-apart");
        // "The menu is online (in German)" only remarks.
        return note.cap(separator == Break::Aside && !clause.has_verb, LIKELY, "may-be-a-remark");
    }
    if clause.is_about_wording && matches!(message, [only] if only.is_complaint && !only.starts_with_capital) {
        return note.add(true, 0, "follows-complaint");
    }
    note.add(!clause.is_about_wording && !clause.roles.has(Role::Text), -1, "order-in-prose");
    note.cap(!clause.is_about_wording, LIKELY, "order-in-prose");
    note.add(!clause.has_verb && separator != Break::Line, -1, "fragment-in-prose");
    note.cap(separator == Break::Colon, POSSIBLE, "reported");
    // "Thanks for the draft. Can you make it shorter?" asks a colleague about some other text.
    let names_a_text = message.iter().any(|earlier| earlier.roles.any(&[Role::Text, Role::Craft]));
    let only_greets = message.iter().all(|earlier| earlier.roles.has(Role::Social) && earlier.length <= 3);
    let is_request = clause.roles.has(Role::Request);
    note.cap(only_greets || (is_request && names_a_text), POSSIBLE, "asks-the-reader");
    let is_run_in = separator < Break::Line;
    note.cap(is_request || (is_run_in && (names_a_text || may_ask_reader(clause))), LIKELY, "may-ask-the-reader");
}

/// Whether a note that runs into prose could be a part of it: "Please reply in English, I don't speak German".
fn may_ask_reader(clause: &Reading) -> bool {
    let roles = clause.roles;
    let restyles = roles.has(Role::Change) && roles.has(Role::This) && roles.any(&[Role::Style, Role::Degree]);
    let asks_for_speech = roles.any(&[Role::Tell, Role::Language]) && !roles.any(&[Role::Act, Role::This, Role::That]);
    (asks_for_speech || clause.starts_with_capital) && !restyles && !roles.any(&[Role::Edit, Role::Craft])
}

/// Whether the text looks like nothing but a note. People give a message its capital more often than a note.
fn is_jotted(readings: &[Reading]) -> bool {
    let is_impersonal = readings.iter().all(|clause| clause.continues_note && !clause.roles.any(PEOPLE));
    is_impersonal && (!readings[0].starts_with_capital || readings.iter().all(|clause| clause.is_all_note_words))
}

/// Whether the text holds words or facts for the reader beside its note.
fn has_content(readings: &[Reading]) -> bool {
    let is_list = readings.iter().any(|clause| clause.after == Break::Plus);
    let is_one_run = readings.len() <= 3 && readings.iter().all(|clause| clause.after < Break::Aside);
    let mut content = 0;
    for clause in readings {
        let is_introduced = matches!(clause.after, Break::Colon | Break::Quote) && !clause.is_all_note_words;
        content += match (clause.continues_note, is_introduced) {
            (_, true) => CONTENT_WORDS,
            (true, _) if is_list && clause.roles.any(&[Role::Act, Role::Tell]) => CONTENT_WORDS,
            _ if clause.is_complaint && is_one_run => 0,
            (true, _) => clause.content,
            _ if clause.is_all_note_words => 0,
            (false, _) if clause.after != Break::Comma || clause.speaks_to_reader => clause.length + 3,
            (false, _) => clause.length,
        };
    }
    content >= CONTENT_WORDS
}

/// Languages share short words by chance, so a stray one proves nothing.
fn is_known_language(readings: &[Reading]) -> bool {
    let known: usize = readings.iter().map(|clause| clause.known).sum();
    known * 4 >= readings.iter().map(|clause| clause.length).sum()
}

fn without_note(text: &str, readings: &[Reading]) -> Classification {
    if let Some(Evidence { score, signals }) = leaning::note_in(readings) {
        let reading = if has_content(readings) && readings.len() > 1 { Mixed } else { Instruction };
        let (class, rival) = if score >= LIKELY { (reading, Material) } else { (Material, reading) };
        return Classification { class, rival: Some(rival), signals };
    }
    let length: usize = readings.iter().map(|clause| clause.length).sum();
    let is_known_language = is_known_language(readings);
    let is_sentence = length > 2 && readings[0].starts_with_capital && text.trim_end().ends_with(['.', '!', '?']);
    let is_long = estimate_tokens(text.trim()) > SHORT_TOKENS || (is_known_language && length > SHORT_WORDS);
    let (rival, signal) = if readings.iter().filter(|clause| clause.after == Break::Plus).count() > 1 {
        (Some(Mixed), "plus-list")
    } else if !text.contains(char::is_alphabetic) {
        (None, "no-words")
    } else if is_known_language && readings.iter().any(|clause| clause.speaks_to_reader) {
        (None, "speaks-to-reader")
    } else if is_long || (is_known_language && is_sentence && readings.iter().all(|clause| clause.leaning < 0)) {
        (None, "prose")
    } else {
        (Some(Instruction), if is_known_language { "short" } else { "unknown-words" })
    };
    Classification { class: Material, rival, signals: vec![signal] }
}
