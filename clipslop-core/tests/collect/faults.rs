//! Apps that hang, vanish or give trees that make no sense.

use std::collections::HashSet;
use std::time::Duration;

use clipslop_core::accessibility::AccessError;
use clipslop_core::clock::Clock;
use clipslop_core::collect::collect;
use clipslop_core::config::Config;
use clipslop_core::recording::{RecordedNode, Recording, record};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::recordings::{files, load};
use crate::world::*;

const DEADLINE: Duration = Duration::from_millis(1600);

#[test]
fn an_app_that_hangs_or_vanishes_gives_what_was_read_within_the_deadline() {
    let recording = load("lounge-russian.json");
    for error in [AccessError::TimedOut, AccessError::Gone] {
        for healthy_calls in 0..capture(&recording).calls {
            let (mut app, fault) = (LiveApp::new(recording.clone()), error.clone());
            app.latency = Duration::from_millis(20);
            app.fault = Box::new(move |call| (call >= healthy_calls).then(|| fault.clone()));
            let capture = collect(&app, &app, &Config::default());
            assert!(app.now() <= DEADLINE && capture.calls == app.calls.get());
            assert_eq!(capture.snapshot.field.is_none(), capture.failure.is_some());
            assert!(healthy_calls < 40 || capture.snapshot.surrounding.before.contains("забрать ключи"));
            assert!(healthy_calls > 60 || (capture.errors > 0) == (error == AccessError::TimedOut));
        }
    }
}

#[test]
fn a_slow_app_gives_its_newest_messages() {
    let mut app = LiveApp::new(load("lounge-long.json"));
    app.latency = Duration::from_millis(25);
    let text = collect(&app, &app, &Config::default()).snapshot.surrounding.before;
    assert!(app.now() <= DEADLINE && text.contains("postpone the rollout"), "{text}");
}

#[test]
fn one_timeout_on_the_way_to_the_field_costs_nothing() {
    let recording = web([message("Ann", "Lunch?"), composer()]);
    for slow_call in 0..5 {
        let mut app = LiveApp::new(recording.clone());
        app.fault = Box::new(move |call| (call == slow_call).then_some(AccessError::TimedOut));
        let retried = collect(&app, &app, &Config::default());
        assert_eq!((retried.snapshot, retried.errors), (capture(&recording).snapshot, 1));
    }
}

#[test]
fn no_node_but_the_focused_one_is_read_twice() {
    for file in files() {
        let app = LiveApp::new(load(&file));
        let capture = collect(&app, &app, &Config::default());
        let mut seen = HashSet::new();
        assert!(app.reads.borrow().iter().all(|(id, _)| seen.insert(*id) || Some(*id) == capture.focused_node));
        assert_eq!(capture.calls, app.calls.get(), "{file}");
    }
}

#[test]
fn a_parent_cycle_and_a_child_cycle_end() {
    let mut recording = native([group([message("Ann", "Lunch?"), group([composer()])])]);
    recording.nodes[1].parent = Some(5);
    recording.nodes[2].children.extend([1, 2, -1, 99]);
    assert_eq!(before(&recording), "Ann: Lunch?");
}

fn any_node() -> impl Strategy<Value = RecordedNode> {
    let roles = ["Group", "StaticText", "WebArea", "Window", "ScrollArea", "Button", "Link", "Heading", "TextArea"];
    let role = prop_oneof![4 => select(roles.to_vec()), 1 => Just("SecureTextField")];
    let words = || option::of("(a|я|😀| |\n|To:|\\[…\\]){0,8}");
    let range = option::of([
        prop_oneof![-2..20i64, Just(i64::MAX), Just(i64::MIN)],
        prop_oneof![-2..20i64, Just(i64::MAX), Just(i64::MIN)],
    ]);
    let frame = option::of([-50.0..900.0, -50.0..900.0, -50.0..900.0, -50.0..900.0]);
    (role, words(), words(), range, frame, option::weighted(0.9, -1..12i64), vec(-1..12i64, 0..6)).prop_map(
        |(role, title, value, selected_range, frame, parent, children)| RecordedNode {
            role: Some(format!("AX{role}")),
            value: if role == "SecureTextField" { Some("hunter2".to_owned()) } else { value },
            frame: frame.map(Into::into),
            title,
            selected_range,
            parent,
            children,
            ..RecordedNode::default()
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_tree_is_walked_to_an_end_and_keeps_its_passwords(nodes in vec(any_node(), 12), focused in -1..12i64) {
        let app = LiveApp::new(Recording { focused: Some(focused), nodes, ..Recording::default() });
        let config = Config::default();
        let read = format!("{:?} {:?}", collect(&app, &app, &config), record(&app, &app, &config, ""));
        prop_assert!(!read.contains("hunter2"));
    }
}
