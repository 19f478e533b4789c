//! Whether a draft binds the person to a date, or only mentions it.

use std::ops::Range;

use crate::lexicon::{Gap, Kind, Tokens, phrases};

/// How many tokens around a date are searched for a request.
const REQUEST_REACH: usize = 40;
/// The row of `[commitments]` that points back at a date in another sentence: `by then`.
const POINTS_BACK: &str = "then";

pub struct Commitments {
    clauses: Vec<Clause>,
    /// For each sentence, whether a clause of it promises something.
    sentences: Vec<bool>,
    points_back: bool,
}

struct Clause {
    start: usize,
    sentence: usize,
    stance: Stance,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stance {
    /// `I'll send it`, `that works`.
    Promises,
    Declines,
    /// It looks back, thanks or wishes luck.
    Remarks,
    Neutral,
}

impl Commitments {
    pub fn read(draft: &Tokens) -> Self {
        let starts_clause = |index: usize| {
            let is_pause = matches!(draft.folded(index - 1), "," | ";" | "-") && draft.gap(index) != Gap::None;
            draft.follows_stop(index) || is_pause || phrases!("clause.openers").has(draft, index)
        };
        let (mut clauses, mut sentences) = (Vec::new(), Vec::new());
        for clause in draft.split(starts_clause) {
            if draft.follows_stop(clause.start) {
                sentences.push(false);
            }
            let (start, sentence, stance) = (clause.start, sentences.len() - 1, stance(draft, clause));
            sentences[sentence] |= stance == Stance::Promises;
            clauses.push(Clause { start, sentence, stance });
        }
        let mut phrases = (0..draft.len()).filter_map(|index| phrases!("commitments").at(draft, index));
        Self { clauses, sentences, points_back: phrases.any(|(entry, _)| entry.value == POINTS_BACK) }
    }

    /// Whether the draft agrees to the value at this token. To repeat what was asked for, and not decline, is to agree.
    pub fn cover(&self, index: usize, was_asked_for: bool) -> bool {
        let clause = &self.clauses[self.clauses.partition_point(|clause| clause.start <= index) - 1];
        match clause.stance {
            Stance::Promises => true,
            Stance::Declines => false,
            Stance::Remarks => was_asked_for && self.sentences[clause.sentence],
            Stance::Neutral => was_asked_for || self.sentences[clause.sentence] || self.points_back,
        }
    }
}

/// Whether the text puts this date to the reader, as a question or a demand, and not as a memory.
pub fn is_asked_for(tokens: &Tokens, date: &Range<usize>) -> bool {
    let earliest = date.start.saturating_sub(REQUEST_REACH);
    let start = (earliest..=date.start).rfind(|index| tokens.follows_stop(*index)).unwrap_or(earliest);
    let latest = date.end + REQUEST_REACH;
    let line_end = (date.end..latest).find(|index| tokens.gap(*index) == Gap::Line).unwrap_or(latest);
    let sentence_end = (date.end..line_end).find(|index| tokens.follows_stop(*index)).unwrap_or(line_end);
    let is_request = (date.end..sentence_end).any(|index| tokens.folded(index) == "?")
        || phrases!("deadlines").before(tokens, date.start).is_some()
        || phrases!("requests").within(tokens, start..line_end);
    is_request && !phrases!("remarks").within(tokens, start..sentence_end)
}

fn stance(draft: &Tokens, clause: Range<usize>) -> Stance {
    let lists = [
        (Stance::Promises, phrases!("commitments")),
        (Stance::Remarks, phrases!("remarks")),
        (Stance::Declines, phrases!("declines")),
    ];
    let assent = phrases!("assent").at(draft, clause.start).filter(|(_, end)| !draft.is(*end, Kind::Word));
    let mut found = Vec::from_iter(assent.map(|_| Stance::Promises));
    let mut index = clause.start;
    while index < clause.end {
        // The longest phrase wins: `I can't` over `I can`, and `won't miss` over `won't`.
        let matches = lists.iter().filter_map(|(stance, list)| Some((*stance, list.at(draft, index)?.1)));
        let longest = matches.max_by_key(|(_, end)| *end);
        found.extend(longest.map(|(stance, _)| stance));
        index = longest.map_or(index + 1, |(_, end)| end);
    }
    let strongest_first = [Stance::Declines, Stance::Promises, Stance::Remarks];
    strongest_first.into_iter().find(|stance| found.contains(stance)).unwrap_or(Stance::Neutral)
}
