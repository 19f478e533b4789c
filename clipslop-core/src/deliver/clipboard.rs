//! Borrowing the person's clipboard, and giving it back once no app can still be about to paste from it.

use std::time::Duration;

use super::{Obstacle, Target};
use crate::accessibility::AccessError;
use crate::clock::{Clock, poll};
use crate::collect::Capture;
use crate::desktop::{Desktop, Keystroke, Stash};

/// After a paste has shown, since some apps read a second time.
const KEPT_AFTER_READ: Duration = Duration::from_millis(600);
/// After a keystroke that has had no visible effect.
const KEPT_UNREAD: Duration = Duration::from_secs(6);
/// A hung app still has the keystroke in its queue.
const KEPT_FOR_HUNG_APP: Duration = Duration::from_secs(30);
const RESTORE_RETRY: Duration = Duration::from_millis(250);
const MOST_RESTORE_TRIES: usize = 8;
/// How long a copy may take where the app has reported a selection, and where there may be none to copy.
const CERTAIN_COPY_PATIENCE: Duration = Duration::from_secs(2);
const DOUBTFUL_COPY_PATIENCE: Duration = Duration::from_millis(300);

/// Outlives a paste: its owner calls [`Clipboard::give_back`] at [`Clipboard::deadline`]. A paste that follows another
/// takes over its loan, so our own text is never saved as the person's.
#[derive(Debug, Default)]
pub struct Clipboard {
    stash: Stash,
    /// The version that we last saved or wrote. Any other is someone else's copy.
    version: u64,
    loan: Option<Loan>,
}

/// The clipboard holds something that the person did not put there.
#[derive(Debug, Default)]
struct Loan {
    until: Duration,
    failed_restores: usize,
}

impl Clipboard {
    pub fn deadline(&self) -> Option<Duration> {
        self.loan.as_ref().map(|loan| loan.until)
    }

    /// Restores the person's clipboard if that is due, unless someone has written to it since.
    pub fn give_back(&mut self, desktop: &dyn Desktop, clock: &dyn Clock) {
        let Some(loan) = self.loan.take_if(|loan| loan.until <= clock.now()) else { return };
        let restored = desktop.clipboard_version().and_then(|version| {
            if version != self.version || self.stash == Stash::Refused {
                return Ok(());
            }
            desktop.restore_clipboard().inspect_err(|_| self.own_failed_write(desktop))
        });
        let (until, failed_restores) = (clock.now() + RESTORE_RETRY, loan.failed_restores + 1);
        let is_worth_retrying = restored.is_err() && failed_restores < MOST_RESTORE_TRIES;
        self.loan = is_worth_retrying.then_some(Loan { until, failed_restores });
    }

    /// Leaves `text` on the clipboard for good.
    pub fn hand_over(
        &mut self,
        desktop: &dyn Desktop,
        clock: &dyn Clock,
        text: &str,
        is_marked: bool,
    ) -> Result<(), Obstacle> {
        // What the person asks for is their own copy, and goes ahead like any other.
        if is_marked {
            self.wait_for_reader(clock)?;
        }
        desktop.write_clipboard(text, is_marked)?;
        self.loan = None;
        Ok(())
    }

    /// An app that is still reading our last paste would get whatever is written now.
    pub(crate) fn wait_for_reader(&self, clock: &dyn Clock) -> Result<(), Obstacle> {
        match self.deadline().map(|until| until.saturating_sub(clock.now())) {
            Some(left) if left > KEPT_UNREAD => return Err(Obstacle::ClipboardInUse),
            Some(left) => clock.sleep(left),
            None => {}
        }
        Ok(())
    }

    /// Makes sure that the stash holds what the person copied last.
    pub(crate) fn save(&mut self, desktop: &dyn Desktop) -> Result<(), AccessError> {
        let version = desktop.clipboard_version()?;
        if self.loan.is_none() || version != self.version {
            self.loan = None;
            (self.stash, self.version) = (desktop.stash_clipboard()?, version);
        }
        Ok(())
    }

