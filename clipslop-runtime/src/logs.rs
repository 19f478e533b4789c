//! The `logs` folder: traces, the spend ledger and the opt-in debug pages.

use std::fs;

use camino::{Utf8DirEntry, Utf8Path, Utf8PathBuf};
use clipslop_core::attempt::Attempt;
use clipslop_core::debug_page;
use clipslop_core::model::{Answer, ModelRequest};
use clipslop_core::provider::Id;
use clipslop_core::spend::Spend;
use clipslop_core::trace::{self, Trace};
use jiff::Timestamp;
use uuid::Uuid;

use crate::disk::{self, DiskError};

const DEBUG_FOLDER: &str = "debug";

#[derive(Debug, Clone)]
pub struct Logs {
    folder: Utf8PathBuf,
}

impl Logs {
    pub(crate) fn new(folder: Utf8PathBuf) -> Self {
        Self { folder }
    }

    /// Writes the attempt's trace, and its debug page if those are switched on.
    pub fn record(&self, attempt: &Attempt) -> Result<(), DiskError> {
        let trace = Trace::of(attempt, Id(Uuid::new_v4()));
        disk::append_json(&self.folder.join(trace.file_name()), &trace)?;
        if let Some(page) = debug_page::render(attempt, &trace) {
            let name = debug_page::file_name(&trace, jiff::Zoned::now().datetime());
            disk::create(&self.folder.join(DEBUG_FOLDER).join(name), &page)?;
        }
        Ok(())
    }

    /// Adds the call to the ledger, if a model worked on it.
    pub fn charge(&self, request: &ModelRequest, answer: &Answer) -> Result<(), DiskError> {
        let spend = Spend::of(request, answer, Timestamp::now());
        spend.map_or(Ok(()), |spend| disk::append_json(&self.folder.join(spend.file_name()), &spend))
    }

    /// Deletes old traces and debug pages. What cannot be deleted now is tried again next time.
    pub fn prune(&self, now: Timestamp) {
        let is_old_page = |entry: &Utf8DirEntry| {
            let written = entry.metadata().and_then(|metadata| metadata.modified()).ok();
            written.and_then(|time| time.try_into().ok()).is_some_and(|written| debug_page::has_expired(written, now))
        };
        let traces = entries(&self.folder).filter(|entry| trace::has_expired(entry.file_name(), now));
        for entry in traces.chain(entries(&self.folder.join(DEBUG_FOLDER)).filter(is_old_page)) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn entries(folder: &Utf8Path) -> impl Iterator<Item = Utf8DirEntry> + use<> {
    folder.read_dir_utf8().into_iter().flatten().flatten()
}
