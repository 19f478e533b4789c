//! Putting a draft into its field, and taking it out again.

mod clipboard;
mod conversation;
mod difference;
mod target;
pub(crate) mod terminal;

use std::time::Duration;

pub use self::clipboard::Clipboard;
use self::difference::Change;
pub use self::target::Target;
pub(crate) use self::target::Whereabouts;
use crate::accessibility::AccessError;
use crate::clock::{Clock, poll};
use crate::crash;
use crate::desktop::{Desktop, Keystroke};

/// How long a hand may stay on the hotkey or the mouse.
const RELEASE_PATIENCE: Duration = Duration::from_secs(3);
/// How long a field is watched for the paste to show.
const PASTE_PATIENCE: Duration = Duration::from_secs(4);
const UNDO_PATIENCE: Duration = Duration::from_secs(2);

/// Pastes `text` once, if the target is still as the press found it. The clipboard is left on loan.
pub fn paste(
    desktop: &dyn Desktop,
    clock: &dyn Clock,
    clipboard: &mut Clipboard,
    target: &Target,
    text: &str,
) -> Result<Paste, Obstacle> {
    if !terminal::is_inert(text, target.is_terminal) {
        return Err(Obstacle::ControlCharacters);
    }
    clipboard.wait_for_reader(clock)?;
    get_ready(desktop, clock, target)?;
    // Whatever can be slow comes before the check.
    clipboard.save(desktop)?;
    if let Some(copied) = &target.copied_selection
        && clipboard.copy_selection(desktop, clock, target, &target.look_unchanged(desktop, clock)?)? != *copied
    {
        return Err(Obstacle::SelectionMoved);
    }
    let found = target.look_unchanged(desktop, clock)?;

    clipboard.lend(desktop, text)?;
    target.glance(desktop, &found)?;
    let keystroke = if target.is_terminal { Keystroke::PasteInTerminal } else { Keystroke::Paste };
    clipboard.expect_reader(desktop, clock)?;
    // A post that reports an error may have gone out all the same, so only the field can tell.
    let doubt = desktop.post(keystroke).err().map(|error| format!("The keystroke may not have gone out: {error}."));
    let mut paste = Paste::unconfirmed(clock, clipboard.note().or(doubt));

    let Some(before) = target.text() else { return Ok(paste) };
    let mut is_hung = false;
    let seen = poll(clock, PASTE_PATIENCE, || {
        let after = target.read_text(desktop, clock);
        is_hung = after == Err(Obstacle::Unanswered(AccessError::TimedOut));
        let after = after.ok()?;
        difference::of(before, target.selected_text(), text, &after).map(|change| (change, after))
    });
    match seen {
        Some((change, after)) => {
            clipboard.was_read(clock);
            (paste.is_confirmed, paste.landed_at, paste.note) = (true, clock.now(), clipboard.note());
            // In a terminal the undo shortcut is a signal to the running program.
            let is_undoable = change == Change::Ours && !target.is_terminal;
            paste.edit = is_undoable.then(|| Box::new(Edit { target: target.clone(), after }));
        }
        None if is_hung => clipboard.reader_is_hung(clock),
        None => {}
    }
    Ok(paste)
}

/// What is known of a [`paste`] that panicked. The clipboard is kept for a reader only once the keystroke is due.
pub(crate) fn paste_after_crash(clock: &dyn Clock, clipboard: &Clipboard) -> Result<Paste, Obstacle> {
    let may_be_sent = clipboard.deadline().is_some_and(|until| until > clock.now());
    may_be_sent.then(|| Paste::unconfirmed(clock, clipboard.note())).ok_or(Obstacle::Crashed)
}

/// Takes back a paste that is still the last change to its field. Returns the target for another paste.
pub fn undo(desktop: &dyn Desktop, clock: &dyn Clock, paste: &Paste) -> Result<Target, UndoRefusal> {
    let Edit { target, after } = paste.edit.as_deref().ok_or(UndoRefusal::NotOurs)?;
    get_ready(desktop, clock, target)?;
    let found = target.look(desktop, clock)?;
    if target.text_in(&found) != Some(after) {
        return Err(UndoRefusal::Edited);
    }
    target.glance(desktop, &found)?;
    desktop.post(Keystroke::Undo).map_err(|_| UndoRefusal::NotReverted)?;

    // An emptied web editor may keep a line break.
    let is_reverted = |text: &String| text != after && Some(text.trim_end()) == target.text().map(str::trim_end);
    let text = poll(clock, UNDO_PATIENCE, || target.read_text(desktop, clock).ok().filter(is_reverted));
    let target = target.with_text(text.ok_or(UndoRefusal::NotReverted)?);
    // If the selection does not come back, the next paste's check will say so.
    let _ = target.select_again(desktop);
    Ok(target)
}

