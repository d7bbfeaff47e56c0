//! Follows an address to its package, and puts that in the cache. All threads of a run share one [`Downloader`].

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use planscope_workspace::remote::{
    ModuleRequest, PackageAddress, RegistryAddress, Resolution, newest_first, newest_version,
};
use planscope_workspace::{Flavor, join_path};
use sha2::{Digest, Sha256};

use crate::archive::Archive;
use crate::cache::{Cache, Record};
use crate::cause::{Fetched, fail};
use crate::cli_config::CliConfig;
use crate::git::Repository;
use crate::http::{Http, host, parse_url};
use crate::limits::{Budget, MAX_DOWNLOAD_BYTES, RunBudget};
use crate::package_file::PackageWriter;
use crate::registry::{Registry, absolute_source};

/// How many pages in a row may each name another source.
const MAX_HOPS: usize = 5;

pub(crate) struct Downloader {
    cache: Cache,
    http: Http,
    budget: RunBudget,
    config: Fetched<CliConfig>,
    registries: Once<String, Registry>,
    versions: Once<RegistryAddress, Vec<String>>,
    packages: Once<(PackageAddress, Option<String>), Record>,
}

impl Downloader {
    pub(crate) fn start(cache: Cache, flavor: Flavor) -> Fetched<Self> {
        cache.prepare()?;
        let (registries, versions, packages) = Default::default();
        let (http, budget, config) = (Http::new(), RunBudget::start(), CliConfig::load(flavor));
        Ok(Self { cache, http, budget, config, registries, versions, packages })
    }

    pub(crate) fn fetch(&self, request: &ModuleRequest) -> Fetched<Record> {
        let (package, budget) = (&request.package, self.budget.for_package());
        let PackageAddress::Registry(address) = package else {
            return self.once(package, None, || self.download(package, MAX_HOPS, budget));
        };
        let host = address.host.as_deref().unwrap_or(request.flavor.registry());
        let config = self.config.as_ref().map_err(Clone::clone)?;
        let registry =
            self.registries.get(host.into(), || Registry::discover(host, config, &self.http, budget))?;
        let versions = self.versions.get(address.clone(), || {
            let versions = registry.versions(address, &self.http, budget)?;
            self.cache.set_versions(address, &versions)?;
            Ok(versions)
        })?;
        let Some(version) = newest_version(&versions, request.constraint.as_deref()) else {
            return fail(match newest_first(&versions).first().filter(|it| it.len() < 40) {
                Some(newest) => format!("No version fits the call. The newest is {newest}."),
                None => format!("{host} lists no version of it."),
            });
        };
        self.once(package, Some(version), || {
            let location = registry.location(address, version, &self.http, budget)?;
            let Record { resolved, .. } = self.follow(&location, MAX_HOPS, budget)?;
            Ok(Record {
                resolved: Resolution { version: Some(version.trim_start_matches('v').into()), ..resolved },
                is_pinned: true,
            })
        })
    }

    /// Downloads once in a run, and not at all if the cache has what a pinned address leads to.
    fn once(
        &self,
        package: &PackageAddress,
        version: Option<&str>,
        download: impl FnOnce() -> Fetched<Record>,
    ) -> Fetched<Record> {
        self.packages.get((package.clone(), version.map(String::from)), || {
            let is_whole =
                |it: &Record| it.resolved.commit.as_ref().is_some_and(|it| self.cache.package(it).is_some());
            if let Some(record) =
                self.cache.record(package, version).filter(|it| it.is_pinned && is_whole(it))
            {
                return Ok(record);
            }
            let record = download()?;
            self.cache.set_record(package, version, &record)?;
            Ok(record)
        })
    }

    /// Downloads a source that a server named.
    fn follow(&self, source: &str, hops: usize, budget: Budget<'_>) -> Fetched<Record> {
        let (package, subfolder) = PackageAddress::parse(source);
        let mut record = self.download(&package, hops, budget)?;
        record.resolved.folder = join_path(&record.resolved.folder, &subfolder);
        Ok(record)
    }

    fn download(&self, package: &PackageAddress, hops: usize, budget: Budget<'_>) -> Fetched<Record> {
        let scratch = self.cache.scratch()?;
        let store = |commit: &str, fill: &dyn Fn(&mut PackageWriter<'_>) -> Fetched<()>| -> Fetched<()> {
            if self.cache.package(commit).is_none() {
                let mut writer = PackageWriter::new(scratch.path(), budget)?;
                fill(&mut writer)?;
                self.cache.add_package(commit, writer.finish()?)?;
            }
            Ok(())
        };
        let (commit, is_pinned) = match package {
            PackageAddress::Git { url, reference } => {
                let repository = Repository::new(scratch.path(), budget)?;
                let commit = repository.fetch(url, reference.as_deref())?;
                store(&commit.hash, &|writer| repository.copy_files(&commit.hash, writer))?;
                (commit.hash, commit.is_pinned)
            }
            PackageAddress::Http { url } => {
                let Some(archive) = Archive::at(&parse_url(url)?) else {
                    return self.follow_page(url, hops, budget);
                };
                let bytes =
                    self.http.get(&archive.url, None, budget)?.successful()?.bytes(MAX_DOWNLOAD_BYTES)?;
                archive.verify(&bytes)?;
                let digest = hex::encode(Sha256::digest(&bytes));
                store(&digest, &|writer| archive.unpack(&bytes, writer))?;
                (digest, archive.is_pinned())
            }
            PackageAddress::Registry(_) | PackageAddress::Other(_) => {
                return fail(
                    "planscope fetches only from registries, from Git over HTTPS or SSH, and archives over HTTP. Run init to install it.",
                );
            }
        };
        let resolved = Resolution {
            repository: package.github_repository(),
            commit: Some(commit),
            ..Resolution::default()
        };
        Ok(Record { resolved, is_pinned })
    }

    /// A URL that is no archive names another source, in a header or in its HTML.
    fn follow_page(&self, url: &str, hops: usize, budget: Budget<'_>) -> Fetched<Record> {
        let mut url = parse_url(url)?;
        url.query_pairs_mut().append_pair("terraform-get", "1");
        let reply = self.http.get(&url, None, budget)?.successful()?;
        let (from, header) = (reply.url.clone(), reply.header("X-Terraform-Get").map(String::from));
        let source =
            if header.is_some() { header } else { meta_source(&String::from_utf8_lossy(&reply.document()?)) };
        match source.zip(hops.checked_sub(1)) {
            Some((source, hops)) => Ok(Record {
                is_pinned: false,
                ..self.follow(&absolute_source(&from, &source), hops, budget)?
            }),
            None => fail(format!(
                "{} leads to no package. For an archive add ?archive=zip, and for a repository start the source with git::.",
                host(&url)
            )),
        }
    }
}

/// The `content` of `<meta name="terraform-get">`.
fn meta_source(html: &str) -> Option<String> {
    let tags = html.split("<meta").skip(1).filter_map(|rest| rest.split('>').next());
    let tag = tags.into_iter().find(|tag| tag.contains("terraform-get") || tag.contains("tofu-get"))?;
    Some(tag.split_once("content=")?.1.split(['"', '\'']).nth(1)?.replace("&amp;", "&"))
}

/// Works out each key's result once. A thread that wants a key which is under way waits for it.
struct Once<K, V>(Mutex<HashMap<K, Arc<OnceLock<Fetched<V>>>>>);

impl<K, V> Default for Once<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Once<K, V> {
    fn get(&self, key: K, work: impl FnOnce() -> Fetched<V>) -> Fetched<V> {
        let cell = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        cell.get_or_init(work).clone()
    }
}
