use std::path::PathBuf;
use std::process::Command;
use std::{fmt, fs};

use planscope_protocol::File;
use planscope_protocol::link::Link;
use serde_json::Value as Json;
use tempfile::TempDir;

pub(crate) struct Project(TempDir);

pub(crate) struct Run {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

/// All that the run printed.
impl fmt::Display for Run {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.stdout, self.stderr)
    }
}

/// Asserts that `text` has each of `present`, and none of `absent`.
#[track_caller]
pub(crate) fn assert_text(text: &str, present: &[&str], absent: &[&str]) {
    present.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in {text}"));
    absent.iter().for_each(|part| assert!(!text.contains(part), "{part:?} in {text}"));
}

/// The first link in a command's output.
pub(crate) fn link_in(text: &str) -> Link {
    let fragment = text[text.find("#v1.").unwrap()..].split(['>', '"', '\n']).next().unwrap();
    Link::from_fragment(fragment).unwrap()
}

pub(crate) fn paths(files: &[File]) -> Vec<&str> {
    files.iter().map(|file| file.path.as_str()).collect()
}

impl Project {
    pub(crate) fn new(fixture: &str) -> Self {
        let project = Self(TempDir::new().unwrap());
        for (path, text) in planscope_fixture::files(fixture) {
            project.write(&path, format!("{}\n", text.trim_end()));
        }
        project
    }

    /// A fixture with `«old|new»` in it. Its Before side is put in the folder `before`.
    pub(crate) fn edited(fixture: &str) -> Self {
        let (project, sides) = (Self::new(""), planscope_fixture::sides(fixture));
        sides.before.iter().for_each(|(path, text)| project.write(&format!("before/{path}"), text));
        sides.after.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    /// `line` is split at spaces. Words such as `NAME=value` before the command set the environment.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_planscope"));
        let is_setting = |word: &&str| word.starts_with(char::is_uppercase);
        let settings = line.split(' ').take_while(is_setting).filter_map(|word| word.split_once('='));
        command
            .current_dir(self.0.path())
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .env("PLANSCOPE_CACHE_DIR", self.path("cache"))
            .envs(settings)
            .args(line.split(' ').skip_while(is_setting));
        command
    }

    pub(crate) fn run(&self, line: &str) -> Run {
        Self::finish(&mut self.command(line))
    }

    /// Runs with the file at `path` as standard input.
    pub(crate) fn pipe(&self, path: &str, line: &str) -> Run {
        Self::finish(self.command(line).stdin(fs::File::open(self.path(path)).unwrap()))
    }

    pub(crate) fn finish(command: &mut Command) -> Run {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { code: output.status.code().unwrap(), stdout, stderr }
    }

    /// What a run that must succeed prints.
    #[track_caller]
    pub(crate) fn output(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!(run.code, 0, "{run}");
        run.stdout
    }

    /// What a run that must fail says.
    #[track_caller]
    pub(crate) fn error(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!(run.code, 1, "{run}");
        run.stderr
    }

    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> Json {
        serde_json::from_str(&self.output(&format!("{line} --format=json"))).unwrap()
    }

    /// The planned value of the output `o`.
    #[track_caller]
    pub(crate) fn planned(&self, line: &str) -> Json {
        self.json(line)["output_changes"]["o"]["after"].take()
    }
}
