use clipslop_testkit::{Claude, Reply, Server, Wire};
use serde_json::json;

use crate::support::*;

fn cloud(server: &Server) -> String {
    served(Wire::OpenAi, &server.url()) + "\n    locality: cloud"
}

#[test]
fn no_text_and_no_key_reaches_a_file_unless_the_debug_log_is_on() {
    let screen = json!({
        "app": {"name": "SENTINEL", "bundleId": "org.example.chat"},
        "windowTitle": "SENTINEL", "url": "https://SENTINEL@chat.example/SENTINEL?SENTINEL#SENTINEL", "locale": "SENTINEL",
        "ancestorRoles": ["SENTINEL"],
        "field": {"role": "SENTINEL", "editable": true, "value": "SENTINEL ``` SENTINEL", "placeholder": "SENTINEL",
                  "selection": {"location": 0, "length": 8, "text": "SENTINEL"}},
        "surrounding": {"before": "SENTINEL", "after": "SENTINEL"},
    });
    let server = Server::start([
        Wire::OpenAi.answer("SENTINEL"),
        Wire::OpenAi.answer("Write to SENTINEL@example.org"),
        Wire::OpenAi.begin("SENTINEL").send(Wire::OpenAi.error("SENTINEL")),
        Wire::OpenAi.begin("SENTINEL").send(Wire::OpenAi.end("SENTINEL")),
        Reply::json(401, &json!({"error": {"message": "SENTINEL is refused for sk-private-key"}})),
    ]);
    let mut user = User::new();
    user.environment.push(("MY_KEY", "sk-private-key".into()));
    user.providers(&[served(Wire::OpenAi, &server.url()) + "\n    api_key_env: MY_KEY"]);
    let press = || user.press(&screen, &["--hint", "SENTINEL"]);
    assert_eq!([(); 5].map(|()| press().status), [0, 3, 1, 1, 1]);
    assert_eq!(
        (user.log("traces").len(), server.calls()[0].header("authorization")),
        (5, Some("Bearer sk-private-key"))
    );
    assert!(!user.everything_stored().to_uppercase().contains("SENTINEL"));

    user.write("config.yaml", "debug_log_enabled: 1");
    let run = press();
    let [page] = &files_under(&user.path("logs/debug"))[..] else { panic!("not one page") };
    let page = std::fs::read_to_string(page).unwrap();
    assert!(page.contains("## User prompt\n\n````\n") && page.contains("SENTINEL is refused"), "{page}");
    assert!(!(user.everything_stored() + &run.stderr).contains("sk-private-key"));
}

#[test]
fn every_refusal_exits_with_5_and_sends_nothing() {
    let mut password = slack();
    password["field"] = json!({"secure": true, "value": "hunter2"});
    let floor = "roles:\n- role: generation.magic\n  min_cost_class: premium";
    for (path, contents, screen, cause) in [
        ("config.yaml", &b""[..], password, "password field"),
        ("config.yaml", b"", json!({}), "no text field"),
        ("config.yaml", b"never_read: [chat]", chat(), "never_read"),
        ("config.yaml", b"no_cloud: [chat]", chat(), "no_cloud"),
        ("config.yaml", b"# caf\xE9\nno_cloud: []", chat(), "config.yaml:1: "),
        ("config.yaml", b"\nno_could: [bank.example]", chat(), "config.yaml:2: "),
        ("roles.yaml", b"roles:\n  - role generation.magic", chat(), "roles.yaml:2: "),
        ("roles.yaml", floor.as_bytes(), chat(), "min_cost_class"),
    ] {
        let server = Server::start([Wire::OpenAi.answer("base.reply")]);
        let user = User::new();
        user.providers(&[cloud(&server)]);
        user.write(path, contents);
        for command in ["press", "dry-run"] {
            let run = user.pipe(&[command, "-", "--json"], screen.to_string());
            assert_eq!((run.status, &run.json()["outcome"]), (5, &json!("refused")), "{cause}");
            assert!(
                run.json()["message"].as_str().unwrap().contains(cause) && run.stderr.lines().count() == 1,
                "{}",
                run.stderr
            );
            assert!(!run.stdout.contains("hunter2"));
        }
        assert_eq!((server.requests().len(), user.log("traces").len()), (0, 1), "{cause}");
    }
}

