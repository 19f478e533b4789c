//! Text goes only where it was cleared to go.

use clipslop_core::model::Failure;
use clipslop_testkit::{ClosedPort, Reply, Server, Wire};
use serde_json::json;

use crate::setup::{SCREEN, Setup, is_child, models, run_in_child};

const SHOW: &str = "/api/show";

fn local_model() -> Reply {
    Reply::json(200, &json!({"details": {"family": "llama"}, "remote_host": ""}))
}

fn remote_model() -> Reply {
    Reply::json(200, &json!({"remote_host": "https://models.example:443", "remote_model": "large"}))
}

async fn assert_refused(setup: Setup, server: &Server) {
    let failure = setup.no_cloud().failure().await;
    assert!(matches!(failure, Failure::NotLocal(_)), "{failure}");
    assert!(!format!("{:?}", server.requests()).contains(SCREEN));
}

#[tokio::test]
async fn a_redirect_is_an_error() {
    for wire in Wire::ALL {
        for status in [301, 302, 307, 308] {
            let elsewhere = Server::start([wire.answer("Hi")]);
            let server = Server::start([Reply::status(status).header("location", &elsewhere.url())]);
            assert_eq!(Setup::of(wire, &server).failure().await.trace_kind(), format!("http{status}"));
            assert!(elsewhere.requests().is_empty());
        }
    }
}

#[tokio::test]
async fn a_proxy_sees_nothing_of_a_provider_that_is_local_or_on_loopback() {
    if !is_child() {
        let proxy = Server::start([Wire::OpenAi.answer("From the proxy.")]);
        let url = proxy.url();
        run_in_child(&["HTTP_PROXY", "http_proxy", "ALL_PROXY"].map(|name| (name, &*url)));
        return assert_eq!(proxy.requests().len(), 1);
    }
    // This spelling reaches the same server, and does not count as loopback.
    let off_loopback = |server: &Server| server.url().replace("127.0.0.1", "0.0.0.0");
    let cloud = Server::start([]);
    assert_eq!(Setup::new("openAICompatible", &off_loopback(&cloud)).call().await.text, "From the proxy.");
    for wire in Wire::ALL {
        let server = Server::start([wire.answer("Direct.")]).route(SHOW, local_model());
        for setup in [
            Setup::of(wire, &server).no_cloud(),
            Setup::of(wire, &server).with("locality: cloud"),
            Setup::new(wire.provider_type(), &off_loopback(&server)).with("locality: local"),
            Setup::new(wire.provider_type(), &server.url().replace("127.0.0.1", "localhost")),
        ] {
            assert_eq!(setup.call().await.text, "Direct.");
            models().preconnect(setup.request().provider()).await;
        }
    }
}

#[tokio::test]
async fn a_remote_model_behind_a_local_server_gets_no_text() {
    for wire in Wire::ALL {
        for (suffix, show) in [("", SHOW), ("/v1/", SHOW), ("/ollama/v1", "/ollama/api/show")] {
            let server = Server::start([wire.answer("Hi")]).route(show, remote_model());
            assert_refused(Setup::new(wire.provider_type(), &(server.url() + suffix)), &server).await;
            assert_eq!(server.requests()[0].json(), json!({"model": "writer"}));
        }
    }
    let server = Server::start([]).route(SHOW, remote_model());
    assert_refused(Setup::new("openAICompatible", &format!("{}/api/v1", server.url())), &server).await;
}

#[tokio::test]
async fn an_ollama_that_does_not_confirm_its_model_gets_no_text() {
    let unsure = [
        Reply::status(404),
        Reply::status(200).send("OK"),
        Reply::json(200, &json!({"error": "busy"})),
        Reply::json(500, &json!({"details": {}})),
        Reply::status(307).header("location", "/"),
    ];
    for show in unsure {
        let server = Server::start([]).route(SHOW, show);
        assert_refused(Setup::of(Wire::Ollama, &server), &server).await;
        let server = server.route("/", Reply::status(200).send("Ollama is running"));
        assert_refused(Setup::of(Wire::OpenAi, &server), &server).await;
    }
    let missing = Reply::json(404, &json!({"error": "model 'writer' not found"}));
    for show in [missing, Reply::status(200).send(r#"{"details": {}, "remote_h"#).hang_up()] {
        let server = Server::start([]).route(SHOW, show);
        assert_refused(Setup::of(Wire::OpenAi, &server), &server).await;
    }
}

#[tokio::test]
async fn a_confirmed_model_and_a_server_that_is_not_ollama_are_called() {
    for (wire, show) in [
        (Wire::Ollama, local_model()),
        (Wire::OpenAi, local_model()),
        (Wire::Anthropic, Reply::status(404)),
        (Wire::OpenAi, Reply::json(404, &json!({"error": {"message": "File Not Found"}}))),
        (Wire::OpenAi, Reply::json(200, &json!({"error": "Unexpected endpoint or method. (POST /api/show)"}))),
    ] {
        let server = Server::start([wire.answer("Hi")]).route(SHOW, show);
        assert_eq!(Setup::of(wire, &server).no_cloud().call().await.failure, None);
        assert_eq!(server.requests()[0].path, SHOW);
    }
}

#[tokio::test]
async fn a_server_that_is_down_is_a_failure_like_any_other() {
    let closed = ClosedPort::reserve();
    assert!(matches!(Setup::new("ollama", &closed.url()).no_cloud().failure().await, Failure::Unreachable(_)));
    let gateway = Server::start([]).route(SHOW, Reply::status(502)).route("/", Reply::status(502));
    assert_eq!(Setup::of(Wire::OpenAi, &gateway).no_cloud().failure().await.trace_kind(), "http502");
    assert!(gateway.calls().is_empty());
}

#[tokio::test]
async fn the_next_local_provider_writes_in_place_of_a_remote_model() {
    let wire = Wire::Ollama;
    let forwarding = Server::start([wire.answer("Remote.")]).route(SHOW, remote_model());
    let local = Server::start([wire.answer("Local.")]).route(SHOW, local_model());
    let setup = Setup::of(wire, &forwarding).also("ollama", &local.url());
    assert_eq!(setup.call().await.text, "Remote.");
    assert_eq!(setup.no_cloud().call().await.text, "Local.");
    assert_eq!(forwarding.calls().len(), 1);
}
