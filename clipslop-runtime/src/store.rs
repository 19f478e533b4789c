//! The home folder: seeded on first use, and read again whenever a file in it changes.

mod legacy;
mod scan;

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use clipslop_core::home::{Files, Home};
use clipslop_core::problem::{Problem, Report};

use self::scan::Stamps;
use crate::disk::{self, DiskError};
use crate::locations::Locations;
use crate::logs::Logs;

pub struct Store {
    root: Utf8PathBuf,
    stamps: Stamps,
    files: Files,
    /// Stands in for files that could not be written: seeds, and the results of a migration.
    unwritten: Files,
    /// Why they could not.
    write_problems: Vec<Problem>,
    home: Arc<Home>,
}

impl Store {
    /// Migrates legacy files, adds missing seeds and prunes old logs. A home that cannot be written still opens.
    pub fn open(locations: Locations) -> Result<Self, DiskError> {
        let root = locations.home;
        disk::at(&root, || disk::create_folder(&root))?;
        if locations.is_default_home || root.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
            let _ = fs::set_permissions(&root, Permissions::from_mode(0o700));
        }
        let unwritten = locations.app_support.as_ref().map(|folder| legacy::migrate(folder, &root)).unwrap_or_default();
        let stamps = scan::stamps(&root);
        let mut files = unwritten.clone();
        files.extend(stamps.iter().map(|(path, stamp)| (path.clone(), scan::read(&root, path, stamp))));
        let home = Arc::new(Home::parse(&files));
        let mut store = Self { root, stamps, files, unwritten, write_problems: Vec::new(), home };
        store.seed();
        store.logs().prune(jiff::Timestamp::now());
        Ok(store)
    }

    /// The home as it is on disk now.
    pub fn home(&mut self) -> Arc<Home> {
        let stamps = scan::stamps(self.root());
        if stamps != self.stamps {
            self.load(stamps);
        }
        self.home.clone()
    }

    pub fn root(&self) -> &Utf8Path {
        &self.root
    }

    pub fn logs(&self) -> Logs {
        Logs::new(self.root().join("logs"))
    }

    /// The texts that [`Store::home`] was last made from.
    pub fn files(&self) -> &Files {
        &self.files
    }

    /// Writes the files that `change` returns. It sees the home as it is, and no other ClipSlop can edit meanwhile.
    pub fn edit<Error: From<DiskError>>(
        &mut self,
        change: impl FnOnce(&Home, &Files) -> Result<Vec<(&'static str, String)>, Error>,
    ) -> Result<(), Error> {
        let _lock = disk::lock(self.root())?;
        let home = self.home();
        for (path, text) in change(&home, &self.files)? {
            disk::replace(&self.root().join(path), &text)?;
        }
        Ok(())
    }

    fn seed(&mut self) {
        let missing = self.home.missing_seeds(&self.files);
        for (path, text) in &missing {
            if let Err(error) = disk::create(&self.root().join(path), text) {
                self.unwritten.insert((*path).to_owned(), Ok((*text).to_owned()));
                let mut report = Report::new(path);
                report.warning(None, format!("could not be written ({}); built-in copies are used", error.cause));
                self.write_problems = report.finish();
            }
        }
        if !missing.is_empty() {
            self.load(scan::stamps(self.root()));
        }
    }

    fn load(&mut self, stamps: Stamps) {
        let mut earlier = std::mem::replace(&mut self.files, self.unwritten.clone());
        for (path, stamp) in &stamps {
            let unchanged = earlier.remove(path).filter(|_| self.stamps.get(path) == Some(stamp));
            self.files.insert(path.clone(), unchanged.unwrap_or_else(|| scan::read(&self.root, path, stamp)));
        }
        self.stamps = stamps;
        let mut home = Home::parse(&self.files);
        home.problems.extend(self.write_problems.iter().cloned());
        self.home = Arc::new(home);
    }
}
