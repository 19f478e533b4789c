//! Reads the focused field and the conversation around it, in two steps: [`locate`] learns where the user is without
//! reading their text, and [`read`] takes the text. A hung or vanishing app gives a partial capture, never an error.

mod field;
mod fit;
mod gather;
mod layout;
mod leaf;
mod lines;
mod outward;
mod piece;
mod reader;
mod role;
mod sieve;
mod words;

use std::time::Duration;

use self::reader::Reader;
pub(crate) use self::role::is_secret;
use crate::accessibility::{AccessError, Accessibility, Attribute, CALL_TIMEOUT, Frame, Node, NodeId};
use crate::clock::Clock;
use crate::config::Config;
use crate::recording::Recording;
use crate::snapshot::{Field, Snapshot, WEB_AREA_ROLE};
use crate::surface::is_browser;

/// Far deeper than any real page; it ends a climb through an app that invents parents.
const MOST_ANCESTORS: usize = 256;

/// Everything about a node but its value and selection.
pub(crate) const WITHOUT_TEXT: &[Attribute] = {
    use Attribute::{Children, Description, Editable, Frame, Parent, Placeholder, Role, Subrole, Title, Url};
    &[Role, Subrole, Title, Description, Placeholder, Url, Editable, Frame, Parent, Children]
};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Capture {
    pub snapshot: Snapshot,
    /// Round trips to the app.
    pub calls: usize,
    /// Calls that timed out.
    pub errors: usize,
    /// Why the app, the focus or the field's text could not be read.
    pub failure: Option<AccessError>,
    pub process: Option<u64>,
    pub focused_node: Option<NodeId>,
    pub window_node: Option<NodeId>,
    pub field_frame: Option<Frame>,
    /// The field's whole value as the app gave it, for comparing before and after a paste. The snapshot's may be a
    /// window of it, empty where this is a placeholder, or pieced together from a web area that has no value.
    pub reported_value: Option<String>,
    /// Where the snapshot's value starts in `reported_value`, in UTF-16 code units.
    pub value_offset: i64,
    /// The app reported a range without its text, or nothing at all, so only a copy can tell what is selected.
    pub selection_is_unknown: bool,
}

/// Where the user is. Its snapshot holds what the privacy lists judge, and no value or surroundings.
#[derive(Debug, Clone)]
pub struct Located {
    pub capture: Capture,
    /// From the focused node up to its window.
    path: Vec<Step>,
    last_call_at: Duration,
}

#[derive(Debug, Clone)]
struct Step {
    id: NodeId,
    node: Node,
}

pub fn collect_recording(recording: &Recording, config: &Config) -> Capture {
    collect(recording, &StoppedClock, config)
}

pub fn collect(accessibility: &dyn Accessibility, clock: &dyn Clock, config: &Config) -> Capture {
    read(accessibility, clock, config, locate(accessibility, clock, config))
}

/// Finds the app, the focused node and every page around it. The capture's deadline runs from here.
pub fn locate(accessibility: &dyn Accessibility, clock: &dyn Clock, config: &Config) -> Located {
    let allowed = Duration::from_millis(config.capture_deadline_ms as u64);
    let last_call_at = clock.now() + allowed - CALL_TIMEOUT.min(allowed / 2);
    let mut reader = Reader::new(accessibility, clock, last_call_at, config.ax_call_budget);
    let mut located = Located { capture: Capture::default(), path: Vec::new(), last_call_at };
    located.capture.failure = located.find_focus(accessibility, &mut reader, config).err();
    reader.report(&mut located.capture);
    if config.never_read.find(&located.capture.snapshot).is_some() {
        located.capture.snapshot.window_title = None;
    }
    located
}

/// Reads the value, the selection and the surroundings, unless the field is secure or under `never_read`.
pub fn read(accessibility: &dyn Accessibility, clock: &dyn Clock, config: &Config, located: Located) -> Capture {
    let Located { mut capture, path, last_call_at } = located;
    let Some(focus) = path.first().filter(|_| config.never_read.find(&capture.snapshot).is_none()) else {
        return capture;
    };
    let mut budget = config.ax_call_budget.saturating_sub(capture.calls);
    if path.iter().any(|step| step.node.is(WEB_AREA_ROLE)) {
        budget = budget.max(config.web_call_budget);
    }
    let mut reader = Reader::new(accessibility, clock, last_call_at, budget);
    match reader.insist(|app| app.read(focus.id, field::TEXT)) {
        // The node can have been reused since it was located.
        Ok(node) if is_secret(&node) => capture.snapshot.field = Some(secure_field(node)),
        Ok(node) => {
            field::take_text(&mut capture, &focus.node, node, config);
            outward::read_surroundings(&mut capture, &path, &mut reader, config);
        }
        // A field whose text is unknown must not pass for an empty one.
        Err(error) => (capture.failure, capture.snapshot.field) = (Some(error), None),
    }
    reader.report(&mut capture);
    capture
}

