//! Calls to the app, within the capture's budget and deadline. No node of the surroundings is read twice.

use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use super::Capture;
use super::role::is_secret;
use crate::accessibility::{AccessError, Accessibility, Attribute, Node, NodeId};
use crate::clock::Clock;

/// `Children` is last, so that it can be left out.
const SURROUNDING: &[Attribute] = {
    use Attribute::{Children, Description, Editable, Frame, Placeholder, Role, Subrole, Title, Url, Value};
    &[Role, Subrole, Title, Value, Description, Placeholder, Url, Editable, Frame, Children]
};

pub struct Reader<'a> {
    accessibility: &'a dyn Accessibility,
    clock: &'a dyn Clock,
    last_call_at: Duration,
    budget: usize,
    calls: usize,
    timeouts: usize,
    nodes: HashMap<NodeId, Option<Rc<Node>>>,
}

impl<'a> Reader<'a> {
    pub fn new(
        accessibility: &'a dyn Accessibility,
        clock: &'a dyn Clock,
        last_call_at: Duration,
        budget: usize,
    ) -> Self {
        Self { accessibility, clock, last_call_at, budget, calls: 0, timeouts: 0, nodes: HashMap::new() }
    }

    pub fn report(&self, capture: &mut Capture) {
        capture.calls += self.calls;
        capture.errors += self.timeouts;
    }

    pub fn is_spent(&self) -> bool {
        self.calls >= self.budget || self.clock.now() > self.last_call_at
    }

    /// A call that the capture cannot do without, so a timeout gets a second try.
    pub fn insist<T>(&mut self, call: impl Fn(&dyn Accessibility) -> Result<T, AccessError>) -> Result<T, AccessError> {
        match self.ask(&call) {
            Err(AccessError::TimedOut) => self.ask(&call),
            answer => answer,
        }
    }

    /// With `ends`, the node may be a table of any length, and only that many children are fetched from each end.
    pub fn node(&mut self, id: NodeId, ends: Option<u64>) -> Option<Rc<Node>> {
        if let Some(known) = self.nodes.get(&id) {
            return known.clone();
        }
        let attributes = &SURROUNDING[..SURROUNDING.len() - usize::from(ends.is_some())];
        let node = self.ask(|app| app.read(id, attributes)).ok().filter(|node| !is_secret(node)).map(|mut node| {
            if let Some(ends) = ends.filter(|_| node.may_have_text_below()) {
                // The list can shrink between the count and the slice.
                node.children = self.children(id, ends).or_else(|_| self.children(id, ends)).unwrap_or_default();
            }
            Rc::new(node)
        });
        self.nodes.insert(id, node.clone());
        node
    }

    fn children(&mut self, id: NodeId, ends: u64) -> Result<Vec<NodeId>, AccessError> {
        let count = self.ask(|app| app.child_count(id))?;
        let slices = if count > 2 * ends { vec![(0, ends), (count - ends, ends)] } else { vec![(0, count)] };
        let mut children = Vec::new();
        for (start, length) in slices.into_iter().filter(|(_, length)| *length > 0) {
            children.extend(self.ask(|app| app.child_slice(id, start, length))?);
        }
        Ok(children)
    }

    fn ask<T>(&mut self, call: impl Fn(&dyn Accessibility) -> Result<T, AccessError>) -> Result<T, AccessError> {
        if self.is_spent() {
            return Err(AccessError::TimedOut);
        }
        self.calls += 1;
        call(self.accessibility).inspect_err(|error| self.timeouts += usize::from(*error == AccessError::TimedOut))
    }
}
