//! Fetches one commit with the user's own git, so that their credentials and `insteadOf` work.
//!
//! The commit is never checked out. Its files are read from the object store, so no hook or filter runs.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use planscope_workspace::remote::is_commit;

use crate::cause::{Cause, Fetched, fail};
use crate::limits::{Budget, MAX_DOWNLOAD_BYTES, too_large};
use crate::package_file::{PackageWriter, damaged};

const SETTINGS: [&str; 7] = [
    "protocol.ext.allow=never",
    "fetch.recurseSubmodules=no",
    "fetch.unpackLimit=1",
    "gc.auto=0",
    "maintenance.auto=false",
    // These end a transfer that stalls, even after its git was killed.
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=60",
];

/// In a hook, these point at the user's own repository.
const REPOSITORY_VARIABLES: [&str; 8] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

const NO_REFERENCE: &str = "The repository has no such branch, tag or commit. Check its ref.";
const NO_ACCESS: &str = "The repository does not exist, or it is private and git has no credentials for it. Check that git can clone it without asking.";

/// The causes, each with the words of git, ssh or curl that tell it.
const CAUSES: [(&[&str], &str); 5] = [
    (&["couldn't find remote ref", "not our ref", "needed a single revision"], NO_REFERENCE),
    (&["host key verification failed"], "ssh does not know the host's key. Connect to it once by hand."),
    (&["returned error: 429"], "The host limits how often it is asked (HTTP 429). Try again later."),
    (
        &[
            "could not resolve",
            "failed to connect",
            "connection refused",
            "timed out",
            "unreachable",
            "returned error: 5",
        ],
        "Its host cannot be reached. Check the network, and try again.",
    ),
    (
        &[
            "not found",
            "authentication failed",
            "could not read",
            "denied",
            "does not appear to be",
            "returned error: 40",
        ],
        NO_ACCESS,
    ),
];

const POLL: Duration = Duration::from_millis(2);
const MEASURE_EVERY: Duration = Duration::from_millis(100);

/// An empty repository in a scratch folder.
pub(crate) struct Repository<'a> {
    scratch: &'a Path,
    budget: Budget<'a>,
}

pub(crate) struct Commit {
    pub(crate) hash: String,
    /// Whether a tag or a hash named it, and not a branch.
    pub(crate) is_pinned: bool,
}

impl<'a> Repository<'a> {
    pub(crate) fn new(scratch: &'a Path, budget: Budget<'a>) -> Fetched<Self> {
        let repository = Self { scratch, budget };
        repository.run(&["init", "--quiet", "--bare", "--template="])?.map(|_| repository).map_err(cause_of)
    }

    /// Fetches no history where it can, so a source's `depth` makes no difference.
    pub(crate) fn fetch(&self, url: &str, reference: Option<&str>) -> Fetched<Commit> {
        let name = reference.unwrap_or("HEAD");
        // Any other character, or one of these at the start, would make it an option or a refspec.
        let is_plain = name.chars().all(|it| it.is_alphanumeric() || "._/+@-=,".contains(it))
            && !name.starts_with(['-', '+']);
        if !is_plain {
            return fail("Its ref is not the name of a branch, a tag or a commit. Check it.");
        }
        let fetch = |options: &[&str], names: &[&str]| {
            self.run(&[&["fetch", "--quiet", "--no-tags"], options, &["--", url], names].concat())
        };
        let is_hash = name.len() >= 4 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
        let fetched = match fetch(&["--depth=1"], &[name])? {
            Err(said) if said.contains("does not support shallow") => fetch(&[], &[name])?,
            fetched => fetched,
        };
        let revision = match fetched {
            Ok(_) => "FETCH_HEAD",
            // A short hash cannot be asked for, and some servers refuse a whole one.
            Err(_) if is_hash => fetch(&[], &["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"])?
                .map(|_| name)
                .map_err(cause_of)?,
            Err(said) => return Err(cause_of(said)),
        };
        let output =
            self.run(&["rev-parse", "--verify", &format!("{revision}^{{commit}}")])?.map_err(cause_of)?;
        let hash = Some(fs::read_to_string(output)?.trim().to_owned())
            .filter(|hash| is_commit(hash))
            .ok_or_else(damaged)?;
        let is_tag =
            revision != name && fs::read_to_string(self.git_dir().join("FETCH_HEAD"))?.contains("\ttag '");
        Ok(Commit { is_pinned: is_tag || (is_hash && hash.starts_with(&name.to_lowercase())), hash })
    }

