//! Fallbacks, time limits and cancellation. The clock is moved, never waited for.

use std::future::{pending, ready};
use std::time::Duration;

use clipslop_core::model::{Answer, Failure};
use clipslop_testkit::{ClosedPort, INPUT_TOKENS, Reply, Server, Wire};
use tokio::sync::Notify;
use tokio::time::{advance, pause, resume};

use crate::setup::{Setup, USAGE, models, until};

const WIRE: Wire = Wire::Anthropic;

fn kinds_passed_over(answer: &Answer) -> Vec<String> {
    answer.passed_over.iter().map(|(name, failure)| format!("{name} {}", failure.trace_kind())).collect()
}

#[tokio::test]
async fn listed_fallbacks_take_over_until_a_model_answers() {
    let closed = ClosedPort::reserve();
    let failing = Server::start([Reply::nothing().hang_up(), Reply::status(429), Reply::status(529)]);
    let spare = Server::start([Wire::Ollama.answer("From the spare.")]);
    let setup = Setup::new("anthropic", &closed.url())
        .fallback("anthropic", &failing.url())
        .fallback("openAI", &failing.url())
        .fallback("openAICompatible", &failing.url())
        .fallback("ollama", &spare.url());
    let answer = setup.call().await;
    assert_eq!(kinds_passed_over(&answer), ["p0 networkError", "p1 networkError", "p2 http429", "p3 http529"]);
    assert_eq!((&*answer.provider.name, &*answer.text, answer.usage), ("p4", "From the spare.", USAGE));
    assert_eq!((failing.calls().len(), answer.failure), (3, None));
}

#[tokio::test]
async fn no_other_failure_and_no_unlisted_provider_brings_a_second_call() {
    let spare = Server::start([WIRE.answer("From the spare.")]);
    let after_start = [WIRE.begin("").hang_up(), WIRE.begin("Hi").send(WIRE.error("Overloaded")), WIRE.answer("")];
    for reply in after_start.into_iter().chain([400, 401, 404].map(Reply::status)) {
        let first = Server::start([reply]);
        let answer = Setup::of(WIRE, &first).fallback("anthropic", &spare.url()).call().await;
        assert!(answer.failure.is_some() && first.calls().len() == 1);
    }
    let first = Server::start([Reply::status(503)]);
    let failure = Setup::of(WIRE, &first).also("anthropic", &spare.url()).with("default: 1").failure().await;
    assert_eq!((failure.trace_kind().as_str(), spare.requests().len()), ("http503", 0));
}

#[tokio::test]
async fn silence_ends_at_the_timeout_with_the_text_so_far() {
    let server = Server::start([WIRE.begin("Half").stall()]);
    let seconds = Duration::from_secs;
    for (setup, failure) in [
        (Setup::of(WIRE, &server), Failure::Timeout(seconds(60))),
        (Setup::of(WIRE, &server).timeout_seconds(300), Failure::Timeout(seconds(300))),
    ] {
        let answer = setup.call_and_skip_waits().await;
        assert_eq!((&*answer.text, answer.failure), ("Half", Some(failure)));
        assert_eq!(answer.usage.input_tokens, Some(INPUT_TOKENS));
    }
}

/// Runs the call while the server passes `holds` holds, `step` apart.
async fn call_slowly(setup: Setup, server: &Server, holds: usize, step: Duration) -> Answer {
    let pace = async {
        for reached in 1..=holds {
            until(|| server.holds() == reached).await;
            advance(step).await;
            server.resume();
        }
        until(|| false).await;
    };
    // A clock that is stopped jumps whenever the runtime idles, which `until` prevents.
    pause();
    let answer = tokio::select! {
        answer = setup.call() => answer,
        () = pace => unreachable!(),
    };
    resume();
    answer
}

#[tokio::test]
async fn text_and_thinking_are_progress_and_keep_alives_are_not() {
    let timeout = Some(Failure::Timeout(Duration::from_secs(60)));
    for wire in Wire::ALL {
        for (piece, failure) in
            [(wire.text("a"), None), (wire.thinking("a"), None), (wire.keep_alive(), timeout.clone())]
        {
            let slow = (0..100).fold(wire.begin("Hi"), |reply, _| reply.hold().send(&*piece));
            let server = Server::start([slow.send(wire.end(wire.normal_stop()))]);
            let answer = call_slowly(Setup::of(wire, &server), &server, 100, Duration::from_secs(2)).await;
            assert_eq!(answer.failure, failure, "{piece}");
        }
    }
}

#[tokio::test]
async fn cancelling_or_dropping_a_call_hangs_up() {
    let server = Server::start([WIRE.begin("Half").stall()]);
    let (models, request, first_text) = (models(), Setup::of(WIRE, &server).request(), Notify::new());

    let answer = models.call(&request, |_| {}, ready(())).await;
    assert_eq!((answer.failure, server.requests().len()), (Some(Failure::Cancelled), 0));

    let answer = models.call(&request, |_| first_text.notify_one(), first_text.notified()).await;
    assert_eq!((&*answer.text, answer.failure), ("Half", Some(Failure::Cancelled)));
    assert_eq!(answer.usage.input_tokens, Some(INPUT_TOKENS));
    until(|| server.closed_connections() == 1).await;

    let task = tokio::spawn(async move { models.call(&request, |_| {}, pending()).await });
    until(|| server.calls().len() == 2).await;
    task.abort();
    until(|| server.closed_connections() == 2).await;
}

#[tokio::test]
async fn a_built_in_model_that_cannot_run_says_so() {
    assert!(matches!(Setup::new("builtin", "").failure().await, Failure::Builtin(_)));
}
