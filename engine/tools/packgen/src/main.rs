//! Makes planscope's provider packs by starting the real providers and measuring them.

mod assemble;
mod cloudformation;
mod edits;
mod mock;
mod plugin;
mod probe;
mod report;
mod sandbox;
mod schema;
mod sweep;
mod tree;
mod verdicts;
mod written;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, Parser, Subcommand};
use planscope_providers::pack::{Pack, TypeKind};

use sweep::Sweep;
use written::Written;

#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The folder of the packs [default: that of planscope-providers]
    #[arg(long, global = true)]
    out: Option<PathBuf>,
    /// Only these types. `make` measures them, or none for "", and gives the others their written rules anew
    #[arg(long, global = true, value_delimiter = ',')]
    only: Option<Vec<String>>,
}

#[derive(Subcommand)]
enum Command {
    /// Measure providers and write their packs
    Make(Real),
    /// Record the real answers to the edits that test the rules
    Edits(Real),
    /// Print how many attributes have a verdict
    Coverage {
        #[arg(required = true)]
        providers: Vec<String>,
    },
    /// Print the verdicts on raising, lowering, setting, unsetting and making unknown each field:
    /// u update, R replace, ? conditional, i ignored, - not measured
    Show {
        #[arg(required = true)]
        types: Vec<String>,
    },
    /// Write the CloudFormation pack from the folder that cfn-lint is installed in
    Cloudformation { cfn_lint: PathBuf },
}

#[derive(Args)]
struct Real {
    /// The folder with the providers' binaries
    #[arg(long)]
    plugins: PathBuf,
    /// The folder that keeps the measurements
    #[arg(long)]
    cache: PathBuf,
    #[arg(required = true)]
    providers: Vec<String>,
}

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let Arguments { command, out, only } = Arguments::parse();
    let packs = out.unwrap_or_else(|| root.join("../../providers/packs"));
    let pack_file = |provider: &str| packs.join(format!("{provider}.pack"));
    let open = |provider: &str| anyhow::Ok(Pack::open(fs::read(pack_file(provider))?.into())?);
    let written = |provider: &str| Written::load(&root.join(format!("written/{provider}.toml")));

    match command {
        Command::Make(Real { plugins, cache, providers }) => {
            sandbox::enter()?;
            let sweep = Sweep { plugins, cache, only };
            for name in &providers {
                fs::write(pack_file(name), sweep.make(name, &written(name)?, open(name).ok().as_ref())?)?;
                report::coverage(&open(name)?, &[]);
            }
        }
        Command::Edits(Real { plugins, cache, providers }) => {
            sandbox::enter()?;
            let sweep = Sweep { plugins, cache, only };
            let file = root.join("../../providers/tests/providers/edits.jsonl");
            for name in &providers {
                let (mut provider, schemas, _mock) = sweep.start(name, &written(name)?)?;
                edits::record(&file, &mut provider, &schemas)?;
            }
        }
        Command::Coverage { providers } => {
            for name in &providers {
                report::coverage(&open(name)?, only.as_deref().unwrap_or_default());
            }
        }
        Command::Show { types } => {
            for name in &types {
                let pack = open(name.split('_').next().unwrap_or(name))?;
                print!("{name}, ");
                report::show(&pack.facts(TypeKind::Resource, name).context("no such resource type")?);
            }
        }
        Command::Cloudformation { cfn_lint } => cloudformation::make(&cfn_lint, &packs)?,
    }
    Ok(())
}
