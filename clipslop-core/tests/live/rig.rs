//! The machine and its jobs on a simulated desktop, with the test as the person and the model.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock, MutexGuard};
use std::time::Duration;

use clipslop_core::attempt::Attempt;
use clipslop_core::binding::Availability;
use clipslop_core::clock::Clock;
use clipslop_core::desktop::{Keystroke, Notice};
use clipslop_core::home::Home;
use clipslop_core::live::{Host, Live};
use clipslop_core::model::{Answer, Failure, ModelRequest, Usage};
use clipslop_core::pipeline::Choice;
use clipslop_core::press::{Action, Chips, Effect, Event, Input, Job, Panel, Press, Ticket, ToastView};
use clipslop_core::provider::{Id, Provider};
use clipslop_core::seeds;
use clipslop_core::snapshot::Snapshot;
use clipslop_core::trace::Trace;
use clipslop_testkit::desktop::{App, Contents, Simulation, TEXT, World};

pub const REPLY: &str = "Yes, see you there.";
/// Breaks the home's one constraint.
pub const BAD_REPLY: &str = "Yes, synergy.";
/// An app that has a card of its own, so that an empty field needs no chips.
pub const SLACK: &str = "com.tinyspeck.slackmacgap";
pub const MESSAGES: [&str; 2] = ["Did you get the slides?", "Are you coming to the review?"];
pub const PROVIDERS: &str = "providers:
  - id: 11111111-1111-1111-1111-111111111111\n    name: Cloud\n    type: anthropic
  - id: 22222222-2222-2222-2222-222222222222\n    name: Local\n    type: ollama\n";

pub fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// A seeded home with these files on top.
pub fn home(files: &[(&str, &str)]) -> Arc<Home> {
    let own = [("providers.yaml", PROVIDERS), ("core/constraints.md", "- never say: \"synergy\"\n")];
    Arc::new(Home::from_files(seeds::FILES.iter().chain(seeds::CARDS).chain(&own).chain(files).copied()))
}

pub fn with_chat(mut app: App) -> App {
    app.open_chat("Priya", &MESSAGES);
    app
}

pub fn slack() -> App {
    with_chat(App::native(SLACK))
}

/// An empty field here gets chips.
pub fn messenger() -> App {
    with_chat(App::native("org.example.chat"))
}

pub fn drafting(text: &str) -> App {
    let mut app = slack();
    app.type_text(text);
    app
}

/// "Hi. we meets on friday at the office. Bye." with its middle selected.
pub fn selecting() -> App {
    let mut app = drafting(&format!("Hi. {SELECTED} Bye."));
    app.select(SELECTED);
    app
}
pub const SELECTED: &str = "we meets on friday at the office.";

pub fn rich_clipboard() -> Contents {
    vec![vec![(TEXT, b"my own words".to_vec()), ("public.png", vec![137, 80, 78, 71])]]
}

pub struct Rig {
    pub desktop: Simulation,
    pub press: Press,
    pub live: Live,
    pub host: TestHost,
    pub jobs: VecDeque<Job>,
    pub calls: Vec<(Ticket, ModelRequest)>,
    pub cancelled: Vec<Ticket>,
    pub attempts: Vec<Attempt>,
}

pub struct TestHost {
    pub home: Arc<Home>,
    pub preconnects: Vec<Preconnect>,
    pub panics_once: bool,
    desktop: Simulation,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Preconnect {
    pub provider: String,
    pub front: usize,
    pub text_reads: usize,
}

impl Host for TestHost {
    fn home(&mut self) -> Arc<Home> {
        assert!(!std::mem::take(&mut self.panics_once), "this home panics");
        self.home.clone()
    }

    fn availability(&self) -> Availability {
        Availability::default()
    }

    fn now(&self) -> jiff::Timestamp {
        jiff::Timestamp::UNIX_EPOCH + self.desktop.now()
    }

    fn cleared(&mut self, provider: &Provider) {
        let world = self.desktop.world();
        let (front, text_reads) = (world.front, world.text_reads.len());
        self.preconnects.push(Preconnect { provider: provider.name.clone(), front, text_reads });
    }
}

impl Rig {
    pub fn new(app: App) -> Self {
        static HOME: LazyLock<Arc<Home>> = LazyLock::new(|| home(&[]));
        Self::at_home(app, HOME.clone())
    }

    pub fn configured(app: App, config: &str) -> Self {
        Self::at_home(app, home(&[("config.yaml", config)]))
    }

    pub fn at_home(app: App, home: Arc<Home>) -> Self {
        let desktop = Simulation::new(app);
        desktop.world().set_clipboard(rich_clipboard());
        Self {
            host: TestHost { home, preconnects: Vec::new(), panics_once: false, desktop: desktop.clone() },
            desktop,
            press: Press::default(),
            live: Live::default(),
            jobs: VecDeque::new(),
            calls: Vec::new(),
            cancelled: Vec::new(),
            attempts: Vec::new(),
        }
    }

