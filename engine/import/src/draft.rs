//! A plan as a reader gathers it, and the step from there to a [`Plan`].

use std::rc::Rc;
use std::sync::Arc;

use ecow::EcoString;
use planscope_config::Configuration;
use planscope_config::address::{AbsInstance, ConfigResource};
use planscope_plan::{Action, Change, ImportFormat, Imported, Plan, SourceBlock};
use planscope_syntax::{Diagnostic, Sources, Span};
use planscope_terraform::plan_address;
use planscope_value::Value;

use crate::Input;
use crate::ordering::{self, Clues, Order};

pub(crate) struct Draft {
    /// A reader sets what its format has: the tool, mode, outputs, checks, invocations and diagnostics.
    /// One that knows the graphs sets them and the changes here too, and adds no entries.
    pub(crate) plan: Plan,
    pub(crate) imported: Imported,
    /// In any order.
    pub(crate) entries: Vec<Entry>,
    /// As much of the configuration as the file holds.
    pub(crate) outline: Option<Configuration>,
    /// Each block that an object in the file's state depends on.
    pub(crate) recorded: Vec<ConfigResource>,
}

/// A change, with what the file says of it that a [`Change`] has no room for.
pub(crate) struct Entry {
    pub(crate) address: AbsInstance,
    pub(crate) change: Change,
    /// What the old object depended on, as positions in [`Draft::recorded`], if the file says.
    pub(crate) dependencies: Option<Rc<[u32]>>,
}

impl Entry {
    /// A change with no values, reason or provider, which the file states at `span`.
    pub(crate) fn new(address: &str, action: Action, span: Span) -> Result<Self, Diagnostic> {
        let address =
            address.parse().map_err(|error: Diagnostic| Diagnostic { hint: None, ..error.at(span) })?;
        Ok(Self::at(address, action, span))
    }

    pub(crate) fn at(address: AbsInstance, action: Action, span: Span) -> Self {
        let change = Change {
            address: plan_address(&address),
            deposed: None,
            previous_address: None,
            provider: EcoString::new(),
            action,
            reason: None,
            before: Value::NULL,
            after: Value::NULL,
            replace_paths: Vec::new(),
            may_replace: Vec::new(),
            stated_diff: None,
            importing: None,
            block_names: Arc::default(),
            has_schema: true,
            is_ghost: false,
            may_change_with: None,
            block: Some(Arc::new(SourceBlock { header: span, whole: span, arguments: Vec::new() })),
            assumptions: Vec::new(),
        };
        Self { address, change, dependencies: None }
    }
}

impl Draft {
    pub(crate) fn new(format: ImportFormat, input: Input<'_>) -> Self {
        let (plan, entries, recorded) = Default::default();
        Self { plan, imported: Imported::new(format, input.file), entries, outline: None, recorded }
    }

    pub(crate) fn sort(&mut self) {
        self.entries.sort_by(|a, b| (&a.address, &a.change.deposed).cmp(&(&b.address, &b.change.deposed)));
    }

    pub(crate) fn finish(mut self, sources: Sources, order: Order<'_>) -> Plan {
        self.sort();
        let Self { mut plan, mut imported, entries, outline, recorded } = self;
        plan.sources = sources;
        if plan.plan_graph.passes().is_empty() && plan.plan_graph.node_bound() == 0 {
            ordering::draw(&mut plan, &mut imported, entries, Clues { order, outline, recorded });
        }
        // Views that have room for one caveat show the first.
        imported
            .caveats
            .sort_by_key(|caveat| (caveat.name() != "incomplete", caveat.name() != "several_plans"));
        plan.imported = Some(imported);
        plan
    }
}
