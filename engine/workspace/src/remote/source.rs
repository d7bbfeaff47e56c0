//! Parses a module's `source`.

use serde::{Deserialize, Serialize};

use crate::options::Flavor;
use crate::path::join_path;

const GITHUB: &str = "github.com";
/// The hosts whose repositories may be named without a scheme.
const SHORT_HOSTS: [&str; 2] = [GITHUB, "bitbucket.org"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SourceKind {
    Local,
    Absolute,
    /// `[HOST/]NAMESPACE/NAME/SYSTEM`, the only kind that has versions.
    Registry,
    /// Git, HTTP, a bucket and the like.
    Package,
}

impl SourceKind {
    /// Returns `None` for a source that the real tools would not accept.
    pub fn of(source: &str) -> Option<Self> {
        if ["./", "../", ".\\", "..\\"].iter().any(|start| source.starts_with(start)) {
            return Some(Self::Local);
        }
        if source.starts_with('/') {
            return Some(Self::Absolute);
        }
        let package = source.split("//").next().unwrap_or(source);
        let first = package.split('/').next().unwrap_or(package);
        if RegistryAddress::parse(package).is_some() {
            return Some(Self::Registry);
        }
        let is_package = SHORT_HOSTS.contains(&first) || first.contains([':', '@']) || is_bucket(first);
        is_package.then_some(Self::Package)
    }
}

/// Where a package comes from. A URL may hold a password or a token, so show only [`PackageAddress::name`].
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum PackageAddress {
    Registry(RegistryAddress),
    /// `url` has the scheme `https`, `http`, `ssh` or `git`, or the form `USER@HOST:PATH`.
    Git {
        url: String,
        reference: Option<String>,
    },
    /// An archive, or a page that names another source.
    Http {
        url: String,
    },
    /// One that planscope does not download: a bucket, Mercurial, an OCI image, or a place on this machine.
    Other(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RegistryAddress {
    /// In lower case. `None` is the tool's default registry.
    pub host: Option<String>,
    pub namespace: String,
    pub name: String,
    pub system: String,
}

impl RegistryAddress {
    fn parse(package: &str) -> Option<Self> {
        let is_name = |part: &&str| {
            part.starts_with(|first: char| first.is_ascii_alphanumeric())
                && part.chars().all(|next| next.is_ascii_alphanumeric() || matches!(next, '-' | '_'))
        };
        let is_host = |host: &str| {
            host.contains('.')
                && host.starts_with(char::is_alphanumeric)
                && !(SHORT_HOSTS.contains(&host) || host.contains("::") || is_bucket(host))
                && host.chars().all(|next| next.is_alphanumeric() || matches!(next, '.' | '-' | '_' | ':'))
        };
        let parts: Vec<&str> = package.split('/').collect();
        let (host, names) = match parts.as_slice() {
            [host, names @ ..] if is_host(host) => (Some(host.to_lowercase()), names),
            names => (None, names),
        };
        let &[namespace, name, system] = names else { return None };
        names.iter().all(is_name).then(|| Self {
            host,
            namespace: namespace.into(),
            name: name.into(),
            system: system.into(),
        })
    }

    /// `NAMESPACE/NAME/SYSTEM`
    pub fn path(&self) -> String {
        format!("{}/{}/{}", self.namespace, self.name, self.system)
    }

    pub fn is_public(&self) -> bool {
        let registries = [Flavor::OpenTofu, Flavor::Terraform].map(Flavor::registry);
        self.host.as_deref().is_none_or(|host| registries.contains(&host))
    }
}

impl PackageAddress {
    /// Splits a source that is not a local path into its package and the subfolder. The subfolder may start with
    /// `..` or hold a `*`.
    pub fn parse(source: &str) -> (Self, String) {
        let (address, query) = source.split_once('?').map_or((source, None), |(it, query)| (it, Some(query)));
        let after_scheme = address.find("://").map_or(0, |start| start + "://".len());
        let (package, subfolder) = match address[after_scheme..].find("//") {
            Some(start) => (&address[..after_scheme + start], &address[after_scheme + start + 2..]),
            None => (address, ""),
        };
        let (package, inside) = Self::of_package(package, query);
        (package, join_path(inside, subfolder.trim_start_matches('/')))
    }

    /// Also returns the subfolder that a short form names after a single slash.
    fn of_package<'a>(package: &'a str, query: Option<&str>) -> (Self, &'a str) {
        if let Some(registry) = RegistryAddress::parse(package).filter(|_| query.is_none()) {
            return (Self::Registry(registry), "");
        }
        let with_query = |text: &str| query.map_or(text.to_owned(), |query| format!("{text}?{query}"));
        let git = |url: String| {
            let mut parameters = form_urlencoded::parse(query.unwrap_or_default().as_bytes());
            let reference = parameters.find(|(name, value)| name == "ref" && !value.is_empty());
            Self::Git { url, reference: reference.map(|(_, value)| value.into_owned()) }
        };
        let is_getter = |(getter, _): &(&str, &str)| getter.chars().all(|it| it.is_ascii_alphanumeric());
        let (getter, url) = package.split_once("::").filter(is_getter).unwrap_or(("", package));
        let scheme = url.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
        let parts: Vec<&str> = url.splitn(4, '/').collect();
        // Programs disagree on the host of a URL with one of these, and a leading dash would be an option to ssh.
        let is_ambiguous = url
            .contains(|it: char| it.is_whitespace() || it.is_control() || "\\#".contains(it))
            || [authority(url), host(url)].iter().any(|it| it.is_empty() || it.starts_with(['-', '%']));
        let address = match (getter, scheme.as_deref(), parts.as_slice()) {
            _ if is_ambiguous => None,
            ("" | "git", None, [host, owner, name, inside @ ..]) if SHORT_HOSTS.contains(host) => {
                let url = format!("https://{host}/{owner}/{}.git", name.trim_end_matches(".git"));
                return (git(url), inside.first().copied().unwrap_or_default());
            }
            ("git", Some("https" | "http" | "ssh"), _) | ("" | "git", Some("git"), _) => {
                Some(git(url.into()))
            }
            ("" | "git", None, [first, ..]) if is_scp_like(first) => Some(git(url.into())),
            ("" | "http" | "https", Some("http" | "https"), _) => Some(Self::Http { url: with_query(url) }),
            _ => None,
        };
        (address.unwrap_or_else(|| Self::Other(with_query(package))), "")
    }

    /// A name for people, without credentials or a query: `terraform-aws-modules/vpc/aws`, `github.com/acme/net`.
    pub fn name(&self) -> String {
        match self {
            Self::Registry(address) => match address.host.as_ref().filter(|_| !address.is_public()) {
                Some(host) => format!("{host}/{}", address.path()),
                None => address.path(),
            },
            Self::Git { url, .. } => format!("{}/{}", host(url), path(url).trim_end_matches(".git")),
            // The folders of a signed URL may be a token.
            Self::Http { url } | Self::Other(url) => {
                format!("{}/{}", host(url), path(url).rsplit('/').next().unwrap_or_default())
            }
        }
    }

    /// The name with the Git reference. It is the same for every spelling of a public package.
    pub fn key(&self) -> String {
        let name = self.name().to_lowercase();
        self.reference().map_or(name.clone(), |reference| format!("{name}?ref={reference}"))
    }

    pub fn reference(&self) -> Option<&str> {
        if let Self::Git { reference, .. } = self { reference.as_deref() } else { None }
    }

    pub fn is_in_public_registry(&self) -> bool {
        matches!(self, Self::Registry(address) if address.is_public())
    }

    /// The repository on GitHub, as `OWNER/NAME`. The public registries derive it from a module's address.
    pub fn github_repository(&self) -> Option<String> {
        let repository = match self {
            Self::Registry(it) if it.is_public() => {
                format!("{}/terraform-{}-{}", it.namespace, it.system, it.name)
            }
            Self::Git { .. } => self.name().strip_prefix(GITHUB)?.strip_prefix('/')?.to_owned(),
            _ => return None,
        };
        Some(repository).filter(|it| is_repository_name(it))
    }

    /// Whether the host is one whose requests a module's author cannot read.
    pub fn is_on_shared_host(&self) -> bool {
        let is_shared = |host: &str| SHORT_HOSTS.contains(&host) || host == "gitlab.com";
        self.is_in_public_registry() || matches!(self, Self::Git { url, .. } if is_shared(&host(url)))
    }

    /// Whether `installed`, in the full spelling that `init` records, is the package that this address asks for.
    pub fn is_met_by(&self, installed: &Self) -> bool {
        match (self, installed) {
            (Self::Registry(wanted), Self::Registry(found)) => {
                wanted.path().eq_ignore_ascii_case(&found.path())
                    && (wanted.host.is_none() || wanted.host == found.host)
            }
            (Self::Git { .. }, Self::Git { .. }) => self.key() == installed.key(),
            (
                Self::Http { url: wanted } | Self::Other(wanted),
                Self::Http { url: found } | Self::Other(found),
            ) => {
                // A bucket's name may stand in the host or in the path, so only the object's name is compared.
                let place = |url| match is_bucket(&host(url)) {
                    true => path(url).rsplit('/').next().unwrap_or_default().to_owned(),
                    false => format!("{}/{}", host(url), path(url)),
                };
                place(wanted) == place(found) && parameters(wanted) == parameters(found)
            }
            _ => false,
        }
    }
}

/// Whether `text` is `OWNER/NAME`, and so safe in the path of a URL.
pub(super) fn is_repository_name(text: &str) -> bool {
    let is_name = |part: &str| {
        !part.trim_matches('.').is_empty()
            && part.chars().all(|it| it.is_ascii_alphanumeric() || "._-".contains(it))
    };
    text.split_once('/').is_some_and(|(owner, name)| is_name(owner) && is_name(name))
}

/// Whether `start`, the text before the first slash, is that of `USER@HOST:PATH`.
fn is_scp_like(start: &str) -> bool {
    start
        .split_once(':')
        .is_some_and(|(login, rest)| login.contains('@') && !rest.starts_with(':') && !rest.contains('@'))
}

fn is_bucket(host: &str) -> bool {
    host.ends_with(".amazonaws.com") || host.ends_with(".googleapis.com")
}

/// Splits a URL without its query into `USER@HOST:PORT` and the path.
fn split_url(url: &str) -> (&str, &str) {
    let url = url.split('?').next().unwrap_or(url);
    let (rest, has_scheme) = url.split_once("://").map_or((url, false), |(_, rest)| (rest, true));
    let first = rest.split('/').next().unwrap_or(rest);
    let separator = if !has_scheme && is_scp_like(first) { ':' } else { '/' };
    rest.split_once(separator).unwrap_or((rest, ""))
}

fn authority(url: &str) -> String {
    split_url(url).0.to_owned()
}

fn host(url: &str) -> String {
    split_url(url).0.rsplit('@').next().unwrap_or_default().to_lowercase()
}

fn path(url: &str) -> &str {
    split_url(url).1.trim_matches('/')
}

fn parameters(url: &str) -> Vec<(String, String)> {
    let query = url.split_once('?').map_or("", |(_, query)| query);
    let mut parameters: Vec<_> = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
    parameters.sort();
    parameters
}
