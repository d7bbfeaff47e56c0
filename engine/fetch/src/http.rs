//! Plain GET requests. Redirects are followed here, so that a token goes to no origin but the one it was given for.

use std::io::{self, Read};
use std::sync::Arc;
use std::time::Duration;

use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};
use url::Url;

use crate::cause::{Cause, Fetched, fail};
use crate::limits::{Budget, MAX_DOCUMENT_BYTES, timed_out, too_large};

const MAX_REDIRECTS: usize = 10;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// A busy server is asked once more, after this pause.
const RETRY_PAUSE: Duration = Duration::from_secs(1);

pub(crate) struct Http(Agent);

pub(crate) struct Reply {
    /// Where the redirects ended.
    pub(crate) url: Url,
    response: Response<Body>,
}

impl Http {
    #[expect(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but builds far faster than the alternative"
    )]
    pub(crate) fn new() -> Self {
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .user_agent(concat!("planscope/", env!("CARGO_PKG_VERSION")));
        Self(config.build().into())
    }

    /// A reply of any status but a redirect's.
    pub(crate) fn get(&self, first: &Url, token: Option<&str>, budget: Budget<'_>) -> Fetched<Reply> {
        let (mut url, mut has_retried) = (first.clone(), false);
        for _ in 0..MAX_REDIRECTS {
            let mut request = self.0.get(url.as_str());
            if let Some(token) = token.filter(|_| url.origin() == first.origin()) {
                request = request.header("Authorization", format!("Bearer {}", token.trim()));
            }
            let response = request.config().timeout_global(Some(budget.time_left()?)).build().call();
            let reply = Reply { response: response.map_err(|error| unreachable(&url, &error))?, url };
            url = match (reply.status(), reply.header("Location")) {
                (301..=303 | 307 | 308, Some(location)) => redirected(&reply.url, location)?,
                (429 | 500..=599, _) if !std::mem::replace(&mut has_retried, true) => {
                    std::thread::sleep(RETRY_PAUSE.min(budget.time_left()?));
                    reply.url
                }
                _ => return Ok(reply),
            };
        }
        fail(format!("{} redirects without end. Check the source.", host(first)))
    }
}

impl Reply {
    pub(crate) fn status(&self) -> u16 {
        self.response.status().as_u16()
    }

    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.response.headers().get(name)?.to_str().ok().filter(|value| !value.is_empty())
    }

    /// Fails unless the status is one of success.
    pub(crate) fn successful(self) -> Fetched<Self> {
        let (status, host) = (self.status(), host(&self.url));
        fail(match status {
            200..=299 => return Ok(self),
            401 | 403 => format!("{host} refused access (HTTP {status}). Check the credentials for it."),
            404 | 410 => format!("{host} does not have it (HTTP {status}). Check the source."),
            429 => format!("{host} limits how often it is asked (HTTP 429). Try again later."),
            _ => format!("{host} answered with an error (HTTP {status}). Try again later."),
        })
    }

    pub(crate) fn document(self) -> Fetched<Vec<u8>> {
        self.bytes(MAX_DOCUMENT_BYTES)
    }

    pub(crate) fn bytes(self, most: u64) -> Fetched<Vec<u8>> {
        let Self { url, response } = self;
        if response.body().content_length().is_some_and(|length| length > most) {
            return Err(too_large());
        }
        let mut bytes = Vec::new();
        let read = response.into_body().into_reader().take(most + 1).read_to_end(&mut bytes);
        read.map_err(|error| unreachable(&url, &error.into()))?;
        if bytes.len() as u64 > most { Err(too_large()) } else { Ok(bytes) }
    }
}

pub(crate) fn parse_url(text: &str) -> Fetched<Url> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.map_or_else(|| fail("Its address is not a valid URL. Check the source."), Ok)
}

/// The host and port, which is all of a URL that a message may hold.
pub(crate) fn host(url: &Url) -> &str {
    &url[url::Position::BeforeHost..url::Position::AfterPort]
}

fn redirected(from: &Url, location: &str) -> Fetched<Url> {
    match from.join(location) {
        Ok(to) if to.scheme() == "https" || to.scheme() == from.scheme() => Ok(to),
        _ => {
            fail(format!("{} redirects to an address that is not secure, so it is not followed.", host(from)))
        }
    }
}

fn unreachable(url: &Url, error: &ureq::Error) -> Cause {
    let host = host(url);
    Cause(match error {
        ureq::Error::Timeout(_) => return timed_out(),
        ureq::Error::Io(error) if error.kind() == io::ErrorKind::TimedOut => return timed_out(),
        ureq::Error::Io(error) if error.kind() == io::ErrorKind::InvalidData => untrusted(host),
        ureq::Error::Tls(_) | ureq::Error::Rustls(_) => untrusted(host),
        ureq::Error::Http(_) => {
            format!("The address or the token for {host} has a character that HTTP forbids. Check both.")
        }
        _ => format!("{host} cannot be reached, or broke off. Check the network, and try again."),
    })
}

fn untrusted(host: &str) -> String {
    format!("No secure connection to {host} could be made. Check that the system trusts its certificate.")
}
