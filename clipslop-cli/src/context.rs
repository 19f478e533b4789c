//! What most commands start from: the home, the models and their input.

use std::fs::File;
use std::io::stdin;

use anyhow::{Context as _, anyhow};
use camino::{Utf8Path, Utf8PathBuf};
use clipslop_core::api::{INPUT_LIMIT_MEGABYTES, Input};
use clipslop_core::home::Home;
use clipslop_core::provider::Provider;
use clipslop_runtime::disk;
use clipslop_runtime::locations::Locations;
use clipslop_runtime::models::Models;
use clipslop_runtime::store::Store;

use crate::output::Output;
use crate::terminal::Download;

pub struct Context {
    pub store: Store,
    pub models: Models,
    pub output: Output,
}

impl Context {
    pub fn open(home: Option<Utf8PathBuf>, output: Output) -> anyhow::Result<Self> {
        let locations = Locations::find(home)?;
        let models = Models::new(locations.cache.clone());
        Ok(Self { store: Store::open(locations).context("cannot open the home")?, models, output })
    }

    /// Downloads the provider's model if it is a built-in one that is not on disk yet.
    pub fn fetch(&self, provider: &Provider) -> anyhow::Result<()> {
        let mut download = Download::of(&provider.model);
        Ok(block_on(self.models.fetch(provider, |done, total| download.show(done, total)))??)
    }
}

pub fn block_on<T>(future: impl Future<Output = T>) -> std::io::Result<T> {
    Ok(tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(future))
}

pub fn read_screen(path: &Utf8Path, home: &Home) -> anyhow::Result<Input> {
    Input::from_json(&read_text(path)?, home).map_err(|error| {
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        anyhow!("{}:{}: not a snapshot or a recording: {cause}", name_of(path), error.line().max(1))
    })
}

/// The text of a file, or for `-` of standard input.
pub fn read_text(path: &Utf8Path) -> anyhow::Result<String> {
    let text = match path.as_str() {
        "-" => disk::read_text(Ok(stdin()), INPUT_LIMIT_MEGABYTES),
        _ => disk::read_text(File::open(path), INPUT_LIMIT_MEGABYTES),
    };
    text.map_err(|unreadable| anyhow!("{}", unreadable.located(name_of(path))))
}

fn name_of(path: &Utf8Path) -> &str {
    if path == "-" { "standard input" } else { path.as_str() }
}
