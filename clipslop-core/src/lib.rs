//! Every decision of the ClipSlop writing button. This crate opens no file, reads no clock and starts no thread.

#[macro_use]
mod vocabulary;

pub mod accessibility;
pub mod api;
pub mod attempt;
pub mod binding;
pub mod checkup;
pub mod classifier;
pub mod clock;
pub mod collect;
pub mod config;
pub mod constraints;
pub mod crash;
pub mod debug_page;
pub mod deliver;
pub mod desktop;
pub mod explain;
pub mod frontmatter;
pub mod grammar;
pub mod home;
pub mod lexicon;
pub mod live;
pub mod model;
pub mod output;
pub mod pinned;
pub mod pipeline;
pub mod planner;
pub mod press;
pub mod problem;
pub mod prompt;
pub mod provider;
pub mod quote;
pub mod recording;
pub mod refusal;
pub mod router;
pub mod seeds;
pub mod snapshot;
pub mod spend;
pub mod surface;
pub mod text;
pub mod trace;
pub mod verify;
pub mod warm;
pub mod workflow;
