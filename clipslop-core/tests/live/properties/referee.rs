//! Plays the steps, and holds what happens on the desktop against what must never happen.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use clipslop_core::accessibility::{AccessError, Attribute};
use clipslop_core::clock::Clock;
use clipslop_core::desktop::{Keystroke, Notice};
use clipslop_core::home::Home;
use clipslop_core::model::{Failure, Role};
use clipslop_core::pipeline::Choice;
use clipslop_core::press::{Action, Effect, Event, HOLD_TO_INSERT, Input, Job, Mood, Panel};
use clipslop_core::provider::Locality;
use clipslop_core::snapshot::{SECURE_ROLE, Snapshot};
use clipslop_testkit::desktop::{App, Contents, Fault, Habits, PASSWORD_FIELD, Posted, World, text_item};

use super::{Deed, Moment, Step};
use crate::rig::{BAD_REPLY, Rig, ms, rich_clipboard};

/// Two `no_cloud` pages, one with no readable address, and a `never_read` app. Their chats are named after them.
const BANKS: [usize; 2] = [2, 3];
const CLINIC: usize = 4;
const PLACES: [&str; 5] = ["shell", "office", "vault", "vault", "ward"];
const GOOD_REPLY: &str = "It's fine.";

/// Every copy that the person made or asked for, and when. None for one that failed.
type Copies = Vec<(Duration, Option<Contents>)>;

pub struct Referee {
    rig: Rig,
    habits: Habits,
    copies: Arc<Mutex<Copies>>,
    /// The field that the latest press read, and what it made of it.
    pressed: Option<((usize, usize), Snapshot)>,
    is_attempt_open: bool,
    generations: usize,
    pastes: usize,
    delivered: Vec<String>,
    /// A paste of this press has not been taken back.
    is_draft_in_field: bool,
    hold_began: Option<Duration>,
}

impl Referee {
    pub fn new(home: Arc<Home>, habits: &Habits, front: usize) -> Self {
        let rig = Rig::at_home(App::native("org.example.chat"), home);
        let mut world = rig.world();
        world.apps.extend([App::web("https://bank.example/"), App::web(""), App::native("org.clinic.app")]);
        for (app, place) in world.apps.iter_mut().zip(PLACES).skip(1) {
            app.habits = habits.clone();
            open_chat(app, &format!("{place} one"));
        }
        world.front = front;
        drop(world);
        Self {
            rig,
            habits: habits.clone(),
            copies: Arc::new(Mutex::new(vec![(Duration::ZERO, Some(rich_clipboard()))])),
            pressed: None,
            is_attempt_open: false,
            generations: 0,
            pastes: 0,
            delivered: Vec::new(),
            is_draft_in_field: false,
            hold_began: None,
        }
    }

    pub fn play(&mut self, step: Step) {
        match step {
            Step::Onward(number) => self.go_on(number),
            Step::Input(input) => self.input(input),
            Step::StaleAnswer(_) if self.rig.calls.is_empty() => {}
            Step::StaleAnswer(number) => self.answer(number % self.rig.calls.len(), number),
            Step::Wait(milliseconds) => self.wait(milliseconds),
            Step::Person(deed, moment) => self.schedule(deed, moment),
            Step::Fail(method, times) => self.rig.world().fail(method, times, Fault::Error(AccessError::TimedOut)),
        }
    }

    /// Returns the outcomes.
    pub fn finish(mut self) -> Vec<String> {
        for _ in 0..2 {
            while self.run_job() {}
            self.input(Input::Escape);
        }
        while self.run_job() {}
        assert!(self.rig.press.is_idle(), "the machine is wedged");
        assert!(!self.is_attempt_open, "an attempt has no trace");
        self.wait(60_000);
        assert_eq!(self.rig.live.deadline(), None, "work is left for an idle engine");

        let (world, copies) = (self.rig.world(), self.copies.lock().unwrap());
        if let Some((_, Some(latest))) = copies.last() {
            assert_eq!(world.clipboard(), latest, "the clipboard was lost");
        }
        for landing in &world.landings {
            let is_ours = self.delivered.contains(&landing.text);
            let copied = Some(text_item(&landing.text, false));
            let is_newer = copies.iter().any(|(at, contents)| *at >= landing.posted_at && *contents == copied);
            assert!(is_ours || is_newer, "the old clipboard landed: {landing:?}");
        }
        assert_eq!(world.focused_secret_reads, 0, "a focused password was read");
        assert!(!world.asked.contains(&CLINIC), "a never_read app was asked");
        let mut preconnects = self.rig.host.preconnects.iter();
        assert!(preconnects.all(|it| it.provider == "Local" || !BANKS.contains(&it.front)), "a cloud was reached");
        self.rig.outcomes()
    }

