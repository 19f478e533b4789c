//! Runs a model request: its attempts, its timeout and its cancellation. Each kind of provider has a module.

mod anthropic;
mod chat_completions;
mod claude_command;
mod clients;
mod draft;
mod endpoint;
mod framing;
mod http;
mod locality;
mod ollama;
mod wire;

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use camino::Utf8PathBuf;
use clipslop_core::model::{Answer, Failure, ModelRequest, Usage};
use clipslop_core::provider::{Provider, ProviderKind};
use tokio::sync::Notify;
use tokio::time::timeout;

pub use self::claude_command::find_claude;
use self::clients::Clients;
use self::draft::Draft;
pub use self::endpoint::endpoint;
#[cfg(feature = "builtin")]
use crate::builtin::Builtin;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
/// The command prints nothing until it has the whole answer.
const DEFAULT_COMMAND_TIMEOUT: Duration = Duration::from_secs(120);

/// The way to every model. Clones share their connections, which live on the tokio runtime that opened them.
#[derive(Clone)]
pub struct Models {
    clients: Arc<Clients>,
    #[cfg(feature = "builtin")]
    builtin: Builtin,
}

impl Models {
    /// Opens and loads nothing. The built-in model's files are kept under `cache_dir`.
    pub fn new(#[cfg_attr(not(feature = "builtin"), expect(unused_variables))] cache_dir: Utf8PathBuf) -> Self {
        Self {
            clients: Arc::default(),
            #[cfg(feature = "builtin")]
            builtin: Builtin::new(cache_dir),
        }
    }

    #[cfg(feature = "builtin")]
    pub fn builtin(&self) -> &Builtin {
        &self.builtin
    }

    /// Calls the request's provider, and its fallbacks as far as the request allows. `on_text` gets each piece of
    /// text as it comes, all of it from one model. When `cancel` resolves the call ends with what it has so far;
    /// dropping the future stops it too. Keeping the request's deadline is the caller's part.
    pub async fn call(
        &self,
        request: &ModelRequest,
        mut on_text: impl FnMut(&str) + Send,
        cancel: impl Future<Output = ()> + Send,
    ) -> Answer {
        let mut cancel = pin!(cancel);
        let mut passed_over = Vec::new();
        let (mut attempt, mut provider) = (0, request.provider());
        loop {
            let progress = Notify::new();
            let mut draft = Draft::new(&mut on_text, &progress);
            let mut usage = Usage::default();
            let failure = tokio::select! {
                biased;
                () = &mut cancel => Some(Failure::Cancelled),
                result = self.attempt(provider, request, &mut draft, &mut usage) => result.err(),
                failure = stalled(&progress, patience(provider, request)) => Some(failure),
            };
            if let Some(failure) = &failure
                && let Some(next) = request.next_after(attempt, failure, draft.model_began())
            {
                passed_over.push((provider.name.clone(), failure.clone()));
                (attempt, provider) = next;
                continue;
            }
            let text = draft.into_text();
            let failure = failure.or_else(|| text.trim().is_empty().then_some(Failure::Empty));
            return Answer { provider: provider.clone(), text, usage, failure, passed_over };
        }
    }

    /// Opens the connection that a coming call will reuse, and loads an Ollama or built-in model. It sends no text
    /// and no key, and leaves any failure for the call to report. A call never has to wait for it.
    pub async fn preconnect(&self, provider: &Provider) {
        match provider.kind {
            #[cfg(feature = "builtin")]
            ProviderKind::Builtin => self.builtin.warm(&provider.model).await,
            _ => drop(http::preconnect(&self.clients, provider).await),
        }
    }

    async fn attempt(
        &self,
        provider: &Provider,
        request: &ModelRequest,
        draft: &mut Draft<'_>,
        usage: &mut Usage,
    ) -> Result<(), Failure> {
        match provider.kind {
            ProviderKind::CliTool => claude_command::run(provider, request.prompt(), draft, usage).await,
            #[cfg(feature = "builtin")]
            ProviderKind::Builtin => {
                let mut on_text = |piece: &str| {
                    draft.note_progress();
                    draft.write(piece);
                };
                self.builtin.stream(provider, request, &mut on_text, usage).await
            }
            #[cfg(not(feature = "builtin"))]
            ProviderKind::Builtin => Err(no_builtin_model()),
            _ => http::call(&self.clients, provider, request, draft, usage).await,
        }
    }
}

#[cfg(not(feature = "builtin"))]
pub(crate) fn no_builtin_model() -> Failure {
    Failure::Builtin("this build of ClipSlop has no built-in model".to_owned())
}

fn patience(provider: &Provider, request: &ModelRequest) -> Duration {
    let default = if provider.kind == ProviderKind::CliTool { DEFAULT_COMMAND_TIMEOUT } else { DEFAULT_TIMEOUT };
    request.timeout().unwrap_or(default)
}

async fn stalled(progress: &Notify, patience: Duration) -> Failure {
    while timeout(patience, progress.notified()).await.is_ok() {}
    Failure::Timeout(patience)
}
