//! A loopback address does not prove that text stays on the machine: Ollama forwards the chats of a remote model,
//! whatever its name and through any of its endpoints. So the server is asked before it gets any text.

use clipslop_core::model::Failure;
use clipslop_core::provider::{Provider, ProviderKind};
use reqwest::{Method, RequestBuilder, StatusCode};
use serde_json::{Value, json};

use super::clients::{Server, read_start};
use super::endpoint::root_path;
use super::framing::MESSAGE_LIMIT;
use super::wire::{reported_error, string};

const OLLAMA_PORT: u16 = 11434;
const OLLAMA_GREETING: &[u8] = b"Ollama is running";

pub async fn confirm(server: &Server, provider: &Provider) -> Result<(), Failure> {
    let root = root_path(&server.endpoint);
    if ask(server, provider, root).await? == Finding::NotOllama && !root.is_empty() {
        ask(server, provider, "").await?;
    }
    Ok(())
}

#[derive(PartialEq, Eq)]
enum Finding {
    LocalModel,
    NotOllama,
}

async fn ask(server: &Server, provider: &Provider, root: &str) -> Result<Finding, Failure> {
    let model = &provider.model;
    let show = server.request(Method::POST, server.url(&format!("{root}/api/show"))).json(&json!({"model": model}));
    let (status, body) = fetch(server, show).await?;
    let shown: Value = serde_json::from_slice(&body).unwrap_or_default();
    let mut remote_fields = [&shown["remote_host"], &shown["remote_model"]].into_iter();
    if let Some(remote) = remote_fields.find(|field| !field.is_null() && **field != "") {
        return Err(Failure::NotLocal(format!("Ollama forwards `{model}` to {remote}")));
    }
    let error = reported_error(&shown);
    if status.is_success() && shown.is_object() && error.is_none() {
        return Ok(Finding::LocalModel);
    }

    // A description that broke off may have been about to name a remote host.
    let broke_off = status.is_success() && shown.is_null() && body.trim_ascii_start().starts_with(b"{");
    let is_ollama_error = !status.is_success() && string(&shown["error"]).starts_with("model ");
    let is_ollama_address = provider.kind == ProviderKind::Ollama || server.endpoint.port() == Some(OLLAMA_PORT);
    if broke_off || is_ollama_error || is_ollama_address || greets_as_ollama(server, root).await? {
        let answer = error.unwrap_or_else(|| format!("HTTP {} with no description of it", status.as_u16()));
        return Err(Failure::NotLocal(format!("the server did not confirm that `{model}` is a local model: {answer}")));
    }
    Ok(Finding::NotOllama)
}

async fn greets_as_ollama(server: &Server, root: &str) -> Result<bool, Failure> {
    let (status, body) = fetch(server, server.request(Method::GET, server.url(&format!("{root}/")))).await?;
    match status.as_u16() {
        // A gateway that is down says nothing about what stands behind it.
        status @ 502..=504 => Err(Failure::Http { status, message: "the server is not ready".to_owned() }),
        _ => Ok(body.trim_ascii_start().starts_with(OLLAMA_GREETING)),
    }
}

async fn fetch(server: &Server, request: RequestBuilder) -> Result<(StatusCode, Vec<u8>), Failure> {
    let mut response = server.send(request).await?;
    let mut body = Vec::new();
    read_start(&mut response, MESSAGE_LIMIT.get(), &mut body).await;
    Ok((response.status(), body))
}
