//! An accessibility tree as a file: its format, its player and its recorder.

mod recorder;

use serde::{Deserialize, Deserializer, Serialize};

pub use self::recorder::{RecordError, record};
use crate::accessibility::{AccessError, Accessibility, Attribute, FocusedApp, Frame, Node, NodeId};
use crate::snapshot::{App, null_as_default};
use crate::text::Utf16Range;

/// A flat list of nodes that refer to each other by index. It plays as an [`Accessibility`], where an index outside
/// the list is an element that has gone.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Recording {
    #[serde(deserialize_with = "null_as_default")]
    pub app: App,
    /// How it was made.
    pub source: Option<String>,
    pub focused: Option<i64>,
    pub nodes: Vec<RecordedNode>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct RecordedNode {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subrole: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "text_or_number")]
    pub value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placeholder: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub editable: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected_range: Option<[i64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected_text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<Frame>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<i64>,
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "null_as_default")]
    pub children: Vec<i64>,
}

impl Accessibility for Recording {
    fn focused_app(&self) -> Result<FocusedApp, AccessError> {
        Ok(FocusedApp { app: self.app.clone(), process: 0 })
    }

    fn focused_node(&self, _process: u64) -> Result<Option<NodeId>, AccessError> {
        Ok(self.focused.map(i64::cast_unsigned))
    }

    fn read(&self, node: NodeId, attributes: &[Attribute]) -> Result<Node, AccessError> {
        let recorded = self.node(node)?;
        let mut node = Node::default();
        for attribute in attributes {
            match attribute {
                Attribute::Role => node.role.clone_from(&recorded.role),
                Attribute::Subrole => node.subrole.clone_from(&recorded.subrole),
                Attribute::Title => node.title.clone_from(&recorded.title),
                Attribute::Value => node.value.clone_from(&recorded.value),
                Attribute::Description => node.description.clone_from(&recorded.description),
                Attribute::Placeholder => node.placeholder.clone_from(&recorded.placeholder),
                Attribute::Url => node.url.clone_from(&recorded.url),
                Attribute::Editable => node.editable = recorded.editable,
                Attribute::SelectedRange => {
                    node.selected_range =
                        recorded.selected_range.map(|[location, length]| Utf16Range { location, length });
                }
                Attribute::SelectedText => node.selected_text.clone_from(&recorded.selected_text),
                Attribute::Frame => node.frame = recorded.frame,
                Attribute::Parent => node.parent = recorded.parent.map(i64::cast_unsigned),
                Attribute::Children => node.children = recorded.child_ids().collect(),
            }
        }
        Ok(node)
    }

    fn child_count(&self, node: NodeId) -> Result<u64, AccessError> {
        Ok(self.node(node)?.children.len() as u64)
    }

    fn child_slice(&self, node: NodeId, start: u64, length: u64) -> Result<Vec<NodeId>, AccessError> {
        Ok(self.node(node)?.child_ids().skip(start as usize).take(length as usize).collect())
    }
}

impl Recording {
    fn node(&self, node: NodeId) -> Result<&RecordedNode, AccessError> {
        usize::try_from(node).ok().and_then(|index| self.nodes.get(index)).ok_or(AccessError::Gone)
    }
}

impl RecordedNode {
    fn child_ids(&self) -> impl Iterator<Item = NodeId> {
        self.children.iter().map(|index| index.cast_unsigned())
    }
}

/// On macOS the value of a heading or a checkbox is a number.
fn text_or_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(match serde_json::Value::deserialize(deserializer)? {
        serde_json::Value::Null => None,
        serde_json::Value::String(text) => Some(text),
        other => Some(other.to_string()),
    })
}
