//! Measures a user's provider in a second process of the same program, which runs in the sandbox.

use std::collections::BTreeSet;
use std::io::{self, Read, Write};
use std::process::Stdio;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};

use crate::{Coverage, Installed, Store, sandbox};

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub store: Store,
    pub provider: Installed,
    pub types: BTreeSet<String>,
}

impl Job {
    /// Makes the pack, and returns how much of `types` has a verdict.
    pub fn run(&self) -> Result<Coverage> {
        let mut command = sandbox::child()?;
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = started.context(sandbox::NEEDS)?;
        // The pipe stays open until the job ends. A failed write shows in what the child says.
        let mut pipe = child.stdin.take().context("no pipe to the sandbox")?;
        let _ = writeln!(pipe, "{}", serde_json::to_string(self)?);
        let output = child.wait_with_output()?;
        match serde_json::from_slice::<Result<Coverage, String>>(&output.stdout) {
            Ok(answer) => answer.map_err(|cause| anyhow!(cause)),
            Err(_) => {
                Err(anyhow!("{}", String::from_utf8_lossy(&output.stderr).trim()).context(sandbox::NEEDS))
            }
        }
    }

    /// If [`Self::run`] started this process, does the job and returns true. A program calls this first of all.
    pub fn serve() -> bool {
        if !sandbox::is_entered() {
            return false;
        }
        let answer = Self::read_and_make().map_err(|error| format!("{error:#}"));
        let _ = serde_json::to_writer(io::stdout(), &answer);
        true
    }

    fn read_and_make() -> Result<Coverage> {
        let mut line = String::new();
        io::stdin().read_line(&mut line)?;
        let Self { store, provider, types } = serde_json::from_str(&line)?;
        // A provider ignores Ctrl-C. Once the parent is gone, this process ends, and the sandbox with it.
        std::thread::spawn(|| {
            let _ = io::stdin().read(&mut [0]);
            std::process::exit(1);
        });
        store.make(&provider, types)
    }
}
