//! Gets one module: its version, its commit, and the files of the repository that it may read.

use std::collections::{BTreeMap, BTreeSet};

use planscope_page_model::client::Subject;
use planscope_page_model::modules::{Job, JobOutcome};
use planscope_protocol::{Query, Reply};
use planscope_workspace::remote::{
    ModuleLibrary, PackageAddress, Resolution, StoredPackage, is_commit, linked_files, newest_first,
    newest_version,
};
use planscope_workspace::{ListedFile, Listing, Root, RootKind, decode_text, join_path};

use super::hosts::{self, Answer, Hosts};
use crate::state::Planner;

const MAX_FILES: usize = 2_000;
const MAX_BYTES: u64 = 32 << 20;
/// A larger file is left out. If the module reads it, that is an assumption.
const MAX_FILE_BYTES: u64 = 8 << 20;
const MAX_LINKED_FILES: usize = 20_000;

pub(super) async fn download(planner: Planner, job: &Job) -> Answer<(Resolution, StoredPackage)> {
    let hosts = Hosts { repository: job.repository().ok_or(JobOutcome::NotStored)?, may_ask: job.may_ask };
    let key = format!("resolution {}", ModuleLibrary::key(&job.request, job.pin.as_ref()));
    let pinned = job.pin.as_ref().map(|pin| pin.resolved.clone()).filter(|it| it.on_github().is_some());
    let is_pinned = pinned.is_some();
    let known = match pinned {
        None if !job.wants_newest => {
            hosts::recall(&key).await.and_then(|json| serde_json::from_str(&json).ok())
        }
        pinned => pinned,
    };
    let resolved = match known {
        Some(resolved) => resolved,
        None => resolve(&hosts, job).await?,
    };
    let folder = join_path(&resolved.folder, &job.request.subfolder);
    let package = Download::start(hosts, resolved.commit.clone().unwrap_or_default())
        .await?
        .finish(planner, folder)
        .await?;
    if !is_pinned {
        hosts::keep(&key, &serde_json::to_string(&resolved).unwrap_or_default()).await;
    }
    Ok((resolved, package))
}

/// The versions or the tags to choose from, newest first.
pub(super) async fn choices(package: &PackageAddress, may_ask: bool) -> Answer<Vec<String>> {
    let hosts = Hosts { repository: package.github_repository().ok_or(JobOutcome::NotStored)?, may_ask };
    let mut all = match package {
        PackageAddress::Registry(address) => hosts.versions(&address.path()).await?,
        _ => hosts.tags().await?,
    };
    // A choice is written into the user's file.
    all.retain(|name| name.chars().all(|it| it.is_ascii_alphanumeric() || "._-/+".contains(it)));
    let versions: Vec<String> = newest_first(&all).into_iter().map(String::from).collect();
    all.retain(|name| !versions.contains(name));
    Ok([versions, all].concat())
}

async fn resolve(hosts: &Hosts, job: &Job) -> Answer<Resolution> {
    let (version, commit) = match &job.request.package {
        PackageAddress::Registry(address) => {
            let versions = hosts.versions(&address.path()).await?;
            let version =
                newest_version(&versions, ModuleLibrary::constraint(&job.request, job.pin.as_ref()))
                    .ok_or_else(|| {
                        JobOutcome::Failed(match newest_first(&versions).first() {
                            Some(newest) => format!("No version fits the call. The newest is `{newest}`."),
                            None => "The registry lists no version of it. Attach its files.".into(),
                        })
                    })?;
            (Some(version.to_owned()), hosts.commit_of_version(version).await?)
        }
        package => match package.reference().unwrap_or("HEAD") {
            commit if is_commit(commit) => (None, commit.to_lowercase()),
            reference => (None, hosts.commit_of_reference(reference).await?),
        },
    };
    Ok(Resolution {
        version,
        repository: Some(hosts.repository.clone()),
        commit: Some(commit),
        folder: String::new(),
    })
}

