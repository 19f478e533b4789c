//! A home's health: each file's problems, each provider's key and where each role's text would go.

use std::collections::BTreeMap;

use serde::Serialize;
use strum::VariantArray;

use crate::api::ProviderReport;
use crate::binding::{self, Availability};
use crate::home::{Home, PROVIDERS, ROLES};
use crate::model::Role;
use crate::problem::{Problem, Report, Severity};
use crate::provider::Provider;
use crate::refusal::Refusal;
use crate::snapshot::Snapshot;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Checkup {
    pub problems: Vec<Problem>,
    pub workflows_loaded: usize,
    pub constraint_rules: usize,
    pub no_cloud: Vec<String>,
    pub never_read: Vec<String>,
    pub providers: Vec<ProviderHealth>,
    pub roles: BTreeMap<Role, RoleHealth>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ProviderHealth {
    #[serde(flatten)]
    pub provider: ProviderReport,
    /// Why a call would fail here and now.
    pub obstacle: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RoleHealth {
    /// The provider's name.
    pub provider: Option<String>,
    /// The one that takes over where `no_cloud` applies.
    pub no_cloud_provider: Option<String>,
    pub timeout_seconds: Option<u64>,
    pub notes: Vec<String>,
}

/// `obstacle` tells what the host lacks for a provider: its key, its command or its weights.
pub fn examine(home: &Home, availability: &Availability, obstacle: impl Fn(&Provider) -> Option<String>) -> Checkup {
    let mut provider_report = Report::new(PROVIDERS);
    let mut providers = Vec::new();
    for provider in &home.providers {
        let obstacle = provider
            .unsupported_because()
            .map(|reason| format!("never called: {reason}"))
            .or_else(|| obstacle(provider));
        if let Some(obstacle) = &obstacle {
            provider_report.warning(None, format!("`{}`: {obstacle}", provider.name));
        }
        if provider.url().is_some_and(|url| url.scheme() == "http") && !provider.is_loopback() {
            provider_report.warning(None, format!("`{}` is reached over http://, unencrypted", provider.name));
        }
        providers.push(ProviderHealth { provider: ProviderReport::of(provider), obstacle });
    }

    let mut role_report = Report::new(ROLES);
    let mut roles = BTreeMap::new();
    for role in Role::VARIANTS.iter().copied() {
        let cleared = binding::clear(home, role, &Snapshot::default(), availability);
        if let Err(refusal @ Refusal::CostFloor(_)) = &cleared {
            let severity = if role == Role::Generation { Severity::Error } else { Severity::Warning };
            role_report.add(severity, None, format!("`{role}`: {refusal}"));
        }
        let local = binding::clear_for_no_cloud(home, role, availability).filter(|_| role != Role::Assistant);
        // The built-in model has no entry of its own to be reported under.
        let unlisted = cleared.as_ref().ok().map(|it| it.provider()).filter(|it| !home.providers.contains(it));
        let missing_model = unlisted.filter(|_| role == Role::Generation).and_then(&obstacle);
        let mut health = RoleHealth {
            provider: cleared.as_ref().ok().map(|cleared| cleared.provider().name.clone()),
            no_cloud_provider: local.map(|cleared| cleared.provider().name.clone()),
            timeout_seconds: binding::binding_of(home, role).timeout.map(|timeout| timeout.as_secs()),
            notes: cleared.map_or_else(|refusal| vec![refusal.to_string()], |cleared| cleared.notes),
        };
        health.notes.extend(missing_model);
        roles.insert(role, health);
    }
    Checkup {
        problems: [home.problems.clone(), provider_report.finish(), role_report.finish()].concat(),
        workflows_loaded: home.catalog.workflows().len(),
        constraint_rules: home.constraints.rules().len(),
        no_cloud: home.config.no_cloud.entries(),
        never_read: home.config.never_read.entries(),
        providers,
        roles,
    }
}
