//! `press`: the same machine as the live button, with the terminal as its panel.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use anyhow::bail;
use clipslop_core::api::{PressReport, Status};
use clipslop_core::attempt::Attempt;
use clipslop_core::pipeline::{self, Choice, Next};
use clipslop_core::press::{Input, Mood, Panel, View};
use clipslop_runtime::disk::DiskError;
use clipslop_runtime::engine::{Engine, Listener, Source};

use crate::arguments::Press;
use crate::context::{Context, read_screen};
use crate::output::{Exit, say, say_notes, table};
use crate::terminal::{self, ChipPanel, Preview};

const KEY_POLL: Duration = Duration::from_millis(20);

pub fn run(mut context: Context, Press { screen, chips }: Press) -> anyhow::Result<Exit> {
    let home = context.store.home();
    let snapshot = read_screen(&screen.input, &home)?.snapshot;
    let choice = Choice { force_chips: chips, ..screen.choice() };
    let can_ask = terminal::has_person() && !context.output.is_json;

    // The engine never downloads, so a model that this press will need is fetched first.
    let plan = pipeline::plan(&home, &snapshot, &choice, &context.models.availability(screen.model.clone()));
    if let Some(provider) = plan.provider().filter(|_| can_ask || matches!(plan.next, Next::Generate(_))) {
        context.fetch(provider).inspect_err(|_| say_notes(&plan.notes))?;
    }

    let (sender, updates) = channel();
    let interrupts = sender.clone();
    ctrlc::set_handler(move || drop(interrupts.send(Update::Interrupted)))?;
    let Context { store, models, output } = context;
    let engine = Engine::start(store, models, Source::Recorded(snapshot.into()), screen.model, Relay(sender))?;
    engine.send(Input::Press(choice));
    let report = follow(&engine, &updates, can_ask)?;
    drop(engine);

    say_notes(&report.notes);
    match (&report.text, report.outcome) {
        (Some(text), _) => output.draft(&report, text, &report.warnings)?,
        (None, status) => {
            say(&format!("clipslop: {}", report.message.as_deref().unwrap_or_default()));
            if status == Status::Chips && !can_ask {
                let rows = report.chips.iter().map(|chip| [format!("  --workflow {}", chip.id), chip.summary.clone()]);
                say(&table(&rows.collect::<Vec<_>>()));
            }
            output.result(&report, String::new)?;
        }
    }
    Ok(report.outcome.into())
}

enum Update {
    Panel(Panel),
    Ended(Box<PressReport>),
    LogFailed(String),
    Interrupted,
}

struct Relay(Sender<Update>);

impl Listener for Relay {
    fn render(&mut self, view: &View) {
        let _ = self.0.send(Update::Panel(view.panel.clone()));
    }

    fn recorded(&mut self, attempt: &Attempt) {
        let _ = self.0.send(Update::Ended(PressReport::of(attempt).into()));
    }

    fn log_failed(&mut self, error: &DiskError) {
        let _ = self.0.send(Update::LogFailed(format!("the log could not be written: {error}")));
    }
}

/// Draws each panel until the attempt ends. One that waits for a person who is not there is closed.
fn follow(engine: &Engine, updates: &Receiver<Update>, can_ask: bool) -> anyhow::Result<PressReport> {
    let (mut chip_panel, mut preview, mut log_notes) = (None::<ChipPanel>, None::<Preview>, Vec::new());
    loop {
        let update = match &mut chip_panel {
            Some(panel) => {
                if let Some(input) = panel.poll(KEY_POLL)? {
                    engine.send(input);
                }
                updates.recv_timeout(Duration::ZERO)
            }
            None => updates.recv().map_err(RecvTimeoutError::from),
        };
        match update {
            Ok(Update::Panel(Panel::Chips(chips))) => match &mut chip_panel {
                Some(panel) => panel.update(chips)?,
                None if can_ask => chip_panel = Some(ChipPanel::open(chips)?),
                None if chips.planner.is_none() => engine.send(Input::Escape),
                None => {}
            },
            Ok(Update::Panel(Panel::Toast(toast))) if toast.mood == Mood::Working => {
                chip_panel = None;
                preview.get_or_insert_with(Preview::open).update(&toast);
            }
            Ok(Update::Panel(Panel::Toast(_)) | Update::Interrupted) => engine.send(Input::Escape),
            Ok(Update::Panel(Panel::Hidden)) | Err(RecvTimeoutError::Timeout) => {}
            Ok(Update::LogFailed(note)) => log_notes.push(note),
            Ok(Update::Ended(mut report)) => {
                report.notes.append(&mut log_notes);
                return Ok(*report);
            }
            Err(RecvTimeoutError::Disconnected) => bail!("the engine stopped"),
        }
    }
}
