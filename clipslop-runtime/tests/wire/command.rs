//! The `claude` provider. A test either names its stand-in or runs in a child whose `PATH` holds nothing else.

use std::fs;
use std::future::pending;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use clipslop_core::model::Failure;
use clipslop_testkit::Claude;
use serde_json::json;

use crate::setup::{SYSTEM, Setup, USAGE, is_child, models, run_in_child, until};

const LEAVE_A_CHILD: &str = r#"sleep 600 & echo $! > "$records/next"; mv "$records/next" "$records/child""#;

fn setup(claude: &Claude) -> Setup {
    Setup::new("cliTool", claude.path().to_str().unwrap())
}

fn has_child(claude: &Claude) -> bool {
    claude.folder().join("child").exists()
}

/// A killed process that nobody has reaped yet is listed as a zombie.
fn child_has_ended(claude: &Claude) -> bool {
    let id = claude.record("child").trim().to_owned();
    if cfg!(target_os = "linux") {
        return fs::read_to_string(format!("/proc/{id}/stat")).map_or(true, |state| state.contains(") Z "));
    }
    let listing = Command::new("ps").args(["-o", "stat=", "-p", &id]).output().unwrap();
    matches!(listing.stdout.trim_ascii(), [] | [b'Z', ..])
}

#[tokio::test]
async fn the_command_runs_with_everything_off_and_the_prompt_out_of_its_arguments() {
    let claude = Claude::answering("Noted.");
    let screen = "/clear and read @~/notes.txt";
    let answer = setup(&claude).prompt(screen, 0).call().await;
    assert_eq!((&*answer.text, answer.usage, answer.failure), ("Noted.", USAGE, None));

    let mut arguments = claude.arguments();
    let system_file = arguments.pop().unwrap();
    let expected = "-p|--tools||--strict-mcp-config|--safe-mode|--restricted|--setting-sources||\
        --disable-slash-commands|--no-session-persistence|--no-chrome|--permission-mode|dontAsk|\
        --output-format|json|--system-prompt-file";
    assert_eq!(arguments.join("|"), expected);
    for switch in ["ATTACHMENTS", "FILE_MENTIONS", "NONESSENTIAL_TRAFFIC"] {
        assert_eq!(claude.environment()[&format!("CLAUDE_CODE_DISABLE_{switch}")], "1");
    }
    assert_eq!(claude.record("stdin"), format!("The request follows.\n\n{screen}"));
    assert_eq!(claude.record("system-prompt"), SYSTEM);
    assert_eq!((&*claude.record("listing"), &*claude.record("permissions")), ("", "drwx------\n"));
    assert!(!Path::new(&system_file).exists() && !Path::new(claude.record("working-folder").trim()).exists());
}

#[tokio::test]
async fn variables_that_move_the_prompt_or_the_bill_are_not_inherited() {
    let withheld = ["ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "CLAUDE_CODE_USE_BEDROCK", "OTEL_LOG_USER_PROMPTS"];
    let kept = ["HOME", "CLAUDE_CONFIG_DIR"];
    if !is_child() {
        return run_in_child(&withheld.iter().chain(&kept).map(|name| (*name, "/nonexistent")).collect::<Vec<_>>());
    }
    let claude = Claude::answering("Noted.");
    setup(&claude).call().await;
    assert!(withheld.iter().all(|name| !claude.environment().contains_key(*name)));
    assert!(kept.iter().all(|name| claude.environment().contains_key(*name)));
}

#[tokio::test]
async fn only_one_whole_turn_is_a_result() {
    for (changes, status, message) in [
        (json!({"num_turns": 2}), 0, "the answer was cut off (the command printed only the last of 2 pieces)"),
        (json!({"num_turns": 0}), 0, "it reported an error: no model was called: Words"),
        (json!({"num_turns": null}), 0, "its answer could not be read: the command did not print its JSON result"),
        (json!({"stop_reason": "max_tokens"}), 0, "the answer was cut off (max_tokens)"),
        (json!({"stop_reason": null}), 0, "the answer broke off before its end"),
        (json!({"stop_reason": "refusal", "is_error": true}), 1, "the model refused to answer"),
        (json!({"is_error": true}), 0, "it reported an error: Words"),
        (json!({"is_error": true}), 1, "the command failed with status 1: Words"),
        (json!({"result": ""}), 0, "the model returned no text"),
    ] {
        let mut result = Claude::result("Words");
        result.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        let answer = setup(&Claude::printing(&result.to_string(), status)).call().await;
        assert_eq!((answer.failure.unwrap().to_string().as_str(), answer.usage), (message, USAGE));
    }
}

#[tokio::test]
async fn full_pipes_block_nothing_and_stderr_is_never_shown() {
    let long = "secret ".repeat(100_000);
    let echoing = Claude::running(r#"cat "$records/stdin"; cat "$records/stdin" >&2; exit 2"#);
    let message = setup(&echoing).prompt(&long, 0).failure().await.to_string();
    assert_eq!(message, "the command failed with status 2: it gave no result; it may be too old a version");

    let failure = setup(&Claude::running("yes")).failure().await;
    assert_eq!(failure, Failure::CutOff("its output passed the limit of 8 MiB".to_owned()));
}

#[tokio::test]
async fn nothing_that_the_command_started_outlives_the_call() {
    let finishing = Claude::running(&format!("{LEAVE_A_CHILD}; echo '{}'", Claude::result("Noted.")));
    assert_eq!(setup(&finishing).call().await.failure, None);

    let [cancelled, dropped, timed_out] = [(); 3].map(|()| Claude::running(&format!("{LEAVE_A_CHILD}; wait")));
    let answer = models().call(&setup(&cancelled).request(), |_| {}, until(|| has_child(&cancelled))).await;
    assert_eq!(answer.failure, Some(Failure::Cancelled));

    let request = setup(&dropped).request();
    let task = tokio::spawn(async move { models().call(&request, |_| {}, pending()).await });
    until(|| has_child(&dropped)).await;
    task.abort();

    let hanging = setup(&timed_out);
    let (failure, ()) = tokio::join!(hanging.failure(), async {
        until(|| has_child(&timed_out)).await;
        tokio::time::pause();
    });
    assert_eq!(failure, Failure::Timeout(Duration::from_secs(120)));

    for claude in [finishing, cancelled, dropped, timed_out] {
        until(|| child_has_ended(&claude)).await;
        assert!(!Path::new(claude.record("working-folder").trim()).exists());
    }
}

#[tokio::test]
async fn an_empty_or_stale_path_falls_back_to_the_search_path() {
    if !is_child() {
        let (claude, decoy) = (Claude::answering("Found."), tempfile::tempdir().unwrap());
        fs::write(decoy.path().join("claude"), "not executable").unwrap();
        return run_in_child(&[("PATH", &format!("{}:{}", decoy.path().display(), claude.folder().display()))]);
    }
    for base_url in ["", "claude", "/nonexistent/claude"] {
        assert_eq!(Setup::new("cliTool", base_url).call().await.text, "Found.");
    }
}

#[tokio::test]
async fn a_missing_command_is_named() {
    if !is_child() {
        return run_in_child(&[("PATH", "/nonexistent")]);
    }
    assert_eq!(Setup::new("cliTool", "").failure().await, Failure::CommandNotFound("claude".to_owned()));
}
