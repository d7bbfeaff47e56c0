//! `changeset`, and the CloudFormation side of the commands that take a template too.

mod local_files;
mod submission;

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use planscope_api::cloudformation::Options;
use planscope_export as export;
use planscope_plan::Plan;
use planscope_protocol::{self as protocol, ExportFormat, File, Settings, StackSettings};

use self::submission::{Submission, text_file};
use crate::args::Inputs;
use crate::assume::{Assumed, AssumptionFile};
use crate::failure::Failure;
use crate::packing::Packer;
use crate::{Outcome, commands, report};

#[derive(Debug, Args)]
pub(crate) struct ChangeSetArgs {
    /// The new template, in JSON or YAML, or - for standard input
    template: PathBuf,
    /// The template that is deployed, or git:REF for this one at a commit [default: none, for a new stack]
    #[arg(long, value_name = "FILE")]
    before: Option<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// The same as --format=json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Give the answer with property values, which leaves out what only may change
    #[arg(long)]
    include_property_values: bool,
    /// Exit with 2 if there are changes, and with 0 if there are none
    #[arg(long)]
    detailed_exitcode: bool,
    /// In text, list every assumption and made-up value, and not only those that a change rests on
    #[arg(long)]
    verbose: bool,
    /// Set assumptions from a JSON object. Repeatable
    #[arg(long, value_name = "FILE")]
    assume: Vec<PathBuf>,
    /// Give --before its own assumptions, in the same form. null keeps its stand-in. Repeatable
    #[arg(long, value_name = "FILE", requires = "before")]
    before_assume: Vec<PathBuf>,
    /// Fail if the change set rests on anything that planscope had to make up
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    stack: StackArgs,
    #[command(flatten)]
    export: crate::export::ExportArgs,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// For people
    Text,
    /// The answer of DescribeChangeSet
    Json,
    /// A comment for a pull request
    Markdown,
    /// One report that opens from disk
    Html,
    /// The order of the changes, as the page draws it
    Svg,
    /// That order for Mermaid
    Mermaid,
    /// That order for Graphviz
    Dot,
}

#[derive(Debug, Default, PartialEq, Eq, Args)]
pub(crate) struct StackArgs {
    /// Parameter values: an object, or the AWS CLI's list of ParameterKey and ParameterValue
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    parameters: Option<PathBuf>,
    /// Set one parameter, over the file. Repeatable
    #[arg(long, value_name = "NAME=VALUE", help_heading = HEADING)]
    parameter: Vec<String>,
    /// The values that --before was deployed with [default: the new values under git:REF or for the same template, or else its defaults]
    #[arg(long, value_name = "FILE", requires = "before", help_heading = HEADING)]
    before_parameters: Option<PathBuf>,
    /// Set one deployed value, over the file. Repeatable
    #[arg(long, value_name = "NAME=VALUE", requires = "before", help_heading = HEADING)]
    before_parameter: Vec<String>,
    /// The value of AWS::Region [default: us-east-1, as an assumption]
    #[arg(long, help_heading = HEADING)]
    region: Option<String>,
    /// The value of AWS::AccountId
    #[arg(long, value_name = "ID", help_heading = HEADING)]
    account: Option<String>,
    /// The value of AWS::StackName
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    stack_name: Option<String>,
}

pub(crate) const HEADING: &str = "CloudFormation";

pub(crate) fn change_set(args: &ChangeSetArgs) -> Result<Outcome, Failure> {
    let template = text_file(&args.template)?;
    let stack = Stack::read(
        &args.template,
        template,
        args.before.as_deref(),
        &args.stack,
        &args.assume,
        &args.before_assume,
        args.strict,
    )?;
    let plan = stack.plan(Options { property_values: args.include_property_values, ..stack.options.clone() });
    let exported =
        |format| args.export.print(&plan, format, |is_shared| stack.workspace(&plan, is_shared), true);
    match if args.json { Format::Json } else { args.format } {
        Format::Text => commands::print_text(&plan, args.verbose),
        Format::Json => commands::print(|out| export::write_change_set_json(&plan, out)),
        Format::Markdown => exported(ExportFormat::Markdown),
        Format::Html => exported(ExportFormat::Html),
        Format::Svg => exported(ExportFormat::Svg),
        Format::Mermaid => exported(ExportFormat::Mermaid),
        Format::Dot => exported(ExportFormat::Dot),
    }?;
    report::print_diagnostics(&plan, |source| source.path.to_string());
    Ok(commands::finish(plan, args.detailed_exitcode))
}

