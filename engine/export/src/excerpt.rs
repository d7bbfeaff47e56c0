//! Source text and messages that are safe to show in a diagnostic.

use std::collections::{BTreeMap, BTreeSet};

use planscope_plan::{ImportFormat, Plan, SourceScan};
use planscope_secrets::InputRole;
use planscope_syntax::{Diagnostic, FileId, Source, Span, hcl};

/// The files that a plan's diagnostics point into, with each possible secret starred out.
///
/// An error often means that a value never got its sensitive mark, so this goes by the text alone.
/// Every byte keeps its offset.
#[derive(Default)]
pub struct Excerpts {
    files: BTreeMap<FileId, Excerpt>,
    diagnostics: Vec<Diagnostic>,
}

struct Excerpt {
    text: String,
    /// The span and the header of each top-level block.
    blocks: Vec<(Span, Span)>,
}

impl Excerpts {
    pub fn new(plan: &Plan) -> Self {
        let mut excerpts = Self::with_keys(plan);
        for it in excerpts.diagnostics.iter_mut().filter(|_| !plan.key_aliases().is_empty()) {
            it.reword(|text| plan.key_aliases().apply(text).as_ref().into());
        }
        excerpts
    }

    fn with_keys(plan: &Plan) -> Self {
        let spans = plan.diagnostics.iter().flat_map(|diagnostic| {
            diagnostic.span.into_iter().chain(diagnostic.labels.iter().map(|label| label.span))
        });
        let mut cited: BTreeSet<FileId> = spans.map(|span| span.file).collect();
        cited.retain(|&file| !holds_values(plan, file));
        if cited.is_empty() {
            return Self { diagnostics: plan.diagnostics.clone(), ..Self::default() };
        }
        let SourceScan { scan, positions } = plan.scan_sources(&plan.marked_keys());
        let excerpt = |file: FileId| {
            let text = scan.starred(*positions.get(&file)?);
            Some((file, Excerpt { text, blocks: blocks(file, plan.sources.get(file)?) }))
        };
        let mut excerpts = Self { files: cited.into_iter().filter_map(excerpt).collect(), ..Self::default() };

        let mut texts: Vec<(String, &str)> = Vec::new();
        for diagnostic in &plan.diagnostics {
            let hidden = diagnostic.span.map_or("", |span| excerpts.hidden_text(plan, span));
            let messages = [&diagnostic.summary, &diagnostic.detail].into_iter().chain(&diagnostic.hint);
            texts.extend(messages.map(|message| (message.to_string(), hidden)));
        }
        scan.mask_messages(&mut texts);
        excerpts.diagnostics = plan.diagnostics.clone();
        let messages = excerpts
            .diagnostics
            .iter_mut()
            .flat_map(|it| [&mut it.summary, &mut it.detail].into_iter().chain(&mut it.hint));
        messages.zip(texts).for_each(|(message, (masked, _))| *message = masked.into());
        excerpts
    }

    /// The plan's diagnostics, with any text that an excerpt hides also masked in their messages.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    pub fn text(&self, file: FileId) -> Option<&str> {
        self.files.get(&file).map(|excerpt| &*excerpt.text)
    }

    /// The header of the top-level block around `span`, such as `resource "a" "b"`.
    pub(crate) fn enclosing_block(&self, span: Span) -> Option<&str> {
        let excerpt = self.files.get(&span.file)?;
        let started = excerpt.blocks.partition_point(|(whole, _)| whole.start <= span.start);
        let (_, header) = excerpt.blocks[..started].last().filter(|(whole, _)| whole.contains(span))?;
        excerpt.text.get(header.range())
    }

    /// The original text that the excerpt hides at `span`, from the first star to the last.
    fn hidden_text<'a>(&self, plan: &'a Plan, span: Span) -> &'a str {
        let shown = self.text(span.file).and_then(|text| text.get(span.range())).unwrap_or_default();
        let written = plan.sources.text(span);
        let stars = shown.find('*').zip(shown.rfind('*')).filter(|_| shown != written);
        stars.and_then(|(first, last)| written.get(first..=last)).unwrap_or_default()
    }
}

/// Whether the file is plan JSON or a state. Those hold secrets in the clear, often all on one line, so they are
/// never quoted.
fn holds_values(plan: &Plan, file: FileId) -> bool {
    let is_json = |format| matches!(format, ImportFormat::PlanJson | ImportFormat::State);
    plan.imported().is_some_and(|imported| imported.file == file && is_json(imported.format))
}

fn blocks(file: FileId, source: &Source) -> Vec<(Span, Span)> {
    let is_hcl = InputRole::of_path(&source.path) == InputRole::Configuration
        && !planscope_workspace::kind::is_json(&source.path.to_lowercase());
    let body = is_hcl.then(|| hcl::parse_body(source.text(), file).0);
    body.iter().flat_map(|body| &body.blocks).map(|block| (block.span, block.header)).collect()
}
