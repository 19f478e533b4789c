//! Reading the screen for a live press.

use clipslop_core::accessibility::{AccessError, Attribute, Frame};
use clipslop_core::desktop::{Keystroke, ProcessKind, Stash};
use clipslop_core::live;
use clipslop_core::press::{Input, Panel};
use clipslop_core::refusal::Refusal;
use clipslop_testkit::desktop::{App, Fault, PASSWORD_FIELD, PERMISSION_STEPS, SHELL};

use crate::rig::*;

const NO_SELECTION: [Attribute; 2] = [Attribute::SelectedRange, Attribute::SelectedText];

fn page(url: Option<&str>) -> App {
    let mut app = with_chat(App::web(""));
    app.set_url(url);
    app
}

#[test]
fn without_the_permission_the_steps_are_shown_and_nothing_is_asked() {
    let mut rig = Rig::new(slack());
    rig.world().is_permitted = false;
    rig.hotkey();
    assert!(rig.toast().title.ends_with(PERMISSION_STEPS));
    assert_eq!(rig.close().outcome, "dead:no_permission");
    assert!(rig.calls.is_empty() && rig.host.preconnects.is_empty() && rig.world().asked.is_empty());
}

#[test]
fn a_password_field_is_dead_and_silent() {
    let mut rig = Rig::new(slack());
    rig.world().app().set_focus(PASSWORD_FIELD);
    rig.hotkey();
    rig.input(Input::InsertTest);
    assert_eq!((rig.press.view().panel, rig.outcomes()), (Panel::Hidden, vec!["dead:secure".to_owned()]));
    assert!(rig.host.preconnects.is_empty() && rig.keystrokes().is_empty() && rig.world().text_reads.is_empty());
}

#[test]
fn never_read_holds_before_any_text_and_while_the_file_is_broken() {
    for (app, config, outcome, may_locate) in [
        (slack(), "never_read: [slack]", "dead:never_read", false),
        (page(None), "never_read: [chrome]", "dead:never_read", false),
        (page(Some("https://clinic.example/")), "never_read: [clinic.example]", "dead:never_read", true),
        (page(None), "never_read: [clinic.example]", "dead:never_read", true),
        (slack(), "never_read: [clinic.example", "error:generation:brokenFile", false),
    ] {
        let mut rig = Rig::configured(app, config);
        rig.hotkey();
        assert_eq!(rig.close().outcome, outcome);
        assert!(live::record(&rig.desktop, &rig.desktop, &rig.host.home, "a test").is_err());
        let world = rig.world();
        assert_eq!((world.text_reads.len(), !world.asked.is_empty()), (0, may_locate), "{config}");
        assert!(rig.calls.is_empty() && rig.host.preconnects.is_empty());
    }
}

#[test]
fn a_connection_is_opened_before_the_text_is_read_and_only_where_that_is_safe() {
    let mut orphan = slack();
    orphan.field().parent = None;
    let electron = App { kind: ProcessKind::Electron, ..orphan.clone() };
    for (app, config, provider) in [
        (slack(), "", Some("Cloud")),
        (page(Some("https://chat.example/")), "no_cloud: [bank.example]", Some("Cloud")),
        (page(Some("https://bank.example/")), "no_cloud: [bank.example]", Some("Local")),
        (page(None), "no_cloud: [bank.example]", Some("Local")),
        (electron, "no_cloud: [bank.example]", Some("Local")),
        (slack(), "no_cloud: [bank.example", Some("Local")),
        (page(None), "", None),
        (orphan, "no_cloud: [bank.example]", None),
    ] {
        let mut rig = Rig::configured(app, config);
        rig.hotkey();
        let expected = provider.map(|name| Preconnect { provider: name.to_owned(), front: 1, text_reads: 0 });
        assert_eq!(rig.host.preconnects, Vec::from_iter(expected), "{config}");
    }
}

#[test]
fn a_caret_in_a_draft_costs_no_copy_and_no_wait() {
    let mut app = drafting("let total = 1;");
    app.habits.copies_line = true;
    let rig = Rig::generating(app);
    assert_eq!((rig.calls.len(), rig.keystrokes()), (1, vec![]));
    assert_eq!(rig.world().now(), ms(0));
}

#[test]
fn a_selection_that_the_value_shows_needs_no_copy() {
    let mut app = selecting();
    app.habits.hidden = vec![Attribute::SelectedText];
    let rig = Rig::answered(app, REPLY);
    assert_eq!((rig.text(), rig.keystrokes()), (format!("Hi. {REPLY} Bye."), vec![Keystroke::Paste]));
}

