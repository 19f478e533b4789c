//! Stand-ins for model services and for the [`desktop`], so that no test reaches a real one.
//!
//! Start a [`Server`] with the [`Reply`] to each model call, give its `url()` to a provider, and read `calls()`
//! afterwards. A test that runs the `clipslop` command also sets `CLIPSLOP_KEYCHAIN=off` for it.

mod claude;
pub mod desktop;
mod reply;
mod server;
mod wire;

pub use claude::Claude;
pub use reply::Reply;
pub use server::{ClosedPort, Request, Server};
pub use wire::{INPUT_TOKENS, OUTPUT_TOKENS, Wire};
