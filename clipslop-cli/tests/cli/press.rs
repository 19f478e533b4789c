use std::process::Stdio;

use clipslop_testkit::{ClosedPort, INPUT_TOKENS, OUTPUT_TOKENS, Reply, Server, Wire};
use serde_json::json;

use crate::support::*;

#[test]
fn a_press_on_a_recording_prints_the_text_and_logs_one_trace_and_one_charge() {
    for wire in Wire::ALL {
        let server = Server::start([wire.answer("Thursday works for me.")]);
        let user = User::of(wire, &server);
        let run = user.run(&["press", &fixture("recordings/lounge-long.json"), "--workflow", "base.reply"]);
        assert_eq!((run.status, &*run.stdout, &*run.stderr), (0, "Thursday works for me.\n", ""));
        assert!(matches!(&server.calls()[..], [call] if call.user_text().contains("postpone the rollout to Thursday")));

        let ([trace], [spend]) = (&user.log("traces")[..], &user.log("spend")[..]) else { panic!("not one line each") };
        assert_eq!(
            [&trace["outcome"], &trace["chosenID"], &trace["modelID"]],
            ["panelOnly", "base.reply", "test-model"]
        );
        assert_eq!([&spend["inputTokens"], &spend["outputTokens"]], [INPUT_TOKENS, OUTPUT_TOKENS]);
        assert_eq!((&spend["estimated"], &spend["provider"]), (&json!(false), &json!(wire.provider_type())));
    }
}

#[test]
fn the_model_gets_exactly_what_the_dry_run_shows() {
    let server = Server::start([Wire::OpenAi.answer("Will do.")]);
    let user = User::of(Wire::OpenAi, &server);
    let shown = user.pipe(&["dry-run", "-", "--json", "--hint", "say yes"], slack().to_string()).json();
    assert!(server.requests().is_empty() && user.log("traces").is_empty());
    let report = user.press(&slack(), &["--json", "--hint", "say yes"]).json();
    let sent = &server.calls()[0].json()["messages"];
    assert_eq!([&sent[0]["content"], &sent[1]["content"]], [&shown["system"], &shown["user"]]);
    let expected = json!({
        "outcome": "ready", "text": "Will do.", "workflow": "reply.thread", "presentation": "silent",
        "chips": [], "warnings": [], "message": null, "notes": [],
    });
    assert_eq!(report, expected);
}

#[test]
fn a_held_draft_stays_off_stdout_and_shows_each_cause() {
    let server = Server::start([Wire::OpenAi.answer("Sure, I will circle back and send $1245.")]);
    let user = User::of(Wire::OpenAi, &server);
    user.write("core/constraints.md", "# Rules\n- never say: \"circle back\"");
    let run = user.press(&slack(), &[]);
    assert_eq!((run.status, &*run.stdout), (3, ""));
    for part in ["│ Sure, I will circle back", "constraints: “circle back”", "line 2", "concreteness: ", "“$1245”"]
    {
        assert!(run.stderr.contains(part), "{part}: {}", run.stderr);
    }
    let report = user.press(&slack(), &["--json"]).json();
    assert_eq!([&report["outcome"], &report["text"]], ["held", "Sure, I will circle back and send $1245."]);
    assert_eq!(user.log("traces")[0]["verifierChecks"], json!(["constraints", "concreteness"]));
}

#[test]
fn a_failed_or_cut_off_call_is_never_a_result_and_is_still_charged() {
    for wire in Wire::ALL {
        for (reply, kind, cause) in [
            (wire.cut_off("Half a sent"), "cutOff", "cut off"),
            (wire.begin("Half a sent"), "incomplete", "broke off"),
            (wire.begin("Half a sent").send(wire.error("overloaded")), "providerError", "overloaded"),
            (wire.answer("<think>Half a sent"), "cutOff", "reasoning"),
            (wire.answer(" "), "emptyResponse", "no text"),
        ] {
            let server = Server::start([reply]);
            let user = User::of(wire, &server);
            let run = user.press(&slack(), &["--json"]);
            assert_eq!((run.status, &run.json()["outcome"], &run.json()["text"]), (1, &json!("error"), &json!(null)));
            assert!(run.stderr.starts_with("clipslop: First: ") && run.stderr.contains(cause), "{}", run.stderr);
            assert!(run.stderr.lines().count() == 1 && !(run.stdout + &run.stderr).contains("Half"));
            assert_eq!(user.log("traces")[0]["outcome"], format!("error:generation:{kind}"));
            assert_eq!(user.log("spend").len(), 1, "{wire:?} {kind}");
        }
    }
}

