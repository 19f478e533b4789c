//! Reads `providers.yaml`.

use super::records::{Record, Shape};
use super::{Locality, Provider, ProviderKind};
use crate::frontmatter::{Entry, Value, last_of_each};
use crate::problem::Report;

pub const KEYS: &[&str] = &[
    "id",
    "name",
    "type",
    "base_url",
    "api_key_ref",
    "api_key_env",
    "model",
    "max_tokens",
    "temperature",
    "reasoning_effort",
    "default",
    "locality",
    "cost_class",
];
pub(super) const SHAPE: Shape =
    Shape { list: "providers", keys: KEYS, guarded: &["id", "type", "base_url", "model", "default", "locality"] };

pub fn parse(text: &str, report: &mut Report) -> Vec<Provider> {
    let mut providers: Vec<Provider> = Vec::new();
    for record in SHAPE.read(text, report) {
        let Some(mut provider) = read_provider(&record, report) else { continue };
        if let Some(first) = providers.iter().find(|first| first.id == provider.id) {
            report.error(record.line, format!("`{}` has the same id as `{}`", provider.name, first.name));
            continue;
        }
        if let Some(first) = providers.iter().find(|first| first.is_default && provider.is_default) {
            report.warning(record.line, format!("`{}` comes first, so it is the default", first.name));
            provider.is_default = false;
        }
        if let Some(doubt) = doubt(&provider) {
            report.warning(record.line, format!("`{}` {doubt}", provider.name));
        }
        providers.push(provider);
    }
    providers
}

fn read_provider(record: &Record, report: &mut Report) -> Option<Provider> {
    let id = record.require("id", |field| field.text()?.parse(), report);
    let kind = record.require("type", Entry::choice, report);
    let mut provider = Provider::new(id?, kind?);
    for field in last_of_each(&record.fields) {
        if !KEYS.contains(&field.key.as_str()) && field.text().is_ok_and(|text| text.starts_with("http")) {
            // Without its address, the provider would call the hosted default.
            report.error(field.line, format!("unknown key `{}`; an address goes in `base_url`", field.key));
        } else if let Err(cause) = read_field(field, &mut provider) {
            SHAPE.reject(field, cause, report);
        }
    }
    Some(provider)
}

fn read_field(field: &Entry, provider: &mut Provider) -> Result<(), String> {
    let text = || field.text().map(|text| text.trim().to_owned());
    match field.key.as_str() {
        "id" | "type" => {}
        "api_key" | "key" => return Err("keys are never read from this file; delete it and see `api_key_env`".into()),
        key if !KEYS.contains(&key) => return Err(field.unknown(KEYS)),
        _ if matches!(field.value, Value::Blank(_)) || field.text() == Ok("") => {}
        "name" => provider.name = text()?,
        "base_url" => provider.base_url = text()?,
        "api_key_ref" => provider.api_key_ref = text()?,
        "api_key_env" => provider.api_key_env = Some(variable_name(&text()?)?),
        "model" => provider.model = text()?,
        "max_tokens" => provider.max_tokens = field.integer_in(1..=10_000_000)? as u32,
        "temperature" => {
            let number = text()?.parse().ok().filter(|number: &f64| number.is_finite());
            provider.temperature = Some(number.ok_or("`temperature` takes a number such as 0.7")?);
        }
        "reasoning_effort" => provider.reasoning_effort = Some(field.choice()?),
        "default" => provider.is_default = field.boolean()?,
        "locality" => provider.stated_locality = Some(field.choice()?),
        _ => provider.stated_cost_class = Some(field.choice()?),
    }
    Ok(())
}

/// The message does not repeat the value, which is often the key itself.
pub fn variable_name(text: &str) -> Result<String, String> {
    let name = text.trim_start_matches('$').trim_matches(['{', '}']);
    let is_name =
        !name.is_empty() && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
    if is_name { Ok(name.to_owned()) } else { Err("`api_key_env` takes the name of a variable, not a key".to_owned()) }
}

/// What would make every call to this provider fail.
pub fn defect(provider: &Provider) -> Option<&'static str> {
    let is_server = !matches!(provider.kind, ProviderKind::CliTool | ProviderKind::Builtin);
    (is_server && provider.url().is_none()).then_some("needs a `base_url` that starts with http:// or https://")
}

fn doubt(provider: &Provider) -> Option<&'static str> {
    let claims_local = provider.stated_locality == Some(Locality::Local) && provider.locality() == Locality::Cloud;
    defect(provider).or(claims_local.then_some("is marked local, but it sends text to a cloud and counts as cloud"))
}
