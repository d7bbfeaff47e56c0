//! The flags for a CloudFormation template.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::export::ExportArgs;

#[derive(Debug, Args)]
pub(crate) struct ChangeSetArgs {
    /// The new template, in JSON or YAML, or - for standard input
    pub(crate) template: PathBuf,
    /// The template that is deployed, or git:REF for this one at a commit [default: none, for a new stack]
    #[arg(long, value_name = "FILE")]
    pub(crate) before: Option<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value_t = ChangeSetFormat::Text)]
    pub(crate) format: ChangeSetFormat,
    /// The same as --format=json
    #[arg(long, conflicts_with = "format")]
    pub(crate) json: bool,
    /// Give the answer with property values, which leaves out what only may change
    #[arg(long)]
    pub(crate) include_property_values: bool,
    /// Exit with 2 if there are changes, and with 0 if there are none
    #[arg(long)]
    pub(crate) detailed_exitcode: bool,
    /// In text, list every assumption and made-up value, and not only those that a change rests on
    #[arg(long)]
    pub(crate) verbose: bool,
    /// Set assumptions from a JSON object. Repeatable
    #[arg(long, value_name = "FILE")]
    pub(crate) assume: Vec<PathBuf>,
    /// Give --before its own assumptions, in the same form. null keeps its stand-in. Repeatable
    #[arg(long, value_name = "FILE", requires = "before")]
    pub(crate) before_assume: Vec<PathBuf>,
    /// Fail if the change set rests on anything that planscope had to make up
    #[arg(long)]
    pub(crate) strict: bool,
    #[command(flatten)]
    pub(crate) stack: StackArgs,
    #[command(flatten)]
    pub(crate) export: ExportArgs,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum ChangeSetFormat {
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
    pub(crate) parameters: Option<PathBuf>,
    /// Set one parameter, over the file. Repeatable
    #[arg(long, value_name = "NAME=VALUE", help_heading = HEADING)]
    pub(crate) parameter: Vec<String>,
    /// The values that --before was deployed with [default: the new values under git:REF or for the same template, or else its defaults]
    #[arg(long, value_name = "FILE", requires = "before", help_heading = HEADING)]
    pub(crate) before_parameters: Option<PathBuf>,
    /// Set one deployed value, over the file. Repeatable
    #[arg(long, value_name = "NAME=VALUE", requires = "before", help_heading = HEADING)]
    pub(crate) before_parameter: Vec<String>,
    /// The value of AWS::Region [default: us-east-1, as an assumption]
    #[arg(long, help_heading = HEADING)]
    pub(crate) region: Option<String>,
    /// The value of AWS::AccountId
    #[arg(long, value_name = "ID", help_heading = HEADING)]
    pub(crate) account: Option<String>,
    /// The value of AWS::StackName
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    pub(crate) stack_name: Option<String>,
}

pub(super) const HEADING: &str = "CloudFormation";
