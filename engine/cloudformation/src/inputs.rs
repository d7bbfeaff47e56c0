//! The inputs of a change set.

use std::collections::{BTreeMap, BTreeSet};

use planscope_workspace::{File, Files};

use crate::Schemas;

/// Everything that a change set is computed from.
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
    pub template: &'a File,
    pub parameter_file: Option<&'a File>,
    /// Parameter values by name, which override those in the file.
    pub parameters: &'a BTreeMap<String, String>,
    /// The template's folder, for the local paths that it names. Files are compared only if both sides have a
    /// folder.
    pub files: Option<&'a dyn Files>,
}

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// `None` assumes `us-east-1`. The account and the stack's name have stand-ins too.
    pub region: Option<String>,
    pub account: Option<String>,
    pub stack_name: Option<String>,
    /// Computes the change set as AWS does with `IncludePropertyValues`.
    pub property_values: bool,
    /// Uses a stand-in for a parameter that has no value, where AWS would report an error.
    pub assume_parameters: bool,
    /// The user's values for assumptions, by key, each as JSON or plain text.
    pub assumed: BTreeMap<String, String>,
    /// Overrides `assumed` for Before: with a value of its own, or with `None` for the stand-in.
    pub before_assumed: BTreeMap<String, Option<String>>,
    /// Local paths, as the template names them, that are known to differ although their files are not here.
    pub edited_files: BTreeSet<String>,
    /// The parameters whose values the sender of a link left out. Their defaults are not used.
    pub withheld: BTreeSet<String>,
    /// Reports an error for each assumption that the user has not set.
    pub strict: bool,
}
