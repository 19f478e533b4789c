//! What counts as an answer, in every wire format.

use clipslop_core::model::{Failure, Usage};
use clipslop_testkit::{INPUT_TOKENS, Reply, Server, Wire};
use serde_json::json;

use crate::setup::{Setup, USAGE, answer_to};

const TEXT: &str = "Привет, Ann 👍\n\nSee you.";

#[tokio::test]
async fn a_sound_stream_gives_its_text_and_usage_but_not_its_thinking() {
    for wire in Wire::ALL {
        let thought = wire.begin("").send(wire.thinking("Let me see.")).send(wire.keep_alive());
        let answer = answer_to(wire, thought.send(wire.text(TEXT)).send(wire.end(wire.normal_stop()))).await;
        assert_eq!((answer.text.as_str(), answer.usage, answer.failure), (TEXT, USAGE, None), "{wire:?}");
    }
}

#[tokio::test]
async fn framing_survives_any_split_line_end_and_label() {
    for wire in Wire::ALL {
        let stream = [wire.start(), wire.keep_alive(), wire.text(TEXT), wire.end(wire.normal_stop())].concat();
        let mut variants = vec![
            stream.replace('\n', "\r\n"),
            stream.replace("data: ", "data:"),
            stream.trim_end().to_owned(),
            format!("\u{FEFF}\n{stream}"),
        ];
        if wire != Wire::Ollama {
            variants.push(stream.replace('\n', "\r"));
            variants.push(stream.replace("data: {", "data: {\ndata: "));
            variants
                .push(format!("event: hello\ndata: not JSON\n\nretry: 5\nid: 1\n\ndata: {{\"new\": 1}}\n\n{stream}"));
        }
        for variant in variants {
            let bytewise = variant.bytes().fold(Reply::status(200), |reply, byte| reply.send([byte]));
            for reply in [bytewise, Reply::status(200).header("content-type", "application/json").send(&*variant)] {
                let answer = answer_to(wire, reply).await;
                assert_eq!((answer.text.as_str(), answer.usage, answer.failure), (TEXT, USAGE, None), "{variant}");
            }
        }
    }
}

