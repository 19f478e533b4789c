//! The IO around the core: the home folder, logs, keys and model clients.

#[cfg(feature = "builtin")]
pub mod builtin;
pub mod disk;
pub mod engine;
pub mod keys;
pub mod locations;
pub mod logs;
pub mod models;
mod network;
mod readiness;
pub mod store;
