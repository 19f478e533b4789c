//! The machine's transitions, and what its traces say about them.

use clipslop_core::model::{Failure, Role};
use clipslop_core::pipeline::Choice;
use clipslop_core::press::{Action, Event, Hold, Input, Mood, Panel};
use clipslop_core::trace::LatencyMs;
use clipslop_testkit::desktop::{App, text_item};

use crate::rig::*;

fn forced() -> Input {
    Input::Press(Choice { force_chips: true, ..Choice::default() })
}

fn roles(rig: &Rig) -> Vec<Role> {
    rig.calls.iter().map(|(_, request)| request.role()).collect()
}

fn choosing() -> Rig {
    let mut rig = Rig::new(messenger());
    rig.hotkey();
    rig
}

#[test]
fn presses_during_capture_and_generation_are_ignored() {
    let mut rig = Rig::new(slack());
    rig.handle(Event::Input(Input::Press(Choice::default())));
    for input in [Input::Press(Choice::default()), forced(), Input::InsertTest, Input::Recall(0)] {
        rig.input(input);
    }
    rig.answer(REPLY);
    assert_eq!((&*rig.text(), roles(&rig)), (REPLY, vec![Role::Generation]));
    assert_eq!((&*rig.close().presentation, rig.attempts.len()), ("silent", 1));
}

#[test]
fn a_press_over_a_toast_closes_it_and_starts_afresh() {
    let mut rig = Rig::answered(slack(), REPLY);
    rig.hotkey();
    assert_eq!(rig.outcomes(), ["inserted"]);
    assert_eq!(rig.close().grammar_row, "draft");
}

#[test]
fn a_second_press_takes_the_first_chip_and_stops_the_planner() {
    let mut rig = choosing();
    rig.input(forced());
    rig.input(Input::PickChip(9));
    assert!(rig.chips().planner.is_some());
    rig.hotkey();
    assert_eq!((roles(&rig), &rig.cancelled[..]), (vec![Role::Planner, Role::Generation], &[rig.calls[0].0][..]));
    rig.handle(rig.answer_to(0, "base.write", None));
    let trace = rig.close();
    assert_eq!((&*trace.presentation, trace.chosen_id.as_deref()), ("chips", Some("base.reply")));
    assert_eq!((trace.chip_index_chosen, trace.planner_index_chosen, trace.latency_ms.planner), (Some(0), None, None));
}

#[test]
fn forced_chips_never_plan() {
    let mut rig = Rig::new(slack());
    rig.input(forced());
    assert!(rig.calls.is_empty() && rig.press.deadline().is_none());
    rig.input(Input::PickChip(1));
    let trace = rig.close();
    assert_eq!((&*trace.presentation, trace.chosen_id.as_deref()), ("chips_forced", Some("base.write")));
}

#[test]
fn a_hint_runs_the_first_chip() {
    let mut rig = choosing();
    rig.input(Input::Submit("decline politely".to_owned()));
    assert!(rig.prompt().contains("decline politely"));
    let trace = rig.close();
    assert_eq!((trace.hint_used, trace.chip_index_chosen), (true, Some(0)));
}

#[test]
fn a_sure_planner_picks_and_its_time_counts() {
    let mut rig = choosing();
    rig.wait(400);
    rig.answer("base.write");
    rig.wait(1000);
    rig.answer(REPLY);
    let trace = rig.close();
    assert_eq!(
        (&*trace.presentation, trace.chip_index_chosen, trace.planner_index_chosen),
        ("chips_planner", None, Some(1))
    );
    assert_eq!((trace.latency_ms.planner, trace.latency_ms.paste), (Some(400), Some(1400)));
}

#[test]
fn a_planner_that_is_unsure_late_broken_or_interrupted_leaves_the_chips() {
    type Ending = fn(&mut Rig);
    let endings: [(Ending, Option<u64>); 5] = [
        (|rig| rig.answer("UNSURE"), Some(0)),
        (|rig| rig.answer("comment.social"), Some(0)),
        (|rig| rig.handle(rig.answer_to(0, "base.reply", Some(Failure::Incomplete))), Some(0)),
        (|rig| rig.wait(900), Some(900)),
        (|rig| rig.input(Input::Engaged(true)), None),
    ];
    for (end, latency) in endings {
        let mut rig = choosing();
        end(&mut rig);
        rig.answer("base.reply");
        assert_eq!((rig.chips().planner, rig.press.deadline()), (None, None));
        let trace = rig.close();
        assert_eq!((&*trace.outcome, trace.latency_ms.planner, trace.chosen_id), ("dismissed", latency, None));
    }
}

