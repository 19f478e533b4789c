//! Whole presses in every recorded app, while its page goes on living.

use std::sync::LazyLock;

use clipslop_core::desktop::Keystroke;
use clipslop_core::press::{Action, Input, Panel};
use clipslop_core::recording::{RecordedNode, Recording};
use clipslop_testkit::desktop::App;

use crate::rig::*;

const DRAFT: &str = "OK";

struct Recorded {
    name: String,
    tree: Recording,
    /// The nodes of the longer texts that a press reads, in the page's order.
    messages: Vec<usize>,
}

/// All but the one whose focus is in a password field.
static RECORDED: LazyLock<Vec<Recorded>> = LazyLock::new(|| {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/recordings")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.sort();
    let load = |path: &std::path::PathBuf| {
        let tree: Recording = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let snapshot = Rig::new(App::of(tree.clone())).snapshot();
        let (before, after) = (snapshot.surrounding.before, snapshot.surrounding.after);
        let seen = if before.len() > after.len() { before } else { after };
        let is_seen = |text: &String| text.len() > 15 && seen.contains(text.trim());
        let is_message = |node: &RecordedNode| node.value.iter().chain(&node.description).any(is_seen);
        let is_in_field = |at| ancestry(&tree, at).any(|node| Some(node as i64) == tree.focused);
        // A text that shares its parent with the field is a label of the form.
        let form: Vec<usize> = ancestry(&tree, tree.focused.unwrap() as usize).collect();
        let is_label = |at: usize| tree.nodes[at].parent.is_some_and(|parent| form.contains(&(parent as usize)));
        let is_apart = |at: &usize| !is_in_field(*at) && !is_label(*at);
        let messages = (0..tree.nodes.len()).filter(|at| is_message(&tree.nodes[*at])).filter(is_apart).collect();
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        snapshot.field.is_some_and(|field| !field.is_secure()).then_some(Recorded { name, tree, messages })
    };
    let recorded: Vec<_> = paths.iter().filter_map(load).collect();
    assert!(recorded.iter().filter(|recorded| !recorded.messages.is_empty()).count() >= 15);
    recorded
});

type Change = fn(&mut Recording, &[usize]);

const CHANGES: [(&str, Change); 8] = [
    ("nothing", |_, _| {}),
    ("a message at the end", |tree, messages| _ = messages.last().map(|last| add_message(tree, messages, *last, 1))),
    ("a message at the top", |tree, messages| _ = messages.first().map(|first| add_message(tree, messages, *first, 0))),
    ("an unread count", count_unread),
    ("a later time", tick),
    ("a typing indicator", |tree, messages| add_line(tree, messages, "Zoe is typing…")),
    ("a reaction", |tree, messages| add_line(tree, messages, "👍 1")),
    ("all at once", |tree, messages| {
        [5, 1, 3, 4].into_iter().for_each(|change| CHANGES[change].1(tree, messages));
    }),
];

