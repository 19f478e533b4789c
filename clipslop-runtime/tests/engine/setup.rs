//! An engine in a home of its own, in a process that cannot reach the system keychain.

use std::sync::Once;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};
use std::{fs, thread};

use camino::Utf8Path;
use clipslop_core::pipeline::Choice;
use clipslop_core::press::{Input, Mood, Panel, ToastView, View};
use clipslop_core::recording::Recording;
use clipslop_core::refusal::Refusal;
use clipslop_core::trace::Trace;
use clipslop_runtime::engine::{Engine, Listener, Source};
use clipslop_runtime::locations::Locations;
use clipslop_runtime::models::Models;
use clipslop_runtime::store::Store;
use clipslop_testkit::Server;
use clipslop_testkit::desktop::{App, Contents, Simulation};
use tempfile::TempDir;

pub const REPLY: &str = "Yes, see you there.";
pub const QUESTION: &str = "Are you coming to the review?";
/// Only a test that has failed waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub fn image() -> Contents {
    vec![vec![("public.png", vec![137, 80, 78, 71])]]
}

/// An empty field here needs no chips.
pub fn slack() -> Simulation {
    desktop(App::native("com.tinyspeck.slackmacgap"))
}

pub fn desktop(mut app: App) -> Simulation {
    app.open_chat("Priya", &[QUESTION]);
    let desktop = Simulation::new(app);
    desktop.world().set_clipboard(image());
    desktop
}

pub struct Running {
    pub engine: Engine,
    pub recordings: Receiver<Result<Recording, Refusal>>,
    #[cfg(feature = "builtin")]
    pub models: Models,
    views: Receiver<View>,
    home: TempDir,
}

struct Relay {
    views: Sender<View>,
    recordings: Sender<Result<Recording, Refusal>>,
    panics: bool,
}

impl Listener for Relay {
    fn render(&mut self, view: &View) {
        let _ = self.views.send(view.clone());
        assert!(!self.panics, "this listener panics");
    }

    fn window_recorded(&mut self, recording: Result<Recording, Refusal>) {
        let _ = self.recordings.send(recording);
    }
}

impl Running {
    pub fn live(desktop: &Simulation, server: &Server, files: &[(&str, &str)]) -> Self {
        Self::start(Source::Live(Box::new(desktop.clone())), server, files, false)
    }

    /// The server counts as a cloud.
    pub fn start(source: Source, server: &Server, files: &[(&str, &str)], listener_panics: bool) -> Self {
        static KEYCHAIN: Once = Once::new();
        KEYCHAIN.call_once(|| keyring_core::set_default_store(keyring_core::mock::Store::new().unwrap()));
        let home = tempfile::tempdir().unwrap();
        let locations = Locations::within(Utf8Path::from_path(home.path()).unwrap());
        let (models, store) = (Models::new(locations.cache.clone()), Store::open(locations).unwrap());
        let provider = format!(
            "providers:\n  - id: 11111111-1111-1111-1111-111111111111\n    name: Test\n    type: openAICompatible\n    \
             model: writer\n    locality: cloud\n    base_url: \"{}\"\n",
            server.url()
        );
        for (path, text) in [("providers.yaml", provider.as_str())].iter().chain(files) {
            fs::write(home.path().join(path), text).unwrap();
        }
        let ((view_sender, views), (recording_sender, recordings)) = (channel(), channel());
        let relay = Relay { views: view_sender, recordings: recording_sender, panics: listener_panics };
        Self {
            #[cfg(feature = "builtin")]
            models: models.clone(),
            engine: Engine::start(store, models, source, None, relay).unwrap(),
            recordings,
            views,
            home,
        }
    }

    pub fn hotkey(&self) {
        self.engine.send(Input::Press(Choice::default()));
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::write(self.home.path().join(path), text).unwrap();
    }

    pub fn next<T>(&self, wanted: impl Fn(Panel) -> Option<T>) -> T {
        loop {
            if let Some(found) = wanted(self.views.recv_timeout(PATIENCE).expect("the panel never came").panel) {
                return found;
            }
        }
    }

    /// The next toast that is not work in progress.
    pub fn result(&self) -> ToastView {
        self.next(|panel| match panel {
            Panel::Toast(toast) if toast.mood != Mood::Working => Some(toast),
            _ => None,
        })
    }

    /// Stops the engine, and returns the traces on disk.
    pub fn stop(self) -> Vec<Trace> {
        drop(self.engine);
        let logs = fs::read_dir(self.home.path().join("logs")).into_iter().flatten().map(|entry| entry.unwrap().path());
        let mut files: Vec<_> =
            logs.filter(|path| path.file_name().unwrap().to_string_lossy().starts_with("traces")).collect();
        files.sort();
        let lines: String = files.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn outcomes(self) -> Vec<String> {
        self.stop().into_iter().map(|trace| trace.outcome).collect()
    }
}

pub fn until(holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "the awaited event never came");
        thread::yield_now();
    }
}
