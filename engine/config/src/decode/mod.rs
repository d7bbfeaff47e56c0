//! Decodes the blocks of one folder into a [`Module`].

mod action;
mod call;
pub(crate) mod content;
mod lifecycle;
mod provider;
mod provisioner;
mod refactoring;
mod references;
mod resource;
mod settings;
mod values;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt::Display;

use ecow::{EcoString, eco_format};
use planscope_address::ResourceMode;
use planscope_eval::Flavor;
use planscope_syntax::hcl::{Block, Body};
use planscope_syntax::{Diagnostic, Span};

use crate::Module;
use crate::rule::FlavorRule;

/// The kinds of top-level block, each with the names of its labels.
pub(crate) const TOP_LEVEL: &[(&str, &[&str])] = &[
    ("action", &["type", "name"]),
    ("check", &["name"]),
    ("data", &["type", "name"]),
    ("ephemeral", &["type", "name"]),
    ("import", &[]),
    ("language", &[]),
    ("locals", &[]),
    ("module", &["name"]),
    ("moved", &[]),
    ("output", &["name"]),
    ("provider", &["name"]),
    ("removed", &[]),
    ("resource", &["type", "name"]),
    ("terraform", &[]),
    ("variable", &["name"]),
];

/// Decodes the files of a module. Its override files must be merged in already.
pub(crate) fn module(files: &[Body], flavor: Flavor) -> (Module, Vec<Diagnostic>) {
    let mut decoder = Decoder { flavor, module: Module::default(), diagnostics: Vec::new() };
    for attribute in files.iter().flat_map(|file| &file.attributes) {
        let detail = eco_format!("\"{}\" stands outside any block.", attribute.name.text);
        let error = Diagnostic::error("Unsupported argument", detail).at(attribute.name.span);
        decoder.report(error.with_hint("Put it in a block. Values for variables go in terraform.tfvars."));
    }
    let blocks: Vec<&Block> =
        files.iter().flat_map(|file| &file.blocks).filter(|block| decoder.admit(block)).collect();
    // The `terraform` blocks come first, because other blocks need `required_providers` to resolve provider names.
    decoder.settings(blocks.iter().copied().filter(|block| block.kind.text == "terraform"));
    blocks.into_iter().for_each(|block| decoder.declaration(block));
    decoder.check_triggered_actions();
    (decoder.module, decoder.diagnostics)
}

struct Decoder {
    flavor: Flavor,
    module: Module,
    diagnostics: Vec<Diagnostic>,
}

impl Decoder {
    /// Whether a top-level block has a known kind and the right number of labels.
    fn admit(&mut self, block: &Block) -> bool {
        let kind = block.kind.text.as_str();
        if let Some((_, labels)) = TOP_LEVEL.iter().find(|(known, _)| *known == kind) {
            return self.has_labels(block, labels);
        }
        let detail = eco_format!("A file cannot hold a \"{kind}\" block.");
        let error = Diagnostic::error("Unsupported block type", detail).at(block.kind.span);
        self.report(match kind {
            "required_providers" | "backend" | "cloud" => error.with_hint("Put it inside a terraform block."),
            _ => error.suggesting(kind, TOP_LEVEL.iter().map(|(known, _)| *known)),
        });
        false
    }

    fn declaration(&mut self, block: &Block) {
        match block.kind.text.as_str() {
            "resource" => self.resource(block, ResourceMode::Managed, None),
            "data" => self.resource(block, ResourceMode::Data, None),
            "ephemeral" => self.resource(block, ResourceMode::Ephemeral, None),
            "variable" => self.variable(block),
            "locals" => self.locals(block),
            "output" => self.output(block),
            "module" => self.call(block),
            "provider" => self.provider(block),
            "check" => self.check(block),
            "moved" => self.moved(block),
            "import" => self.import(block),
            "removed" => self.removed(block),
            "action" if self.allows(FlavorRule::Actions, &block.kind) => self.action(block),
            "language" if self.allows(FlavorRule::LanguageBlock, &block.kind) => self.language(block),
            _ => {}
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    fn error(&mut self, span: Span, summary: impl Into<EcoString>, detail: impl Into<EcoString>) {
        self.report(Diagnostic::error(summary, detail).at(span));
    }

    fn ok<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.report(error)).ok()
    }

    /// Adds a declaration to the map that `select` picks, or reports it if its name is taken.
    fn declare<K: Ord + Display, V>(
        &mut self,
        what: &str,
        select: fn(&mut Module) -> &mut BTreeMap<K, V>,
        header: fn(&V) -> Span,
        (key, declaration): (K, V),
    ) {
        match select(&mut self.module).entry(key) {
            Entry::Vacant(place) => {
                place.insert(declaration);
            }
            Entry::Occupied(first) => {
                let detail = eco_format!("This module already declares \"{}\".", first.key());
                let error =
                    Diagnostic::error(eco_format!("Duplicate {what}"), detail).at(header(&declaration));
                let error = error.with_label(header(first.get()), "first declared here");
                self.report(error.with_hint("Rename or remove one of the two."));
            }
        }
    }
}
