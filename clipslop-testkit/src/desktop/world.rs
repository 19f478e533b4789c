//! The state of the simulated desktop, and the record of what was done to it.

use std::collections::BTreeSet;
use std::time::Duration;

use clipslop_core::accessibility::AccessError;
use clipslop_core::desktop::{Keystroke, ProcessKind, Stash, TreeSwitch};

use super::App;

/// The process of our own panels.
pub const SHELL: usize = 0;
pub const TEXT: &str = "public.utf8-plain-text";
pub const MARKS: [&str; 2] = ["org.nspasteboard.TransientType", "org.nspasteboard.ConcealedType"];

/// Items, each with its formats and their bytes.
pub type Contents = Vec<Vec<(&'static str, Vec<u8>)>>;
type Deed = Box<dyn FnOnce(&mut World) + Send>;

#[derive(Default)]
pub struct World {
    /// By process.
    pub apps: Vec<App>,
    pub front: usize,
    pub is_permitted: bool,
    pub input_held_until: Duration,
    pub stash_quality: Stash,
    /// How long each call to the desktop takes.
    pub call_time: Duration,

    /// The name of each method that was called.
    pub calls: Vec<&'static str>,
    /// The process of each round trip.
    pub asked: Vec<usize>,
    /// The process and node of each read that asked for text.
    pub text_reads: Vec<(usize, usize)>,
    /// How many of those were of a password field with the focus in it.
    pub focused_secret_reads: usize,
    pub posted: Vec<Posted>,
    pub landings: Vec<Landing>,
    pub wakings: Vec<(usize, TreeSwitch)>,
    pub observed: Option<usize>,
    pub clipboard_version: u64,
    /// The ids that a shell would still be holding.
    pub known_nodes: BTreeSet<u64>,

    pub(super) stash: Contents,
    clipboard: Contents,
    now: Duration,
    agenda: Vec<(Duration, Deed)>,
    triggers: Vec<(&'static str, Deed)>,
    faults: Vec<(&'static str, usize, Fault)>,
}

#[derive(Debug, Clone)]
pub enum Fault {
    Error(AccessError),
    Panic,
}

/// A keystroke, and what was in front when it came.
#[derive(Debug, Clone, PartialEq)]
pub struct Posted {
    pub keystroke: Keystroke,
    pub at: Duration,
    /// How many had been made by then.
    pub round_trips: usize,
    pub process: usize,
    pub node: usize,
    pub chat: String,
    pub field_text: String,
    pub selected_text: String,
    pub range: Option<[i64; 2]>,
    pub was_last_edit_a_paste: bool,
    pub was_input_held: bool,
}

/// What an app took from the clipboard into a field.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Landing {
    pub text: String,
    /// When the keystroke came.
    pub posted_at: Duration,
}

pub fn text_item(text: &str, is_marked: bool) -> Contents {
    let marks = MARKS.into_iter().filter(|_| is_marked).map(|mark| (mark, Vec::new()));
    vec![[(TEXT, text.as_bytes().to_vec())].into_iter().chain(marks).collect()]
}

impl World {
    pub(super) fn new(app: App) -> Self {
        let shell = App { kind: ProcessKind::Own, ..App::native("com.mekedron.clipslop") };
        Self { apps: vec![shell, app], front: 1, is_permitted: true, ..Self::default() }
    }

    pub fn now(&self) -> Duration {
        self.now
    }

    /// The app that the simulation began with.
    pub fn app(&mut self) -> &mut App {
        &mut self.apps[1]
    }

    /// Brings a new app to the front, and returns its process.
    pub fn launch(&mut self, app: App) -> usize {
        self.apps.push(app);
        self.front = self.apps.len() - 1;
        self.front
    }

    pub fn advance(&mut self, duration: Duration) {
        let end = self.now + duration;
        while self.agenda.first().is_some_and(|(at, _)| *at <= end) {
            let (at, deed) = self.agenda.remove(0);
            self.now = at;
            deed(self);
        }
        self.now = end;
    }

    pub fn after(&mut self, delay: Duration, deed: impl FnOnce(&mut Self) + Send + 'static) {
        let at = self.now + delay;
        self.agenda.insert(self.agenda.partition_point(|(other, _)| *other <= at), (at, Box::new(deed)));
    }

    /// Does something just before the next call of this method.
    pub fn before(&mut self, method: &'static str, deed: impl FnOnce(&mut Self) + Send + 'static) {
        self.triggers.push((method, Box::new(deed)));
    }

    /// Fails the next calls of this method.
    pub fn fail(&mut self, method: &'static str, times: usize, fault: Fault) {
        self.faults.push((method, times, fault));
    }

    pub fn clipboard(&self) -> &Contents {
        &self.clipboard
    }

    pub fn set_clipboard(&mut self, contents: Contents) {
        self.clipboard = contents;
        self.clipboard_version += 1;
    }

    pub fn clipboard_text(&self) -> Option<String> {
        let (_, bytes) = self.clipboard.iter().flatten().find(|(format, _)| *format == TEXT)?;
        String::from_utf8(bytes.clone()).ok()
    }

    pub fn is_clipboard_marked(&self) -> bool {
        self.clipboard.iter().flatten().any(|(format, _)| MARKS.contains(format))
    }

    pub fn keystrokes(&self) -> Vec<Keystroke> {
        self.posted.iter().map(|posted| posted.keystroke).collect()
    }

    pub(super) fn begin_call(&mut self, method: &'static str) -> Option<Fault> {
        self.advance(self.call_time);
        self.calls.push(method);
        let due: Vec<_> = self.triggers.extract_if(.., |(name, _)| *name == method).collect();
        due.into_iter().for_each(|(_, deed)| deed(self));
        let (_, times, fault) = self.faults.iter_mut().find(|(name, times, _)| *name == method && *times > 0)?;
        *times -= 1;
        Some(fault.clone())
    }

    pub(super) fn note_text_read(&mut self, process: usize, index: usize) {
        self.text_reads.push((process, index));
        let app = &self.apps[process];
        self.focused_secret_reads += usize::from(app.focus() == index && app.is_secure(index));
    }

    pub fn post(&mut self, keystroke: Keystroke) {
        let (process, app) = (self.front, &self.apps[self.front]);
        let was_input_held = self.input_held_until > self.now;
        self.posted.push(Posted {
            keystroke,
            at: self.now,
            round_trips: self.asked.len(),
            process,
            node: app.focus(),
            chat: app.chat.clone(),
            field_text: app.text().to_owned(),
            range: app.tree.nodes[app.focus()].selected_range,
            selected_text: app.selected_text().to_owned(),
            was_last_edit_a_paste: app.history.last().is_some_and(|edit| edit.is_paste),
            was_input_held,
        });
        // With another key down it is another shortcut, and without the permission it goes nowhere.
        if was_input_held || !self.is_permitted || app.has_quit {
            return;
        }
        let (posted_at, queued) = (self.now, app.hung_until.saturating_sub(self.now));
        match (keystroke, app.habits.paste_delay) {
            (Keystroke::Copy, _) => self.after(queued + app.habits.copy_delay, move |world| {
                if let Some(text) = world.apps[process].copied_text() {
                    world.set_clipboard(text_item(&text, false));
                }
            }),
            (Keystroke::Undo, _) => self.after(queued, move |world| world.apps[process].undo()),
            (_, Some(delay)) => self.after(queued + delay, move |world| world.take_paste(process, posted_at)),
            (_, None) => {}
        }
    }

    fn take_paste(&mut self, process: usize, posted_at: Duration) {
        let Some(text) = self.clipboard_text() else { return };
        self.apps[process].paste(&text);
        self.landings.push(Landing { text: text.clone(), posted_at });
        let Some(delay) = self.apps[process].habits.second_read else { return };
        self.after(delay, move |world| {
            if let Some(again) = world.clipboard_text().filter(|again| *again != text) {
                world.apps[process].paste(&again);
                world.landings.push(Landing { text: again, posted_at });
            }
        });
    }
}
