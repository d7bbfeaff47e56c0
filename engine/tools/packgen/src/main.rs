//! Makes planscope's provider packs by starting the real providers and measuring them.

mod cloudformation;
mod edits;
mod make;
mod report;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, Parser, Subcommand};
use planscope_measure::sandbox;
use planscope_providers::manifest::{self, Release};
use planscope_providers::pack::{Pack, TypeKind};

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
    /// Print the name, provider and version of each pack
    List { packs: Vec<String> },
    /// Print how many attributes have a verdict
    Coverage { packs: Vec<String> },
    /// Print the verdicts on raising, lowering, setting, unsetting and making unknown each field:
    /// u update, R replace, ? conditional, i ignored, - not measured
    Show {
        pack: String,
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
    /// Packs such as aws-5, or providers for all their packs [default: all]
    packs: Vec<String>,
}

fn main() -> Result<()> {
    let providers = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../providers");
    let Arguments { command, out, only } = Arguments::parse();
    let folder = out.unwrap_or_else(|| providers.join("packs"));
    let file = |release: &Release| folder.join(format!("{}.pack", release.pack));
    let open = |release: &Release| anyhow::Ok(Pack::open(fs::read(file(release))?.into())?);

    match command {
        Command::Make(Real { plugins, cache, packs }) => {
            sandbox::enter()?;
            for release in &releases(&packs)? {
                let (mut sweep, schemas) = make::start(release, &plugins, &cache)?;
                let pack = make::pack(release, &mut sweep, &schemas, only.as_deref(), open(release).ok())?;
                fs::write(file(release), pack)?;
                report::coverage(&open(release)?, &[]);
            }
        }
        Command::Edits(Real { plugins, cache, packs }) => {
            sandbox::enter()?;
            for release in &releases(&packs)? {
                let (mut sweep, schemas) = make::start(release, &plugins, &cache)?;
                edits::record(&providers.join("tests/providers/edits.jsonl"), release, &mut sweep, &schemas)?;
            }
        }
        Command::List { packs } => {
            releases(&packs)?.iter().for_each(|it| println!("{} {} {}", it.pack, it.name, it.version));
        }
        Command::Coverage { packs } => {
            for release in &releases(&packs)? {
                report::coverage(&open(release)?, only.as_deref().unwrap_or_default());
            }
        }
        Command::Show { pack, types } => {
            let pack = open(&releases(&[pack])?[0])?;
            for name in &types {
                print!("{name}, ");
                report::show(&pack.facts(TypeKind::Resource, name).context("no such resource type")?);
            }
        }
        Command::Cloudformation { cfn_lint } => cloudformation::make(&cfn_lint, &folder)?,
    }
    Ok(())
}

/// The releases whose pack or provider has one of these names, or all for no name.
fn releases(names: &[String]) -> Result<Vec<Release>> {
    let mut found: Vec<_> = manifest::releases().filter(|_| names.is_empty()).collect();
    for name in names {
        let count = found.len();
        found.extend(manifest::releases().filter(|it| it.pack == name || it.name == name));
        ensure!(found.len() > count, "the manifest has no pack or provider {name}");
    }
    Ok(found)
}
