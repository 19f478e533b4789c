use clipslop_core::api::Input;
use clipslop_core::binding::Availability;
use clipslop_core::home::{Files, Home};
use clipslop_core::model::{Failure, ModelRequest};
use clipslop_core::pipeline::{self, Choice, Next, Plan};
use clipslop_core::problem::decode;
use clipslop_core::refusal::Refusal;
use clipslop_core::snapshot::Snapshot;
use serde_json::json;

use crate::support::*;

fn page(url: &str) -> Snapshot {
    screen(json!({"app": {"bundleId": "com.google.Chrome"}, "url": url, "ancestorRoles": ["AXTextArea", "AXWebArea"]}))
}

fn cloud_plan(config: &str, snapshot: &Snapshot) -> Plan {
    plan(&home(&[("config.yaml", config), ("providers.yaml", CLOUD)]), snapshot)
}

fn is_kept_local(config: &str, snapshot: &Snapshot) -> bool {
    matches!(refusal(&cloud_plan(config, snapshot)), Some(Refusal::NoCloud(..)))
}

/// Every provider that the plan's requests could reach, the planner's and fallbacks included.
fn reachable(plan: &Plan) -> Vec<String> {
    let requests: Vec<&ModelRequest> = match &plan.next {
        Next::Refuse(_) => vec![],
        Next::Ask { planner, top } => planner.as_deref().into_iter().chain([top]).collect(),
        Next::Generate(request) => vec![request],
    };
    let mut names = Vec::new();
    for request in requests {
        let next = |(attempt, _): &(usize, _)| request.next_after(*attempt, &Failure::NotLocal(String::new()), false);
        names.extend(std::iter::successors(Some((0, request.provider())), next).map(|(_, it)| it.name.clone()));
    }
    names
}

#[test]
fn the_list_holds_however_it_is_written() {
    for config in [
        "---\nno_cloud: [bank.example] # work\n---",
        "---\r\nno_cloud: [bank.example]\r\n---\r\n",
        "\u{FEFF}---\nno_cloud: [bank.example]\n---",
        "no_cloud: [bank.example]",
        "---\nno_cloud: [bank.example]\n",
        "\n# mine\n---\nno_cloud: [bank.example]\n---\nSome notes of mine.\nNote: tuned for my laptop",
        "no_cloud:\n- other.example\n- bank.example\n",
        "no_cloud: # work\n\t- bank.example # main\n",
        "no_cloud:\n  - https://bank.example/login?next=1\n",
        "no_cloud:\n  - bank.example:8443\n",
        "no_cloud:\n  - *.bank.example\n",
        "no_cloud: [\n  other.example, # first\n  bank.example,\n]\n",
        "no_cloud:\n  [bank.example]\n",
        "no_cloud: >-\n  other.example\n  bank.example\n",
        "no_cloud: [bank.example]\nno_cloud: [other.example]",
        "no_cloud: [other.example]\nno_cloud: [bank.example]",
        "No_Cloud: [BANK.Example]",
        "no_cloud: [www.bank.example]",
        "no_cloud: [https://bank.example]",
        "no_cloud: [*.bank.example]",
        "no_cloud: [bank.example:8443]",
        "no_cloud: [“bank.example”, ‘other.example’]",
        "no_cloud: “other.example”, “bank.example”",
        "no_cloud: other.example, bank.example",
        "no_cloud: other.example bank.example.",
    ] {
        assert!(is_kept_local(config, &page("https://bank.example/chat")), "{config:?}");
        assert_eq!(refusal(&cloud_plan(config, &page("https://shop.example/"))), None, "{config:?}");
    }
}

#[test]
fn a_site_is_matched_by_its_host_in_any_spelling() {
    let config = "no_cloud: [bank.example, банк.example, xn--bcher-kva.example]";
    for url in [
        "https://bank.example./",
        "https://WWW.Bank.Example:8443/x",
        "https://user@mail.bank.example",
        "bank.example/chat",
        "blob:https://bank.example/1",
        "https://xn--80ab2al.example/",
        "https://банк.example/",
        "https://bücher.example/",
    ] {
        assert!(is_kept_local(config, &page(url)), "{url}");
    }
    for url in ["https://notbank.example/", "https://shop.example/?next=bank.example", "https://bank.example.org/"] {
        assert!(!is_kept_local(config, &page(url)), "{url}");
    }
}

