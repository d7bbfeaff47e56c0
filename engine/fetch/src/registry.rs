//! The module registry protocol, and the discovery of a host's registry.

use planscope_workspace::remote::RegistryAddress;
use serde_json::Value as Json;
use url::Url;

use crate::cause::{Fetched, fail};
use crate::cli_config::{CliConfig, MODULES_SERVICE};
use crate::http::{self, Http, Reply, parse_url};
use crate::limits::Budget;

#[derive(Clone)]
pub(crate) struct Registry {
    /// The host in the module's address.
    host: String,
    base: Url,
    token: Token,
}

#[derive(Clone)]
enum Token {
    None,
    Given(String),
    /// The host has a token, but sends its clients to another host.
    HeldBack,
}

impl Registry {
    pub(crate) fn discover(host: &str, config: &CliConfig, http: &Http, budget: Budget<'_>) -> Fetched<Self> {
        let start = parse_url(&format!("https://{host}/.well-known/terraform.json"))?;
        let token = config.tokens.get(host).or_else(|| config.tokens.get(http::host(&start)));
        let mut registry =
            Self { host: host.into(), base: start, token: token.cloned().map_or(Token::None, Token::Given) };
        let (from, service) = match config.services.get(host) {
            Some(service) => (registry.base.clone(), service.clone()),
            None => {
                let reply = registry.ask(&registry.base, http, budget)?;
                let from = reply.url.clone();
                let document = if reply.status() == 404 { Json::Null } else { json(reply.successful()?)? };
                (from, document[MODULES_SERVICE].as_str().map(String::from))
            }
        };
        let Some(base) =
            service.and_then(|service| from.join(&format!("{}/", service.trim_end_matches('/'))).ok())
        else {
            return fail(format!("{host} has no module registry. Check the host's name."));
        };
        if token.is_some() && !config.services.contains_key(host) && !is_own(&registry.base, &base) {
            registry.token = Token::HeldBack;
        }
        Ok(Self { base: parse_url(base.as_str())?, ..registry })
    }

    pub(crate) fn versions(
        &self,
        address: &RegistryAddress,
        http: &Http,
        budget: Budget<'_>,
    ) -> Fetched<Vec<String>> {
        let reply = self.ask(&self.url(address, &["versions"]), http, budget)?;
        if reply.status() == 404 {
            let advice = if address.is_public() { "Check its name.".into() } else { self.advice() };
            return fail(format!("{} has no such module (HTTP 404). {advice}", self.host));
        }
        let document = json(reply.successful()?)?;
        let entries = document["modules"][0]["versions"].as_array().into_iter().flatten();
        Ok(entries.filter_map(|entry| entry["version"].as_str().map(String::from)).collect())
    }

    /// The source that the registry gives for a version.
    pub(crate) fn location(
        &self,
        address: &RegistryAddress,
        version: &str,
        http: &Http,
        budget: Budget<'_>,
    ) -> Fetched<String> {
        let reply = self.ask(&self.url(address, &[version, "download"]), http, budget)?.successful()?;
        let (url, header) = (reply.url.clone(), reply.header("X-Terraform-Get").map(String::from));
        let body: Json = serde_json::from_slice(&reply.document()?).unwrap_or_default();
        match body["location"].as_str().filter(|it| !it.is_empty()).or(header.as_deref()) {
            Some(location) => Ok(absolute_source(&url, location)),
            None => fail(format!("{} does not say where this version is. Try again later.", self.host)),
        }
    }

    fn url(&self, address: &RegistryAddress, rest: &[&str]) -> Url {
        let mut url = self.base.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend([&address.namespace, &address.name, &address.system]).extend(rest);
        }
        url
    }

    fn ask(&self, url: &Url, http: &Http, budget: Budget<'_>) -> Fetched<Reply> {
        let token = if let Token::Given(token) = &self.token { Some(token.as_str()) } else { None };
        let reply = http.get(url, token, budget)?;
        match reply.status() {
            status @ (401 | 403) => {
                fail(format!("{} refused access (HTTP {status}). {}", self.host, self.advice()))
            }
            _ => Ok(reply),
        }
    }

    fn advice(&self) -> String {
        match self.token {
            Token::None => format!(
                "If it is private, set TF_TOKEN_{}, or add a credentials block to the CLI configuration.",
                self.host.replace('-', "__").replace('.', "_")
            ),
            Token::Given(_) => "Check that its token is valid and may read this module.".into(),
            Token::HeldBack => format!(
                "Its registry is on {}, which is not sent its token. To trust that, name it in a host block.",
                http::host(&self.base)
            ),
        }
    }
}

/// Whether `service` is on the host that was asked, or on a subdomain of it.
fn is_own(asked: &Url, service: &Url) -> bool {
    let (own, other) = (http::host(asked), http::host(service));
    service.scheme() == "https" && (own == other || other.ends_with(&format!(".{own}")))
}

/// A server may name a source relative to its own URL.
pub(crate) fn absolute_source(from: &Url, source: &str) -> String {
    let is_relative = ["/", "./", "../"].iter().any(|start| source.starts_with(start));
    from.join(source).ok().filter(|_| is_relative).map_or(source.to_owned(), String::from)
}

fn json(reply: Reply) -> Fetched<Json> {
    let host = http::host(&reply.url).to_owned();
    let document = serde_json::from_slice(&reply.document()?).ok().filter(Json::is_object);
    document.map_or_else(
        || fail(format!("{host} did not answer as a module registry does. Check the host's name.")),
        Ok,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_discovered_registry_gets_the_token_only_on_the_host_s_own_domain() {
        let gets =
            |service| is_own(&Url::parse("https://acme.test/x").unwrap(), &Url::parse(service).unwrap());
        assert!(["https://acme.test/v1/", "https://app.acme.test/v1/"].into_iter().all(gets));
        let others = [
            "http://acme.test/",
            "https://notacme.test/",
            "https://acme.test:8443/",
            "https://acme.test@b.test/",
        ];
        assert!(!others.into_iter().any(gets));
    }
}
