//! OpenAI's Chat Completions format, as OpenAI and the compatible servers speak it.

use clipslop_core::model::{Failure, ModelRequest, Prompt, Usage};
use clipslop_core::provider::{Effort, Provider, ProviderKind};
use serde_json::{Value, json};

use super::draft::Draft;
use super::wire::{Flow, Wire, items, reported_error, string, temperature};

const OPENAI_HOST: &str = "api.openai.com";
const OPENAI_DEFAULT_TEMPERATURE: f64 = 1.0;

pub struct ChatCompletions;

impl Wire for ChatCompletions {
    fn body(&self, provider: &Provider, request: &ModelRequest) -> Value {
        let mut body = json!({
            "model": provider.model,
            "messages": messages(request.prompt()),
            "stream": true,
            "stream_options": {"include_usage": true},
        });
        let mut temperature = temperature(provider);
        if is_openai(provider) {
            body["max_completion_tokens"] = json!(provider.max_tokens);
            body["store"] = json!(false);
            // OpenAI refuses a temperature from a model that is reasoning.
            let reasons = provider.reasoning_effort.is_some_and(|effort| effort != Effort::None);
            temperature = temperature.filter(|temperature| !reasons && *temperature != OPENAI_DEFAULT_TEMPERATURE);
        } else {
            // Some servers read only this cap, and some refuse `store`.
            body["max_tokens"] = json!(provider.max_tokens);
        }
        if let Some(temperature) = temperature {
            body["temperature"] = json!(temperature);
        }
        if let Some(effort) = provider.reasoning_effort {
            body["reasoning_effort"] = json!(effort);
        }
        body
    }

    /// Only `[DONE]` or the end of the body closes the stream, because usage follows the finish reason.
    fn read(&mut self, message: &Value, draft: &mut Draft<'_>, usage: &mut Usage) -> Flow {
        usage.input_tokens = message["usage"]["prompt_tokens"].as_u64().or(usage.input_tokens);
        usage.output_tokens = message["usage"]["completion_tokens"].as_u64().or(usage.output_tokens);

        let choice = &message["choices"][0];
        // A whole `message` after deltas repeats them.
        let is_whole = choice["delta"].is_null() && draft.bytes() == 0;
        read_content(&choice[if is_whole { "message" } else { "delta" }], draft);
        if let Some(error) = reported_error(choice) {
            draft.end(Err(Failure::Reported(error)));
        }
        match string(&choice["finish_reason"]) {
            "" => {}
            "stop" => draft.end(Ok(())),
            "content_filter" => draft.end(Err(Failure::Refused)),
            "error" => draft.end(Err(Failure::Reported("the model stopped on an error".to_owned()))),
            other => draft.end(Err(Failure::CutOff(other.to_owned()))),
        }
        Flow::More
    }
}

/// The stable text comes first, which is all that these servers' prefix caches need.
pub fn messages(prompt: &Prompt) -> Vec<Value> {
    let system = (!prompt.system.trim().is_empty()).then(|| json!({"role": "system", "content": prompt.system}));
    system.into_iter().chain([json!({"role": "user", "content": prompt.user})]).collect()
}

fn is_openai(provider: &Provider) -> bool {
    provider.kind == ProviderKind::OpenAi || provider.url().is_some_and(|url| url.host_str() == Some(OPENAI_HOST))
}

fn read_content(content: &Value, draft: &mut Draft<'_>) {
    draft.think(content["reasoning_content"].as_str().unwrap_or(string(&content["reasoning"])));
    draft.write(string(&content["content"]));
    for part in items(&content["content"]) {
        if part["type"] == "text" {
            draft.write(string(&part["text"]));
        } else {
            draft.think(&part.to_string());
        }
    }
    if !string(&content["refusal"]).is_empty() {
        draft.end(Err(Failure::Refused));
    }
    // Some servers finish a tool call with `stop`, and the text before it is only a preamble.
    if !items(&content["tool_calls"]).is_empty() {
        draft.end(Err(Failure::CutOff("tool_calls".to_owned())));
    }
}
