//! What is checked before a paste, and how one is confirmed.

use clipslop_core::accessibility::{AccessError, Attribute};
use clipslop_core::clock::Clock;
use clipslop_core::desktop::Keystroke;
use clipslop_core::press::{Action, Event, Input, Mood};
use clipslop_testkit::desktop::{App, COMPOSER, Fault, OTHER_FIELD, PASSWORD_FIELD, PERMISSION_STEPS, SHELL, World};

use crate::rig::*;

type Deed = fn(&mut World);

const MOVES: [(&str, Deed); 9] = [
    ("this is no longer the same conversation", |world| world.app().open_chat("Tom", &["Lunch at noon?"])),
    ("this is no longer the same conversation", |world| world.app().set_title(Some("Tom"))),
    ("the focus has moved", |world| world.app().set_focus(OTHER_FIELD)),
    ("the focus has moved", |world| world.app().set_focus(PASSWORD_FIELD)),
    ("the focus has moved", |world| world.app().field().role = Some("AXSecureTextField".to_owned())),
    ("the focus has moved", |world| _ = world.launch(selecting())),
    ("the field's text has changed", |world| world.app().type_text("no")),
    ("the selection has moved", |world| world.app().select("Bye")),
    ("the selection has moved", |world| world.app().select_bytes(0..0)),
];

#[test]
fn a_draft_lands_at_a_caret_after_emoji_and_over_a_selection() {
    let mut app = drafting("👍🏽 Thanks. Bye");
    app.select_bytes("👍🏽 Thanks.".len().."👍🏽 Thanks.".len());
    assert_eq!(Rig::answered(app, REPLY).text(), format!("👍🏽 Thanks. {REPLY} Bye"));

    let mut rig = Rig::answered(selecting(), "We meet at the office.");
    assert_eq!(rig.text(), "Hi. We meet at the office. Bye.");
    assert_eq!((rig.keystrokes(), &*rig.close().outcome), (vec![Keystroke::Paste], "inserted"));
}

#[test]
fn a_person_who_has_moved_on_gets_no_paste_and_keeps_their_clipboard() {
    for (reason, deed) in MOVES {
        let mut rig = Rig::generating(selecting());
        deed(&mut rig.world());
        let (front, version, reads) = {
            let world = rig.world();
            (world.front, world.clipboard_version, world.focused_secret_reads)
        };
        rig.answer(REPLY);
        rig.wait(60_000);

        assert_eq!((rig.toast().title, rig.toast().text), (format!("Not inserted: {reason}."), REPLY.to_owned()));
        assert_eq!(rig.actions(), [Action::Insert, Action::Regenerate, Action::Copy, Action::Close]);
        assert_eq!(rig.close().outcome, "focusMismatch");
        let world = rig.world();
        assert_eq!((world.front, world.clipboard_version, world.focused_secret_reads), (front, version, reads));
        assert!(world.posted.is_empty() && !world.calls.contains(&"select"), "{reason}");
    }
}

#[test]
fn a_move_at_the_last_moment_is_still_seen() {
    let late_moves = MOVES.iter().map(|(_, deed)| ("stash_clipboard", *deed));
    // Only the walk can tell one conversation from another, and it comes before the write.
    for (method, deed) in late_moves.chain(MOVES[1..].iter().map(|(_, deed)| ("write_clipboard", *deed))) {
        let mut rig = Rig::generating(selecting());
        rig.world().before(method, deed);
        rig.answer(REPLY);
        assert_eq!(rig.close().outcome, "focusMismatch");
        let world = rig.world();
        assert_eq!((world.posted.len(), world.focused_secret_reads, world.clipboard()), (0, 0, &rich_clipboard()));
    }
}

#[test]
fn the_check_reads_no_text_in_a_never_read_place() {
    let moves: [Deed; 2] = [
        |world| world.app().set_url(Some("https://clinic.example/")),
        |world| _ = world.launch(with_chat(App::native("com.apple.MobileSMS"))),
    ];
    for deed in moves {
        let mut app = with_chat(App::web("https://chat.example/"));
        app.type_text("Well,");
        let mut rig = Rig::configured(app, "never_read: [clinic.example, mobilesms]");
        rig.hotkey();
        deed(&mut rig.world());
        rig.world().text_reads.clear();
        rig.answer(REPLY);
        assert_eq!(rig.close().outcome, "focusMismatch");
        let world = rig.world();
        assert!(world.text_reads.is_empty() && !world.asked.contains(&2));
    }
}

