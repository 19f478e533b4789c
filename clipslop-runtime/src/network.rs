//! What the model clients and the model download share.

use std::error::Error;
use std::iter::successors;

use reqwest::{Client, ClientBuilder};

pub fn client_builder() -> ClientBuilder {
    // This fails only when a provider of cryptography is installed already.
    #[allow(deprecated, reason = "the provider that replaces ring is far larger to build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    Client::builder().user_agent(concat!("clipslop/", env!("CARGO_PKG_VERSION")))
}

/// The outer errors only say that a request failed.
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    successors(Some(error), |error| (*error).source()).last().unwrap_or(error).to_string()
}
