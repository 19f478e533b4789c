//! Cuts a response body into JSON messages: server-sent events, one object a line, or a single document.
//! The body's first byte says which, because servers that ignore `stream` also mislabel what they send.

use std::num::NonZeroUsize;

use clipslop_core::model::Failure;
use serde_json::{Value, json};
use sse_core::{MessageEvent, SseDecoder, SseEvent};

pub const MEBIBYTE: usize = 1 << 20;
pub const MESSAGE_LIMIT: NonZeroUsize = NonZeroUsize::new(8 * MEBIBYTE).unwrap();
const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

pub enum Frame {
    Message(Value),
    /// `data: [DONE]`
    Done,
}

pub enum Framing {
    Undecided,
    Events(SseDecoder),
    /// Holds the line that has not ended yet.
    Lines(Vec<u8>),
    Document(Vec<u8>),
}

impl Framing {
    /// Takes bytes off the front of `input` until they complete a frame.
    pub fn next(&mut self, input: &mut &[u8]) -> Result<Option<Frame>, Failure> {
        while let Some(first) = input.first() {
            let frame = match self {
                Self::Undecided => {
                    match first {
                        b'{' | b'[' => *self = Self::Lines(Vec::new()),
                        _ if first.is_ascii_whitespace() || BYTE_ORDER_MARK.contains(first) => *input = &input[1..],
                        _ => *self = Self::Events(SseDecoder::with_limit(MESSAGE_LIMIT)),
                    }
                    None
                }
                Self::Events(decoder) => match decoder.next(input).transpose().map_err(|_| oversized())? {
                    Some(SseEvent::Message(event)) => event_frame(&event)?,
                    _ => None,
                },
                Self::Lines(line) => {
                    let length = input.iter().position(|byte| *byte == b'\n').map_or(input.len(), |at| at + 1);
                    move_bytes(input, length, line)?;
                    if !line.ends_with(b"\n") {
                        continue;
                    }
                    let line = std::mem::take(line);
                    match json_frame(&line) {
                        Err(Failure::Incomplete) => {
                            *self = Self::Document(line);
                            None
                        }
                        frame => frame?,
                    }
                }
                Self::Document(document) => {
                    move_bytes(input, input.len(), document)?;
                    None
                }
            };
            if frame.is_some() {
                return Ok(frame);
            }
        }
        Ok(None)
    }

    /// The frame that the end of the body completes, if any.
    pub fn finish(&mut self) -> Result<Option<Frame>, Failure> {
        match self {
            Self::Lines(rest) | Self::Document(rest) => json_frame(rest),
            Self::Undecided | Self::Events(_) => self.next(&mut &b"\n\n"[..]),
        }
    }
}

fn move_bytes(input: &mut &[u8], length: usize, buffer: &mut Vec<u8>) -> Result<(), Failure> {
    buffer.extend_from_slice(&input[..length]);
    *input = &input[length..];
    if buffer.len() > MESSAGE_LIMIT.get() { Err(oversized()) } else { Ok(()) }
}

/// An event of an unknown name need not be JSON. One that could hold text has to be, or the text would have a hole.
fn event_frame(event: &MessageEvent) -> Result<Option<Frame>, Failure> {
    let data = event.data.trim();
    match event.event.as_ref() {
        _ if data == "[DONE]" => Ok(Some(Frame::Done)),
        "error" => {
            let error = serde_json::from_str(data).unwrap_or_else(|_| json!(data));
            Ok(Some(Frame::Message(if error["error"].is_null() { json!({"error": error}) } else { error })))
        }
        name if name.starts_with("message") || name.starts_with("content_block") => json_frame(data.as_bytes()),
        _ => Ok(json_frame(data.as_bytes()).unwrap_or(None)),
    }
}

fn json_frame(bytes: &[u8]) -> Result<Option<Frame>, Failure> {
    match serde_json::from_slice(bytes) {
        Ok(message) => Ok(Some(Frame::Message(message))),
        Err(_) if bytes.trim_ascii().is_empty() => Ok(None),
        Err(error) if error.is_eof() => Err(Failure::Incomplete),
        Err(error) => Err(Failure::Malformed(format!("it is not valid JSON ({error})"))),
    }
}

fn oversized() -> Failure {
    over_limit("one message", MESSAGE_LIMIT.get())
}

pub fn over_limit(what: &str, bytes: usize) -> Failure {
    Failure::CutOff(format!("{what} passed the limit of {} MiB", bytes / MEBIBYTE))
}
