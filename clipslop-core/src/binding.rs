//! Which providers may take a role's text. Every model request is made here.

use std::time::Duration;

use crate::home::Home;
use crate::model::{Candidate, ModelRequest, Prompt, Role};
use crate::provider::roles::Binding;
use crate::provider::{DEFAULT_BUILTIN_MODEL, Id, Locality, Provider};
use crate::refusal::Refusal;
use crate::snapshot::Snapshot;
use crate::surface::Listed;

/// What the host knows about built-in models.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Availability {
    pub default_model_on_disk: bool,
    /// A built-in model that the person asked for by name. It stands in for every provider.
    pub requested_model: Option<String>,
}

/// Providers that may see the text of one surface, in the order to try them.
#[derive(Debug, Clone, PartialEq)]
pub struct Cleared {
    role: Role,
    candidates: Vec<Candidate>,
    must_stay_local: bool,
    timeout: Option<Duration>,
    /// Why the provider is not the one that the files name first.
    pub notes: Vec<String>,
}

/// Resolves the role and applies the privacy rules to this surface.
pub fn clear(home: &Home, role: Role, snapshot: &Snapshot, availability: &Availability) -> Result<Cleared, Refusal> {
    clear_preferring(home, role, None, snapshot, availability)
}

/// As [`clear`], with a card's own provider ahead of the role's.
pub fn clear_preferring(
    home: &Home,
    role: Role,
    preferred: Option<Id>,
    snapshot: &Snapshot,
    availability: &Availability,
) -> Result<Cleared, Refusal> {
    may_read(home, snapshot)?;
    resolve(home, role, preferred, home.config.no_cloud.find(snapshot), availability)
}

/// What [`clear`] gives wherever `no_cloud` applies.
pub fn clear_for_no_cloud(home: &Home, role: Role, availability: &Availability) -> Option<Cleared> {
    resolve(home, role, None, Some(Listed::default()), availability).ok()
}

fn resolve(
    home: &Home,
    role: Role,
    preferred: Option<Id>,
    no_cloud: Option<Listed>,
    availability: &Availability,
) -> Result<Cleared, Refusal> {
    let binding = binding_of(home, role);
    let fault = home.privacy_fault().map(|problem| Refusal::BrokenFile(problem.clone()));
    let listed = no_cloud.map(|listed| Refusal::NoCloud(listed, binding.min_cost_class));
    let barred = fault.or(listed);
    let mut cleared = Cleared {
        role,
        candidates: Vec::new(),
        must_stay_local: barred.is_some(),
        timeout: binding.timeout,
        notes: Vec::new(),
    };
    if let Some(model) = &availability.requested_model {
        cleared.candidates.push(Candidate { provider: Provider::builtin(model), is_fallback: false });
        return Ok(cleared);
    }

    let builtin = Provider::builtin(DEFAULT_BUILTIN_MODEL);
    let mut order = chain(home, role, &binding, preferred, &mut cleared.notes);
    // A broken file may be hiding providers, so it is no reason to download a model.
    if order.is_empty() && is_capable(&builtin, role) && home.privacy_fault().is_none() {
        order.push(&builtin);
    }
    let meets_floor = |provider: &&Provider| binding.min_cost_class.is_none_or(|floor| provider.cost_class() >= floor);
    let usual = order.iter().copied().find(meets_floor);
    if barred.is_some() {
        order.extend(home.providers.iter().chain(availability.default_model_on_disk.then_some(&builtin)));
        order.retain(|provider| provider.locality() == Locality::Local && is_capable(provider, role));
    }
    for provider in order.iter().copied().filter(meets_floor) {
        if !cleared.candidates.iter().any(|earlier| earlier.provider == *provider) {
            let is_fallback = binding.fallbacks.contains(&provider.id);
            cleared.candidates.push(Candidate { provider: provider.clone(), is_fallback });
        }
    }
    let Some(first) = cleared.candidates.first().map(|first| &first.provider) else {
        let floor = binding.min_cost_class.filter(|_| !order.is_empty()).map(Refusal::CostFloor);
        return Err(barred.or(floor).unwrap_or(Refusal::NoProvider));
    };
    if let Some(id) = preferred.filter(|id| *id != first.id && barred.is_none()) {
        let cause = "is not in providers.yaml, cannot be called or is below the cost floor";
        cleared.notes.push(format!("This card's provider {id} {cause}, so `{}` writes.", first.name));
    }
    match barred {
        Some(Refusal::BrokenFile(problem)) => {
            cleared.notes.push(format!("{} Until this is mended, only local models are used.", problem.sentence()));
        }
        Some(_) if usual != Some(first) => {
            cleared.notes.push(format!("`no_cloud` covers this place, so `{}` writes here.", first.name));
        }
        _ => {}
    }
    Ok(cleared)
}

