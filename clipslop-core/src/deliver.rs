//! Putting a draft into its field, and taking it out again.

use std::sync::Arc;
use std::time::Duration;

use crate::accessibility::Frame;
use crate::collect::Capture;

/// The place that a draft is meant for, as the press found it.
#[derive(Debug, Clone)]
pub struct Target {
    pub capture: Arc<Capture>,
}

impl Target {
    pub fn anchor(&self) -> Option<Frame> {
        self.capture.field_frame
    }
}

/// A paste that was made, with all that an undo needs.
#[derive(Debug, Clone)]
pub struct Paste {
    pub is_confirmed: bool,
    /// When the text showed in the field or, unconfirmed, when the keystroke was sent.
    pub landed_at: Duration,
    /// Something that the person should know about their clipboard.
    pub note: Option<String>,
}

/// Why no paste was made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    #[error("the focus has moved")]
    FocusMoved,
}

impl Obstacle {
    /// Whether the field was no longer as the press had found it.
    pub fn is_mismatch(&self) -> bool {
        matches!(self, Self::FocusMoved)
    }

    /// Whether a second try could succeed.
    pub fn may_pass(&self) -> bool {
        matches!(self, Self::FocusMoved)
    }
}

/// Why a paste was not undone.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum UndoRefusal {
    #[error("the text has changed since")]
    Edited,
}
