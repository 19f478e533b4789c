//! What is sent, and where.

use std::future::pending;

use clipslop_core::model::Failure;
use clipslop_core::provider::{Id, Provider, ProviderKind};
use clipslop_runtime::keys;
use clipslop_runtime::models::endpoint;
use clipslop_testkit::{Reply, Request, Server, Wire};
use serde_json::{Value, json};

use crate::setup::{SCREEN, STABLE, SYSTEM, Setup, models};

async fn sent(kind: &str, adjust: impl FnOnce(Setup) -> Setup) -> Request {
    let wire = Wire::ALL.into_iter().find(|wire| wire.provider_type() == kind).unwrap_or(Wire::OpenAi);
    let server = Server::start([wire.answer("Noted.")]);
    assert_eq!(adjust(Setup::new(kind, &server.url())).call().await.failure, None);
    let [request] = server.requests().try_into().unwrap();
    request
}

fn chat_messages() -> Value {
    json!([{"role": "system", "content": SYSTEM}, {"role": "user", "content": format!("{STABLE}{SCREEN}")}])
}

#[tokio::test]
async fn anthropic_gets_a_cache_mark_and_no_temperature() {
    let request = sent("anthropic", |setup| setup.with("temperature: 0.3").with("reasoning_effort: low")).await;
    assert_eq!((request.path.as_str(), request.header("anthropic-version")), ("/v1/messages", Some("2023-06-01")));
    let stable = json!({"type": "text", "text": STABLE, "cache_control": {"type": "ephemeral"}});
    let expected = json!({
        "model": "writer",
        "max_tokens": 4096,
        "stream": true,
        "output_config": {"effort": "low"},
        "system": [{"type": "text", "text": SYSTEM}],
        "messages": [{"role": "user", "content": [stable, {"type": "text", "text": SCREEN}]}],
    });
    assert_eq!(request.json(), expected);
    assert_eq!(sent("anthropic", |setup| setup.with("reasoning_effort: none")).await.json().get("output_config"), None);
}

#[tokio::test]
async fn anthropic_blocks_make_up_the_prompt_wherever_the_stable_part_ends() {
    let user = " \nЯ 👍 ok\n ";
    for stable_len in 0..user.len() + 2 {
        let request = sent("anthropic", |setup| setup.prompt(user, stable_len)).await;
        assert_eq!(request.user_text(), user);
        assert_eq!(request.body.matches("cache_control").count(), 1);
        let body = request.json();
        let blocks = body["messages"][0]["content"].as_array().unwrap();
        assert!(blocks.iter().all(|block| !block["text"].as_str().unwrap().trim().is_empty()));
        assert_eq!(body["system"][0].get("cache_control").is_some(), stable_len < " \nЯ".len());
    }
}

#[tokio::test]
async fn openai_is_told_not_to_store_and_gets_a_temperature_only_where_it_takes_one() {
    let expected = json!({
        "model": "writer",
        "messages": chat_messages(),
        "stream": true,
        "stream_options": {"include_usage": true},
        "max_completion_tokens": 4096,
        "store": false,
    });
    assert_eq!(sent("openAI", |setup| setup.with("temperature: 1.0")).await.json(), expected);
    for (effort, temperature) in [("none", Some(&json!(0.3))), ("high", None)] {
        let line = format!("reasoning_effort: {effort}");
        let body = sent("openAI", |setup| setup.with("temperature: 0.3").with(&line)).await.json();
        assert_eq!((body.get("temperature"), &body["reasoning_effort"]), (temperature, &json!(effort)));
    }
}

#[tokio::test]
async fn a_compatible_server_gets_only_fields_that_all_of_them_take() {
    let request = sent("openAICompatible", |setup| setup.with("max_tokens: 900").with("temperature: 1.0")).await;
    let expected = json!({
        "model": "writer",
        "messages": chat_messages(),
        "stream": true,
        "stream_options": {"include_usage": true},
        "max_tokens": 900,
        "temperature": 1.0,
    });
    assert_eq!((request.json(), request.header("authorization")), (expected, None));
}

