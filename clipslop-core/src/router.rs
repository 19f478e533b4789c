//! Which workflows fit a situation, and whether one fits well enough to run without asking.

use std::cmp::Reverse;
use std::sync::Arc;

use crate::grammar::{FieldState, Situation};
use crate::workflow::{Catalog, Tier, When, Workflow};

pub const MAX_CHIPS: usize = 4;

pub fn route(catalog: &Catalog, situation: &Situation) -> Routing {
    let mut matches: Vec<(&Arc<Workflow>, &When)> = catalog
        .workflows()
        .iter()
        .filter_map(|workflow| Some((workflow, workflow.when.as_ref().filter(|when| when.unmet(situation).is_none())?)))
        .collect();
    // The catalog is in order of id, and the sort is stable.
    matches.sort_by_key(|(workflow, when)| {
        Reverse((when.tier(), workflow.priority, is_favoured(workflow, when, situation)))
    });
    let tier = matches.first().map_or(Tier::None, |(_, when)| when.tier());

    let mut routing = Routing { tier, candidates: Vec::new(), chips: Vec::new(), doubt: None };
    for (workflow, when) in matches {
        if routing.chips.iter().all(|chip| chip.primary_intent() != workflow.primary_intent()) {
            routing.chips.push(workflow.clone());
            routing.candidates.extend((when.tier() == tier).then(|| workflow.clone()));
        }
    }
    routing.chips.truncate(MAX_CHIPS);
    routing.doubt = if situation.is_blind() {
        Some(Doubt::Blind)
    } else if situation.is_tie() {
        Some(Doubt::Tie)
    } else {
        (routing.candidates.len() > 1).then_some(Doubt::SeveralCandidates)
    };
    routing
}

#[derive(Debug, Clone)]
pub struct Routing {
    /// The highest tier that matched.
    pub tier: Tier,
    /// The best workflow of each primary intent at that tier, best first.
    pub candidates: Vec<Arc<Workflow>>,
    /// The candidates, then other intents from lower tiers.
    pub chips: Vec<Arc<Workflow>>,
    /// Why the person has to be asked. Without one, the route is silent.
    pub doubt: Option<Doubt>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Doubt {
    #[strum(to_string = "nothing could be read around this empty field")]
    Blind,
    #[strum(to_string = "the selection could be an instruction or text to rewrite")]
    Tie,
    #[strum(to_string = "more than one workflow fits")]
    SeveralCandidates,
}

impl Routing {
    pub const NONE: Self = Self { tier: Tier::None, candidates: Vec::new(), chips: Vec::new(), doubt: None };
}

/// Between equal priorities: a conversation favours replying and a blank screen writing, and a selection favours
/// the cards for its likelier reading.
fn is_favoured(workflow: &Workflow, when: &When, situation: &Situation) -> bool {
    match &situation.classification {
        Some(reading) => when.classes.as_ref().is_none_or(|classes| classes.contains(&reading.class)),
        None if situation.state == FieldState::Empty => {
            workflow.primary_intent() == if situation.is_blind() { "write" } else { "reply" }
        }
        None => false,
    }
}
