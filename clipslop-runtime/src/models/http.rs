//! One attempt at a model over HTTP: find the key, make sure of locality, post the prompt and read the stream.

use std::pin::pin;
use std::time::Duration;

use clipslop_core::model::{Failure, ModelRequest, Usage};
use clipslop_core::provider::{Locality, Provider, ProviderKind};
use reqwest::header::CONTENT_TYPE;
use reqwest::{Method, Response};
use serde_json::Value;
use tokio::time::{Instant, timeout, timeout_at};

use super::anthropic::Anthropic;
use super::chat_completions::ChatCompletions;
use super::clients::{Clients, Server, read_start};
use super::draft::Draft;
use super::framing::{Frame, Framing, MEBIBYTE, over_limit};
use super::locality;
use super::ollama::{self, Ollama};
use super::wire::{Flow, Wire, error_text, presentable, reported_error};
use crate::keys::{self, KeyError};

const ANSWER_LIMIT: usize = MEBIBYTE;
/// A stream wraps every token in a few hundred bytes.
const STREAM_LIMIT: usize = 64 * MEBIBYTE;
const ERROR_BODY_LIMIT: usize = 64 * 1024;
/// How long to wait for what only adds detail: an error's body, or the usage after a stop reason.
const GRACE: Duration = Duration::from_secs(2);
/// Long enough for a person to answer the keychain's dialog.
const KEYCHAIN_TIMEOUT: Duration = Duration::from_secs(45);
/// How long a slow keychain can hold up a server that may need no key.
const KEYCHAIN_HEAD_START: Duration = Duration::from_millis(150);
/// Hanging up on Ollama stops the loading of its model.
const PRECONNECT_TIMEOUT: Duration = Duration::from_secs(120);

pub async fn call(
    clients: &Clients,
    provider: &Provider,
    request: &ModelRequest,
    draft: &mut Draft<'_>,
    usage: &mut Usage,
) -> Result<(), Failure> {
    let mut server = clients.server(provider)?;
    let mut lookup = pin!(async {
        let found = timeout(KEYCHAIN_TIMEOUT, keys::find_in_background(provider)).await;
        found.unwrap_or(Err(KeyError::Unanswered)).map_err(|error| error.to_string())?.ok_or(keys::absence(provider))
    });
    let found = if provider.needs_key() {
        Some(Ok(lookup.as_mut().await.map_err(Failure::MissingKey)?))
    } else if server.endpoint.scheme() == "https" && provider.locality() == Locality::Cloud {
        // A hosted service all but surely wants its key, and not every one says so with a 401.
        Some(lookup.as_mut().await)
    } else {
        timeout(KEYCHAIN_HEAD_START, &mut lookup).await.ok()
    };
    server.key = found.clone().and_then(Result::ok);

    let mut result = exchange(&server, provider, request, draft, usage).await;
    if let Err(Failure::Http { status: 401 | 403, message }) = &mut result
        && server.key.is_none()
    {
        let found = match found {
            Some(found) => found,
            None => lookup.await,
        };
        match found {
            Ok(key) => {
                server.key = Some(key);
                result = exchange(&server, provider, request, draft, usage).await;
            }
            Err(reason) => *message = format!("{message} (no API key was sent: {reason})"),
        }
    }
    result.map_err(|failure| presentable(failure, server.key.as_ref()))
}

pub async fn preconnect(clients: &Clients, provider: &Provider) -> Result<(), Failure> {
    let mut server = clients.server(provider)?;
    // A password or a query in the base URL is a key too.
    let _ = (server.endpoint.set_username(""), server.endpoint.set_password(None));
    server.endpoint.set_query(None);
    let request = if provider.kind == ProviderKind::Ollama && !provider.is_provably_cloud() {
        server.request(Method::POST, server.endpoint.clone()).json(&ollama::preload_body(provider))
    } else {
        server.request(Method::HEAD, server.url("/"))
    };
    let mut response = server.send(request.timeout(PRECONNECT_TIMEOUT)).await?;
    // Only a connection whose response was read to the end is used again.
    read_start(&mut response, ERROR_BODY_LIMIT, &mut Vec::new()).await;
    Ok(())
}

