//! `changeset`, and the CloudFormation side of the commands that take a template too.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use planscope_api::cloudformation::{Deployment, Document, Options};
use planscope_export as export;
use planscope_plan::Plan;
use planscope_protocol::{self as protocol, ExportFormat, File, Settings, StackSettings};
use planscope_syntax::decode_text;

use crate::args::Inputs;
use crate::assume::{read_assumptions, read_before_assumptions};
use crate::commit::{self, Commit, Found};
use crate::failure::Failure;
use crate::file::read_text;
use crate::{Outcome, commands, report, stdin};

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
    /// The values that --before was deployed with [default: its defaults, or else the new values]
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
    let exported = |format| args.export.print(&plan, format, || stack.workspace(), true);
    match if args.json { Format::Json } else { args.format } {
        Format::Text => {
            commands::print(|out| out.write_all(export::change_set_text(&plan, commands::color()).as_bytes()))
        }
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
    after: Files,
    before: Option<Files>,
    options: Options,
}

struct Files {
    template: File,
    parameter_file: Option<File>,
    parameters: BTreeMap<String, String>,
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
        let before = before.map(|path| match commit::reference(path) {
            Some(reference) => Files::committed(reference, place, args),
            None => Files::read(text_file(path)?, args.before_parameters.as_deref(), &args.before_parameter)
                .map(Some),
        });
        Ok(Self {
            after: Files::read(template, args.parameters.as_deref(), &args.parameter)?,
            before: before.transpose()?.flatten(),
            options: Options {
                region: args.region.clone(),
                account: args.account.clone(),
                stack_name: args.stack_name.clone(),
                assumed: read_assumptions(assume)?,
                before_assumed: read_before_assumptions(before_assume)?,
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
        planscope_api::change_set(
            self.after.deployment(),
            self.before.as_ref().map(Files::deployment),
            &options,
        )
    }

    /// The same inputs for the page, under names that it knows.
    pub(crate) fn workspace(&self) -> protocol::Workspace {
        let stack = StackSettings {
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
        protocol::Workspace {
            after: self.after.renamed(),
            before: self.before.as_ref().map(Files::renamed).unwrap_or_default(),
            settings: Settings {
                stack,
                assumptions: self.options.assumed.clone(),
                before_assumptions: self.options.before_assumed.clone(),
                ..Settings::default()
            },
        }
    }
}

impl Files {
    fn read(template: File, parameter_file: Option<&Path>, assignments: &[String]) -> Result<Self, Failure> {
        let parameters = assignments.iter().map(|assignment| {
            // The AWS CLI's shorthand.
            let long =
                assignment.strip_prefix("ParameterKey=").and_then(|it| it.split_once(",ParameterValue="));
            let (name, value) = long.or(assignment.split_once('=')).ok_or_else(|| {
                Failure::new("Invalid --parameter", "Its argument has no \"=\".")
                    .with_hint("Write --parameter NAME=VALUE, or --parameters FILE for a file.")
            })?;
            Ok((name.to_owned(), value.to_owned()))
        });
        Ok(Self {
            template,
            parameter_file: parameter_file.map(text_file).transpose()?,
            parameters: parameters.collect::<Result<_, Failure>>()?,
        })
    }

    /// `None` if the commit does not have the template.
    fn committed(reference: &str, template: &Path, args: &StackArgs) -> Result<Option<Self>, Failure> {
        stdin::require_place(template)?;
        let template = without_scheme(template);
        let commit = Commit::open(reference, template.parent().unwrap_or(template))?;
        let version = |path: &Path| -> Result<Option<File>, Failure> {
            let path = without_scheme(path);
            let absolute = path.canonicalize().unwrap_or_else(|_| path.to_owned());
            let Found::File(bytes) = commit.find_former(&absolute.to_string_lossy())? else {
                return Ok(None);
            };
            Ok(Some(File::new(format!("git:{reference}/{}", path.display()), decode_text(&bytes))))
        };
        let Some(template) = version(template)? else {
            report::print_note(&format!("{reference} does not have this template, so the stack is new."));
            return Ok(None);
        };
        let now = Self::read(template, args.before_parameters.as_deref(), &args.before_parameter)?;
        let then = args.parameters.as_deref().map(version).transpose()?.flatten();
        Ok(Some(Self { parameter_file: now.parameter_file.or(then), ..now }))
    }

    fn deployment(&self) -> Deployment<'_> {
        fn document(file: &File) -> Document<'_> {
            Document { path: &file.path, text: &file.text }
        }
        let parameter_file = self.parameter_file.as_ref().map(document);
        Deployment { template: document(&self.template), parameter_file, parameters: &self.parameters }
    }

    fn renamed(&self) -> Vec<File> {
        let files = [("template", Some(&self.template)), ("parameters", self.parameter_file.as_ref())];
        files.into_iter().filter_map(|(stem, file)| Some(File::data(stem, &file?.text))).collect()
    }
}

/// The AWS CLI wants `file://` before a path, so people type it here too.
fn without_scheme(path: &Path) -> &Path {
    path.to_str().and_then(|text| text.strip_prefix("file://")).map_or(path, Path::new)
}

fn text_file(path: &Path) -> Result<File, Failure> {
    let path = without_scheme(path);
    Ok(File::new(stdin::name_of(path), read_text(path)?))
}