impl Located {
    /// The focused node without its text. None for a secure one.
    pub(crate) fn focus(&self) -> Option<&Node> {
        self.path.first().map(|step| &step.node)
    }

    pub(crate) fn path(&self) -> impl Iterator<Item = NodeId> {
        self.path.iter().map(|step| step.id)
    }

    fn find_focus(
        &mut self,
        accessibility: &dyn Accessibility,
        reader: &mut Reader,
        config: &Config,
    ) -> Result<(), AccessError> {
        let capture = &mut self.capture;
        let focused = accessibility.focused_app()?;
        (capture.snapshot.app, capture.process) = (focused.app, Some(focused.process));
        if config.never_read.has_app(&capture.snapshot.app) {
            return Ok(());
        }
        let Some(id) = reader.insist(|app| app.focused_node(focused.process))? else { return Ok(()) };
        let node = reader.insist(|app| app.read(id, WITHOUT_TEXT))?;
        capture.focused_node = Some(id);
        if is_secret(&node) {
            capture.snapshot.field = Some(secure_field(node));
            return Ok(());
        }
        capture.field_frame = node.frame;
        let (role, subrole) = (node.role.clone(), node.subrole.clone());
        capture.snapshot.field = Some(Field { role, subrole, editable: node.editable, ..Field::default() });
        self.path.push(Step { id, node });
        self.climb(reader);
        Ok(())
    }

    fn climb(&mut self, reader: &mut Reader) {
        let is_top = |step: &&Step| step.node.is_any(&["AXWindow", "AXApplication"]);
        while let Some(id) = self.path.last().filter(|step| !is_top(step)).and_then(|step| step.node.parent) {
            if self.path.len() > MOST_ANCESTORS || self.path().any(|known| known == id) {
                break;
            }
            let Ok(node) = reader.insist(|app| app.read(id, WITHOUT_TEXT)) else { break };
            self.path.push(Step { id, node });
        }

        let snapshot = &mut self.capture.snapshot;
        let top = self.path.last().filter(is_top);
        if let Some(window) = top.filter(|step| step.node.is("AXWindow")) {
            self.capture.window_node = Some(window.id);
            snapshot.window_title.clone_from(&window.node.title);
        }
        snapshot.ancestor_roles = self.path.iter().filter_map(|step| step.node.role.clone()).collect();
        let pages = self.path.iter().filter(|step| step.node.is(WEB_AREA_ROLE));
        snapshot.frame_urls = pages.map(|step| step.node.url.clone().unwrap_or_default()).collect();
        let outermost = snapshot.frame_urls.pop();
        if top.is_none() && (outermost.is_some() || is_in_browser(snapshot)) {
            snapshot.frame_urls.push(String::new());
        }
        snapshot.url = outermost.filter(|url| !url.is_empty());
    }
}

/// Whether `node` is a frame, within the page of `snapshot`, that must not be read.
pub(crate) fn is_never_read_frame(node: &Node, snapshot: &Snapshot, config: &Config) -> bool {
    node.is(WEB_AREA_ROLE) && {
        let frame_urls = vec![node.url.clone().unwrap_or_default()];
        config.never_read.find(&Snapshot { url: snapshot.url.clone(), frame_urls, ..Snapshot::default() }).is_some()
    }
}

fn is_in_browser(snapshot: &Snapshot) -> bool {
    snapshot.app.bundle_id.as_deref().is_some_and(is_browser)
}

fn secure_field(node: Node) -> Field {
    Field { role: node.role, subrole: node.subrole, secure: true, ..Field::default() }
}

/// A recording answers at once, so only the call budgets bound its walk.
struct StoppedClock;

impl Clock for StoppedClock {
    fn now(&self) -> Duration {
        Duration::ZERO
    }

    fn sleep(&self, _duration: Duration) {}
}
