//! The two steps that every press goes through: [`plan`] before the model call and [`review`] after it.

use std::sync::Arc;

use crate::binding::{self, Availability};
use crate::grammar::{GrammarRow, Situation};
use crate::home::Home;
use crate::model::{ModelRequest, Role};
use crate::output::{self, Site, Unusable};
use crate::planner;
use crate::prompt::section::is_title_line;
use crate::prompt::{self, Assembled};
use crate::provider::Provider;
use crate::refusal::Refusal;
use crate::router::{self, Routing};
use crate::snapshot::Snapshot;
use crate::text::{closest, estimate_tokens, visible_len};
use crate::verify::{self, Check, Evidence, Rules, Warning};
use crate::workflow::Workflow;

/// Room for a rewrite to run half as long again as the selection, or for a translation out of a denser script.
const CHARS_PER_SELECTED_TOKEN: usize = 6;

vocabulary! {
    /// How the workflow came to be chosen.
    pub enum Presentation {
        Silent = "silent",
        Chips = "chips",
        ChipsForced = "chips_forced",
        ChipsPlanner = "chips_planner",
    }
}

/// What the person has said so far.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Choice {
    /// Runs this card whatever its `when`.
    pub workflow: Option<String>,
    /// With no workflow named, a hint also settles a doubt in favour of the top chip.
    pub hint: String,
    pub force_chips: bool,
}

#[derive(Debug, Clone)]
pub struct Plan {
    pub situation: Situation,
    pub routing: Routing,
    pub presentation: Presentation,
    /// For the named workflow, else the top one. None when the press ends before there is one.
    pub brief: Option<Brief>,
    pub next: Next,
    /// What the person should know about their files and about the choice of provider.
    pub notes: Vec<String>,
}

/// What the model is asked for.
#[derive(Debug, Clone)]
pub struct Brief {
    pub workflow: Arc<Workflow>,
    pub hint: String,
    pub max_chars: usize,
    pub assembled: Assembled,
}

#[derive(Debug, Clone)]
pub enum Next {
    Refuse(Refusal),
    /// Show the chips. `top` is the request that the first one leads to.
    Ask {
        planner: Option<Box<ModelRequest>>,
        top: ModelRequest,
    },
    Generate(ModelRequest),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Review {
    /// Exactly what to paste.
    pub text: String,
    /// The draft is held if there are any.
    pub warnings: Vec<Warning>,
}

impl Plan {
    /// The plan of a press that could not read the screen.
    pub fn unread(place: &Snapshot, refusal: Refusal) -> Self {
        let (situation, next) = (Situation::unread(place), Next::Refuse(refusal));
        Self { situation, routing: Routing::NONE, presentation: Presentation::Silent, brief: None, next, notes: vec![] }
    }

