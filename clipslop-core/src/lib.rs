//! Every decision of the ClipSlop writing button. This crate opens no file, reads no clock and starts no thread.

#[macro_use]
mod vocabulary;

pub mod accessibility;
pub mod binding;
pub mod classifier;
pub mod clock;
pub mod collect;
pub mod config;
pub mod constraints;
pub mod frontmatter;
pub mod home;
pub mod lexicon;
pub mod model;
pub mod output;
pub mod problem;
pub mod provider;
pub mod quote;
pub mod recording;
pub mod refusal;
pub mod snapshot;
pub mod surface;
pub mod text;
pub mod verify;