#[test]
fn an_app_is_matched_by_part_of_its_id() {
    let telegram = screen(json!({"app": {"bundleId": "ru.keepcoder.Telegram"}}));
    assert!(is_kept_local("no_cloud: [Telegram]", &telegram));
    assert!(is_kept_local("no_cloud: [Telegram]", &page("https://web.telegram.org/k/")));
    assert!(!is_kept_local("no_cloud: [signal, bank.example]", &telegram));
}

#[test]
fn an_app_is_matched_however_its_name_or_id_is_spelled() {
    for (entry, app) in [
        ("微信", json!({"name": "微信"})),
        ("Sa\u{308}hköposti", json!({"name": "Sähköposti"})),
        ("Signal.app", json!({"name": "Signal"})),
        ("com.sublimetext.4", json!({"bundleId": "com.sublimetext.4"})),
    ] {
        assert!(is_kept_local(&format!("no_cloud: [{entry}]"), &screen(json!({"app": app}))), "{entry}");
    }
}

#[test]
fn a_local_provider_that_was_meant_to_be_bound_closes_the_cloud() {
    let providers = format!("{CLOUD}{LOCAL_RECORD}");
    for roles in [
        format!("roles:\n- role: generation.magic\n  provider: 3{}", &LOCAL_ID[1..]),
        format!("generation.magic: {LOCAL_ID}"),
        format!("roles:\n- role: default\n  provider: {LOCAL_ID}"),
        format!("roles:\n- role: generation.magic\n  use: {LOCAL_ID}"),
    ] {
        let plan = plan(&home(&[("providers.yaml", &providers), ("roles.yaml", &roles)]), &screen(json!({})));
        assert_eq!(reachable(&plan), ["Local", "Local"], "{roles}");
    }
}

#[test]
fn a_file_saved_as_yml_closes_the_cloud() {
    let plan = plan(&home(&[("providers.yaml", CLOUD), ("config.yml", "no_cloud: [chat]")]), &screen(json!({})));
    assert!(refusal(&plan).unwrap().to_string().starts_with("config.yml: this file is not read"));
}

#[test]
fn a_card_with_its_own_provider_keeps_the_planner_away_and_says_when_it_is_passed_over() {
    let providers = format!("{CLOUD}{LOCAL_RECORD}");
    let plan_with = |id: &str| {
        let pinned = card("mine", &format!("summary: S\nintents: a\npriority: 90\nwhen: {{}}\nprovider: {id}"), "");
        plan(&home(&[("providers.yaml", &providers), ("workflows/mine.md", &pinned)]), &screen(json!({})))
    };
    assert!(matches!(&plan_with(LOCAL_ID).next, Next::Ask { planner: None, top } if top.provider().name == "Local"));
    assert!(plan_with(&LOCAL_ID.replace('2', "9")).notes[0].ends_with("so `Cloud` writes."));
}

#[test]
fn a_page_with_no_readable_address_may_be_any_listed_site() {
    let no_address = screen(json!({"ancestorRoles": ["AXTextArea", "AXWebArea"]}));
    let only_a_browser = screen(json!({"app": {"bundleId": "com.apple.Safari"}}));
    for snapshot in [no_address, only_a_browser, page("about:blank"), page("")] {
        assert!(is_kept_local("no_cloud: [bank.example]", &snapshot));
        assert!(!is_kept_local("no_cloud: [telegram]", &snapshot));
    }
}

#[test]
fn apple_mails_editor_is_no_site() {
    let mail =
        screen(json!({"app": {"bundleId": "com.apple.mail"}, "url": "about:blank", "ancestorRoles": ["AXWebArea"]}));
    assert!(!is_kept_local("no_cloud: [bank.example]", &mail) && is_kept_local("no_cloud: [com.apple.mail]", &mail));
}

/// A composer inside `pages`, outermost first, under `depth` groups.
fn nested_recording(pages: &[Option<&str>], depth: usize, home: &Home) -> Snapshot {
    let pages = pages.iter().map(|url| json!({"role": "AXWebArea", "url": url}));
    let groups = std::iter::repeat_n(json!({"role": "AXGroup"}), depth);
    let mut nodes: Vec<_> = [json!({"role": "AXWindow"})].into_iter().chain(pages).chain(groups).collect();
    let last = nodes.len() - 1;
    for (index, node) in nodes.iter_mut().enumerate() {
        node["children"] = if index == last { json!([last + 1, last + 2]) } else { json!([index + 1]) };
        node["parent"] = json!(index.checked_sub(1));
    }
    nodes.push(json!({"role": "AXStaticText", "value": "Is the loan approved?", "parent": last}));
    nodes.push(json!({"role": "AXTextArea", "value": "", "editable": true, "parent": last}));
    let recording = json!({"app": {"bundleId": "com.google.Chrome"}, "focused": last + 2, "nodes": nodes});
    Input::from_json(&recording.to_string(), home).unwrap().snapshot
}

