//! `show`, and a real tool's output in the place of a folder.

use std::path::{Path, PathBuf};

use clap::Args;
use planscope_plan::Plan;
use planscope_protocol::{self as protocol, File, Settings, Workspace};
use planscope_syntax::{Files, Source};

use crate::args::{Inputs, PlanFormat};
use crate::failure::Failure;
use crate::file::read_text;
use crate::folder::Folder;
use crate::packing::Packer;
use crate::stack::StackArgs;
use crate::{Outcome, commands, report, stdin};

#[derive(Debug, Args)]
pub(crate) struct ShowArgs {
    /// A plan as JSON, text or log, a state, a graph or a change set, or - for standard input
    #[arg(default_value = stdin::PATH)]
    file: PathBuf,
    /// What to print
    #[arg(long, value_enum, default_value_t = PlanFormat::Text)]
    format: PlanFormat,
    /// The same as --format=json, as in `tofu show -json`
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Exit with 2 if there are changes, and with 0 if there are none
    #[arg(long)]
    detailed_exitcode: bool,
    /// Complete the order from the configuration in this folder
    #[arg(long, value_name = "DIR")]
    source: Option<PathBuf>,
    #[command(flatten)]
    export: crate::export::ExportArgs,
}

impl ShowArgs {
    pub(crate) fn format(&self) -> PlanFormat {
        if self.json { PlanFormat::Json } else { self.format }
    }
}

pub(crate) fn show(args: &ShowArgs) -> Result<Outcome, Failure> {
    if args.file.is_dir() {
        let path = args.file.display();
        return Err(Failure::new("Not a file", format!("{path} is a folder."))
            .with_hint(format!("To plan the configuration in it: planscope plan {path}")));
    }
    let text = read_text(&args.file)?;
    let imported = match (args.format(), &args.source) {
        (PlanFormat::Text | PlanFormat::Json | PlanFormat::Jsonl, None) => {
            Imported { plan: planscope_api::import_changes(&stdin::name_of(&args.file), text), source: None }
        }
        (_, source) => Imported::new(&args.file, text, source.as_deref())?,
    };
    let exported =
        |format| args.export.print(&imported.plan, format, |is_shared| imported.workspace(is_shared), true);
    commands::print_plan(&imported.plan, args.format(), false, exported)?;
    if args.format() != PlanFormat::Jsonl {
        report::print_diagnostics(&imported.plan, |source| imported.locate(source));
    }
    Ok(commands::finish(imported.plan, args.detailed_exitcode))
}

/// A plan that was read from a file, and the folder of its source.
pub(crate) struct Imported {
    pub(crate) plan: Plan,
    pub(crate) source: Option<Folder>,
}

impl Imported {
    /// `text` is that of the file which `inputs` name.
    pub(crate) fn open(inputs: &Inputs, text: String) -> Result<Self, Failure> {
        let path = &inputs.dir;
        let has_values =
            inputs.before.is_some() || !inputs.assume.is_empty() || inputs.stack != StackArgs::default();
        if inputs.has_terraform_flags() || has_values {
            return Err(Failure::new(
                "A flag for planning",
                format!("{} is planned already.", stdin::name_of(path)),
            )
            .with_hint("Give such flags to the real tool. Here it takes only --source."));
        }
        Self::new(path, text, inputs.source.as_deref())
    }

    fn new(path: &Path, text: String, source: Option<&Path>) -> Result<Self, Failure> {
        let source = source.map(Folder::open).transpose()?;
        let plan = planscope_api::import(
            &stdin::name_of(path),
            text,
            source.as_ref().map(|folder| folder as &dyn Files),
        );
        source.iter().try_for_each(Folder::check_reads)?;
        Ok(Self { plan, source })
    }

    fn file(&self) -> Option<&Source> {
        self.plan.sources.iter().next().map(|(_, source)| source)
    }

    /// The path by which the user would open a source.
    pub(crate) fn locate(&self, source: &Source) -> String {
        let is_own = self.file().is_some_and(|file| std::ptr::eq(file, source));
        match self.source.as_ref().map(Folder::root).filter(|root| !is_own && *root != Path::new(".")) {
            Some(root) => root.join(source.path.as_str()).display().to_string(),
            None => source.path.to_string(),
        }
    }

    /// The same for the page, which looks for the plan among the top-level files.
    pub(crate) fn workspace(&self, is_shared: bool) -> Workspace {
        let file = self.file().map(|file| {
            let name = Path::new(file.path.as_str()).file_name().unwrap_or_default();
            File::new(name.to_string_lossy(), file.text())
        });
        let mut packer = Packer::new(is_shared);
        let source = self
            .source
            .iter()
            .flat_map(|folder| packer.files_read(protocol::Side::After, folder, &[], &self.plan));
        let after = file.into_iter().chain(source).collect();
        Workspace {
            after,
            before: Vec::new(),
            settings: Settings { private: packer.private, ..Settings::default() },
        }
    }
}
