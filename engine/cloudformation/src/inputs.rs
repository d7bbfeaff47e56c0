use std::collections::{BTreeMap, BTreeSet};

use planscope_syntax::Files;

use crate::Schemas;

/// All that a change set is computed from.
pub struct Inputs<'a> {
    pub after: Deployment<'a>,
    /// `None` for a new stack.
    pub before: Option<Deployment<'a>>,
    pub schemas: &'a Schemas,
    pub options: &'a Options,
}

/// A template with the values of its parameters.
#[derive(Clone, Copy)]
pub struct Deployment<'a> {
    pub template: Document<'a>,
    pub parameter_file: Option<Document<'a>>,
    /// Values by name, which win over the file's.
    pub parameters: &'a BTreeMap<String, String>,
    /// The template's folder, for the local paths that it names. They are compared only if both sides have one.
    pub files: Option<&'a dyn Files>,
}

/// A file of JSON or YAML.
#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub path: &'a str,
    pub text: &'a str,
}

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// `None` is `us-east-1`, as an assumption. The account and the stack's name have stand-ins too.
    pub region: Option<String>,
    pub account: Option<String>,
    pub stack_name: Option<String>,
    /// Gives the answer that AWS gives with `IncludePropertyValues`.
    pub property_values: bool,
    /// Makes up a value for a parameter that has none, where AWS would refuse.
    pub assume_parameters: bool,
    /// The user's own values by the key of an assumption, each as JSON or plain text.
    pub assumed: BTreeMap<String, String>,
    /// What Before takes in place of those: its own value, or with `None` its stand-in.
    pub before_assumed: BTreeMap<String, Option<String>>,
    /// Local paths, as the template names them, that are known to differ although their files are not here.
    pub edited_files: BTreeSet<String>,
    /// The parameters whose values the sender of a link left out. Their defaults are not used.
    pub withheld: BTreeSet<String>,
    /// Makes every other assumption an error.
    pub strict: bool,
}
