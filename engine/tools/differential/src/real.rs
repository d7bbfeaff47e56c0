//! Plans a case with the real tool, and caches the answer on disk.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};
use planscope_differential::{Answer, Case, Configuration};
use planscope_terraform::Flavor;
use serde_json::Value;

const STATE: &str = "terraform.tfstate";
const SETUP_FAULTS: [&str; 3] = ["dependency lock file", "Failed to load plugin", "Required plugins"];

pub(crate) struct RealTool {
    program: &'static str,
    pub(crate) version: String,
    cache: PathBuf,
}

pub(crate) struct Recording {
    /// Holds `before/`, `after/` with the state, `flags` and `answer.json`.
    pub(crate) folder: PathBuf,
    /// `None` if the tool refused Before. That refusal is then the answer.
    pub(crate) state: Option<String>,
    pub(crate) answer: Answer,
}

impl RealTool {
    pub(crate) fn find(flavor: Flavor, cache: &Path) -> Result<Self> {
        let program = match flavor {
            Flavor::OpenTofu => "tofu",
            Flavor::Terraform => "terraform",
        };
        let mut tool = Self { program, version: String::new(), cache: PathBuf::new() };
        let about: Value = serde_json::from_str(&tool.print(Path::new("."), &["version", "-json"])?)?;
        tool.version = format!("{program} {}", about["terraform_version"].as_str().unwrap_or_default());
        tool.cache = cache.join(tool.version.replace(' ', "-"));
        Ok(tool)
    }

    /// The real tool's answer. The cache key includes the case's contents, so it stays right if the generator
    /// changes.
    pub(crate) fn recording(&self, seed: u64, case: &Case) -> Result<Recording> {
        let mut hasher = DefaultHasher::new();
        case.hash(&mut hasher);
        let folder = self.cache.join(format!("{seed}-{:08x}", hasher.finish() >> 32));
        let answer = folder.join("answer.json");
        if !answer.exists() {
            let recorded =
                self.record(case, &folder).with_context(|| format!("cannot record {}", folder.display()))?;
            let partial = answer.with_extension("partial");
            fs::write(&partial, serde_json::to_vec(&recorded)?)?;
            fs::rename(partial, &answer)?;
        }
        let state = fs::read_to_string(folder.join("after").join(STATE)).ok();
        Ok(Recording { state, answer: serde_json::from_slice(&fs::read(answer)?)?, folder })
    }

    fn record(&self, case: &Case, folder: &Path) -> Result<Answer> {
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        let (before, after) = (folder.join("before"), folder.join("after"));
        self.prepare(&case.before, &before)?;
        let applied = self.run(&before, &["apply", "-json", "-auto-approve", "-input=false"])?;
        if !applied.status.success() {
            return refusal(&applied);
        }
        for address in &case.tainted {
            self.print(&before, &["taint", address])?;
        }
        self.prepare(&case.after, &after)?;
        fs::copy(before.join(STATE), after.join(STATE))?;

        let flags = case.flags.arguments();
        fs::write(folder.join("flags"), flags.join("\n"))?;
        let mut arguments = vec!["plan", "-json", "-input=false", "-refresh=false", "-out=tfplan"];
        arguments.extend(flags.iter().map(String::as_str));
        let planned = self.run(&after, &arguments)?;
        if !planned.status.success() {
            return refusal(&planned);
        }
        Ok(Answer::Planned {
            plan: serde_json::from_str(&self.print(&after, &["show", "-json", "tfplan"])?)?,
            apply_graph: self.print(&after, &["graph", "-plan=tfplan"])?,
            plan_graph: self.print(&after, &["graph", "-type=plan"])?,
        })
    }

    fn prepare(&self, configuration: &Configuration, folder: &Path) -> Result<()> {
        for file in &configuration.0 {
            fs::create_dir_all(folder.join(&file.folder))?;
            fs::write(folder.join(file.path()), file.text())?;
        }
        // A failure of `get` is ignored, because the plan then fails too and gives the reasons.
        if configuration.0.len() > 1 {
            self.run(folder, &["get"])?;
        }
        Ok(())
    }

    fn print(&self, folder: &Path, arguments: &[&str]) -> Result<String> {
        let output = self.run(folder, arguments)?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{} {} failed:\n{complaint}", self.program, arguments.join(" "));
        Ok(String::from_utf8(output.stdout)?)
    }

    fn run(&self, folder: &Path, arguments: &[&str]) -> Result<Output> {
        let mut command = Command::new(self.program);
        // Each process is short-lived, so Go's garbage collector would only waste much of its time.
        command.args(arguments).current_dir(folder).env("GOGC", "off").env("CHECKPOINT_DISABLE", "1");
        command.output().with_context(|| format!("cannot run {}. Is it on PATH?", self.program))
    }
}

/// Reads the errors of a failed run. An error that is not about the case, such as a missing provider, fails here
/// so that it is not cached as the answer.
fn refusal(output: &Output) -> Result<Answer> {
    let log = String::from_utf8_lossy(&output.stdout);
    let messages = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let errors: Vec<String> = (messages.filter(|message| message["diagnostic"]["severity"] == "error"))
        .map(|message| format!("{}: {}", message["diagnostic"]["summary"], message["diagnostic"]["detail"]))
        .collect();
    ensure!(!errors.is_empty(), "the tool failed:\n{}", String::from_utf8_lossy(&output.stderr));
    ensure!(
        !errors.iter().any(|error| SETUP_FAULTS.iter().any(|fault| error.contains(fault))),
        "the tool cannot load its providers (see --help): {}",
        errors.join("\n")
    );
    Ok(Answer::Refused(errors))
}
