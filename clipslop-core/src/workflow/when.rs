//! A card's `when`: the conditions under which it is offered.

use fancy_regex::{Regex, RegexBuilder};

use crate::classifier::SelectionClass;
use crate::frontmatter::{Entry, last_of_each};
use crate::grammar::{FieldState, Situation};
use crate::problem::Report;
use crate::snapshot::is_role;

const KEYS: &[&str] = &["app", "url", "field.role", "field.state", "selection"];
const BACKTRACK_LIMIT: usize = 100_000;

vocabulary! {
    /// How specific a match is, from least to most.
    pub enum Tier { None = "none", Base = "base", Domain = "domain", Exact = "exact" }
}

/// Every condition that is present must hold.
#[derive(Debug, Clone, Default)]
pub struct When {
    pub apps: Option<Vec<String>>,
    pub url: Option<Regex>,
    pub roles: Option<Vec<String>>,
    pub states: Option<Vec<FieldState>>,
    pub classes: Option<Vec<SelectionClass>>,
}

impl When {
    pub(super) fn parse(entries: &[Entry], report: &mut Report) -> Self {
        let mut when = Self::default();
        for entry in last_of_each(entries) {
            if let Err(cause) = when.read(entry) {
                report.error(entry.line, cause);
            }
        }
        when
    }

    fn read(&mut self, entry: &Entry) -> Result<(), String> {
        // No bundle id or role holds a comma, so one means a list that lacks its brackets.
        let names = || -> Result<Vec<String>, String> {
            Ok(entry.list()?.iter().flat_map(|item| item.split(',')).map(|name| name.trim().to_owned()).collect())
        };
        match entry.key.as_str() {
            "app" => self.apps = Some(names()?),
            "url" => {
                let mut builder = RegexBuilder::new(entry.text()?);
                let built = builder.case_insensitive(true).backtrack_limit(BACKTRACK_LIMIT).build();
                self.url = Some(built.map_err(|error| format!("`url` is not a valid regular expression: {error}"))?);
            }
            "field.role" => self.roles = Some(names()?),
            "field.state" => self.states = Some(entry.choices()?),
            "selection" => self.classes = Some(entry.choices()?),
            _ => return Err(entry.unknown(KEYS)),
        }
        Ok(())
    }

    pub fn tier(&self) -> Tier {
        match (&self.url, &self.apps) {
            (Some(_), _) => Tier::Exact,
            (None, Some(_)) => Tier::Domain,
            (None, None) => Tier::Base,
        }
    }

    /// The key of the first condition that does not hold. In a tie, either reading of a selection will do.
    pub fn unmet(&self, situation: &Situation) -> Option<&'static str> {
        let snapshot = &situation.snapshot;
        let bundle_id = snapshot.app.bundle_id.as_deref();
        let role = snapshot.field.as_ref().and_then(|field| field.role.as_deref());
        let is_reading = |class: &SelectionClass| {
            situation.classification.as_ref().is_some_and(|it| it.class == *class || it.rival == Some(*class))
        };
        let url_matches =
            |pattern: &Regex| snapshot.url.as_ref().is_some_and(|url| pattern.is_match(url).unwrap_or(false));
        if !any(&self.states, |state| *state == situation.state) {
            Some("field.state")
        } else if !any(&self.apps, |app| bundle_id.is_some_and(|id| id.eq_ignore_ascii_case(app))) {
            Some("app")
        } else if !any(&self.roles, |wanted| role.is_some_and(|role| is_role(role, wanted))) {
            Some("field.role")
        } else if !any(&self.classes, is_reading) {
            Some("selection")
        } else if !self.url.as_ref().is_none_or(url_matches) {
            Some("url")
        } else {
            None
        }
    }
}

fn any<T>(allowed: &Option<Vec<T>>, holds: impl Fn(&T) -> bool) -> bool {
    allowed.as_ref().is_none_or(|allowed| allowed.iter().any(holds))
}