struct Download {
    hosts: Hosts,
    package: StoredPackage,
    /// For each path, that of the real file and its size. The two paths differ behind a symbolic link.
    real: BTreeMap<String, (String, u64)>,
    files_read: usize,
    bytes_read: u64,
}

impl Download {
    async fn start(hosts: Hosts, commit: String) -> Answer<Self> {
        let (links, files): (Vec<_>, Vec<_>) =
            hosts.list(&commit).await?.into_iter().partition(|entry| entry.is_link);
        let links: Vec<&String> = links.iter().map(|link| &link.path).collect();
        if links.len() > MAX_FILES {
            return Err(too_large());
        }
        let targets = hosts.read(&commit, &links).await?;
        let links =
            links.into_iter().cloned().zip(targets.iter().map(|it| decode_text(it).into_owned())).collect();
        let mut real: BTreeMap<_, _> =
            files.into_iter().map(|file| (file.path.clone(), (file.path, file.size))).collect();
        let paths: BTreeSet<String> = real.keys().cloned().collect();
        for (path, target) in linked_files(&paths, &links, MAX_LINKED_FILES).ok_or_else(too_large)? {
            real.extend(real.get(&target).cloned().map(|file| (path, file)));
        }
        let files = real.keys().map(|path| (path.clone(), None)).collect();
        let package =
            StoredPackage { repository: hosts.repository.clone(), commit, files, ..StoredPackage::default() };
        Ok(Self { hosts, package, real, files_read: 0, bytes_read: 0 })
    }

    /// The engine picks the files, as it does for a root module in a folder that the user drops.
    async fn finish(mut self, planner: Planner, folder: String) -> Answer<StoredPackage> {
        let listed = |(path, &(_, size)): (&String, &(String, u64))| ListedFile {
            path: path.clone(),
            size,
            is_broken_link: false,
        };
        let mut listing = Listing { files: self.real.iter().map(listed).collect(), ..Listing::default() };
        let root = Some(Root { path: folder.clone(), kind: RootKind::Module { file_count: 0 } });
        loop {
            match planner
                .request(Subject::Text, Query::Folder { listing: listing.clone(), root: root.clone() })
                .await
            {
                Some(Reply::NeedFiles(paths)) => {
                    self.read(&paths).await?;
                    let content = |path: &String| {
                        Some(decode_text(self.package.files.get(path)?.as_ref()?).into_owned())
                    };
                    listing.texts.extend(paths.iter().map(|path| (path.clone(), content(path))));
                }
                Some(Reply::RootFiles(needed)) => {
                    self.read(&Vec::from_iter(needed.files.into_iter().map(|(path, _)| path))).await?;
                    self.package.folders.insert(folder);
                    return Ok(self.package);
                }
                _ => {
                    return Err(JobOutcome::Failed(
                        "The engine stopped. Start it again, and then try again.".into(),
                    ));
                }
            }
        }
    }

    async fn read(&mut self, paths: &[String]) -> Answer<()> {
        let unread = paths.iter().filter(|path| self.package.files.get(*path).is_some_and(Option::is_none));
        let wanted: Vec<_> = unread
            .filter_map(|path| Some((path, self.real.get(path).filter(|it| it.1 <= MAX_FILE_BYTES)?)))
            .collect();
        self.files_read += wanted.len();
        self.bytes_read += wanted.iter().map(|(_, (_, size))| size).sum::<u64>();
        if self.files_read > MAX_FILES || self.bytes_read > MAX_BYTES {
            return Err(too_large());
        }
        let contents = self
            .hosts
            .read(&self.package.commit, &Vec::from_iter(wanted.iter().map(|(_, (real, _))| real)))
            .await?;
        self.package.files.extend(
            wanted.iter().zip(contents).map(|((path, _), bytes)| (path.to_string(), Some(bytes.into()))),
        );
        Ok(())
    }
}

fn too_large() -> JobOutcome {
    JobOutcome::Failed(format!(
        "It is too large for the page, which fetches at most {MAX_FILES} files and {} MiB of a module. Plan on the command line with `--fetch`.",
        MAX_BYTES >> 20
    ))
}
