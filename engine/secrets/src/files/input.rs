//! The inputs of a scan, and their parsed forms.

use std::collections::BTreeSet;

use ecow::EcoString;
use planscope_syntax::hcl::{self, Body, Expr, ExprKind};
use planscope_syntax::json::{self, Node};
use planscope_syntax::{FileId, Span, yaml};
use planscope_workspace::{FileKind, kind};

use super::{PlannedSecret, tree};
use crate::rules::is_typo;

/// A text to scan: a file, or the value of an option such as `-var`.
#[derive(Clone, Copy)]
pub struct ScanInput<'a> {
    /// A file's path relative to the root module, a variable's name, or an assumption's key.
    pub name: &'a str,
    pub content: &'a str,
    pub role: InputRole,
    /// Whether a link leaves this input out. Its values must then be hidden in the link's state file too.
    pub is_withheld: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InputRole {
    Configuration,
    VariableFile,
    /// A CloudFormation template, or its parameter file.
    Template,
    /// Output of a real tool: a state, a plan or a log.
    Record,
    /// Any other file.
    Other,
    /// The value of one variable or parameter, written as for `-var`.
    Variable,
    /// An expression that the user gave in place of an assumed value.
    Assumption,
}

impl ScanInput<'_> {
    /// Parses the file as CSV if its name ends in `.csv`, and otherwise as JSON or YAML.
    pub(super) fn document(self) -> Option<Node> {
        if self.is_table() { tree::table(self.content) } else { document(self.content) }
    }

    fn is_table(self) -> bool {
        self.name.to_ascii_lowercase().ends_with(".csv")
    }

    /// The names to which a variable file or a parameter file gives values.
    pub fn assigned_names(self) -> Vec<EcoString> {
        match Parsed::new(self).syntax {
            Syntax::Code(body) => body.attributes.iter().map(|it| it.name.text.clone()).collect(),
            Syntax::Data(root) if self.role == InputRole::Template => {
                let root = root.get("Parameters").unwrap_or(&root);
                let named = tree::items(root).iter().map(|it| it.get("ParameterKey").unwrap_or(it));
                let listed = named.filter_map(|it| tree::scalar(it)?.split('=').next());
                listed.chain(tree::entries(root).map(|(name, _)| name)).map(EcoString::from).collect()
            }
            Syntax::Data(_) | Syntax::Value(_) | Syntax::Text => Vec::new(),
        }
    }

    /// The text of a variable file without its assignments to `names`. `None` if it has none of them or does not
    /// parse.
    pub fn without_assignments(self, names: &BTreeSet<String>) -> Option<String> {
        let Parsed { syntax: Syntax::Code(body), is_broken: false, .. } = Parsed::new(self) else {
            return None;
        };
        let (dropped, kept): (Vec<_>, Vec<_>) =
            body.attributes.iter().partition(|it| names.contains(it.name.text.as_str()));
        dropped.first()?;
        let written = |it: &hcl::Attribute| self.content.get(it.span.range()).unwrap_or_default();
        if kind::is_json(self.name) {
            let members: Vec<String> = kept.iter().map(|it| format!("\n  {}", written(it))).collect();
            return Some(format!("{{{}\n}}\n", members.join(",")));
        }
        let (mut text, mut done) = (String::new(), 0);
        for given in dropped {
            text += self.content.get(done..given.span.range().start)?;
            text += &format!("/* {} is overridden by a value that the link leaves out. */", given.name.text);
            // The line breaks stay, so that later lines keep their numbers.
            text.extend(written(given).matches('\n'));
            done = given.span.range().end;
        }
        Some(text + self.content.get(done..)?)
    }
}

impl InputRole {
    /// The role that a file's name implies.
    pub fn of_path(path: &str) -> Self {
        let path = path.to_ascii_lowercase();
        // The added dot makes a file that is named just `tfvars` count too.
        match FileKind::of(&format!(".{}", path.strip_suffix(".json").unwrap_or(&path))) {
            FileKind::Configuration => Self::Configuration,
            FileKind::Variables => Self::VariableFile,
            FileKind::State => Self::Record,
            FileKind::Other => Self::Other,
        }
    }
}

/// What the providers and the plan add to a scan, beyond the texts themselves.
pub struct ScanFacts<'a> {
    pub schemas: &'a dyn SecretSchemas,
    /// The calls that read files. A path may be computed, so only planning can tell which file a call reads.
    pub calls: &'a [FileCall],
    pub marked: &'a [PlannedSecret],
    /// The instance keys that the plan's addresses show. They count as names, even where they also go into a
    /// secret.
    pub instance_keys: &'a [EcoString],
}

/// A function call or data block that reads a file. `caller` and `file` are indexes of inputs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileCall {
    pub caller: usize,
    /// The offset in `caller` at which the call starts.
    pub offset: usize,
    pub file: usize,
}

pub trait SecretSchemas {
    /// The path to each attribute that the provider keeps secret, or `None` if the schema is not known. For a
    /// `provider` block, `type_name` is the provider's name.
    fn secret_paths(&self, kind: BlockKind, type_name: &str) -> Option<Vec<Vec<EcoString>>>;
}

