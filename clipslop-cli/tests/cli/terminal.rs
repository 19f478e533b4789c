//! With a person at a terminal.

use clipslop_testkit::{Server, Wire};
use rexpect::session::{PtySession, spawn_command};
use serde_json::json;

use crate::support::*;

const PATIENCE_MS: Option<u64> = Some(60_000);

/// A press whose chips are showing.
fn at_the_chips(user: &User, config: &str) -> PtySession {
    user.write("config.yaml", config);
    user.write("screen.json", chat().to_string());
    let mut session = spawn_command(user.command(&["press", ".clipslop/screen.json"]), PATIENCE_MS).unwrap();
    session.exp_string("Write something new").unwrap();
    session
}

fn finish_after(mut session: PtySession, keys: &str) -> String {
    session.send(keys).and_then(|_| session.flush()).unwrap();
    session.exp_eof().unwrap()
}

#[test]
fn a_number_picks_a_chip_ahead_of_the_planner() {
    let server = Server::start([Wire::OpenAi.begin("").stall(), Wire::OpenAi.answer("Hello all.")]);
    let user = User::of(Wire::OpenAi, &server);
    let session = at_the_chips(&user, "planner_timeout_ms: 5000");
    server.wait_for_calls(1);
    assert!(finish_after(session, "2").ends_with("Hello all.\r\n"));
    let trace = &user.log("traces")[0];
    assert_eq!(
        [&trace["chosenID"], &trace["presentation"], &trace["chipIndexChosen"]],
        [&json!("base.write"), &json!("chips"), &json!(1)]
    );
}

#[test]
fn the_planner_picks_while_the_chips_show() {
    let server = Server::start([
        Wire::OpenAi.begin("base.reply").hold().send(Wire::OpenAi.end("stop")),
        Wire::OpenAi.answer("Will do."),
    ]);
    let user = User::of(Wire::OpenAi, &server);
    let session = at_the_chips(&user, "planner_timeout_ms: 5000");
    server.resume();
    assert!(finish_after(session, "").ends_with("Will do.\r\n"));
    assert_eq!(user.log("traces")[0]["presentation"], "chips_planner");
}

#[test]
fn a_typed_hint_may_hold_digits_and_runs_the_first_chip() {
    let server = Server::start([Wire::OpenAi.answer("Will do.")]);
    let user = User::of(Wire::OpenAi, &server);
    finish_after(at_the_chips(&user, "planner_timeout_ms: 0"), "by 2 pmx\u{7F}\r");
    assert!(server.calls()[0].user_text().contains("=== USER'S HINT ===\nby 2 pm\n"));
    assert_eq!(user.log("traces")[0]["chosenID"], "base.reply");
}

#[test]
fn control_c_closes_the_chips_and_calls_nothing() {
    let server = Server::start([Wire::OpenAi.answer("Will do.")]);
    let user = User::of(Wire::OpenAi, &server);
    finish_after(at_the_chips(&user, "planner_timeout_ms: 0"), "\u{3}");
    assert_eq!((server.calls().len(), &user.log("traces")[0]["outcome"]), (0, &json!("dismissed")));
}

#[test]
fn the_interview_writes_what_was_answered_and_the_model_gets_it() {
    let user = User::new();
    let mut session = spawn_command(user.command(&["init"]), PATIENCE_MS).unwrap();
    session.exp_string("What is your name?").unwrap();
    finish_after(session, "Sam Rivera\nsam\n\n\n\n");
    let prompt = user.pipe(&["dry-run", "-", "--json"], slack().to_string()).json()["user"].to_string();
    assert!(prompt.contains(r"- Name: Sam Rivera\n- Also appears as: sam\n\n==="), "{prompt}");
}