#[test]
fn insert_works_once_the_person_is_back_and_their_time_away_is_no_latency() {
    let mut rig = Rig::generating(slack());
    rig.world().app().open_chat("Tom", &["Lunch at noon?"]);
    rig.answer(REPLY);
    rig.act(Action::Insert);
    assert_eq!(rig.keystrokes(), []);
    rig.wait(9000);
    rig.world().app().open_chat("Priya", &MESSAGES);
    rig.handle(Event::Input(Input::Act(Action::Insert)));
    rig.act(Action::Insert);
    let trace = rig.close();
    assert_eq!((&*rig.text(), &*trace.outcome, trace.latency_ms.paste), (REPLY, "inserted", Some(0)));
    assert_eq!(rig.attempts.len(), 1);
}

#[test]
fn the_focus_may_take_a_moment_to_leave_our_panel() {
    for (delay, outcome) in [(300, "inserted"), (2000, "focusMismatch")] {
        let mut rig = Rig::generating(messenger());
        rig.world().front = SHELL;
        rig.world().after(ms(delay), |world| world.front = 1);
        rig.answer(REPLY);
        assert_eq!(rig.close().outcome, outcome);
        assert!(rig.world().posted.iter().all(|posted| (posted.process, posted.node) == (1, COMPOSER)));
    }
}

#[test]
fn a_selection_that_the_app_drops_under_the_chips_is_put_back() {
    let mut rig = Rig::new(selecting());
    rig.input(Input::Press(clipslop_core::pipeline::Choice { force_chips: true, ..Default::default() }));
    rig.world().app().select_bytes(0..0);
    rig.input(Input::PickChip(0));
    rig.answer(REPLY);
    assert_eq!(rig.text(), format!("Hi. {REPLY} Bye."));
}

#[test]
fn a_paste_is_confirmed_only_by_a_difference_and_never_retried() {
    let text = "That's \"fine\" by me.";
    for (held_already, is_ignored, outcome) in [
        (false, false, "inserted"),
        (true, false, "inserted"),
        (false, true, "inserted:unconfirmed"),
        (true, true, "inserted:unconfirmed"),
    ] {
        let mut app = drafting(&if held_already { format!("{text} So. ") } else { "So. ".to_owned() });
        app.habits.curls_quotes = true;
        app.habits.paste_delay.take_if(|_| is_ignored);
        let mut rig = Rig::answered(app, text);
        assert_eq!(rig.text().ends_with("That’s ”fine” by me."), !is_ignored);
        assert_eq!(rig.actions().contains(&Action::Undo), !is_ignored);
        assert_eq!((&*rig.close().outcome, rig.keystrokes()), (outcome, vec![Keystroke::Paste]));
    }
}

#[test]
fn typing_does_not_confirm_a_paste_that_was_ignored() {
    let mut rig = Rig::generating(slack());
    rig.world().app().habits.paste_delay = None;
    rig.world().after(ms(200), |world| world.app().type_text("Yes, see you later!"));
    rig.answer(REPLY);
    rig.wait(60_000);
    assert_eq!(rig.toast().mood, Mood::Warning);
    assert_eq!(rig.close().outcome, "inserted:unconfirmed");
}

#[test]
fn a_field_with_no_value_is_pasted_into_without_a_wait() {
    let mut app = slack();
    app.habits.hidden = vec![Attribute::Value];
    let mut rig = Rig::answered(app, REPLY);
    assert_eq!(rig.world().now(), ms(0));
    rig.wait(1);
    assert_eq!((&*rig.text(), &*rig.close().outcome), (REPLY, "inserted:unconfirmed"));
}

#[test]
fn a_placeholder_reported_as_the_value_does_not_confuse_paste_or_undo() {
    let mut app = slack();
    let hint = Some("Message Priya".to_owned());
    (app.field().value, app.field().placeholder) = (hint.clone(), hint.clone());
    let mut rig = Rig::generating(app);
    rig.world().before("post", |world| world.app().field().value = None);
    rig.answer(REPLY);
    rig.world().app().habits.undo = clipslop_testkit::desktop::UndoHabit::Nothing;
    rig.world().after(ms(20), |world| {
        let field = world.app().field();
        (field.value, field.selected_range) = (hint, Some([0, 0]));
    });
    rig.act(Action::Undo);
    assert_eq!(rig.outcomes(), ["undone"]);
}

#[test]
fn the_paste_waits_for_the_hotkey_to_be_released() {
    let mut rig = Rig::generating(slack());
    rig.world().input_held_until = ms(900);
    rig.answer(REPLY);
    assert_eq!((&*rig.text(), rig.keystrokes()), (REPLY, vec![Keystroke::Paste]));

    let mut rig = Rig::generating(slack());
    rig.world().input_held_until = ms(60_000);
    rig.answer(REPLY);
    assert_eq!(
        (&*rig.toast().title, rig.keystrokes()),
        ("Not inserted: a key or a mouse button was still down.", vec![])
    );
    assert_eq!(rig.close().outcome, "panelOnly");
}

