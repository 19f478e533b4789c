//! A home written by ClipSlop for Swift, and the JSON files of its early releases.

use std::fs;
use std::path::Path;

use clipslop_core::binding::Availability;
use clipslop_core::checkup;
use clipslop_core::config::Config;
use clipslop_core::home::Home;
use clipslop_core::model::Role;
use clipslop_core::provider::{Provider, legacy};
use clipslop_core::spend::Spend;
use clipslop_core::trace::Trace;

use crate::support::{self, fixtures, problems};

fn read(path: &str) -> String {
    fs::read_to_string(fixtures().join("homes").join(path)).unwrap()
}

fn files_under(root: &Path, folder: &Path) -> Vec<(String, String)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let file =
        |path: &Path| (path.strip_prefix(root).unwrap().to_str().unwrap().into(), fs::read_to_string(path).unwrap());
    paths.flat_map(|path| if path.is_dir() { files_under(root, &path) } else { vec![file(&path)] }).collect()
}

fn swift_home() -> Home {
    let root = fixtures().join("homes/swift-home");
    support::home(&files_under(&root, &root).iter().map(|(path, text)| (&**path, &**text)).collect::<Vec<_>>())
}

fn rows(providers: &[Provider]) -> Vec<String> {
    let row = |it: &Provider| {
        let effort = it.reasoning_effort.map(|effort| effort.to_string()).unwrap_or("unset".into());
        let default = if it.is_default { " default" } else { "" };
        format!("{} | {}{default} | {} {} | {effort}", it.name, it.kind, it.locality(), it.cost_class())
    };
    providers.iter().map(row).collect()
}

#[test]
fn its_config_keeps_its_values() {
    let config = swift_home().config;
    assert_eq!(config.no_cloud.entries(), ["telegram", "com.apple.mobilesms", "clinic.example"]);
    let expected = Config {
        capture_deadline_ms: 2200,
        web_call_budget: 1400,
        surrounding_max_chars: 8000,
        web_before_keep_chars: 6000,
        toast_dismiss_seconds: 12,
        output_max_chars_default: 900,
        no_cloud: config.no_cloud.clone(),
        ..Config::default()
    };
    assert_eq!(config, expected);
}

#[test]
fn its_one_problem_is_the_unclosed_pattern() {
    let home = swift_home();
    assert!(matches!(&problems(&home)[..], [only] if only.starts_with("warning core/constraints.md:14: ")));
    assert_eq!(home.constraints.rules().iter().map(|rule| rule.line).collect::<Vec<_>>(), [4, 5, 6, 7, 11, 12, 13]);
}

#[test]
fn its_providers_and_roles_resolve_as_they_did() {
    let home = swift_home();
    let expected = [
        "Claude (work) | anthropic default | cloud premium | unset",
        "OpenAI: personal | openAI | cloud premium | unset",
        "ChatGPT | openAIChatGPT | cloud premium | medium",
        "Laptop Ollama | ollama | local local | none",
        "Attic \"big box\" #2 | openAICompatible | local mid | unset",
        "Terminal tool | cliTool | cloud mid | unset",
    ];
    assert_eq!(rows(&home.providers), expected);
    assert_eq!(home.providers[0].api_key_ref, "clipslop.api-key.ABBFCC6C-F089-4538-8D0F-AC818DA8F754");
    assert_eq!(home.providers[4].api_key_ref, "clipslop.api-key.attic");

    let roles = checkup::examine(&home, &Availability::default(), |_| None).roles;
    let of = |role| {
        (roles[&role].provider.as_deref(), roles[&role].timeout_seconds, roles[&role].no_cloud_provider.as_deref())
    };
    assert_eq!(of(Role::Generation), (Some("Claude (work)"), Some(45), Some("Attic \"big box\" #2")));
    assert_eq!(of(Role::Planner), (Some("Laptop Ollama"), Some(5), Some("Laptop Ollama")));
    assert_eq!(of(Role::Assistant), (Some("OpenAI: personal"), None, None));
}

#[test]
fn its_cards_resolve_as_they_did() {
    let home = swift_home();
    let workflows = home.catalog.workflows();
    assert_eq!((workflows.len(), workflows.iter().filter(|workflow| workflow.when.is_some()).count()), (18, 14));
    let row = |id| {
        let it = home.catalog.get(id).unwrap();
        let (when, chain) = (it.when.as_ref().unwrap(), it.chain.iter().map(|link| &*link.id).collect::<Vec<_>>());
        let (tier, url, output) = (when.tier(), when.url.as_ref().map(|url| url.as_str()), &it.output);
        let limits = format!("{} {:?} {:?}", it.budget.prompt_tokens, output.language, output.max_chars);
        format!(
            "{chain:?} {} | {tier} {} {} {:?} | {limits} | {}",
            it.summary,
            it.priority,
            it.audience,
            it.intents,
            url.unwrap_or("-")
        )
    };
    let expected = [
        concat!(
            r#"["review.comment"] Review: ask, don't scold | exact 80 team ["review", "reply"] | 2500 Some("en") Some(600) | "#,
            r"\bgithub\.com/[^/]+/[^/]+/pull/\d+"
        ),
        r#"["base.generation", "standup.note"] Stand-up note #daily | domain 75 private ["standup"] | 3500 None None | -"#,
        concat!(
            r#"["review.comment", "review.comment.gitlab"] Review på norsk | exact 80 team ["review", "reply"] | 2500 Some("no") None | "#,
            r"git\.fjordline\.example/.*/merge_requests/"
        ),
    ];
    assert_eq!(["review.comment", "standup.note", "review.comment.gitlab"].map(row), expected);
}

#[test]
fn its_log_lines_are_read_and_written_back_the_same() {
    fn same_again<T: serde::Serialize + serde::de::DeserializeOwned>(line: &&str) -> bool {
        let stored: serde_json::Value = serde_json::from_str(line).unwrap();
        serde_json::from_str::<T>(line).is_ok_and(|record| serde_json::to_value(record).unwrap() == stored)
    }
    assert_eq!(read("swift-home/logs/traces-2026-12-30.jsonl").lines().filter(same_again::<Trace>).count(), 19);
    assert_eq!(read("swift-home/logs/spend-2026-12.jsonl").lines().filter(same_again::<Spend>).count(), 20);
}

#[test]
fn the_legacy_files_convert() {
    let providers = legacy::providers_yaml(&read("swift-legacy/providers.json")).unwrap();
    let roles = legacy::roles_yaml(&read("swift-legacy/roles.json")).unwrap();
    let home = Home::from_files([("providers.yaml", &providers), ("roles.yaml", &roles)]);
    let mut expected = rows(&swift_home().providers);
    expected[4] = "Attic \"big box\" #2 | openAICompatible | cloud mid | high".into();
    assert_eq!((problems(&home), rows(&home.providers)), (vec![], expected));
    assert_eq!(providers.matches("api_key_ref").count(), 1);
    let bound: Vec<_> = home.roles.iter().map(|(role, binding)| (*role, binding.provider)).collect();
    assert_eq!(bound, [(Role::Generation, Some(home.providers[0].id)), (Role::Assistant, Some(home.providers[1].id))]);
}
