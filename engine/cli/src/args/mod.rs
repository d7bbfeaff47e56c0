//! The command line. Its doc comments are the text of `--help`.

mod export;
mod help;
mod stack;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::{FalseyValueParser, PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};
use itertools::Itertools;
use planscope_workspace::Flavor;

pub(crate) use self::export::{Direction, ExportArgs, PictureArgs, Theme};
pub(crate) use self::stack::{ChangeSetArgs, ChangeSetFormat, StackArgs};
use crate::stdin;

const LOCAL_PAGE: &str = "http://127.0.0.1:8080/";

/// See what a Terraform, OpenTofu or CloudFormation configuration will change, in what order, and why.
/// It needs no init or credentials, and uses the network only with --fetch.
#[derive(Debug, Parser)]
#[command(name = "planscope", version, after_help = help::MAIN, args_override_self = true)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// Work as if started in this folder
    #[arg(long, global = true, value_name = "DIR", help_heading = "General")]
    pub(crate) chdir: Option<PathBuf>,
    /// Print no colours. They are also off when NO_COLOR is set or the output is no terminal
    #[arg(long, global = true, help_heading = "General")]
    pub(crate) no_color: bool,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Show what would change
    #[command(after_help = help::PLAN)]
    Plan(PlanArgs),
    /// Show a plan, a log or a state that a real tool made
    #[command(after_help = help::SHOW)]
    Show(ShowArgs),
    /// Show the change set of a CloudFormation template
    #[command(after_help = help::CHANGE_SET)]
    Changeset(ChangeSetArgs),
    /// Show what waits for what
    #[command(after_help = help::GRAPH)]
    Graph(GraphArgs),
    /// Explain a change or an unknown value, or why one thing waits for another
    #[command(after_help = help::WHY)]
    Why(WhyArgs),
    /// Print the value that the plan gives an expression
    #[command(after_help = help::EVAL)]
    Eval(EvalArgs),
    /// Print a link that opens the same plan in the page
    #[command(after_help = help::LINK)]
    Link(LinkArgs),
    /// Learn the providers that init installed, by running them in a sandbox
    #[command(after_help = help::MEASURE)]
    Measure(MeasureArgs),
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = help::COMPLETIONS)]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

#[derive(Debug, Args)]
#[command(mut_args(for_folders))]
pub(crate) struct PlanArgs {
    /// What to print
    #[arg(long, value_enum, default_value_t = PlanFormat::Text)]
    format: PlanFormat,
    /// The same as --format=jsonl, as in `tofu plan -json`
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Exit with 2 if there are changes, and with 0 if there are none
    #[arg(long)]
    pub(crate) detailed_exitcode: bool,
    /// In text, list every assumption and made-up value, and not only those that a change rests on
    #[arg(long)]
    pub(crate) verbose: bool,
    /// Write a resource block for each import that has none to this new file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["destroy", "refresh_only"])]
    pub(crate) generate_config_out: Option<PathBuf>,
    /// Accepted only so that it can be refused with a reason.
    #[arg(long, hide = true)]
    pub(crate) out: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) inputs: Inputs,
    #[command(flatten)]
    pub(crate) export: ExportArgs,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum PlanFormat {
    /// For people, like `tofu plan`
    Text,
    /// The document of `tofu show -json`. It holds sensitive values, and marks them
    Json,
    /// The log of `tofu plan -json`
    Jsonl,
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

#[derive(Debug, Args)]
pub(crate) struct ShowArgs {
    /// A plan as JSON, text or log, a state, a graph or a change set, or - for standard input
    #[arg(default_value = stdin::PATH)]
    pub(crate) file: PathBuf,
    /// What to print
    #[arg(long, value_enum, default_value_t = PlanFormat::Text)]
    pub(crate) format: PlanFormat,
    /// The same as --format=json, as in `tofu show -json`
    #[arg(long, conflicts_with = "format")]
    pub(crate) json: bool,
    /// Exit with 2 if there are changes, and with 0 if there are none
    #[arg(long)]
    pub(crate) detailed_exitcode: bool,
    /// Complete the order from the configuration in this folder
    #[arg(long, value_name = "DIR")]
    pub(crate) source: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) fetch: FetchArgs,
    #[command(flatten)]
    pub(crate) export: ExportArgs,
}

impl ShowArgs {
    pub(crate) fn format(&self) -> PlanFormat {
        if self.json { PlanFormat::Json } else { self.format }
    }
}

