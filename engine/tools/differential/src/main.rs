//! Runs random cases through the real tool and through planscope, and prints where they differ.

mod real;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};
use planscope_differential::{Case, Facts, Flags, Planner, generate};
use planscope_terraform::{Flavor, Prior};

use self::real::{RealTool, Recording};

/// Compares planscope with the real tool on random configurations.
///
/// The tool must be on PATH, and must find the null and random providers without `init`, through
/// `dev_overrides` in its CLI configuration. Exits 1 if any case disagrees.
#[derive(Parser)]
#[command(name = "differential")]
struct Arguments {
    /// The first case's seed. Each further case takes the next number.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many cases to run.
    #[arg(long, default_value_t = 500)]
    count: usize,
    #[arg(long, value_enum, default_value_t = Tool::Opentofu)]
    flavor: Tool,
    /// Where cases and the real tool's answers are kept [default: ~/.cache/planscope/differential]
    #[arg(long)]
    cache: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Tool {
    Opentofu,
    Terraform,
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let flavor = match arguments.flavor {
        Tool::Opentofu => Flavor::OpenTofu,
        Tool::Terraform => Flavor::Terraform,
    };
    let cache = arguments.cache.or_else(default_cache).context("no home folder. Give one with --cache.")?;
    let (tool, planner) = (RealTool::find(flavor, &cache)?, Planner::new(flavor));
    let (mut planned, mut refused, mut disagreed) = (0, 0, 0);
    for seed in (arguments.seed..=u64::MAX).take(arguments.count) {
        let case = generate(seed, flavor);
        let recording = tool.recording(seed, &case)?;
        let expected = Facts::new(&recording.answer);
        if let Some(report) = disagreement(&planner, &case, &recording, &expected)? {
            println!("{} {}\n{report}", recording.folder.display(), case.flags.arguments().join(" "));
            disagreed += 1;
        } else if expected.is_refusal() {
            refused += 1;
        } else {
            planned += 1;
        }
    }
    println!("{}: {planned} planned alike, {refused} refused by both, {disagreed} disagree", tool.version);
    Ok(if disagreed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn default_cache() -> Option<PathBuf> {
    let home = || Some(std::env::home_dir()?.join(".cache"));
    Some(std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(home)?.join("planscope/differential"))
}

fn disagreement(
    planner: &Planner,
    case: &Case,
    recording: &Recording,
    expected: &Facts,
) -> Result<Option<String>> {
    let (before, after) = (case.before.files(), case.after.files());
    let mut answers = Vec::new();
    if let Some(text) = &recording.state {
        answers.push((
            "with --state",
            planner.answer(&after, Prior::State { path: "terraform.tfstate", text }, &case.flags)?,
        ));
        // `--before` cannot express a tainted object, so only a state file covers those cases.
        if case.tainted.is_empty() {
            answers.push(("with --before", planner.answer(&after, Prior::Before(&before), &case.flags)?));
        }
    } else {
        answers.push(("for before/ alone", planner.answer(&before, Prior::Nothing, &Flags::default())?));
    }
    Ok(answers.iter().find_map(|(how, answer)| {
        let differences = expected.differences(&Facts::new(answer));
        let lines: String = differences.iter().map(|difference| format!("  {how}, {difference}\n")).collect();
        (!lines.is_empty()).then_some(lines)
    }))
}
