//! Whether each value in the draft comes from somewhere, and whether the person stands behind those that matter.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::calendar::names_month;
use super::commitment::Commitments;
use super::context::{Context, Source};
use super::value::{Category, Key, Mention, ONE, mentions};
use super::{Check, Warning, quoted};
use crate::lexicon::{Tokens, phrases};

/// In characters. A longer number is likelier an id than a size.
const LONGEST_LITERAL: usize = 6;
/// How many tokens from a percentage a word such as `about` or `aim` makes it a rough one.
const HEDGE_REACH: usize = 7;

pub fn check(draft: &Tokens, context: &Context) -> Vec<Warning> {
    let mut claims = mentions(draft, context.style);
    let is_code = draft.code_mask();
    claims.retain(|mention| mention.is_claim && !(is_code[mention.span.start] && is_literal(draft, mention)));
    // A draft may propose a time. It is held only for putting one in place of the person's own.
    let is_time = |claim: &Mention| claim.category == Category::Time;
    let replaces_time = claims.iter().any(is_time)
        && context.own.names_a_time()
        && !claims.iter().any(|claim| is_time(claim) && grounds(&context.own, claim));
    let judge =
        Judge { draft, context, commitments: OnceCell::new(), has_stakes: OnceCell::new(), months: Default::default() };
    let mut reported = HashSet::new();
    let claims = claims.iter().filter(|claim| replaces_time || !is_time(claim));
    claims.filter_map(|claim| judge.warning(claim)).filter(|warning| reported.insert(warning.message.clone())).collect()
}

/// Within a piece of code, a buffer size, a constant or `$1` says nothing about the world.
fn is_literal(draft: &Tokens, mention: &Mention) -> bool {
    let is_alone = draft.raw(mention.span.start - 1) == "`" && draft.raw(mention.span.end) == "`";
    let written = draft.quote(mention.span.clone());
    let is_argument = written.len() == 2 && written.starts_with('$');
    let is_number = mention.category == Category::Number && written.len() <= LONGEST_LITERAL;
    !is_alone && (is_number || is_argument)
}

fn grounds(source: &Source, claim: &Mention) -> bool {
    claim.readings.iter().any(|reading| source.holds(reading))
}

struct Judge<'a, 'text> {
    draft: &'a Tokens<'a>,
    context: &'a Context<'text>,
    commitments: OnceCell<Commitments>,
    has_stakes: OnceCell<bool>,
    /// Whether the context names each month.
    months: [OnceCell<bool>; 12],
}

impl Judge<'_, '_> {
    fn warning(&self, claim: &Mention) -> Option<Warning> {
        let Context { own, files, screen, .. } = self.context;
        if grounds(own, claim) || self.is_rule_of_thumb(claim) {
            return None;
        }
        let is_on_screen = grounds(screen, claim);
        if (is_on_screen && !self.is_actionable(claim)) || grounds(files, claim) || self.is_own_day(claim, is_on_screen)
        {
            return None;
        }
        let value = format!("The {} {}", claim.category, quoted(self.draft.quote(claim.span.clone())));
        Some(if is_on_screen {
            let message =
                format!("{value} comes only from what others wrote, not from you. Check it before you agree.");
            Warning { check: Check::ActionableUngrounded, message }
        } else {
            let message = format!("{value} is not in the conversation or in your own words.");
            Warning { check: Check::Concreteness, message }
        })
    }

    fn is_actionable(&self, claim: &Mention) -> bool {
        let is_promised = || {
            let was_asked_for = claim.readings.iter().any(|reading| self.context.screen.asks_for(reading));
            self.commitments.get_or_init(|| Commitments::read(self.draft)).cover(claim.span.start, was_asked_for)
        };
        match claim.category {
            Category::Amount | Category::Contact | Category::Iban | Category::Email | Category::Link => true,
            Category::Date => is_promised(),
            // `I'll pay the 135` is still the screen's £135.
            Category::Number => claim.readings.iter().any(|reading| {
                matches!(reading.key, Key::Number(value) if self.context.screen.holds(&Key::Money(value).plain()))
                    && is_promised()
            }),
            Category::Time | Category::Code => false,
        }
    }

    /// `Keep about 80% of it easy`: round, hedged, and with no price, statistic or other percentage at issue.
    fn is_rule_of_thumb(&self, claim: &Mention) -> bool {
        let is_round = |key: &Key| matches!(key, Key::Percent(value) if *value < 100 * ONE && value % (5 * ONE) == 0);
        let nearby = claim.span.start.saturating_sub(HEDGE_REACH)..claim.span.end + HEDGE_REACH;
        let has_stakes = || {
            let mut around = self.context.own.tokens().iter().chain(self.context.screen.tokens());
            let stakes = phrases!("percent.stakes");
            stakes.occur_in(self.draft)
                || around.any(|text| stakes.occur_in(text) || phrases!("percent").occur_in(text))
        };
        claim.readings.iter().any(|reading| is_round(&reading.key))
            && phrases!("percent.rough").within(self.draft, nearby)
            && !self.has_stakes.get_or_init(has_stakes)
    }

    /// The person wrote `the 15th`, and the context says which month.
    fn is_own_day(&self, claim: &Mention, is_on_screen: bool) -> bool {
        claim.readings.iter().any(|reading| {
            let Key::Date { day, month } = reading.key else { return false };
            let is_named = || {
                let mut texts = self.context.sources().into_iter().flat_map(Source::tokens);
                texts.any(|tokens| (0..tokens.len()).any(|index| names_month(tokens, index, month)))
            };
            self.context.own.holds_without_detail(Key::Day(day))
                && (is_on_screen || *self.months[month as usize - 1].get_or_init(is_named))
        })
    }
}
