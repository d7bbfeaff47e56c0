//! The table of what the plan assumes. Before and After share it, so both sides get the same stand-in.

pub(crate) mod absent_files;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use ecow::{EcoString, eco_format};
use planscope_address::{Address, Item};
use planscope_config::address::ProviderSource;
use planscope_eval::evaluate_constant;
use planscope_plan::{AssumedValue, Assumption, AssumptionKind, Plan};
use planscope_syntax::hcl::parse_expression;
use planscope_syntax::{Diagnostic, FileId, Side, Span};
use planscope_value::{AssumptionId, Marks, Value};
use rustc_hash::FxHashMap;

use self::absent_files::AbsentFiles;

use crate::Options;

#[derive(Clone)]
pub(crate) struct Assumptions {
    /// The values that the user gave with `--assume`, by the assumption's key.
    given: BTreeMap<EcoString, Value>,
    /// The values that Before takes instead of `given`. `None` makes Before use a stand-in.
    given_before: BTreeMap<EcoString, Option<Value>>,
    /// The error for each given value that does not parse.
    unreadable: BTreeMap<EcoString, Diagnostic>,
    /// The side that is being evaluated.
    side: Cell<Side>,
    // Expressions add entries through a shared reference while they are evaluated.
    table: RefCell<Table>,
    absent_files: AbsentFiles,
}

#[derive(Clone, Default)]
struct Table {
    entries: Vec<Assumption>,
    by_key: FxHashMap<EcoString, AssumptionId>,
    /// Before's arguments for each data source instance whose result the user gave once, for both sides.
    shared_reads: FxHashMap<EcoString, Value>,
    /// The instances in `shared_reads` whose arguments differ in After.
    edited_reads: Vec<EcoString>,
}

impl Assumptions {
    pub(crate) fn new(options: &Options, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut unreadable = BTreeMap::new();
        let mut read = |key: &str, text: &str| {
            let (expr, errors) = parse_expression(text, FileId::NONE);
            let value = errors.into_iter().next().map_or_else(|| evaluate_constant(&expr), Err);
            let refuse = |error: Diagnostic| {
                let detail = format!("The value given for {key} cannot be read. {}", error.detail);
                let hint = "Write it as in a .tfvars file, with strings in quotes.";
                let error = Diagnostic::error("Invalid assumption", detail).with_hint(hint);
                diagnostics.push(error.clone());
                unreadable.insert(key.into(), error);
            };
            value.map_err(refuse).ok()
        };
        let given =
            options.assumed.iter().filter_map(|(key, text)| Some((key.into(), read(key, text)?))).collect();
        let given_before = (options.before_assumed.iter())
            .map(|(key, text)| (key.into(), text.as_ref().and_then(|text| read(key, text))))
            .collect();
        Self {
            given,
            given_before,
            unreadable,
            side: Cell::new(Side::After),
            table: RefCell::default(),
            absent_files: AbsentFiles::default(),
        }
    }

    /// Continues the table of a finished plan, so that an id means the same in both.
    pub(crate) fn of(plan: &Plan) -> Self {
        let ids = (0..).map(AssumptionId).zip(&plan.assumptions);
        let by_key = ids.map(|(id, entry)| (entry.key.clone(), id)).collect();
        let table = Table { entries: plan.assumptions.clone(), by_key, ..Table::default() };
        Self { table: RefCell::new(table), ..Self::new(&Options::default(), &mut Vec::new()) }
    }

    /// Restores the entries of a cached table, which must have been made with the same given values.
    pub(crate) fn restore(&self, earlier: &Self) {
        self.table.replace(earlier.table.borrow().clone());
        self.absent_files.restore(&earlier.absent_files);
    }

    /// Sets the side that is being evaluated, which decides what [`Self::given`] returns.
    pub(crate) fn set_side(&self, side: Side) {
        self.side.set(side);
    }

    /// Returns the entry for `key`, and adds it if it is new. The latest span wins, so After's replaces Before's.
    pub(crate) fn note(&self, key: &str, kind: AssumptionKind, span: Option<Span>) -> AssumptionId {
        let Table { entries, by_key, .. } = &mut *self.table.borrow_mut();
        let id = *by_key.entry(key.into()).or_insert_with_key(|key| {
            let set_by_user = self.given(key).is_some();
            let refusal = self.unreadable.get(key).map(with_hint);
            entries.push(Assumption { set_by_user, refusal, ..Assumption::new(key.clone(), kind, span) });
            AssumptionId(entries.len() as u32 - 1)
        });
        entries[id.0 as usize].span = span.or(entries[id.0 as usize].span);
        id
    }

    /// The assumption behind everything that is planned without the provider's schema.
    pub(crate) fn assume_provider(&self, source: &ProviderSource) -> AssumptionId {
        self.note(&format!("provider {}/{}", source.namespace, source.name), AssumptionKind::Provider, None)
    }

    /// Records that the assumption stands for something that the sender of a link left out.
    pub(crate) fn mark_withheld(&self, id: AssumptionId) {
        self.table.borrow_mut().entries[id.0 as usize].is_withheld = true;
    }

    pub(crate) fn keys_of(&self, marks: &Marks) -> Vec<EcoString> {
        let table = self.table.borrow();
        marks.assumptions().iter().map(|id| table.entries[id.0 as usize].key.clone()).collect()
    }

    pub(crate) fn find(&self, key: &str) -> Option<AssumptionId> {
        self.table.borrow().by_key.get(key).copied()
    }

