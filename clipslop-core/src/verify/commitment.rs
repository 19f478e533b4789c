//! Whether a draft binds the person to a date, or only mentions it.

use crate::lexicon::{Gap, Kind, Tokens, phrases};

pub struct Commitments {
    /// Where each clause starts, and what it does.
    clauses: Vec<(usize, Stance)>,
    has_promise: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stance {
    /// `I'll send it`, `that works`.
    Promises,
    /// It looks back, declines or wishes luck, whatever the rest of the draft promises.
    Detached,
    Neutral,
}

impl Commitments {
    pub fn read(draft: &Tokens) -> Self {
        let starts_clause = |index: usize| {
            let is_pause = matches!(draft.folded(index - 1), "," | ";" | "-") && draft.gap(index) != Gap::None;
            // The commas of `Friday, 3 May, works` and `May 3, 2027` part no clauses.
            let is_in_date = draft.folded(index).starts_with(|first: char| first.is_ascii_digit());
            draft.follows_stop(index) || (is_pause && !is_in_date) || phrases!("contrast").has(draft, index)
        };
        let stance = |clause: std::ops::Range<usize>| {
            let assent = phrases!("assent").at(draft, clause.start);
            let mut promises = assent.is_some_and(|(_, end)| end >= clause.end || !draft.is(end, Kind::Word));
            let (mut declines, mut index) = (false, clause.start);
            while index < clause.end {
                // The longer phrase wins: `can't` over `can`, and `no later than` over `no`.
                let promise_end = phrases!("commitments").at(draft, index).map_or(index, |(_, end)| end);
                let refusal_end = phrases!("declines").at(draft, index).map_or(index, |(_, end)| end);
                promises |= promise_end > refusal_end;
                declines |= refusal_end > index && refusal_end >= promise_end;
                index = promise_end.max(refusal_end).max(index + 1);
            }
            match (promises, declines) {
                (true, false) => Stance::Promises,
                (_, true) => Stance::Detached,
                _ if phrases!("recollections").within(draft, clause) => Stance::Detached,
                _ => Stance::Neutral,
            }
        };
        let clauses: Vec<_> =
            draft.split(starts_clause).into_iter().map(|clause| (clause.start, stance(clause))).collect();
        Self { has_promise: clauses.iter().any(|(_, stance)| *stance == Stance::Promises), clauses }
    }

    /// Whether a promise, in its own clause or another, covers the value at this token.
    pub fn cover(&self, index: usize) -> bool {
        let clause = self.clauses.partition_point(|(start, _)| *start <= index) - 1;
        self.has_promise && self.clauses[clause].1 != Stance::Detached
    }
}
