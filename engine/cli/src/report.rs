//! Diagnostics for people, on standard error.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use itertools::Itertools;
use planscope_api::{Diagnostic, FileId, Planned, Problems, Span, printable};
use planscope_workspace::{Flavor, InputKind, Side};

use crate::failure::Failure;
use crate::output;

/// One fault in a counted block repeats for each instance, and would bury the rest.
const MAX_OF_A_KIND: usize = 3;

/// Prints a plan's warnings, and then its errors, so that the errors stay on the screen.
///
/// `locate` gives the path by which the user would open a file.
pub(crate) fn print_problems(problems: &Problems<'_>, locate: impl Fn(Side, &str) -> String) {
    let mut diagnostics: Vec<&Diagnostic> = problems.diagnostics().iter().collect();
    diagnostics.sort_by_key(|diagnostic| (diagnostic.is_error(), diagnostic.span));
    for kind in diagnostics.chunk_by(|a, b| a.span.is_some() && (a.span, &a.summary) == (b.span, &b.summary))
    {
        for (index, diagnostic) in kind.iter().enumerate().take(MAX_OF_A_KIND) {
            let snippets = files_of(diagnostic).filter_map(|file| {
                let quoted = problems.file(file)?;
                let path = printable(&locate(quoted.side, quoted.path)).into_owned();
                Some(annotated(Snippet::source(quoted.text).path(path), file, diagnostic))
            });
            let mut group = describe(diagnostic, snippets);
            if index + 1 == MAX_OF_A_KIND && kind.len() > MAX_OF_A_KIND {
                let more = format!("The same holds for {} more.", kind.len() - MAX_OF_A_KIND);
                group = group.element(Level::NOTE.message(more));
            }
            print(group);
        }
    }
}

/// Prints why a command stopped. A reader of the log gets it as a message of the log.
pub(crate) fn print_failure(Failure(diagnostic): &Failure, in_log: bool) {
    let planned = Planned::of_failure((**diagnostic).clone(), InputKind::Configuration, Flavor::default());
    if !in_log || output::print(|out| planned.write_log(out)).is_err() {
        print_diagnostic(diagnostic);
    }
}

/// Prints a diagnostic that points into no source.
pub(crate) fn print_diagnostic(diagnostic: &Diagnostic) {
    print(describe(diagnostic, std::iter::empty()));
}

pub(crate) fn print_note(note: &str) {
    print(Group::with_title(Level::NOTE.primary_title(printable(note))));
}

type Excerpt<'a> = Snippet<'a, annotate_snippets::Annotation<'a>>;

fn describe<'a>(diagnostic: &'a Diagnostic, snippets: impl Iterator<Item = Excerpt<'a>>) -> Group<'a> {
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    let detail = Some(&diagnostic.detail).filter(|detail| !detail.is_empty());
    let address = diagnostic.address.as_ref();
    Group::with_title(level.primary_title(printable(&diagnostic.summary)))
        .elements(snippets)
        .elements(address.map(|address| Level::NOTE.with_name("in").message(printable(address))))
        .elements(detail.map(|detail| Level::NOTE.no_name().message(printable(detail))))
        .elements(diagnostic.hint.as_ref().map(|hint| Level::HELP.message(printable(hint))))
}

fn files_of(diagnostic: &Diagnostic) -> impl Iterator<Item = FileId> {
    let spans = diagnostic.span.iter().chain(diagnostic.labels.iter().map(|label| &label.span));
    spans.map(|span| span.file).unique()
}

fn annotated<'a>(snippet: Excerpt<'a>, file: FileId, diagnostic: &'a Diagnostic) -> Excerpt<'a> {
    let is_labelled = |span: &Span| diagnostic.labels.iter().any(|label| label.span == *span);
    let bare = diagnostic.span.filter(|span| span.file == file && !is_labelled(span));
    let labels = diagnostic.labels.iter().filter(|label| label.span.file == file).map(|label| {
        let is_primary = Some(label.span) == diagnostic.span;
        let kind = if is_primary { AnnotationKind::Primary } else { AnnotationKind::Context };
        kind.span(label.span.range()).label(printable(&label.message))
    });
    snippet.annotations(bare.map(|span| AnnotationKind::Primary.span(span.range()))).annotations(labels)
}

fn print(group: Group<'_>) {
    // With standard error gone there is nowhere left to complain.
    let _ = writeln!(anstream::stderr(), "{}\n", Renderer::styled().render(&[group]));
}
