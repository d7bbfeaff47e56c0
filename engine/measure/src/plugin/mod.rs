//! A running provider.

mod grpc;
pub(crate) mod messages;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use prost::Message;
use tempfile::TempDir;

use crate::tree::Tree;
use grpc::Channel;
use messages::{Diagnostic, Diagnostics, NamedConfig, Packed, PlanRequest, PlanResponse, Schemas};

/// The protocol's public handshake constant, and settings that halve the time of a call.
const ENVIRONMENT: [(&str, &str); 7] = [
    ("TF_PLUGIN_MAGIC_COOKIE", "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"),
    ("PLUGIN_PROTOCOL_VERSIONS", "5,6"),
    ("TF_LOG_SDK", "off"),
    ("TF_LOG_PROVIDER", "off"),
    ("TF_LOG", "off"),
    ("GOGC", "400"),
    ("GOMAXPROCS", "1"),
];

/// How to start a provider, and start it again after a panic.
pub(crate) struct Launcher {
    pub(crate) binary: PathBuf,
    /// The provider's home and working folder. Its log goes there too.
    pub(crate) home: TempDir,
    pub(crate) environment: BTreeMap<String, String>,
}

pub(crate) struct Plugin {
    _process: Process,
    channel: Channel,
    pub(crate) protocol: u8,
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // Errors are ignored, because the process may have died already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// An error that the provider reported.
#[derive(Debug, Clone)]
pub(crate) struct Complaint {
    /// The attribute's dotted path, or empty if the error is not about one attribute.
    pub(crate) path: String,
    pub(crate) text: String,
}

impl Launcher {
    pub(crate) fn start(&self) -> Result<Plugin> {
        crate::sandbox::ensure_isolated()?;
        let (home, log) = (self.home.path(), self.home.path().join("provider.log"));
        let mut command = Command::new(&self.binary);
        command.env_clear().envs(ENVIRONMENT).env("HOME", home).env("TMPDIR", home).envs(&self.environment);
        command.current_dir(home).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(File::create(&log)?);
        let mut process = Process(command.spawn().with_context(|| format!("starting {:?}", self.binary))?);
        let line = greeting(process.0.stdout.take().context("no output")?);
        let [_, protocol, "unix", socket, ..] = line.split('|').collect::<Vec<_>>()[..] else {
            let said = std::fs::read_to_string(&log).unwrap_or_default();
            bail!("it did not start as a provider: {:?}", said.lines().next().unwrap_or(line.trim()));
        };
        Ok(Plugin { channel: Channel::connect(socket)?, protocol: protocol.parse()?, _process: process })
    }
}

impl Plugin {
    pub(crate) fn schemas(&self) -> Result<Schemas> {
        self.call(["GetSchema", "GetProviderSchema"], &())
    }

    pub(crate) fn configure(&self, config: &Tree) -> Result<()> {
        let request = NamedConfig { name: "1.11.5".into(), config: pack(config)? };
        let reply: Diagnostics = self.call(["Configure", "ConfigureProvider"], &request)?;
        let complaints = complaints(reply.diagnostics);
        ensure!(complaints.is_empty(), "the provider refused its configuration: {complaints:?}");
        Ok(())
    }

    pub(crate) fn validate(&self, type_name: &str, config: &Tree) -> Result<Vec<Complaint>> {
        let request = NamedConfig { name: type_name.into(), config: pack(config)? };
        let reply: Diagnostics =
            self.call(["ValidateResourceTypeConfig", "ValidateResourceConfig"], &request)?;
        Ok(complaints(reply.diagnostics))
    }

    pub(crate) fn plan(
        &self,
        type_name: &str,
        prior: &Tree,
        proposed: &Tree,
        config: &Tree,
    ) -> Result<PlanResponse> {
        let request = PlanRequest {
            type_name: type_name.into(),
            prior: pack(prior)?,
            proposed: pack(proposed)?,
            config: pack(config)?,
            provider_meta: pack(&Tree::Null)?,
        };
        self.call(["PlanResourceChange"; 2], &request)
    }

    /// `names` are the method's names in protocols 5 and 6.
    fn call<R: Message + Default>(&self, names: [&str; 2], request: &impl Message) -> Result<R> {
        let name = names[usize::from(self.protocol == 6)];
        self.channel.call(&format!("/tfplugin{}.Provider/{name}", self.protocol), request)
    }
}

/// The first line that the provider prints, or nothing if it takes too long. The rest is read too, so that the
/// provider never waits to print.
fn greeting(output: ChildStdout) -> String {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let (mut reader, mut line) = (BufReader::new(output), String::new());
        let _ = reader.read_line(&mut line);
        let _ = sender.send(line);
        io::copy(&mut reader, &mut io::sink())
    });
    receiver.recv_timeout(Duration::from_secs(60)).unwrap_or_default()
}

fn pack(tree: &Tree) -> Result<Option<Packed>> {
    Ok(Some(Packed { msgpack: tree.encode()? }))
}

/// The errors, sorted, because providers list them in a random order.
pub(crate) fn complaints(diagnostics: Vec<Diagnostic>) -> Vec<Complaint> {
    let mut errors: Vec<_> = (diagnostics.into_iter())
        .filter(|diagnostic| diagnostic.severity == 1)
        .map(|diagnostic| Complaint {
            path: diagnostic.path.map(|path| path.dotted()).unwrap_or_default(),
            text: format!("{}: {}", diagnostic.summary, diagnostic.detail),
        })
        .collect();
    errors.sort_by(|a, b| (&a.path, &a.text).cmp(&(&b.path, &b.text)));
    errors
}

impl Complaint {
    /// Whether the text has `name` as a whole word.
    pub(crate) fn mentions(&self, name: &str) -> bool {
        self.text
            .split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
            .any(|word| word == name)
    }
}