/// All that the command line says a change set is to be made from.
pub(crate) struct Stack {
    after: Submission,
    before: Option<Submission>,
    files: Option<local_files::Pair>,
    options: Options,
    /// Where the template lies.
    place: PathBuf,
    assumption_files: Vec<AssumptionFile>,
}

impl Stack {
    /// `template` is the file that `inputs` name.
    pub(crate) fn open(inputs: &Inputs, template: File) -> Result<Self, Failure> {
        if inputs.has_terraform_flags() {
            return Err(Failure::new(
                "A flag for Terraform",
                format!("{} is a CloudFormation template.", template.path),
            )
            .with_hint(
                "A template takes --before, --assume, --strict and what --help lists under CloudFormation.",
            ));
        }
        Self::read(
            &inputs.dir,
            template,
            inputs.before.as_deref(),
            &inputs.stack,
            &inputs.assume,
            &inputs.before_assume,
            inputs.strict,
        )
    }

    fn read(
        place: &Path,
        template: File,
        before: Option<&Path>,
        args: &StackArgs,
        assume: &[PathBuf],
        before_assume: &[PathBuf],
        strict: bool,
    ) -> Result<Self, Failure> {
        let after = Submission::read(template, args.parameters.as_deref(), &args.parameter)?;
        let (before, files) =
            before.map(|path| after.before(place, path, args)).transpose()?.flatten().unzip();
        let assumed = Assumed::read(assume, before_assume)?;
        Ok(Self {
            place: place.to_owned(),
            assumption_files: assumed.files,
            after,
            before,
            files: files.flatten(),
            options: Options {
                region: args.region.clone(),
                account: args.account.clone(),
                stack_name: args.stack_name.clone(),
                assumed: assumed.after,
                before_assumed: assumed.before,
                strict,
                ..Options::default()
            },
        })
    }

    /// Plans as the page does, assuming a parameter that has no value.
    pub(crate) fn explore(&self) -> Plan {
        self.plan(Options { assume_parameters: true, ..self.options.clone() })
    }

    fn plan(&self, options: Options) -> Plan {
        let [old, new] = [0, 1].map(|side| self.files.as_ref().map(|pair| &*pair[side]));
        planscope_api::change_set(
            self.after.deployment(new),
            self.before.as_ref().map(|before| before.deployment(old)),
            &options,
        )
    }

    /// The same inputs for the page, under names that it knows. `plan` tells which local files differ.
    pub(crate) fn workspace(&self, plan: &Plan, is_shared: bool) -> protocol::Workspace {
        let stack = StackSettings {
            edited_files: plan.edited_local_files().collect(),
            region: self.options.region.clone(),
            account: self.options.account.clone(),
            name: self.options.stack_name.clone(),
            parameters: self.after.parameters.clone(),
            before_parameters: self
                .before
                .as_ref()
                .map(|before| before.parameters.clone())
                .unwrap_or_default(),
        };
        let mut packer = Packer::new(is_shared);
        packer.add_assumptions(&self.assumption_files, &self.place);
        protocol::Workspace {
            after: self.after.renamed(protocol::Side::After, &self.place, &mut packer),
            before: self
                .before
                .as_ref()
                .map(|before| before.renamed(protocol::Side::Before, &self.place, &mut packer))
                .unwrap_or_default(),
            settings: Settings {
                private: packer.private,
                stack,
                assumptions: self.options.assumed.clone(),
                before_assumptions: self.options.before_assumed.clone(),
                ..Settings::default()
            },
        }
    }
}
