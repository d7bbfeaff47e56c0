//! A registry, a web server and Git repositories on loopback, written from the module registry protocol and the
//! documentation of module sources.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::process::Command;
use std::sync::{Arc, Mutex};

use rustls::pki_types::PrivateKeyDer;
use serde_json::{Value as Json, json};

use crate::support::{Project, Run};

/// The status, the headers and the body.
pub(super) type Answer = (u16, Vec<(&'static str, String)>, Vec<u8>);

pub(super) fn ok(body: impl Into<Vec<u8>>) -> Answer {
    (200, Vec::new(), body.into())
}

pub(super) fn status(code: u16) -> Answer {
    (code, Vec::new(), Vec::new())
}

pub(super) fn with_header(code: u16, name: &'static str, value: impl Into<String>) -> Answer {
    (code, vec![(name, value.into())], Vec::new())
}

pub(super) fn versions(all: &[&str]) -> Answer {
    let versions: Vec<Json> = all.iter().map(|version| json!({"version": version})).collect();
    ok(json!({"modules": [{"versions": versions}]}).to_string())
}

pub(super) struct Server {
    /// `127.0.0.1:PORT`
    pub(super) host: String,
    /// In PEM, if it speaks HTTPS.
    pub(super) certificate: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    pub(super) fn start(answer: impl Fn(&str) -> Answer + Send + Sync + 'static) -> Self {
        Self::listen(false, answer)
    }

    #[expect(deprecated, reason = "as in planscope-fetch")]
    pub(super) fn listen(is_secure: bool, answer: impl Fn(&str) -> Answer + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let issued = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let key = PrivateKeyDer::try_from(issued.signing_key.serialize_der()).unwrap();
        let tls =
            rustls::ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into())
                .with_safe_default_protocol_versions()
                .and_then(|it| {
                    it.with_no_client_auth().with_single_cert(vec![issued.cert.der().clone()], key)
                });
        let host = listener.local_addr().unwrap().to_string();
        let server = Self { host, certificate: issued.cert.pem(), requests: Arc::default() };
        let shared = Arc::new((Arc::new(tls.unwrap()), answer, server.requests.clone()));
        std::thread::spawn(move || {
            for (stream, shared) in listener.incoming().flatten().map(|stream| (stream, shared.clone())) {
                std::thread::spawn(move || {
                    let (tls, answer, requests) = &*shared;
                    let secured = |stream| {
                        rustls::StreamOwned::new(rustls::ServerConnection::new(tls.clone()).unwrap(), stream)
                    };
                    // A client may hang up at any point.
                    let _ = if is_secure {
                        serve(secured(stream), answer, requests)
                    } else {
                        serve(stream, answer, requests)
                    };
                });
            }
        });
        server
    }

    /// The head of each request since the last call.
    pub(super) fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

fn serve(
    mut stream: impl Read + Write,
    answer: impl Fn(&str) -> Answer,
    requests: &Mutex<Vec<String>>,
) -> std::io::Result<()> {
    let lines = BufReader::new(&mut stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let head = lines.collect::<Vec<_>>().join("\n");
    let Some(path) = head.split(' ').nth(1) else { return Ok(()) };
    requests.lock().unwrap().push(head.clone());
    let (code, mut headers, body) = answer(path);
    if headers.iter().all(|(name, _)| *name != "Content-Length") {
        headers.push(("Content-Length", body.len().to_string()));
    }
    let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    write!(stream, "HTTP/1.1 {code} Status\r\nConnection: close\r\n{headers}\r\n")?;
    stream.write_all(&body).and_then(|()| stream.flush())
}

/// A project whose git finds GitHub, Bitbucket and `git.test` in its folder `hub`.
pub(super) struct World {
    pub(super) project: Project,
}

impl World {
    /// `root` is the text of `root/main.tf`.
    pub(super) fn new(root: &str) -> Self {
        let project = Project::new("#- cli.tfrc\n");
        let hosts = ["https://github.com/", "git@github.com:", "https://bitbucket.org/", "https://git.test/"];
        let rewrites: String = hosts.iter().map(|host| format!("insteadOf = {host}\n")).collect();
        let hub = project.path("hub").display().to_string();
        project.write(
            "gitconfig",
            format!("[user]\nname = a\nemail = a@git.test\n[url \"file://{hub}/\"]\n{rewrites}"),
        );
        project.write("root/main.tf", root);
        Self { project }
    }

    /// Answers for these registries, with `answer` for the path after `/v1/`.
    pub(super) fn registry(
        &self,
        hosts: &[&str],
        answer: impl Fn(&str) -> Answer + Send + Sync + 'static,
    ) -> Server {
        let server = Server::start(move |path| answer(path.trim_start_matches("/v1/")));
        let block = |host: &&str| {
            format!(
                "host \"{host}\" {{\n  services = {{ \"modules.v1\" = \"http://{}/v1/\" }}\n}}\n",
                server.host
            )
        };
        self.project.write("cli.tfrc", hosts.iter().map(block).collect::<String>());
        server
    }

    /// The public registry, with `acme/NAME/test` at these versions in `github.com/acme/NAME`.
    pub(super) fn public_registry(&self, all: &'static [&str]) -> Server {
        self.registry(&["registry.opentofu.org"], |path| match path.split('/').collect::<Vec<_>>()[..] {
            ["acme", _, "test", "versions"] => versions(all),
            ["acme", name, "test", version, "download"] => with_header(
                204,
                "X-Terraform-Get",
                format!("git::https://github.com/acme/{name}?ref=v{version}"),
            ),
            _ => status(404),
        })
    }

    /// Commits the files of `fixture` to `acme/NAME`, tags them unless `tag` is empty, and returns the commit.
    pub(super) fn publish(&self, name: &str, tag: &str, fixture: &str) -> String {
        for (path, text) in planscope_fixture::files(fixture) {
            self.project.write(&format!("hub/acme/{name}.git/{path}"), text);
        }
        for line in ["init -q -b main", "add -A", "commit -q --allow-empty -m release"] {
            self.git(name, line);
        }
        if !tag.is_empty() {
            self.git(name, &format!("tag -a -m release {tag}"));
        }
        self.git(name, "rev-parse HEAD")
    }

    pub(super) fn git(&self, name: &str, line: &str) -> String {
        let mut git = Command::new("git");
        git.current_dir(self.project.path(&format!("hub/acme/{name}.git"))).args(line.split(' '));
        let run = Project::finish(git.env("GIT_CONFIG_GLOBAL", self.project.path("gitconfig")));
        assert_eq!(run.code, 0, "{run}");
        run.stdout.trim().to_owned()
    }

    pub(super) fn command(&self, line: &str) -> Command {
        let mut command = self.project.command(line);
        command.env("GIT_CONFIG_GLOBAL", self.project.path("gitconfig"));
        command.env("TF_CLI_CONFIG_FILE", self.project.path("cli.tfrc"));
        command
    }

    pub(super) fn run(&self, line: &str) -> Run {
        Project::finish(&mut self.command(line))
    }

    /// The entries of `planscope.modules`, from a run that must succeed.
    #[track_caller]
    pub(super) fn modules(&self, line: &str) -> Vec<Json> {
        modules_of(&self.run(&format!("{line} --format=json")))
    }

    /// Plans a call of `source` with `--fetch`, and gives the module's output `o` or else the cause of its being closed.
    #[track_caller]
    pub(super) fn open(&self, source: &str) -> String {
        self.project.write(
            "root/main.tf",
            format!("module \"m\" {{ source = \"{source}\" }}\noutput \"o\" {{ value = module.m.o }}"),
        );
        let run = self.run("plan root --fetch --format=json");
        let (cause, plan) =
            (modules_of(&run)[0]["cause"].take(), serde_json::from_str::<Json>(&run.stdout).unwrap());
        cause.as_str().or(plan["output_changes"]["o"]["after"].as_str()).unwrap().to_owned()
    }
}

#[track_caller]
pub(super) fn modules_of(run: &Run) -> Vec<Json> {
    assert_eq!(run.code, 0, "{run}");
    serde_json::from_str::<Json>(&run.stdout).unwrap()["planscope"]["modules"].as_array().unwrap().clone()
}

/// A module whose output `o` is `text`.
pub(super) fn saying(text: &str) -> String {
    format!("output \"o\" {{ value = \"{text}\" }}\n")
}
