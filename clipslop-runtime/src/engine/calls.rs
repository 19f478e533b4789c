//! The model calls in flight. Each is charged to the ledger however it ends.

use std::collections::HashMap;

use clipslop_core::crash;
use clipslop_core::model::{Answer, Failure, ModelRequest, Usage};
use clipslop_core::press::{Event, Ticket};
use clipslop_core::provider::Provider;
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::oneshot;
use tokio::task::JoinSet;

use super::Message;
use crate::logs::Logs;
use crate::models::Models;

pub(super) struct Calls {
    models: Models,
    logs: Logs,
    messages: UnboundedSender<Message>,
    tasks: JoinSet<()>,
    /// Dropping one of these cancels its call.
    leashes: HashMap<Ticket, oneshot::Sender<()>>,
}

impl Calls {
    pub fn new(models: Models, logs: Logs, messages: UnboundedSender<Message>) -> Self {
        Self { models, logs, messages, tasks: JoinSet::new(), leashes: HashMap::new() }
    }

    pub fn start(&mut self, ticket: Ticket, request: ModelRequest) {
        while self.tasks.try_join_next().is_some() {}
        self.leashes.retain(|_, leash| !leash.is_closed());
        let (leash, dropped) = oneshot::channel();
        self.leashes.insert(ticket, leash);
        let (models, logs, messages) = (self.models.clone(), self.logs.clone(), self.messages.clone());
        let provider = request.provider().clone();
        let call = tokio::spawn(async move {
            let send = |message| drop(messages.send(message));
            let on_text = |text: &str| send(Message::Event(Event::Streamed(ticket, text.to_owned())));
            let answer = models.call(&request, on_text, async { drop(dropped.await) }).await;
            if let Err(error) = logs.charge(&request, &answer) {
                send(Message::LogFailed(error));
            }
            answer
        });
        let messages = self.messages.clone();
        self.tasks.spawn(async move {
            // A call that panics is answered too.
            let answer = call.await.unwrap_or_else(|_| {
                let failure = Some(Failure::Malformed(crash::CAUSE.to_owned()));
                Answer { provider, text: String::new(), usage: Usage::default(), failure, passed_over: Vec::new() }
            });
            drop(messages.send(Message::Event(Event::Answered(ticket, Box::new(answer)))));
        });
    }

    pub fn cancel(&mut self, ticket: Ticket) {
        self.leashes.remove(&ticket);
    }

    /// Returns once it has begun, so that no queued message goes first.
    pub async fn preconnect(&self, provider: Provider) {
        let models = self.models.clone();
        tokio::spawn(async move { models.preconnect(&provider).await });
        tokio::task::yield_now().await;
    }

    pub async fn finish(mut self) {
        self.leashes.clear();
        while self.tasks.join_next().await.is_some() {}
    }
}
