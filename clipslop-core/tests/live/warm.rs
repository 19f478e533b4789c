//! Between presses: waking trees and the warm context.

use clipslop_core::desktop::{Notice, ProcessKind, TreeSwitch};
use clipslop_testkit::desktop::{App, OTHER_FIELD, SHELL};

use crate::rig::*;

const CHAT: &str = "https://chat.example/room";

fn sleeping_page() -> App {
    App { tree_from: None, ..with_chat(App::web(CHAT)) }
}

fn activate(rig: &mut Rig) {
    rig.notice(Notice::Activated);
    rig.wait(200);
}

/// The observer has seen the page, and now its title and address cannot be read.
fn warmed(url: &str, config: &str) -> Rig {
    let mut rig = Rig::configured(with_chat(App::web(url)), config);
    activate(&mut rig);
    rig.world().app().set_url(None);
    rig.world().app().set_title(None);
    rig
}

#[test]
fn a_tree_is_woken_at_activation_once_so_that_a_press_does_not_wait() {
    let mut rig = Rig::new(sleeping_page());
    (0..12).for_each(|_| activate(&mut rig));
    rig.hotkey();
    assert!(rig.prompt().contains(MESSAGES[1]));
    assert_eq!(rig.close().latency_ms.snapshot, 0);
    assert_eq!(rig.world().wakings, [(1, TreeSwitch::Chromium)]);

    rig.notice(Notice::Quit { process: 1 });
    activate(&mut rig);
    assert_eq!(rig.world().wakings.len(), 2);
}

#[test]
fn a_press_that_beats_the_observer_waits_for_the_tree_and_no_longer() {
    let mut rig = Rig::configured(sleeping_page(), "warm_observer_enabled: 0");
    rig.hotkey();
    assert!(rig.prompt().contains(MESSAGES[1]));
    assert!((2000..=2100).contains(&rig.close().latency_ms.snapshot));
    assert_eq!(rig.world().wakings.len(), 1);
}

#[test]
fn only_browsers_and_electron_apps_are_woken() {
    for (id, kind, config, switch) in [
        ("com.microsoft.edgemac", ProcessKind::Other, "", Some(TreeSwitch::Chromium)),
        ("org.mozilla.firefox", ProcessKind::Other, "", Some(TreeSwitch::Gecko)),
        (SLACK, ProcessKind::Electron, "", Some(TreeSwitch::Electron)),
        ("com.apple.Safari", ProcessKind::Other, "", None),
        ("com.apple.TextEdit", ProcessKind::Other, "", None),
        ("com.microsoft.VSCode", ProcessKind::Electron, "", None),
        ("com.microsoft.VSCode", ProcessKind::Electron, "no_wake: []", Some(TreeSwitch::Electron)),
        (SLACK, ProcessKind::Electron, "no_wake: [slack]", None),
        (SLACK, ProcessKind::Electron, "never_read: [slack]", None),
        ("com.google.Chrome", ProcessKind::Other, "no_wake: [com.example.app]", Some(TreeSwitch::Chromium)),
    ] {
        let mut rig = Rig::configured(App { kind, ..App::native(id) }, config);
        activate(&mut rig);
        rig.hotkey();
        assert_eq!(rig.world().wakings, Vec::from_iter(switch.map(|switch| (1, switch))), "{id} {config}");
    }
}

#[test]
fn the_opt_out_list_does_not_close_the_cloud_unless_it_hides_a_privacy_key() {
    for config in ["no_wake: [com.example.app, slack]", "no_wake:\n- com.example.app", "no_wake: [a*b]"] {
        assert_eq!(home(&[("config.yaml", config)]).privacy_fault(), None, "{config}");
    }
    assert!(home(&[("config.yaml", "no_wake:\n  no_cloud: [bank.example]")]).privacy_fault().is_some());
}

#[test]
fn notices_are_debounced_into_one_look_that_reads_no_text() {
    let mut rig = Rig::new(slack());
    for _ in 0..4 {
        rig.notice(Notice::FocusChanged);
        rig.wait(150);
    }
    assert!(rig.world().calls.is_empty());
    rig.wait(50);
    let world = rig.world();
    assert_eq!(world.calls.iter().filter(|call| **call == "focused_node").count(), 1);
    assert_eq!((world.observed, world.text_reads.len(), world.known_nodes.len()), (Some(1), 0, 1));
    assert_eq!(rig.live.deadline(), None);
}