#[test]
fn neither_the_draft_nor_the_planner_leaves_a_listed_site_wherever_its_field_sits() {
    let providers = format!("{CLOUD}{LOCAL_RECORD}");
    let roles = format!("roles:\n  - role: planner.magic\n    provider: {CLOUD_ID}\n    fallbacks: [{CLOUD_ID}]");
    let home =
        home(&[("config.yaml", "no_cloud: [bank.example]"), ("providers.yaml", &providers), ("roles.yaml", &roles)]);
    let (bank, shop) = (Some("https://bank.example/"), Some("https://shop.example/"));
    for (pages, depth) in [
        (&[None][..], 1),
        (&[bank, Some("about:blank")], 1),
        (&[bank], 40),
        (&[shop, bank], 1),
        (&[bank, shop], 1),
        (&[shop, None], 1),
    ] {
        assert_eq!(reachable(&plan(&home, &nested_recording(pages, depth, &home))), ["Local", "Local"], "{pages:?}");
    }
    let elsewhere = nested_recording(&[shop, Some("about:blank")], 40, &home);
    assert_eq!(reachable(&plan(&home, &elsewhere)), ["Cloud", "Cloud"]);
}

#[test]
fn a_fault_that_could_hide_an_entry_or_a_binding_closes_the_cloud_and_is_named() {
    let bound = |rest: &str| format!("roles:\n  - role: generation.magic\n{rest}");
    let faults = [
        ("config.yaml", "---\nno_cloud [bank.example]\n---".to_owned(), 2),
        ("config.yaml", "---\nno_cloud: [bank.example\ndebug_log_enabled: 0\n---".to_owned(), 2),
        ("config.yaml", "---\n\nno_clod: [bank.example]\n---".to_owned(), 3),
        ("config.yaml", "nocloud: telegram".to_owned(), 1),
        ("config.yaml", "no-cloud: telegram".to_owned(), 1),
        ("config.yaml", "no cloud: telegram".to_owned(), 1),
        ("config.yaml", "local_only: bank.example".to_owned(), 1),
        ("config.yaml", "---\nno_cloud: []\n---\nno_cloud: [bank.example]".to_owned(), 4),
        ("config.yaml", "---\n---\nno_cloud = [telegram]".to_owned(), 3),
        ("config.yaml", "---\n---\nNo cloud: telegram".to_owned(), 3),
        ("config.yaml", "no_cloud: [10.0.0.0/8]".to_owned(), 1),
        ("config.yaml", "no_cloud: []\n  - bank.example".to_owned(), 2),
        ("config.yaml", "no_cloud:\n  - a.example\n  bank.example".to_owned(), 3),
        ("config.yaml", "no_cloud: {site: bank.example}".to_owned(), 1),
        ("config.yaml", "no_cloud: [ba*k.example]".to_owned(), 1),
        ("config.yaml", "privacy:\n  no_cloud: [bank.example]".to_owned(), 1),
        ("roles.yaml", bound(&format!("    provider {LOCAL_ID}")), 3),
        ("roles.yaml", bound(&format!("    provider {LOCAL_ID} # on this laptop")), 3),
        ("roles.yaml", bound(&format!("    provder: {LOCAL_ID}")), 3),
        ("roles.yaml", bound("    provider: Local"), 3),
        ("roles.yaml", format!("roles:\n  - role: generation\n    provider: {LOCAL_ID}"), 2),
        ("roles.yaml", format!("roles\n  - role: generation.magic\n    provider: {LOCAL_ID}"), 1),
        ("providers.yaml", format!("{CLOUD}  - id: 22\n    type: ollama\n    default: 1"), 5),
        ("providers.yaml", format!("{CLOUD}    url: http://localhost:8080"), 5),
        ("providers.yaml", format!("{CLOUD}    base_url http://localhost:8080"), 5),
    ];
    for (path, text, line) in faults {
        let plan = plan(&home(&[("providers.yaml", CLOUD), (path, &text)]), &page("https://shop.example/"));
        let refusal = refusal(&plan).unwrap_or_else(|| panic!("{text:?} was let through"));
        assert!(
            refusal.is_by_rule() && refusal.to_string().starts_with(&format!("{path}:{line}: ")),
            "{text:?}: {refusal}"
        );
    }
}

