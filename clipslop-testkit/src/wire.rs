//! Streamed answers in each wire format, whole or piece by piece.

use serde_json::{Value, json};

use crate::Reply;

/// The usage that every scripted answer reports.
pub const INPUT_TOKENS: u64 = 120;
pub const OUTPUT_TOKENS: u64 = 7;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wire {
    Anthropic,
    /// Chat Completions, which compatible servers speak too.
    OpenAi,
    Ollama,
}

impl Wire {
    pub const ALL: [Self; 3] = [Self::Anthropic, Self::OpenAi, Self::Ollama];

    /// A sound answer, streamed a word at a time.
    pub fn answer(self, text: &str) -> Reply {
        self.begin(text).send(self.end(self.normal_stop()))
    }

    /// An answer that runs into the token cap.
    pub fn cut_off(self, text: &str) -> Reply {
        self.begin(text).send(self.end(if self == Self::Anthropic { "max_tokens" } else { "length" }))
    }

    /// The start of an answer, for more steps to follow.
    pub fn begin(self, text: &str) -> Reply {
        let content_type = if self == Self::Ollama { "application/x-ndjson" } else { "text/event-stream" };
        let start = Reply::status(200).header("content-type", content_type).send(self.start());
        text.split_inclusive(' ').fold(start, |reply, word| reply.send(self.text(word)))
    }

    /// The `type` of a provider that speaks this format.
    pub fn provider_type(self) -> &'static str {
        match self {
            Self::Anthropic => "anthropic",
            Self::OpenAi => "openAICompatible",
            Self::Ollama => "ollama",
        }
    }

    pub fn normal_stop(self) -> &'static str {
        if self == Self::Anthropic { "end_turn" } else { "stop" }
    }

    pub fn start(self) -> String {
        match self {
            Self::Anthropic => {
                let usage = json!({"input_tokens": INPUT_TOKENS, "output_tokens": 1});
                let block = json!({"type": "text", "text": ""});
                self.frame(&json!({"type": "message_start", "message": {"content": [], "usage": usage}}))
                    + &self.frame(&json!({"type": "content_block_start", "index": 0, "content_block": block}))
            }
            Self::OpenAi => self.delta(&json!({"role": "assistant", "content": ""})),
            Self::Ollama => String::new(),
        }
    }

    pub fn text(self, text: &str) -> String {
        self.delta(&match self {
            Self::Anthropic => json!({"type": "text_delta", "text": text}),
            Self::OpenAi => json!({"content": text}),
            Self::Ollama => json!({"role": "assistant", "content": text}),
        })
    }

    pub fn thinking(self, thought: &str) -> String {
        self.delta(&match self {
            Self::Anthropic => json!({"type": "thinking_delta", "thinking": thought}),
            Self::OpenAi => json!({"reasoning_content": thought}),
            Self::Ollama => json!({"role": "assistant", "content": "", "thinking": thought}),
        })
    }

    /// What a server sends only to keep the connection open.
    pub fn keep_alive(self) -> String {
        match self {
            Self::Anthropic => self.frame(&json!({"type": "ping"})),
            Self::OpenAi => ": PROCESSING\n\n".to_owned() + &self.text(""),
            Self::Ollama => "\n".to_owned() + &self.text(""),
        }
    }

    /// An error in mid-stream.
    pub fn error(self, message: &str) -> String {
        self.frame(&match self {
            Self::Anthropic => json!({"type": "error", "error": {"type": "overloaded_error", "message": message}}),
            Self::OpenAi => json!({"error": {"message": message, "type": "server_error"}}),
            Self::Ollama => json!({"error": message}),
        })
    }

    /// The stop reason, the usage and the end of the stream.
    pub fn end(self, reason: &str) -> String {
        let messages = match self {
            Self::Anthropic => vec![
                json!({"type": "content_block_stop", "index": 0}),
                json!({
                    "type": "message_delta",
                    "delta": {"stop_reason": reason},
                    "usage": {"output_tokens": OUTPUT_TOKENS},
                }),
                json!({"type": "message_stop"}),
            ],
            Self::OpenAi => vec![
                json!({"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]}),
                json!({"choices": [], "usage": {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}}),
            ],
            Self::Ollama => vec![json!({
                "message": {"role": "assistant", "content": ""},
                "done": true,
                "done_reason": reason,
                "prompt_eval_count": INPUT_TOKENS,
                "eval_count": OUTPUT_TOKENS,
            })],
        };
        let last = if self == Self::OpenAi { "data: [DONE]\n\n" } else { "" };
        messages.iter().map(|message| self.frame(message)).collect::<String>() + last
    }

    /// Any message, framed as this format frames it.
    pub fn frame(self, message: &Value) -> String {
        match self {
            Self::Anthropic => format!("event: {}\ndata: {message}\n\n", message["type"].as_str().unwrap_or_default()),
            Self::OpenAi => format!("data: {message}\n\n"),
            Self::Ollama => format!("{message}\n"),
        }
    }

    fn delta(self, delta: &Value) -> String {
        self.frame(&match self {
            Self::Anthropic => json!({"type": "content_block_delta", "index": 0, "delta": delta}),
            Self::OpenAi => json!({"choices": [{"index": 0, "delta": delta, "finish_reason": null}]}),
            Self::Ollama => json!({"message": delta, "done": false}),
        })
    }
}