#[test]
fn a_title_that_never_rests_does_not_put_the_look_off_for_ever() {
    let mut rig = Rig::new(slack());
    for _ in 0..10 {
        rig.notice(Notice::FocusChanged);
        rig.wait(100);
    }
    assert_eq!(rig.world().observed, Some(1));
}

#[test]
fn a_fresh_context_fills_in_the_title_and_address() {
    let mut rig = warmed(CHAT, "");
    rig.world().front = SHELL;
    activate(&mut rig);
    rig.world().front = 1;
    let snapshot = rig.snapshot();
    assert_eq!((snapshot.url.as_deref(), snapshot.window_title.as_deref()), (Some(CHAT), Some("Chat")));
    assert!(rig.attempts[0].warm_hit);
    assert_eq!(rig.world().observed, Some(1));
}

#[test]
fn a_press_that_was_backfilled_still_pastes() {
    let mut rig = warmed(CHAT, "");
    rig.world().app().type_text("Well,");
    rig.hotkey();
    rig.answer(REPLY);
    assert_eq!(rig.close().outcome, "inserted");
}

#[test]
fn a_stale_context_or_one_of_another_field_is_not_used() {
    let changes: [fn(&mut Rig); 4] = [
        |rig| rig.wait(30_001),
        |rig| rig.world().app().set_focus(OTHER_FIELD),
        |rig| rig.notice(Notice::FocusChanged),
        |rig| rig.host.home = home(&[("config.yaml", "warm_observer_enabled: 0")]),
    ];
    for change in changes {
        let mut rig = warmed(CHAT, "");
        change(&mut rig);
        assert_eq!((rig.snapshot().url, rig.attempts[0].warm_hit), (None, false));
    }
}

#[test]
fn a_backfill_never_makes_a_page_less_private() {
    let mut rig = warmed(CHAT, "no_cloud: [bank.example]");
    rig.hotkey();
    assert_eq!((&*rig.calls[0].1.provider().name, &*rig.host.preconnects[0].provider), ("Local", "Local"));

    let mut rig = warmed(CHAT, "never_read: [bank.example]");
    rig.hotkey();
    assert!(rig.close().outcome == "dead:never_read" && rig.world().text_reads.is_empty());

    // With no climb, only the context knows that this field is on a page at all.
    let mut app = with_chat(App::web("https://bank.example/"));
    app.tree.app.bundle_id = Some("org.example.wrapper".to_owned());
    let mut rig = Rig::configured(app, "never_read: [bank.example]");
    activate(&mut rig);
    rig.world().app().field().parent = None;
    assert!(rig.snapshot().field.is_none() && rig.world().text_reads.is_empty());
}

#[test]
fn the_kill_switch_and_the_privacy_rules_stop_the_observer() {
    for config in ["warm_observer_enabled: 0", "never_read: [chrome]", "never_read: [bank.example"] {
        let mut rig = Rig::new(sleeping_page());
        activate(&mut rig);
        rig.host.home = home(&[("config.yaml", config)]);
        rig.world().launch(sleeping_page());
        activate(&mut rig);
        let world = rig.world();
        assert!(world.observed.is_none() && !world.asked.contains(&2), "{config}");
    }
}

#[test]
fn a_look_during_generation_keeps_the_targets_nodes() {
    let mut rig = Rig::generating(slack());
    rig.world().launch(messenger());
    activate(&mut rig);
    rig.world().front = 1;
    rig.answer(REPLY);
    assert_eq!(rig.text(), REPLY);
}

#[test]
fn only_a_built_in_model_is_loaded_ahead_of_a_press() {
    let model = |files| clipslop_core::live::model_to_load(&home(files), &Default::default()).map(|it| it.model);
    assert_eq!(model(&[("providers.yaml", "")]).as_deref(), Some(clipslop_core::provider::DEFAULT_BUILTIN_MODEL));
    assert_eq!(model(&[]), None);
}
