//! Anthropic's Messages format.

use clipslop_core::model::{Failure, ModelRequest, Prompt, Usage};
use clipslop_core::provider::{Effort, Provider};
use serde_json::{Value, json};

use super::draft::Draft;
use super::wire::{Flow, Wire, items, string};

pub const VERSION: &str = "2023-06-01";
/// `input_tokens` alone leaves out what was read from or written to the cache.
const INPUT_FIELDS: [&str; 3] = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];

#[derive(Default)]
pub struct Anthropic {
    input_tokens: [Option<u64>; INPUT_FIELDS.len()],
}

impl Wire for Anthropic {
    /// Current models refuse `temperature` and most settings of `thinking`, so neither is ever sent.
    fn body(&self, provider: &Provider, request: &ModelRequest) -> Value {
        let prompt = request.prompt();
        let (stable, changing) = split_at_cache_mark(prompt);
        let blocks = [text_block(stable, true), text_block(changing, false)];
        let mut body = json!({
            "model": provider.model,
            "max_tokens": provider.max_tokens,
            "stream": true,
            "messages": [{"role": "user", "content": blocks.iter().flatten().collect::<Vec<_>>()}],
        });
        if let Some(block) = text_block(&prompt.system, stable.is_empty()) {
            body["system"] = json!([block]);
        }
        if let Some(effort) = provider.reasoning_effort.filter(|effort| *effort != Effort::None) {
            body["output_config"] = json!({"effort": effort});
        }
        body
    }

    fn read(&mut self, message: &Value, draft: &mut Draft<'_>, usage: &mut Usage) -> Flow {
        self.count(&message["usage"], usage);
        match string(&message["type"]) {
            "message_start" => self.count(&message["message"]["usage"], usage),
            "content_block_start" => {
                draft.note_progress();
                read_content(&message["content_block"], draft);
            }
            "content_block_delta" => read_content(&message["delta"], draft),
            "message_delta" => read_stop_reason(&message["delta"], draft),
            "message_stop" => return Flow::Done,
            "message" => {
                items(&message["content"]).iter().for_each(|block| read_content(block, draft));
                read_stop_reason(message, draft);
                return Flow::Done;
            }
            _ => {}
        }
        Flow::More
    }
}

impl Anthropic {
    /// The figures are running totals, and a later message may repeat only some of them.
    pub fn count(&mut self, reported: &Value, usage: &mut Usage) {
        for (tokens, field) in self.input_tokens.iter_mut().zip(INPUT_FIELDS) {
            *tokens = reported[field].as_u64().or(*tokens);
        }
        usage.input_tokens = self.input_tokens.into_iter().flatten().reduce(u64::saturating_add);
        usage.output_tokens = reported["output_tokens"].as_u64().or(usage.output_tokens);
    }
}

/// The service refuses a block of only whitespace, so such a part stays with the other.
fn split_at_cache_mark(prompt: &Prompt) -> (&str, &str) {
    match prompt.user.split_at(prompt.user.floor_char_boundary(prompt.stable_len)) {
        (stable, _) if stable.trim().is_empty() => ("", &prompt.user),
        (_, changing) if changing.trim().is_empty() => (&prompt.user, ""),
        parts => parts,
    }
}

fn text_block(text: &str, ends_cached_part: bool) -> Option<Value> {
    let mut block = json!({"type": "text", "text": text});
    if ends_cached_part {
        block["cache_control"] = json!({"type": "ephemeral"});
    }
    (!text.trim().is_empty()).then_some(block)
}

fn read_content(content: &Value, draft: &mut Draft<'_>) {
    match string(&content["type"]) {
        "text" | "text_delta" => draft.write(string(&content["text"])),
        "thinking_delta" => draft.think(string(&content["thinking"])),
        "signature_delta" => draft.think(string(&content["signature"])),
        _ => {}
    }
}

fn read_stop_reason(holder: &Value, draft: &mut Draft<'_>) {
    match string(&holder["stop_reason"]) {
        "" => {}
        "end_turn" | "stop_sequence" => draft.end(Ok(())),
        "refusal" => draft.end(Err(Failure::Refused)),
        other => draft.end(Err(Failure::CutOff(other.to_owned()))),
    }
}
