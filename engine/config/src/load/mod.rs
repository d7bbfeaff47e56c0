//! From files to a [`Configuration`].

mod early;
mod folder;
mod inputs;
mod installed;
mod json;
mod overrides;
mod source;
mod tree;
mod validate;

use planscope_eval::Flavor;
use planscope_syntax::hcl::{self, Body};
use planscope_syntax::{Diagnostic, FileId, Files, Side, Sources, Span, decode_text};
use rustc_hash::FxHashSet;

pub use folder::detect_flavor;

use crate::Configuration;

#[derive(Debug, Clone, Default)]
pub struct LoadOptions {
    pub flavor: Flavor,
    /// Environment variables by their whole names. `TF_VAR_*` give values to variables, and
    /// `TF_WORKSPACE` is the `terraform.workspace` that a module's source sees.
    pub environment: Vec<(String, String)>,
    /// In the order of the command line: a later one wins.
    pub variables: Vec<VariableArgument>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum VariableArgument {
    /// `--var=NAME=TEXT`
    Value { name: String, text: String },
    /// `--var-file=PATH`
    File(String),
}

/// Reads the root module, the values of its variables, and every module that it calls.
pub fn load(
    files: &dyn Files,
    side: Side,
    sources: &mut Sources,
    options: &LoadOptions,
) -> (Configuration, Vec<Diagnostic>) {
    let mut reader = Reader::new(files, side, sources, options.flavor);
    let configuration = tree::build(&mut reader, options);
    let mut diagnostics = reader.diagnostics;
    // A folder that is called twice would show each of its mistakes twice.
    let mut seen = FxHashSet::default();
    diagnostics.retain(|diagnostic| seen.insert(diagnostic.clone()));
    (configuration, diagnostics)
}

/// Reads files into [`Sources`], and gathers what is wrong with them.
struct Reader<'a> {
    files: &'a dyn Files,
    side: Side,
    sources: &'a mut Sources,
    flavor: Flavor,
    diagnostics: Vec<Diagnostic>,
    /// How many files have had syntax errors.
    broken_files: usize,
}

impl<'a> Reader<'a> {
    fn new(files: &'a dyn Files, side: Side, sources: &'a mut Sources, flavor: Flavor) -> Self {
        Self { files, side, sources, flavor, diagnostics: Vec::new(), broken_files: 0 }
    }

    /// Parses native syntax, or JSON of the given shape if the name ends in `.json`.
    fn parse(&mut self, path: &str, shape: json::Shape) -> Option<Body> {
        let file = self.sources.add(self.side, path, decode_text(&self.files.read(path)?));
        let text = self.sources.get(file)?.text();
        let (body, errors) = if path.ends_with(".json") {
            json::parse(text, file, shape)
        } else {
            hcl::parse_body(text, file)
        };
        self.broken_files += usize::from(!errors.is_empty());
        self.diagnostics.extend(errors);
        self.diagnostics.extend(windows_heredoc(text, file));
        Some(body)
    }
}

/// The real tools keep CRLF in a heredoc, so such a file plans differently from the same one with LF.
fn windows_heredoc(text: &str, file: FileId) -> Option<Diagnostic> {
    let span = text.match_indices("\r\n").find_map(|(end, _)| {
        let opening =
            text[..end].trim_end_matches(|next: char| next.is_alphanumeric() || matches!(next, '_' | '-'));
        let start = opening.strip_suffix("<<").filter(|_| opening.len() < end)?.len();
        Some(Span::new(file, start, end))
    })?;
    let detail = "This file has Windows line ends (CRLF), and the text of its heredocs keeps them, as in the real tools.";
    let hint = "Save the file with LF line ends to get the same values as on other systems.";
    Some(Diagnostic::warning("Heredoc with Windows line ends", detail).at(span).with_hint(hint))
}