#[test]
fn a_cards_deadline_ends_a_slow_call() {
    let server = Server::start([Wire::OpenAi.begin("Slow").stall()]);
    let user = User::of(Wire::OpenAi, &server);
    user.write(
        "workflows/quick.md",
        "---\nid: quick\nkind: workflow\nmode: direct\nversion: 1\nbudget: {ms: 100}\n---",
    );
    let run = user.press(&slack(), &["--workflow", "quick"]);
    assert_eq!((run.status, &*run.stdout), (1, ""));
    assert!(run.stderr.contains("deadline of 100 ms"), "{}", run.stderr);
}

#[test]
fn a_listed_fallback_answers_when_the_first_provider_is_down() {
    let (down, server) = (ClosedPort::reserve(), Server::start([Wire::Anthropic.answer("Will do.")]));
    let user = User::new();
    user.providers(&[served(Wire::OpenAi, &down.url()), served(Wire::Anthropic, &server.url())]);
    assert_eq!(user.press(&slack(), &[]).status, 1);
    assert!(server.requests().is_empty() && user.log("spend").is_empty());

    user.write(
        "roles.yaml",
        format!("roles:\n- role: generation.magic\n  provider: {}\n  fallbacks: [{}]", IDS[0], IDS[1]),
    );
    let run = user.press(&slack(), &[]);
    assert_eq!((run.status, &*run.stdout), (0, "Will do.\n"));
    assert!(run.stderr.starts_with("note: First: could not connect"), "{}", run.stderr);
}

#[test]
fn with_nobody_to_ask_the_planner_picks_a_chip() {
    let server = Server::start([Wire::OpenAi.answer("base.write"), Wire::OpenAi.answer("Hello all.")]);
    let user = User::of(Wire::OpenAi, &server);
    user.write("config.yaml", "planner_timeout_ms: 5000");
    let report = user.press(&chat(), &["--json"]).json();
    assert_eq!(
        [&report["text"], &report["workflow"], &report["presentation"]],
        ["Hello all.", "base.write", "chips_planner"]
    );
    let trace = &user.log("traces")[0];
    assert_eq!((&trace["plannerIndexChosen"], trace.get("chipIndexChosen")), (&json!(1), None));
    assert!(trace["latencyMs"]["planner"].is_u64());
    assert_eq!(
        user.log("spend").iter().map(|line| &line["role"]).collect::<Vec<_>>(),
        ["planner.magic", "generation.magic"]
    );
}

#[test]
fn an_unsure_failing_or_slow_planner_leaves_the_chips_to_the_script() {
    for reply in [
        Wire::OpenAi.answer("UNSURE"),
        Reply::status(500),
        Wire::OpenAi.cut_off("base.reply"),
        Wire::OpenAi.begin("").stall(),
    ] {
        let server = Server::start([reply]);
        let run = User::of(Wire::OpenAi, &server).press(&chat(), &["--json"]);
        assert_eq!((run.status, &run.json()["outcome"]), (4, &json!("chips")));
        assert_eq!(run.json()["chips"][0], json!({"id": "base.reply", "summary": "Reply"}));
        assert!(server.calls().len() <= 1);
    }
}

#[test]
fn forced_chips_call_no_model_and_a_hint_takes_the_first_chip() {
    let server = Server::start([Wire::OpenAi.answer("Will do.")]);
    let user = User::of(Wire::OpenAi, &server);
    let run = user.press(&slack(), &["--chips"]);
    assert_eq!((run.status, &*run.stdout, server.requests().len()), (4, "", 0));
    assert!(run.stderr.contains("--workflow reply.thread"), "{}", run.stderr);

    assert_eq!((user.press(&chat(), &["--hint", "say yes"]).stdout.as_str(), server.calls().len()), ("Will do.\n", 1));
    let traces = user.log("traces");
    assert_eq!([&traces[0]["presentation"], &traces[0]["outcome"]], ["chips_forced", "dismissed"]);
    assert_eq!((&traces[1]["chipIndexChosen"], &traces[1]["hintUsed"]), (&json!(0), &json!(true)));
}

#[test]
fn an_interrupt_cancels_the_call_and_is_traced() {
    let server = Server::start([Wire::OpenAi.begin("Slow").stall()]);
    let user = User::of(Wire::OpenAi, &server);
    let mut command = user.command(&["press", &fixture("snapshots/slack-reply.json")]);
    let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    server.wait_for_calls(1);
    assert!(
        std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    assert_eq!(user.log("traces")[0]["outcome"], "cancelled");
}

#[test]
fn a_press_works_when_its_log_cannot_be_written() {
    let server = Server::start([Wire::OpenAi.answer("Will do.")]);
    let user = User::of(Wire::OpenAi, &server);
    user.write("logs", "a file where the folder should be");
    let run = user.press(&slack(), &[]);
    assert_eq!((run.status, &*run.stdout), (0, "Will do.\n"));
    assert!(run.stderr.contains("the log could not be written"), "{}", run.stderr);
}
