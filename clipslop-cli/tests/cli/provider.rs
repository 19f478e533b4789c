use clipslop_testkit::{Reply, Server, Wire};
use serde_json::json;

use crate::support::*;

#[test]
fn a_provider_is_added_listed_tested_and_removed() {
    let server =
        Server::start([Wire::Ollama.answer("Hello there."), Reply::json(404, &json!({"error": "no such model"}))]);
    let user = User::new();
    let steps: [&[&str]; 9] = [
        &["list"],
        &["add", "anthropic", "--api-key-env", "WORK_KEY"],
        &["add", "Ollama", "--base-url", &server.url(), "--name", "Laptop", "--role", "generation.magic"],
        &["list"],
        &["test", "laptop"],
        &["test"],
        &["test", "Anthropic"],
        &["remove", "laptop"],
        &["remove", "laptop"],
    ];
    let transcript = steps.map(|step| {
        let run = user.run(&[&["provider"], step].concat());
        let stdout = run
            .stdout
            .split_once(" answered in ")
            .map_or(run.stdout.clone(), |(who, rest)| format!("{who}:{}", rest.split_once(':').unwrap().1));
        format!("$ provider {} ({})\n{}{stdout}", step[0], run.status, run.stderr)
    });
    insta::assert_snapshot!(transcript.join("\n"));
    assert_eq!(user.run(&["doctor", "--json"]).json()["problems"].as_array().unwrap().len(), 1);
    assert_eq!(user.log("spend").len(), 1);
}

#[test]
fn a_provider_that_could_not_work_is_not_added() {
    let user = User::new();
    for (arguments, cause) in [
        (&["openAICompatible"][..], "base_url"),
        (&["ollama", "--base-url", "localhost:1"], "http://"),
        (&["openAICompatible", "--base-url", "http://localhost:1"], "model"),
        (&["openAIChatGPT"], "never be called"),
        (&["anthropic", "--api-key-env", "sk-ant-secret"], "name of a variable"),
        (&["anthropic", "--key-stdin"], "no keychain"),
    ] {
        let run = user.pipe(&[&["provider", "add"], arguments].concat(), "sk-ant-secret");
        assert!(run.status == 1 && run.stderr.contains(cause) && !run.stderr.contains("secret"), "{}", run.stderr);
    }
    assert!(!user.path("providers.yaml").exists());
}

#[test]
fn commands_that_run_at_once_lose_no_provider() {
    let user = User::new();
    std::thread::scope(|scope| {
        for name in ["a", "b", "c", "d", "e", "f"] {
            scope.spawn(|| assert_eq!(user.run(&["provider", "add", "ollama", "--name", name]).status, 0));
        }
    });
    assert_eq!(user.run(&["provider", "list", "--json"]).json()["providers"].as_array().unwrap().len(), 6);
}
