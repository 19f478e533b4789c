//! Finds a home's files, and tells whether any has changed without opening one.

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;

use camino::Utf8Path;
use clipslop_core::home::{self, WORKFLOWS};
use clipslop_core::problem::Unreadable;
use walkdir::WalkDir;

use crate::disk;

pub const FILE_LIMIT_MEGABYTES: u64 = 8;

/// The time of the last change also catches an edit that puts the old modification time back.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Stamp {
    inode: u64,
    length: u64,
    changed: (i64, i64),
}

/// By path. An error says why something that is there is no readable file.
pub(super) type Stamps = BTreeMap<String, Result<Stamp, String>>;

pub(super) fn stamps(root: &Utf8Path) -> Stamps {
    let mut stamps = Stamps::new();
    for path in home::fixed_files() {
        let full_path = root.join(path);
        match fs::metadata(&full_path) {
            // A link that leads nowhere is not a missing file: it may have led to a privacy list.
            Err(error) if error.kind() == ErrorKind::NotFound && !full_path.is_symlink() => {}
            metadata => _ = stamps.insert(path.to_owned(), metadata.map_err(|error| error.to_string()).and_then(stamp)),
        }
    }
    let is_visible = |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    for entry in WalkDir::new(root.join(WORKFLOWS)).follow_links(true).into_iter().filter_entry(is_visible) {
        let full_path = match &entry {
            Ok(entry) => Some(entry.path()).filter(|_| !entry.file_type().is_dir()),
            Err(error) => error.path(),
        };
        let path = full_path.and_then(|path| path.strip_prefix(root).ok()?.to_str());
        if let Some(path) = path.filter(|path| home::is_card(path)).map(str::to_owned) {
            let metadata = entry.and_then(|entry| entry.metadata());
            stamps.insert(path, metadata.map_err(|error| error.to_string()).and_then(stamp));
        }
    }
    stamps
}

pub(super) fn read(root: &Utf8Path, path: &str, stamp: &Result<Stamp, String>) -> Result<String, Unreadable> {
    stamp.as_ref().map_err(|cause| Unreadable { line: None, cause: cause.clone() })?;
    disk::read_text(fs::File::open(root.join(path)), FILE_LIMIT_MEGABYTES)
}

fn stamp(metadata: Metadata) -> Result<Stamp, String> {
    let stamp =
        Stamp { inode: metadata.ino(), length: metadata.len(), changed: (metadata.ctime(), metadata.ctime_nsec()) };
    metadata.is_file().then_some(stamp).ok_or_else(|| "it is not a regular file".to_owned())
}
