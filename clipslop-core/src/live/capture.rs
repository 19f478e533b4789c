//! Reading the screen for a press: permission, privacy, the place, and only then the text.

use std::sync::Arc;
use std::time::Duration;

use super::{Host, Live};
use crate::accessibility::{AccessError, CALL_TIMEOUT, FocusedApp, Frame};
use crate::binding::{self, Availability};
use crate::clock::{Clock, poll};
use crate::collect::{self, Capture, Located};
use crate::config::Config;
use crate::crash::{self, guard};
use crate::deliver::{self, Target, Whereabouts, terminal};
use crate::desktop::{Desktop, ProcessKind};
use crate::home::Home;
use crate::model::Role;
use crate::pipeline::Choice;
use crate::press::{Captured, Screen};
use crate::provider::{Locality, Provider};
use crate::refusal::Refusal;
use crate::snapshot::{Field, Snapshot, WEB_AREA_ROLE, is_role};
use crate::surface::{host_of, is_browser};
use crate::text::Utf16Range;

/// How long one of our own panels or menus may take to give the keyboard up.
const OWN_PANEL_PATIENCE: Duration = Duration::from_millis(600);
/// Chrome builds its tree two seconds after it is told to.
const WAKING_TIME: Duration = Duration::from_millis(2600);
const TALLEST_CARET: f64 = 200.0;
/// A caret may stick out of its field by this many points.
const CARET_SLACK: f64 = 4.0;

impl Live {
    /// With no choice it is an insert test, which needs no model.
    pub(super) fn capture(
        &mut self,
        desktop: &dyn Desktop,
        clock: &dyn Clock,
        host: &mut dyn Host,
        choice: Option<&Choice>,
    ) -> Captured {
        let pressed_at = host.now();
        let Some((home, availability)) = guard(|| (host.home(), host.availability())) else {
            // Without the privacy lists nothing is read.
            let home = Arc::new(Home::from_files(std::iter::empty::<(&str, &str)>()));
            let screen = Screen { refusal: Some(unreadable(crash::CAUSE)), ..Screen::default() };
            return Captured { home, availability: Availability::default(), pressed_at, screen };
        };
        self.target_nodes.clear();
        self.release_nodes(desktop);
        let mut screen = Screen::default();
        let on_located = |capture: &Capture| {
            let provider = choice.and_then(|choice| provider_to_reach(&home, capture, choice, &availability));
            provider.inspect(|provider| host.cleared(provider));
        };
        let read = guard(|| self.read_screen(desktop, clock, &home, &mut screen, on_located));
        screen.refusal = read.map_or_else(|| Some(unreadable(crash::CAUSE)), Result::err);
        Captured { home, availability, pressed_at, screen }
    }

    /// Fills `screen` as far as it gets, so that a refusal is traced with its place.
    fn read_screen(
        &mut self,
        desktop: &dyn Desktop,
        clock: &dyn Clock,
        home: &Arc<Home>,
        screen: &mut Screen,
        on_located: impl FnOnce(&Capture),
    ) -> Result<(), Refusal> {
        let config = &home.config;
        let (focused, kind) = find_app(desktop, clock, home)?;
        let woken_at = self.warm.wake(desktop, clock, config, &focused, kind);
        let (mut located, deadline) = locate_once_awake(desktop, clock, config, woken_at);
        let is_in_time = || clock.now() + CALL_TIMEOUT <= deadline;
        let whereabouts = Arc::new(Whereabouts::of(&located));
        let place = &mut located.capture;
        if kind == ProcessKind::Electron && place.window_node.is_none() {
            // The climb stopped short, and anything in such an app may be on a page.
            place.snapshot.frame_urls.push(String::new());
        }
        screen.warm_hit = self.warm.backfill(place, clock.now(), config);
        (screen.snapshot, screen.ax_errors) = (place.snapshot.clone(), place.errors);
        binding::may_read(home, &place.snapshot)?;
        place.failure.clone().map_or(Ok(()), Err).map_err(unreadable)?;
        let is_readable = place.snapshot.field.as_ref().is_some_and(|field| !field.is_secure());
        let (Some(process), Some(node), true) = (place.process, place.focused_node, is_readable) else { return Ok(()) };
        on_located(place);

        let mut class_names = if is_in_page(&place.snapshot) { Err(AccessError::TimedOut) } else { Ok(Vec::new()) };
        while class_names == Err(AccessError::TimedOut) && is_in_time() && place.errors < screen.ax_errors + 2 {
            class_names = desktop.class_names(node);
            place.errors += usize::from(class_names == Err(AccessError::TimedOut));
        }
        screen.ax_errors = place.errors;
        let is_terminal = terminal::is_terminal(&place.snapshot, &class_names.map_err(unreadable)?);
        let mut capture = collect::read(desktop, clock, config, located);
        screen.ax_errors = capture.errors;
        capture.failure.clone().map_or(Ok(()), Err).map_err(unreadable)?;
        if is_terminal {
            terminal::recast(&mut capture, config);
        }

        screen.snapshot = capture.snapshot.clone();
        self.target_nodes = [node].into_iter().chain(capture.window_node).collect();
        let (home, capture) = (home.clone(), Arc::new(capture));
        let mut target =
            Target { home, capture, process, node, whereabouts, is_terminal, copied_selection: None, caret: None };
        target.caret = find_caret(desktop, &target, is_in_time);
        if target.capture.selection_is_unknown && target.selected_text().is_empty() {
            target.copied_selection = Some(self.copy_selection(desktop, clock, &target, &mut screen.snapshot)?);
        }
        screen.target = Some(target);
        Ok(())
    }

