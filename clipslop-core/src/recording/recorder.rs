use std::collections::HashMap;
use std::time::Duration;

use super::{RecordedNode, Recording};
use crate::accessibility::{AccessError, Accessibility, Attribute, Node, NodeId};
use crate::clock::Clock;
use crate::collect;
use crate::config::Config;

const MOST_NODES: usize = 20_000;
const LONGEST_RECORDING: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum RecordError {
    #[error("nothing has the keyboard focus")]
    NoFocus,
    #[error("a password field has the keyboard focus")]
    SecureField,
    #[error("`{entry}` is on the never_read list")]
    NeverRead { entry: String },
    #[error(transparent)]
    Access(#[from] AccessError),
}

/// The window around the focus, without passwords or `never_read` frames. Of a huge or slow window, the part nearest
/// the focus is kept.
pub fn record(
    accessibility: &dyn Accessibility,
    clock: &dyn Clock,
    config: &Config,
    source: &str,
) -> Result<Recording, RecordError> {
    let deadline = clock.now() + LONGEST_RECORDING;
    let located = collect::locate(accessibility, clock, config);
    let snapshot = &located.capture.snapshot;
    if let Some(listed) = config.never_read.find(snapshot) {
        return Err(RecordError::NeverRead { entry: listed.entry });
    }
    match &snapshot.field {
        None => return Err(located.capture.failure.map_or(RecordError::NoFocus, RecordError::Access)),
        Some(field) if field.secure => return Err(RecordError::SecureField),
        Some(_) => {}
    }

    // The path comes first, so that no limit can cut the focus off from its window. Below it, last children go first.
    let path: Vec<NodeId> = located.path().collect();
    let mut nodes: Vec<Node> = Vec::new();
    let mut indexes = HashMap::new();
    for id in &path {
        let node = read_without_secrets(accessibility, *id, |_| true)?;
        indexes.insert(*id, nodes.len() as i64);
        nodes.extend(node);
    }
    let mut pending: Vec<NodeId> = nodes.iter().rev().flat_map(|node| node.children.clone()).collect();
    while let Some(id) = pending.pop().filter(|_| nodes.len() < MOST_NODES && clock.now() < deadline) {
        let is_allowed = |node: &Node| !collect::is_never_read_frame(node, snapshot, config);
        if !indexes.contains_key(&id)
            && let Ok(Some(node)) = read_without_secrets(accessibility, id, is_allowed)
        {
            indexes.insert(id, nodes.len() as i64);
            pending.extend(&node.children);
            nodes.push(node);
        }
    }
    let nodes = nodes.into_iter().map(|node| recorded(node, &indexes)).collect();
    Ok(Recording { app: snapshot.app.clone(), source: Some(source.to_owned()), focused: Some(0), nodes })
}

/// A recording is in no hurry, so every node is asked what it is before it is asked for its text.
fn read_without_secrets(
    accessibility: &dyn Accessibility,
    id: NodeId,
    is_allowed: impl Fn(&Node) -> bool,
) -> Result<Option<Node>, AccessError> {
    let node = accessibility.read(id, collect::WITHOUT_TEXT)?;
    if !is_allowed(&node) {
        return Ok(None);
    }
    if collect::is_secret(&node) {
        return Ok(Some(Node { children: Vec::new(), ..node }));
    }
    let text = [Attribute::Value, Attribute::SelectedRange, Attribute::SelectedText];
    let Node { value, selected_range, selected_text, .. } = accessibility.read(id, &text)?;
    Ok(Some(Node { value, selected_range, selected_text, ..node }))
}

fn recorded(node: Node, indexes: &HashMap<NodeId, i64>) -> RecordedNode {
    let index_of = |id: NodeId| indexes.get(&id).copied();
    RecordedNode {
        role: node.role,
        subrole: node.subrole,
        title: node.title,
        value: node.value,
        description: node.description,
        placeholder: node.placeholder,
        url: node.url,
        editable: node.editable,
        selected_range: node.selected_range.map(|range| [range.location, range.length]),
        selected_text: node.selected_text,
        frame: node.frame,
        parent: node.parent.and_then(index_of),
        children: node.children.into_iter().filter_map(index_of).collect(),
    }
}
