//! The model clients, against scripted loopback servers, a stand-in `claude` command and a keychain in memory.

mod answers;
mod attempts;
mod command;
mod keys;
mod privacy;
mod requests;
mod setup;
