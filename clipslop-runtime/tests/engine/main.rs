//! The engine's threads, against the simulated desktop and a loopback model.

mod faults;
mod presses;
mod setup;
mod warming;
