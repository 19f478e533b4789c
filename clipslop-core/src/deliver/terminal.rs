//! Terminals. Their value is the screen and not a draft, and a line break pasted into one is Enter.

use crate::collect::Capture;
use crate::config::Config;
use crate::snapshot::{Selection, Snapshot, Surrounding, is_role};

/// Starts of app ids, in lower case.
const TERMINALS: [&str; 19] = [
    "alacritty",
    "co.zeit.hyper",
    "com.apple.terminal",
    "com.github.wez.wezterm",
    "com.googlecode.iterm2",
    "com.mitchellh.ghostty",
    "com.raphaelamorim.rio",
    "com.termius",
    "dev.commandline.waveterm",
    "dev.warp.",
    "io.alacritty",
    "net.kovidgoyal.kitty",
    "org.alacritty",
    "org.gnome.console",
    "org.gnome.ptyxis",
    "org.gnome.terminal",
    "org.kde.konsole",
    "org.tabby",
    "org.wezfurlong.wezterm",
];

/// Whether the focus is on a terminal's screen, in an app of its own or inside an editor or a page.
pub fn is_terminal(snapshot: &Snapshot, class_names: &[String]) -> bool {
    let roles = || snapshot.field.iter().flat_map(|field| [&field.role, &field.subrole]).flatten();
    let has_role = |wanted: &str| roles().any(|role| is_role(role, wanted));
    let id = snapshot.app.bundle_id.as_deref().unwrap_or_default().to_lowercase();
    has_role("AXTerminal")
        || class_names.iter().any(|name| name.starts_with("xterm"))
        || (TERMINALS.iter().any(|terminal| id.starts_with(terminal)) && !has_role("AXSearchField"))
}

/// Makes the screen the surroundings of an empty field. A selection in it cannot be replaced, so it is not editable.
pub fn recast(capture: &mut Capture, config: &Config) {
    let Some(field) = capture.snapshot.field.as_mut().filter(|field| !field.is_secure()) else { return };
    let selection = field.selection.take().filter(|selection| !selection.text.trim().is_empty());
    field.selection = selection.map(|selection| Selection { location: None, ..selection });
    (field.value, field.editable) = (String::new(), Some(field.selection.is_none()));
    let screen = capture.reported_value.as_deref().unwrap_or_default().trim_end();
    let start = screen.char_indices().rev().nth(config.surrounding_max_chars - 1).map_or(0, |(at, _)| at);
    capture.snapshot.surrounding = Surrounding { before: screen[start..].to_owned(), after: String::new() };
    // There the copy shortcut may interrupt the running program.
    (capture.selection_is_unknown, capture.value_offset) = (false, 0);
}

/// The line that the person types on.
pub fn prompt_line(screen: &str) -> &str {
    screen.trim_end().lines().next_back().unwrap_or_default()
}

/// Whether pasting `text` can only add text. Escape bytes are refused everywhere, since not every terminal is known.
pub fn is_inert(text: &str, is_terminal: bool) -> bool {
    text.chars().all(|character| match character {
        '\n' | '\r' | '\t' | '\u{2028}' | '\u{2029}' => !is_terminal,
        _ => !character.is_control(),
    })
}
