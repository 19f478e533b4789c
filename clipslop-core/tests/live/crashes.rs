//! A panic in the middle of the core's own code ends one step, and the button goes on working.

use std::cell::Cell;
use std::time::Duration;

use clipslop_core::clock::Clock;
use clipslop_core::desktop::{Keystroke, Notice};
use clipslop_core::pipeline::Choice;
use clipslop_core::press::{Action, Event, Input, Mood};
use clipslop_testkit::desktop::Fault;

use crate::rig::*;

fn assert_recovers(mut rig: Rig, outcome: &str) {
    assert_eq!(rig.close().outcome, outcome);
    rig.wait(10_000);
    assert_eq!((rig.live.deadline(), rig.attempts.len()), (None, 1));
    assert_eq!(*rig.world().clipboard(), rich_clipboard());
    rig.world().launch(slack());
    rig.hotkey();
    rig.answer(REPLY);
    assert_eq!(rig.close().outcome, "inserted");
}

#[test]
fn a_capture_that_panics_is_an_error() {
    let mut rig = Rig::new(slack());
    rig.world().fail("read", 1, Fault::Panic);
    rig.hotkey();
    assert!(rig.toast().mood == Mood::Error && rig.calls.is_empty());
    assert_recovers(rig, "error:capture");
}

#[test]
fn a_home_that_panics_lets_nothing_be_read() {
    let mut rig = Rig::new(slack());
    rig.host.panics_once = true;
    rig.hotkey();
    assert!(rig.world().asked.is_empty());
    assert_recovers(rig, "error:capture");
}

#[test]
fn a_paste_that_panics_is_offered_again_only_if_no_keystroke_went_out() {
    for (moment, is_sent) in [("stash_clipboard", false), ("write_clipboard", false), ("post", true)] {
        let mut rig = Rig::generating(selecting());
        rig.world().before(moment, |world| world.fail("read", 1, Fault::Panic));
        rig.answer(REPLY);
        assert_eq!(rig.keystrokes().len(), usize::from(is_sent));
        assert_eq!(rig.actions()[0], if is_sent { Action::CopyEarlier } else { Action::Insert });
        assert_recovers(rig, if is_sent { "inserted:unconfirmed" } else { "panelOnly" });
    }
}

#[test]
fn an_undo_or_a_copy_that_panics_keeps_the_toast() {
    let mut rig = Rig::answered(selecting(), REPLY);
    rig.world().before("post", |world| world.fail("read", 1, Fault::Panic));
    rig.act(Action::Undo);
    rig.world().fail("write_clipboard", 1, Fault::Panic);
    rig.act(Action::CopyEarlier);
    assert!(rig.toast().notes[0].starts_with("Not copied"));
    assert_eq!(rig.keystrokes(), [Keystroke::Paste, Keystroke::Undo]);
    assert_eq!(rig.press.recent().next().unwrap().earlier_text, selecting().text());
    assert_recovers(rig, "inserted");
}

#[test]
fn a_look_that_panics_is_not_tried_for_ever() {
    let mut rig = Rig::new(slack());
    rig.world().fail("observe", 99, Fault::Panic);
    rig.notice(Notice::Activated);
    rig.wait(10_000);
    assert_eq!(rig.live.deadline(), None);
    rig.hotkey();
    assert_recovers(rig, "cancelled");
}

/// Panics at one reading, counted from 1.
struct BrittleClock(Cell<usize>);

impl Clock for BrittleClock {
    fn now(&self) -> Duration {
        assert_ne!(self.0.replace(self.0.get().saturating_sub(1)), 1, "this clock panics");
        Duration::ZERO
    }

    fn sleep(&self, _duration: Duration) {}
}

#[test]
fn a_panic_while_planning_or_reviewing_is_shown_and_traced_once() {
    for (is_reviewing, reading) in [(false, 1), (false, 2), (false, 3), (true, 1), (true, 2), (true, 3)] {
        let mut rig = Rig::new(slack());
        rig.handle(Event::Input(Input::Press(Choice::default())));
        let event = if is_reviewing {
            rig.run_jobs();
            rig.answer_to(0, REPLY, None)
        } else {
            let capture = rig.jobs.pop_front().unwrap();
            rig.run(capture).unwrap()
        };
        let effects = rig.press.handle(event, &BrittleClock(Cell::new(reading)));
        rig.take(effects);
        assert!(rig.toast().mood == Mood::Error && rig.jobs.is_empty());
        assert_eq!(rig.actions(), [Action::Close]);
        assert_recovers(rig, "error:internal");
    }
}