#[tokio::test]
async fn a_server_that_does_not_stream_still_answers() {
    let blocks = json!([{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": TEXT}]);
    let usage = json!({"input_tokens": 120, "output_tokens": 7, "prompt_tokens": 120, "completion_tokens": 7});
    let choices = |content| json!([{"message": {"content": content}, "finish_reason": "stop"}]);
    let mut ollama = json!({"message": {"content": TEXT}, "done": true, "done_reason": "stop"});
    (ollama["prompt_eval_count"], ollama["eval_count"]) = (json!(120), json!(7));
    for (wire, body) in [
        (Wire::Anthropic, json!({"type": "message", "content": blocks, "stop_reason": "end_turn", "usage": usage})),
        (Wire::OpenAi, json!({"choices": choices(json!(TEXT)), "usage": usage, "error": null})),
        (Wire::OpenAi, json!({"choices": choices(blocks), "usage": usage})),
        (Wire::Ollama, ollama),
    ] {
        for spelling in [format!("{body}"), format!("\n \n{body:#}\n")] {
            let answer = answer_to(wire, Reply::status(200).send(spelling)).await;
            assert_eq!((answer.text.as_str(), answer.usage, answer.failure), (TEXT, USAGE, None), "{body}");
        }
    }
}

#[tokio::test]
async fn only_a_normal_stop_is_a_result_and_the_tokens_count_either_way() {
    let cut_off = |reason: &str| Failure::CutOff(reason.to_owned());
    for (wire, reason, failure) in [
        (Wire::Anthropic, "max_tokens", cut_off("max_tokens")),
        (Wire::Anthropic, "pause_turn", cut_off("pause_turn")),
        (Wire::Anthropic, "refusal", Failure::Refused),
        (Wire::Anthropic, "", Failure::Incomplete),
        (Wire::OpenAi, "length", cut_off("length")),
        (Wire::OpenAi, "novel", cut_off("novel")),
        (Wire::OpenAi, "content_filter", Failure::Refused),
        (Wire::OpenAi, "", Failure::Incomplete),
        (Wire::Ollama, "length", cut_off("length")),
        (Wire::Ollama, "", Failure::Incomplete),
    ] {
        let answer = answer_to(wire, wire.begin("Half a").send(wire.end(reason))).await;
        assert_eq!((answer.text.as_str(), answer.usage, answer.failure), ("Half a", USAGE, Some(failure)));
    }
}

#[tokio::test]
async fn a_stream_that_fails_keeps_its_text_and_is_no_result() {
    for wire in Wire::ALL {
        let (half, end) = (|| wire.begin("Half a"), wire.end(wire.normal_stop()));
        let torn = wire.text("word");
        for (reply, kind) in [
            (half(), "incomplete"),
            (half().hang_up(), "incomplete"),
            (half().send(&torn[..torn.len() - 8]), "incomplete"),
            (half().send(wire.error("Overloaded")).send(&*end), "providerError"),
            (half().send(torn.replace("\"word\"", "word")).send(&*end), "decodingError"),
        ] {
            let answer = answer_to(wire, reply).await;
            assert_eq!((answer.text.as_str(), answer.failure.unwrap().trace_kind().as_str()), ("Half a", kind));
            assert_eq!(answer.usage.input_tokens, (wire == Wire::Anthropic).then_some(INPUT_TOKENS));
        }
        let blank = answer_to(wire, wire.answer(" \n")).await;
        assert_eq!((blank.failure, blank.usage), (Some(Failure::Empty), USAGE));
    }
}

#[tokio::test]
async fn a_stop_does_not_vouch_for_everything() {
    let wire = Wire::OpenAi;
    let choice = |choice| wire.frame(&json!({"choices": [choice]}));
    let (stop, length) = (choice(json!({"finish_reason": "stop"})), choice(json!({"finish_reason": "length"})));
    for (rest, kind) in [
        ([choice(json!({"delta": {"refusal": "No."}})), stop.clone()], "refusal"),
        ([choice(json!({"delta": {"tool_calls": [{"index": 0}]}})), stop.clone()], "cutOff"),
        ([choice(json!({"error": {"message": "Upstream"}})), stop.clone()], "providerError"),
        ([length, stop.clone()], "cutOff"),
        ([stop.clone(), wire.text(" and more")], "incomplete"),
        ([stop.clone(), "event: error\ndata: Upstream\n\n".to_owned()], "providerError"),
    ] {
        let answer = answer_to(wire, wire.begin("Sure").send(rest.concat()).send("data: [DONE]\n\n")).await;
        assert_eq!(answer.failure.unwrap().trace_kind(), kind, "{rest:?}");
    }
}

#[tokio::test]
async fn a_break_or_a_stall_after_the_stop_reason_loses_only_the_usage() {
    let wire = Wire::OpenAi;
    let last = wire.frame(&json!({"choices": [{"delta": {"content": "Done."}, "finish_reason": "stop"}]}));
    let stopped = || wire.begin("").send(&*last);
    for reply in [stopped(), stopped().hang_up(), stopped().stall()] {
        let answer = Setup::of(wire, &Server::start([reply])).call_and_skip_waits().await;
        assert_eq!((answer.text.as_str(), answer.usage, answer.failure), ("Done.", Usage::default(), None));
    }
}

#[tokio::test]
async fn anthropic_usage_adds_the_cache_and_takes_the_latest_totals() {
    let wire = Wire::Anthropic;
    let first = json!({"input_tokens": 5, "cache_read_input_tokens": 900, "cache_creation_input_tokens": null});
    let last = json!({"input_tokens": 20, "output_tokens": 31});
    let reply = Reply::status(200)
        .send(wire.frame(&json!({"type": "message_start", "message": {"usage": first}})))
        .send(wire.text("Hi"))
        .send(wire.frame(&json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": last})));
    assert_eq!(answer_to(wire, reply).await.usage, Usage { input_tokens: Some(920), output_tokens: Some(31) });
}

#[tokio::test]
async fn an_error_of_any_shape_becomes_one_short_printable_line() {
    let page = |status| Reply::status(status).header("content-type", "text/html").send("<html>\n<body>Hi</body>");
    for (reply, message) in [
        (Reply::json(404, &json!({"error": {"message": "No such\nmodel"}})), "HTTP 404: No such model"),
        (Reply::json(400, &json!([{"error": {"message": "Unknown field"}}])), "HTTP 400: Unknown field"),
        (Reply::json(400, &json!({"error": [{"message": "Bad role"}]})), "HTTP 400: Bad role"),
        (Reply::json(422, &json!({"detail": "Too long"})), "HTTP 422: Too long"),
        (Reply::status(500).send("\u{1B}[2Jboom"), "HTTP 500: \\u{1b}[2Jboom"),
        (page(502), "HTTP 502: Bad Gateway"),
        (Reply::json(200, &json!({"error": "Unexpected endpoint"})), "it reported an error: Unexpected endpoint"),
        (page(200), "its answer could not be read: it is neither an event stream nor JSON; check `base_url`"),
    ] {
        assert_eq!(answer_to(Wire::OpenAi, reply).await.failure.unwrap().to_string(), message);
    }
    let endless = answer_to(Wire::OpenAi, Reply::status(500).send_forever("error ".repeat(999))).await;
    assert!(endless.failure.unwrap().to_string().len() < 600);
}

#[tokio::test]
async fn an_endless_stream_ends_at_a_limit() {
    let (words, comment) = ("word ".repeat(10_000), format!(": {}\n", "-".repeat(100_000)));
    let mut cases = vec![(Wire::OpenAi, Wire::OpenAi.begin("").send_forever(comment), "the stream", 64)];
    for wire in Wire::ALL {
        let opened = wire.text("@").split('@').next().unwrap().to_owned();
        cases.push((wire, wire.begin("").send_forever(wire.text(&words)), "its text", 1));
        cases.push((wire, wire.begin("").send_forever(wire.thinking(&words)), "its text", 1));
        cases.push((wire, wire.begin("").send(opened).send_forever(&*words), "one message", 8));
    }
    for (wire, reply, what, size) in cases {
        let failure = Failure::CutOff(format!("{what} passed the limit of {size} MiB"));
        assert_eq!(answer_to(wire, reply).await.failure, Some(failure));
    }
}