/// Knows no schema. It serves plans that have no providers.
pub struct NoSchemas;

impl SecretSchemas for NoSchemas {
    fn secret_paths(&self, _: BlockKind, _: &str) -> Option<Vec<Vec<EcoString>>> {
        None
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum BlockKind {
    Resource,
    Data,
    Ephemeral,
    Provider,
}

impl BlockKind {
    /// The kind that a block's keyword names, or the `mode` field in a state or plan.
    pub(super) fn of_mode(word: &str) -> Option<Self> {
        match word {
            "resource" | "managed" => Some(Self::Resource),
            "data" => Some(Self::Data),
            "ephemeral" => Some(Self::Ephemeral),
            "provider" => Some(Self::Provider),
            _ => None,
        }
    }
}

pub(super) struct Parsed<'a> {
    pub(super) input: ScanInput<'a>,
    pub(super) syntax: Syntax,
    /// Whether the input has a syntax error. `syntax` then holds what could be recovered.
    pub(super) is_broken: bool,
}

pub(super) enum Syntax {
    /// A configuration or a variable file, in HCL or JSON.
    Code(Body),
    Data(Node),
    Value(Expr),
    Text,
}

impl<'a> Parsed<'a> {
    pub(super) fn new(input: ScanInput<'a>) -> Self {
        let ScanInput { name, content, role, .. } = input;
        let is_json = content.trim_start().starts_with(['{', '[']);
        let syntax = match role {
            InputRole::Configuration | InputRole::VariableFile if !is_json => {
                let (body, errors) = hcl::parse_body(content, FileId::NONE);
                let is_broken = errors.iter().any(|it| it.is_error()) || is_misshapen(&body, role);
                return Self { input, syntax: Syntax::Code(body), is_broken };
            }
            InputRole::Configuration => document(content).map(|root| Syntax::Code(tree::blocks_of(&root))),
            InputRole::VariableFile => {
                document(content).map(|root| Syntax::Code(tree::arguments_of(&root, false)))
            }
            InputRole::Template => document(content).map(Syntax::Data),
            InputRole::Record | InputRole::Other if is_json || kind::is_yaml(name) || input.is_table() => {
                Some(input.document().map_or(Syntax::Text, Syntax::Data))
            }
            InputRole::Record | InputRole::Other => Some(Syntax::Text),
            InputRole::Variable | InputRole::Assumption => Some(Syntax::Value(value(input))),
        };
        Self { input, is_broken: syntax.is_none(), syntax: syntax.unwrap_or(Syntax::Text) }
    }
}

/// Whether the file parses but has a typo that changes its meaning, such as `sensitve = true`.
fn is_misshapen(body: &Body, role: InputRole) -> bool {
    const KINDS: [&str; 7] = ["variable", "output", "locals", "module", "resource", "provider", "data"];
    // In a variable file, a reference is text that lacks its quotes, and a block is an object that lacks its `=`.
    let lacks_quotes = |given: &hcl::Attribute| !given.expr.references().is_empty();
    let is_stray = |block: &hcl::Block| {
        let Body { attributes, blocks, .. } = &block.body;
        let known = match block.kind.text.as_str() {
            "variable" => "type default description sensitive nullable ephemeral const deprecated validation",
            "output" => "value type description sensitive ephemeral deprecated depends_on precondition",
            "locals" | "module" => {
                return blocks.iter().any(|it| !matches!(it.kind.text.as_str(), "lifecycle" | "_"));
            }
            kind => return KINDS.iter().any(|it| is_typo(kind, it)),
        };
        let mut names = attributes.iter().map(|it| &it.name).chain(blocks.iter().map(|it| &it.kind));
        names.any(|name| !known.split(' ').any(|it| it == name.text))
            || block.body.blocks_of("default").next().is_some()
    };
    match role {
        InputRole::VariableFile => !body.blocks.is_empty() || body.attributes.iter().any(lacks_quotes),
        _ => body.blocks.iter().any(is_stray),
    }
}

/// Parses the text as JSON if it starts with a bracket, and otherwise as YAML.
pub(super) fn document(text: &str) -> Option<Node> {
    match text.trim_start().starts_with(['{', '[']) {
        true => json::parse(text, FileId::NONE).ok(),
        false => yaml::parse(text, FileId::NONE, &yaml::intrinsic_key).ok(),
    }
}

/// Parses an option's value. Like `-var`, it reads a list or map as an expression and anything else as plain text.
fn value(ScanInput { content, role, .. }: ScanInput<'_>) -> Expr {
    let (expr, errors) = hcl::parse_expression(content, FileId::NONE);
    let is_expression = match expr.kind {
        ExprKind::Tuple(_) | ExprKind::Object(_) => true,
        ExprKind::Traversal(_) => false,
        _ => role == InputRole::Assumption,
    };
    let span = Span::new(FileId::NONE, 0, content.len());
    if is_expression && errors.is_empty() {
        expr
    } else {
        Expr { kind: ExprKind::String(content.into()), span }
    }
}
