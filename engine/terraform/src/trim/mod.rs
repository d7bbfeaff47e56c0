//! Trims a state file to what a link may share. It keeps only what is known to be needed, and does not search
//! for secrets.

mod align;
mod file;
mod needs;

use std::cell::LazyCell;

use planscope_address::{AbsInstance, ResourceMode};
use planscope_eval::Flavor;
use planscope_plan::{AssumptionKind, Change, Plan};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::value::to_raw_value;

pub use self::align::aligned_state;
use self::file::{ObjectKey, Raw, StateFile, StoredObject, with_entries};
use self::needs::NeededAttributes;
use crate::run::record::PlanRecord;

/// Providers compute these attributes from `tags` or `labels` and their own defaults, then compare them with
/// the stored ones.
const MERGED_TAGS: [&str; 5] = ["tags", "tags_all", "labels", "terraform_labels", "effective_labels"];
/// The attributes in which a data source holds all the outputs or parameters of another configuration or stack.
const STACK_OUTPUTS: [(&str, &str); 5] = [
    ("terraform_remote_state", "outputs"),
    ("tfe_outputs", "values"),
    ("tfe_outputs", "nonsensitive_values"),
    ("aws_cloudformation_stack", "outputs"),
    ("aws_cloudformation_stack", "parameters"),
];

/// The state with all its attributes and outputs, but without what planscope never reads, such as providers'
/// private data. Returns `None` if it does not parse.
pub fn shown_state(text: &str) -> Option<String> {
    StateFile::parse(text, Flavor::Terraform)?.text()
}

/// Trims the state that `plan` was made against to what the same configuration needs to give that plan again.
/// Returns `None` if it does not parse.
///
/// An object with a listed change keeps all its attributes. An unchanged object and a data source's result keep `id`
/// and whatever the configuration sets or refers to. Any other object keeps only its address and dependencies.
pub fn trimmed_state(text: &str, plan: &Plan) -> Option<String> {
    let mut file = StateFile::parse(text, plan.flavor())?;
    let needs =
        PlanRecord::of(plan).map(|it| needs::by_block(&it.after.configuration, plan)).unwrap_or_default();
    let (changes, reads) = (by_stored_key(&plan.changes), by_stored_key(&plan.reads));
    let made_up = MadeUpReads::in_plan(plan);
    let words = LazyCell::new(|| needs::words(plan));
    for (address, key, object) in file.objects() {
        let is_managed = address.resource.mode == ResourceMode::Managed;
        let entry = if is_managed { changes.get(&key) } else { reads.get(&key) };
        if is_managed && entry.is_some_and(|change| change.is_listed()) {
            continue;
        }
        let moved = entry.or(reads.get(&key)).filter(|it| it.previous_address.is_some());
        let address: AbsInstance = moved.and_then(|it| it.address.to_instance()).unwrap_or(address);
        let Some(needs) = needs.get(&address.config()).filter(|_| is_managed || entry.is_some()) else {
            (object.attributes, object.sensitive_attributes) = Default::default();
            continue;
        };
        let part = ObjectTrimmer {
            address: &address,
            needs,
            is_compared: entry.is_some(),
            is_read: is_managed || entry.is_some_and(|read| !made_up.holds(read)),
            is_word: &|word| words.contains(word),
        };
        part.trim(object);
    }
    let planned: FxHashSet<&str> = plan.outputs.iter().map(|output| output.name.as_str()).collect();
    file.outputs.iter_mut().for_each(|outputs| outputs.retain(|name, _| planned.contains(name.as_str())));
    file.text()
}

/// Trims one object that has no listed change, by how the plan uses it.
struct ObjectTrimmer<'a> {
    address: &'a AbsInstance,
    needs: &'a NeededAttributes,
    /// Whether the planner compares the object's arguments with the configuration's.
    is_compared: bool,
    /// Whether references read the object's stored attributes.
    is_read: bool,
    is_word: &'a dyn Fn(&str) -> bool,
}

impl ObjectTrimmer<'_> {
    fn trim(&self, object: &mut StoredObject) {
        let attributes = std::mem::take(&mut object.attributes).into_iter();
        let kept = |(name, stored): (String, Raw)| self.attribute(&name, stored).map(|kept| (name, kept));
        object.attributes = attributes.filter_map(kept).collect();
        // A sensitive path into a map or a set spells out a key or an element, so it goes with its attribute.
        // A path to a whole attribute stays, because the planner compares those marks.
        let StoredObject { attributes, sensitive_attributes, .. } = object;
        for paths in sensitive_attributes.iter_mut() {
            let is_kept = |name: &str| attributes.contains_key(name);
            paths.retain(|path| path.len() < 2 || path[0].value.as_str().is_some_and(is_kept));
        }
    }

    /// The part of one attribute to keep, if any.
    fn attribute(&self, name: &str, stored: Raw) -> Option<Raw> {
        let Self { needs, address, .. } = *self;
        let is_managed = address.resource.mode == ResourceMode::Managed;
        let is_merged = is_managed && MERGED_TAGS.contains(&name);
        if self.is_compared && (name == "id" || is_merged || needs.arguments.contains(name)) {
            return Some(stored);
        }
        let read = needs.attributes.get(name);
        if !self.is_read || (read.is_none() && !needs.is_read_whole) {
            return self.is_compared.then(|| filler(stored, needs.ignored.contains(name)))?;
        }
        let is_whole = needs.is_read_whole || read.is_some_and(|read| read.is_whole);
        let holds_outputs = STACK_OUTPUTS.contains(&(&address.resource.type_name, name));
        if is_managed || (is_whole && !holds_outputs) {
            return Some(stored);
        }
        let is_picked =
            |key: &str| read.is_some_and(|read| read.keys.contains(key)) || (is_whole && (self.is_word)(key));
        Some(with_entries(&stored, is_picked).unwrap_or(stored))
    }
}

/// The value to store for an attribute that nothing reads. The planner takes an absent attribute to have its
/// default, so an unset attribute must stay unset, and an ignored one must stay set.
fn filler(stored: Raw, is_ignored: bool) -> Option<Raw> {
    match stored.get() {
        "null" | "false" | "0" | "\"\"" | "[]" | "{}" => Some(stored),
        text if is_ignored && text.starts_with('"') => to_raw_value("(not shared)").ok(),
        text => (is_ignored && !text.starts_with(['[', '{'])).then_some(stored),
    }
}

/// Indexes the changes by the address that their objects have in the state, before any move.
fn by_stored_key(changes: &[Change]) -> FxHashMap<ObjectKey, &Change> {
    let key = |it: &Change| {
        (it.previous_address.as_ref().unwrap_or(&it.address).text().clone(), it.deposed.clone())
    };
    // A new object may take the address that a moved one has left, so creates are skipped.
    changes.iter().filter(|change| !change.before.is_null()).map(|change| (key(change), change)).collect()
}

/// The data sources for which the plan made up a result instead of using the stored one.
struct MadeUpReads<'a>(FxHashSet<&'a str>);

impl<'a> MadeUpReads<'a> {
    fn in_plan(plan: &'a Plan) -> Self {
        let reads =
            plan.assumptions.iter().filter(|it| it.kind == AssumptionKind::DataSource && !it.set_by_user);
        Self(reads.map(|assumption| assumption.key.as_str()).collect())
    }

    /// Whether this instance's result was made up. The assumption covers the whole block, whose other
    /// instances may have stored results.
    fn holds(&self, read: &Change) -> bool {
        self.0.contains(read.address.without_keys().text().as_str())
            && (read.after.deep_marks().is_guess() || read.after.holds_open_object())
    }
}
