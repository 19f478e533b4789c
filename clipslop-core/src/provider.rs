//! A model service, and what follows from its address: where the text goes and what it costs.

mod edit;
pub mod file;
pub mod legacy;
pub mod manage;
mod records;
pub mod roles;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use url::{Host, Url};
use uuid::Uuid;

/// The built-in model that runs when no provider is configured.
pub const DEFAULT_BUILTIN_MODEL: &str = "qwen3-1.7b";
pub const DEFAULT_MAX_TOKENS: u32 = 4096;

/// A UUID, written in upper case as keychain accounts hold it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Id(pub Uuid);

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:X}", self.0)
    }
}

impl FromStr for Id {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.trim().parse().map(Self).map_err(|_| format!("`{text}` is not a UUID"))
    }
}

impl From<Id> for String {
    fn from(id: Id) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for Id {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

vocabulary! {
    pub enum ProviderKind {
        Anthropic = "anthropic",
        OpenAi = "openAI",
        OpenAiCompatible = "openAICompatible",
        Ollama = "ollama",
        CliTool = "cliTool",
        Builtin = "builtin",
        OpenAiChatGpt = "openAIChatGPT",
    }
}

vocabulary! {
    /// Where the text ends up, wherever the program that takes it runs.
    pub enum Locality { Local = "local", Cloud = "cloud" }
}

vocabulary! {
    pub enum CostClass { Local = "local", Mid = "mid", Premium = "premium" }
}

vocabulary! {
    pub enum Effort { None = "none", Low = "low", Medium = "medium", High = "high", XHigh = "xhigh", Max = "max" }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Provider {
    pub id: Id,
    pub name: String,
    pub kind: ProviderKind,
    /// For `cliTool`, the executable.
    pub base_url: String,
    /// The keychain account that holds the key.
    pub api_key_ref: String,
    /// The environment variable that holds the key, in place of the keychain.
    pub api_key_env: Option<String>,
    /// For `cliTool`, the tool's name. For `builtin`, a model's name or path.
    pub model: String,
    pub max_tokens: u32,
    pub temperature: Option<f64>,
    pub reasoning_effort: Option<Effort>,
    pub is_default: bool,
    pub stated_locality: Option<Locality>,
    pub stated_cost_class: Option<CostClass>,
}

impl Provider {
    /// A provider with the defaults of its kind.
    pub fn new(id: Id, kind: ProviderKind) -> Self {
        let (name, base_url, model) = match kind {
            ProviderKind::Anthropic => ("Anthropic", "https://api.anthropic.com", "claude-sonnet-5-6"),
            ProviderKind::OpenAi => ("OpenAI", "https://api.openai.com", "gpt-5.4-mini"),
            ProviderKind::OpenAiCompatible => ("OpenAI Compatible", "", ""),
            ProviderKind::Ollama => ("Ollama", "http://localhost:11434", "llama3.2"),
            ProviderKind::CliTool => ("CLI Tool", "", "claude"),
            ProviderKind::Builtin => ("Built-in model", "", DEFAULT_BUILTIN_MODEL),
            ProviderKind::OpenAiChatGpt => ("ChatGPT", "https://chatgpt.com/backend-api/codex", "gpt-5.4-mini"),
        };
        Self {
            id,
            name: name.to_owned(),
            kind,
            base_url: base_url.to_owned(),
            api_key_ref: format!("clipslop.api-key.{id}"),
            api_key_env: None,
            model: model.to_owned(),
            max_tokens: DEFAULT_MAX_TOKENS,
            temperature: None,
            reasoning_effort: None,
            is_default: false,
            stated_locality: None,
            stated_cost_class: None,
        }
    }

    /// The in-process model of this name or path, which needs no entry in `providers.yaml`.
    pub fn builtin(model: &str) -> Self {
        Self { model: model.to_owned(), ..Self::new(Id(Uuid::nil()), ProviderKind::Builtin) }
    }

    pub fn locality(&self) -> Locality {
        match self.kind {
            ProviderKind::Builtin => Locality::Local,
            _ if self.is_provably_cloud() => Locality::Cloud,
            _ => self.stated_locality.unwrap_or(if self.is_loopback() { Locality::Local } else { Locality::Cloud }),
        }
    }

    pub fn cost_class(&self) -> CostClass {
        self.stated_cost_class.unwrap_or(match (self.locality(), self.kind) {
            (Locality::Local, _) => CostClass::Local,
            (_, ProviderKind::Anthropic | ProviderKind::OpenAi | ProviderKind::OpenAiChatGpt) => CostClass::Premium,
            _ => CostClass::Mid,
        })
    }

    /// No `locality: local` changes where a hosted API, a command-line tool or an Ollama cloud model sends its text.
    pub fn is_provably_cloud(&self) -> bool {
        let model = self.model.trim().to_lowercase();
        let is_cloud_tag = model.rsplit_once(':').is_some_and(|(_, tag)| tag == "cloud" || tag.ends_with("-cloud"));
        let is_hosted = |url: Url| matches!(url.host_str(), Some("api.anthropic.com" | "api.openai.com"));
        is_cloud_tag || self.url().is_some_and(is_hosted) || self.kind == ProviderKind::CliTool
    }

    pub fn is_loopback(&self) -> bool {
        self.url().is_some_and(|url| match url.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        })
    }

    /// The base URL, if it is an HTTP one.
    pub fn url(&self) -> Option<Url> {
        Url::parse(&self.base_url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
    }

    /// Whether a call without a key is sure to fail. Other servers get a key only when one is stored.
    pub fn needs_key(&self) -> bool {
        let is_hosted = matches!(self.kind, ProviderKind::Anthropic | ProviderKind::OpenAi);
        self.api_key_env.is_some() || (is_hosted && self.locality() == Locality::Cloud && !self.is_loopback())
    }

    pub fn calls_tools(&self) -> bool {
        !matches!(self.kind, ProviderKind::CliTool | ProviderKind::Builtin)
    }

    /// Why this entry is kept but never called.
    pub fn unsupported_because(&self) -> Option<&'static str> {
        let is_claude = self.model.trim().eq_ignore_ascii_case("claude");
        match self.kind {
            ProviderKind::OpenAiChatGpt => Some("ChatGPT sign-in relies on another app's client id"),
            ProviderKind::CliTool if !is_claude => Some("only the `claude` command can be run with its tools off"),
            _ => None,
        }
    }
}
