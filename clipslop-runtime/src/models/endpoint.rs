//! From a base URL, in any of the forms that vendors publish and people type, to the address of a call.

use clipslop_core::model::Failure;
use clipslop_core::provider::{Provider, ProviderKind};
use reqwest::Url;

const GEMINI_HOST: &str = "generativelanguage.googleapis.com";
const CALL_PATHS: [&str; 3] = ["/chat/completions", "/messages", "/api/chat"];

/// Where a call to this provider is posted.
pub fn endpoint(provider: &Provider) -> Result<Url, Failure> {
    let unusable = |reason: &str| Failure::InvalidUrl(reason.to_owned());
    let call_path = match provider.kind {
        ProviderKind::Anthropic => "/messages",
        ProviderKind::OpenAi | ProviderKind::OpenAiCompatible => "/chat/completions",
        ProviderKind::Ollama => "/api/chat",
        ProviderKind::CliTool | ProviderKind::Builtin | ProviderKind::OpenAiChatGpt => {
            return Err(unusable(provider.unsupported_because().unwrap_or("this kind of provider has no server")));
        }
    };
    let mut url =
        provider.url().ok_or_else(|| unusable("it must be an address that starts with http:// or https://"))?;
    let given = url.path().trim_end_matches('/');
    let base = match provider.kind {
        _ if given.ends_with(call_path) => without(given, call_path).to_owned(),
        ProviderKind::Ollama => without(root_path(&url), "/api").to_owned(),
        _ if url.host_str() == Some(GEMINI_HOST) && matches!(given, "" | "/v1beta") => "/v1beta/openai".to_owned(),
        _ if names_version(given) => given.to_owned(),
        _ => format!("{given}/v1"),
    };
    url.set_path(&format!("{base}{call_path}"));
    Ok(url)
}

/// The path under which the server is mounted: empty, unless it stands behind a reverse proxy.
pub fn root_path(url: &Url) -> &str {
    without(CALL_PATHS.into_iter().fold(url.path().trim_end_matches('/'), without), "/v1")
}

/// True of `/v1`, `/api/v4` and Gemini's `/v1beta/openai`, but not of a bare `/openai`.
fn names_version(path: &str) -> bool {
    let last_segment = without(path, "/openai").rsplit('/').next().unwrap_or_default();
    matches!(last_segment.as_bytes(), [b'v', b'0'..=b'9', ..])
}

fn without<'a>(path: &'a str, suffix: &str) -> &'a str {
    path.strip_suffix(suffix).unwrap_or(path)
}