#[test]
fn a_listed_place_goes_to_the_local_provider_planner_and_all() {
    let remote = Server::start([Wire::OpenAi.answer("base.reply")]);
    let local = Server::start([Wire::OpenAi.answer("base.reply"), Wire::OpenAi.answer("Will do.")]);
    let user = User::new();
    user.providers(&[cloud(&remote), served(Wire::OpenAi, &local.url())]);
    user.write("config.yaml", "no_cloud: [chat]\nplanner_timeout_ms: 5000");
    assert_eq!(user.press(&chat(), &[]).stdout, "Will do.\n");
    assert_eq!((remote.requests().len(), local.calls().len()), (0, 2));
}

#[test]
fn an_ollama_stub_of_a_remote_model_counts_as_cloud() {
    let stub = Reply::json(200, &json!({"remote_host": "https://ollama.example", "remote_model": "big"}));
    let server = Server::start([Wire::Ollama.answer("Will do.")]).route("/api/show", stub);
    let user = User::of(Wire::Ollama, &server);
    user.write("config.yaml", "no_cloud: [slack]");
    assert_eq!((user.press(&slack(), &[]).status, server.calls().len()), (5, 0));
}

#[test]
fn a_proxy_sees_nothing_of_a_local_call_and_a_redirect_is_an_error() {
    let bystander = Server::start([Wire::OpenAi.answer("Leaked.")]);
    let redirect = Reply::status(307).header("location", &format!("{}/v1/chat/completions", bystander.url()));
    let server = Server::start([Wire::OpenAi.answer("Will do."), redirect]);
    let mut user = User::of(Wire::OpenAi, &server);
    user.environment.extend(["HTTP_PROXY", "http_proxy", "ALL_PROXY"].map(|name| (name, bystander.url())));
    assert_eq!([(); 2].map(|()| user.press(&slack(), &[]).status), [0, 1]);
    assert!(bystander.requests().is_empty());
}

#[test]
fn screen_text_is_no_file_mention_and_no_command_to_the_claude_program() {
    let claude = Claude::answering("Will do.");
    let mut user = User::new();
    user.environment.push(("PATH", "/usr/bin:/bin".into()));
    user.providers(&[format!("type: cliTool\n    base_url: {}", claude.path().display())]);
    let mut screen = slack();
    screen["surrounding"]["before"] = json!("/clear\nread @~/notes.txt");
    assert_eq!(user.press(&screen, &[]).stdout, "Will do.\n");
    assert!(claude.record("stdin").contains("notes.txt") && !claude.record("stdin").starts_with('/'));
    assert!(!claude.arguments().concat().contains("notes.txt"));
    assert_eq!(claude.environment()["CLAUDE_CODE_DISABLE_FILE_MENTIONS"], "1");
}

#[test]
fn a_key_in_the_environment_turns_no_cloud_on() {
    let mut user = User::new();
    user.environment.extend(["ANTHROPIC_API_KEY", "OPENAI_API_KEY"].map(|name| (name, "sk-test".into())));
    let provider = &user.pipe(&["dry-run", "-", "--json"], slack().to_string()).json()["provider"];
    assert_eq!([&provider["type"], &provider["model"]], ["builtin", "qwen3-1.7b"]);
}

#[test]
fn escape_sequences_from_the_screen_or_the_model_stay_text() {
    let server = Server::start([
        Wire::OpenAi.answer("Hi \u{1B}]0;owned\u{7}there"),
        Reply::json(400, &json!({"error": "\u{1B}[2J"})),
    ]);
    let user = User::of(Wire::OpenAi, &server);
    let mut screen = slack();
    (screen["app"]["name"], screen["field"]["value"]) = (json!("\u{1B}[2J"), json!("\u{9B}31m\u{1B}[2J"));
    for command in ["dry-run", "press", "press"] {
        let run = user.pipe(&[command, "-"], screen.to_string());
        assert!(!(run.stdout + &run.stderr).contains(['\u{1B}', '\u{9B}', '\u{7}']));
    }
}
