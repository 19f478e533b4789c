//! The collector, the recorder and the splitting of quoted mail.
#![allow(clippy::disallowed_methods)]

mod quotes;
mod recordings;
