//! A shell that fails.

use clipslop_core::accessibility::AccessError;
use clipslop_core::press::{Input, Panel};
use clipslop_runtime::engine::Source;
use clipslop_testkit::desktop::Fault;
use clipslop_testkit::{Server, Wire};

use crate::setup::*;

const NO_OBSERVER: [(&str, &str); 1] = [("config.yaml", "warm_observer_enabled: 0\n")];

#[test]
fn a_callback_that_fails_or_panics_ends_one_press_and_the_next_one_works() {
    let server = Server::start([Wire::OpenAi.answer(REPLY)]);
    let cases = [
        ("missing_permission", "error:capture"),
        ("focused_node", "error:capture"),
        ("read", "error:capture"),
        ("clipboard_version", "panelOnly"),
        ("stash_clipboard", "panelOnly"),
        ("write_clipboard", "panelOnly"),
    ];
    for (method, outcome) in cases {
        for fault in [Fault::Panic, Fault::Error(AccessError::Gone)] {
            let desktop = slack();
            desktop.world().fail(method, 1, fault);
            let running = Running::live(&desktop, &server, &NO_OBSERVER);
            running.hotkey();
            running.result();
            running.hotkey();
            assert_eq!(running.result().title, "Inserted");
            assert_eq!(running.outcomes(), [outcome, "inserted"], "{method}");
            assert_eq!(*desktop.world().clipboard(), image());
        }
    }
}

#[test]
fn panics_after_the_keystroke_lose_neither_the_paste_nor_the_clipboard() {
    let (desktop, server) = (slack(), Server::start([Wire::OpenAi.answer(REPLY)]));
    desktop.world().before("post", |world| {
        world.fail("read", 2, Fault::Panic);
        world.fail("restore_clipboard", 1, Fault::Panic);
    });
    let running = Running::live(&desktop, &server, &NO_OBSERVER);
    running.hotkey();
    running.result();
    assert_eq!(running.outcomes(), ["inserted"]);
    assert_eq!(*desktop.world().clipboard(), image());
}

#[test]
fn a_listener_that_panics_does_not_stop_the_engine() {
    let (desktop, server) = (slack(), Server::start([Wire::OpenAi.answer(REPLY)]));
    let running = Running::start(Source::Live(Box::new(desktop.clone())), &server, &[], true);
    running.hotkey();
    assert_eq!(running.result().title, "Inserted");
    running.engine.send(Input::Escape);
    running.next(|panel| (panel == Panel::Hidden).then_some(()));
    assert_eq!(running.outcomes(), ["inserted"]);
}
