//! The verifier, the clean-up of model output and `constraints.md`, through their public functions.

#![allow(clippy::disallowed_methods)]

mod case;
mod constraints;
mod output;
mod properties;
mod verdicts;

use std::path::{Path, PathBuf};

fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures").join(path)
}
