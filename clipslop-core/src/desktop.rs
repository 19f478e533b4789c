//! What a shell lends the core beyond reading: keys, the clipboard and a few switches. None of it decides anything.

use crate::accessibility::{AccessError, Accessibility, Frame, NodeId};
use crate::text::Utf16Range;

/// Every call comes from one thread, and none may block for long.
///
/// An element keeps its [`NodeId`] until [`Desktop::release_nodes`] lets it go, and no id is ever given to a second
/// element. A terminal's screen that has no macOS role of its own is given the subrole `AXTerminal`.
pub trait Desktop: Accessibility {
    /// None when we may read other apps and post keys to them. Otherwise the steps that grant it, as sentences.
    fn missing_permission(&self) -> Result<Option<String>, AccessError>;
    /// What the system knows about a process. The app itself is not asked.
    fn process_kind(&self, process: u64) -> Result<ProcessKind, AccessError>;
    /// Tells the app that its accessibility tree is wanted.
    fn wake_tree(&self, process: u64, switch: TreeSwitch) -> Result<(), AccessError>;
    /// From now on sends [`Notice::FocusChanged`] for this process alone, or for none.
    fn observe(&self, process: Option<u64>) -> Result<(), AccessError>;
    /// No id but these will be used again.
    fn release_nodes(&self, kept: &[NodeId]) -> Result<(), AccessError>;

    /// The classes of a web element. Any other has none.
    fn class_names(&self, node: NodeId) -> Result<Vec<String>, AccessError>;
    /// The box around part of the node's text, as the app reports it.
    fn range_frame(&self, node: NodeId, range: Utf16Range) -> Result<Option<Frame>, AccessError>;
    /// Sets the node's selection, and leaves the focus where it is.
    fn select(&self, node: NodeId, range: Utf16Range) -> Result<(), AccessError>;

    /// Whether a modifier key or a mouse button is down.
    fn is_input_held(&self) -> Result<bool, AccessError>;
    /// Sends the shortcut once to whatever has the focus, with the keys that the present layout needs.
    fn post(&self, keystroke: Keystroke) -> Result<(), AccessError>;

    /// A number that changes with each write to the clipboard, by anyone.
    fn clipboard_version(&self) -> Result<u64, AccessError>;
    /// None when the clipboard holds no text, or holds files or something concealed.
    fn clipboard_text(&self) -> Result<Option<String>, AccessError>;
    /// Keeps every format of every item, in place of the last stash. The contents stay in the shell.
    fn stash_clipboard(&self) -> Result<Stash, AccessError>;
    /// Makes the stash the clipboard again, even an empty one.
    fn restore_clipboard(&self) -> Result<(), AccessError>;
    /// Replaces the clipboard and returns its new version. Marked text is transient, concealed and kept to this device.
    fn write_clipboard(&self, text: &str, is_marked: bool) -> Result<u64, AccessError>;
}

/// There is no Enter: only the person sends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keystroke {
    Copy,
    Paste,
    /// The paste shortcut of a terminal, where the system has a separate one.
    PasteInTerminal,
    Undo,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ProcessKind {
    /// The shell itself.
    Own,
    Electron,
    #[default]
    Other,
}

/// Each browser engine has its own way to be told.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TreeSwitch {
    /// On macOS, a read of the app's role and then `AXEnhancedUserInterface`.
    Chromium,
    /// On macOS, `AXManualAccessibility`.
    Electron,
    /// On macOS, a read of the app's role.
    Gecko,
}

/// How much of the clipboard was kept.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Stash {
    #[default]
    Whole,
    /// Some formats were too large or too slow.
    Partial,
    /// The system does not let us read the clipboard.
    Refused,
}

/// What a shell passes on between presses. Any of these may be missed or repeated.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Notice {
    /// An app came to the front.
    Activated,
    /// The observed app has another focused element, window or title.
    FocusChanged,
    Quit {
        process: u64,
    },
}