    /// The user's value for the side that is being evaluated.
    pub(crate) fn given(&self, key: &str) -> Option<&Value> {
        self.own_before(key).map_or_else(|| self.given.get(key), Option::as_ref)
    }

    fn own_before(&self, key: &str) -> Option<&Option<Value>> {
        self.given_before.get(key).filter(|_| self.side.get() == Side::Before)
    }

    /// The assumption key for a data source instance: its block's address, unless the user named the instance.
    pub(crate) fn key_of_read<'k>(&self, instance: &'k str, block: &'k str) -> &'k str {
        let own = [instance, block].into_iter().find(|key| self.own_before(key).is_some());
        own.unwrap_or(if self.given.contains_key(instance) { instance } else { block })
    }

    /// Records a data source instance's arguments, to find out whether one given result can serve both sides.
    pub(crate) fn note_arguments(&self, instance: &str, key: &str, arguments: &Value) {
        let Table { shared_reads, edited_reads, .. } = &mut *self.table.borrow_mut();
        if self.side.get() == Side::After {
            if shared_reads.get(instance).is_some_and(|before| before != arguments) {
                edited_reads.push(instance.into());
            }
        } else if self.own_before(key).is_none() && self.given.contains_key(key) {
            shared_reads.insert(instance.into(), arguments.clone());
        }
    }

    /// The data source instances that took one given value on both sides, although their arguments differ.
    pub(crate) fn edited_reads(&self) -> Vec<EcoString> {
        self.table.borrow().edited_reads.clone()
    }

    /// Records the value that this side used. An assumption that has a value is one that the user can set.
    pub(crate) fn record(&self, id: AssumptionId, value: &Value) {
        let entry = &mut self.table.borrow_mut().entries[id.0 as usize];
        let set_by_user = self.given(&entry.key).is_some();
        entry.record(self.side.get(), AssumedValue { value: value.clone(), set_by_user });
    }

    /// Records the error that the user's value caused.
    pub(crate) fn refuse(&self, id: AssumptionId, error: &Diagnostic) {
        self.table.borrow_mut().entries[id.0 as usize].refusal = Some(with_hint(error));
    }

    /// Returns the user's value for `key`, or else a placeholder. An object that is given for a resource or a module
    /// may leave attributes out.
    pub(crate) fn stand_in(&self, key: &Address, kind: AssumptionKind, span: Option<Span>) -> Value {
        let (is_object, key) = (!matches!(key.item(), Item::Variable(_) | Item::Local(_)), &**key);
        let id = self.note(key, kind, span);
        let placeholder = Value::placeholder(key, id);
        let value = match self.given(key) {
            Some(given) => match given.as_attributes().filter(|_| is_object) {
                Some(attributes) => Value::open_object(attributes.clone(), placeholder).assuming(id),
                None => given.clone().assuming(id),
            },
            None => placeholder,
        };
        self.record(id, &value);
        value
    }

    /// Whether a value with these marks rests on something that planscope made up, and that the user did not give.
    pub(crate) fn is_made_up(&self, marks: &Marks) -> bool {
        let table = self.table.borrow();
        let is_given = |id: &AssumptionId| {
            let entry = &table.entries[id.0 as usize];
            entry.set_by_user || self.given(&entry.key).is_some()
        };
        marks.provisional || !marks.assumptions().iter().all(is_given)
    }

    /// The keys of the assumptions of the wanted kinds that lack a value from the user on at least one side.
    pub(crate) fn made_up(
        &self,
        is_wanted: impl Fn(AssumptionKind) -> bool,
    ) -> FxHashMap<AssumptionId, EcoString> {
        let table = self.table.borrow();
        let entries = (0..).map(AssumptionId).zip(&table.entries);
        let wanted = entries.filter(|(_, it)| !it.set_by_user && is_wanted(it.kind));
        wanted.map(|(id, it)| (id, it.key.clone())).collect()
    }

    /// Moves the table into the plan, and lists the changes, outputs and checks that rest on each assumption.
    pub(crate) fn finish(self, plan: &mut Plan) {
        let Table { mut entries, by_key, .. } = self.table.into_inner();
        let mut rests_on = |address: &Address, ids: &[AssumptionId]| {
            ids.iter().for_each(|id| entries[id.0 as usize].dependents.push(address.clone()));
        };
        for change in plan.changes.iter().chain(&plan.reads) {
            rests_on(&change.address, &change.assumptions);
        }
        for output in &plan.outputs {
            rests_on(&output.address(), output.after.deep_marks().assumptions());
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
        plan.diagnostics.extend(self.absent_files.misspelt_by_edit());
        let only_before =
            self.given_before.iter().filter(|(key, value)| value.is_some() && !self.given.contains_key(*key));
        let keys = self.given.keys().chain(only_before.map(|(key, _)| key));
        for key in keys.filter(|key| !by_key.contains_key(*key)) {
            let detail = format!("A value is given for {key}, but this plan assumes nothing by that name.");
            let warning =
                Diagnostic::warning("Unused assumption", detail).with_hint("Remove it, or correct its name.");
            plan.diagnostics.push(warning.suggesting(key, by_key.keys().map(EcoString::as_str)));
        }
    }
}

fn with_hint(error: &Diagnostic) -> EcoString {
    error.hint.as_ref().map_or_else(|| error.detail.clone(), |hint| eco_format!("{} {hint}", error.detail))
}
