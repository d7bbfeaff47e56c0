//! Warns of each target or exclusion that matches nothing, since such a plan can look like "No changes".

use std::collections::BTreeSet;

use planscope_address::{AbsInstance, Target};
use planscope_config::{Callee, Configuration};
use planscope_syntax::Diagnostic;

use super::Walk;
use crate::declarations::DeclarationId;
use crate::filter::Filter;

impl Walk<'_> {
    pub(super) fn check_targets(&mut self) {
        // After an error, the instances of a block may never have been worked out.
        if self.failed.contains(&true) {
            return;
        }
        let filter = &self.context.request.filter;
        let (summary, outcome) = match filter {
            Filter::Everything => return,
            Filter::Only(_) => ("Target matches nothing", "it adds nothing to the plan"),
            Filter::Except(_) => ("Exclusion matches nothing", "it leaves nothing out"),
        };
        let unmatched: Vec<&Target> =
            filter.named().iter().filter(|target| !self.may_match(target)).collect();
        self.results.unmatched_targets =
            unmatched.iter().map(|target| ecow::eco_format!("{target}")).collect();
        let warning = |target: &Target| {
            let known = self.known_addresses();
            Diagnostic::warning(summary, format!("No resource instance is at {target}, so {outcome}."))
                .with_hint("Write the address as a plan shows it, with its module and the module's key.")
                .suggesting(&target.to_string(), known.iter().map(String::as_str))
        };
        let warnings: Vec<Diagnostic> = unmatched.into_iter().map(warning).collect();
        self.results.diagnostics.extend(warnings);
    }

    /// The existing and configured instances that the walk has met.
    fn instances_met(&self) -> impl Iterator<Item = &AbsInstance> {
        let planned = self.changes.all.iter().map(|planned| &planned.address);
        planned.chain(self.reads.iter().map(|(address, _)| address)).chain(&self.skipped)
    }

    fn may_match(&self, target: &Target) -> bool {
        // A block that took no part has no instances to compare with.
        let is_unexpanded = |id: DeclarationId| {
            !self.results.selected[id.index()]
                && self.declarations.block_address(id).is_some_and(|block| target.touches(&block))
        };
        self.instances_met().any(|instance| target.contains(instance))
            || self.declarations.resources().any(|(id, _)| is_unexpanded(id))
            || reaches_closed_module(self.declarations.configuration, target)
    }

    /// The addresses that the user may have meant.
    fn known_addresses(&self) -> BTreeSet<String> {
        let blocks = self.declarations.resources().map(|(id, _)| self.declarations[id].address.to_string());
        let modules =
            self.declarations.configuration.modules.iter().skip(1).map(|node| node.path.to_string());
        self.instances_met().map(ToString::to_string).chain(blocks).chain(modules).collect()
    }
}

/// Whether the target lies in a module whose files are absent, or contains such a module.
fn reaches_closed_module(configuration: &Configuration, target: &Target) -> bool {
    configuration.modules.iter().any(|node| {
        let closed = node.callees.iter().filter(|(_, callee)| !matches!(callee, Callee::Loaded(_)));
        closed
            .map(|(name, _)| node.path.child(name.clone()))
            .any(|closed| crate::filter::reaches(target, &closed))
    })
}
