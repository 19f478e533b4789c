//! What one attempt has produced so far. It outlives the attempt, so that a failed call keeps its text.

use clipslop_core::model::Failure;
use tokio::sync::Notify;

pub struct Draft<'a> {
    on_text: &'a mut (dyn FnMut(&str) + Send),
    progress: &'a Notify,
    text: String,
    thinking_bytes: usize,
    model_began: bool,
    ending: Option<Result<(), Failure>>,
}

impl<'a> Draft<'a> {
    pub fn new(on_text: &'a mut (dyn FnMut(&str) + Send), progress: &'a Notify) -> Self {
        Self { on_text, progress, text: String::new(), thinking_bytes: 0, model_began: false, ending: None }
    }

    /// The model is at work: the timeout starts anew, and no other provider may take over.
    pub fn note_progress(&mut self) {
        self.model_began = true;
        self.progress.notify_one();
    }

    /// An empty piece is no progress, since some servers send those to keep a connection alive.
    pub fn write(&mut self, piece: &str) {
        if !piece.is_empty() {
            self.note_progress();
            self.text.push_str(piece);
            // An end marker vouches only for the text before it.
            self.ending.take_if(|ending| ending.is_ok());
            (self.on_text)(piece);
        }
    }

    /// Thinking is progress, and no part of the text.
    pub fn think(&mut self, piece: &str) {
        if !piece.is_empty() {
            self.note_progress();
            self.thinking_bytes += piece.len();
        }
    }

    /// Notes why the model stopped. No later reason undoes a failure.
    pub fn end(&mut self, ending: Result<(), Failure>) {
        if !matches!(self.ending, Some(Err(_))) {
            self.ending = Some(ending);
        }
    }

    pub fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    /// Success takes a positive end marker.
    pub fn outcome(&self) -> Result<(), Failure> {
        self.ending.clone().unwrap_or(Err(Failure::Incomplete))
    }

    pub fn model_began(&self) -> bool {
        self.model_began
    }

    /// Of text and thinking together.
    pub fn bytes(&self) -> usize {
        self.text.len() + self.thinking_bytes
    }

    pub fn into_text(self) -> String {
        self.text
    }
}
