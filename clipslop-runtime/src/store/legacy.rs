//! Moves the JSON files of early ClipSlop for Swift into a home that lacks their `.yaml` successors.

use std::fs;

use camino::Utf8Path;
use clipslop_core::home::{Files, PROVIDERS, ROLES};
use clipslop_core::problem::Unreadable;
use clipslop_core::provider::legacy;

use super::scan::FILE_LIMIT_MEGABYTES;
use crate::disk;

type Convert = fn(&str) -> Result<String, Unreadable>;

/// Returns what could not be written. A file that does not convert is left alone, and its successor counts as broken.
pub(super) fn migrate(app_support: &Utf8Path, home: &Utf8Path) -> Files {
    let steps: [(&str, &str, Convert); 2] =
        [("providers.json", PROVIDERS, legacy::providers_yaml), ("roles.json", ROLES, legacy::roles_yaml)];
    let mut unwritten = Files::new();
    for (name, successor, convert) in steps {
        let (source, target) = (app_support.join(name), home.join(successor));
        let is_due = || target.symlink_metadata().is_err() && source.exists();
        // Asked again under the lock, because another process may have been first.
        let Some(_lock) = is_due().then(|| disk::lock(home)).filter(|_| is_due()) else { continue };
        match disk::read_text(fs::File::open(&source), FILE_LIMIT_MEGABYTES).and_then(|json| convert(&json)) {
            Ok(yaml) if disk::replace(&target, &yaml).is_ok() => back_up(&source),
            Ok(yaml) => _ = unwritten.insert(successor.to_owned(), Ok(yaml)),
            Err(Unreadable { cause, .. }) => {
                let cause = format!("it cannot be made from {source}: {cause}");
                unwritten.insert(successor.to_owned(), Err(Unreadable { line: None, cause }));
            }
        }
    }
    unwritten
}

/// An earlier backup is never replaced. If the rename fails, the file stays where it is and is no longer read.
fn back_up(source: &Utf8Path) {
    let mut names =
        std::iter::once(format!("{source}.bak")).chain((2..).map(|number| format!("{source}.{number}.bak")));
    if let Some(free) = names.find(|name| !Utf8Path::new(name).exists()) {
        let _ = fs::rename(source, free);
    }
}
