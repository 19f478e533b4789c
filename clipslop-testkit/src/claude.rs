//! A shell script that stands in for the `claude` command and records how it was run.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{INPUT_TOKENS, OUTPUT_TOKENS};

const RECORDER: &str = r#"#!/bin/sh
records=${0%/*}
/usr/bin/env > "$records/environment"
PATH=/usr/bin:/bin
printf '%s\n' "$@" > "$records/arguments"
pwd > "$records/working-folder"
ls -A > "$records/listing"
ls -ld . | cut -c 1-10 > "$records/permissions"
while [ $# -gt 0 ]; do
    if [ "$1" = --system-prompt-file ]; then cat "$2" > "$records/system-prompt"; fi
    shift
done
cat > "$records/stdin"
"#;

/// Its folder is removed when it is dropped. Keep it alive while a provider names it, since a provider whose
/// executable is gone looks for `claude` on the `PATH`.
pub struct Claude {
    folder: TempDir,
}

impl Claude {
    pub fn answering(text: &str) -> Self {
        Self::printing(&Self::result(text).to_string(), 0)
    }

    /// What the command prints after a sound answer.
    pub fn result(text: &str) -> Value {
        json!({
            "type": "result",
            "subtype": "success",
            "is_error": false,
            "num_turns": 1,
            "stop_reason": "end_turn",
            "result": text,
            "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
        })
    }

    pub fn printing(output: &str, exit_status: u8) -> Self {
        let claude = Self::running(&format!("cat \"$records/output\"; exit {exit_status}"));
        fs::write(claude.folder().join("output"), output).unwrap();
        claude
    }

    /// Runs `script` once the call is recorded. In it, `$records` is [`Claude::folder`].
    pub fn running(script: &str) -> Self {
        let claude = Self { folder: tempfile::tempdir().unwrap() };
        // A file that this process has open for writing while another test forks cannot be run, so a child writes it.
        let written = Command::new("/bin/sh")
            .args(["-c", r#"printf '%s\n' "$1" > "$0" && /bin/chmod 700 "$0""#])
            .arg(claude.path())
            .arg([RECORDER, script].concat())
            .status();
        assert!(written.unwrap().success());
        claude
    }

    /// The executable, for a provider's `base_url`.
    pub fn path(&self) -> PathBuf {
        self.folder().join("claude")
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// One of `stdin`, `system-prompt`, `working-folder`, that folder's `listing` and `permissions`, or a file that
    /// the script wrote in `$records`.
    pub fn record(&self, name: &str) -> String {
        fs::read_to_string(self.folder().join(name)).unwrap()
    }

    pub fn arguments(&self) -> Vec<String> {
        self.record("arguments").lines().map(str::to_owned).collect()
    }

    pub fn environment(&self) -> BTreeMap<String, String> {
        let listing = self.record("environment");
        listing
            .lines()
            .filter_map(|line| line.split_once('='))
            .map(|(name, value)| (name.into(), value.into()))
            .collect()
    }
}