    /// A press whose model is writing.
    pub fn generating(app: App) -> Self {
        let mut rig = Self::new(app);
        rig.hotkey();
        if let Panel::Chips(_) = rig.press.view().panel {
            rig.input(Input::PickChip(0));
        }
        rig
    }

    /// A press whose model has answered.
    pub fn answered(app: App, text: &str) -> Self {
        let mut rig = Self::generating(app);
        rig.answer(text);
        rig
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.desktop.world()
    }

    /// Leaves any screen jobs in the queue.
    pub fn handle(&mut self, event: Event) {
        let effects = self.press.handle(event, &self.desktop);
        self.take(effects);
    }

    pub fn take(&mut self, effects: Vec<Effect>) {
        for effect in effects {
            match effect {
                Effect::Screen(job) => self.jobs.push_back(job),
                Effect::Call(ticket, request) => self.calls.push((ticket, *request)),
                Effect::CancelCall(ticket) => self.cancelled.push(ticket),
                Effect::Record(attempt) => self.attempts.push(*attempt),
            }
        }
    }

    pub fn run(&mut self, job: Job) -> Option<Event> {
        self.live.run(job, &self.desktop, &self.desktop, &mut self.host)
    }

    pub fn run_jobs(&mut self) {
        while let Some(job) = self.jobs.pop_front() {
            self.run(job).into_iter().for_each(|event| self.handle(event));
        }
    }

    pub fn input(&mut self, input: Input) {
        self.handle(Event::Input(input));
        self.run_jobs();
    }

    pub fn hotkey(&mut self) {
        self.input(Input::Press(Choice::default()));
    }

    pub fn act(&mut self, action: Action) {
        self.input(Input::Act(action));
    }

    pub fn hold(&mut self, milliseconds: u64) {
        self.input(Input::HoldBegan);
        self.wait(milliseconds);
        self.input(Input::HoldReleased);
    }

    pub fn notice(&mut self, notice: Notice) {
        self.live.notice(notice, self.desktop.now(), &self.host.home.config);
    }

    pub fn answer_to(&self, call: usize, text: &str, failure: Option<Failure>) -> Event {
        let (ticket, request) = &self.calls[call];
        let (provider, text) = (request.provider().clone(), text.to_owned());
        Event::Answered(
            *ticket,
            Box::new(Answer { provider, text, usage: Usage::default(), failure, passed_over: vec![] }),
        )
    }

    /// Answers the latest call.
    pub fn answer(&mut self, text: &str) {
        self.handle(self.answer_to(self.calls.len() - 1, text, None));
        self.run_jobs();
    }

    /// Lets time pass, and keeps every deadline on the way.
    pub fn wait(&mut self, milliseconds: u64) {
        let end = self.desktop.now() + ms(milliseconds);
        while self.sleep_to_deadline(end) {
            self.handle(Event::Tick);
        }
    }

    /// False once it is `end`. Otherwise the machine is owed a tick.
    pub fn sleep_to_deadline(&mut self, end: Duration) -> bool {
        let deadline = self.press.deadline().into_iter().chain(self.live.deadline()).min().filter(|at| *at <= end);
        self.desktop.sleep(deadline.unwrap_or(end).saturating_sub(self.desktop.now()));
        self.live.tick(&self.desktop, &self.desktop, &mut self.host);
        deadline.is_some()
    }

    pub fn toast(&self) -> ToastView {
        match self.press.view().panel {
            Panel::Toast(toast) => toast,
            other => panic!("expected a toast, found {other:?}"),
        }
    }

    pub fn chips(&self) -> Chips {
        match self.press.view().panel {
            Panel::Chips(chips) => chips,
            other => panic!("expected chips, found {other:?}"),
        }
    }

    pub fn actions(&self) -> Vec<Action> {
        self.toast().buttons.iter().map(|button| button.action).collect()
    }

    pub fn text(&self) -> String {
        self.world().app().text().to_owned()
    }

    pub fn keystrokes(&self) -> Vec<Keystroke> {
        self.world().keystrokes()
    }

    pub fn prompt(&self) -> &str {
        &self.calls.last().expect("a model should have been called").1.prompt().user
    }

    /// Closes whatever is open, and returns the last trace.
    pub fn close(&mut self) -> Trace {
        self.input(Input::Escape);
        Trace::of(self.attempts.last().expect("an attempt should have ended"), Id(uuid::Uuid::nil()))
    }

    pub fn outcomes(&self) -> Vec<String> {
        self.attempts.iter().map(|attempt| attempt.outcome.to_string()).collect()
    }

    /// What a press reads now.
    pub fn snapshot(&mut self) -> Snapshot {
        self.hotkey();
        self.close();
        self.attempts.last().unwrap().plan.situation.snapshot.clone()
    }
}
