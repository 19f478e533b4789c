//! Between presses: following the front app, waking its tree and noting where its focus is. No text is read.

use std::collections::HashMap;
use std::time::Duration;

use crate::accessibility::{AccessError, FocusedApp, NodeId};
use crate::clock::Clock;
use crate::collect::{self, Capture};
use crate::config::Config;
use crate::desktop::{Desktop, Notice, ProcessKind, TreeSwitch};
use crate::home::Home;
use crate::surface::is_browser;

/// Browsers whose tree is always there, as starts of bundle ids.
const WEBKIT_BROWSERS: [&str; 3] = ["com.apple.safari", "com.duckduckgo.", "com.kagi."];
const GECKO_BROWSERS: [&str; 2] = ["org.mozilla.", "app.zen-browser."];
/// A title that never stops changing puts a look off by at most this many debounces.
const MOST_DEBOUNCES: u32 = 5;
/// A press waits behind a look, so a look is given little.
const LOOK_DEADLINE_MS: usize = 400;
const LOOK_CALLS: usize = 120;

#[derive(Debug, Default)]
pub struct Warm {
    /// When the first notice since the last look came, and when the next look is due.
    pending: Option<(Duration, Duration)>,
    observed: Option<u64>,
    context: Option<(Duration, Capture)>,
    /// By process. The bundle id tells a reused process id from its last owner.
    woken: HashMap<u64, (Option<String>, Duration)>,
}

impl Warm {
    pub fn notice(&mut self, notice: Notice, now: Duration, config: &Config) {
        match notice {
            Notice::Quit { process } => {
                self.woken.remove(&process);
                self.observed.take_if(|observed| *observed == process);
                self.context.take_if(|(_, known)| known.process == Some(process));
                return;
            }
            // The same composer may be in another chat by now.
            Notice::FocusChanged => self.context = None,
            Notice::Activated => {}
        }
        let debounce = Duration::from_millis(config.observer_debounce_ms as u64);
        let first = self.pending.map_or(now, |(first, _)| first);
        self.pending = Some((first, (now + debounce).min(first + debounce * MOST_DEBOUNCES)));
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.pending.map(|(_, due)| due)
    }

    /// Looks at the front app if that is due.
    pub fn tick(&mut self, desktop: &dyn Desktop, clock: &dyn Clock, home: &Home) {
        if self.pending.take_if(|(_, due)| *due <= clock.now()).is_some() && self.look(desktop, clock, home).is_err() {
            self.context = None;
        }
    }

    /// Tells a browser or an Electron app to build its tree, and returns when that was. It is told only once, because
    /// each telling starts its wait again.
    pub(crate) fn wake(
        &mut self,
        desktop: &dyn Desktop,
        clock: &dyn Clock,
        config: &Config,
        focused: &FocusedApp,
        kind: ProcessKind,
    ) -> Option<Duration> {
        let FocusedApp { app, process } = focused;
        if let Some((_, at)) = self.woken.get(process).filter(|(bundle_id, _)| *bundle_id == app.bundle_id) {
            return Some(*at);
        }
        if config.no_wake.has_app(app) || config.never_read.has_app(app) {
            return None;
        }
        let id = app.bundle_id.as_deref().unwrap_or_default().to_lowercase();
        let is_among = |starts: &[&str]| starts.iter().any(|start| id.starts_with(start));
        let switch = match kind {
            ProcessKind::Electron => TreeSwitch::Electron,
            _ if !is_browser(&id) || is_among(&WEBKIT_BROWSERS) => return None,
            _ if is_among(&GECKO_BROWSERS) => TreeSwitch::Gecko,
            _ => TreeSwitch::Chromium,
        };
        // Apps report errors for switches that work.
        if desktop.wake_tree(*process, switch) == Err(AccessError::NotPermitted) {
            return None;
        }
        self.woken.insert(*process, (app.bundle_id.clone(), clock.now()));
        Some(clock.now())
    }

    /// Fills in the title and address that a press failed to read, and says whether this field was known.
    pub(crate) fn backfill(&self, capture: &mut Capture, now: Duration, config: &Config) -> bool {
        let lifetime = Duration::from_secs(config.warm_context_ttl_seconds as u64);
        let is_usable = |(at, known): &&(Duration, Capture)| {
            config.warm_observer_enabled == 1
                && now.saturating_sub(*at) <= lifetime
                && known.focused_node.is_some()
                && (known.process, known.focused_node) == (capture.process, capture.focused_node)
        };
        let Some((_, Capture { snapshot: known, .. })) = self.context.as_ref().filter(is_usable) else { return false };
        let snapshot = &mut capture.snapshot;
        snapshot.window_title = snapshot.window_title.take().or_else(|| known.window_title.clone());
        if snapshot.url.is_none() && known.url.is_some() {
            snapshot.url.clone_from(&known.url);
            snapshot.frame_urls.extend_from_slice(&known.frame_urls);
            // The page may have changed since, so for the privacy lists its address is still unknown.
            snapshot.frame_urls.push(String::new());
        }
        true
    }

    pub(crate) fn node(&self) -> Option<NodeId> {
        self.context.as_ref()?.1.focused_node
    }

    fn look(&mut self, desktop: &dyn Desktop, clock: &dyn Clock, home: &Home) -> Result<(), AccessError> {
        let config = &home.config;
        if config.warm_observer_enabled == 0 || home.never_read_fault().is_some() {
            return self.stand_down(desktop);
        }
        let focused = desktop.focused_app()?;
        let kind = desktop.process_kind(focused.process)?;
        // One of our panels has the keyboard, and the press will go back to where it was.
        if kind == ProcessKind::Own {
            return Ok(());
        }
        if config.never_read.has_app(&focused.app) || desktop.missing_permission()?.is_some() {
            return self.stand_down(desktop);
        }
        self.wake(desktop, clock, config, &focused, kind);
        if self.observed != Some(focused.process) {
            self.observed = None;
            desktop.observe(Some(focused.process))?;
            self.observed = Some(focused.process);
        }
        let limits = Config { capture_deadline_ms: LOOK_DEADLINE_MS, ax_call_budget: LOOK_CALLS, ..config.clone() };
        self.context = Some((clock.now(), collect::locate(desktop, clock, &limits).capture));
        Ok(())
    }

    fn stand_down(&mut self, desktop: &dyn Desktop) -> Result<(), AccessError> {
        self.context = None;
        self.observed.take().map_or(Ok(()), |_| desktop.observe(None))
    }
}
