//! The IO around the core: the home folder, logs, keys and model clients.

#[cfg(feature = "builtin")]
pub mod builtin;
