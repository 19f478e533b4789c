//! Reads `roles.yaml`: which provider does which job.

use std::collections::BTreeMap;
use std::time::Duration;

use strum::VariantNames;

use super::records::Shape;
use super::{CostClass, Id, Locality, Provider};
use crate::frontmatter::{Entry, Value, last_of_each};
use crate::model::Role;
use crate::problem::Report;
use crate::text::{closest, normalize_lines};

pub const KEYS: &[&str] = &["role", "provider", "fallbacks", "timeout_seconds", "min_cost_class"];
pub(super) const SHAPE: Shape =
    Shape { list: "roles", keys: KEYS, guarded: &["role", "provider", "fallbacks", "min_cost_class"] };

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Binding {
    pub provider: Option<Id>,
    pub fallbacks: Vec<Id>,
    pub timeout: Option<Duration>,
    pub min_cost_class: Option<CostClass>,
}

pub type Roles = BTreeMap<Role, Binding>;

/// Whether any role has this provider, as its own or as a fallback.
pub fn is_bound(roles: &Roles, id: Id) -> bool {
    roles.values().any(|binding| binding.provider == Some(id) || binding.fallbacks.contains(&id))
}

pub fn parse(text: &str, providers: &[Provider], report: &mut Report) -> Roles {
    let mut roles = Roles::new();
    for record in SHAPE.read(text, report) {
        let Some(name) = record.require("role", |field| field.text().map(str::to_owned), report) else { continue };
        let Ok(role) = name.trim().parse::<Role>() else {
            report_unknown_role(&name, record.line, report);
            continue;
        };
        if roles.contains_key(&role) {
            report.error(record.line, format!("`{role}` is bound twice; keep one record"));
            continue;
        }
        let binding = roles.entry(role).or_default();
        for field in last_of_each(&record.fields) {
            if let Err(cause) = read_field(field, binding, providers) {
                SHAPE.reject(field, cause, report);
            }
        }
        for id in binding.provider.iter().chain(&binding.fallbacks) {
            report_stale(*id, record.line, providers, report);
        }
    }
    if !report.has_errors() {
        report_ignored_local(text, &roles, providers, report);
    }
    roles
}

/// The id of a provider that was removed is passed over. One that is nearly a present provider's is a typo.
fn report_stale(id: Id, line: usize, providers: &[Provider], report: &mut Report) {
    let distance = |provider: &&Provider| strsim::osa_distance(&provider.id.to_string(), &id.to_string());
    match providers.iter().min_by_key(distance).map(|nearest| (distance(&nearest), nearest)) {
        Some((0, _)) => {}
        Some((1..=2, meant)) if meant.locality() == Locality::Local => {
            report.error(line, format!("no provider has the id {id}; that of `{}` is {}", meant.name, meant.id));
        }
        _ => report.warning(line, format!("no provider has the id {id}, so it is passed over")),
    }
}

/// While drafts have no provider, a local one that stands where it has no effect was probably meant for them.
fn report_ignored_local(text: &str, roles: &Roles, providers: &[Provider], report: &mut Report) {
    if roles.get(&Role::Generation).is_some_and(|binding| binding.provider.is_some()) {
        return;
    }
    for local in providers.iter().filter(|it| it.locality() == Locality::Local && !is_bound(roles, it.id)) {
        let names_it =
            |line: &str| line.split('#').next().is_some_and(|code| code.to_uppercase().contains(&local.id.to_string()));
        if let Some(index) = normalize_lines(text).lines().position(names_it) {
            let remedy = format!("write it as `provider:` under `- role: {}`", Role::Generation);
            report.error(index + 1, format!("the id of `{}` has no effect here; {remedy}", local.name));
        }
    }
}

fn report_unknown_role(name: &str, line: usize, report: &mut Report) {
    let is_part = |known: &&str| known.split('.').any(|part| name.to_lowercase().contains(part));
    let known = Role::VARIANTS.iter().copied();
    match closest(name, known.clone()).or_else(|| known.clone().find(is_part)) {
        Some(meant) => report.error(line, format!("unknown role `{name}`; did you mean `{meant}`?")),
        None => report.warning(line, format!("unknown role `{name}`; the roles are {}", Role::VARIANTS.join(", "))),
    }
}

fn read_field(field: &Entry, binding: &mut Binding, providers: &[Provider]) -> Result<(), String> {
    let id = |text: &str| {
        text.parse().map_err(|cause| match providers.iter().find(|it| it.name.eq_ignore_ascii_case(text.trim())) {
            Some(named) => format!("`{}` takes ids; that of `{}` is {}", field.key, named.name, named.id),
            None => cause,
        })
    };
    match field.key.as_str() {
        key if !KEYS.contains(&key) => return Err(field.unknown(KEYS)),
        _ if matches!(field.value, Value::Blank(_)) => {}
        "provider" => binding.provider = Some(id(field.text()?)?),
        "fallbacks" => binding.fallbacks = field.list()?.into_iter().map(id).collect::<Result<_, _>>()?,
        "timeout_seconds" => binding.timeout = Some(Duration::from_secs(field.integer_in(1..=600)? as u64)),
        "min_cost_class" => binding.min_cost_class = Some(field.choice()?),
        _ => {}
    }
    Ok(())
}
