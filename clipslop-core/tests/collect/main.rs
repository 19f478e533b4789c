//! The collector, the recorder and the splitting of quoted mail.
#![allow(clippy::disallowed_methods)]

mod faults;
mod field;
mod neighbours;
mod privacy;
mod quotes;
mod recordings;
mod surroundings;
mod world;
