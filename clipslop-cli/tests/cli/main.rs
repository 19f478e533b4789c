//! The `clipslop` program, run as a person or a script runs it, against servers on loopback.

mod home;
mod inspect;
mod press;
mod privacy;
mod provider;
mod support;
mod terminal;
