//! The files of a home, parsed: a map of path to text in, settings and their problems out.

use std::collections::BTreeMap;

use crate::config::{self, Config};
use crate::constraints::Constraints;
use crate::pinned::{self, Pinned};
use crate::problem::{Problem, Report, Unreadable};
use crate::provider::roles::{self, Roles};
use crate::provider::{self, Provider};
use crate::seeds;
use crate::text::{normalize_lines, without_comments};
use crate::workflow::Catalog;

pub const CONFIG: &str = "config.yaml";
pub const PROVIDERS: &str = "providers.yaml";
pub const ROLES: &str = "roles.yaml";
pub const SYSTEM_PROMPT: &str = "system-prompt.md";
pub const WORKFLOWS: &str = "workflows";

/// Easy slips for the three files above. What they hold would be ignored, so each is an error.
const MISNAMED: [&str; 3] = ["config.yml", "providers.yml", "roles.yml"];

/// Every file that is read, the cards aside.
pub fn fixed_files() -> impl Iterator<Item = &'static str> {
    [CONFIG, PROVIDERS, ROLES, SYSTEM_PROMPT].into_iter().chain(pinned::FILES).chain(MISNAMED)
}

/// Each file's text by its path within the home, written with `/`.
pub type Files = BTreeMap<String, Result<String, Unreadable>>;

#[derive(Debug, Clone)]
pub struct Home {
    pub config: Config,
    pub providers: Vec<Provider>,
    pub roles: Roles,
    pub system_prompt: String,
    pub pinned: Pinned,
    pub constraints: Constraints,
    pub catalog: Catalog,
    pub problems: Vec<Problem>,
    never_read_fault: Option<Problem>,
}

impl Home {
    pub fn from_files<Path: Into<String>, Text: Into<String>>(files: impl IntoIterator<Item = (Path, Text)>) -> Self {
        Self::parse(&files.into_iter().map(|(path, text)| (path.into(), Ok(text.into()))).collect())
    }

    /// A missing file gives its defaults.
    pub fn parse(files: &Files) -> Self {
        let mut problems = Vec::new();
        let config = parse_file(files, CONFIG, &mut problems, Config::parse);
        for path in MISNAMED.into_iter().filter(|path| files.contains_key(*path)) {
            let cause = format!("this file is not read; move its settings to {}", path.replace(".yml", ".yaml"));
            problems.push(Unreadable { line: None, cause }.located(path));
        }
        let may_hide_never_read = |problem: &&Problem| {
            let file = files.get(&problem.path).filter(|_| problem.is_error() && problem.path.starts_with("config."));
            file.is_some_and(|file| file.as_deref().ok().is_none_or(config::mentions_never_read))
        };
        let never_read_fault = problems.iter().find(may_hide_never_read).cloned();
        let providers = parse_file(files, PROVIDERS, &mut problems, provider::file::parse);
        let roles = parse_file(files, ROLES, &mut problems, |text, report| roles::parse(text, &providers, report));
        let mut read_prose = |path| parse_file(files, path, &mut problems, pinned::read);
        let [identity, style, aliases] = [pinned::IDENTITY, pinned::STYLE, pinned::ALIASES].map(&mut read_prose);
        let (rules_text, constraints) = parse_file(files, pinned::CONSTRAINTS, &mut problems, |text, report| {
            (pinned::read(text, report), Constraints::parse(text, report))
        });
        let system_prompt = parse_file(files, SYSTEM_PROMPT, &mut problems, |text, _| {
            let own = without_comments(&normalize_lines(text));
            if own.trim().is_empty() { seeds::SYSTEM_PROMPT } else { &own }.trim().to_owned()
        });
        let cards = files.iter().filter(|(path, _)| is_card(path)).map(|(path, file)| (path.as_str(), file));
        let catalog = Catalog::load(cards, &mut problems);
        let pinned = Pinned { identity, style, constraints: rules_text, aliases };
        Self { config, providers, roles, system_prompt, pinned, constraints, catalog, problems, never_read_fault }
    }

    /// The seeds that `files` lacks. A card that the person has moved or renamed is not one of them.
    pub fn missing_seeds(&self, files: &Files) -> Vec<(&'static str, &'static str)> {
        let cards = seeds::CARDS.iter().filter(|(path, _)| self.catalog.claimant(seeds::card_id(path)).is_none());
        seeds::FILES.iter().chain(cards).filter(|(path, _)| !files.contains_key(*path)).copied().collect()
    }

    /// The first error that could be hiding a `no_cloud` entry or a binding.
    pub fn privacy_fault(&self) -> Option<&Problem> {
        let is_settings = |path: &str| [CONFIG, PROVIDERS, ROLES].contains(&path) || MISNAMED.contains(&path);
        self.problems.iter().find(|problem| problem.is_error() && is_settings(&problem.path))
    }

    /// The first error that could be hiding a `never_read` entry.
    pub fn never_read_fault(&self) -> Option<&Problem> {
        self.never_read_fault.as_ref()
    }
}

/// Whether the file at this path is a workflow card.
pub fn is_card(path: &str) -> bool {
    let inside = path.strip_prefix(WORKFLOWS).and_then(|rest| rest.strip_prefix('/'));
    inside.is_some_and(|inside| {
        inside.to_ascii_lowercase().ends_with(".md")
            && !inside.split('/').any(|name| name.starts_with('.') || name == "_folder.md")
    })
}

fn parse_file<T>(
    files: &Files,
    path: &str,
    problems: &mut Vec<Problem>,
    parse: impl FnOnce(&str, &mut Report) -> T,
) -> T {
    let mut report = Report::new(path);
    let text = files.get(path).and_then(|file| report.text_of(file)).unwrap_or_default();
    let parsed = parse(text, &mut report);
    problems.extend(report.finish());
    parsed
}
