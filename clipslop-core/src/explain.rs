//! A plan in words, for someone who wants to know why a card did or did not run.

use std::sync::Arc;

use crate::grammar::Situation;
use crate::home::Home;
use crate::pipeline::{Brief, Next, Plan};
use crate::provider::Provider;
use crate::surface::host_of;
use crate::text::{one_line, visible_len};
use crate::workflow::Workflow;

/// A label, and the lines that stand beside it.
pub type Fact = (&'static str, Vec<String>);

pub fn facts(home: &Home, plan: &Plan) -> Vec<Fact> {
    let mut facts = vec![("Place", vec![place(&plan.situation)]), ("Field", field(&plan.situation))];
    if let Some(brief) = &plan.brief {
        facts.extend([("Route", vec![route(plan)]), ("Cards", cards(home, plan)), ("Workflow", workflow(brief))]);
        facts.push(("Tokens", vec![tokens(brief)]));
    }
    facts.push(("Provider", vec![plan.provider().map_or_else(|| "none may be used".to_owned(), describe_provider)]));
    facts
}

pub fn as_text(facts: &[Fact]) -> String {
    let lines = facts.iter().flat_map(|(label, lines)| {
        lines.iter().enumerate().map(move |(index, line)| format!("{:<10}{line}", if index == 0 { label } else { "" }))
    });
    lines.collect::<Vec<_>>().join("\n")
}

pub fn describe_provider(provider: &Provider) -> String {
    format!("{} ({}, {}, {})", provider.name, provider.kind, provider.model, provider.locality())
}

fn place(situation: &Situation) -> String {
    let snapshot = &situation.snapshot;
    let parts = [snapshot.app.name.clone(), snapshot.app.bundle_id.clone(), snapshot.url.as_deref().and_then(host_of)];
    let known: Vec<String> = parts.into_iter().flatten().collect();
    if known.is_empty() { "unknown".to_owned() } else { one_line(&known.join(", ")) }
}

fn field(situation: &Situation) -> Vec<String> {
    let role = situation.snapshot.field.as_ref().and_then(|field| field.role.as_deref()).unwrap_or("no role");
    let [above, below, quoted] = situation.conversation().map(visible_len);
    let mut lines = vec![
        format!("{}, {}, state {}", situation.row, one_line(role), situation.state),
        format!("characters read: {above} above, {below} below, {quoted} of quoted mail"),
    ];
    lines.extend(situation.classification.iter().map(|reading| {
        let tie = reading.rival.map(|rival| format!(", tied with {rival}")).unwrap_or_default();
        format!("selection: {}{tie} ({})", reading.class, reading.signals.join(", "))
    }));
    lines
}

fn route(plan: &Plan) -> String {
    let why = match (&plan.next, plan.routing.doubt) {
        (Next::Ask { planner: Some(_), .. }, Some(doubt)) => format!(", because {doubt}; the planner may pick one"),
        (Next::Ask { .. }, Some(doubt)) => format!(", because {doubt}"),
        _ => String::new(),
    };
    format!("tier {}, {}{why}", plan.routing.tier, plan.presentation)
}

/// Every card that has a `when`, chips first.
fn cards(home: &Home, plan: &Plan) -> Vec<String> {
    let chip_of = |workflow: &Workflow| plan.routing.chips.iter().position(|chip| chip.id == workflow.id);
    let verdict = |workflow: &Arc<Workflow>| {
        let when = workflow.when.as_ref()?;
        let intent = workflow.primary_intent();
        let rank = format!("{} tier, priority {}, intent {intent}", when.tier(), workflow.priority);
        let winner = plan.routing.chips.iter().find(|chip| chip.primary_intent() == intent);
        Some(match (when.unmet(&plan.situation), chip_of(workflow), winner) {
            (Some(key), ..) => ((2, 0), format!("no match on `{key}`")),
            (None, Some(index), _) => ((0, index), format!("choice {}: {rank}", index + 1)),
            (None, None, Some(winner)) => ((1, 0), format!("outranked by {}: {rank}", winner.id)),
            (None, None, None) => ((1, 1), format!("no chip left for it: {rank}")),
        })
    };
    let mut rows: Vec<_> = home.catalog.workflows().iter().filter_map(|it| Some((verdict(it)?, &it.id))).collect();
    rows.sort_by_key(|((order, _), _)| *order);
    let width = rows.iter().map(|(_, id)| id.len()).max().unwrap_or(0);
    rows.into_iter().map(|((_, verdict), id)| format!("{id:<width$}  {verdict}")).collect()
}

fn workflow(brief: &Brief) -> Vec<String> {
    let workflow = &brief.workflow;
    let language = workflow.output.language.as_deref().unwrap_or("match_context");
    let deadline =
        workflow.budget.deadline.map(|limit| format!(", within {} ms", limit.as_millis())).unwrap_or_default();
    let sources: Vec<String> = (workflow.chain.iter())
        .map(|link| link.path.clone().unwrap_or_else(|| format!("the built-in {}", link.id)))
        .collect();
    vec![
        format!("{}: {}", workflow.id, workflow.summary),
        format!("from {}", sources.join(" → ")),
        format!("at most {} characters, language {language}{deadline}", brief.max_chars),
    ]
}

fn tokens(brief: &Brief) -> String {
    let slots = &brief.assembled.slots;
    let parts: Vec<String> = (slots.iter())
        .map(|slot| format!("{} {}{}", slot.name, slot.tokens, if slot.trimmed { " (trimmed)" } else { "" }))
        .collect();
    let total: usize = slots.iter().map(|slot| slot.tokens).sum();
    format!("{total} of {}: {}", brief.workflow.budget.prompt_tokens, parts.join(", "))
}
