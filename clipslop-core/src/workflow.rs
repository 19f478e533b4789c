//! Workflows: markdown cards that say when they apply and how to write.

pub mod card;
mod catalog;
pub mod library_keys;
mod when;

use std::time::Duration;

pub use catalog::Catalog;
pub use when::{Tier, When};

use library_keys::LibraryKeys;

/// The most tokens that a prompt's five slots may hold together.
pub const MAX_PROMPT_TOKENS: usize = 3500;

vocabulary! {
    /// Who can read what is written.
    pub enum Audience { Private = "private", Team = "team", Public = "public" }
}

/// A card with everything that it inherits filled in.
#[derive(Debug, Clone)]
pub struct Workflow {
    pub id: String,
    /// The cards that it is made of, from the root to itself.
    pub chain: Vec<Link>,
    pub summary: String,
    /// The first is the primary one.
    pub intents: Vec<String>,
    pub priority: u8,
    pub audience: Audience,
    /// A workflow without it is run only by name.
    pub when: Option<When>,
    pub budget: Budget,
    pub output: Output,
    pub library: LibraryKeys,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Link {
    pub id: String,
    /// None for a built-in card that stands in for a broken file.
    pub path: Option<String>,
    pub body: std::sync::Arc<str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Budget {
    pub prompt_tokens: usize,
    pub deadline: Option<Duration>,
}

impl Default for Budget {
    fn default() -> Self {
        Self { prompt_tokens: MAX_PROMPT_TOKENS, deadline: None }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Output {
    /// A fixed language code. None follows the conversation.
    pub language: Option<String>,
    pub max_chars: Option<usize>,
}

impl Workflow {
    pub fn primary_intent(&self) -> &str {
        self.intents.first().unwrap_or(&self.id)
    }
}
