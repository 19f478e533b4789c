//! What a press means. The state of the focused field decides it, never what the screen says.

use std::ops::Range;

use crate::classifier::{self, Classification, SelectionClass};
use crate::quote::{self, Span, SpanKind};
use crate::snapshot::{Field, Snapshot};

vocabulary! {
    pub enum GrammarRow {
        EmptyField = "emptyField",
        Draft = "draft",
        EditableSelection = "editableSelection",
        NonEditableSelection = "nonEditableSelection",
        Secure = "secure",
        NoTarget = "noTarget",
    }
}

vocabulary! {
    pub enum FieldState { Empty = "empty", Draft = "draft", Selection = "selection" }
}

/// A snapshot, understood.
#[derive(Debug, Clone, PartialEq)]
pub struct Situation {
    pub snapshot: Snapshot,
    pub row: GrammarRow,
    pub state: FieldState,
    pub text: FieldText,
    /// Present when something is selected.
    pub classification: Option<Classification>,
}

/// The field's text, sorted by who wrote it and where it stands.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FieldText {
    /// The user's own text ahead of the caret or selection.
    pub before: String,
    pub selection: String,
    /// The user's own text behind it, with their signature.
    pub after: String,
    /// Other people's mail, quoted in the field.
    pub quoted: String,
    /// The selection holds words that are not the user's.
    pub selection_is_foreign: bool,
    /// Those of the selection's words that are the user's.
    pub own_selection: String,
    /// The bytes of the field's value that a paste replaces.
    pub replaced: Range<usize>,
    /// The part of `replaced` that the model's text stands for. A quote or signature that was selected along with it
    /// lies outside, and is pasted back as it was.
    pub target: Range<usize>,
}

impl Situation {
    pub fn of(snapshot: &Snapshot) -> Self {
        let Some(field) = snapshot.field.as_ref().filter(|field| !field.is_secure()) else {
            return Self::unread(snapshot);
        };
        let (text, has_draft) = if field.is_editable() { read_editable(field) } else { (read_fixed(field), false) };
        let (row, state) = match (field.is_editable(), !text.selection.is_empty(), has_draft) {
            (true, true, _) => (GrammarRow::EditableSelection, FieldState::Selection),
            (true, false, true) => (GrammarRow::Draft, FieldState::Draft),
            (true, false, false) => (GrammarRow::EmptyField, FieldState::Empty),
            (false, true, _) => (GrammarRow::NonEditableSelection, FieldState::Selection),
            (false, false, _) => (GrammarRow::NoTarget, FieldState::Empty),
        };
        let classification = (state == FieldState::Selection).then(|| match text.selection_is_foreign {
            true => Classification { class: SelectionClass::Material, rival: None, signals: vec!["foreign text"] },
            false => classifier::classify(&text.selection),
        });
        Self { snapshot: snapshot.clone(), row, state, text, classification }
    }

    /// The place alone, with none of its text.
    pub fn unread(snapshot: &Snapshot) -> Self {
        let is_secure = snapshot.field.as_ref().is_some_and(Field::is_secure);
        Self {
            snapshot: Snapshot { app: snapshot.app.clone(), url: snapshot.url.clone(), ..Snapshot::default() },
            row: if is_secure { GrammarRow::Secure } else { GrammarRow::NoTarget },
            state: FieldState::Empty,
            text: FieldText::default(),
            classification: None,
        }
    }

    /// Other people's words: above the field, below it and quoted in it.
    pub fn conversation(&self) -> [&str; 3] {
        [&self.snapshot.surrounding.before, &self.snapshot.surrounding.after, &self.text.quoted]
    }

    /// An empty field with nothing around it gives nothing to go on.
    pub fn is_blind(&self) -> bool {
        self.row == GrammarRow::EmptyField && self.conversation().into_iter().all(is_blank)
    }

    pub fn is_tie(&self) -> bool {
        self.classification.as_ref().is_some_and(Classification::is_tie)
    }

    /// The field's whole value.
    pub fn value(&self) -> &str {
        self.snapshot.field.as_ref().map_or("", |field| &field.value)
    }
}

/// Web editors keep zero-width characters in an empty field.
fn is_blank(text: &str) -> bool {
    text.chars().all(|character| {
        character.is_whitespace() || matches!(character, '\u{200B}'..='\u{200D}' | '\u{2060}' | '\u{FEFF}' | '\u{FFFC}')
    })
}

fn read_fixed(field: &Field) -> FieldText {
    let selection = locate_selection(field).1;
    let selection = if is_blank(selection) { "" } else { selection };
    FieldText { selection: selection.to_owned(), selection_is_foreign: true, ..FieldText::default() }
}

/// Also says whether the field holds any words of the user's, a signature aside.
fn read_editable(field: &Field) -> (FieldText, bool) {
    let value = field.value.as_str();
    let (replaced, selected) = locate_selection(field);
    let spans = quote::split(value);
    let gather = |within: Range<usize>, wanted: fn(SpanKind) -> bool| -> String {
        parts(&spans, within).filter(|(kind, _)| wanted(*kind)).map(|(_, bytes)| &value[bytes]).collect()
    };
    let filled = |within: Range<usize>| parts(&spans, within).filter(|(_, bytes)| !is_blank(&value[bytes.clone()]));

    let mut own = filled(replaced.clone()).filter(|(kind, _)| *kind == SpanKind::Own).map(|(_, bytes)| bytes);
    let target = match (own.next(), own.next()) {
        (Some(only), None) if filled(replaced.clone()).count() > 1 => only,
        _ => replaced.clone(),
    };
    let selection = if target == replaced { selected } else { &value[target.clone()] };
    // Some editors tell the selection and no value, so its quotes are looked for in the selection itself.
    let own_selection = if value[replaced.clone()] == *selected {
        gather(target.clone(), |kind| kind != SpanKind::Quoted)
    } else {
        let own = quote::split(selection).into_iter().filter(|span| span.kind != SpanKind::Quoted);
        own.map(|span| &selection[span.bytes]).collect()
    };
    let text = FieldText {
        before: gather(0..target.start, |kind| kind != SpanKind::Quoted),
        selection: if is_blank(selection) { String::new() } else { selection.to_owned() },
        after: gather(target.end..value.len(), |kind| kind != SpanKind::Quoted),
        quoted: gather(0..value.len(), |kind| kind == SpanKind::Quoted),
        selection_is_foreign: own_selection.trim() != selection.trim(),
        own_selection,
        replaced,
        target,
    };
    (text, filled(0..value.len()).any(|(kind, _)| kind == SpanKind::Own))
}

/// The spans, cut down to `within`.
fn parts(spans: &[Span], within: Range<usize>) -> impl Iterator<Item = (SpanKind, Range<usize>)> {
    let cut = move |span: &Span| (span.kind, span.bytes.start.max(within.start)..span.bytes.end.min(within.end));
    spans.iter().map(cut).filter(|(_, bytes)| !bytes.is_empty())
}

/// The selected bytes of the value, and the selected text. Where the two disagree, apps are right about the text.
fn locate_selection(field: &Field) -> (Range<usize>, &str) {
    let value = field.value.as_str();
    let end = value.len()..value.len();
    let Some(selection) = &field.selection else { return (end, "") };
    let reported = selection.range().map_or(end, |range| range.bytes_in(value));
    if is_blank(&selection.text) || value[reported.clone()] == selection.text {
        return (reported.clone(), &value[reported]);
    }
    let nearest = value.match_indices(&selection.text).map(|(at, _)| at).min_by_key(|at| at.abs_diff(reported.start));
    (nearest.map_or(reported, |at| at..at + selection.text.len()), &selection.text)
}
