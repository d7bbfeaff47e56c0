//! The masked diffs of a resource change and of an output change.

use planscope_secrets::NameContext;

use super::{Action, Change, OutputChange};
use crate::diff::compare::{self, ReplacePaths, Syntax};
use crate::diff::{mask, present};
use crate::{Diff, DiffAction, DiffEntry, DiffShape, Masked, Sensitivity};

impl Change {
    /// Each attribute and type of nested block that is set on either side, in the order of the names.
    pub fn diff(&self) -> Vec<DiffEntry> {
        let mut entries = self.unmasked_diff();
        // Only a provider's schema marks sensitive attributes. CloudFormation's schemas do not.
        let has_schema = self.has_schema && !self.address.is_stack_resource();
        mask::entries(&mut entries, NameContext::of_type(self.address.type_name()), has_schema);
        entries
    }

    fn unmasked_diff(&self) -> Vec<DiffEntry> {
        if let Some(stated) = &self.stated_diff {
            return stated.to_vec();
        }
        let after = if self.action == Action::Forget { &self.before } else { &self.after };
        let flags = ReplacePaths::new(&self.replace_paths, &self.may_replace);
        let entries = |keeps_blanks| {
            let layout = Syntax::Body { block_names: Some(&self.block_names), keeps_blanks };
            compare::entries(present(&self.before), present(after), layout, &flags)
        };
        // To CloudFormation, "" is a value like any other.
        if self.address.is_stack_resource() {
            return entries(true);
        }
        // Older providers mix up null and "", so that difference shows only when it is the only one.
        let usual = entries(false);
        let explains_nothing = usual.iter().all(|entry| entry.diff.action == DiffAction::Unchanged);
        if self.action == Action::Update && explains_nothing { entries(true) } else { usual }
    }
}

impl OutputChange {
    pub fn diff(&self) -> Diff {
        let mut diff = self.unmasked_diff();
        mask::value(&mut diff, NameContext::of_address(&self.qualified_name()), false);
        diff
    }

    fn unmasked_diff(&self) -> Diff {
        if let Some(stated) = &self.stated_diff {
            return stated.clone();
        }
        let before = (self.action != Action::Create).then_some(&self.before);
        let after = (self.action != Action::Delete).then_some(&self.after);
        let mut diff = compare::values(before, after, Syntax::Value, &ReplacePaths::default());
        if self.sensitive && !matches!(diff.shape, DiffShape::Masked(_)) {
            let value_changes = diff.action == DiffAction::Updated;
            diff.shape = DiffShape::Masked(Masked { sensitivity: Sensitivity::Kept, value_changes });
        }
        if self.action == Action::Update {
            diff.action = DiffAction::Updated;
        }
        diff
    }
}
