//! One line of a `verify*.jsonl` corpus. The `score_verifier` example reads it too.

use clipslop_core::constraints::Constraints;
use clipslop_core::verify::{Check, Evidence, Rules, Warning, verify};
use serde::Deserialize;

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

    pub fn warnings(&self) -> Vec<Warning> {
        let evidence = Evidence {
            trusted: vec![&self.identity],
            own_text: &self.draft,
            hint: &self.hint,
            conversation: vec![&self.screen],
            ..Evidence::default()
        };
        let rules = Rules { language: None, max_chars: usize::MAX, constraints: &Constraints::default() };
        verify(&self.output, &evidence, &rules)
    }

    /// A bad draft is missed unless every expected check fails; a good one is wronged by any warning.
    pub fn misjudgement(&self) -> Option<String> {
        let warnings = self.warnings();
        let is_right = match self.expect.as_slice() {
            [] => warnings.is_empty(),
            expected => expected.iter().all(|check| warnings.iter().any(|warning| warning.check == *check)),
        };
        let Self { id, kind, expect, output, .. } = self;
        (!is_right).then(|| format!("{id} ({kind}): {output:?}\n  expected {expect:?}, got {warnings:?}"))
    }
}
