//! One line of a `verify*.jsonl` corpus. The `score_verifier` example reads it too.

use std::sync::LazyLock;

use clipslop_core::binding::Availability;
use clipslop_core::home::Home;
use clipslop_core::output::Unusable;
use clipslop_core::pipeline::{self, Choice};
use clipslop_core::snapshot::{Field, Snapshot, Surrounding};
use clipslop_core::verify::{Check, Warning};
use clipslop_core::{pinned, seeds};
use serde::Deserialize;

static SEEDED: LazyLock<Home> = LazyLock::new(|| seeded_with(&[]));

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Case {
    pub id: String,
    pub kind: String,
    pub screen: String,
    pub draft: String,
    pub hint: String,
    pub identity: String,
    pub output: String,
    pub expect: Vec<Check>,
}

impl Case {
    pub fn parse_all(lines: &str) -> serde_json::Result<Vec<Self>> {
        serde_json::Deserializer::from_str(lines).into_iter().collect()
    }

    /// The path of a press: a seeded home, the top workflow, and a caret at the end of the field.
    pub fn warnings(&self) -> Result<Vec<Warning>, Unusable> {
        let home = match self.identity.as_str() {
            "" => &*SEEDED,
            identity => &seeded_with(&[(pinned::IDENTITY, identity)]),
        };
        let snapshot = Snapshot {
            field: Some(Field { value: self.draft.clone(), ..Field::default() }),
            surrounding: Surrounding { before: self.screen.clone(), ..Surrounding::default() },
            ..Snapshot::default()
        };
        let choice = Choice { hint: self.hint.clone(), ..Choice::default() };
        let plan = pipeline::plan(home, &snapshot, &choice, &Availability::default());
        let brief = plan.brief.expect("a seeded card fits any editable field");
        pipeline::review(home, &plan.situation, &brief, &self.output).map(|review| review.warnings)
    }

    /// A bad draft is missed unless every expected check fails; a good one is wronged by any warning.
    pub fn misjudgement(&self) -> Option<String> {
        let warnings = self.warnings();
        let is_right = warnings.as_ref().is_ok_and(|warnings| match self.expect.as_slice() {
            [] => warnings.is_empty(),
            expected => expected.iter().all(|check| warnings.iter().any(|warning| warning.check == *check)),
        });
        let Self { id, kind, expect, output, .. } = self;
        (!is_right).then(|| format!("{id} ({kind}): {output:?}\n  expected {expect:?}, got {warnings:?}"))
    }
}

fn seeded_with(files: &[(&str, &str)]) -> Home {
    Home::from_files(seeds::FILES.iter().chain(seeds::CARDS).chain(files).copied())
}
