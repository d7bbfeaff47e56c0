//! Runs git. No command here changes a file, a commit or a reference.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::failure::Failure;

/// Runs git in `folder`, and returns its standard output.
pub(super) fn run(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, Failure> {
    run_with_input(folder, arguments, "")
}

/// As [`run`], but returns text without its last line break.
pub(super) fn text(folder: &Path, arguments: &[&str]) -> Result<String, Failure> {
    Ok(String::from_utf8_lossy(&run(folder, arguments)?).trim_end_matches('\n').to_owned())
}

/// `input` is written before any output is read, so it must be short.
pub(super) fn run_with_input(folder: &Path, arguments: &[&str], input: &str) -> Result<Vec<u8>, Failure> {
    let mut command = Command::new("git");
    command.arg("--no-optional-locks").arg("-C").arg(folder).args(arguments);
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let output = child.and_then(|mut child| {
        // A git that stops before it reads says why on standard error.
        let _ = child.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
        child.wait_with_output()
    });
    let output = output.map_err(|error| Failure::new("Cannot run git", format!("{error}.")))?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(Failure::new("git failed", String::from_utf8_lossy(&output.stderr).trim())),
    }
}
