//! The HTTP clients, built on first use, and the requests made through them. None follows a redirect, which would
//! hand the prompt and the key to another server.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::OnceLock;
use std::time::Duration;

use clipslop_core::model::Failure;
use clipslop_core::provider::{Locality, Provider, ProviderKind};
use reqwest::header::HeaderValue;
use reqwest::{Client, Method, RequestBuilder, Response, Url, redirect};

use super::anthropic;
use super::endpoint::endpoint;
use crate::keys::Key;
use crate::network::{client_builder, root_cause};

/// Well under the usual timeout, so that a host that is switched off leaves time for a fallback.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Clients([OnceLock<Result<Client, Failure>>; 3]);

#[derive(Clone, Copy)]
enum Route {
    SystemProxy,
    Direct,
    /// Spares a local server the time it takes to load the system's certificates.
    DirectWithoutTls,
}

impl Clients {
    pub fn server(&self, provider: &Provider) -> Result<Server, Failure> {
        let endpoint = endpoint(provider)?;
        let is_direct = provider.is_loopback() || provider.locality() == Locality::Local;
        let route = match endpoint.scheme() {
            _ if !is_direct => Route::SystemProxy,
            "http" => Route::DirectWithoutTls,
            _ => Route::Direct,
        };
        let client = self.0[route as usize].get_or_init(|| build(route)).clone()?;
        Ok(Server { client, kind: provider.kind, endpoint, key: None })
    }
}

fn build(route: Route) -> Result<Client, Failure> {
    let loopback = [SocketAddr::from((Ipv4Addr::LOCALHOST, 0)), SocketAddr::from((Ipv6Addr::LOCALHOST, 0))];
    let builder = client_builder()
        .redirect(redirect::Policy::none())
        .connect_timeout(CONNECT_TIMEOUT)
        .resolve_to_addrs("localhost", &loopback);
    let builder = match route {
        Route::SystemProxy => builder,
        Route::Direct => builder.no_proxy(),
        Route::DirectWithoutTls => builder.no_proxy().tls_certs_only([]),
    };
    builder.build().map_err(|error| Failure::Unreachable(root_cause(&error.without_url())))
}

/// One provider's server, and the way to it.
pub struct Server {
    client: Client,
    kind: ProviderKind,
    pub endpoint: Url,
    pub key: Option<Key>,
}

impl Server {
    pub fn request(&self, method: Method, url: Url) -> RequestBuilder {
        let request = self.client.request(method, url);
        let key = self.key.as_ref().map(Key::reveal);
        if self.kind != ProviderKind::Anthropic {
            return key.into_iter().fold(request, RequestBuilder::bearer_auth);
        }
        let request = request.header("anthropic-version", anthropic::VERSION);
        let Some(mut key) = key.and_then(|key| HeaderValue::from_str(key).ok()) else { return request };
        key.set_sensitive(true);
        request.header("x-api-key", key)
    }

    /// Another address on this server.
    pub fn url(&self, path: &str) -> Url {
        let mut url = self.endpoint.clone();
        url.set_path(path);
        url
    }

    /// The response, whatever its status. A failure names only the origin, since the rest of a URL can be secret.
    pub async fn send(&self, request: RequestBuilder) -> Result<Response, Failure> {
        request.send().await.map_err(|error| {
            let origin = self.endpoint.origin().ascii_serialization();
            Failure::Unreachable(format!("{origin}: {}", root_cause(&error.without_url())))
        })
    }
}

/// Adds the body to `start` until it ends, breaks off or has passed `limit` bytes.
pub async fn read_start(response: &mut Response, limit: usize, start: &mut Vec<u8>) {
    while start.len() <= limit
        && let Ok(Some(chunk)) = response.chunk().await
    {
        start.extend_from_slice(&chunk);
    }
}
