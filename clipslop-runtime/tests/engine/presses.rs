//! Whole presses.

use std::sync::mpsc::channel;

use clipslop_core::desktop::{Keystroke, Notice, TreeSwitch};
use clipslop_core::pipeline::Choice;
use clipslop_core::press::{Action, Input, Panel};
use clipslop_runtime::engine::Source;
use clipslop_testkit::desktop::App;
use clipslop_testkit::{Server, Wire};

use crate::setup::*;

fn server(texts: &[&str]) -> Server {
    Server::start(texts.iter().map(|text| Wire::OpenAi.answer(text)))
}

#[test]
fn a_reply_is_pasted_regenerated_and_undone_and_the_clipboard_comes_back_by_itself() {
    let (desktop, server) = (slack(), server(&[REPLY, "Of course."]));
    let running = Running::live(&desktop, &server, &[]);
    running.hotkey();
    assert_eq!(running.result().title, "Inserted");
    assert_eq!(desktop.world().app().text(), REPLY);
    assert!(server.calls()[0].user_text().contains(QUESTION));
    until(|| *desktop.world().clipboard() == image());

    running.engine.send(Input::Act(Action::Regenerate));
    assert_eq!(running.result().text, "Of course.");
    assert_eq!(desktop.world().app().text(), "Of course.");
    running.engine.send(Input::Act(Action::Undo));
    assert_eq!(running.outcomes(), ["regenerated", "undone"]);
    let mut world = desktop.world();
    assert_eq!(world.app().text(), "");
    assert_eq!(*world.clipboard(), image());
}

#[test]
fn the_preview_streams_and_a_change_of_chat_meanwhile_stops_the_paste() {
    let wire = Wire::OpenAi;
    let server = Server::start([wire.begin("Yes, see").hold().send(wire.end("stop"))]);
    let desktop = slack();
    let running = Running::live(&desktop, &server, &[]);
    running.hotkey();
    running.next(|panel| matches!(panel, Panel::Toast(toast) if toast.text == "Yes, see").then_some(()));
    desktop.world().app().open_chat("Tom", &["Lunch?"]);
    server.resume();
    assert_eq!(running.result().text, "Yes, see");
    assert_eq!(running.outcomes(), ["focusMismatch"]);
    assert_eq!(desktop.world().keystrokes(), []);
}

#[test]
fn the_connection_opens_while_the_text_is_still_being_read() {
    let (desktop, server) = (desktop(App::web("https://mail.google.com/")), server(&[REPLY]));
    let (resume, paused) = channel::<()>();
    desktop.world().before("class_names", move |_| _ = paused.recv());
    let running = Running::live(&desktop, &server, &[]);
    running.hotkey();
    until(|| !server.requests().is_empty());
    assert_eq!(server.requests()[0].method, "HEAD");
    drop(resume);
    assert_eq!(running.result().title, "Inserted");
}

#[test]
fn a_cloud_hears_nothing_from_a_listed_page_and_a_new_list_holds_at_once() {
    for url in ["https://bank.example/", ""] {
        let (desktop, server) = (desktop(App::web(url)), server(&[REPLY]));
        let running = Running::live(&desktop, &server, &[]);
        running.write("config.yaml", "no_cloud: [bank.example]\n");
        running.hotkey();
        running.result();
        assert_eq!(running.outcomes(), ["error:generation:noCloud"]);
        assert!(server.requests().is_empty());
    }
}

#[test]
fn the_planners_cap_and_a_cards_deadline_are_kept() {
    let server = Server::start([Wire::OpenAi.begin("").stall()]);
    let card = "---\nid: quick\nkind: workflow\nmode: direct\nversion: 1\nbudget: {ms: 50}\n---\nBe quick.\n";
    let files = [("config.yaml", "planner_timeout_ms: 50\n"), ("workflows/quick.md", card)];
    let running = Running::live(&desktop(App::native("org.example.chat")), &server, &files);
    running.hotkey();
    running.next(|panel| matches!(panel, Panel::Chips(chips) if chips.planner.is_none()).then_some(()));
    running.engine.send(Input::Escape);
    running.engine.send(Input::Press(Choice { workflow: Some("quick".to_owned()), ..Choice::default() }));
    running.result();
    assert_eq!(running.outcomes(), ["dismissed", "error:generation:deadline"]);
}

#[test]
fn stopping_cancels_a_call_and_lets_a_paste_finish() {
    let server = Server::start([Wire::OpenAi.begin("Yes").stall(), Wire::OpenAi.answer(REPLY)]);
    let desktop = slack();
    let running = Running::live(&desktop, &server, &[]);
    running.hotkey();
    server.wait_for_calls(1);
    assert_eq!(running.outcomes(), ["cancelled"]);

    let running = Running::live(&desktop, &server, &[]);
    running.hotkey();
    running.next(|panel| matches!(panel, Panel::Toast(toast) if toast.title == "Inserting…").then_some(()));
    assert_eq!(running.outcomes(), ["inserted"]);
    let world = desktop.world();
    assert_eq!((world.keystrokes(), world.clipboard()), (vec![Keystroke::Paste], &image()));
}

#[test]
fn notices_move_the_observer_and_wake_a_browser() {
    let (desktop, server) = (slack(), server(&[REPLY]));
    let running = Running::live(&desktop, &server, &[("config.yaml", "observer_debounce_ms: 50\n")]);
    until(|| desktop.world().observed == Some(1));
    desktop.world().launch(App::web("https://chat.example/"));
    running.engine.notify(Notice::Activated);
    until(|| desktop.world().observed == Some(2));
    running.hotkey();
    assert!(running.stop()[0].warm_hit);
    assert_eq!(desktop.world().wakings, [(2, TreeSwitch::Chromium)]);
}

#[test]
fn the_focused_window_is_recorded_without_its_password() {
    let running = Running::live(&slack(), &server(&[REPLY]), &[]);
    running.engine.record_window("a test".to_owned());
    let recording = serde_json::to_string(&running.recordings.recv().unwrap().unwrap()).unwrap();
    assert!(recording.contains(QUESTION) && !recording.contains("hunter2"));
}

#[test]
fn a_recorded_screen_shows_its_result_and_answers_what_it_cannot_do() {
    let snapshot = serde_json::from_str(r#"{"field": {"value": "Well,"}}"#).unwrap();
    let server = server(&[REPLY]);
    let running = Running::start(Source::Recorded(snapshot), &server, &[], false);
    running.hotkey();
    assert_eq!(running.result().text, REPLY);
    running.engine.send(Input::Act(Action::Copy));
    assert_eq!(running.result().notes, ["Not copied: there is no desktop."]);
    running.engine.record_window(String::new());
    assert!(running.recordings.recv().unwrap().is_err());
    assert_eq!(running.outcomes(), ["panelOnly"]);
}
