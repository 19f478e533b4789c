//! `config.yaml`: limits, switches and the two privacy lists.

use std::ops::RangeInclusive;

use crate::frontmatter::{self, Entry, Value};
use crate::problem::{Report, Severity};
use crate::surface::SurfaceList;
use crate::text::{closest, normalize_lines};

pub const NO_CLOUD: &str = "no_cloud";
pub const NEVER_READ: &str = "never_read";
pub const NO_WAKE: &str = "no_wake";
/// These editors take a woken tree for a screen reader, and change how they behave.
const DEFAULT_NO_WAKE: [&str; 4] = ["vscode", "vscodium", "cursor", "windsurf"];

/// A whole-number setting.
pub struct NumberKey {
    pub name: &'static str,
    pub default: usize,
    pub range: RangeInclusive<usize>,
    field: fn(&mut Config) -> &mut usize,
}

macro_rules! config {
    ($($name:ident = $default:literal in $range:expr,)*) => {
        #[derive(Debug, Clone, PartialEq, Eq)]
        pub struct Config {
            $(pub $name: usize,)*
            /// Where text may go only to a local model.
            pub no_cloud: SurfaceList,
            /// Where nothing is read at all.
            pub never_read: SurfaceList,
            /// Browsers and Electron apps that are not told to build their accessibility tree.
            pub no_wake: SurfaceList,
        }

        impl Default for Config {
            fn default() -> Self {
                let (no_cloud, never_read, mut no_wake) = <(SurfaceList, SurfaceList, SurfaceList)>::default();
                for app in DEFAULT_NO_WAKE {
                    no_wake.add(app);
                }
                Self { $($name: $default,)* no_cloud, never_read, no_wake }
            }
        }

        pub const NUMBER_KEYS: &[NumberKey] = &[$(
            NumberKey { name: stringify!($name), default: $default, range: $range, field: |config| &mut config.$name },
        )*];
    };
}

config! {
    capture_deadline_ms = 1600 in 300..=10_000,
    ax_call_budget = 350 in 50..=5000,
    web_call_budget = 900 in 50..=10_000,
    max_gather_depth = 6 in 1..=50,
    max_web_depth = 30 in 5..=100,
    max_siblings_per_level = 16 in 2..=200,
    max_web_children_per_node = 60 in 5..=500,
    surrounding_max_chars = 6000 in 500..=50_000,
    web_before_keep_chars = 4500 in 200..=40_000,
    web_after_keep_chars = 1000 in 0..=20_000,
    field_value_max_chars = 50_000 in 1000..=500_000,
    toast_dismiss_seconds = 8 in 2..=120,
    output_max_chars_default = 1200 in 100..=100_000,
    warm_observer_enabled = 1 in 0..=1,
    warm_context_ttl_seconds = 30 in 5..=300,
    observer_debounce_ms = 200 in 50..=2000,
    planner_timeout_ms = 900 in 0..=5000,
    debug_log_enabled = 0 in 0..=1,
}

impl Config {
    /// Whatever could hide a privacy entry is an error. Any other fault is a warning, and the key keeps its default.
    pub fn parse(text: &str, report: &mut Report) -> Self {
        let entries = frontmatter::read_yaml(text, report);
        let mut config = Self::default();
        for entry in &entries {
            match (entry.key.as_str(), NUMBER_KEYS.iter().find(|key| key.name == entry.key)) {
                (NO_CLOUD, _) => read_surfaces(entry, &mut config.no_cloud, Severity::Error, report),
                (NEVER_READ, _) => read_surfaces(entry, &mut config.never_read, Severity::Error, report),
                (NO_WAKE, _) => {
                    config.no_wake = SurfaceList::default();
                    read_surfaces(entry, &mut config.no_wake, Severity::Warning, report);
                }
                (_, Some(key)) => *(key.field)(&mut config) = read_number(entry, key, report),
                (_, None) => report_unknown(entry, report),
            }
        }
        config
    }
}

/// Whether a line of this text may have been meant as a `never_read` list with something in it.
pub fn mentions_never_read(text: &str) -> bool {
    let text = normalize_lines(text);
    let lines: Vec<&str> = text.lines().map(|line| line.split('#').next().unwrap_or_default()).collect();
    lines.iter().enumerate().any(|(index, line)| {
        let (key, rest) = line.split_once([':', '=', '[']).unwrap_or((line, ""));
        let starts_afresh =
            |next: &&str| next.trim() == "---" || (next.starts_with(char::is_alphabetic) && next.contains(':'));
        let is_empty = || {
            rest.trim() == "[]"
                && lines[index + 1..].iter().find(|next| !next.trim().is_empty()).is_none_or(starts_afresh)
        };
        let first_word = key.split_whitespace().next().unwrap_or_default();
        [key, first_word].iter().any(|word| closest(word, [NEVER_READ]).is_some()) && !is_empty()
    })
}

fn read_number(entry: &Entry, key: &NumberKey, report: &mut Report) -> usize {
    let (least, most) = (*key.range.start(), *key.range.end());
    let as_switch = |cause: String| if most == 1 { entry.boolean().map(i64::from) } else { Err(cause) };
    match entry.integer().or_else(as_switch) {
        Ok(number) => {
            let clamped = usize::try_from(number).unwrap_or(0).clamp(least, most);
            if clamped as i64 != number {
                report.warning(entry.line, format!("`{}` runs from {least} to {most}; using {clamped}", key.name));
            }
            clamped
        }
        Err(cause) => {
            report.add(severity_of_stray(entry), entry.line, format!("{cause}; using {}", key.default));
            key.default
        }
    }
}

/// `severity` is that of a name that cannot be used. A value that is no list may have swallowed a privacy key.
fn read_surfaces(entry: &Entry, list: &mut SurfaceList, severity: Severity, report: &mut Report) {
    let items = entry.list().unwrap_or_else(|cause| {
        report.error(entry.line, cause);
        Vec::new()
    });
    let is_separator = |character: char| character.is_whitespace() || ",;，、".contains(character);
    let is_wrapping = |character: char| "\"'“”„‘’«»`[]".contains(character) || character.is_control();
    for name in items.iter().flat_map(|item| item.split(is_separator)).map(|name| name.trim_matches(is_wrapping)) {
        if !matches!(name, "" | "~" | "-") && !list.add(name) {
            report.add(severity, entry.line, format!("`{name}` in `{}` is neither an app id nor a site", entry.key));
        }
    }
}

fn report_unknown(entry: &Entry, report: &mut Report) {
    let known: Vec<&str> = NUMBER_KEYS.iter().map(|key| key.name).chain([NO_CLOUD, NEVER_READ, NO_WAKE]).collect();
    let names_privacy = closest(&entry.key, [NO_CLOUD, NEVER_READ]).is_some()
        || ["cloud", "never"].iter().any(|word| entry.key.contains(word));
    let severity = if names_privacy { Severity::Error } else { severity_of_stray(entry) };
    report.add(severity, entry.line, entry.unknown(&known));
}

/// Only the privacy keys take lists or sites, so one that turns up elsewhere has probably lost its key.
fn severity_of_stray(entry: &Entry) -> Severity {
    let is_site = |word: &str| word.rsplit_once('.').is_some_and(|(_, last)| last.starts_with(char::is_alphabetic));
    match &entry.value {
        Value::List(items) if !items.is_empty() => Severity::Error,
        Value::Map(_) => Severity::Error,
        Value::Text(text) if text.split_whitespace().any(is_site) => Severity::Error,
        _ => Severity::Warning,
    }
}
