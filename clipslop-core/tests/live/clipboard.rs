//! The person's clipboard comes back whole, and never lands in a field.

use clipslop_core::accessibility::{AccessError, Attribute};
use clipslop_core::desktop::Stash;
use clipslop_core::press::{Action, Input};
use clipslop_testkit::desktop::{Contents, Fault, text_item};

use crate::rig::*;

fn landed(rig: &Rig) -> Vec<String> {
    rig.world().landings.iter().map(|landing| landing.text.clone()).collect()
}

#[test]
fn however_late_or_often_the_app_reads_it_gets_the_draft() {
    for delay in [Some(0), Some(450), Some(3000), Some(5000), None] {
        for (second_read, hidden) in [(None, vec![]), (Some(450), vec![]), (Some(450), vec![Attribute::Value])] {
            let mut app = slack();
            (app.habits.paste_delay, app.habits.second_read) = (delay.map(ms), second_read.map(ms));
            app.habits.hidden = hidden;
            let mut rig = Rig::answered(app, REPLY);
            assert_eq!(*rig.world().clipboard(), text_item(REPLY, true));
            rig.wait(10_000);
            assert_eq!(landed(&rig), Vec::from_iter(delay.map(|_| REPLY)));
            assert_eq!(*rig.world().clipboard(), rich_clipboard());
        }
    }
}

#[test]
fn an_app_that_hangs_with_the_keystroke_in_its_queue_is_waited_for() {
    let mut rig = Rig::generating(slack());
    rig.world().before("post", |world| world.app().hung_until = ms(20_000));
    rig.answer(REPLY);
    rig.world().launch(slack());
    rig.hotkey();
    rig.answer("Another one.");
    assert_eq!(rig.toast().title, "Not inserted: the clipboard was in use.");
    rig.wait(60_000);
    assert_eq!((landed(&rig), rig.world().clipboard()), (vec![REPLY.to_owned()], &rich_clipboard()));
}

#[test]
fn any_contents_are_restored_after_success_cancel_and_error() {
    let file = |name: &str| vec![("public.file-url", name.as_bytes().to_vec())];
    let kinds: [Contents; 4] = [
        vec![vec![("public.png", vec![1, 2, 3]), ("public.tiff", vec![4, 5])]],
        vec![file("file:///a"), file("file:///b")],
        text_item("hunter3", true),
        Vec::new(),
    ];
    for contents in kinds {
        for failing in ["nothing", "cancel", "stash_clipboard", "write_clipboard", "post", "restore_clipboard"] {
            let mut rig = Rig::generating(slack());
            rig.world().set_clipboard(contents.clone());
            rig.world().fail(failing, 2, Fault::Error(AccessError::TimedOut));
            if failing == "cancel" {
                rig.input(Input::Escape);
            }
            rig.answer(REPLY);
            rig.live.finish(&rig.desktop, &rig.desktop);
            assert_eq!(*rig.world().clipboard(), contents, "{failing}");
            assert_eq!(rig.text() == REPLY, matches!(failing, "nothing" | "restore_clipboard"));
        }
    }
}

#[test]
fn a_copy_by_the_person_wins_whenever_it_comes() {
    let copy = |world: &mut clipslop_testkit::desktop::World| world.set_clipboard(text_item("newer", false));
    for moment in ["stash_clipboard", "read", "is_input_held", "later"] {
        let mut rig = Rig::generating(slack());
        rig.world().before("stash_clipboard", move |world| match moment {
            "stash_clipboard" => copy(world),
            "later" => world.after(ms(300), copy),
            method => world.before(method, copy),
        });
        rig.answer(REPLY);
        rig.wait(10_000);
        assert_eq!(*rig.world().clipboard(), text_item("newer", false), "{moment}");
        assert_eq!(landed(&rig), Vec::from_iter((moment == "later").then_some(REPLY)));
    }
}

#[test]
fn a_paste_that_overlaps_another_restores_the_first_stash() {
    for (delay, hidden) in [(0, vec![]), (3000, vec![Attribute::Value])] {
        let mut app = slack();
        (app.habits.paste_delay, app.habits.hidden) = (Some(ms(delay)), hidden);
        // Its second read would get the next draft, if that did not wait.
        app.habits.second_read = Some(ms(450));
        let mut rig = Rig::answered(app, REPLY);
        rig.world().launch(slack());
        rig.hotkey();
        rig.answer("Another one.");
        rig.wait(10_000);
        assert_eq!(landed(&rig), [REPLY, "Another one."]);
        assert_eq!(*rig.world().clipboard(), rich_clipboard());
    }
}

#[test]
fn copy_is_unmarked_and_outlasts_the_restore() {
    let mut rig = Rig::answered(slack(), REPLY);
    rig.act(Action::Copy);
    rig.wait(10_000);
    assert_eq!((rig.outcomes(), rig.world().clipboard()), (vec!["copied".to_owned()], &text_item(REPLY, false)));
}

#[test]
fn a_copy_that_fails_keeps_the_toast_and_is_not_traced_as_one() {
    let mut rig = Rig::answered(slack(), BAD_REPLY);
    rig.world().fail("write_clipboard", 1, Fault::Error(AccessError::Failed { message: "it is locked".to_owned() }));
    rig.act(Action::Copy);
    assert_eq!(rig.toast().notes, ["Not copied: it is locked."]);
    assert_eq!(rig.close().outcome, "unknown");
}

#[test]
fn the_person_is_told_when_their_clipboard_could_not_be_saved() {
    for (quality, note, left) in
        [(Stash::Partial, "Part of", "my own words"), (Stash::Refused, "ClipSlop may not", REPLY)]
    {
        let mut rig = Rig::generating(slack());
        rig.world().stash_quality = quality;
        rig.answer(REPLY);
        assert!(rig.toast().notes[0].starts_with(note));
        rig.wait(10_000);
        assert_eq!(rig.world().clipboard_text().unwrap(), left);
    }
}
