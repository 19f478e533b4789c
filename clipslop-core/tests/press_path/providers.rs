use clipslop_core::binding::{self, Availability};
use clipslop_core::home::{Files, Home};
use clipslop_core::model::{Failure, Prompt, Role};
use clipslop_core::provider::{CostClass, Id, Provider, ProviderKind, manage};
use clipslop_core::refusal::Refusal;
use clipslop_core::snapshot::Snapshot;

use crate::support::*;

const SPARE_ID: &str = "33333333-3333-3333-3333-333333333333";

fn three_providers() -> String {
    format!("{CLOUD}{LOCAL_RECORD}  - id: {SPARE_ID}\n    name: Spare\n    type: openAI\n    default: true\n")
}

fn resolve(role: Role, providers: &str, roles: &str) -> Result<binding::Cleared, Refusal> {
    let home = home(&[("providers.yaml", providers), ("roles.yaml", &format!("roles:\n{roles}"))]);
    binding::clear(&home, role, &Snapshot::default(), &Availability::default())
}

fn name(role: Role, providers: &str, roles: &str) -> String {
    resolve(role, providers, roles).unwrap().provider().name.clone()
}

#[test]
fn a_role_takes_its_provider_then_a_fallback_then_the_default_then_the_first() {
    let (all, gone) = (three_providers(), "99999999-9999-9999-9999-999999999999");
    let bound = |rest: String| name(Role::Generation, &all, &format!("  - role: generation.magic\n{rest}"));
    assert_eq!(bound(format!("    provider: {LOCAL_ID}")), "Local");
    assert_eq!(bound(format!("    provider: {gone}\n    fallbacks:\n      - {CLOUD_ID}")), "Cloud");
    assert_eq!(bound(format!("    provider: {LOCAL_ID}\n    min_cost_class: premium")), "Spare");
    assert_eq!(name(Role::Generation, &all, ""), "Spare");
    assert_eq!(name(Role::Generation, &all.replace("default: true", ""), ""), "Cloud");
    assert_eq!(name(Role::Generation, "", ""), "Built-in model");
}

#[test]
fn a_planner_without_a_provider_of_its_own_follows_the_generation() {
    let generation = format!("  - role: generation.magic\n    provider: {LOCAL_ID}\n");
    for planner in ["", "  - role: planner.magic\n    timeout_seconds: 5"] {
        assert_eq!(name(Role::Planner, &three_providers(), &format!("{generation}{planner}")), "Local");
    }
}

#[test]
fn the_cost_floor_refuses_rather_than_downgrade() {
    let roles = "  - role: generation.magic\n    min_cost_class: mid";
    assert_eq!(
        resolve(Role::Generation, &format!("providers:\n{LOCAL_RECORD}"), roles),
        Err(Refusal::CostFloor(CostClass::Mid))
    );
}

#[test]
fn an_entry_that_cannot_be_called_is_passed_over_with_the_reason() {
    for (settings, reason) in [("openAIChatGPT", "client id"), ("cliTool\n    model: codex", "tools off")] {
        let providers = format!("providers:\n  - id: {CLOUD_ID}\n    default: 1\n    type: {settings}\n{LOCAL_RECORD}");
        let cleared = resolve(Role::Generation, &providers, "").unwrap();
        assert_eq!(cleared.provider().name, "Local");
        assert!(matches!(&cleared.notes[..], [note] if note.contains(reason)), "{:?}", cleared.notes);
    }
}

#[test]
fn only_a_listed_fallback_follows_and_only_a_failure_before_any_answer() {
    let roles = format!("  - role: generation.magic\n    provider: {CLOUD_ID}\n    fallbacks: [{LOCAL_ID}]");
    let request = resolve(Role::Generation, &three_providers(), &roles).unwrap().request(Prompt::default(), None, 1);
    let next = |attempt, failure, began| request.next_after(attempt, &failure, began).map(|(_, it)| it.name.as_str());
    let http = |status| Failure::Http { status, message: String::new() };
    for failure in [http(429), http(503), Failure::Unreachable(String::new())] {
        assert_eq!(next(0, failure.clone(), false), Some("Local"));
        assert_eq!((next(0, failure.clone(), true), next(1, failure, false)), (None, None));
    }
    for failure in [http(401), http(307), Failure::Refused, Failure::Cancelled] {
        assert_eq!(next(0, failure, false), None);
    }
}

