//! What frames say: which column the conversation is in, and what stands beside it. Sizes are screen points.
//!
//! Browsers clip a frame to its scroll container, so a node scrolled out of view keeps its left edge and width and
//! is one point high.

use std::ops::Range;

use super::Step;
use crate::accessibility::{Frame, Node};

/// Avatars and short messages may lie this far outside a composer that is indented by its buttons.
const GUTTER: f64 = 72.0;
/// A node this high is a panel rather than a line or an avatar.
const PANEL_HEIGHT: f64 = 160.0;
/// A chat that floats over a page is at least this high.
const WIDGET_HEIGHT: f64 = 300.0;
/// A chat's composer is a line or two high and sits at the bottom of the view.
const DOCKED_HEIGHT: f64 = 72.0;
const DOCKED_MARGIN: f64 = 120.0;
/// How wide a character of body text is, on average.
const CHARACTER_WIDTHS: Range<f64> = 4.5..10.0;

pub struct Layout {
    pub field: Option<Frame>,
    /// The outermost page, or else the window.
    view: Option<Frame>,
}

impl Layout {
    pub fn of(path: &[Step]) -> Self {
        let outermost = |role| path.iter().rev().filter(|step| step.node.is(role)).find_map(|step| step.node.area());
        // Code editors take keys in a field one caret wide; its container shows where the text is.
        let field = path.iter().take(3).map_while(|step| step.node.frame).find(|frame| frame.width > GUTTER / 2.0);
        Self { field, view: outermost("AXWebArea").or_else(|| outermost("AXWindow")) }
    }

    pub fn is_docked(&self) -> bool {
        self.view.is_some_and(|view| self.is_docked_in(view))
    }

    fn is_docked_in(&self, pane: Frame) -> bool {
        self.field.is_some_and(|field| field.height <= DOCKED_HEIGHT && pane.bottom() - field.bottom() <= DOCKED_MARGIN)
    }

    /// Whether the first of these ancestors of the field is a narrow chat in something much wider.
    pub fn is_widget(&self, ancestors: &[Step]) -> bool {
        let outer = ancestors.iter().skip(1).find_map(|step| step.node.area());
        ancestors[0].node.area().zip(outer).is_some_and(|(pane, outer)| {
            pane.height >= WIDGET_HEIGHT && 2.0 * pane.width < outer.width && self.is_docked_in(pane)
        })
    }

    /// The stretch of the screen that the field and `holder`, one of its ancestors, take up.
    pub fn column(&self, holder: &Node) -> Option<Frame> {
        let field = self.field?;
        Some(holder.area().filter(|frame| frame.width > field.width).unwrap_or(field))
    }

    /// Whether a sibling of one of the field's ancestors is in another column.
    pub fn is_beside(&self, frame: Frame, column: Frame) -> bool {
        let is_in_gutter = frame.x >= column.x - GUTTER && frame.right() <= column.right() + GUTTER;
        let is_outside = frame.shared_width(column) < frame.width.min(column.width) / 2.0;
        let misses_field = self.field.is_some_and(|field| frame.shared_width(field) <= 0.0);
        // A sender's avatar is as high as the message beside it.
        let is_panel = frame.is_panel() && frame.width > GUTTER;
        self.is_side_pane(frame) || (is_panel && (is_outside || misses_field)) || (is_outside && !is_in_gutter)
    }

    /// The same for a node further down, where an author's name may well stand left of the column.
    pub fn is_beside_within(&self, frame: Frame, parent: Option<Frame>, column: Frame) -> bool {
        self.is_side_pane(frame)
            || (frame.is_panel() && parent.is_none_or(|parent| self.is_tall(parent)) && self.is_beside(frame, column))
    }

    /// A composer can run under a side pane too, but most of it is under the conversation.
    fn is_side_pane(&self, frame: Frame) -> bool {
        self.is_tall(frame)
            && self.field.is_some_and(|field| {
                let is_central = (frame.x..frame.right()).contains(&(field.x + field.width / 2.0));
                !is_central && frame.shared_width(field) < 0.4 * field.width
            })
    }

    fn is_tall(&self, frame: Frame) -> bool {
        frame.height >= self.view.map_or(3.0 * PANEL_HEIGHT, |view| 0.6 * view.height)
    }

    /// Whether the node shares the composer's own row, as the user's name or avatar does.
    pub fn is_next_to_field(&self, frame: Frame, parent: Option<Frame>) -> bool {
        self.field.zip(parent).is_some_and(|(field, parent)| {
            parent.height <= field.height + GUTTER && frame.width <= 2.0 * GUTTER && frame.is_left_of(field)
        })
    }

    /// Whether a node that follows the field in the tree is a panel above it on the screen.
    pub fn is_above_field(&self, frame: Frame) -> bool {
        frame.is_panel() && self.field.is_some_and(|field| frame.bottom() <= field.y + 2.0)
    }

    /// Whether a node is large enough to be the list that messages are aligned in.
    pub fn is_lane(&self, frame: Frame) -> bool {
        frame.is_panel() && self.field.is_some_and(|field| frame.width >= 0.8 * field.width)
    }
}

impl Node {
    /// A wrapper with no width says nothing about where its children are.
    pub(super) fn area(&self) -> Option<Frame> {
        self.frame.filter(|frame| frame.width > 0.0)
    }

    /// Whether `name` is too long to be written in the node, which makes it an icon's name or a tooltip.
    pub(super) fn is_icon(&self, name: &str) -> bool {
        let least_width = CHARACTER_WIDTHS.start * name.chars().count() as f64;
        self.frame.is_some_and(|frame| frame.width < least_width.min(2.0 * GUTTER))
    }

    pub(super) fn is_as_wide_as(&self, text: &str) -> bool {
        self.frame.is_some_and(|frame| CHARACTER_WIDTHS.contains(&(frame.width / text.chars().count() as f64)))
    }
}

impl Frame {
    pub(super) fn right(self) -> f64 {
        self.x + self.width
    }

    pub(super) fn bottom(self) -> f64 {
        self.y + self.height
    }

    pub(super) fn is_in_view(self) -> bool {
        self.height > 1.0
    }

    pub(super) fn is_panel(self) -> bool {
        self.height >= PANEL_HEIGHT
    }

    pub(super) fn is_below(self, other: Self) -> bool {
        self.is_in_view() && self.y >= other.bottom() - 2.0
    }

    /// On the same line, and before `other`.
    pub(super) fn is_left_of(self, other: Self) -> bool {
        let shared_height = self.bottom().min(other.bottom()) - self.y.max(other.y);
        self.is_in_view() && other.is_in_view() && shared_height > 2.0 && self.right() <= other.x + 2.0
    }

    /// Chats put the user's own messages against the right edge.
    pub(super) fn hugs_right_of(self, lane: Self) -> bool {
        let (left_gap, right_gap) = (self.x - lane.x, lane.right() - self.right());
        right_gap <= 1.25 * GUTTER && left_gap >= (1.25 * GUTTER).max(2.0 * right_gap)
    }

    fn shared_width(self, other: Self) -> f64 {
        self.right().min(other.right()) - self.x.max(other.x)
    }
}
