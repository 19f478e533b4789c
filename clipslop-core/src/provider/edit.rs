//! Changes to `providers.yaml` and `roles.yaml`: text in, text out.

use super::roles::Roles;
use super::{Id, Provider, file, roles};
use crate::frontmatter::edit::RecordList;
use crate::frontmatter::quoted;
use crate::model::Role;

pub const NEW_PROVIDERS_FILE: &str = "---
# The models that ClipSlop may call. Keys stay in the system keychain or the environment, never here.
providers: []
---
";
pub const NEW_ROLES_FILE: &str = "---
# Which provider does which job. The ids come from providers.yaml.
roles: []
---
";

/// Adds a record. A new default takes that mark from `existing`.
pub fn add_provider(text: &str, provider: &Provider, existing: &[Provider]) -> Result<String, String> {
    let mut list = RecordList::open(text, file::SHAPE.list)?;
    for earlier in existing.iter().filter(|earlier| earlier.is_default && provider.is_default) {
        if let Some(index) = list.position("id", &earlier.id.to_string()) {
            list.set(index, "default", None);
        }
    }
    list.append(&fields(provider));
    Ok(list.text())
}

pub fn remove_provider(text: &str, id: Id) -> Result<String, String> {
    let mut list = RecordList::open(text, file::SHAPE.list)?;
    list.remove(list.position("id", &id.to_string()).ok_or_else(|| format!("no record has the id {id}"))?);
    Ok(list.text())
}

/// Makes `id` the role's provider.
pub fn bind(text: &str, role: Role, id: Id) -> Result<String, String> {
    let mut list = RecordList::open(text, roles::SHAPE.list)?;
    match list.position("role", &role.to_string()) {
        Some(index) => list.set(index, "provider", Some(&id.to_string())),
        None => list.append(&[("role", role.to_string()), ("provider", id.to_string())]),
    }
    Ok(list.text())
}

/// Takes `id` out of every binding.
pub fn unbind(text: &str, roles: &Roles, id: Id) -> Result<String, String> {
    let mut list = RecordList::open(text, roles::SHAPE.list)?;
    for (role, binding) in roles {
        let Some(index) = list.position("role", &role.to_string()) else { continue };
        if binding.provider == Some(id) {
            list.set(index, "provider", None);
        }
        if binding.fallbacks.contains(&id) {
            list.unlist(index, "fallbacks", &id.to_string());
        }
    }
    Ok(list.text())
}

fn fields(provider: &Provider) -> Vec<(&'static str, String)> {
    let text = |value: &str| (!value.is_empty()).then(|| quoted(value));
    let usual_account = Provider::new(provider.id, provider.kind).api_key_ref;
    let fields = [
        ("id", Some(provider.id.to_string())),
        ("name", Some(quoted(&provider.name))),
        ("type", Some(provider.kind.to_string())),
        ("base_url", text(&provider.base_url)),
        ("api_key_ref", text(&provider.api_key_ref).filter(|_| provider.api_key_ref != usual_account)),
        ("api_key_env", provider.api_key_env.as_deref().and_then(text)),
        ("model", text(&provider.model)),
        ("max_tokens", Some(provider.max_tokens.to_string())),
        ("temperature", provider.temperature.map(|temperature| format!("{temperature:?}"))),
        ("reasoning_effort", provider.reasoning_effort.map(|effort| effort.to_string())),
        ("default", provider.is_default.then(|| "1".to_owned())),
        ("locality", provider.stated_locality.map(|locality| locality.to_string())),
        ("cost_class", provider.stated_cost_class.map(|class| class.to_string())),
    ];
    fields.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}