#[test]
fn a_key_pasted_into_the_file_is_never_repeated() {
    for key in ["api_key", "api_key_env"] {
        let problems = problems(&home(&[("providers.yaml", &format!("{CLOUD}    {key}: sk-ant-secret\n"))]));
        assert!(matches!(&problems[..], [only] if only.contains("providers.yaml:5") && !only.contains("secret")));
    }
}

fn edit(files: &mut Files, change: impl FnOnce(&Home, &Files) -> Result<manage::Edits, manage::Rejected>) {
    let edits = change(&Home::parse(files), files).unwrap();
    files.extend(edits.into_iter().map(|(path, text)| (path.to_owned(), Ok(text))));
}

fn new_provider() -> Provider {
    let name = "Attic \"big\" #2: \\ box".to_owned();
    Provider { name, temperature: Some(1.0), ..Provider::new(SPARE_ID.parse().unwrap(), ProviderKind::Ollama) }
}

#[test]
fn adding_and_removing_a_provider_leaves_every_other_line_as_it_was() {
    let providers = format!(
        "---\r\n# mine\r\nproviders: # all\r\n- id: {CLOUD_ID} # work\r\n  type: openAI\r\n  colour: red\r\n# end\r\n---\r\n"
    );
    let roles = format!("roles:\n    - role: planner.magic # fast\n      fallbacks: [{CLOUD_ID}]\n");
    let original = Files::from([("providers.yaml".into(), Ok(providers)), ("roles.yaml".into(), Ok(roles))]);
    let mut files = original.clone();
    edit(&mut files, |home, files| manage::add(home, files, &new_provider(), &[Role::Planner]));
    let home = Home::parse(&files);
    assert_eq!((&home.providers[1], home.roles[&Role::Planner].provider), (&new_provider(), Some(new_provider().id)));
    edit(&mut files, |home, files| manage::remove(home, files, new_provider().id));
    assert_eq!(files, original);
}

#[test]
fn what_is_written_is_also_plain_yaml_and_a_new_default_takes_over() {
    let mut files = Files::new();
    let first =
        Provider { is_default: true, ..Provider::new(CLOUD_ID.parse::<Id>().unwrap(), ProviderKind::Anthropic) };
    edit(&mut files, |home, files| manage::add(home, files, &first, &[]));
    edit(&mut files, |home, files| manage::add(home, files, &Provider { is_default: true, ..new_provider() }, &[]));
    let text = files["providers.yaml"].clone().unwrap();
    let yaml: serde_yaml::Value = serde_yaml::from_str(text.trim_end().trim_end_matches("---")).unwrap();
    assert_eq!(yaml["providers"][1]["name"].as_str(), Some(&*new_provider().name));
    assert_eq!([0, 1].map(|index| yaml["providers"][index]["default"].as_i64()), [None, Some(1)]);

    for id in [first.id, new_provider().id] {
        edit(&mut files, |home, files| manage::remove(home, files, id));
    }
    assert!(files["providers.yaml"].as_ref().unwrap().contains("\nproviders: []\n"));
}

#[test]
fn a_block_list_and_its_comments_survive_a_removal() {
    let kept = format!("roles:\n- role: generation.magic\n  fallbacks:\n    - {CLOUD_ID} # the \"work\" one\n");
    let roles = format!("{kept}    - {LOCAL_ID}\n");
    let mut files = Files::from([("providers.yaml".into(), Ok(three_providers())), ("roles.yaml".into(), Ok(roles))]);
    edit(&mut files, |home, files| manage::remove(home, files, LOCAL_ID.parse().unwrap()));
    assert_eq!(files["roles.yaml"], Ok(kept));
}

#[test]
fn a_file_with_an_error_is_not_edited() {
    let files = Files::from([("providers.yaml".into(), Ok(format!("{CLOUD}  - id oops\n")))]);
    let rejected = manage::add(&Home::parse(&files), &files, &new_provider(), &[]).unwrap_err();
    assert!(rejected.to_string().starts_with("providers.yaml:5: "), "{rejected}");
}
