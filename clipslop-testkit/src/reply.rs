//! The script of one HTTP response.

use serde_json::Value;

#[derive(Debug, Clone)]
pub struct Reply {
    /// Without one, not even the head of a response is sent.
    pub(crate) status: Option<u16>,
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) steps: Vec<Step>,
}

#[derive(Debug, Clone)]
pub(crate) enum Step {
    Send(Vec<u8>),
    SendForever(Vec<u8>),
    Hold,
    Stall,
    HangUp,
}

impl Reply {
    /// A response whose body is what the later steps send.
    pub fn status(status: u16) -> Self {
        Self { status: Some(status), headers: Vec::new(), steps: Vec::new() }
    }

    pub fn json(status: u16, body: &Value) -> Self {
        Self::status(status).header("content-type", "application/json").send(body.to_string())
    }

    /// No response at all. Go on with [`Reply::stall`] or [`Reply::hang_up`].
    pub fn nothing() -> Self {
        Self { status: None, headers: Vec::new(), steps: Vec::new() }
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Sends one HTTP chunk.
    pub fn send(self, bytes: impl Into<Vec<u8>>) -> Self {
        self.then(Step::Send(bytes.into()))
    }

    /// Repeats a chunk until the client hangs up.
    pub fn send_forever(self, bytes: impl Into<Vec<u8>>) -> Self {
        self.then(Step::SendForever(bytes.into()))
    }

    /// Waits for one call of [`crate::Server::resume`].
    pub fn hold(self) -> Self {
        self.then(Step::Hold)
    }

    /// Stays silent until the client hangs up.
    pub fn stall(self) -> Self {
        self.then(Step::Stall)
    }

    /// Closes the connection without ending the body.
    pub fn hang_up(self) -> Self {
        self.then(Step::HangUp)
    }

    fn then(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }
}