#[derive(Debug, Args)]
pub(crate) struct GraphArgs {
    /// Which graph
    #[arg(long = "type", value_enum, value_name = "TYPE", default_value_t = GraphType::Plan)]
    pub(crate) kind: GraphType,
    /// What to print
    #[arg(long, value_enum, default_value_t = GraphFormat::Dot)]
    pub(crate) format: GraphFormat,
    /// The same as --format=json
    #[arg(long, conflicts_with = "format")]
    pub(crate) json: bool,
    /// How much is drawn [default: values for the plan graph in DOT, and else resources]
    #[arg(long, value_enum)]
    pub(crate) detail: Option<GraphDetail>,
    /// Accepted for the real tools' sake. Cycles are always drawn.
    #[arg(long = "draw-cycles", hide = true)]
    _draw_cycles: bool,
    #[command(flatten)]
    pub(crate) inputs: Inputs,
    #[command(flatten)]
    pub(crate) picture: PictureArgs,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum GraphType {
    /// Which declarations depend on which
    Plan,
    /// Which creates, updates, reads and destroys wait for which
    Apply,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum GraphFormat {
    /// For Graphviz
    Dot,
    /// Every node, and every edge with its reasons
    Json,
    /// As the page draws it
    Svg,
    /// For Mermaid
    Mermaid,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum GraphDetail {
    /// Resources, actions and checks, without implied edges
    Resources,
    /// Also variables, locals, outputs and providers
    Values,
    /// Every node and every edge
    All,
}

#[derive(Debug, Args)]
pub(crate) struct WhyArgs {
    /// An instance, a block, a module, an attribute, a local, a variable or output.NAME; in a template, a logical id
    pub(crate) address: String,
    /// A second address, for the order between the two. A path that exists is taken for DIR
    pub(crate) other: Option<String>,
    #[command(flatten)]
    pub(crate) inputs: Inputs,
}

#[derive(Debug, Args)]
#[command(mut_args(for_folders))]
pub(crate) struct EvalArgs {
    /// An expression, such as 'length(var.zones)'. Put -- before one that starts with a minus
    #[arg(value_name = "EXPR")]
    pub(crate) expression: String,
    /// Evaluate it in this module instance, such as module.network[0]
    #[arg(long, value_name = "ADDRESS")]
    pub(crate) module: Option<String>,
    #[command(flatten)]
    pub(crate) inputs: Inputs,
}

#[derive(Debug, Args)]
pub(crate) struct LinkArgs {
    /// Where the page is served
    #[arg(long, value_name = "URL", env = "PLANSCOPE_BASE_URL", default_value = LOCAL_PAGE)]
    pub(crate) base: String,
    /// Keep everything: likely secrets, values from the environment, files that git ignores, private modules, and the whole state
    #[arg(long)]
    pub(crate) include_secrets: bool,
    /// Put in the files of the remote modules that may be private. A public module is always only named
    #[arg(long)]
    pub(crate) include_private_modules: bool,
    /// Print a workspace file, which the page opens, in place of a link. It may be of any size
    #[arg(long)]
    pub(crate) workspace_file: bool,
    #[command(flatten)]
    pub(crate) inputs: Inputs,
}

#[derive(Debug, Args)]
#[command(mut_args(for_folders))]
pub(crate) struct MeasureArgs {
    #[command(flatten)]
    pub(crate) inputs: Inputs,
}

/// What every command plans from.
#[derive(Debug, Args)]
pub(crate) struct Inputs {
    /// The folder of the root module, a CloudFormation template, a file that `show` reads, or - for standard input
    #[arg(default_value = ".")]
    pub(crate) dir: PathBuf,
    /// For a file that `show` reads: complete the order from the configuration in this folder
    #[arg(long, value_name = "DIR")]
    pub(crate) source: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) fetch: FetchArgs,

    /// Compare with this state file, or with standard input for -
    #[arg(long, value_name = "FILE", conflicts_with = "before", help_heading = "What exists already")]
    pub(crate) state: Option<PathBuf>,
    /// Compare with what applying the configuration in this folder would have made. git:REF is DIR at a commit
    #[arg(long, value_name = "DIR", help_heading = "What exists already")]
    pub(crate) before: Option<PathBuf>,

    /// Set a variable. Repeatable; the last --var or --var-file wins, and both beat TF_VAR_NAME
    #[arg(long, value_name = "NAME=VALUE", help_heading = "Values")]
    var: Vec<String>,
    /// Set variables from a .tfvars or .tfvars.json file. Repeatable
    #[arg(long, value_name = "FILE", help_heading = "Values")]
    var_file: Vec<PathBuf>,
    /// Each `--var` and `--var-file`, in the order given.
    #[arg(skip)]
    pub(crate) variables: Vec<VariableArg>,
    /// Set a variable for --before alone, over any --var that serves both sides. Repeatable
    #[arg(long, value_name = "NAME=VALUE", requires = "before", help_heading = "Values")]
    before_var: Vec<String>,
    /// The same from a file. Repeatable
    #[arg(long, value_name = "FILE", requires = "before", help_heading = "Values")]
    before_var_file: Vec<PathBuf>,
    /// Each `--before-var` and `--before-var-file`, in the order given.
    #[arg(skip)]
    pub(crate) before_variables: Vec<VariableArg>,
    /// The real tools' command that this one stands for, if that is not `plan`.
    #[arg(skip)]
    pub(crate) real_command: Option<&'static str>,
    /// Set assumptions from a JSON object, or from lines of "key" = expression. Repeatable
    #[arg(long, value_name = "FILE", help_heading = "Values")]
    pub(crate) assume: Vec<PathBuf>,
    /// Give --before its own assumptions, in the same form. null keeps its stand-in. Repeatable
    #[arg(long, value_name = "FILE", requires = "before", help_heading = "Values")]
    pub(crate) before_assume: Vec<PathBuf>,
    /// Fail if the plan rests on anything that planscope had to make up
    #[arg(long, help_heading = "Values")]
    pub(crate) strict: bool,
    /// The value of terraform.workspace
    #[arg(long, value_name = "NAME", env = "TF_WORKSPACE", help_heading = "Values")]
    pub(crate) workspace: Option<String>,

    /// The tool to follow [default: as the files suggest, or else opentofu]
    #[arg(long, value_parser = flavor_parser(), ignore_case = true, help_heading = "How to plan")]
    pub(crate) flavor: Option<Flavor>,
    /// Take the types, blocks and secrets of providers from this output of `providers schema -json`
    #[arg(long, value_name = "FILE", help_heading = "How to plan")]
    pub(crate) schemas: Option<PathBuf>,
    /// Plan to destroy everything
    #[arg(long, conflicts_with_all = ["refresh_only", "replace", "invoke"], help_heading = "How to plan")]
    pub(crate) destroy: bool,
    /// Plan no change to any resource
    #[arg(long, conflicts_with = "replace", help_heading = "How to plan")]
    pub(crate) refresh_only: bool,
    /// Replace this instance even if it has not changed. Repeatable
    #[arg(long, value_name = "ADDRESS", help_heading = "How to plan")]
    pub(crate) replace: Vec<String>,
    /// Plan only this and what it depends on. Repeatable
    #[arg(long, value_name = "ADDRESS", conflicts_with = "exclude", help_heading = "How to plan")]
    pub(crate) target: Vec<String>,
    /// Leave out this and what depends on it. Repeatable
    #[arg(long, value_name = "ADDRESS", help_heading = "How to plan")]
    pub(crate) exclude: Vec<String>,
    /// Plan only to run this Terraform action
    #[arg(long, value_name = "ADDRESS", conflicts_with_all = ["target", "exclude"], help_heading = "How to plan")]
    pub(crate) invoke: Option<String>,

    #[command(flatten)]
    pub(crate) stack: StackArgs,
    #[command(flatten)]
    _ignored: IgnoredFlags,
}

#[derive(Debug, Args)]
pub(crate) struct FetchArgs {
    /// Download the remote modules that are missing. Without it, only those in the cache are used
    #[arg(long = "fetch", env = "PLANSCOPE_FETCH", value_parser = FalseyValueParser::new())]
    pub(crate) is_on: bool,
}

/// Hides the flags for templates and real plans from the help of a command that takes only folders. It still accepts
/// them, so that its error can name the right command.
fn for_folders(argument: clap::Arg) -> clap::Arg {
    match argument.get_id().as_str() {
        "dir" => argument.help("The folder of the root module, or - for standard input"),
        "source" => argument.hide(true),
        _ if argument.get_help_heading() == Some(stack::HEADING) => argument.hide(true),
        _ => argument,
    }
}

fn flavor_parser() -> impl TypedValueParser<Value = Flavor> {
    let names = [PossibleValue::new("opentofu").alias("tofu"), PossibleValue::new("terraform")];
    PossibleValuesParser::new(names)
        .map(|name| if name.eq_ignore_ascii_case("terraform") { Flavor::Terraform } else { Flavor::OpenTofu })
}

#[derive(Debug)]
pub(crate) enum VariableArg {
    Assignment(String),
    File(PathBuf),
}

// Flags of the real tools that change nothing here: planscope never asks, refreshes or locks.
#[derive(Debug, Args)]
struct IgnoredFlags {
    #[arg(long, hide = true, num_args = 0..=1, require_equals = true)]
    input: Option<Option<bool>>,
    #[arg(long, hide = true, num_args = 0..=1, require_equals = true)]
    refresh: Option<Option<bool>>,
    #[arg(long, hide = true, num_args = 0..=1, require_equals = true)]
    lock: Option<Option<bool>>,
    #[arg(long, hide = true)]
    lock_timeout: Option<String>,
    #[arg(long, hide = true)]
    parallelism: Option<u32>,
    #[arg(long, hide = true)]
    compact_warnings: bool,
    #[arg(long, hide = true)]
    concise: bool,
}

impl Cli {
    pub(crate) fn read(arguments: impl Iterator<Item = OsString>) -> Result<Self, clap::Error> {
        let matches = Self::command().try_get_matches_from(with_two_dashes(arguments))?;
        let mut cli = Self::from_arg_matches(&matches)?;
        if let Some(((name, matches), inputs)) = matches.subcommand().zip(cli.command.inputs_mut()) {
            inputs.variables = in_order(matches, "var", &inputs.var, &inputs.var_file);
            inputs.before_variables =
                in_order(matches, "before_var", &inputs.before_var, &inputs.before_var_file);
            inputs.real_command = match name {
                "graph" => Some("graph"),
                "eval" => Some("console"),
                _ => None,
            };
        }
        if let Command::Why(args) = &mut cli.command {
            args.resolve_second_argument();
        }
        Ok(cli)
    }
}

impl WhyArgs {
    /// OTHER and DIR are both optional, so the second of two arguments may be either.
    fn resolve_second_argument(&mut self) {
        let is_path = |text: &mut String| {
            let outside_keys = text.split('[').next().unwrap_or_default();
            text == stdin::PATH || Path::new(text).exists() || outside_keys.contains(['/', '\\'])
        };
        if self.inputs.dir == Path::new(".")
            && let Some(path) = self.other.take_if(is_path)
        {
            self.inputs.dir = path.into();
        }
    }
}

impl PlanArgs {
    pub(crate) fn format(&self) -> PlanFormat {
        if self.json { PlanFormat::Jsonl } else { self.format }
    }
}

impl Command {
    pub(crate) fn prints_log(&self) -> bool {
        matches!(self, Self::Plan(args) if args.format() == PlanFormat::Jsonl)
            || matches!(self, Self::Show(args) if args.format() == PlanFormat::Jsonl)
    }

    fn inputs_mut(&mut self) -> Option<&mut Inputs> {
        match self {
            Self::Why(args) => Some(&mut args.inputs),
            Self::Eval(args) => Some(&mut args.inputs),
            Self::Plan(args) => Some(&mut args.inputs),
            Self::Graph(args) => Some(&mut args.inputs),
            Self::Link(args) => Some(&mut args.inputs),
            Self::Measure(args) => Some(&mut args.inputs),
            Self::Changeset(_) | Self::Show(_) | Self::Completions { .. } => None,
        }
    }
}

impl Inputs {
    pub(crate) fn has_terraform_flags(&self) -> bool {
        let has_addresses = [&self.replace, &self.target, &self.exclude].iter().any(|list| !list.is_empty());
        let has_mode = self.destroy || self.refresh_only || self.invoke.is_some() || self.flavor.is_some();
        let has_variables = !self.variables.is_empty() || !self.before_variables.is_empty();
        has_addresses || has_mode || has_variables || self.state.is_some() || self.schemas.is_some()
    }
}

/// The values of the argument `id` and of its twin for files, in the order of the command line.
fn in_order(matches: &ArgMatches, id: &str, assignments: &[String], files: &[PathBuf]) -> Vec<VariableArg> {
    let places = |id: &str| matches.indices_of(id).into_iter().flatten();
    let assignments = places(id).zip(assignments.iter().cloned().map(VariableArg::Assignment));
    let files = places(&format!("{id}_file")).zip(files.iter().cloned().map(VariableArg::File));
    assignments.merge_by(files, |one, other| one.0 < other.0).map(|(_, variable)| variable).collect()
}

/// Spells `-flag` as `--flag`. The only short flags are `-h` and `-V`, which are never combined.
fn with_two_dashes(arguments: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    let mut flags_ended = false;
    arguments.map(move |argument| {
        flags_ended |= argument == "--";
        match argument.as_encoded_bytes() {
            [b'-', b'a'..=b'z', _, ..] if !flags_ended => {
                OsString::from_iter([OsString::from("-"), argument])
            }
            _ => argument,
        }
    })
}