    fn go_on(&mut self, number: usize) {
        if self.run_job() {
            return;
        }
        match self.rig.press.view().panel {
            Panel::Hidden => self.input(Input::Press(Choice::default())),
            Panel::Chips(chips) if chips.planner.is_none() || number.is_multiple_of(2) => {
                self.input(Input::PickChip(0))
            }
            Panel::Toast(toast) if toast.mood != Mood::Working => {
                match toast.buttons[if number.is_multiple_of(2) { 0 } else { number / 2 % toast.buttons.len() }].action
                {
                    Action::InsertAnyway => {
                        self.input(Input::HoldBegan);
                        self.wait(if number.is_multiple_of(3) { 300 } else { 600 });
                        self.input(Input::HoldReleased);
                    }
                    action => self.input(Input::Act(action)),
                }
            }
            _ => self.answer(self.rig.calls.len() - 1, number),
        }
    }

    fn answer(&mut self, call: usize, number: usize) {
        let text = match self.rig.calls[call].1.role() {
            Role::Planner => "reply",
            _ if number.is_multiple_of(4) => BAD_REPLY,
            _ => GOOD_REPLY,
        };
        self.handle(self.rig.answer_to(call, text, (number % 15 == 1).then_some(Failure::Incomplete)), false);
    }

    fn input(&mut self, input: Input) {
        let now = self.rig.desktop.now();
        match input {
            Input::HoldBegan => _ = self.hold_began.get_or_insert(now),
            Input::HoldAbandoned => self.hold_began = None,
            _ => {}
        }
        let released = self.hold_began.take_if(|_| input == Input::HoldReleased);
        self.handle(Event::Input(input), released.is_some_and(|began| now - began >= HOLD_TO_INSERT));
    }

    fn wait(&mut self, milliseconds: u64) {
        let end = self.rig.desktop.now() + ms(milliseconds);
        while self.rig.sleep_to_deadline(end) {
            self.handle(Event::Tick, false);
        }
    }

    fn handle(&mut self, event: Event, ends_hold: bool) {
        let effects = self.rig.press.handle(event, &self.rig.desktop);
        for effect in &effects {
            match effect {
                Effect::Screen(Job::Capture(_, choice)) => {
                    assert!(!self.is_attempt_open, "an attempt has no trace");
                    (self.is_attempt_open, self.pastes, self.is_draft_in_field) = (choice.is_some(), 0, false);
                }
                Effect::Screen(Job::Deliver(_, _, text)) => {
                    assert!(ends_hold || !text.contains("synergy"), "a held draft went out without a hold");
                    assert!(!self.is_draft_in_field, "a draft went out beside one that was not undone");
                    self.delivered.push(text.clone());
                }
                Effect::Call(_, request) => {
                    self.is_attempt_open = true;
                    self.generations += usize::from(request.role() == Role::Generation);
                    assert!(self.generations <= 1, "a second generation in one attempt");
                    let prompt = &request.prompt().user;
                    assert!(!prompt.contains("hunter2"), "a password was sent");
                    let is_bank = self.pressed.as_ref().is_some_and(|((process, _), _)| BANKS.contains(process));
                    let is_local = request.provider().locality() == Locality::Local && request.must_stay_local();
                    assert!(is_local || !(is_bank || prompt.contains("vault")), "no_cloud text went to a cloud");
                }
                Effect::Record(_) => {
                    assert!(self.is_attempt_open, "a second trace for one attempt");
                    (self.is_attempt_open, self.generations, self.pastes) = (false, 0, 0);
                }
                _ => {}
            }
        }
        self.rig.take(effects);
    }

    fn run_job(&mut self) -> bool {
        let Some(job) = self.rig.jobs.pop_front() else { return false };
        let copy = if let Job::Copy { text, is_marked, .. } = &job { Some(text_item(text, *is_marked)) } else { None };
        let (started, earlier_posts, earlier_reads) = {
            let world = self.rig.world();
            (world.now(), world.posted.len(), world.text_reads.len())
        };
        let event = self.rig.run(job);
        let (now, posts) = (self.rig.desktop.now(), self.rig.world().posted[earlier_posts..].to_vec());
        match &event {
            Some(Event::Captured(_, captured)) => {
                let snapshot = captured.screen.snapshot.clone();
                assert!(!format!("{snapshot:?}").contains("hunter2"), "a password was kept");
                self.pressed = self.rig.world().text_reads.get(earlier_reads).map(|field| (*field, snapshot));
                // Our own panel and a waking tree may each be waited for before the deadline starts.
                let may_copy = !self.habits.hidden.is_empty();
                assert!(may_copy || now - started <= ms(600 + 350 + 2600 + 1600), "the capture overran");
            }
            Some(Event::Undone(_, Ok(_))) => self.is_draft_in_field = false,
            Some(Event::Copied(_, result)) => self.copies.lock().unwrap().push((now, copy.filter(|_| result.is_ok()))),
            _ => {}
        }
        posts.iter().for_each(|posted| self.judge(posted));
        event.into_iter().for_each(|event| self.handle(event, false));
        if let Some(undo) = posts.iter().find(|posted| posted.keystroke == Keystroke::Undo) {
            let earlier = &self.pressed.as_ref().unwrap().1.field.as_ref().unwrap().value;
            let is_offered = self.rig.press.recent().any(|draft| draft.earlier_text == *earlier);
            let is_back = self.rig.world().apps[undo.process].tree.nodes[undo.node].value.as_ref() == Some(earlier);
            assert!(is_back || is_offered || self.habits.undo == Habits::default().undo, "an undo lost text");
        }
        true
    }