    pub(crate) fn copy_files(&self, commit: &str, package: &mut PackageWriter<'_>) -> Fetched<()> {
        let listing = fs::read(self.run(&["ls-tree", "-r", "-z", commit])?.map_err(cause_of)?)?;
        let listing = String::from_utf8_lossy(&listing);
        // An entry is `MODE TYPE HASH\tPATH`. That of a submodule has the type `commit`.
        let blobs: Vec<(&str, &str, &str)> = (listing.split('\0'))
            .filter_map(|entry| {
                let (head, path) = entry.split_once('\t')?;
                let (mode, hash) = head.split_once(" blob ")?;
                Some((mode, hash, path))
            })
            .collect();
        let input = self.scratch.join("input");
        fs::write(&input, blobs.iter().flat_map(|(_, hash, _)| [hash, "\n"]).collect::<String>())?;
        let mut command = self.command(&["cat-file", "--batch", "--buffer"]);
        let mut child = command
            .stdin(File::open(input)?)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map_err(no_git)?;
        let mut output = BufReader::new(child.stdout.take().ok_or_else(damaged)?);
        let copied = blobs.iter().try_for_each(|&(mode, _, path)| {
            // Each object is `HASH TYPE SIZE\n`, its contents and another line break.
            let mut header = String::new();
            output.read_line(&mut header).map_err(|_| damaged())?;
            let size = header
                .trim_end()
                .rsplit(' ')
                .next()
                .and_then(|size| size.parse().ok())
                .ok_or_else(damaged)?;
            let mut content = output.by_ref().take(size);
            if mode == "120000" {
                package.add_link(path, &mut content)
            } else {
                package.add_file(path, &mut content)
            }?;
            let left = content.limit();
            std::io::copy(&mut output.by_ref().take(left + 1), &mut std::io::sink())
                .map(drop)
                .map_err(|_| damaged())
        });
        let _ = (child.kill(), child.wait());
        copied
    }

    fn git_dir(&self) -> PathBuf {
        self.scratch.join("git")
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command
            .current_dir(self.scratch)
            .env("GIT_DIR", self.git_dir())
            .env("LC_ALL", "C")
            .stdin(Stdio::null());
        REPOSITORY_VARIABLES.iter().for_each(|name| _ = command.env_remove(name));
        // Several run at once, so none may ask on the terminal.
        command
            .env("GIT_TERMINAL_PROMPT", "0")
            .env("GCM_INTERACTIVE", "never")
            .env("SSH_ASKPASS_REQUIRE", "force");
        if std::env::var_os("SSH_ASKPASS").is_none() {
            command.env("SSH_ASKPASS", "false");
        }
        command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).args(arguments);
        command
    }

    /// Gives the file with git's output, or what git said if it failed. It is stopped once it takes too long or too
    /// much room. It writes to files, because a helper that outlives it would hold a pipe open.
    fn run(&self, arguments: &[&str]) -> Fetched<Result<PathBuf, String>> {
        let (output, errors) = (self.scratch.join("output"), self.scratch.join("errors"));
        let mut command = self.command(arguments);
        let mut child =
            command.stdout(File::create(&output)?).stderr(File::create(&errors)?).spawn().map_err(no_git)?;
        let mut measured = Instant::now();
        loop {
            let status = child.try_wait()?;
            let mut allowed = self.budget.time_left().map(drop);
            if status.is_some() || measured.elapsed() > MEASURE_EVERY {
                allowed = allowed.and_then(|()| self.check_size());
                measured = Instant::now();
            }
            if let Err(cause) = allowed {
                let _ = (child.kill(), child.wait());
                return Err(cause);
            }
            match status {
                Some(status) if status.success() => return Ok(Ok(output)),
                Some(_) => return Ok(Err(String::from_utf8_lossy(&fs::read(errors)?).to_lowercase())),
                None => std::thread::sleep(POLL),
            }
        }
    }

    fn check_size(&self) -> Fetched<()> {
        let entries = walkdir::WalkDir::new(self.scratch).into_iter().flatten();
        let size: u64 =
            entries.filter_map(|entry| entry.metadata().ok()).map(|metadata| metadata.len()).sum();
        if size > MAX_DOWNLOAD_BYTES { Err(too_large()) } else { Ok(()) }
    }
}

fn no_git(error: std::io::Error) -> Cause {
    Cause(format!("git cannot be run: {}. Install it, and put it on the PATH.", error.kind()))
}

/// What git said is never shown, since `insteadOf` may have put a token in it.
fn cause_of(said: String) -> Cause {
    let known = CAUSES.iter().find(|(signs, _)| signs.iter().any(|sign| said.contains(sign)));
    Cause(known.map_or("git could not fetch it. Clone it by hand to see why.", |(_, cause)| cause).to_owned())
}