    /// The provider that is asked first for the brief.
    pub fn provider(&self) -> Option<&Provider> {
        match &self.next {
            Next::Refuse(_) => None,
            Next::Ask { top: request, .. } | Next::Generate(request) => Some(request.provider()),
        }
    }
}

pub fn plan(home: &Home, snapshot: &Snapshot, choice: &Choice, availability: &Availability) -> Plan {
    let readable = binding::may_read(home, snapshot);
    let situation = if readable.is_ok() { Situation::of(snapshot) } else { Situation::unread(snapshot) };
    let usable = readable.and_then(|()| check_target(home, &situation, &choice.hint));
    let routing = if usable.is_ok() { router::route(&home.catalog, &situation) } else { Routing::NONE };
    let presentation = match (&choice.workflow, choice.force_chips, routing.doubt) {
        _ if routing.chips.is_empty() => Presentation::Silent,
        (None, true, _) => Presentation::ChipsForced,
        (None, false, Some(_)) => Presentation::Chips,
        _ => Presentation::Silent,
    };
    let workflow = usable.and_then(|()| choose_workflow(home, &routing, choice));
    let mut notes = file_notes(home, workflow.as_deref().ok());
    let workflow = match workflow {
        Ok(workflow) => workflow,
        Err(refusal) => {
            return Plan { situation, routing, presentation, brief: None, next: Next::Refuse(refusal), notes };
        }
    };

    let brief = brief(home, &situation, workflow, choice.hint.trim());
    let preferred = brief.workflow.library.provider;
    let next = match binding::clear_preferring(home, Role::Generation, preferred, snapshot, availability) {
        Err(refusal) => Next::Refuse(refusal),
        Ok(mut cleared) => {
            notes.append(&mut cleared.notes);
            // No script needs much more than a token a character, so a cut-off answer was too long anyway.
            let expected_tokens = brief.max_chars + 64;
            let top = cleared.request(brief.assembled.prompt.clone(), brief.workflow.budget.deadline, expected_tokens);
            match presentation {
                Presentation::ChipsForced => Next::Ask { planner: None, top },
                Presentation::Chips if brief.hint.is_empty() => Next::Ask {
                    planner: planner::request(home, &situation, &routing.chips, availability).map(Box::new),
                    top,
                },
                _ => Next::Generate(top),
            }
        }
    };
    Plan { situation, routing, presentation, brief: Some(brief), next, notes }
}

/// Cleans the model's text, fits it to the caret and checks it.
pub fn review(home: &Home, situation: &Situation, brief: &Brief, model_text: &str) -> Result<Review, Unusable> {
    let (value, field) = (situation.value(), &situation.text);
    let is_pasted = situation.row != GrammarRow::NonEditableSelection;
    let (before, after) = if is_pasted { (&value[..field.target.start], &value[field.target.end..]) } else { ("", "") };
    let text = output::finish(model_text, &Site { before, selected: &field.selection, after, is_pasted }, &brief.hint)?;

    // A stranger's words ground a transform that is only shown, never one that is pasted as the user's own.
    let (selection, foreign) =
        if field.selection_is_foreign && is_pasted { ("", &*field.selection) } else { (&*field.selection, "") };
    let pinned = &home.pinned;
    let core_files = [&pinned.identity, &pinned.style, &pinned.constraints, &pinned.aliases].map(String::as_str);
    let evidence = Evidence {
        trusted: core_files.into_iter().chain(brief.workflow.chain.iter().map(|link| &*link.body)).collect(),
        own_text: &[&*field.before, &field.own_selection, &field.after].concat(),
        selection,
        hint: &brief.hint,
        conversation: situation.conversation().into_iter().chain([foreign]).collect(),
        window_title: situation.snapshot.window_title.as_deref().unwrap_or_default(),
    };
    let language = brief.workflow.output.language.as_deref();
    let rules = Rules { language, max_chars: brief.max_chars, constraints: &home.constraints };
    let mut warnings = verify::verify(text.trim(), &evidence, &rules);
    if text.lines().any(is_title_line) {
        let message = "It repeats part of the prompt, which may include your private notes.".to_owned();
        warnings.insert(0, Warning { check: Check::PromptEcho, message });
    }

    let (kept_before, kept_after) = (field.replaced.start..field.target.start, field.target.end..field.replaced.end);
    Ok(Review { text: [&value[kept_before], &text, &value[kept_after]].concat(), warnings })
}

fn check_target(home: &Home, situation: &Situation, hint: &str) -> Result<(), Refusal> {
    match situation.row {
        GrammarRow::Secure => return Err(Refusal::Secure),
        GrammarRow::NoTarget => return Err(Refusal::NoTarget),
        _ => {}
    }
    // These two are never trimmed, so they are bounded here.
    let limit = home.config.field_value_max_chars;
    for (what, text) in [("selection", situation.text.selection.as_str()), ("hint", hint)] {
        if let Some(length) = (text.len() > limit).then(|| visible_len(text)).filter(|length| *length > limit) {
            return Err(Refusal::TooLong { what, length, limit });
        }
    }
    Ok(())
}

fn choose_workflow(home: &Home, routing: &Routing, choice: &Choice) -> Result<Arc<Workflow>, Refusal> {
    let Some(id) = &choice.workflow else { return routing.chips.first().cloned().ok_or(Refusal::NoWorkflow) };
    home.catalog.get(id).cloned().ok_or_else(|| {
        let path = home.catalog.claimant(id);
        let fault = home.problems.iter().find(|problem| problem.is_error() && Some(&*problem.path) == path);
        let known = home.catalog.workflows().iter().map(|workflow| workflow.id.as_str());
        Refusal::UnknownWorkflow(match (fault, path, closest(id, known)) {
            (Some(fault), ..) => format!("{} That disables the workflow `{id}`.", fault.sentence()),
            (None, Some(_), _) => format!("The workflow `{id}` is abstract, so it cannot be run."),
            (None, None, Some(meant)) => format!("No workflow has the id `{id}`. Did you mean `{meant}`?"),
            (None, None, None) => format!("No workflow has the id `{id}`."),
        })
    })
}

fn brief(home: &Home, situation: &Situation, workflow: Arc<Workflow>, hint: &str) -> Brief {
    let for_selection = estimate_tokens(&situation.text.selection) * CHARS_PER_SELECTED_TOKEN;
    let max_chars = workflow.output.max_chars.unwrap_or(home.config.output_max_chars_default.max(for_selection));
    let assembled = prompt::assemble(home, situation, &workflow, hint, max_chars);
    Brief { workflow, hint: hint.to_owned(), max_chars, assembled }
}

/// Every error, since a disabled card may be the one that should have run, and the warnings that bear on this press.
/// The fault that closes the cloud is left to the binding, which says what follows from it.
fn file_notes(home: &Home, workflow: Option<&Workflow>) -> Vec<String> {
    let in_chain =
        |path: &str| workflow.is_some_and(|it| it.chain.iter().any(|link| link.path.as_deref() == Some(path)));
    home.problems
        .iter()
        .filter(|problem| problem.is_error() || !crate::home::is_card(&problem.path) || in_chain(&problem.path))
        .filter(|problem| home.privacy_fault() != Some(problem))
        .map(ToString::to_string)
        .collect()
}
