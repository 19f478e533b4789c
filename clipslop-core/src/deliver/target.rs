//! The place that a draft is meant for, and how it is recognised again.

use std::sync::Arc;
use std::time::Duration;

use super::{Obstacle, conversation, terminal};
use crate::accessibility::{AccessError, Attribute, Frame, Node, NodeId};
use crate::binding;
use crate::clock::{Clock, poll};
use crate::collect::{self, Capture, Located, is_secret};
use crate::desktop::Desktop;
use crate::home::Home;
use crate::snapshot::{Selection, WEB_AREA_ROLE, is_role};
use crate::text::Utf16Range;

/// How long the focus may take to come back from one of our panels.
const FOCUS_PATIENCE: Duration = Duration::from_millis(600);

/// A field as the press found it.
#[derive(Debug, Clone)]
pub struct Target {
    pub(crate) home: Arc<Home>,
    pub(crate) capture: Arc<Capture>,
    pub(crate) process: u64,
    pub(crate) node: NodeId,
    pub(crate) whereabouts: Arc<Whereabouts>,
    pub(crate) is_terminal: bool,
    /// Present when only a copy could tell what was selected: what it gave.
    pub(crate) copied_selection: Option<String>,
    pub(crate) caret: Option<Frame>,
}

/// What is known of a field before any text is read.
#[derive(Debug, Clone, Default)]
pub(crate) struct Whereabouts {
    window: Option<NodeId>,
    addresses: Vec<String>,
    /// The window's title, and the field's own labels, such as "Message #release".
    names: [Option<String>; 4],
}

impl Whereabouts {
    pub fn of(located: &Located) -> Self {
        let snapshot = &located.capture.snapshot;
        let Node { title, description, placeholder, .. } = located.focus().cloned().unwrap_or_default();
        Self {
            window: located.capture.window_node,
            addresses: snapshot.url.iter().chain(&snapshot.frame_urls).filter(|url| !url.is_empty()).cloned().collect(),
            names: [snapshot.window_title.clone(), title, description, placeholder],
        }
    }

    /// What the press could not learn is not held against the present.
    fn check(&self, now: &Self) -> Result<(), Obstacle> {
        match (self.window, now.window) {
            (Some(_), None) => return Err(AccessError::TimedOut.into()),
            (Some(then), Some(now)) if then != now => return Err(Obstacle::FocusMoved),
            _ => {}
        }
        let is_renamed = |(then, now): (&Option<String>, &Option<String>)| {
            then.as_ref().zip(now.as_ref()).is_some_and(|(then, now)| !conversation::is_same_name(then, now))
        };
        let has_navigated = self.addresses.iter().any(|address| !now.addresses.contains(address));
        if has_navigated || self.names.iter().zip(&now.names).any(is_renamed) {
            return Err(Obstacle::OtherConversation);
        }
        Ok(())
    }
}

impl Target {
    /// Where a panel belongs: at the caret, or else at the field.
    pub fn anchor(&self) -> Option<Frame> {
        self.caret.or(self.capture.field_frame)
    }

    /// All that the person had in the field. None when the app does not tell.
    pub fn own_text(&self) -> Option<&str> {
        self.text().filter(|_| !self.is_terminal)
    }

    pub(super) fn text(&self) -> Option<&str> {
        self.text_in(&self.capture)
    }

    /// The selection within the field's whole value.
    pub fn range(&self) -> Option<Utf16Range> {
        let range = selection_in(&self.capture)?.range()?;
        Some(Utf16Range { location: range.location.saturating_add(self.capture.value_offset), ..range })
    }

    pub(crate) fn selected_text(&self) -> &str {
        let reported = selection_in(&self.capture).map(|selection| selection.text.as_str());
        let in_range = || self.text().zip(self.range()).map(|(text, range)| &text[range.bytes_in(text)]);
        self.copied_selection.as_deref().or(reported.filter(|text| !text.is_empty())).or_else(in_range).unwrap_or("")
    }

