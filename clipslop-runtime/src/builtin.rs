//! The `builtin` provider: a language model that runs inside this process.

mod catalog;
mod chat;
mod decoder;
mod download;
mod generate;
mod load;
mod sampler;

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use camino::Utf8PathBuf;
use clipslop_core::model::{Failure, ModelRequest, Usage};
use clipslop_core::provider::Provider;
use tokio::sync::{Mutex, mpsc};

use self::catalog::Source;
use self::generate::{Engine, Event, Job};
use crate::network::root_cause;

const DEFAULT_HUB: &str = "https://huggingface.co";
/// How often a call that waits for its turn shows a sign of life.
const HEARTBEAT: Duration = Duration::from_millis(250);

/// Clones share the loaded models and take turns on them.
#[derive(Clone)]
pub struct Builtin {
    models_dir: Utf8PathBuf,
    hub: String,
    engine: Arc<Mutex<Engine>>,
}

impl Builtin {
    /// Touches no file. Models are kept in `cache_dir/models` and come from `HF_ENDPOINT`, else from huggingface.co.
    pub fn new(cache_dir: Utf8PathBuf) -> Self {
        let hub = std::env::var("HF_ENDPOINT").ok().filter(|hub| !hub.is_empty()).unwrap_or(DEFAULT_HUB.to_owned());
        Self { models_dir: cache_dir.join("models"), hub, engine: Arc::default() }
    }

    /// Downloads from this mirror instead.
    pub fn with_hub(self, hub: &str) -> Self {
        Self { hub: hub.to_owned(), ..self }
    }

    /// `model` is a known name in any letter case, or the path of a GGUF file or a safetensors folder.
    pub fn is_on_disk(&self, model: &str) -> bool {
        self.locate(model).is_ok()
    }

    /// Where the model is on disk, or why it is not there.
    pub fn locate(&self, model: &str) -> Result<Utf8PathBuf, Failure> {
        match catalog::find(model)? {
            Source::Path(path) => Ok(path),
            Source::Hub(known) => known.location(&self.models_dir).ok_or_else(|| {
                let name = known.name;
                Failure::Builtin(format!("`{name}` is not downloaded yet; run `clipslop provider test` to fetch it"))
            }),
        }
    }

    /// Fetches what is missing of a known model. `on_progress` gets the bytes done and their total.
    pub async fn download(&self, model: &str, mut on_progress: impl FnMut(u64, u64) + Send) -> Result<(), Failure> {
        match catalog::find(model)? {
            Source::Hub(known) if known.location(&self.models_dir).is_none() => {
                download::download(known, &self.hub, &known.folder(&self.models_dir), &mut on_progress)
                    .await
                    .map_err(|error| Failure::Builtin(format!("could not download `{}`: {}", known.name, cause(error))))
            }
            _ => Ok(()),
        }
    }

    /// Loads the weights ahead of a press. If that fails, the press will say why.
    pub async fn warm(&self, model: &str) {
        if let Ok(path) = self.locate(model) {
            let _ = self.run(path, None, &mut |_| {}, &mut Usage::default()).await;
        }
    }

    /// Writes one answer, and never downloads. `on_text` gets an empty text for progress that brings no words.
    /// Dropping the future stops the model within one layer; weights that were loading are kept for the next call.
    pub async fn stream(
        &self,
        provider: &Provider,
        request: &ModelRequest,
        on_text: &mut (dyn FnMut(&str) + Send),
        usage: &mut Usage,
    ) -> Result<(), Failure> {
        let job = Job {
            role: request.role(),
            prompt: request.prompt().clone(),
            max_tokens: request.expected_tokens().min(provider.max_tokens as usize),
            temperature: provider.temperature,
        };
        self.run(self.locate(&provider.model)?, Some(job), on_text, usage).await
    }

    async fn run(
        &self,
        path: Utf8PathBuf,
        job: Option<Job>,
        on_text: &mut (dyn FnMut(&str) + Send),
        usage: &mut Usage,
    ) -> Result<(), Failure> {
        let mut turn = pin!(self.engine.clone().lock_owned());
        let mut engine = loop {
            match tokio::time::timeout(HEARTBEAT, &mut turn).await {
                Ok(engine) => break engine,
                Err(_) => on_text(""),
            }
        };
        let (sender, mut events) = mpsc::unbounded_channel();
        // Not `spawn_blocking`: a runtime waits for those threads when it shuts down.
        std::thread::Builder::new()
            .name("builtin model".to_owned())
            .spawn(move || {
                let report = |event| sender.send(event).map_err(|_| Failure::Cancelled.into());
                let result = engine.run(&path, job, &report).map_err(|error| match error.downcast() {
                    Ok(failure) => *failure,
                    Err(error) => Failure::Builtin(format!("cannot run {path}: {}", cause(error))),
                });
                let _ = sender.send(Event::Ended(result));
            })
            .map_err(|error| Failure::Builtin(format!("cannot start the model's thread: {error}")))?;
        while let Some(event) = events.recv().await {
            match event {
                Event::Progress => on_text(""),
                Event::Text(text) => on_text(&text),
                Event::Used(so_far) => *usage = so_far,
                Event::Ended(result) => return result,
            }
        }
        Err(Failure::Builtin("the built-in model stopped unexpectedly".to_owned()))
    }
}

/// Any library's error, or a [`Failure`] that is to reach the caller as it is.
type Error = Box<dyn std::error::Error + Send + Sync>;
type Fallible<T> = Result<T, Error>;

/// One line, since candle may append a backtrace.
fn cause(error: Error) -> String {
    root_cause(&*error).lines().next().unwrap_or_default().to_owned()
}