/// Clears one provider for a fixed prompt that holds nobody's text, to see whether it answers.
pub fn trial(provider: &Provider) -> ModelRequest {
    let candidates = vec![Candidate { provider: provider.clone(), is_fallback: false }];
    let cleared = Cleared { role: Role::Generation, candidates, must_stay_local: false, timeout: None, notes: vec![] };
    let system = "You answer in one short sentence.".to_owned();
    cleared.request(Prompt { system, user: "Say hello.".to_owned(), stable_len: 0 }, None, 512)
}

/// Refuses a surface under `never_read`, and every surface while a broken file may be hiding that list.
pub fn may_read(home: &Home, snapshot: &Snapshot) -> Result<(), Refusal> {
    if let Some(problem) = home.never_read_fault() {
        return Err(Refusal::BrokenFile(problem.clone()));
    }
    home.config.never_read.find(snapshot).map_or(Ok(()), |listed| Err(Refusal::NeverRead(listed)))
}

impl Cleared {
    pub fn provider(&self) -> &Provider {
        &self.candidates[0].provider
    }

    pub fn request(&self, prompt: Prompt, deadline: Option<Duration>, expected_tokens: usize) -> ModelRequest {
        let Self { role, candidates, must_stay_local, timeout, .. } = self.clone();
        ModelRequest { role, prompt, candidates, must_stay_local, timeout, deadline, expected_tokens }
    }
}

/// A planner with no provider of its own uses the generation's, so that no new party sees the screen.
pub fn binding_of(home: &Home, role: Role) -> Binding {
    let own = home.roles.get(&role).cloned().unwrap_or_default();
    if role != Role::Planner || own.provider.is_some() || !own.fallbacks.is_empty() {
        return own;
    }
    let generation = binding_of(home, Role::Generation);
    Binding {
        timeout: own.timeout.or(generation.timeout),
        min_cost_class: own.min_cost_class.or(generation.min_cost_class),
        ..generation
    }
}

/// The bound provider, its fallbacks, the default, then the first one that can do the job.
fn chain<'a>(
    home: &'a Home,
    role: Role,
    binding: &Binding,
    preferred: Option<Id>,
    notes: &mut Vec<String>,
) -> Vec<&'a Provider> {
    let ids = preferred.iter().chain(&binding.provider).chain(&binding.fallbacks);
    let named = ids.filter_map(|id| home.providers.iter().find(|provider| provider.id == *id));
    let default = home.providers.iter().find(|provider| provider.is_default);
    let up_to_first_capable = home.providers.iter().position(|provider| is_capable(provider, role));
    let leading = &home.providers[..up_to_first_capable.map_or(home.providers.len(), |index| index + 1)];
    let mut chain = Vec::new();
    for provider in named.chain(default).chain(leading) {
        match incapable_because(provider, role) {
            None => chain.push(provider),
            Some(reason) => {
                let note = format!("`{}` is passed over: {reason}.", provider.name);
                if chain.is_empty() && !notes.contains(&note) {
                    notes.push(note);
                }
            }
        }
    }
    chain
}

fn is_capable(provider: &Provider, role: Role) -> bool {
    incapable_because(provider, role).is_none()
}

fn incapable_because(provider: &Provider, role: Role) -> Option<&'static str> {
    let lacks_tools = role == Role::Assistant && !provider.calls_tools();
    provider.unsupported_because().or(lacks_tools.then_some("it cannot call tools"))
}