    /// Follows [`Clipboard::save`].
    pub(super) fn lend(&mut self, desktop: &dyn Desktop, text: &str) -> Result<(), Obstacle> {
        self.check_untouched(desktop)?;
        self.version = desktop.write_clipboard(text, true).inspect_err(|_| self.own_failed_write(desktop))?;
        self.loan.get_or_insert_default();
        Ok(())
    }

    /// The last step before the keystroke.
    pub(super) fn expect_reader(&mut self, desktop: &dyn Desktop, clock: &dyn Clock) -> Result<(), Obstacle> {
        self.check_untouched(desktop)?;
        self.keep_for(clock, KEPT_UNREAD);
        Ok(())
    }

    pub(super) fn was_read(&mut self, clock: &dyn Clock) {
        self.keep_for(clock, KEPT_AFTER_READ);
    }

    pub(super) fn reader_is_hung(&mut self, clock: &dyn Clock) {
        self.keep_for(clock, KEPT_FOR_HUNG_APP);
    }

    pub(super) fn note(&self) -> Option<String> {
        match self.stash {
            Stash::Whole => None,
            Stash::Partial => Some("Part of your clipboard could not be saved, and is gone.".to_owned()),
            Stash::Refused => Some("ClipSlop may not read your clipboard, so the draft has replaced it.".to_owned()),
        }
    }

    /// Asks the app to copy, and returns what is selected in `found`, which may be nothing. Follows
    /// [`Clipboard::save`]. A clipboard that could not be put back whole is not risked.
    pub(crate) fn copy_selection(
        &mut self,
        desktop: &dyn Desktop,
        clock: &dyn Clock,
        target: &Target,
        found: &Capture,
    ) -> Result<String, Obstacle> {
        if self.stash != Stash::Whole {
            return Ok(String::new());
        }
        target.glance(desktop, found)?;
        self.check_untouched(desktop)?;
        // A post that reports an error may have gone out all the same.
        let posted = desktop.post(Keystroke::Copy);
        let is_certain = target.range().is_some_and(|range| range.length > 0);
        let patience = if is_certain { CERTAIN_COPY_PATIENCE } else { DOUBTFUL_COPY_PATIENCE };
        let copy = poll(clock, patience, || desktop.clipboard_version().ok().filter(|now| *now != self.version));
        let Some(version) = copy else { return Ok(posted.map(|()| String::new())?) };
        self.version = version;
        self.loan.get_or_insert_default();
        let copied = desktop.clipboard_text()?.unwrap_or_default();
        target.check_focus(desktop)?;

        // With nothing selected, a code editor copies the caret's line.
        let field_text = target.text().filter(|text| !text.trim().is_empty());
        let line = copied.strip_suffix('\n').map(|line| line.trim_end_matches('\r'));
        let is_line = field_text.zip(line).is_some_and(|(text, line)| text.lines().any(|own| own == line));
        let letters = |text: &str| text.replace(|character: char| !character.is_alphanumeric(), "");
        let is_from_elsewhere = field_text.is_some_and(|text| !letters(text).contains(&letters(&copied)));
        Ok(if !is_certain && (is_line || is_from_elsewhere) { String::new() } else { copied })
    }

    fn keep_for(&mut self, clock: &dyn Clock, time: Duration) {
        self.loan = Some(Loan { until: clock.now() + time, failed_restores: 0 });
    }

    /// A write that fails may have emptied the clipboard first.
    fn own_failed_write(&mut self, desktop: &dyn Desktop) {
        let version = (0..MOST_RESTORE_TRIES).find_map(|_| desktop.clipboard_version().ok());
        if let Some(version) = version.filter(|version| *version != self.version) {
            self.version = version;
            self.loan.get_or_insert_default();
        }
    }

    fn check_untouched(&self, desktop: &dyn Desktop) -> Result<(), Obstacle> {
        if desktop.clipboard_version()? == self.version { Ok(()) } else { Err(Obstacle::ClipboardInUse) }
    }
}
