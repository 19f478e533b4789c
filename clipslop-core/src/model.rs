//! One request to a model and what comes back, whatever the wire format.

use std::time::Duration;

use crate::provider::Provider;
use crate::text::one_line;

vocabulary! {
    /// A job that a provider is bound to.
    pub enum Role { Generation = "generation.magic", Planner = "planner.magic", Assistant = "chat.assistant" }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Prompt {
    pub system: String,
    pub user: String,
    /// How many bytes at the start of `user` stay the same from press to press, for a provider to cache.
    pub stable_len: usize,
}

/// Only the privacy binding makes one of these, so no text can reach a provider that it has not cleared.
#[derive(Debug, Clone, PartialEq)]
pub struct ModelRequest {
    pub(crate) role: Role,
    pub(crate) prompt: Prompt,
    pub(crate) candidates: Vec<Candidate>,
    pub(crate) must_stay_local: bool,
    pub(crate) timeout: Option<Duration>,
    pub(crate) deadline: Option<Duration>,
    pub(crate) expected_tokens: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Candidate {
    pub provider: Provider,
    /// Named in the role's `fallbacks`.
    pub is_fallback: bool,
}

impl ModelRequest {
    pub fn role(&self) -> Role {
        self.role
    }

    pub fn prompt(&self) -> &Prompt {
        &self.prompt
    }

    /// The provider to call first. Its attempt number is 0.
    pub fn provider(&self) -> &Provider {
        &self.candidates[0].provider
    }

    /// The attempt number and provider to go on with after `failure`, if any. Once a model has begun to answer there
    /// is none: a press makes one generation.
    pub fn next_after(&self, attempt: usize, failure: &Failure, model_began: bool) -> Option<(usize, &Provider)> {
        let (number, next) = self.candidates.iter().enumerate().skip(attempt + 1).find(|(_, next)| match failure {
            _ if model_began => false,
            Failure::NotLocal(_) => true,
            Failure::Unreachable(_) | Failure::Http { status: 429 | 500..=599, .. } => next.is_fallback,
            _ => false,
        })?;
        Some((number, &next.provider))
    }

    /// The text may not leave the person's machines, so a server that could forward it has to be asked first.
    pub fn must_stay_local(&self) -> bool {
        self.must_stay_local
    }

    /// The role's `timeout_seconds`: how long one provider may go without making progress.
    pub fn timeout(&self) -> Option<Duration> {
        self.timeout
    }

    /// The limit on the whole request, fallbacks included: a card's `budget.ms`, or the planner's cap.
    pub fn deadline(&self) -> Option<Duration> {
        self.deadline
    }

    /// A generous bound on the tokens of a sound answer, thinking aside. It sizes a local model's context.
    pub fn expected_tokens(&self) -> usize {
        self.expected_tokens
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    /// The whole prompt, cached parts included.
    pub input_tokens: Option<u64>,
    /// Thinking included.
    pub output_tokens: Option<u64>,
}

/// How a request ended.
#[derive(Debug, Clone, PartialEq)]
pub struct Answer {
    /// The last provider that was tried.
    pub provider: Provider,
    /// Everything the model wrote. It is a result only when there is no `failure`.
    pub text: String,
    /// What the provider reported, on failure too.
    pub usage: Usage,
    pub failure: Option<Failure>,
    /// The providers that failed before this one, by name.
    pub passed_over: Vec<(String, Failure)>,
}

/// Why a call gave no result. The texts may quote a server, so a trace takes only [`Failure::trace_kind`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("no API key: {0}")]
    MissingKey(String),
    #[error("its base URL cannot be used: {0}")]
    InvalidUrl(String),
    /// No connection was made, or it closed before any response.
    #[error("could not connect: {0}")]
    Unreachable(String),
    #[error("HTTP {status}: {message}")]
    Http { status: u16, message: String },
    #[error("it does not run locally: {0}")]
    NotLocal(String),
    #[error("it reported an error: {0}")]
    Reported(String),
    #[error("its answer could not be read: {0}")]
    Malformed(String),
    #[error("the answer broke off before its end")]
    Incomplete,
    /// Holds the provider's stop reason.
    #[error("the answer was cut off ({0})")]
    CutOff(String),
    #[error("the model refused to answer")]
    Refused,
    #[error("the model returned no text")]
    Empty,
    #[error("timed out after {} s without progress", .0.as_secs())]
    Timeout(Duration),
    #[error("no full answer within the deadline of {} ms", .0.as_millis())]
    Deadline(Duration),
    #[error("cancelled")]
    Cancelled,
    #[error("the command `{0}` was not found")]
    CommandNotFound(String),
    #[error("the command failed with status {status}: {message}")]
    CommandFailed { status: i32, message: String },
    /// The built-in model is not on disk, does not load or cannot take the prompt.
    #[error("{0}")]
    Builtin(String),
}

impl Failure {
    /// The failure as one line that names the provider.
    pub fn blame(&self, provider_name: &str) -> String {
        one_line(&format!("{provider_name}: {self}"))
    }

    /// What follows `error:generation:` in a trace.
    pub fn trace_kind(&self) -> String {
        match self {
            Self::Http { status, .. } => return format!("http{status}"),
            Self::CommandFailed { status, .. } => return format!("cliToolFailed{status}"),
            Self::MissingKey(_) => "missingAPIKey",
            Self::InvalidUrl(_) => "invalidURL",
            Self::Unreachable(_) => "networkError",
            Self::NotLocal(_) => "noCloud",
            Self::Reported(_) => "providerError",
            Self::Malformed(_) => "decodingError",
            Self::Incomplete => "incomplete",
            Self::CutOff(_) => "cutOff",
            Self::Refused => "refusal",
            Self::Empty => "emptyResponse",
            Self::Timeout(_) => "timeout",
            Self::Deadline(_) => "deadline",
            Self::Cancelled => "cancelled",
            Self::CommandNotFound(_) => "cliToolNotFound",
            Self::Builtin(_) => "builtinModel",
        }
        .to_owned()
    }
}
