//! Turns the `providers.json` and `roles.json` of early ClipSlop for Swift into the `.yaml` files.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use strum::VariantArray;

use super::edit::{self, NEW_PROVIDERS_FILE, NEW_ROLES_FILE};
use super::{CostClass, Id, Locality, Provider, ProviderKind};
use crate::model::Role;
use crate::problem::Unreadable;
use crate::text::normalize_lines;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredProvider {
    id: Id,
    name: String,
    provider_type: ProviderKind,
    #[serde(rename = "baseURL")]
    base_url: String,
    api_key_ref: String,
    #[serde(rename = "modelID")]
    model_id: String,
    max_tokens: u32,
    temperature: f64,
    is_default: bool,
    reasoning_effort_setting: Option<String>,
    reasoning_effort: Option<String>,
    ollama_reasoning_effort: Option<String>,
    locality: Option<Locality>,
    cost_class: Option<CostClass>,
}

pub fn providers_yaml(json: &str) -> Result<String, Unreadable> {
    let stored: Vec<StoredProvider> = from_json(json)?;
    let add = |text: String, stored: StoredProvider| edit::add_provider(&text, &stored.into(), &[]);
    stored.into_iter().try_fold(NEW_PROVIDERS_FILE.to_owned(), add).map_err(|cause| Unreadable { line: None, cause })
}

pub fn roles_yaml(json: &str) -> Result<String, Unreadable> {
    let stored: BTreeMap<String, Id> = from_json(json)?;
    let mut bound = Role::VARIANTS.iter().filter_map(|role| Some((*role, *stored.get(&role.to_string())?)));
    let bind = |text: String, (role, id): (Role, Id)| edit::bind(&text, role, id);
    bound.try_fold(NEW_ROLES_FILE.to_owned(), bind).map_err(|cause| Unreadable { line: None, cause })
}

fn from_json<T: DeserializeOwned>(json: &str) -> Result<T, Unreadable> {
    serde_json::from_str(&normalize_lines(json)).map_err(|error| Unreadable { line: None, cause: error.to_string() })
}

impl From<StoredProvider> for Provider {
    fn from(stored: StoredProvider) -> Self {
        let older_effort = match stored.provider_type {
            ProviderKind::OpenAiChatGpt => stored.reasoning_effort,
            ProviderKind::Ollama => stored.ollama_reasoning_effort,
            _ => None,
        };
        Self {
            id: stored.id,
            name: stored.name,
            kind: stored.provider_type,
            base_url: stored.base_url,
            api_key_ref: stored.api_key_ref,
            api_key_env: None,
            model: stored.model_id,
            max_tokens: stored.max_tokens,
            temperature: Some(stored.temperature),
            reasoning_effort: stored.reasoning_effort_setting.or(older_effort).and_then(|effort| effort.parse().ok()),
            is_default: stored.is_default,
            stated_locality: stored.locality,
            stated_cost_class: stored.cost_class,
        }
    }
}