#[test]
fn a_permission_that_is_lost_during_generation_is_named() {
    let mut rig = Rig::generating(slack());
    rig.world().is_permitted = false;
    rig.answer(REPLY);
    assert!(rig.toast().title.ends_with(PERMISSION_STEPS) && rig.keystrokes().is_empty());
}

#[test]
fn an_app_that_hangs_or_quits_gets_no_paste() {
    let faults: [Deed; 3] = [
        |world| world.app().hung_until = ms(60_000),
        |world| world.app().has_quit = true,
        |world| world.fail("read", 99, Fault::Error(AccessError::Gone)),
    ];
    for deed in faults {
        let mut rig = Rig::generating(slack());
        deed(&mut rig.world());
        rig.answer(REPLY);
        assert_eq!((&*rig.toast().text, rig.keystrokes()), (REPLY, vec![]));
        assert!(rig.world().now() < ms(2000));
    }
}

const SCREEN: &str = "$ make\nerror: missing separator\n$ ";

fn terminals() -> [App; 3] {
    let (mut by_role, mut in_page) = (App::native("org.example.console"), App::web("https://ide.example/"));
    by_role.field().subrole = Some("AXTerminal".to_owned());
    in_page.habits.class_names = vec!["xterm-helper-textarea".to_owned()];
    let mut by_id = App::native("com.apple.Terminal");
    by_id.field().editable = Some(false);
    [by_id, by_role, in_page].map(|mut app| {
        app.type_text(SCREEN);
        app
    })
}

#[test]
fn a_terminal_screen_is_context_and_takes_one_line() {
    for mut app in terminals() {
        app.habits.hidden = vec![Attribute::SelectedRange];
        let mut rig = Rig::answered(app, "make -n");
        assert_eq!(rig.text(), format!("{SCREEN}make -n"));
        rig.act(Action::Undo);
        rig.act(Action::Regenerate);
        assert_eq!(rig.keystrokes(), [Keystroke::PasteInTerminal]);
        let trace = rig.close();
        assert_eq!((&*trace.grammar_row, &*trace.outcome), ("emptyField", "inserted"));
        assert_eq!(rig.attempts[0].plan.situation.snapshot.surrounding.before, SCREEN.trim_end());
    }
}

#[test]
fn a_terminal_never_gets_a_line_break_or_a_paste_beside_new_typing() {
    for app in terminals() {
        let rig = Rig::answered(app.clone(), "make clean\nmake");
        assert_eq!(rig.actions(), [Action::Regenerate, Action::Copy, Action::Close]);
        assert_eq!(rig.keystrokes(), []);

        let mut rig = Rig::generating(app);
        rig.world().app().type_text("rm ");
        rig.answer("make");
        assert_eq!((&*rig.close().outcome, rig.keystrokes()), ("focusMismatch", vec![]));
    }
}

#[test]
fn escape_bytes_reach_no_app() {
    for app in terminals().into_iter().chain([slack()]) {
        let rig = Rig::answered(app, "ls\u{1b}[201~\u{3} -l");
        assert!(!rig.text().replace('\n', "").contains(char::is_control));
    }
}

#[test]
fn a_selection_in_a_terminal_is_only_transformed() {
    for mut app in terminals() {
        app.select("missing separator");
        let mut rig = Rig::answered(app, "no separator");
        assert_eq!((&*rig.close().grammar_row, rig.keystrokes()), ("nonEditableSelection", vec![]));
    }
}

#[test]
fn a_keystroke_that_went_out_despite_an_error_is_not_sent_again() {
    for (hidden, outcome) in [(vec![], "inserted"), (vec![Attribute::Value], "inserted:unconfirmed")] {
        let mut app = slack();
        app.habits.hidden = hidden;
        let mut rig = Rig::generating(app);
        rig.world().before("post", |world| world.post(Keystroke::Paste));
        rig.world().fail("post", 1, Fault::Error(AccessError::TimedOut));
        rig.answer(REPLY);
        rig.act(Action::Insert);
        rig.wait(1);
        assert_eq!((&*rig.close().outcome, &*rig.text()), (outcome, REPLY));
    }
}

#[test]
fn a_rewrite_that_changes_nothing_says_so_at_once() {
    let mut rig = Rig::answered(selecting(), SELECTED);
    assert_eq!((&*rig.toast().title, rig.toast().mood), ("Nothing to change", Mood::Done));
    assert_eq!((rig.keystrokes(), rig.desktop.now()), (vec![], ms(0)));
    rig.input(Input::Submit("warmer".to_owned()));
    rig.answer(REPLY);
    assert_eq!(rig.text(), format!("Hi. {REPLY} Bye."));
    rig.close();
    assert_eq!(rig.outcomes(), ["panelOnly", "inserted"]);
}