#[test]
fn a_selection_that_only_a_copy_can_tell_is_copied_after_the_keys_are_up() {
    for hidden in [NO_SELECTION, [Attribute::Value, Attribute::SelectedText]] {
        let mut app = selecting();
        (app.habits.hidden, app.habits.copy_delay) = (hidden.into(), ms(120));
        let mut rig = Rig::new(app);
        rig.world().input_held_until = ms(200);
        rig.hotkey();
        assert!(rig.prompt().contains(SELECTED));
        assert_eq!(*rig.world().clipboard(), rich_clipboard());
        rig.answer(REPLY);
        rig.wait(7000);
        assert_eq!(rig.text(), format!("Hi. {REPLY} Bye."));
        assert_eq!((&*rig.close().grammar_row, rig.world().clipboard()), ("editableSelection", &rich_clipboard()));
    }
}

#[test]
fn a_copied_selection_is_checked_again_before_the_paste() {
    let mut app = selecting();
    app.habits.hidden = NO_SELECTION.into();
    let mut rig = Rig::generating(app);
    rig.world().app().select("Bye");
    rig.answer(REPLY);
    assert_eq!((&*rig.close().outcome, rig.keystrokes()), ("focusMismatch", vec![Keystroke::Copy; 2]));
    assert_eq!(*rig.world().clipboard(), rich_clipboard());
}

#[test]
fn a_copied_line_is_no_selection() {
    let mut app = drafting("first line\nsecond line");
    (app.habits.hidden, app.habits.copies_line) = (NO_SELECTION.into(), true);
    let mut rig = Rig::generating(app);
    assert_eq!((&*rig.close().grammar_row, rig.world().clipboard()), ("draft", &rich_clipboard()));
}

#[test]
fn a_selection_that_nothing_can_tell_is_not_written_over() {
    let mut app = selecting();
    app.habits.hidden = vec![Attribute::Value, Attribute::SelectedText];
    let mut rig = Rig::new(app);
    rig.world().stash_quality = Stash::Refused;
    rig.hotkey();
    assert_eq!((&*rig.close().outcome, rig.keystrokes(), rig.calls.len()), ("error:capture", vec![], 0));
}

#[test]
fn an_app_that_hangs_at_any_point_is_left_within_the_deadline() {
    let mut outcomes = std::collections::BTreeSet::new();
    for answered_for in 0..40 {
        let mut rig = Rig::new(page(Some("https://chat.example/")));
        rig.hotkey();
        rig.close();
        rig.wait(5000);
        rig.world().call_time = ms(1);
        rig.world().after(ms(answered_for), |world| world.app().hung_until = ms(600_000));
        rig.hotkey();
        let trace = rig.close();
        assert!(trace.latency_ms.snapshot <= 1600 + 10, "{trace:?}");
        assert!(trace.outcome != "error:capture" || (trace.ax_errors > 0 && trace.app_bundle_id.is_some()));
        outcomes.insert((trace.outcome, trace.ax_errors > 0));
    }
    let expected = [("dismissed", false), ("dismissed", true), ("error:capture", true)];
    assert_eq!(outcomes, expected.map(|(outcome, had_errors)| (outcome.to_owned(), had_errors)).into());
}

#[test]
fn one_timeout_is_tried_again_and_counted() {
    for method in ["focused_node", "read", "class_names"] {
        let mut rig = Rig::new(page(Some("https://chat.example/")));
        rig.world().fail(method, 1, Fault::Error(AccessError::TimedOut));
        rig.hotkey();
        let trace = rig.close();
        assert_eq!((&*trace.outcome, trace.ax_errors), ("dismissed", 1), "{method}");
    }
}

#[test]
fn a_press_from_our_own_menu_waits_for_the_app() {
    let mut rig = Rig::new(slack());
    rig.world().front = SHELL;
    rig.world().after(ms(150), |world| world.front = 1);
    assert_eq!(rig.snapshot().app.bundle_id.unwrap(), SLACK);
}

#[test]
fn the_panel_sits_at_a_believable_caret_or_else_at_the_field() {
    let frame = |x, y, height| Some(Frame { x, y, width: 1.0, height });
    let (caret, field) = (frame(140.0, 610.0, 18.0), slack().field().frame);
    for (reported, anchor) in [
        ([caret, None], caret),
        ([frame(140.0, 610.0, 0.0), caret], caret),
        ([frame(0.0, 1080.0, 18.0), frame(f64::NAN, 610.0, 18.0)], field),
        ([None, None], field),
    ] {
        let mut app = drafting("Well");
        app.habits.range_frames = reported;
        assert_eq!(Rig::generating(app).press.view().anchor, anchor);
    }
}

#[test]
fn a_recording_needs_the_permission_and_plays_as_the_same_screen() {
    let mut rig = Rig::new(slack());
    let recording = live::record(&rig.desktop, &rig.desktop, &rig.host.home, "a test").unwrap();
    assert_eq!(Rig::new(App::of(recording)).snapshot(), rig.snapshot());
    rig.world().is_permitted = false;
    let refusal = live::record(&rig.desktop, &rig.desktop, &rig.host.home, "a test").unwrap_err();
    assert_eq!(refusal, Refusal::NoPermission(PERMISSION_STEPS.to_owned()));
}
