//! Adding and removing a home's providers. Each change returns the files to write, already checked by the reader.

use super::edit::{self, NEW_PROVIDERS_FILE, NEW_ROLES_FILE};
use super::roles::is_bound;
use super::{Id, Provider, ProviderKind, file};
use crate::home::{Files, Home, PROVIDERS, ROLES};
use crate::model::Role;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Rejected(String);

/// Path and new text, in the order to write them.
pub type Edits = Vec<(&'static str, String)>;

/// The provider with this id, or else the only one with this name in any letter case.
pub fn find<'a>(home: &'a Home, name_or_id: &str) -> Result<&'a Provider, Rejected> {
    let (id, name) = (name_or_id.parse::<Id>().ok(), name_or_id.trim().to_lowercase());
    let mut matches = home.providers.iter().filter(|it| Some(it.id) == id || it.name.to_lowercase() == name);
    let names: Vec<&str> = home.providers.iter().map(|provider| provider.name.as_str()).collect();
    Err(Rejected(match (matches.next(), matches.next(), home.privacy_fault()) {
        (Some(only), None, _) => return Ok(only),
        (Some(first), Some(second), _) => format!("two providers have that name; use {} or {}", first.id, second.id),
        (None, _, Some(problem)) if problem.path == PROVIDERS => problem.to_string(),
        (None, ..) if names.is_empty() => "there are no providers yet".to_owned(),
        (None, ..) => format!("no provider is called `{name_or_id}`; there are: {}", names.join(", ")),
    }))
}

/// `wanted`, numbered if another provider has it.
pub fn free_name(home: &Home, wanted: &str) -> String {
    let mut names = std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{wanted} {number}")));
    names.find(|name| !is_taken(home, name)).unwrap_or_default()
}

pub fn add(home: &Home, files: &Files, provider: &Provider, roles: &[Role]) -> Result<Edits, Rejected> {
    if let Some(cause) = objection(home, provider) {
        return Err(Rejected(cause));
    }
    let providers = text_of(home, files, PROVIDERS, NEW_PROVIDERS_FILE)?;
    let mut edits = vec![(PROVIDERS, edit::add_provider(providers, provider, &home.providers).map_err(Rejected)?)];
    if !roles.is_empty() {
        let text = text_of(home, files, ROLES, NEW_ROLES_FILE)?.to_owned();
        let bound = roles.iter().try_fold(text, |text, role| edit::bind(&text, *role, provider.id));
        edits.push((ROLES, bound.map_err(Rejected)?));
    }
    checked(edits)
}

/// Also takes the provider out of every role.
pub fn remove(home: &Home, files: &Files, id: Id) -> Result<Edits, Rejected> {
    let providers = text_of(home, files, PROVIDERS, NEW_PROVIDERS_FILE)?;
    let roles = text_of(home, files, ROLES, NEW_ROLES_FILE)?;
    let mut edits = vec![(PROVIDERS, edit::remove_provider(providers, id).map_err(Rejected)?)];
    if is_bound(&home.roles, id) {
        edits.push((ROLES, edit::unbind(roles, &home.roles, id).map_err(Rejected)?));
    }
    checked(edits)
}

/// Whether a key in the keychain serves this provider and no other.
pub fn owns_its_key(home: &Home, provider: &Provider) -> bool {
    let uses_keychain = provider.api_key_env.is_none() && provider.url().is_some();
    uses_keychain
        && !home.providers.iter().any(|other| other.id != provider.id && other.api_key_ref == provider.api_key_ref)
}

fn is_taken(home: &Home, name: &str) -> bool {
    home.providers.iter().any(|provider| provider.name.to_lowercase() == name.trim().to_lowercase())
}

fn objection(home: &Home, provider: &Provider) -> Option<String> {
    if let Some(reason) = provider.unsupported_because() {
        Some(format!("this provider could never be called: {reason}"))
    } else if let Some(defect) = file::defect(provider) {
        Some(format!("a provider of type {} {defect}", provider.kind))
    } else if provider.kind == ProviderKind::OpenAiCompatible && provider.model.trim().is_empty() {
        Some("a provider of type openAICompatible needs a `model`".to_owned())
    } else if provider.url().is_some_and(|url| url.password().is_some()) {
        Some("a password in `base_url` would be stored in plain text; use the keychain or `api_key_env`".to_owned())
    } else if is_taken(home, &provider.name) {
        Some(format!("there is a provider called `{}` already", provider.name))
    } else {
        provider.api_key_env.as_deref().and_then(|name| file::variable_name(name).err())
    }
}

/// A file with an error is not edited: the reader has not understood all of it.
fn text_of<'a>(home: &Home, files: &'a Files, path: &str, when_missing: &'a str) -> Result<&'a str, Rejected> {
    match home.problems.iter().find(|problem| problem.is_error() && problem.path == path) {
        Some(problem) => Err(Rejected(format!("{} Mend that first; nothing was changed.", problem.sentence()))),
        None => Ok(files.get(path).and_then(|file| file.as_deref().ok()).unwrap_or(when_missing)),
    }
}

fn checked(edits: Edits) -> Result<Edits, Rejected> {
    match Home::from_files(edits.clone()).privacy_fault() {
        Some(problem) => Err(Rejected(format!("nothing was changed, because it would break {problem}"))),
        None => Ok(edits),
    }
}
