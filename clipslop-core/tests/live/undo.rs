//! Undo, Regenerate and refine.

use clipslop_core::desktop::Keystroke::{Paste, Undo};
use clipslop_core::press::{Action, Event, Input};
use clipslop_testkit::desktop::{UndoHabit, text_item};

use crate::rig::*;

#[test]
fn undo_brings_back_the_text_and_the_selection() {
    let mut rig = Rig::answered(selecting(), REPLY);
    rig.world().app().receive("Hello?");
    rig.act(Action::Undo);
    assert_eq!(rig.text(), selecting().text());
    assert_eq!(rig.world().app().selected_text(), SELECTED);
    assert!(rig.outcomes() == ["undone"] && rig.press.is_idle());
}

#[test]
fn regenerate_leaves_one_copy_and_refinements_add_up() {
    let mut rig = Rig::answered(selecting(), "First.");
    rig.act(Action::Regenerate);
    rig.answer("Second.");
    rig.input(Input::Submit("shorter".to_owned()));
    rig.answer("Third.");
    rig.input(Input::Submit("warmer".to_owned()));
    assert!(rig.prompt().contains("shorter\nwarmer"));
    rig.wait(700);
    rig.answer("Fourth.");

    assert_eq!(rig.text(), "Hi. Fourth. Bye.");
    let trace = rig.close();
    assert_eq!(rig.outcomes(), ["regenerated", "regenerated", "regenerated", "inserted"]);
    let latency = trace.latency_ms;
    assert_eq!((trace.hint_used, latency.snapshot, latency.generate, latency.paste), (true, 0, 700, Some(700)));
    rig.wait(10_000);
    assert_eq!(*rig.world().clipboard(), rich_clipboard());
}

#[test]
fn after_the_person_types_on_there_is_no_undo_and_the_earlier_text_is_offered() {
    for action in [Action::Undo, Action::Regenerate] {
        let mut rig = Rig::answered(selecting(), REPLY);
        rig.world().app().type_text("!");
        rig.act(action);
        assert_eq!(rig.toast().title, "Not undone: the text has changed since.");
        rig.act(Action::CopyEarlier);
        assert_eq!((rig.keystrokes(), rig.calls.len()), (vec![Paste], 1));
        assert_eq!(
            (rig.outcomes(), rig.world().clipboard()),
            (vec!["inserted".to_owned()], &text_item(SELECTED, false))
        );
    }
}

#[test]
fn a_paste_that_never_landed_or_landed_among_typing_is_not_undone() {
    for delay in [None, Some(ms(450))] {
        let mut rig = Rig::generating(drafting("Well, "));
        rig.world().app().habits.paste_delay = delay;
        rig.world().after(ms(100), |world| world.app().type_text("I think "));
        rig.answer(REPLY);
        assert_eq!(rig.actions(), [Action::CopyEarlier, Action::Regenerate, Action::Copy, Action::Close]);
        rig.act(Action::Undo);
        rig.act(Action::Regenerate);
        assert!(rig.toast().title.starts_with("Not undone"));

        // A second Regenerate writes a draft that is only shown.
        rig.act(Action::Regenerate);
        rig.answer("Second.");
        assert_eq!((&*rig.toast().text, rig.keystrokes()), ("Second.", vec![Paste]));
        assert_eq!(rig.close().outcome, "panelOnly");
    }
}

#[test]
fn undo_in_another_chat_sends_nothing_and_works_once_the_person_is_back() {
    let mut rig = Rig::answered(slack(), REPLY);
    rig.world().app().open_chat("Tom", &["Lunch at noon?"]);
    rig.act(Action::Undo);
    assert_eq!(rig.keystrokes(), [Paste]);
    rig.world().app().open_chat("Priya", &MESSAGES);
    rig.act(Action::Undo);
    assert_eq!((&*rig.text(), rig.outcomes()), ("", vec!["undone".to_owned()]));
}

#[test]
fn when_the_apps_undo_goes_wrong_the_whole_earlier_text_can_be_had() {
    for habit in [UndoHabit::Everything, UndoHabit::Nothing] {
        let mut rig = Rig::answered(selecting(), REPLY);
        rig.world().app().habits.undo = habit;
        rig.act(Action::Regenerate);
        rig.act(Action::Undo);
        assert_eq!(rig.close().outcome, "inserted");
        rig.input(Input::Recall(0));
        rig.act(Action::CopyEarlier);
        assert_eq!(rig.world().clipboard_text().unwrap(), selecting().text());
        assert_eq!((rig.keystrokes(), rig.calls.len()), (vec![Paste, Undo], 1));
    }
}

#[test]
fn quick_repeats_and_escape_during_the_paste_make_one_of_everything() {
    let mut rig = Rig::generating(slack());
    rig.handle(rig.answer_to(0, REPLY, None));
    rig.handle(rig.answer_to(0, REPLY, None));
    rig.input(Input::Escape);
    assert_eq!(rig.toast().title, "Inserted");
    for input in [Input::Act(Action::Regenerate), Input::Act(Action::Regenerate), Input::Act(Action::Undo)] {
        rig.handle(Event::Input(input));
    }
    rig.run_jobs();
    rig.act(Action::Regenerate);
    rig.answer("Second.");
    rig.close();
    assert_eq!((&*rig.text(), rig.keystrokes(), rig.calls.len()), ("Second.", vec![Paste, Undo, Paste], 2));
    assert_eq!(rig.outcomes(), ["regenerated", "inserted"]);
}