#[test]
fn each_app_takes_a_paste_shows_it_and_undoes_it() {
    let mut failures = Vec::new();
    for Recorded { name, tree, messages } in &*RECORDED {
        for (what, change) in CHANGES {
            let mut rig = Rig::generating(App::of(tree.clone()));
            let earlier = rig.text();
            change(&mut rig.world().app().tree, messages);
            rig.answer(DRAFT);
            let title = rig.toast().title;
            rig.act(Action::Undo);
            if (&*title, rig.text(), rig.outcomes()) != ("Inserted", earlier, vec!["undone".to_owned()]) {
                let then = rig.close().outcome;
                failures.push(format!("{name}, after {what}: {title} {then}"));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn no_app_takes_a_paste_once_its_messages_are_others() {
    for Recorded { name, tree, messages } in RECORDED.iter().filter(|recorded| !recorded.messages.is_empty()) {
        let mut rig = Rig::generating(App::of(tree.clone()));
        for message in messages {
            reword(&mut rig.world().app().tree.nodes[*message], &format!("Something else was said as {message}."));
        }
        rig.answer(DRAFT);
        assert!(!rig.keystrokes().contains(&Keystroke::Paste), "{name}");
    }
}

/// Calls take no time here, so any time that passes is a wait of ours.
#[test]
fn nothing_is_waited_for_and_the_check_costs_about_one_reading() {
    for Recorded { name, tree, .. } in &*RECORDED {
        let mut rig = Rig::new(App::of(tree.clone()));
        rig.hotkey();
        if let Panel::Chips(_) = rig.press.view().panel {
            rig.input(Input::PickChip(0));
        }
        let reading = std::mem::take(&mut rig.world().asked).len();
        rig.answer(DRAFT);
        let world = rig.world();
        let pasted = world.posted.last().unwrap();
        // Where accessibility cannot say what is selected, a copy is tried at the press and before the paste.
        let is_told = tree.nodes[tree.focused.unwrap() as usize].selected_range.is_some();
        let (copies, readings) = if is_told { (0, 1) } else { (2, 2) };
        assert_eq!((world.posted.len() as u64, pasted.at), (copies + 1, ms(300 * copies)), "{name}");
        assert!(pasted.round_trips <= readings * reading + 10, "{name}");
    }
}

fn count_unread(tree: &mut Recording, _: &[usize]) {
    let windows = tree.nodes.iter_mut().filter(|node| node.role.as_deref() == Some("AXWindow"));
    windows.filter_map(|window| window.title.as_mut()).for_each(|title| title.insert_str(0, "(3) "));
}

fn tick(tree: &mut Recording, _: &[usize]) {
    let focus = tree.focused;
    let nodes = (0..).zip(&mut tree.nodes).filter(|(index, _)| Some(*index) != focus);
    for text in nodes.flat_map(|(_, node)| [&mut node.value, &mut node.title, &mut node.description]).flatten() {
        for (then, now) in [
            ("6 minutes ago", "7 minutes ago"),
            ("10 mins ago", "11 mins ago"),
            ("seconds ago", "minutes ago"),
            ("1 second ago", "9 seconds ago"),
            ("just now", "1 minute ago"),
            ("right now", "a minute ago"),
        ] {
            *text = text.replace(then, now);
        }
    }
}

/// Puts a copy of the message's whole row, with other words, before (0) or after (1) it.
fn add_message(tree: &mut Recording, messages: &[usize], message: usize, side: usize) {
    fn copy(tree: &mut Recording, original: usize, parent: Option<i64>, message: usize) -> i64 {
        let index = tree.nodes.len();
        tree.nodes.push(RecordedNode { parent, ..tree.nodes[original].clone() });
        if original == message {
            reword(&mut tree.nodes[index], "One more thing before I forget it.");
        }
        let children = tree.nodes[original].children.clone().into_iter();
        tree.nodes[index].children = children.map(|it| copy(tree, it as usize, Some(index as i64), message)).collect();
        index as i64
    }
    let row = row_of(tree, messages, message);
    let added = copy(tree, row, tree.nodes[row].parent, message);
    insert_beside(tree, row, side, added);
}

/// Puts a line of its own below the last message.
fn add_line(tree: &mut Recording, messages: &[usize], text: &str) {
    let Some(row) = messages.last().map(|last| row_of(tree, messages, *last)) else { return };
    let node = |role: &str, parent| RecordedNode { role: Some(role.to_owned()), parent, ..RecordedNode::default() };
    let group = tree.nodes.len() as i64;
    tree.nodes.push(RecordedNode { children: vec![group + 1], ..node("AXGroup", tree.nodes[row].parent) });
    tree.nodes.push(RecordedNode { value: Some(text.to_owned()), ..node("AXStaticText", Some(group)) });
    insert_beside(tree, row, 1, group);
}

fn insert_beside(tree: &mut Recording, node: usize, side: usize, added: i64) {
    let parent = tree.nodes[node].parent.unwrap() as usize;
    let children = &mut tree.nodes[parent].children;
    children.insert(children.iter().position(|child| *child == node as i64).unwrap() + side, added);
}

/// The largest part of the tree that holds this message's paragraph, and neither another message nor the field.
fn row_of(tree: &Recording, messages: &[usize], message: usize) -> usize {
    let parent = |node: usize| tree.nodes[node].parent;
    let others = messages.iter().copied().filter(|other| parent(*other) != parent(message));
    let others = others.chain(tree.focused.map(|focus| focus as usize));
    let shared: Vec<usize> = others.flat_map(|other| ancestry(tree, other)).collect();
    ancestry(tree, message).take_while(|node| !shared.contains(node)).last().unwrap_or(message)
}

fn ancestry(tree: &Recording, node: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(node), |node| tree.nodes[*node].parent.map(|parent| parent as usize))
}

fn reword(node: &mut RecordedNode, text: &str) {
    let texts = [&mut node.value, &mut node.description].into_iter().flatten();
    texts.for_each(|old| text.clone_into(old));
}
