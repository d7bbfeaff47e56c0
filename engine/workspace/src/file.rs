use serde::{Deserialize, Serialize};

use crate::kind::{self, FileKind};
use crate::template::looks_like_template;
use crate::text::without_byte_order_mark;

/// Links, drafts and workspace files store these field names.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct File {
    /// Relative to the root module, with forward slashes: `modules/net/main.tf`.
    pub path: String,
    pub text: String,
}

impl File {
    /// The name to give a state file on the Before side.
    pub const STATE_PATH: &str = kind::STATE_FILE;

    /// Where the files of remote modules go: `attached/NAME/`, or `attached/OUTER.INNER/`.
    pub const ATTACHED: &str = "attached/";

    /// Drops a byte-order mark from the start of `text`.
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        let mut text = text.into();
        text.drain(..text.len() - without_byte_order_mark(&text).len());
        Self { path: path.into(), text }
    }

    /// A file named `STEM.json` or `STEM.yaml`, after the syntax of `text`.
    pub fn data(stem: &str, text: &str) -> Self {
        let is_json = text.trim_start().starts_with(['{', '[']);
        Self::new(format!("{stem}.{}", if is_json { "json" } else { "yaml" }), text)
    }

    pub fn kind(&self) -> FileKind {
        FileKind::of(&self.path)
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub fn is_configuration(&self) -> bool {
        self.kind() == FileKind::Configuration
    }

    pub fn is_variable_file(&self) -> bool {
        self.kind() == FileKind::Variables
    }

    pub fn is_state(&self) -> bool {
        FileKind::of_any_case(&self.path) == FileKind::State
    }

    /// Whether this is a CloudFormation template. A file named `template.yaml` stays one while it is half written.
    pub fn is_template(&self) -> bool {
        let is_named =
            kind::has_template_name(&self.path.to_ascii_lowercase()) && kind::is_json_or_yaml(&self.path);
        (is_named && !self.is_blank()) || looks_like_template(&self.text)
    }

    /// Whether this could hold the parameter values of a template beside it.
    pub fn is_parameter_file(&self) -> bool {
        kind::is_json_or_yaml(&self.path) && !self.is_blank() && !self.is_template()
    }

    /// The folder for the files of a remote module, from the names of the calls that lead to it, outermost first.
    pub fn folder_for_module<'a>(calls: impl IntoIterator<Item = &'a str>) -> String {
        format!("{}{}", Self::ATTACHED, Vec::from_iter(calls).join("."))
    }

    /// The folder of the remote module that this file belongs to, such as `attached/vpc`.
    pub fn attached_folder(&self) -> Option<&str> {
        let (name, _) = self.path.strip_prefix(Self::ATTACHED)?.split_once('/')?;
        self.path.get(..Self::ATTACHED.len() + name.len())
    }
}
