//! Makes planscope's provider packs by starting the real providers and measuring them.

mod assemble;
mod cloudformation;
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

use anyhow::{Context, Result, bail};
use planscope_providers::pack::{Pack, TypeKind};

use sweep::Sweep;
use written::Written;

const USAGE: &str = "\
usage: packgen make --plugins FOLDER --cache FOLDER [--only TYPE,...] [--out FOLDER] PROVIDER...
       packgen coverage [--only TYPE,...] PROVIDER...
       packgen show TYPE...
       packgen cloudformation [--out FOLDER] CFN_LINT_FOLDER

show prints the verdicts on raising, lowering, setting, unsetting and making unknown each field:
u update, R replace, ? conditional, i ignored, - not measured.";

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut arguments = pico_args::Arguments::from_env();
    let command = arguments.subcommand()?;
    let packs: PathBuf =
        arguments.opt_value_from_str("--out")?.unwrap_or_else(|| root.join("../providers/packs"));
    let (plugins, cache) =
        (arguments.opt_value_from_str("--plugins")?, arguments.opt_value_from_str("--cache")?);
    let only: Option<String> = arguments.opt_value_from_str("--only")?;
    let only: Vec<_> = only.iter().flat_map(|names| names.split(',')).map(String::from).collect();
    let names: Vec<_> = arguments.finish().iter().map(|name| name.to_string_lossy().into_owned()).collect();
    let pack_file = |provider: &str| packs.join(format!("{provider}.pack"));
    let open = |provider: &str| anyhow::Ok(Pack::open(fs::read(pack_file(provider))?.into())?);

    match (command.as_deref(), plugins.zip(cache)) {
        (Some("make"), Some((plugins, cache))) if !names.is_empty() => {
            sandbox::enter()?;
            let sweep = Sweep { plugins, cache, only };
            for name in &names {
                let written = Written::load(&root.join(format!("written/{name}.toml")))?;
                fs::write(pack_file(name), sweep.make(name, &written)?)?;
                report::coverage(&open(name)?, &sweep.only);
            }
        }
        (Some("coverage"), _) if !names.is_empty() => {
            for name in &names {
                report::coverage(&open(name)?, &only);
            }
        }
        (Some("show"), _) if !names.is_empty() => {
            for name in &names {
                let pack = open(name.split('_').next().unwrap_or(name))?;
                print!("{name}, ");
                report::show(&pack.facts(TypeKind::Resource, name).context("no such resource type")?);
            }
        }
        (Some("cloudformation"), _) if names.len() == 1 => {
            cloudformation::make(Path::new(&names[0]), &packs)?
        }
        _ => bail!(USAGE),
    }
    Ok(())
}
