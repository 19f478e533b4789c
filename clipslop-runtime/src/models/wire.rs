//! What a wire format has to supply, and the parts that all of them share.

use clipslop_core::model::{Failure, ModelRequest, Usage};
use clipslop_core::provider::Provider;
use clipslop_core::text::{keep_head, one_line, printable};
use serde_json::Value;

use super::draft::Draft;
use crate::keys::Key;

const MESSAGE_TOKENS: usize = 120;

/// One value serves one call, and may keep what it needs between that call's messages.
pub trait Wire: Send {
    fn body(&self, provider: &Provider, request: &ModelRequest) -> Value;

    /// Takes in one message of a stream, or the whole body from a server that does not stream.
    fn read(&mut self, message: &Value, draft: &mut Draft<'_>, usage: &mut Usage) -> Flow;
}

#[derive(PartialEq, Eq)]
pub enum Flow {
    More,
    Done,
}

/// A value that is absent or no string counts as empty.
pub fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// JSON has no spelling for the other values but `null`, which servers refuse.
pub fn temperature(provider: &Provider) -> Option<f64> {
    provider.temperature.filter(|temperature| temperature.is_finite())
}

/// The error that `message` reports, if it does. Servers give an object, a string or a list, and some wrap it all
/// in a list.
pub fn reported_error(message: &Value) -> Option<String> {
    let error = &message.get(0).unwrap_or(message)["error"];
    let is_blank = error.is_null() || error == "" || error == false || error.as_array().is_some_and(Vec::is_empty);
    (!is_blank).then(|| error_text(error))
}

pub fn error_text(error: &Value) -> String {
    let error = error.get(0).unwrap_or(error);
    let text = [error, &error["message"], &error["detail"]].into_iter().find_map(Value::as_str);
    text.map_or_else(|| error.to_string(), str::to_owned)
}

/// `failure` fit to be shown: whatever it quotes is one short, printable line without the key.
pub fn presentable(mut failure: Failure, key: Option<&Key>) -> Failure {
    if let Failure::Unreachable(quote)
    | Failure::Http { message: quote, .. }
    | Failure::NotLocal(quote)
    | Failure::Reported(quote)
    | Failure::Malformed(quote)
    | Failure::CutOff(quote)
    | Failure::CommandFailed { message: quote, .. } = &mut failure
    {
        if let Some(key) = key {
            *quote = key.scrub(quote);
        }
        *quote = printable(&keep_head(&one_line(quote), MESSAGE_TOKENS));
    }
    failure
}
