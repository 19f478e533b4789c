//! Any order of inputs, answers, moves by the person and faults of the desktop.

mod referee;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use clipslop_core::accessibility::Attribute;
use clipslop_core::home::Home;
use clipslop_core::pipeline::Choice;
use clipslop_core::press::{Action, Input};
use clipslop_testkit::desktop::{COMPOSER, Habits, OTHER_FIELD, PASSWORD_FIELD, UndoHabit};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use self::referee::Referee;
use crate::rig::{PROVIDERS, ms};

const CASES_PER_SEED: u32 = 2500;

/// Small cards and no prose, since what is asked of the model does not matter here.
static HOME: LazyLock<Arc<Home>> = LazyLock::new(|| {
    let card = |id: &str, states: &str| {
        let settings =
            format!("summary: {id}\nintents: [{id}]\nbudget: {{ms: 9000}}\nwhen:\n  field.state: [{states}]");
        let text = format!("---\nid: {id}\nkind: workflow\nmode: direct\nversion: 1\n{settings}\n---\nWrite.\n");
        (format!("workflows/{id}.md"), text)
    };
    let files = [
        ("config.yaml", "no_cloud: [bank.example]\nnever_read: [clinic]\n"),
        ("providers.yaml", PROVIDERS),
        ("core/constraints.md", "- never say: \"synergy\"\n"),
    ];
    let cards = [card("reply", "empty, draft, selection"), card("write", "empty")];
    Arc::new(Home::from_files(files.map(|(path, text)| (path.to_owned(), text.to_owned())).into_iter().chain(cards)))
});

#[derive(Debug, Clone)]
enum Step {
    /// Whatever would take the press further, chosen by this number.
    Onward(usize),
    Input(Input),
    /// A second or late answer to one of the calls so far.
    StaleAnswer(usize),
    Wait(u64),
    Person(Deed, Moment),
    Fail(&'static str, usize),
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Deed {
    Type,
    Select,
    MoveCaret,
    Focus(usize),
    /// The app reuses the focused element as a password field.
    Conceal,
    SwitchApp(usize),
    SwitchChat,
    Receive,
    Copy,
    HoldKeys(u64),
    Hang(u64),
    Quit,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Moment {
    After(u64),
    Before(&'static str),
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    use Action::{Cancel, Close, Copy, CopyEarlier, Insert, InsertAnyway, Regenerate, Undo};
    let mut inputs = vec![
        Input::Press(Choice::default()),
        Input::Press(Choice { force_chips: true, ..Choice::default() }),
        Input::InsertTest,
        Input::PickChip(1),
        Input::Submit("shorter".to_owned()),
        Input::Engaged(true),
        Input::Engaged(false),
        Input::HoldBegan,
        Input::HoldReleased,
        Input::HoldAbandoned,
        Input::Escape,
        Input::Recall(0),
    ];
    inputs.extend([Cancel, Undo, CopyEarlier, Regenerate, Copy, Insert, InsertAnyway, Close].map(Input::Act));
    let mut deeds =
        vec![Deed::Type, Deed::Type, Deed::Select, Deed::Select, Deed::MoveCaret, Deed::Receive, Deed::Quit];
    deeds.extend([Deed::SwitchChat, Deed::SwitchChat, Deed::Copy, Deed::Copy, Deed::Hang(500), Deed::Hang(5000)]);
    deeds.push(Deed::Conceal);
    deeds.extend([COMPOSER, OTHER_FIELD, PASSWORD_FIELD].map(Deed::Focus));
    deeds.extend((0..5).map(Deed::SwitchApp).chain([300, 4000].map(Deed::HoldKeys)));
    let mut moments = [0, 0, 0, 0, 2, 100, 500, 3500].map(Moment::After).to_vec();
    moments.extend(["stash_clipboard", "write_clipboard"].map(Moment::Before));
    let methods = "focused_app focused_node read read class_names select is_input_held post clipboard_version \
        clipboard_text stash_clipboard restore_clipboard write_clipboard missing_permission";
    let methods = select(Vec::from_iter(methods.split(' ')));
    let step = prop_oneof![
        14 => (0..60usize).prop_map(Step::Onward),
        3 => select(inputs).prop_map(Step::Input),
        1 => (0..60usize).prop_map(Step::StaleAnswer),
        1 => select(vec![100, 599, 1000, 10_000]).prop_map(Step::Wait),
        4 => (select(deeds), select(moments)).prop_map(|(deed, moment)| Step::Person(deed, moment)),
        1 => (methods, 1..3usize).prop_map(|(method, times)| Step::Fail(method, times)),
    ];
    proptest::collection::vec(step, 4..22)
}

fn habits() -> impl Strategy<Value = Habits> {
    use Attribute::{SelectedRange, SelectedText, Value};
    let delays = select(vec![Some(0), Some(0), Some(0), Some(450), Some(3000), None]);
    let hidden = select(vec![vec![], vec![], vec![], vec![SelectedRange, SelectedText], vec![Value, SelectedText]]);
    let undo = select(vec![UndoHabit::LastEdit, UndoHabit::LastEdit, UndoHabit::Nothing, UndoHabit::Everything]);
    (delays, hidden, undo, any::<[bool; 3]>()).prop_map(
        |(delay, hidden, undo, [reads_twice, curls_quotes, copies_line])| {
            let (paste_delay, second_read) = (delay.map(ms), reads_twice.then_some(ms(450)));
            Habits { paste_delay, second_read, curls_quotes, copies_line, undo, hidden, ..Habits::default() }
        },
    )
}

fn no_harm_is_done(seed: u64) {
    let config = Config {
        cases: CASES_PER_SEED,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        ..Config::default()
    };
    let seen = RefCell::new(BTreeMap::<String, usize>::new());
    let start = select(vec![vec![], vec![Deed::Type], vec![Deed::Type, Deed::Type, Deed::Select]]);
    let cases = (habits(), select(vec![1, 1, 2, 3]), start, steps());
    let result = TestRunner::new(config).run(&cases, |(habits, front, start, steps)| {
        let mut referee = Referee::new(HOME.clone(), &habits, front);
        let start = start.into_iter().map(|deed| Step::Person(deed, Moment::After(0)));
        start.chain(steps).for_each(|step| referee.play(step));
        referee.finish().into_iter().for_each(|outcome| *seen.borrow_mut().entry(outcome).or_default() += 1);
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));

    // The cases prove nothing unless they get this far.
    let seen = seen.into_inner();
    let outcomes = "inserted inserted:unconfirmed insertedAnyway focusMismatch undone regenerated copied cancelled \
        dismissed unknown dead:secure dead:never_read error:capture";
    for outcome in outcomes.split(' ') {
        assert!(seen.get(outcome).is_some_and(|count| *count >= 10), "too few of `{outcome}` in {seen:?}");
    }
}

// Ten thousand cases, in parts that run side by side.
#[test]
fn no_harm_is_done_1() {
    no_harm_is_done(1);
}

#[test]
fn no_harm_is_done_2() {
    no_harm_is_done(2);
}

#[test]
fn no_harm_is_done_3() {
    no_harm_is_done(3);
}

#[test]
fn no_harm_is_done_4() {
    no_harm_is_done(4);
}