    pub(super) fn text_in<'a>(&self, capture: &'a Capture) -> Option<&'a str> {
        let value = capture.snapshot.field.as_ref()?.value.as_str();
        match capture.reported_value.as_deref() {
            screen if self.is_terminal => screen,
            _ if is_pieced_together(capture) => Some(value),
            // The app may have reported its placeholder.
            Some(_) if value.is_empty() => Some(""),
            reported => reported,
        }
    }

    /// The same place, holding a text that differs at most in the white space at its end.
    pub(super) fn with_text(&self, text: String) -> Self {
        let mut target = self.clone();
        if self.text() != Some(&text) {
            let capture = Arc::make_mut(&mut target.capture);
            capture.snapshot.field.iter_mut().for_each(|field| field.value.clone_from(&text));
            capture.reported_value = Some(text);
        }
        target
    }

    /// The focus is never pulled back: a person who has moved on stays where they are.
    pub(super) fn wait_for_focus(&self, desktop: &dyn Desktop, clock: &dyn Clock) -> Result<(), Obstacle> {
        let mut last = Ok(());
        poll(clock, FOCUS_PATIENCE, || {
            last = self.check_focus(desktop);
            last.as_ref().ok().copied()
        });
        last
    }

    /// Another app is asked nothing.
    pub(crate) fn check_focus(&self, desktop: &dyn Desktop) -> Result<(), Obstacle> {
        let is_here =
            desktop.focused_app()?.process == self.process && desktop.focused_node(self.process)? == Some(self.node);
        if is_here { Ok(()) } else { Err(Obstacle::FocusMoved) }
    }

    /// Reads the screen again as the press did, if the focus is in the same field of the same conversation.
    pub(super) fn look(&self, desktop: &dyn Desktop, clock: &dyn Clock) -> Result<Capture, Obstacle> {
        let config = &self.home.config;
        let located = collect::locate(desktop, clock, config);
        self.check_field(&located.capture)?;
        self.whereabouts.check(&Whereabouts::of(&located))?;
        binding::may_read(&self.home, &located.capture.snapshot).map_err(|_| Obstacle::FocusMoved)?;

        let mut found = collect::read(desktop, clock, config, located);
        self.check_field(&found)?;
        if self.is_terminal {
            terminal::recast(&mut found, config);
        }
        match conversation::is_same(&self.capture.snapshot.surrounding, &found.snapshot.surrounding) {
            true => Ok(found),
            false if found.errors > 0 => Err(AccessError::TimedOut.into()),
            false => Err(Obstacle::OtherConversation),
        }
    }

    /// As [`Target::look`], if the text and the selection are the same too.
    pub(super) fn look_unchanged(&self, desktop: &dyn Desktop, clock: &dyn Clock) -> Result<Capture, Obstacle> {
        let found = self.look(desktop, clock)?;
        let (then, now) = (self.text(), self.text_in(&found));
        let is_same_text = match self.is_terminal {
            true => then.map(terminal::prompt_line) == now.map(terminal::prompt_line),
            false => then == now,
        };
        if !is_same_text {
            return Err(Obstacle::TextChanged);
        }
        let selection = |capture| (selection_in(capture), capture.value_offset);
        if !self.is_terminal && selection(&self.capture) != selection(&found) {
            return Err(Obstacle::SelectionMoved);
        }
        Ok(found)
    }

    /// The last check before a keystroke, for what a person can change while [`Target::look`] walks the tree.
    pub(super) fn glance(&self, desktop: &dyn Desktop, found: &Capture) -> Result<(), Obstacle> {
        let field = self.read_field(desktop)?;
        if !self.is_terminal && field.value != found.reported_value {
            return Err(Obstacle::TextChanged);
        }
        let range = selection_in(found).and_then(Selection::range);
        let range = range.map(|range| (range.location.saturating_add(found.value_offset), range.length));
        if range.is_some() && range != field.selected_range.map(|range| (range.location, range.length)) {
            return Err(Obstacle::SelectionMoved);
        }
        if let (Some(window), Some(title)) = (found.window_node, &found.snapshot.window_title)
            && desktop
                .read(window, &[Attribute::Title])?
                .title
                .is_some_and(|now| !conversation::is_same_name(title, &now))
        {
            return Err(Obstacle::OtherConversation);
        }
        if desktop.is_input_held()? {
            return Err(Obstacle::InputHeld);
        }
        self.check_focus(desktop)
    }

    /// The field's text now, wherever the focus is.
    pub(super) fn read_text(&self, desktop: &dyn Desktop, clock: &dyn Clock) -> Result<String, Obstacle> {
        if is_pieced_together(&self.capture) {
            self.check_focus(desktop)?;
            let located = collect::locate(desktop, clock, &self.home.config);
            self.check_field(&located.capture)?;
            let found = collect::read(desktop, clock, &self.home.config, located);
            return self.text_in(&found).map(str::to_owned).ok_or(Obstacle::FocusMoved);
        }
        let value = self.read_field(desktop)?.value;
        let is_as_found = value == self.capture.reported_value;
        if is_as_found { self.text().map(str::to_owned) } else { value }.ok_or(Obstacle::FocusMoved)
    }

    /// An app can turn an element into a password field, so it is asked what it is before it is asked for its text.
    pub(super) fn read_field(&self, desktop: &dyn Desktop) -> Result<Node, Obstacle> {
        use Attribute::{Description, Placeholder, Role, SelectedRange, Subrole, Title, Value};
        if is_secret(&desktop.read(self.node, &[Role, Subrole, Title, Description, Placeholder])?) {
            return Err(Obstacle::FocusMoved);
        }
        Ok(desktop.read(self.node, &[Value, SelectedRange])?)
    }

    pub(super) fn select_again(&self, desktop: &dyn Desktop) -> Result<(), AccessError> {
        self.range().map_or(Ok(()), |range| desktop.select(self.node, range))
    }

    fn check_field(&self, found: &Capture) -> Result<(), Obstacle> {
        if let Some(failure) = &found.failure {
            return Err(failure.clone().into());
        }
        let is_writable = found
            .snapshot
            .field
            .as_ref()
            .is_some_and(|field| !field.is_secure() && (field.is_editable() || self.is_terminal));
        let is_same = (found.process, found.focused_node) == (Some(self.process), Some(self.node));
        if is_same && is_writable { Ok(()) } else { Err(Obstacle::FocusMoved) }
    }
}

fn selection_in(capture: &Capture) -> Option<&Selection> {
    capture.snapshot.field.as_ref()?.selection.as_ref()
}

/// A mail body that is one web area has no value, and its text comes from the nodes below it.
fn is_pieced_together(capture: &Capture) -> bool {
    let role = capture.snapshot.field.as_ref().and_then(|field| field.role.as_deref());
    role.is_some_and(|role| is_role(role, WEB_AREA_ROLE))
        && capture.reported_value.as_deref().is_none_or(|value| value.trim().is_empty())
}
