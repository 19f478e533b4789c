//! Writes that only the owner can read, and that a crash cannot leave half done.

use std::fs::{self, DirBuilder, OpenOptions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, FileExt, OpenOptionsExt};

use camino::{Utf8Path, Utf8PathBuf};
use clipslop_core::problem::{self, Unreadable};
use tempfile::NamedTempFile;

#[derive(Debug, thiserror::Error)]
#[error("{path}: {cause}")]
pub struct DiskError {
    pub path: Utf8PathBuf,
    pub cause: io::Error,
}

/// Runs `work` and names `path` in its error.
pub(crate) fn at<T>(path: &Utf8Path, work: impl FnOnce() -> io::Result<T>) -> Result<T, DiskError> {
    work().map_err(|cause| DiskError { path: path.to_owned(), cause })
}

/// The UTF-8 text of `source`. It reads no further than the limit.
pub fn read_text(source: io::Result<impl Read>, limit_megabytes: u64) -> Result<String, Unreadable> {
    let limit = limit_megabytes << 20;
    let mut bytes = Vec::new();
    let cause = match source.and_then(|source| source.take(limit + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 <= limit => return problem::decode(bytes),
        Ok(_) => format!("it is over the limit of {limit_megabytes} MB"),
        Err(error) => error.to_string(),
    };
    Err(Unreadable { line: None, cause })
}

/// Replaces a file in one step. A symbolic link stays, and the file behind it changes.
pub fn replace(path: &Utf8Path, text: &str) -> Result<(), DiskError> {
    let target = path.canonicalize_utf8().unwrap_or_else(|_| path.to_owned());
    at(path, || {
        let staged = stage(&target, text)?;
        staged.as_file().sync_all()?;
        staged.persist(&target)?;
        Ok(())
    })
}

/// Writes a file unless one is there already.
pub fn create(path: &Utf8Path, text: &str) -> Result<(), DiskError> {
    at(path, || match stage(path, text)?.persist_noclobber(path) {
        Err(failed) if failed.error.kind() != io::ErrorKind::AlreadyExists => Err(failed.error),
        _ => Ok(()),
    })
}

/// Adds one whole line, whoever else is writing, and starts it afresh after a torn one.
pub fn append_json(path: &Utf8Path, record: &impl serde::Serialize) -> Result<(), DiskError> {
    at(path, || {
        let line = serde_json::to_string(record)?;
        create_folder(path.parent().unwrap_or(path))?;
        let mut file = OpenOptions::new().read(true).append(true).create(true).mode(0o600).open(path)?;
        file.lock()?;
        let mut last_byte = [b'\n'];
        if let Some(offset) = file.metadata()?.len().checked_sub(1) {
            file.read_exact_at(&mut last_byte, offset)?;
        }
        let mend = if last_byte == [b'\n'] { "" } else { "\n" };
        file.write_all(format!("{mend}{line}\n").as_bytes())
    })
}

pub(crate) fn create_folder(path: &Utf8Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Keeps other ClipSlop processes from editing the folder until the result is dropped.
pub(crate) fn lock(folder: &Utf8Path) -> Result<fs::File, DiskError> {
    at(folder, || fs::File::open(folder).and_then(|handle| handle.lock().map(|()| handle)))
}

fn stage(path: &Utf8Path, text: &str) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    create_folder(folder)?;
    let mut staged = NamedTempFile::new_in(folder)?;
    staged.write_all(text.as_bytes())?;
    Ok(staged)
}