#[test]
fn a_stray_byte_in_the_config_closes_the_cloud_and_is_named() {
    let config = decode(b"---\n# caf\xE9\nno_cloud: [bank.example]\n---".to_vec());
    let home = Home::parse(&Files::from([("config.yaml".into(), config), ("providers.yaml".into(), Ok(CLOUD.into()))]));
    let message = refusal(&plan(&home, &page("https://shop.example/"))).unwrap().to_string();
    assert!(message.starts_with("config.yaml:2: this is not UTF-8"), "{message}");
}

#[test]
fn a_local_model_goes_on_working_beside_a_broken_file_and_the_press_says_so() {
    let home = home(&[("config.yaml", "no_cloud [x]"), ("providers.yaml", &format!("{CLOUD}{LOCAL_RECORD}"))]);
    let plan = plan(&home, &screen(json!({})));
    assert_eq!(reachable(&plan), ["Local", "Local"]);
    assert!(plan.notes[0].starts_with("config.yaml:1: "), "{:?}", plan.notes);
}

#[test]
fn a_harmless_fault_only_warns() {
    let config = "toast_dismiss_seconds: 999\nplanner_timeout_ms: fast\ncolour: blue\ndebug_log_enabled: false";
    let home = home(&[("config.yaml", config), ("providers.yaml", CLOUD)]);
    assert_eq!((home.config.toast_dismiss_seconds, home.config.planner_timeout_ms), (120, 900));
    assert_eq!(reachable(&plan(&home, &screen(json!({})))), ["Cloud", "Cloud"]);
    insta::assert_snapshot!(problems(&home).join("\n"));
}

#[test]
fn a_cloud_model_behind_a_local_address_counts_as_cloud() {
    for settings in [
        "type: ollama\n    model: gpt-oss:120b-cloud",
        "type: ollama\n    model: \"glm:CLOUD \"\n    locality: local",
        "type: openAICompatible\n    base_url: http://localhost:11434\n    model: glm:cloud",
        "type: cliTool\n    locality: local",
        "type: openAI\n    locality: local",
        "type: ollama\n    base_url: http://localhost.example.org",
    ] {
        let providers = format!("providers:\n  - id: {LOCAL_ID}\n    {settings}");
        let home = home(&[("config.yaml", "no_cloud: [chat]"), ("providers.yaml", &providers)]);
        assert!(matches!(refusal(&plan(&home, &screen(json!({})))), Some(Refusal::NoCloud(..))), "{settings}");
    }
}

#[test]
fn the_built_in_model_is_the_last_resort_only_when_it_is_on_disk_and_meets_the_floor() {
    let on_disk = Availability { default_model_on_disk: true, requested_model: None };
    let provider = |roles: &str, availability: &Availability| {
        let home = home(&[("config.yaml", "no_cloud: [chat]"), ("providers.yaml", CLOUD), ("roles.yaml", roles)]);
        pipeline::plan(&home, &screen(json!({})), &Choice::default(), availability)
            .provider()
            .map(|it| it.model.clone())
    };
    assert_eq!(provider("", &on_disk).as_deref(), Some("qwen3-1.7b"));
    assert_eq!(provider("", &Availability::default()), None);
    assert_eq!(provider("roles:\n  - role: generation.magic\n    min_cost_class: mid", &on_disk), None);
}

#[test]
fn nothing_of_a_never_read_place_or_a_password_field_is_kept() {
    let secret = json!({"value": "hunter2", "selection": {"location": 0, "length": 7, "text": "hunter2"}});
    let with = |key: &str, value| {
        let mut field = secret.clone();
        field[key] = value;
        screen(json!({"field": field, "windowTitle": "hunter2", "surrounding": {"before": "hunter2"}}))
    };
    for (config, snapshot, outcome) in [
        ("never_read: [chat]", with("editable", json!(true)), "dead:never_read"),
        ("never_read [chat]", with("editable", json!(true)), "error:generation:brokenFile"),
        ("never_read: []\n  - chat", with("editable", json!(true)), "error:generation:brokenFile"),
        ("never_read: [] chat", with("editable", json!(true)), "error:generation:brokenFile"),
        ("never_raed: chat", with("editable", json!(true)), "error:generation:brokenFile"),
        ("", with("secure", json!(true)), "dead:secure"),
        ("", with("role", json!("AXSecureTextField")), "dead:secure"),
        ("", with("subrole", json!("AXSecureTextField")), "dead:secure"),
    ] {
        let plan = plan(&home(&[("config.yaml", config)]), &snapshot);
        assert_eq!(refusal(&plan).map(Refusal::trace_outcome), Some(outcome), "{config}");
        assert!(!format!("{plan:?}").contains("hunter2"), "{config}");
    }
}
