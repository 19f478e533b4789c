//! Ollama's native chat format. Its OpenAI endpoint cannot size the context, and cuts a long prompt in silence.

use clipslop_core::model::{Failure, ModelRequest, Usage};
use clipslop_core::provider::{Effort, Provider};
use clipslop_core::text::estimate_tokens;
use serde_json::{Value, json};

use super::chat_completions::messages;
use super::draft::Draft;
use super::wire::{Flow, Wire, string, temperature};

/// Another size makes Ollama reload the model, so this one is large enough for every ordinary request.
const USUAL_CONTEXT_TOKENS: usize = 16_384;
/// Room for thinking, which `expected_tokens` leaves out.
const LEAST_REPLY_TOKENS: usize = 4096;
const CHAT_TEMPLATE_TOKENS: usize = 256;

pub struct Ollama;

impl Wire for Ollama {
    fn body(&self, provider: &Provider, request: &ModelRequest) -> Value {
        let mut body = load_settings(provider, context_tokens(provider, request));
        body["messages"] = json!(messages(request.prompt()));
        body["stream"] = json!(true);
        body["think"] = match provider.reasoning_effort {
            None | Some(Effort::None) => json!(false),
            Some(Effort::XHigh) => json!(Effort::High),
            Some(effort) => json!(effort),
        };
        body["options"]["num_predict"] = json!(provider.max_tokens);
        if let Some(temperature) = temperature(provider) {
            body["options"]["temperature"] = json!(temperature);
        }
        body
    }

    fn read(&mut self, message: &Value, draft: &mut Draft<'_>, usage: &mut Usage) -> Flow {
        usage.input_tokens = message["prompt_eval_count"].as_u64().or(usage.input_tokens);
        usage.output_tokens = message["eval_count"].as_u64().or(usage.output_tokens);
        draft.think(string(&message["message"]["thinking"]));
        draft.write(string(&message["message"]["content"]));
        if message["done"] != true {
            return Flow::More;
        }
        draft.end(match string(&message["done_reason"]) {
            "stop" => Ok(()),
            "" => Err(Failure::Incomplete),
            other => Err(Failure::CutOff(other.to_owned())),
        });
        Flow::Done
    }
}

/// A chat with no messages loads the model as an ordinary request will want it.
pub fn preload_body(provider: &Provider) -> Value {
    load_settings(provider, USUAL_CONTEXT_TOKENS)
}

/// With `truncate` and `shift` off, an overflow is an error.
fn load_settings(provider: &Provider, context_tokens: usize) -> Value {
    json!({
        "model": provider.model,
        "messages": [],
        "stream": false,
        "truncate": false,
        "shift": false,
        "options": {"num_ctx": context_tokens},
    })
}

fn context_tokens(provider: &Provider, request: &ModelRequest) -> usize {
    // The estimate runs low for Finnish or Russian, and many models spend a token on every digit.
    let at_most = |text: &str| 2 * estimate_tokens(text) + text.bytes().filter(u8::is_ascii_digit).count();
    let prompt = at_most(&request.prompt().system) + at_most(&request.prompt().user) + CHAT_TEMPLATE_TOKENS;
    let reply = request.expected_tokens().max(LEAST_REPLY_TOKENS).min(provider.max_tokens as usize);
    (prompt + reply).next_power_of_two().max(USUAL_CONTEXT_TOKENS)
}