#[tokio::test]
async fn ollama_is_told_to_fail_on_overflow_and_not_to_think() {
    let request = sent("ollama", |setup| setup).await;
    let expected = json!({
        "model": "writer",
        "messages": chat_messages(),
        "stream": true,
        "think": false,
        "truncate": false,
        "shift": false,
        "options": {"num_ctx": 16384, "num_predict": 4096},
    });
    assert_eq!((request.path.as_str(), request.json()), ("/api/chat", expected));
    for (effort, think) in [("none", json!(false)), ("low", json!("low")), ("xhigh", json!("high"))] {
        let line = format!("reasoning_effort: {effort}");
        assert_eq!(sent("ollama", |setup| setup.with(&line)).await.json()["think"], think);
    }
}

#[tokio::test]
async fn the_ollama_context_is_constant_until_a_prompt_needs_more() {
    let context = async |user: String| {
        sent("ollama", |setup| setup.prompt(&user, 0)).await.json()["options"]["num_ctx"].as_u64().unwrap()
    };
    assert_eq!(context("Hi".to_owned()).await, 16384);
    assert_eq!(context("Привет, мир. ".repeat(1100)).await, 16384);
    // At two Cyrillic letters a token, and one digit a token.
    assert!(context("Привет, мир. ".repeat(4000)).await >= 26_000 + 4096);
    assert!(context("1234567890".repeat(1400)).await >= 14_000 + 4096);
}

#[test]
fn every_form_of_a_base_url_leads_to_the_endpoint() {
    use ProviderKind::{Anthropic, Ollama, OpenAiCompatible};
    let address = |kind, base_url: String| {
        endpoint(&Provider { base_url, ..Provider::new(Id(Default::default()), kind) }).map(String::from)
    };
    let (host, gemini) = ("http://models.example:8080", "https://generativelanguage.googleapis.com");
    let cases: [(_, _, &[&str], _); 9] = [
        (Anthropic, host, &["", "/", "/v1", "/v1/", "/v1/messages", "/v1/messages/"], "/v1/messages"),
        (Anthropic, host, &["/v1/team/anthropic"], "/v1/team/anthropic/v1/messages"),
        (OpenAiCompatible, host, &["", "/", "/v1", "/v1//", "/v1/chat/completions"], "/v1/chat/completions"),
        (OpenAiCompatible, host, &["/openai", "/openai/v1"], "/openai/v1/chat/completions"),
        (OpenAiCompatible, host, &["/api/paas/v4/"], "/api/paas/v4/chat/completions"),
        (OpenAiCompatible, host, &["/a/chat/completions?version=1"], "/a/chat/completions?version=1"),
        (OpenAiCompatible, gemini, &["", "/v1beta", "/v1beta/openai/"], "/v1beta/openai/chat/completions"),
        (Ollama, host, &["", "/", "/v1", "/api", "/api/chat", "/v1/chat/completions"], "/api/chat"),
        (Ollama, host, &["/ollama/", "/ollama/v1"], "/ollama/api/chat"),
    ];
    for (kind, origin, forms, path) in cases {
        for form in forms {
            assert_eq!(address(kind, format!("{origin}{form}")), Ok(format!("{origin}{path}")), "{form}");
        }
    }
    for unusable in ["", "models.example:8080", "file:///models"] {
        assert!(matches!(address(OpenAiCompatible, unusable.to_owned()), Err(Failure::InvalidUrl(_))));
    }
}

#[tokio::test]
async fn the_call_uses_the_connection_that_was_opened_without_text_or_key() {
    for wire in Wire::ALL {
        let loaded = Reply::json(200, &json!({"done": true, "done_reason": "load"}));
        let server = Server::start([wire.answer("Noted.")]).route("/api/chat", loaded);
        let request = Setup::of(wire, &server).with("api_key_ref: preconnect").request();
        keys::store(request.provider(), "sk-preconnect").unwrap();
        let models = models();
        models.preconnect(request.provider()).await;
        let server = server.route("/api/chat", wire.answer("Noted."));
        assert_eq!(models.clone().call(&request, |_| {}, pending()).await.failure, None);

        let [opening, call] = server.requests().try_into().unwrap();
        assert_eq!(opening.connection, call.connection, "{wire:?}");
        assert!(!format!("{opening:?}").contains("sk-preconnect") && opening.user_text().is_empty());
        if wire == Wire::Ollama {
            for setting in ["/model", "/options/num_ctx", "/shift"] {
                assert_eq!(opening.json().pointer(setting), call.json().pointer(setting));
            }
        }
    }
}
