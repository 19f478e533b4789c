//! The IO around the core: the home folder, logs, keys and model clients.

#[cfg(feature = "builtin")]
pub mod builtin;
pub mod keys;
pub mod models;
