use std::path::{Path, PathBuf};

use clipslop_core::binding::Availability;
use clipslop_core::home::Home;
use clipslop_core::pipeline::{self, Choice, Next, Plan};
use clipslop_core::refusal::Refusal;
use clipslop_core::seeds;
use clipslop_core::snapshot::Snapshot;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

pub const CLOUD_ID: &str = "11111111-1111-1111-1111-111111111111";
pub const LOCAL_ID: &str = "22222222-2222-2222-2222-222222222222";
pub const CLOUD: &str =
    "providers:\n  - id: 11111111-1111-1111-1111-111111111111\n    name: Cloud\n    type: anthropic\n";
pub const LOCAL_RECORD: &str = "  - id: 22222222-2222-2222-2222-222222222222\n    name: Local\n    type: ollama\n";

pub fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures")
}

pub fn seeded_cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// A seeded home with these files on top.
pub fn home(files: &[(&str, &str)]) -> Home {
    Home::from_files(seeds::FILES.iter().chain(seeds::CARDS).chain(files).copied())
}

pub fn card(id: &str, settings: &str, body: &str) -> String {
    format!("---\nid: {id}\nkind: workflow\nmode: direct\nversion: 1\n{settings}\n---\n{body}\n")
}

/// A chat with one message, changed by `patch`.
pub fn screen(patch: Value) -> Snapshot {
    let mut snapshot = json!({
        "app": {"name": "Chat", "bundleId": "org.example.chat"},
        "field": {"role": "AXTextArea", "editable": true},
        "surrounding": {"before": "Priya\nAre you free for lunch?"},
    });
    snapshot.as_object_mut().unwrap().extend(patch.as_object().unwrap().clone());
    serde_json::from_value(snapshot).unwrap()
}

/// A field whose caret is `▮` and whose selection stands between `«` and `»`.
pub fn field(marked: &str) -> Value {
    let units = |text: &str| text.encode_utf16().count();
    let (before, rest) = marked.split_once(['▮', '«']).unwrap_or((marked, ""));
    let (selected, after) = rest.split_once('»').unwrap_or(("", rest));
    json!({
        "role": "AXTextArea",
        "editable": true,
        "value": format!("{before}{selected}{after}"),
        "selection": {"location": units(before), "length": units(selected), "text": selected},
    })
}

pub fn plan(home: &Home, snapshot: &Snapshot) -> Plan {
    pipeline::plan(home, snapshot, &Choice::default(), &Availability::default())
}

pub fn plan_for(home: &Home, snapshot: &Snapshot, workflow: &str) -> Plan {
    let choice = Choice { workflow: Some(workflow.to_owned()), ..Choice::default() };
    pipeline::plan(home, snapshot, &choice, &Availability::default())
}

pub fn user_prompt(plan: &Plan) -> &str {
    &plan.brief.as_ref().unwrap().assembled.prompt.user
}

pub fn chosen(plan: &Plan) -> &str {
    &plan.brief.as_ref().unwrap().workflow.id
}

pub fn refusal(plan: &Plan) -> Option<&Refusal> {
    match &plan.next {
        Next::Refuse(refusal) => Some(refusal),
        _ => None,
    }
}

pub fn problems(home: &Home) -> Vec<String> {
    home.problems.iter().map(|problem| format!("{} {problem}", problem.severity)).collect()
}
