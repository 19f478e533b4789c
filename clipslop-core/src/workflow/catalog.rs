//! All of a home's cards, with inheritance resolved. A broken card is reported and takes no other file with it,
//! except cards that extend it; where it is a seeded one, the built-in copy stands in for those too.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::card::Card;
use super::{Audience, Link, Workflow};
use crate::problem::{Problem, Report, Unreadable};
use crate::seeds;
use crate::text::closest;

const MAX_CHAIN: usize = 8;
const DEFAULT_PRIORITY: u8 = 50;

#[derive(Debug, Clone, Default)]
pub struct Catalog {
    /// In order of id.
    workflows: Vec<Arc<Workflow>>,
    /// Every id that a file claims, usable or not, with that file's path.
    claims: BTreeMap<String, String>,
}

struct Source<'a> {
    /// None for a built-in card.
    path: Option<&'a str>,
    card: Card,
}

type Sources<'a> = BTreeMap<String, Source<'a>>;

impl Catalog {
    pub fn load<'a>(
        files: impl Iterator<Item = (&'a str, &'a Result<String, Unreadable>)>,
        problems: &mut Vec<Problem>,
    ) -> Self {
        let mut reports = BTreeMap::new();
        let mut claimants: BTreeMap<String, Vec<Source>> = BTreeMap::new();
        let mut claims = BTreeMap::new();
        for (path, file) in files {
            let mut report = Report::new(path);
            let card = report.text_of(file).map(|text| Card::parse(text, &mut report)).unwrap_or_default();
            claims.insert(card.id.clone(), path.to_owned());
            if !report.has_errors() {
                claimants.entry(card.id.clone()).or_default().push(Source { path: Some(path), card });
            }
            reports.insert(path, report);
        }
        let mut disable = |source: &Source, line: usize, cause: String| {
            if let Some(report) = source.path.and_then(|path| reports.get_mut(path)) {
                report.error(line, cause);
            }
        };

        let mut sources = Sources::new();
        for (id, mut rivals) in claimants {
            if rivals.len() == 1 {
                sources.insert(id, rivals.remove(0));
                continue;
            }
            for (index, source) in rivals.iter().enumerate() {
                let other = rivals[usize::from(index == 0)].path.unwrap_or_default();
                disable(source, source.card.id_line, format!("{other} has the id `{id}` too, so both are disabled"));
            }
        }
        for (path, text) in seeds::CARDS {
            let id = seeds::card_id(path);
            match sources.get(id).map(|source| (source, resolve(source, &sources, &claims))) {
                Some((_, Ok(_))) => continue,
                // Its parent may be a seeded card that comes later, so only the base layer is judged this early.
                Some(_) if !is_base(id) => continue,
                Some((source, Err((line, cause)))) => disable(source, line, cause),
                None => {}
            }
            let mut card = Card::parse(text, &mut Report::new(path));
            card.is_abstract |= !is_base(id);
            sources.insert(id.to_owned(), Source { path: None, card });
        }

        let mut workflows = Vec::new();
        for source in sources.values() {
            match resolve(source, &sources, &claims) {
                Ok(workflow) => workflows.extend(workflow.map(Arc::new)),
                Err((line, cause)) => disable(source, line, cause),
            }
        }
        problems.extend(reports.into_values().flat_map(Report::finish));
        Self { workflows, claims }
    }

    pub fn workflows(&self) -> &[Arc<Workflow>] {
        &self.workflows
    }

    pub fn get(&self, id: &str) -> Option<&Arc<Workflow>> {
        let id = id.trim().to_ascii_lowercase();
        self.workflows.binary_search_by(|workflow| workflow.id.cmp(&id)).ok().map(|index| &self.workflows[index])
    }

    /// The path of a file that holds this id, even a disabled one.
    pub fn claimant(&self, id: &str) -> Option<&str> {
        self.claims.get(id).map(String::as_str)
    }
}

/// The layer that makes the button work everywhere.
fn is_base(id: &str) -> bool {
    id.starts_with("base.")
}

/// None for an abstract card. An error holds its line.
fn resolve(
    source: &Source,
    sources: &Sources,
    claims: &BTreeMap<String, String>,
) -> Result<Option<Workflow>, (usize, String)> {
    let card = &source.card;
    let line = card.extends.as_ref().map_or(card.id_line, |(_, line)| *line);
    let lineage = lineage(source, sources, claims).map_err(|cause| (line, cause))?;
    if card.is_abstract {
        return Ok(None);
    }
    let cards = || lineage.iter().map(|source| &source.card);
    let intents = cards().find_map(|card| card.intents.clone()).unwrap_or_default();
    if let Some((_, line)) = card.when.as_ref().filter(|_| intents.is_empty()) {
        return Err((*line, "a card with `when` needs `intents`, of its own or inherited".to_owned()));
    }
    let link = |source: &&Source| Link {
        id: source.card.id.clone(),
        path: source.path.map(str::to_owned),
        body: source.card.body.clone(),
    };
    Ok(Some(Workflow {
        id: card.id.clone(),
        chain: lineage.iter().rev().map(link).collect(),
        summary: card.summary.as_ref().or(card.library.title.as_ref()).unwrap_or(&card.id).clone(),
        intents,
        priority: cards().find_map(|card| card.priority).unwrap_or(DEFAULT_PRIORITY),
        audience: cards().find_map(|card| card.audience).unwrap_or(Audience::Private),
        when: card.when.as_ref().map(|(when, _)| when.clone()),
        budget: cards().find_map(|card| card.budget).unwrap_or_default(),
        output: cards().find_map(|card| card.output.clone()).unwrap_or_default(),
        library: card.library.clone(),
    }))
}

/// The card, then its parent, and so on up.
fn lineage<'a, 'b>(
    source: &'a Source<'b>,
    sources: &'a Sources<'b>,
    claims: &BTreeMap<String, String>,
) -> Result<Vec<&'a Source<'b>>, String> {
    let mut lineage = vec![source];
    let mut seen = BTreeSet::from([&source.card.id]);
    while let Some((parent, _)) = &lineage[lineage.len() - 1].card.extends {
        let trail =
            || lineage.iter().map(|source| source.card.id.as_str()).chain([&**parent]).collect::<Vec<_>>().join(" → ");
        if !seen.insert(parent) {
            return Err(format!("`extends` goes in a circle: {}", trail()));
        }
        if lineage.len() == MAX_CHAIN {
            return Err(format!("a chain of `extends` may hold at most {MAX_CHAIN} cards: {}", trail()));
        }
        lineage.push(sources.get(parent).ok_or_else(|| match claims.get(parent) {
            Some(path) => format!("it extends `{parent}`, which is disabled (see {path})"),
            None => match closest(parent, sources.keys().map(String::as_str)) {
                Some(meant) => format!("it extends `{parent}`, and no card has that id; did you mean `{meant}`?"),
                None => format!("it extends `{parent}`, and no card has that id"),
            },
        })?);
    }
    Ok(lineage)
}
