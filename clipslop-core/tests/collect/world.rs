//! Small trees written in code, and an app that plays them with faults and a clock of its own.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use clipslop_core::accessibility::{AccessError, Accessibility, Attribute, CALL_TIMEOUT, FocusedApp, Node, NodeId};
use clipslop_core::clock::Clock;
use clipslop_core::collect::{Capture, collect_recording};
use clipslop_core::config::Config;
use clipslop_core::recording::Recording;
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Tree {
    attributes: Value,
    children: Vec<Tree>,
}

/// `role` may be `Role/Subrole`, each without its `AX`.
pub fn node(role: &str, children: impl IntoIterator<Item = Tree>) -> Tree {
    let mut roles = role.split('/').map(|role| format!("AX{role}"));
    let attributes = json!({"role": roles.next(), "subrole": roles.next()});
    Tree { attributes, children: children.into_iter().collect() }
}

pub fn group(children: impl IntoIterator<Item = Tree>) -> Tree {
    node("Group", children)
}

pub fn text(value: impl AsRef<str>) -> Tree {
    node("StaticText", []).with("value", value.as_ref())
}

pub fn paragraph(value: impl AsRef<str>) -> Tree {
    group([text(value)])
}

pub fn button(title: &str) -> Tree {
    node("Button", []).with("title", title)
}

pub fn message(sender: &str, value: impl AsRef<str>) -> Tree {
    group([button(sender), text(value)])
}

pub fn input(label: &str, value: &str) -> Tree {
    node("TextField", []).with("editable", true).with("description", label).with("value", value)
}

pub fn composer() -> Tree {
    node("TextArea", []).with("editable", true).with("value", "").with("selectedRange", [0, 0]).focused()
}

pub fn page(url: &str, children: impl IntoIterator<Item = Tree>) -> Tree {
    node("WebArea", children).with("url", url)
}

pub fn native(children: impl IntoIterator<Item = Tree>) -> Recording {
    node("Window", children).with("title", "Talk").at(0, 0, 1200, 800).in_app("org.example.talk")
}

pub fn browser(page: Tree) -> Recording {
    node("Window", [paragraph("Another tab"), page.at(0, 0, 1200, 800)])
        .with("title", "Talk")
        .in_app("com.google.Chrome")
}

pub fn web(children: impl IntoIterator<Item = Tree>) -> Recording {
    browser(page("https://talk.example/", children))
}

pub fn capture(recording: &Recording) -> Capture {
    collect_recording(recording, &Config::default())
}

pub fn before(recording: &Recording) -> String {
    capture(recording).snapshot.surrounding.before
}

impl Tree {
    pub fn with(mut self, key: &str, value: impl serde::Serialize) -> Self {
        self.attributes[key] = json!(value);
        self
    }

    pub fn at(self, x: i32, y: i32, width: i32, height: i32) -> Self {
        self.with("frame", [x, y, width, height])
    }

    pub fn focused(self) -> Self {
        self.with("focused", true)
    }

    pub fn buried(self, depth: usize) -> Self {
        (0..depth).fold(self, |inner, _| group([inner]))
    }

    fn in_app(self, bundle_id: &str) -> Recording {
        let mut nodes = Vec::new();
        self.flatten(None, &mut nodes);
        let focused = nodes.iter().position(|node| node["focused"] == true);
        serde_json::from_value(json!({"app": {"bundleId": bundle_id}, "focused": focused, "nodes": nodes})).unwrap()
    }

    fn flatten(self, parent: Option<usize>, nodes: &mut Vec<Value>) -> usize {
        let index = nodes.len();
        nodes.push(self.attributes);
        let children: Vec<usize> = self.children.into_iter().map(|child| child.flatten(Some(index), nodes)).collect();
        nodes[index]["parent"] = json!(parent);
        nodes[index]["children"] = json!(children);
        index
    }
}

pub struct LiveApp {
    pub recording: Recording,
    pub reads: RefCell<Vec<(NodeId, Vec<Attribute>)>>,
    pub calls: Cell<usize>,
    pub latency: Duration,
    /// What goes wrong with the call of this number.
    pub fault: Box<dyn Fn(usize) -> Option<AccessError>>,
    now: Cell<Duration>,
}

impl LiveApp {
    pub fn new(recording: Recording) -> Self {
        let (reads, calls, latency, now) = Default::default();
        Self { recording, reads, calls, latency, fault: Box::new(|_| None), now }
    }

    pub fn was_asked_for_text(&self) -> bool {
        let is_text = |attribute: &Attribute| matches!(attribute, Attribute::Value | Attribute::SelectedText);
        self.reads.borrow().iter().any(|(_, attributes)| attributes.iter().any(is_text))
    }

    fn answer(&self) -> Result<&Recording, AccessError> {
        let fault = (self.fault)(self.calls.replace(self.calls.get() + 1));
        self.sleep(if fault == Some(AccessError::TimedOut) { CALL_TIMEOUT } else { self.latency });
        fault.map_or(Ok(&self.recording), Err)
    }
}

impl Accessibility for LiveApp {
    fn focused_app(&self) -> Result<FocusedApp, AccessError> {
        self.recording.focused_app()
    }

    fn focused_node(&self, process: u64) -> Result<Option<NodeId>, AccessError> {
        self.answer()?.focused_node(process)
    }

    fn read(&self, node: NodeId, attributes: &[Attribute]) -> Result<Node, AccessError> {
        self.reads.borrow_mut().push((node, attributes.to_vec()));
        self.answer()?.read(node, attributes)
    }

    fn child_count(&self, node: NodeId) -> Result<u64, AccessError> {
        self.answer()?.child_count(node)
    }

    fn child_slice(&self, node: NodeId, start: u64, length: u64) -> Result<Vec<NodeId>, AccessError> {
        self.answer()?.child_slice(node, start, length)
    }
}

impl Clock for LiveApp {
    fn now(&self) -> Duration {
        self.now.get()
    }

    fn sleep(&self, duration: Duration) {
        self.now.set(self.now.get() + duration);
    }
}
