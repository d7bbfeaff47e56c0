//! Diagnostics for people, on standard error.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use planscope_explain::Move;
use planscope_export::{Excerpts, printable, write_plan_log};
use planscope_plan::Plan;
use planscope_syntax::{Diagnostic, FileId, Source, Span};
use planscope_vocabulary::first_of;

use crate::commands;
use crate::failure::Failure;

const MOST_NAMES: usize = 8;

/// One fault in a counted block repeats for each instance, and would bury the rest.
const MOST_OF_A_KIND: usize = 3;

/// Prints a plan's warnings and then its errors, which so stay in sight.
///
/// `locate` gives the path by which the user would open a source.
pub(crate) fn print_diagnostics(plan: &Plan, locate: impl Fn(&Source) -> String) {
    let excerpts = Excerpts::new(plan);
    let mut diagnostics: Vec<&Diagnostic> = excerpts.diagnostics().iter().collect();
    diagnostics.sort_by_key(|diagnostic| (diagnostic.is_error(), diagnostic.span));
    for kind in diagnostics.chunk_by(|a, b| a.span.is_some() && (a.span, &a.summary) == (b.span, &b.summary))
    {
        for (index, diagnostic) in kind.iter().enumerate().take(MOST_OF_A_KIND) {
            let snippets = files_of(diagnostic).into_iter().filter_map(|file| {
                let snippet = Snippet::source(excerpts.text(file)?);
                Some(annotated(
                    snippet.path(printable(&locate(plan.sources.get(file)?)).into_owned()),
                    file,
                    diagnostic,
                ))
            });
            let mut group = describe(diagnostic, snippets);
            if index + 1 == MOST_OF_A_KIND && kind.len() > MOST_OF_A_KIND {
                let more = format!("The same holds for {} more.", kind.len() - MOST_OF_A_KIND);
                group = group.element(Level::NOTE.message(more));
            }
            print(group);
        }
    }
}

/// Prints why a command stopped. A reader of the log gets it as a message of the log.
pub(crate) fn print_failure(Failure(diagnostic): &Failure, in_log: bool) {
    let plan = Plan { diagnostics: vec![(**diagnostic).clone()], ..Plan::default() };
    if !in_log || commands::print(|out| write_plan_log(&plan, out)).is_err() {
        print_diagnostic(diagnostic);
    }
}

/// Names what a graph or an answer cannot see and what it rests on, which it has no room for itself.
pub(crate) fn print_assumed(plan: &Plan) {
    let unseen: Vec<&str> = plan.blind_spots.iter().map(|spot| spot.address.as_str()).collect();
    if !unseen.is_empty() {
        print_note(&format!("Not seen: what happens in {}.", listed(plan, &unseen)));
    }
    for caveat in plan.imported().into_iter().flat_map(|imported| &imported.caveats) {
        print_note(caveat.sentence.as_str());
    }
    // Only the first few are named, so those that a change rests on go first.
    let mut made_up: Vec<_> = plan.assumptions.iter().zip(plan.assumptions_behind_changes()).collect();
    made_up.sort_by_key(|(_, is_behind_change)| !is_behind_change);
    let keys: Vec<&str> =
        made_up.iter().filter(|(it, _)| !it.set_by_user).map(|(it, _)| it.key.as_str()).collect();
    if !keys.is_empty() {
        print_note(&format!("This rests on assumptions about {}.", listed(plan, &keys)));
    }
}

/// Points at the destroys that a `moved` block would avoid.
pub(crate) fn print_likely_moves(plan: &Plan, moves: &[Move]) {
    let addresses: Vec<&str> = moves.iter().filter_map(|it| Some(it.pairs.first()?.0.as_str())).collect();
    if !addresses.is_empty() {
        print_note(&format!(
            "Some of what is destroyed seems only to have a new address. For `moved` blocks that keep it, ask \
             `planscope why` about {}.",
            listed(plan, &addresses)
        ));
    }
}

/// The first names of many, and how many more there are.
fn listed(plan: &Plan, names: &[&str]) -> String {
    plan.key_aliases().apply(&first_of(names, MOST_NAMES)).into_owned()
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
    Group::with_title(level.primary_title(printable(&diagnostic.summary)))
        .elements(snippets)
        .elements(
            diagnostic
                .address
                .as_ref()
                .map(|address| Level::NOTE.with_name("in").message(printable(address))),
        )
        .elements(detail.map(|detail| Level::NOTE.no_name().message(printable(detail))))
        .elements(diagnostic.hint.as_ref().map(|hint| Level::HELP.message(printable(hint))))
}

fn files_of(diagnostic: &Diagnostic) -> Vec<FileId> {
    let mut files = Vec::new();
    for span in diagnostic.span.iter().chain(diagnostic.labels.iter().map(|label| &label.span)) {
        if !files.contains(&span.file) {
            files.push(span.file);
        }
    }
    files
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
