//! The live press, against the simulated desktop.
#![allow(clippy::disallowed_methods)]

mod capture;
mod clipboard;
mod conversation;
mod crashes;
mod machine;
mod paste;
mod properties;
mod recordings;
mod rig;
mod undo;
mod views;
mod warm;
