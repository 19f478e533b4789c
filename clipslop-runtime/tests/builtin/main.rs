//! The built-in provider, on tiny generated models and a loopback hub.
#![cfg(feature = "builtin")]

mod download;
mod generation;
mod tiny;

use camino::Utf8PathBuf;
use tempfile::TempDir;

fn temporary_folder() -> (TempDir, Utf8PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_owned().try_into().unwrap();
    (folder, path)
}