    /// The last resort, when accessibility cannot say what is selected.
    fn copy_selection(
        &mut self,
        desktop: &dyn Desktop,
        clock: &dyn Clock,
        target: &Target,
        snapshot: &mut Snapshot,
    ) -> Result<String, Refusal> {
        self.clipboard.wait_for_reader(clock).map_err(unreadable)?;
        deliver::wait_for_release(desktop, clock).map_err(unreadable)?;
        self.clipboard.save(desktop).map_err(unreadable)?;
        let copied = self.clipboard.copy_selection(desktop, clock, target, &target.capture).map_err(unreadable)?;
        if copied.is_empty() && target.range().is_some_and(|range| range.length > 0) {
            // A paste would replace text that nobody could bring back.
            return Err(unreadable("something is selected, and the app does not tell what"));
        }
        if let Some(field) = snapshot.field.as_mut().filter(|_| !copied.is_empty()) {
            field.selection.get_or_insert_default().text.clone_from(&copied);
        }
        Ok(copied)
    }
}

/// The app in front, if anything at all may be read. The app itself has not been asked yet.
pub(super) fn find_app(
    desktop: &dyn Desktop,
    clock: &dyn Clock,
    home: &Home,
) -> Result<(FocusedApp, ProcessKind), Refusal> {
    binding::may_read(home, &Snapshot::default())?;
    if let Some(steps) = desktop.missing_permission().map_err(unreadable)? {
        return Err(Refusal::NoPermission(steps));
    }
    let front = || desktop.focused_app().and_then(|focused| Ok((desktop.process_kind(focused.process)?, focused)));
    let other = poll(clock, OWN_PANEL_PATIENCE, || front().ok().filter(|(kind, _)| *kind != ProcessKind::Own));
    // A window of ours that keeps the keyboard is a place to write like any other.
    let (kind, focused) = other.map_or_else(front, Ok).map_err(unreadable)?;
    Ok((focused, kind))
}

/// Also returns the capture's deadline, which starts once there is a tree to read.
fn locate_once_awake(
    desktop: &dyn Desktop,
    clock: &dyn Clock,
    config: &Config,
    woken_at: Option<Duration>,
) -> (Located, Duration) {
    let locate = || {
        let deadline = clock.now() + Duration::from_millis(config.capture_deadline_ms as u64);
        (collect::locate(desktop, clock, config), deadline)
    };
    let is_final = |(Located { capture, .. }, _): &(Located, Duration)| {
        let field = capture.snapshot.field.as_ref();
        capture.errors > 0
            || is_in_page(&capture.snapshot)
            || field.is_some_and(Field::is_secure)
            || field.is_some_and(Field::is_editable)
    };
    let patience = woken_at.map(|at| (at + WAKING_TIME).saturating_sub(clock.now())).filter(|left| !left.is_zero());
    patience.and_then(|patience| poll(clock, patience, || Some(locate()).filter(is_final))).unwrap_or_else(locate)
}

/// The provider to open a connection to. No cloud is reached from a place that is only partly known.
fn provider_to_reach(home: &Home, place: &Capture, choice: &Choice, availability: &Availability) -> Option<Provider> {
    let snapshot = &place.snapshot;
    let preferred = choice.workflow.as_ref().and_then(|id| home.catalog.get(id)?.library.provider);
    let cleared = binding::clear_preferring(home, Role::Generation, preferred, snapshot, availability).ok()?;
    let is_web = is_in_page(snapshot) || snapshot.app.bundle_id.as_deref().is_some_and(is_browser);
    let is_known = place.window_node.is_some()
        && !snapshot.frame_urls.iter().any(String::is_empty)
        && (!is_web || snapshot.url.as_deref().and_then(host_of).is_some());
    (is_known || cleared.provider().locality() == Locality::Local).then(|| cleared.provider().clone())
}

/// The caret's box, or that of the character before it. Browsers answer with boxes that are nowhere near the field.
fn find_caret(desktop: &dyn Desktop, target: &Target, is_in_time: impl Fn() -> bool) -> Option<Frame> {
    let location = target.range()?.location;
    let is_believable = |caret: &Frame| {
        let is_within = |field: Frame| {
            (field.x - CARET_SLACK..=field.x + field.width + CARET_SLACK).contains(&caret.x)
                && (field.y - CARET_SLACK..=field.y + field.height).contains(&caret.y)
        };
        caret.height > 0.0 && caret.height <= TALLEST_CARET && target.capture.field_frame.is_some_and(is_within)
    };
    let ranges = [Utf16Range { location, length: 0 }, Utf16Range { location: location.saturating_sub(1), length: 1 }];
    let mut usable = ranges.into_iter().filter(|range| range.location >= 0 && is_in_time());
    usable.find_map(|range| desktop.range_frame(target.node, range).ok()?.filter(is_believable))
}

fn is_in_page(snapshot: &Snapshot) -> bool {
    snapshot.ancestor_roles.iter().any(|role| is_role(role, WEB_AREA_ROLE))
}

pub(super) fn unreadable(cause: impl ToString) -> Refusal {
    Refusal::Unreadable(cause.to_string())
}