#[test]
fn a_blind_press_says_so_and_does_not_plan() {
    let mut rig = Rig::new(App::native(SLACK));
    rig.hotkey();
    assert!(rig.chips().notes[0].starts_with("Nothing could be read") && rig.calls.is_empty());
    assert_eq!(rig.close().context_blind, Some(true));
}

#[test]
fn streamed_text_is_previewed_and_never_pasted() {
    let mut rig = Rig::generating(slack());
    for piece in ["<think>hm</think>", "Yes, ", "see"] {
        rig.handle(Event::Streamed(rig.calls[0].0, piece.to_owned()));
    }
    assert_eq!((&*rig.toast().text, rig.toast().mood), ("Yes, see", Mood::Working));
    rig.handle(rig.answer_to(0, "Yes, see", Some(Failure::Incomplete)));
    assert_eq!((rig.toast().mood, rig.jobs.len()), (Mood::Error, 0));
    rig.act(Action::Regenerate);
    rig.answer(REPLY);
    rig.close();
    assert_eq!(rig.outcomes(), ["error:generation:incomplete", "inserted"]);
}

#[test]
fn cancel_stops_the_call_and_its_answer_changes_nothing() {
    for input in [Input::Escape, Input::Act(Action::Cancel)] {
        let mut rig = Rig::generating(slack());
        rig.input(input);
        assert_eq!(rig.cancelled, [rig.calls[0].0]);
        rig.hotkey();
        rig.handle(rig.answer_to(0, REPLY, None));
        assert_eq!((rig.outcomes(), rig.jobs.len()), (vec!["cancelled".to_owned()], 0));
    }
}

#[test]
fn escape_during_the_capture_calls_no_model() {
    let mut rig = Rig::new(slack());
    rig.handle(Event::Input(Input::Press(Choice::default())));
    rig.input(Input::Escape);
    assert!(rig.outcomes() == ["cancelled"] && rig.calls.is_empty() && rig.press.is_idle());
}

#[test]
fn a_cards_deadline_ends_the_call() {
    let card = "---\nid: quick\nkind: workflow\nmode: direct\nversion: 1\nbudget: {ms: 1500}\n---\nBe quick.\n";
    let mut rig = Rig::at_home(slack(), home(&[("workflows/quick.md", card)]));
    rig.input(Input::Press(Choice { workflow: Some("quick".to_owned()), ..Choice::default() }));
    rig.wait(1499);
    assert!(rig.cancelled.is_empty());
    rig.wait(1);
    rig.answer(REPLY);
    let trace = rig.close();
    assert_eq!((&*trace.outcome, trace.latency_ms.generate), ("error:generation:deadline", 1500));
    assert_eq!((rig.cancelled.len(), rig.keystrokes()), (1, vec![]));
}

#[test]
fn only_a_whole_hold_inserts_a_held_draft() {
    let mut rig = Rig::answered(slack(), BAD_REPLY);
    rig.act(Action::InsertAnyway);
    rig.act(Action::Insert);
    rig.input(Input::Submit(String::new()));
    rig.input(Input::HoldReleased);
    rig.hold(599);
    rig.input(Input::HoldBegan);
    rig.wait(60_000);
    assert_eq!(rig.toast().buttons[0].hold, Some(Hold::Full));
    rig.input(Input::HoldAbandoned);
    rig.input(Input::HoldReleased);
    assert_eq!(rig.keystrokes(), []);

    rig.hold(600);
    let trace = rig.close();
    assert_eq!((&*rig.text(), &*trace.outcome, trace.latency_ms.paste), (BAD_REPLY, "insertedAnyway", Some(0)));
    assert_eq!((trace.verifier_passed, trace.verifier_checks), (Some(false), vec!["constraints".to_owned()]));
}

#[test]
fn a_hotkey_over_a_warning_inserts_nothing() {
    for input in [Input::Press(Choice::default()), forced()] {
        let mut rig = Rig::answered(slack(), BAD_REPLY);
        rig.input(input);
        assert_eq!((rig.outcomes(), rig.keystrokes()), (vec!["unknown".to_owned()], vec![]));
    }
}

