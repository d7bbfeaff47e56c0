//! Loads a [`Configuration`] from files.

mod early;
mod flavor;
mod folder;
mod inputs;
mod installed;
mod json;
mod overrides;
mod remote;
mod tree;
mod validate;

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;
use planscope_eval::Flavor;
use planscope_syntax::hcl::{self, Body};
use planscope_syntax::{
    Diagnostic, FileId, FileReads, Files, Side, Source, SourceSize, Sources, Span, check_text, decode_text,
};
use planscope_workspace::remote::ModuleCopy;
use planscope_workspace::{FileKind, kind};

pub use flavor::{FlavorClues, flavor_of_state};
pub use planscope_workspace::VariableArgument;

use crate::{Configuration, ModuleId, decode};

#[derive(Debug, Clone, Default)]
pub struct LoadOptions {
    pub flavor: Flavor,
    /// Environment variables by their whole names. `TF_VAR_*` give values to variables, and
    /// `TF_WORKSPACE` is the `terraform.workspace` that a module's source sees.
    pub environment: Vec<(String, String)>,
    /// The `--var` and `--var-file` flags in the order of the command line. A later one wins.
    pub variables: Vec<VariableArgument>,
}

/// Reads the root module, the values of its variables, and every module that it calls.
pub fn load(
    files: &dyn Files,
    side: Side,
    sources: &mut Sources,
    options: &LoadOptions,
) -> (Configuration, Vec<Diagnostic>) {
    let mut loader = Loader::new(files, side, sources, options.flavor);
    let configuration = tree::build(&mut loader, options);

    // A folder that is called twice would show each of its mistakes twice.
    (configuration, loader.diagnostics.into_iter().unique().collect())
}

impl Configuration {
    /// A copy with the `moved` blocks in `text` added to its root module. Their spans are in [`FileId::NONE`].
    pub fn with_moved_blocks(&self, text: &str) -> Self {
        let (added, _) = decode::module(&[hcl::parse_body(text, FileId::NONE).0], self.flavor);
        let mut configuration = self.clone();
        Arc::make_mut(&mut configuration.modules[ModuleId::ROOT.index()].module).moved.extend(added.moved);
        configuration
    }
}

/// Parses a file that [`load`] has read, in either syntax.
pub fn parse_source(source: &Source, file: FileId) -> Body {
    let is_module = FileKind::of(&source.path) == FileKind::Configuration;
    let shape = if is_module { json::BodyKind::File } else { json::BodyKind::Literals };
    parse_text(&source.path, source.text(), file, shape).0
}

/// Parses native syntax, or JSON of the given shape if the name ends in `.json`.
fn parse_text(path: &str, text: &str, file: FileId, shape: json::BodyKind) -> (Body, Vec<Diagnostic>) {
    if let Err(error) = check_text(text, file) {
        return (Body::empty(Span::new(file, 0, text.len())), vec![error]);
    }
    if kind::is_json(path) { json::parse(text, file, shape) } else { hcl::parse_body(text, file) }
}

/// Reads files into [`Sources`], and gathers what is wrong with them.
struct Loader<'a> {
    files: &'a dyn Files,
    /// The fetched package whose module is being read. It stands in for `files`, with its label before each path.
    package: Option<Rc<ModuleCopy>>,
    reads: FileReads,
    side: Side,
    sources: &'a mut Sources,
    flavor: Flavor,
    diagnostics: Vec<Diagnostic>,
    /// How many files have had syntax errors.
    broken_files: usize,
    size: SourceSize,
}

impl<'a> Loader<'a> {
    fn new(files: &'a dyn Files, side: Side, sources: &'a mut Sources, flavor: Flavor) -> Self {
        let (reads, size) = (FileReads::default(), SourceSize::default());
        Self {
            files,
            package: None,
            reads,
            side,
            sources,
            flavor,
            diagnostics: Vec::new(),
            broken_files: 0,
            size,
        }
    }

    fn list(&self, folder: &str) -> Option<Vec<String>> {
        match &self.package {
            Some(package) => package.fetched_files()?.list(package.inner_of_source(folder)?),
            None => self.files.list(folder),
        }
    }

    fn parse(&mut self, path: &str, shape: json::BodyKind) -> Option<Body> {
        let package = self.package.clone();
        let bytes = match &package {
            Some(package) => package.fetched_files()?.read(package.inner_of_source(path)?)?,
            None => self.files.read(path)?,
        };
        let text = decode_text(&bytes);
        if let Err(error) = self.size.admit(path, &text) {
            let file = self.sources.add(self.side, path, "");
            self.broken_files += 1;
            self.diagnostics.push(error.at(Span::new(file, 0, 0)));
            return Some(hcl::parse_body("", file).0);
        }
        let file = self.sources.add(self.side, path, text);
        let text = self.sources.get(file)?.text();
        let (body, errors) = parse_text(path, text, file, shape);
        self.broken_files += usize::from(!errors.is_empty());
        self.diagnostics.extend(errors);
        self.diagnostics.extend(windows_heredoc(text, file));
        self.diagnostics.extend(carriage_returns_alone(path, text, file));
        Some(body)
    }
}

/// Warns of a file whose lines end in CR alone. In HCL only LF ends a line, so its first comment hides all the rest.
fn carriage_returns_alone(path: &str, text: &str, file: FileId) -> Option<Diagnostic> {
    let text = text.trim_end();
    let at = text.find('\r').filter(|_| !text.contains('\n') && !kind::is_json(path))?;
    let detail = "This file's lines end in CR alone. It is read as one line, so a comment runs to its end.";
    let warning = Diagnostic::warning("Lines that end in CR", detail).at(Span::new(file, at, at + 1));
    Some(warning.with_hint("Save the file with LF line ends."))
}

/// Warns of a heredoc with CRLF. The real tools keep those line ends, so the file plans differently from the
/// same one with LF.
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
