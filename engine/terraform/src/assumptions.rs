//! The table of what was assumed. Before and After share it, so a stand-in is the same on both sides.

use std::cell::RefCell;
use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_eval::evaluate_constant;
use planscope_plan::{Assumption, AssumptionKind, Plan};
use planscope_syntax::hcl::parse_expression;
use planscope_syntax::{Diagnostic, FileId, Span};
use planscope_value::{AssumptionId, Marks, Value};
use rustc_hash::FxHashMap;

#[derive(Clone)]
pub(crate) struct Assumptions {
    /// The user's own values by key.
    given: BTreeMap<EcoString, Value>,
    // Expressions add entries while they are being evaluated, through a shared scope.
    table: RefCell<Table>,
}

#[derive(Clone, Default)]
struct Table {
    entries: Vec<Assumption>,
    by_key: FxHashMap<EcoString, AssumptionId>,
}

impl Assumptions {
    pub(crate) fn new(given: &BTreeMap<String, String>, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let read = |(key, text): (&String, &String)| {
            let (expr, errors) = parse_expression(text, FileId::NONE);
            let value = errors.into_iter().next().map_or_else(|| evaluate_constant(&expr), Err);
            let refuse = |error: Diagnostic| {
                let detail = format!("The value given for {key} cannot be read. {}", error.detail);
                let hint = "Write it as in a .tfvars file, with strings in quotes.";
                diagnostics.push(Diagnostic::error("Invalid assumption", detail).with_hint(hint));
            };
            Some((key.into(), value.map_err(refuse).ok()?))
        };
        Self { given: given.iter().filter_map(read).collect(), table: RefCell::default() }
    }

    /// A table that goes on from a finished plan's, so that an id means the same in both.
    pub(crate) fn of(plan: &Plan) -> Self {
        let ids = (0..).map(AssumptionId).zip(&plan.assumptions);
        let by_key = ids.map(|(id, entry)| (entry.key.clone(), id)).collect();
        Self {
            given: BTreeMap::new(),
            table: RefCell::new(Table { entries: plan.assumptions.clone(), by_key }),
        }
    }

    /// Goes on from where `earlier` was, which has the same given values.
    pub(crate) fn restore(&self, earlier: &Self) {
        self.table.replace(earlier.table.borrow().clone());
    }

    /// The entry for `key`, which is added if it is new. The latest span wins, so After's does.
    pub(crate) fn note(&self, key: &str, kind: AssumptionKind, span: Option<Span>) -> AssumptionId {
        let Table { entries, by_key } = &mut *self.table.borrow_mut();
        let id = *by_key.entry(key.into()).or_insert_with_key(|key| {
            let set_by_user = self.given.contains_key(key);
            entries.push(Assumption {
                key: key.clone(),
                kind,
                value: None,
                set_by_user,
                span,
                dependents: Vec::new(),
            });
            AssumptionId(entries.len() as u32 - 1)
        });
        entries[id.0 as usize].span = span.or(entries[id.0 as usize].span);
        id
    }

    pub(crate) fn find(&self, key: &str) -> Option<AssumptionId> {
        self.table.borrow().by_key.get(key).copied()
    }

    pub(crate) fn given(&self, key: &str) -> Option<&Value> {
        self.given.get(key)
    }

    /// Notes the value that was used, which also tells that the user can set it.
    pub(crate) fn record(&self, id: AssumptionId, value: &Value) {
        self.table.borrow_mut().entries[id.0 as usize].value = Some(value.clone());
    }

    /// The user's value for `key`, or else a placeholder. An object from the user need not be complete.
    pub(crate) fn stand_in(&self, key: &str, kind: AssumptionKind, span: Option<Span>) -> Value {
        let id = self.note(key, kind, span);
        let placeholder = Value::placeholder(key, id);
        let value = match self.given(key) {
            Some(given) => {
                match given.as_attributes().filter(|_| !key.contains("var.") && !key.contains("local.")) {
                    Some(attributes) => Value::open_object(attributes.clone(), placeholder).assuming(id),
                    None => given.clone().assuming(id),
                }
            }
            None => placeholder,
        };
        self.record(id, &value);
        value
    }

    /// Whether something with these marks rests on a value that planscope made up.
    pub(crate) fn is_made_up(&self, marks: &Marks) -> bool {
        let table = self.table.borrow();
        marks.provisional || marks.assumptions().iter().any(|id| !table.entries[id.0 as usize].set_by_user)
    }

    /// Moves the table into the plan, with what rests on each entry.
    pub(crate) fn finish(self, plan: &mut Plan) {
        let Table { mut entries, by_key } = self.table.into_inner();
        let mut rests_on = |address: &EcoString, ids: &[AssumptionId]| {
            ids.iter().for_each(|id| entries[id.0 as usize].dependents.push(address.clone()));
        };
        for change in plan.changes.iter().chain(&plan.reads) {
            rests_on(&change.address.text, &change.assumptions);
        }
        for output in &plan.outputs {
            rests_on(&format!("output.{}", output.name).into(), output.after.deep_marks().assumptions());
        }
        for instance in plan.checks.iter().flat_map(|check| &check.instances) {
            rests_on(&instance.address, &instance.assumptions);
        }
        for entry in &mut entries {
            entry.dependents.retain(|dependent| *dependent != entry.key);
            entry.dependents.sort();
            entry.dependents.dedup();
        }
        plan.assumptions = entries;
        for key in self.given.keys().filter(|key| !by_key.contains_key(*key)) {
            let detail = format!("A value is given for {key}, but this plan assumes nothing by that name.");
            let warning =
                Diagnostic::warning("Unused assumption", detail).with_hint("Remove it, or correct its name.");
            plan.diagnostics.push(warning.suggesting(key, by_key.keys().map(EcoString::as_str)));
        }
    }
}