#[test]
fn a_held_draft_that_could_not_be_pasted_needs_another_hold() {
    let mut rig = Rig::answered(slack(), BAD_REPLY);
    rig.world().input_held_until = ms(5000);
    rig.hold(600);
    rig.wait(5000);
    rig.act(Action::Insert);
    assert_eq!(rig.keystrokes(), []);
    rig.hold(600);
    assert_eq!(rig.text(), BAD_REPLY);
}

#[test]
fn the_toast_timer_stops_for_the_person_and_starts_again_in_full() {
    let mut rig = Rig::generating(slack());
    rig.input(Input::Engaged(true));
    rig.answer(REPLY);
    rig.wait(60_000);
    rig.input(Input::Engaged(false));
    rig.wait(7999);
    assert!(rig.press.view().takes_escape);
    rig.wait(1);
    assert_eq!((rig.press.view().panel, rig.press.view().takes_escape), (Panel::Hidden, false));
    assert_eq!((rig.press.deadline(), rig.live.deadline(), rig.attempts.len()), (None, None, 1));
}

#[test]
fn typing_a_hint_does_not_keep_the_toast_open() {
    let mut rig = choosing();
    rig.input(Input::Engaged(true));
    rig.input(Input::Submit("say yes".to_owned()));
    rig.answer(REPLY);
    rig.wait(8000);
    assert!(rig.press.is_idle());
}

#[test]
fn a_dismissed_draft_can_be_had_back() {
    let mut rig = Rig::new(slack());
    for number in 0..12 {
        rig.hotkey();
        rig.answer(&format!("Synergy {number}"));
        rig.close();
    }
    assert_eq!(rig.press.view().recent.len(), 10);
    rig.input(Input::Recall(10));
    assert!(rig.press.is_idle());
    rig.input(Input::Recall(1));
    assert_eq!((rig.actions(), rig.toast().warnings.len()), (vec![Action::Copy, Action::Close], 1));
    rig.act(Action::Copy);
    assert_eq!((rig.world().clipboard(), rig.attempts.len()), (&text_item("Synergy 10", false), 12));
}

#[test]
fn the_insert_test_pastes_and_undoes_with_no_model_and_no_trace() {
    let mut rig = Rig::new(messenger());
    rig.input(Input::InsertTest);
    assert!(rig.text().starts_with("ClipSlop insert test"));
    assert_eq!(rig.actions(), [Action::Undo, Action::Copy, Action::Close]);
    rig.act(Action::Undo);
    assert!(
        rig.text().is_empty() && rig.calls.is_empty() && rig.attempts.is_empty() && rig.host.preconnects.is_empty()
    );
}

#[test]
fn a_selection_that_cannot_be_edited_goes_to_the_toast_and_the_clipboard() {
    let mut app = selecting();
    app.field().editable = Some(false);
    let mut rig = Rig::answered(app.clone(), REPLY);
    assert_eq!(rig.toast().title, "Copied to the clipboard");
    rig.wait(60_000);
    assert_eq!((rig.outcomes(), rig.keystrokes()), (vec!["panelOnly".to_owned()], vec![]));
    assert_eq!(*rig.world().clipboard(), text_item(REPLY, true));

    let mut rig = Rig::answered(app, BAD_REPLY);
    rig.hold(600);
    assert_eq!(rig.actions(), [Action::Regenerate, Action::Copy, Action::Close]);
    assert_eq!(*rig.world().clipboard(), rich_clipboard());
}

#[test]
fn time_spent_choosing_is_in_the_total_and_not_in_the_paste() {
    let mut rig = Rig::new(messenger());
    rig.world().app().habits.paste_delay = Some(ms(10));
    rig.world().before("focused_node", |world| world.advance(ms(40)));
    rig.hotkey();
    rig.wait(5000);
    rig.input(Input::PickChip(0));
    rig.wait(1200);
    rig.answer(REPLY);
    rig.wait(60_000);
    let (planner, paste) = (Some(900), Some(40 + 1200 + 10));
    let total = 40 + 5000 + 1200 + 10 + 8000;
    let expected = LatencyMs { snapshot: 40, route: 0, assemble: 0, generate: 1200, verify: 0, total, planner, paste };
    assert_eq!(rig.close().latency_ms, expected);
}
