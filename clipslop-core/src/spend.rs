//! The ledger: one line of token counts for each model call.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::model::{Answer, ModelRequest, Usage};
use crate::text::estimate_tokens;
use crate::trace::whole_seconds;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Spend {
    pub ts: Timestamp,
    pub role: String,
    /// The provider's type.
    pub provider: String,
    pub model: String,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// The provider left out one count or both.
    pub estimated: bool,
}

impl Spend {
    /// A call that failed or was cancelled is charged too, if there is any sign that a model worked on it.
    pub fn of(request: &ModelRequest, answer: &Answer, now: Timestamp) -> Option<Self> {
        let Usage { input_tokens, output_tokens } = answer.usage;
        if answer.failure.is_some() && answer.text.is_empty() && answer.usage == Usage::default() {
            return None;
        }
        let prompt = request.prompt();
        let estimate = |text: &str| estimate_tokens(text) as u64;
        Some(Self {
            ts: whole_seconds(now),
            role: request.role().to_string(),
            provider: answer.provider.kind.to_string(),
            model: answer.provider.model.clone(),
            input_tokens: input_tokens.unwrap_or_else(|| estimate(&prompt.system) + estimate(&prompt.user)),
            output_tokens: output_tokens.unwrap_or_else(|| estimate(&answer.text)),
            estimated: input_tokens.is_none() || output_tokens.is_none(),
        })
    }

    pub fn file_name(&self) -> String {
        format!("spend-{}.jsonl", self.ts.strftime("%Y-%m"))
    }
}
