//! The files of a home, parsed: a map of path to text in, settings and their problems out.

use std::collections::BTreeMap;

use crate::config::{self, Config};
use crate::problem::{Problem, Report, Unreadable};
use crate::provider::roles::{self, Roles};
use crate::provider::{self, Provider};

pub const CONFIG: &str = "config.yaml";
pub const PROVIDERS: &str = "providers.yaml";
pub const ROLES: &str = "roles.yaml";

/// Each file's text by its path within the home, written with `/`.
pub type Files = BTreeMap<String, Result<String, Unreadable>>;

#[derive(Debug, Clone)]
pub struct Home {
    pub config: Config,
    pub providers: Vec<Provider>,
    pub roles: Roles,
    pub problems: Vec<Problem>,
    may_hide_never_read: bool,
}

impl Home {
    pub fn from_files<Path: Into<String>, Text: Into<String>>(files: impl IntoIterator<Item = (Path, Text)>) -> Self {
        Self::parse(&files.into_iter().map(|(path, text)| (path.into(), Ok(text.into()))).collect())
    }

    /// A missing file gives its defaults.
    pub fn parse(files: &Files) -> Self {
        let mut problems = Vec::new();
        let config = parse_file(files, CONFIG, &mut problems, Config::parse);
        let may_hide_never_read = match files.get(CONFIG) {
            Some(Ok(text)) => config::mentions_never_read(text),
            Some(Err(_)) => true,
            None => false,
        };
        let providers = parse_file(files, PROVIDERS, &mut problems, provider::file::parse);
        let roles = parse_file(files, ROLES, &mut problems, |text, report| roles::parse(text, &providers, report));
        Self { config, providers, roles, problems, may_hide_never_read }
    }

    /// The first error that could be hiding a `no_cloud` entry or a binding.
    pub fn privacy_fault(&self) -> Option<&Problem> {
        self.problems.iter().find(|problem| problem.is_error() && [CONFIG, PROVIDERS, ROLES].contains(&&*problem.path))
    }

    /// The first error that could be hiding a `never_read` entry.
    pub fn never_read_fault(&self) -> Option<&Problem> {
        self.privacy_fault().filter(|problem| problem.path == CONFIG && self.may_hide_never_read)
    }
}

fn parse_file<T>(
    files: &Files,
    path: &str,
    problems: &mut Vec<Problem>,
    parse: impl FnOnce(&str, &mut Report) -> T,
) -> T {
    let mut report = Report::new(path);
    let text = match files.get(path) {
        Some(Ok(text)) => text.as_str(),
        Some(Err(unreadable)) => {
            report.error(unreadable.line, &unreadable.cause);
            ""
        }
        None => "",
    };
    let parsed = parse(text, &mut report);
    problems.extend(report.finish());
    parsed
}
