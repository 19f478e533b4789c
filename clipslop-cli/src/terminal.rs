//! What is drawn on stderr while a person waits or chooses.

use std::io::{self, IsTerminal, Write, stderr, stdin};
use std::time::Duration;

use clipslop_core::press::{Chips, Input, ToastView};
use clipslop_core::text::{one_line, printable};
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::style::Stylize;
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};
use indicatif::{ProgressBar, ProgressStyle};

use crate::output::say;

const HINT_MARK: &str = "> ";

pub fn has_person() -> bool {
    stdin().is_terminal() && stderr().is_terminal()
}

/// The chips as a numbered list above a hint field. Dropping it wipes it and gives the terminal back.
pub struct ChipPanel {
    chips: Chips,
    hint: String,
    lines_above: u16,
}

impl ChipPanel {
    pub fn open(chips: Chips) -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let mut panel = Self { chips, hint: String::new(), lines_above: 0 };
        execute!(stderr(), event::EnableBracketedPaste)?;
        panel.draw()?;
        Ok(panel)
    }

    pub fn update(&mut self, chips: Chips) -> io::Result<()> {
        self.chips = chips;
        self.draw()
    }

    /// What the person does within `wait`, if anything.
    pub fn poll(&mut self, wait: Duration) -> io::Result<Option<Input>> {
        if !event::poll(wait)? {
            return Ok(None);
        }
        let input = match event::read()? {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.on_key(key),
            Event::Paste(text) => {
                self.hint.push_str(&one_line(&printable(&text)));
                Input::Engaged(true)
            }
            _ => return Ok(None),
        };
        self.draw()?;
        Ok(Some(input))
    }

    fn on_key(&mut self, key: KeyEvent) -> Input {
        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Esc, _) | (KeyCode::Char('c' | 'd'), true) => return Input::Escape,
            (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => return Input::Submit(self.hint.clone()),
            (KeyCode::Backspace, _) => _ = self.hint.pop(),
            (KeyCode::Char('u'), true) => self.hint.clear(),
            (KeyCode::Char(character), false) => {
                let number = character.to_digit(10).map(|digit| digit as usize);
                match number.filter(|number| self.hint.is_empty() && (1..=self.chips.chips.len()).contains(number)) {
                    Some(number) => return Input::PickChip(number - 1),
                    None => self.hint.push(character),
                }
            }
            _ => {}
        }
        Input::Engaged(true)
    }

    fn draw(&mut self) -> io::Result<()> {
        // A line that wrapped would throw off the count of lines to wipe.
        let width = line_width();
        let fit =
            |text: &str| console::truncate_str(&one_line(&printable(text)), width.saturating_sub(4), "…").into_owned();
        let Chips { chips, notes, planner, footer, hint_placeholder } = &self.chips;
        let mut lines: Vec<String> = notes.iter().map(|note| fit(note).yellow().to_string()).collect();
        let row = |(index, summary): (usize, &str)| format!(" {} {}", (index + 1).to_string().bold(), fit(summary));
        lines.extend(chips.iter().map(|chip| chip.summary.as_str()).enumerate().map(row));
        lines.push(fit(planner.as_ref().map_or(footer, |progress| &progress.label)).dim().to_string());
        let hint = end_of(&self.hint, width.saturating_sub(HINT_MARK.len()));
        let column = HINT_MARK.len() + console::measure_text_width(hint);
        let field = if hint.is_empty() { fit(hint_placeholder).dim().to_string() } else { hint.to_owned() };

        let mut screen = self.wipe()?;
        write!(screen, "{}\r\n{HINT_MARK}{field}", lines.join("\r\n"))?;
        queue!(screen, cursor::MoveToColumn(column as u16))?;
        self.lines_above = lines.len() as u16;
        stderr().write_all(&screen)
    }

    fn wipe(&self) -> io::Result<Vec<u8>> {
        let mut screen = Vec::new();
        if self.lines_above > 0 {
            queue!(screen, cursor::MoveToPreviousLine(self.lines_above), Clear(ClearType::FromCursorDown))?;
        }
        Ok(screen)
    }
}

impl Drop for ChipPanel {
    fn drop(&mut self) {
        let _ = self.wipe().and_then(|screen| stderr().write_all(&screen));
        let _ = execute!(stderr(), event::DisableBracketedPaste);
        let _ = terminal::disable_raw_mode();
    }
}

/// A spinner with the end of what the model has written so far. Dropping it wipes it.
pub struct Preview(ProgressBar);

impl Preview {
    pub fn open() -> Self {
        let bar = ProgressBar::new_spinner().with_style(style("{spinner} {prefix:.bold} {wide_msg:.dim}"));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Self(bar)
    }

    pub fn update(&self, toast: &ToastView) {
        if !self.0.is_hidden() {
            let title = one_line(&printable(&toast.title));
            let room = line_width().saturating_sub(console::measure_text_width(&title) + 3);
            self.0.set_message(end_of(&one_line(&printable(&toast.text)), room).to_owned());
            self.0.set_prefix(title);
        }
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

/// A progress bar that appears with the first byte.
pub struct Download<'a> {
    model: &'a str,
    bar: Option<ProgressBar>,
}

impl<'a> Download<'a> {
    pub fn of(model: &'a str) -> Self {
        Self { model, bar: None }
    }

    pub fn show(&mut self, done: u64, total: u64) {
        let bar = self.bar.get_or_insert_with(|| {
            say(&format!("Downloading {}. This happens once.", self.model));
            ProgressBar::new(total).with_style(style("{wide_bar} {bytes} of {total_bytes}, {eta} left"))
        });
        bar.set_length(total);
        bar.set_position(done);
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
}

fn line_width() -> usize {
    usize::from(console::Term::stderr().size().1).saturating_sub(1)
}

/// As much of the end of `text` as fits in `columns`.
fn end_of(text: &str, columns: usize) -> &str {
    let mut used = 0;
    let fitting = text.char_indices().rev().take_while(|(_, character)| {
        used += console::measure_text_width(character.encode_utf8(&mut [0; 4]));
        used <= columns
    });
    &text[fitting.last().map_or(text.len(), |(at, _)| at)..]
}
