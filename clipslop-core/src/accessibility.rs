//! What a shell lends the core for reading the screen: primitives only, so that every choice is made here.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::snapshot::App;
use crate::text::Utf16Range;

/// A shell gives up on a call after this long. Deadlines leave room for one such call.
pub const CALL_TIMEOUT: Duration = Duration::from_millis(350);

/// The shell gives the same element the same id for as long as a press lasts.
pub type NodeId = u64;

/// Every method but `focused_app` is one round trip to the app. Roles are named as on macOS.
pub trait Accessibility {
    /// The app that holds the keyboard focus, as the system knows it. The app itself is not asked.
    fn focused_app(&self) -> Result<FocusedApp, AccessError>;
    /// The focus within that process, so that an app switch cannot pair one app's name with another's field.
    fn focused_node(&self, process: u64) -> Result<Option<NodeId>, AccessError>;
    /// These attributes in one batch. One that the node lacks is left empty; one that timed out fails the call.
    fn read(&self, node: NodeId, attributes: &[Attribute]) -> Result<Node, AccessError>;
    fn child_count(&self, node: NodeId) -> Result<u64, AccessError>;
    /// At most `length` children from `start` on.
    fn child_slice(&self, node: NodeId, start: u64, length: u64) -> Result<Vec<NodeId>, AccessError>;
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum AccessError {
    #[error("the app did not answer in time")]
    TimedOut,
    #[error("the element is no longer there")]
    Gone,
    #[error("the accessibility permission is missing")]
    NotPermitted,
    #[error("{message}")]
    Failed { message: String },
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FocusedApp {
    pub app: App,
    pub process: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Attribute {
    Role,
    Subrole,
    Title,
    /// A number, such as a heading's level, is given as text.
    Value,
    Description,
    Placeholder,
    Url,
    /// Whether a person can type into the node.
    Editable,
    SelectedRange,
    SelectedText,
    Frame,
    Parent,
    Children,
}

/// The answer to one batched read.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Node {
    pub role: Option<String>,
    pub subrole: Option<String>,
    pub title: Option<String>,
    pub value: Option<String>,
    pub description: Option<String>,
    pub placeholder: Option<String>,
    pub url: Option<String>,
    pub editable: Option<bool>,
    pub selected_range: Option<Utf16Range>,
    pub selected_text: Option<String>,
    pub frame: Option<Frame>,
    pub parent: Option<NodeId>,
    pub children: Vec<NodeId>,
}

/// A rectangle in screen points, from the top left.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 4]", into = "[f64; 4]")]
pub struct Frame {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl From<[f64; 4]> for Frame {
    fn from([x, y, width, height]: [f64; 4]) -> Self {
        Self { x, y, width, height }
    }
}

impl From<Frame> for [f64; 4] {
    fn from(frame: Frame) -> Self {
        [frame.x, frame.y, frame.width, frame.height]
    }
}