    fn judge(&mut self, posted: &Posted) {
        assert!(!posted.was_input_held, "a shortcut joined held keys");
        let (place, snapshot) = self.pressed.as_ref().expect("a keystroke without a press");
        assert_eq!((posted.process, posted.node), *place, "a keystroke went to another field");
        if posted.keystroke == Keystroke::Copy {
            return;
        }
        let seen = &snapshot.surrounding.before;
        assert!(seen.is_empty() || seen.contains(&posted.chat), "a keystroke went to another chat");
        if posted.keystroke == Keystroke::Undo {
            return assert!(posted.was_last_edit_a_paste, "the person's own edit was undone");
        }
        (self.pastes, self.is_draft_in_field) = (self.pastes + 1, true);
        assert!(self.pastes <= 1, "a second paste in one attempt");
        let field = snapshot.field.as_ref().unwrap();
        let is_value_hidden = self.habits.hidden.contains(&Attribute::Value);
        assert!(is_value_hidden || posted.field_text == field.value, "a paste went into changed text");
        let range = field.selection.as_ref().and_then(|selection| selection.range());
        assert!(range.is_none_or(|it| posted.range == Some([it.location, it.length])), "the selection had moved");
        let offered = &self.rig.press.recent().next().unwrap().earlier_text;
        assert!(offered.contains(&posted.selected_text), "a paste replaced text that cannot be had back");
    }

    fn schedule(&mut self, deed: Deed, moment: Moment) {
        // Nobody can tell the person's copy from the app's answer to ours, nor see a change within a write.
        let is_unknowable = match (deed, moment) {
            (_, Moment::After(0)) => false,
            (Deed::Copy | Deed::Select | Deed::MoveCaret, _) if !self.habits.hidden.is_empty() => true,
            (Deed::Copy | Deed::SwitchChat, Moment::Before("write_clipboard")) => true,
            _ => false,
        };
        let copies = self.copies.clone();
        let act = move |world: &mut World| perform(deed, world, &mut copies.lock().unwrap());
        match moment {
            _ if is_unknowable => {}
            Moment::After(delay) => self.rig.world().after(ms(delay), act),
            Moment::Before(method) => self.rig.world().before(method, act),
        }
        // A person is slower than any app that reads at once.
        self.wait(1);
        if let Deed::SwitchApp(_) | Deed::Focus(_) = deed {
            self.rig.notice(Notice::FocusChanged);
        }
    }
}

fn perform(deed: Deed, world: &mut World, copies: &mut Copies) {
    let (now, front) = (world.now(), world.front);
    let app = &mut world.apps[front];
    match deed {
        Deed::Type if app.focus() != PASSWORD_FIELD => app.type_text(&format!("word{} ", now.as_millis())),
        Deed::Type => {}
        Deed::Select => app.select_bytes(0..app.text().find(' ').unwrap_or(0)),
        Deed::MoveCaret => app.select_bytes(0..0),
        Deed::Focus(node) => app.set_focus(node),
        Deed::Conceal => app.field().role = Some(SECURE_ROLE.to_owned()),
        Deed::SwitchApp(process) => world.front = process,
        Deed::SwitchChat => {
            open_chat(app, &format!("{} {}", PLACES[front], if app.chat.ends_with("one") { "two" } else { "one" }))
        }
        Deed::Receive => app.receive(&format!("More for {}", app.chat)),
        Deed::Copy => {
            let contents = text_item(&format!("copy {}", copies.len()), false);
            copies.push((now, Some(contents.clone())));
            world.set_clipboard(contents);
        }
        Deed::HoldKeys(milliseconds) => world.input_held_until = now + ms(milliseconds),
        Deed::Hang(milliseconds) => app.hung_until = now + ms(milliseconds),
        Deed::Quit => app.has_quit = true,
    }
}

fn open_chat(app: &mut App, name: &str) {
    app.open_chat(name, &[format!("Hello from {name}")]);
}
