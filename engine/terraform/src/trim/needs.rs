//! Finds which attributes of each resource block the configuration sets or refers to.

use ecow::EcoString;
use planscope_address::{ConfigResource, ResourceMode};
use planscope_config::{Configuration, IgnoreChanges, Resource};
use planscope_plan::{EdgeKind, Plan};
use planscope_syntax::hcl::StepKind;
use planscope_syntax::{Sources, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::declarations::{Declarations, Use};
use crate::outcome::source_block;

/// How many bytes of a computed index such as `[count.index]` are skipped to find the attribute after it.
const MAX_INDEX_BYTES: usize = 512;

/// The attributes that the plan needs from the stored objects of one block.
#[derive(Default)]
pub(super) struct NeededAttributes {
    /// The arguments and nested blocks that are compared with the stored ones.
    pub(super) arguments: FxHashSet<EcoString>,
    /// The arguments that are written, but never compared because of `ignore_changes`.
    pub(super) ignored: FxHashSet<EcoString>,
    /// Whether some expression uses an object as a whole, and so may read any attribute.
    pub(super) is_read_whole: bool,
    pub(super) attributes: FxHashMap<EcoString, AttributeUse>,
}

/// How expressions read one attribute.
#[derive(Default)]
pub(super) struct AttributeUse {
    pub(super) is_whole: bool,
    /// The keys of the attribute that expressions pick by name.
    pub(super) keys: FxHashSet<EcoString>,
}

/// The needed attributes of each block that takes part in the plan.
pub(super) fn by_block(
    configuration: &Configuration,
    plan: &Plan,
) -> FxHashMap<ConfigResource, NeededAttributes> {
    let declarations = Declarations::new(configuration, &mut Vec::new());
    // The plan graph of a partial plan has no nodes for the blocks that are left out.
    let selected = || plan.plan_graph.nodes().filter_map(|(node, _)| declarations.at(node.index()));
    let block = |id| Some((id, NeededAttributes::of(declarations[id].resource()?, &plan.sources)));
    let mut needs: FxHashMap<_, _> = selected().filter_map(block).collect();
    for used in selected().flat_map(|id| &declarations[id].uses) {
        let Some(needs) = needs.get_mut(&used.target) else { continue };
        match used.reason.kind {
            EdgeKind::DependsOn | EdgeKind::ModuleContents | EdgeKind::NestedData => {}
            EdgeKind::ReplaceTriggeredBy if used.rest.is_empty() => {}
            _ => needs.add(&names_read(used, &plan.sources)),
        }
    }
    needs.into_iter().filter_map(|(id, needs)| Some((declarations.block_address(id)?, needs))).collect()
}

impl NeededAttributes {
    fn of(resource: &Resource, sources: &Sources) -> Self {
        let written = source_block(resource).arguments.into_iter().map(|(name, _)| name);
        let mut needs = Self { arguments: written.collect(), ..Self::default() };
        // In JSON syntax, only the schema tells which blocks a `dynamic` key holds, so keep every attribute.
        needs.is_read_whole = needs.arguments.contains("dynamic");
        let ignored = resource.lifecycle.ignore_changes.as_ref();
        match ignored.filter(|_| resource.address.mode == ResourceMode::Managed) {
            Some(IgnoreChanges::All) => needs.ignored = std::mem::take(&mut needs.arguments),
            Some(IgnoreChanges::Paths(paths)) => {
                let whole = paths.iter().filter(|path| path.steps.is_empty());
                needs.ignored.extend(whole.filter_map(|path| needs.arguments.take(&path.root.text)));
            }
            None => {}
        }
        // `self` is not a declaration, so references to it are not among the uses and must be found in the text.
        for condition in &resource.lifecycle.postconditions {
            let text = sources.text(condition.span);
            for (at, word) in text.match_indices("self") {
                needs.add(&names_at_start(&text[at + word.len()..]));
            }
        }
        needs
    }

    /// Records a read. `names` are the attribute and then the key, and are empty for the whole object.
    fn add(&mut self, names: &[EcoString]) {
        let Some((attribute, rest)) = names.split_first() else { return self.is_read_whole = true };
        let read = self.attributes.entry(attribute.clone()).or_default();
        read.is_whole |= rest.is_empty();
        read.keys.extend(rest.first().cloned());
    }
}

fn names_read(used: &Use, sources: &Sources) -> Vec<EcoString> {
    if used.rest.is_empty() {
        let after = |span: Span| sources.get(span.file)?.text().get(span.end as usize..);
        return used.reason.span.and_then(after).map(names_at_start).unwrap_or_default();
    }
    let names = used.rest.iter().map_while(|step| match &step.kind {
        StepKind::Attribute(name) | StepKind::String(name) => Some(name.clone()),
        StepKind::Number(_) => None,
    });
    names.collect()
}

/// The first two names after a reference: `a` and `b` in `[count.index].a.b`, `[*].a.b` or `.a.b`. They are
/// read from the source because a parsed reference ends before a computed key or a splat.
fn names_at_start(text: &str) -> Vec<EcoString> {
    let mut depth = 0;
    let closing = text.bytes().take(MAX_INDEX_BYTES).position(|byte| {
        depth += i32::from(byte == b'[') - i32::from(byte == b']');
        depth == 0
    });
    let mut rest = match closing.filter(|_| text.starts_with('[')) {
        Some(closing) => &text[closing + 1..],
        None => text.strip_prefix(".*").unwrap_or(text),
    };
    let next_name = || {
        let text = rest.strip_prefix('.').filter(|text| text.starts_with(char::is_alphabetic))?;
        let (name, after) = text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len()));
        rest = after;
        Some(name.into())
    };
    std::iter::from_fn(next_name).take(2).collect()
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

/// Every word in the sources, in the variables' values and in the planned values. When a map is passed on whole, as in
/// `local.core = data.terraform_remote_state.core.outputs`, any key that is picked from it is among these words.
pub(super) fn words(plan: &Plan) -> FxHashSet<String> {
    let mut words = FxHashSet::default();
    let mut add = |text: &str| {
        for word in text.split(|c| !is_in_name(c)) {
            if !words.contains(word) {
                words.insert(word.to_owned());
            }
        }
    };
    plan.sources.iter().for_each(|(_, source)| add(source.text()));
    plan.changes.iter().for_each(|change| add(change.address.text()));
    let values = (plan.variables.iter().map(|variable| &variable.value))
        .chain(plan.outputs.iter().map(|output| &output.after));
    // The names of an object's own attributes come from its schema, not from the user, so they are skipped.
    let attributes = plan.changes.iter().flat_map(|change| change.after.children()).map(|(_, part)| part);
    for value in values.chain(attributes) {
        value.walk(&mut |path, part| {
            path.last().and_then(|step| step.name()).into_iter().for_each(|name| add(name));
            part.as_str().into_iter().for_each(&mut add);
            true
        });
    }
    words
}