async fn exchange(
    server: &Server,
    provider: &Provider,
    request: &ModelRequest,
    draft: &mut Draft<'_>,
    usage: &mut Usage,
) -> Result<(), Failure> {
    if request.must_stay_local() {
        locality::confirm(server, provider).await?;
    }
    let mut wire: Box<dyn Wire> = match provider.kind {
        ProviderKind::Anthropic => Box::new(Anthropic::default()),
        ProviderKind::Ollama => Box::new(Ollama),
        _ => Box::new(ChatCompletions),
    };
    let post = server.request(Method::POST, server.endpoint.clone()).json(&wire.body(provider, request));
    let response = server.send(post).await?;
    if !response.status().is_success() {
        return Err(rejection(response).await);
    }
    draft.note_progress();
    match read_answer(response, wire.as_mut(), draft, usage).await {
        // A break after the stop reason loses only the usage.
        Ok(()) | Err(Failure::Incomplete) => draft.outcome(),
        failure => failure,
    }
}

async fn read_answer(
    mut response: Response,
    wire: &mut dyn Wire,
    draft: &mut Draft<'_>,
    usage: &mut Usage,
) -> Result<(), Failure> {
    let mut framing = Framing::Undecided;
    let (mut received, mut has_frames, mut grace_end) = (0, false, None);
    loop {
        grace_end = draft.has_ended().then(|| grace_end.unwrap_or_else(|| Instant::now() + GRACE));
        let chunk = match grace_end {
            Some(end) => timeout_at(end, response.chunk()).await.map_err(|_| Failure::Incomplete)?,
            None => response.chunk().await,
        };
        let Some(chunk) = chunk.map_err(|_| Failure::Incomplete)? else { break };
        let mut rest = &chunk[..];
        while let Some(frame) = framing.next(&mut rest)? {
            has_frames = true;
            if read_frame(frame, wire, draft, usage)? == Flow::Done {
                // Reading the end of the body frees the connection for the next call, and nobody waits for that.
                tokio::spawn(async move { timeout(GRACE, response.chunk()).await.is_ok() });
                return Ok(());
            }
        }
        received += chunk.len();
        if received > STREAM_LIMIT {
            return Err(over_limit("the stream", STREAM_LIMIT));
        }
    }
    match framing.finish()? {
        Some(frame) => read_frame(frame, wire, draft, usage).map(drop),
        None if has_frames || received == 0 || has_content_type(&response, "text/event-stream") => Ok(()),
        None => Err(Failure::Malformed("it is neither an event stream nor JSON; check `base_url`".to_owned())),
    }
}

fn read_frame(frame: Frame, wire: &mut dyn Wire, draft: &mut Draft<'_>, usage: &mut Usage) -> Result<Flow, Failure> {
    let Frame::Message(message) = frame else { return Ok(Flow::Done) };
    let flow = wire.read(&message, draft, usage);
    match reported_error(&message) {
        Some(error) => Err(Failure::Reported(error)),
        None if draft.bytes() > ANSWER_LIMIT => Err(over_limit("its text", ANSWER_LIMIT)),
        None => Ok(flow),
    }
}

async fn rejection(mut response: Response) -> Failure {
    let status = response.status();
    let mut body = Vec::new();
    let _ = timeout(GRACE, read_start(&mut response, ERROR_BODY_LIMIT, &mut body)).await;
    let message = match serde_json::from_slice::<Value>(&body) {
        _ if status.is_redirection() => "a redirect is never followed; put the final address in `base_url`".to_owned(),
        Ok(json) => reported_error(&json).unwrap_or_else(|| error_text(&json)),
        Err(_) if body.trim_ascii().is_empty() || has_content_type(&response, "text/html") => {
            status.canonical_reason().unwrap_or("no reason given").to_owned()
        }
        Err(_) => String::from_utf8_lossy(&body).into_owned(),
    };
    Failure::Http { status: status.as_u16(), message }
}

fn has_content_type(response: &Response, media_type: &str) -> bool {
    response.headers().get(CONTENT_TYPE).is_some_and(|value| value.as_bytes().starts_with(media_type.as_bytes()))
}
