use clipslop_core::binding::Availability;
use clipslop_core::home::Home;
use clipslop_core::pipeline::{self, Choice, Next, Plan};
use clipslop_core::planner;
use clipslop_core::refusal::Refusal;
use serde_json::{Value, json};

use crate::support::*;

/// Tier, presentation, counted candidates and chips.
fn route(home: &Home, patch: Value) -> String {
    let plan = plan(home, &screen(patch));
    let ids = |workflows: &[std::sync::Arc<clipslop_core::workflow::Workflow>]| {
        workflows.iter().map(|workflow| workflow.id.as_str()).collect::<Vec<_>>().join(" ")
    };
    format!(
        "{} {} [{}] [{}]",
        plan.routing.tier,
        plan.presentation,
        ids(&plan.routing.candidates),
        ids(&plan.routing.chips)
    )
}

fn has_planner(plan: &Plan) -> bool {
    matches!(plan.next, Next::Ask { planner: Some(_), .. })
}

#[test]
fn the_seeded_cards_follow_the_grammar() {
    let slack = json!({"bundleId": "com.tinyspeck.slackmacgap"});
    for (patch, expected) in [
        (json!({}), "base chips [base.reply base.write] [base.reply base.write]"),
        (json!({"field": field(" \n\u{200B}")}), "base chips [base.reply base.write] [base.reply base.write]"),
        (json!({"surrounding": {}}), "base chips [base.write base.reply] [base.write base.reply]"),
        (json!({"app": slack}), "domain silent [reply.thread] [reply.thread base.write]"),
        (json!({"app": slack, "surrounding": {}}), "domain chips [reply.thread] [reply.thread base.write]"),
        (json!({"app": slack, "field": field("I think we should")}), "base silent [continue.draft] [continue.draft]"),
        (
            json!({"url": "https://mail.google.com/mail/u/0"}),
            "exact silent [reply.thread.web] [reply.thread.web base.write]",
        ),
        (
            json!({"url": "https://x.com/a/status/1"}),
            "exact silent [comment.social] [comment.social base.reply base.write]",
        ),
        (json!({"field": field("«decline politely»")}), "base silent [instruct.selection] [instruct.selection]"),
        (
            json!({"field": field("«Hi Ann, we moved the launch to Friday. Thanks for your patience.»")}),
            "base silent [rewrite.selection] [rewrite.selection]",
        ),
    ] {
        assert_eq!(route(&home(&[]), patch.clone()), expected, "{patch}");
    }
}

#[test]
fn no_seeded_site_card_matches_a_look_alike() {
    for url in [
        "https://netflix.com/",
        "https://www.dropbox.com/home",
        "https://shop.example/?next=mail.google.com",
        "https://shop.example/?next=https://x.com/",
        "https://mail.google.com.evil.example/",
        "https://x.com@evil.example/",
        "https://www.linkedin.com/messaging/",
        "https://x.com/messages/12",
    ] {
        assert!(route(&home(&[]), json!({"url": url})).starts_with("base "), "{url}");
    }
}

#[test]
fn a_tie_offers_both_readings_and_reaches_the_planner() {
    let plan = plan(&home(&[]), &screen(json!({"field": field("«daha kısa yaz»")})));
    let mut chips: Vec<&str> = plan.routing.chips.iter().map(|chip| chip.id.as_str()).collect();
    chips.sort();
    assert!(plan.situation.is_tie() && has_planner(&plan));
    assert_eq!(chips, ["instruct.selection", "rewrite.selection"]);
}

#[test]
fn a_shared_intent_is_ranking_and_chips_stop_at_four() {
    let app_card = |id: &str, intent: &str, priority: u8| {
        let settings = format!("summary: S\nintents: {intent}\npriority: {priority}\nwhen:\n  app: org.example.chat");
        (format!("workflows/{id}.md"), card(id, &settings, ""))
    };
    let route_with = |cards: &[(String, String)]| {
        route(&home(&cards.iter().map(|(path, text)| (&**path, &**text)).collect::<Vec<_>>()), json!({}))
    };
    let same = [app_card("low", "reply", 10), app_card("top", "reply", 20)];
    assert_eq!(route_with(&same), "domain silent [top] [top base.write]");
    let five = ["e", "d", "c", "b", "a"].map(|id| app_card(id, id, 50));
    assert_eq!(route_with(&five), "domain chips [a b c d e] [a b c d]");
}

#[test]
fn the_planner_runs_only_for_a_real_choice_that_the_person_did_not_ask_to_make() {
    let with = |config: &str, patch: Value, choice: Choice| {
        has_planner(&pipeline::plan(
            &home(&[("config.yaml", config)]),
            &screen(patch),
            &choice,
            &Availability::default(),
        ))
    };
    assert!(with("", json!({}), Choice::default()));
    assert!(!with("planner_timeout_ms: 0", json!({}), Choice::default()));
    assert!(!with("", json!({"surrounding": {}}), Choice::default()));
    assert!(!with("", json!({}), Choice { force_chips: true, ..Choice::default() }));
    assert!(!with("", json!({}), Choice { hint: "say yes".into(), ..Choice::default() }));
}

#[test]
fn the_planner_can_only_name_a_chip_on_offer() {
    let chips = plan(&home(&[]), &screen(json!({}))).routing.chips;
    for (answer, index) in [
        ("base.reply", Some(0)),
        (" `base.write`.\n", Some(1)),
        ("<think>base.reply?</think>\"base.write\"", Some(1)),
        ("UNSURE", None),
        ("I pick base.reply", None),
        ("comment.social", None),
        ("", None),
    ] {
        assert_eq!(planner::parse(answer, &chips), index, "{answer}");
    }
}

#[test]
fn nothing_to_write_in_is_no_target() {
    for field in
        [json!(null), json!({"role": "AXButton"}), json!({"role": "AXTextField", "editable": false, "value": "x"})]
    {
        assert_eq!(refusal(&plan(&home(&[]), &screen(json!({"field": field})))), Some(&Refusal::NoTarget));
    }
}

#[test]
fn a_selection_past_the_limit_is_refused_whole() {
    let snapshot = screen(json!({"field": field(&format!("«{}»", "a".repeat(50_001)))}));
    let too_long = Refusal::TooLong { what: "selection", length: 50_001, limit: 50_000 };
    assert_eq!(refusal(&plan(&home(&[]), &snapshot)), Some(&too_long));
}
