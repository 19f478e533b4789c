//! A simulated app: a recorded tree whose focused field can be edited, with the habits that real apps have.

use std::iter::successors;
use std::ops::Range;
use std::time::Duration;

use clipslop_core::accessibility::{AccessError, Accessibility, Attribute, Frame, Node};
use clipslop_core::desktop::ProcessKind;
use clipslop_core::recording::{RecordedNode, Recording};
use clipslop_core::snapshot::{self, SECURE_ROLE};
use clipslop_core::text::Utf16Range;

// The nodes of the trees that `App::native` and `App::web` build.
const WINDOW: usize = 0;
const PAGE: usize = 1;
const HEADER: usize = 2;
const LOG: usize = 3;
const STATUS: usize = 4;
pub const COMPOSER: usize = 5;
pub const OTHER_FIELD: usize = 6;
pub const PASSWORD_FIELD: usize = 7;

#[derive(Debug, Clone)]
pub struct App {
    pub tree: Recording,
    pub kind: ProcessKind,
    pub habits: Habits,
    /// The name of the open chat.
    pub chat: String,
    /// When it has a tree to show. None until it is woken.
    pub tree_from: Option<Duration>,
    pub hung_until: Duration,
    pub has_quit: bool,
    pub history: Vec<Edit>,
}

#[derive(Debug, Clone)]
pub struct Edit {
    node: usize,
    earlier_text: String,
    pub is_paste: bool,
}