/// Some apps drop their selection when our panel takes the keyboard. This puts it back.
pub fn mend_selection(desktop: &dyn Desktop, clock: &dyn Clock, target: &Target) -> Result<(), Obstacle> {
    target.wait_for_focus(desktop, clock)?;
    let field = target.read_field(desktop)?;
    if field.value == target.capture.reported_value && field.selected_range.is_some_and(|range| range.length == 0) {
        target.select_again(desktop)?;
    }
    Ok(())
}

/// A held key would join the shortcut, and a keystroke sent during a click is lost.
pub(crate) fn wait_for_release(desktop: &dyn Desktop, clock: &dyn Clock) -> Result<(), Obstacle> {
    poll(clock, RELEASE_PATIENCE, || (desktop.is_input_held() == Ok(false)).then_some(())).ok_or(Obstacle::InputHeld)
}

fn get_ready(desktop: &dyn Desktop, clock: &dyn Clock, target: &Target) -> Result<(), Obstacle> {
    if let Some(steps) = desktop.missing_permission()? {
        return Err(Obstacle::NoPermission(steps));
    }
    wait_for_release(desktop, clock)?;
    target.wait_for_focus(desktop, clock)
}

/// A paste that was made.
#[derive(Debug, Clone)]
pub struct Paste {
    pub is_confirmed: bool,
    /// When the text showed in the field or, unconfirmed, when the keystroke was sent.
    pub landed_at: Duration,
    /// Something that the person should know about their clipboard or the keystroke.
    pub note: Option<String>,
    edit: Option<Box<Edit>>,
}

/// A change to a field that was ours alone.
#[derive(Debug, Clone)]
struct Edit {
    target: Target,
    after: String,
}

impl Paste {
    fn unconfirmed(clock: &dyn Clock, note: Option<String>) -> Self {
        Self { is_confirmed: false, landed_at: clock.now(), note, edit: None }
    }

    pub fn is_undoable(&self) -> bool {
        self.edit.is_some()
    }

    /// All that the field held before a paste that can be undone.
    pub fn earlier_text(&self) -> Option<&str> {
        self.edit.as_ref()?.target.own_text()
    }
}

/// Why no keystroke was sent.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    #[error("the focus has moved")]
    FocusMoved,
    #[error("this is no longer the same conversation")]
    OtherConversation,
    #[error("the field's text has changed")]
    TextChanged,
    #[error("the selection has moved")]
    SelectionMoved,
    #[error("a key or a mouse button was still down")]
    InputHeld,
    #[error("the clipboard was in use")]
    ClipboardInUse,
    #[error("it holds a line break or a control character, which could run a command here")]
    ControlCharacters,
    /// Holds the steps that grant it.
    #[error("the accessibility permission is missing. {}", .0.trim_end_matches('.'))]
    NoPermission(String),
    #[error("{}", crash::CAUSE)]
    Crashed,
    #[error(transparent)]
    Unanswered(#[from] AccessError),
}

impl Obstacle {
    /// Whether the field was no longer as the press had found it.
    pub fn is_mismatch(&self) -> bool {
        matches!(self, Self::FocusMoved | Self::OtherConversation | Self::TextChanged | Self::SelectionMoved)
    }

    /// Whether a second try could succeed.
    pub fn may_pass(&self) -> bool {
        *self != Self::ControlCharacters
    }
}

/// Why a paste was not undone.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum UndoRefusal {
    #[error("the paste cannot be taken back safely here")]
    NotOurs,
    #[error("the text has changed since")]
    Edited,
    /// The only one that comes after the keystroke.
    #[error("the app did not bring the earlier text back")]
    NotReverted,
    #[error(transparent)]
    Obstacle(#[from] Obstacle),
}