#[derive(Debug, Clone)]
pub struct Habits {
    /// How long after the keystroke it reads the clipboard. None: it ignores pastes.
    pub paste_delay: Option<Duration>,
    /// How long after that it reads again, and takes what is there if it differs.
    pub second_read: Option<Duration>,
    pub copy_delay: Duration,
    pub curls_quotes: bool,
    /// With nothing selected, a copy takes the caret's line.
    pub copies_line: bool,
    pub undo: UndoHabit,
    /// The attributes that the focused field does not answer.
    pub hidden: Vec<Attribute>,
    pub class_names: Vec<String>,
    /// Its answers for the box of a caret and of a character.
    pub range_frames: [Option<Frame>; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UndoHabit {
    LastEdit,
    Nothing,
    /// Empties the field, as when typing and pasting count as one edit.
    Everything,
}

impl Default for Habits {
    fn default() -> Self {
        Self {
            paste_delay: Some(Duration::ZERO),
            second_read: None,
            copy_delay: Duration::ZERO,
            curls_quotes: false,
            copies_line: false,
            undo: UndoHabit::LastEdit,
            hidden: Vec::new(),
            class_names: Vec::new(),
            range_frames: [None; 2],
        }
    }
}

impl App {
    pub fn of(tree: Recording) -> Self {
        Self {
            tree,
            kind: ProcessKind::Other,
            habits: Habits::default(),
            chat: String::new(),
            tree_from: Some(Duration::ZERO),
            hung_until: Duration::ZERO,
            has_quit: false,
            history: Vec::new(),
        }
    }

    /// A chat window with nothing in it, and the focus in its composer.
    pub fn native(bundle_id: &str) -> Self {
        let app = snapshot::App { name: Some("Chat".to_owned()), bundle_id: Some(bundle_id.to_owned()) };
        let mut chat = Self::of(Recording { app, source: None, focused: Some(COMPOSER as i64), nodes: Vec::new() });
        chat.add(None, "AXWindow", None).title = Some("Chat".to_owned());
        chat.add(Some(WINDOW), "AXGroup", None);
        chat.add(Some(PAGE), "AXStaticText", Some(""));
        chat.add(Some(PAGE), "AXGroup", None).subrole = Some("AXApplicationLog".to_owned());
        chat.add(Some(PAGE), "AXStaticText", Some(""));
        for (role, value) in [("AXTextArea", ""), ("AXTextArea", ""), (SECURE_ROLE, "hunter2")] {
            let field = chat.add(Some(PAGE), role, Some(value));
            (field.editable, field.selected_range) = (Some(true), Some([0, 0]));
        }
        chat.tree.nodes[COMPOSER].frame = Some([100.0, 600.0, 500.0, 60.0].into());
        chat
    }

    /// The same as a page in Chrome.
    pub fn web(url: &str) -> Self {
        let mut chat = Self::native("com.google.Chrome");
        chat.tree.nodes[PAGE].role = Some("AXWebArea".to_owned());
        chat.set_url(Some(url));
        chat
    }

    /// Shows another chat above the same composer. The title and the address stay as they are.
    pub fn open_chat(&mut self, name: &str, messages: &[impl AsRef<str>]) {
        name.clone_into(&mut self.chat);
        self.tree.nodes[HEADER].value = Some(name.to_owned());
        self.tree.nodes[LOG].children.clear();
        messages.iter().for_each(|message| self.receive(message.as_ref()));
    }

    pub fn receive(&mut self, message: &str) {
        let row = self.tree.nodes.len();
        self.add(Some(LOG), "AXGroup", None);
        self.add(Some(row), "AXStaticText", Some(message));
    }

    /// The line between the messages and the composer.
    pub fn set_status(&mut self, status: &str) {
        self.tree.nodes[STATUS].value = Some(status.to_owned());
    }

    pub fn set_title(&mut self, title: Option<&str>) {
        self.tree.nodes[WINDOW].title = title.map(str::to_owned);
    }

    pub fn set_url(&mut self, url: Option<&str>) {
        self.tree.nodes[PAGE].url = url.map(str::to_owned);
    }

    pub fn focus(&self) -> usize {
        self.tree.focused.unwrap_or_default() as usize
    }

    pub fn set_focus(&mut self, node: usize) {
        self.tree.focused = Some(node as i64);
    }

    /// The focused node.
    pub fn field(&mut self) -> &mut RecordedNode {
        let focus = self.focus();
        &mut self.tree.nodes[focus]
    }

    pub fn text(&self) -> &str {
        self.tree.nodes[self.edited()].value.as_deref().unwrap_or_default()
    }

    /// The node that typing changes. In a mail body that is one web area, it is the first text below it.
    fn edited(&self) -> usize {
        let nodes = &self.tree.nodes;
        let mut firsts = successors(Some(self.focus()), |node| nodes[*node].children.first().map(|it| *it as usize));
        let text = firsts.find(|node| nodes[*node].value.as_ref().is_some_and(|value| !value.is_empty()));
        text.filter(|_| nodes[self.focus()].role.as_deref() == Some("AXWebArea")).unwrap_or(self.focus())
    }

    /// Types over the selection.
    pub fn type_text(&mut self, typed: &str) {
        self.edit(typed, false);
    }

    fn edit(&mut self, typed: &str, is_paste: bool) {
        let (node, mut text, selected) = (self.edited(), self.text().to_owned(), self.selected_bytes());
        self.history.push(Edit { node, earlier_text: text.clone(), is_paste });
        text.replace_range(selected.clone(), typed);
        self.tree.nodes[node].value = Some(text);
        self.select_bytes(selected.start + typed.len()..selected.start + typed.len());
    }

    /// Selects the first place where `part` stands.
    pub fn select(&mut self, part: &str) {
        let start = self.text().find(part).expect("the field should hold the text to select");
        self.select_bytes(start..start + part.len());
    }

    pub fn select_bytes(&mut self, bytes: Range<usize>) {
        let (node, range) = (self.edited(), Utf16Range::of(self.text(), bytes));
        self.tree.nodes[node].selected_range = Some([range.location, range.length]);
    }

    pub fn selected_text(&self) -> &str {
        &self.text()[self.selected_bytes()]
    }

    pub(super) fn is_secure(&self, index: usize) -> bool {
        self.tree.nodes[index].role.as_deref() == Some(SECURE_ROLE)
    }

    pub(super) fn read(&self, index: usize, attributes: &[Attribute]) -> Result<Node, AccessError> {
        if index != self.focus() {
            return self.tree.read(index as u64, attributes);
        }
        let answered: Vec<_> = attributes.iter().copied().filter(|it| !self.habits.hidden.contains(it)).collect();
        let mut node = self.tree.read(index as u64, &answered)?;
        node.selected_text = answered.contains(&Attribute::SelectedText).then(|| self.selected_text().to_owned());
        Ok(node)
    }

    pub(super) fn paste(&mut self, text: &str) {
        let curled = self.habits.curls_quotes.then(|| text.replace('\'', "’").replace('"', "”"));
        self.edit(curled.as_deref().unwrap_or(text), true);
    }

    pub(super) fn copied_text(&self) -> Option<String> {
        let (before, after) = self.text().split_at(self.selected_bytes().start);
        match self.selected_text() {
            "" if self.habits.copies_line => {
                Some(format!("{}{}\n", before.rsplit('\n').next()?, after.split('\n').next()?))
            }
            "" => None,
            selected => Some(selected.to_owned()),
        }
    }

    /// As in many apps, the caret ends up at the end and the selection is not brought back.
    pub(super) fn undo(&mut self) {
        let earlier = match self.habits.undo {
            UndoHabit::LastEdit => self.history.pop().map(|edit| (edit.node, edit.earlier_text)),
            UndoHabit::Everything => Some((self.edited(), String::new())),
            UndoHabit::Nothing => None,
        };
        if let Some((index, text)) = earlier {
            let node = &mut self.tree.nodes[index];
            (node.selected_range, node.value) = (Some([text.encode_utf16().count() as i64, 0]), Some(text));
        }
    }

    fn selected_bytes(&self) -> Range<usize> {
        let [location, length] = self.tree.nodes[self.edited()].selected_range.unwrap_or([i64::MAX, 0]);
        Utf16Range { location, length }.bytes_in(self.text())
    }

    fn add(&mut self, parent: Option<usize>, role: &str, value: Option<&str>) -> &mut RecordedNode {
        let index = self.tree.nodes.len();
        if let Some(parent) = parent {
            self.tree.nodes[parent].children.push(index as i64);
        }
        let (role, value, parent) = (Some(role.to_owned()), value.map(str::to_owned), parent.map(|it| it as i64));
        self.tree.nodes.push(RecordedNode { role, value, parent, ..RecordedNode::default() });
        &mut self.tree.nodes[index]
    }
}
