//! Finds the secrets in JSON and YAML: states, plans, templates, parameter files and files that a configuration
//! reads.

use std::collections::{BTreeMap, BTreeSet};

use ecow::EcoString;
use planscope_syntax::json::{Kind, Node};
use rustc_hash::FxHashSet;

use super::input::{BlockKind, InputRole, Parsed, ScanFacts, Syntax};
use super::notes::{CopyScope, InputNotes, Occurrence};
use super::tree::{entries, items, scalar};
use crate::cause::{SecretCause, SecretReason};
use crate::rules::{NameContext, has_random_part, is_typo};
use crate::text::{literal_stretches, range_of};

/// The keys under which a template or a plan lists its inputs.
const INPUT_SECTIONS: [&str; 3] = ["variables", "Parameters", "parameters"];
/// The keys that hold the value of an input or output, as in `{"sensitive": true, "value": …}`.
const VALUE_KEYS: [&str; 6] = ["default", "Default", "AllowedValues", "value", "Value", "ParameterValue"];
const RESOURCE_LISTS: [&str; 3] = ["resources", "resource_changes", "resource_drift"];
/// Each key under which a plan has values, with the key of the parallel tree that says which parts are sensitive.
const MASKS: [(&str, &str); 3] =
    [("before", "before_sensitive"), ("after", "after_sensitive"), ("values", "sensitive_values")];

/// The variables and parameters that are secret, by name. The keys in a template's `Mappings` count as inputs too.
#[derive(Default, Clone)]
pub(super) struct SecretInputs {
    names: BTreeMap<EcoString, SecretCause>,
    /// True if a template does not parse, so that any parameter may be secret.
    are_unknown: bool,
    /// The parameters that the templates declare. `None` if there is no template.
    declared: Option<BTreeSet<EcoString>>,
}

impl SecretInputs {
    /// Why a value that a parameter file gives to `name` is secret, if it is. An undeclared name counts, because it
    /// may be a typo of a secret parameter.
    pub(super) fn cause_of_given(&self, name: &str) -> Option<SecretCause> {
        let is_undeclared = self.declared.as_ref().is_some_and(|declared| !declared.contains(name));
        self.cause(name).or_else(|| is_undeclared.then(|| SecretCause::new(SecretReason::Undeclared, name)))
    }

    pub(super) fn cause(&self, name: &str) -> Option<SecretCause> {
        let unparsed = || self.are_unknown.then(|| SecretCause::new(SecretReason::Unparsed, name));
        self.names.get(name).cloned().or_else(unparsed)
    }
}

pub(super) fn scan(texts: &[Parsed<'_>], evidence: &ScanFacts<'_>, notes: &mut [InputNotes]) -> SecretInputs {
    let planned = evidence.marked.iter().map(|it| (it.key.as_str(), it.value.as_str())).collect();
    let are_unknown = texts.iter().any(|text| text.is_broken && text.input.role == InputRole::Template);
    let mut inputs = SecretInputs { are_unknown, ..SecretInputs::default() };
    for root in texts.iter().filter_map(template) {
        let names = root.get("Parameters").into_iter().flat_map(entries).map(|(name, _)| name.into());
        inputs.declared.get_or_insert_default().extend(names);
    }
    // A value may come before the declaration that makes it secret, or lie in another file. So the first round only
    // collects the secret inputs.
    for is_first_round in [true, false] {
        for (text, notes) in texts.iter().zip(&mut *notes) {
            let (Syntax::Data(root), role) = (&text.syntax, text.input.role) else { continue };
            if is_first_round && role != InputRole::Template && root.get("configuration").is_none() {
                continue;
            }
            let mut walk = DataWalk {
                content: text.input.content,
                role,
                is_parameter_file: role == InputRole::Template && template(text).is_none(),
                evidence,
                planned: &planned,
                inputs: &mut inputs,
                marked: FxHashSet::default(),
                notes: if is_first_round { &mut InputNotes::default() } else { notes },
            };
            let holds_inputs = role == InputRole::Template;
            walk.visit(root, &NodeContext { holds_inputs, ..NodeContext::default() });
        }
    }
    inputs
}

fn template<'a>(text: &'a Parsed<'_>) -> Option<&'a Node> {
    let Syntax::Data(root) = &text.syntax else { return None };
    // `aws cloudformation get-template` wraps the template in this key.
    let root = root.get("TemplateBody").unwrap_or(root);
    root.get("Resources").filter(|_| text.input.role == InputRole::Template).and(Some(root))
}

struct DataWalk<'a> {
    content: &'a str,
    role: InputRole,
    is_parameter_file: bool,
    evidence: &'a ScanFacts<'a>,
    /// The plan's secrets, as pairs of attribute name and value.
    planned: &'a FxHashSet<(&'a str, &'a str)>,
    inputs: &'a mut SecretInputs,
    /// The start offsets of the nodes that a state, a plan or a schema calls sensitive.
    marked: FxHashSet<u32>,
    notes: &'a mut InputNotes,
}

#[derive(Default, Clone)]
struct NodeContext<'a> {
    key: &'a str,
    context: NameContext,
    cause: Option<SecretCause>,
    /// Whether this object's keys are the names of inputs.
    holds_inputs: bool,
    is_in_mappings: bool,
    /// Whether the node is the list of resources in a state or a plan, or an element of that list.
    is_in_resources: bool,
    /// Whether the node lies inside a resource's attributes, where a key such as `resources` has no special
    /// meaning.
    is_in_attributes: bool,
    /// The kind and type of the resource that this part of a state or a plan describes.
    resource: Option<(BlockKind, &'a str)>,
}

impl NodeContext<'_> {
    fn made_sensitive(&self, cause: SecretCause) -> Self {
        Self { context: NameContext::Sensitive, cause: Some(cause), ..*self }
    }
}

impl DataWalk<'_> {
    fn visit(&mut self, node: &Node, place: &NodeContext<'_>) {
        if place.context != NameContext::Sensitive && self.marked.contains(&node.span.start) {
            return self
                .visit(node, &place.made_sensitive(SecretCause::new(SecretReason::Marked, place.key)));
        }
        match &node.kind {
            Kind::String(text) => self.scalar(node, &text.value, place),
            Kind::Number(text) => self.scalar(node, text, place),
            Kind::Array(all) => {
                let previous = [None].into_iter().chain(all.iter().map(scalar));
                for (item, previous) in all.iter().zip(previous) {
                    self.visit(item, &NodeContext { context: place.context.item(previous), ..place.clone() });
                }
            }
            Kind::Object(_) => self.object(node, place),
            Kind::Null | Kind::Bool(_) => {}
        }
    }

    fn scalar(&mut self, node: &Node, value: &EcoString, place: &NodeContext<'_>) {
        let is_given = self.is_parameter_file && place.holds_inputs;
        // The AWS CLI also accepts parameters as a list of `Name=value` strings.
        let assigned = value.split_once('=').filter(|_| is_given);
        if let Some((cause, (name, _))) =
            assigned.and_then(|(name, _)| self.inputs.cause_of_given(name)).zip(assigned)
        {
            let written = self.content.get(node.span.range()).unwrap_or_default();
            let text = written
                .split_once('=')
                .map_or(written, |(_, text)| text.strip_suffix(['"', '\'']).unwrap_or(text));
            let (range, value) = (range_of(self.content, text), &value[name.len() + 1..]);
            let occurrence = Occurrence::of_string(self.content, range, value, &cause);
            return self.notes.occurrences.push(Occurrence { is_quoted: false, ..occurrence });
        }
        if is_given && assigned.is_none() && !place.context.is_secret() && place.key.is_empty() {
            let cause = SecretCause::new(SecretReason::Undeclared, "a parameter");
            return self.scalar(node, value, &place.made_sensitive(cause));
        }
        let is_planned =
            self.role == InputRole::Record && self.planned.contains(&(place.key, value.as_str()));
        if !place.context.hides(value) && !is_planned {
            return self.notes.add_string(self.content, node.span.range(), Some(value.clone()));
        }
        let reason = if place.context.is_secret() { SecretReason::Named } else { SecretReason::Planned };
        let cause = place.cause.clone().unwrap_or_else(|| SecretCause::new(reason, place.key));
        let mut occurrence = Occurrence::of_string(self.content, node.span.range(), value.clone(), &cause);
        // A state or plan marks every value that a secret went into. Many of those are ordinary names, which must
        // stay elsewhere.
        occurrence.copies = match place.context {
            NameContext::Password => CopyScope::Anywhere,
            _ if self.role == InputRole::Record => CopyScope::IfUnusual,
            _ => occurrence.copies,
        };
        self.notes.occurrences.push(occurrence);
        self.notes.strings.push((node.span.range(), None));
    }

    fn object(&mut self, node: &Node, place: &NodeContext<'_>) {
        self.note_marks(node);
        if self.role == InputRole::Template && place.context.is_secret() && self.intrinsic(node, place) {
            return;
        }
        let text_of = |key: &str| {
            node.get(key).and_then(|it| scalar(it).or((it.kind == Kind::Bool(true)).then_some("true")))
        };
        let is_resource = self.role == InputRole::Record && place.is_in_resources;
        let kind = text_of("mode").filter(|_| is_resource).and_then(BlockKind::of_mode);
        let resource = kind.zip(text_of("type"));
        let is_flag = |key: &str| {
            matches!(key, "sensitive" | "ephemeral")
                || key.eq_ignore_ascii_case("NoEcho")
                || is_typo(key, "NoEcho")
        };
        let is_flagged = entries(node).any(|(key, flag)| {
            let is_set = flag.kind == Kind::Bool(true)
                || scalar(flag).is_some_and(|word| word.eq_ignore_ascii_case("true"));
            is_set && is_flag(key)
        });
        if is_flagged && (self.role == InputRole::Template || node.get("value").is_none()) {
            self.inputs.names.insert(place.key.into(), SecretCause::new(SecretReason::Declared, place.key));
        }
        for (key, value) in entries(node) {
            // These values are identifiers. Replacing one would break the references to it.
            let is_name = is_resource && scalar(value).is_some()
                || key == "type" && node.get("value").is_some()
                || matches!(key, "Ref" | "DependsOn" | "index_key" | "sensitive_attributes");
            if is_name && self.role != InputRole::Other {
                continue;
            }
            let context = if is_resource { NameContext::Open } else { place.context.entry(key, text_of) };
            let inherits = place.context.is_secret() && context.is_secret();
            let pair_name = text_of("ParameterKey").or(text_of("name")).or(text_of("Name"));
            let name = pair_name.filter(|_| VALUE_KEYS.contains(&key)).unwrap_or(key);
            let named = context.is_secret().then(|| SecretCause::new(SecretReason::Named, name));
            let mut inner = NodeContext {
                key: if key == "value" && node.get("type").is_some() { place.key } else { key },
                context,
                cause: if inherits { place.cause.clone() } else { named },
                holds_inputs: INPUT_SECTIONS.contains(&key) || place.is_in_mappings,
                is_in_mappings: place.is_in_mappings || key == "Mappings",
                is_in_resources: !place.is_in_attributes && RESOURCE_LISTS.contains(&key),
                is_in_attributes: place.is_in_attributes
                    || (is_attributes(key) && !place.key.is_empty() && place.key != "prior_state")
                    || key == "value",
                resource: resource.or(place.resource),
            };
            let is_given_value =
                self.is_parameter_file && key != "ParameterKey" && node.get("ParameterKey").is_some();
            let input = match VALUE_KEYS.contains(&key) || is_given_value {
                true if is_flagged => Some(SecretCause::new(SecretReason::Declared, place.key)),
                true if self.role == InputRole::Other => None,
                // Inside a template, a `ParameterKey` pair gives a value to another stack, so its name is not
                // looked up here.
                true => text_of("ParameterKey")
                    .filter(|_| self.is_parameter_file)
                    .map_or_else(|| self.inputs.cause(place.key), |name| self.inputs.cause_of_given(name)),
                false if !place.holds_inputs || pair_name.is_some() || is_wrapper(key, value) => None,
                false if self.is_parameter_file => self.inputs.cause_of_given(key),
                false => self.inputs.cause(key).filter(|_| scalar(value).is_some()),
            };
            if let Some(cause) = input {
                inner = inner.made_sensitive(cause);
            }
            if let Some((kind, type_name)) = inner.resource.take_if(|_| is_attributes(key)) {
                inner.context = self.note_schema(value, kind, type_name);
            }
            self.visit(value, &inner);
        }
    }

    /// Follows a CloudFormation function whose result is secret into its arguments. Returns false if `node` is not
    /// such a function.
    fn intrinsic(&mut self, node: &Node, place: &NodeContext<'_>) -> bool {
        let Some((function, argument)) = entries(node).next() else { return false };
        let cause = place.cause.clone().unwrap_or_else(|| SecretCause::new(SecretReason::Named, place.key));
        let mut note_input = |name: &str| {
            self.inputs.names.entry(name.into()).or_insert_with(|| cause.clone());
        };
        let open = NodeContext::default();
        match function {
            "Ref" => scalar(argument).into_iter().for_each(note_input),
            "Fn::FindInMap" => items(argument).get(2).and_then(scalar).into_iter().for_each(note_input),
            "Fn::If" | "Fn::Join" | "Fn::Select" => {
                items(argument).iter().skip(1).for_each(|it| self.visit(it, place))
            }
            "Fn::Base64" => self.visit(argument, place),
            "Fn::Sub" => {
                let template = items(argument).first().unwrap_or(argument);
                let text = scalar(template).unwrap_or_default();
                // In a dynamic reference, the parameters only say which secret to look up.
                if !text.contains("{{resolve:") {
                    let names = text.split("${").skip(1).filter_map(|rest| rest.split('}').next());
                    names.for_each(&mut note_input);
                }
                let has_own =
                    literal_stretches(text).any(|it| has_random_part(&text[it])) && !text.contains("{{");
                self.visit(template, if has_own { place } else { &open });
                items(argument).iter().skip(1).for_each(|it| self.visit(it, place));
            }
            _ => return false,
        }
        true
    }

    /// Marks the attributes that the provider's schema calls sensitive, and returns the context for all the
    /// attributes.
    fn note_schema(&mut self, attributes: &Node, kind: BlockKind, type_name: &str) -> NameContext {
        let Some(paths) = self.evidence.schemas.secret_paths(kind, type_name) else {
            return NameContext::of_type(type_name);
        };
        paths.iter().for_each(|path| self.mark_path(attributes, path));
        NameContext::Declared
    }

    fn mark_path(&mut self, node: &Node, path: &[EcoString]) {
        let Some((name, rest)) = path.split_first() else {
            self.marked.insert(node.span.start);
            return;
        };
        items(node).iter().for_each(|block| self.mark_path(block, path));
        node.get(name).into_iter().for_each(|inner| self.mark_path(inner, rest));
    }

    fn note_marks(&mut self, node: &Node) {
        for (values, mask) in MASKS.iter().filter_map(|(values, mask)| node.get(values).zip(node.get(mask))) {
            self.mask(values, mask);
        }
        let Some((attributes, paths)) = node.get("attributes").zip(node.get("sensitive_attributes")) else {
            return;
        };
        for path in items(paths) {
            let target = items(path).iter().try_fold(attributes, |at, step| {
                let key = step.get("value")?;
                let key = scalar(key.get("value").unwrap_or(key))?;
                // A value of no fixed type is stored beside its type.
                [Some(at), at.get("value")]
                    .into_iter()
                    .flatten()
                    .find_map(|at| at.get(key).or_else(|| items(at).get(key.parse::<usize>().ok()?)))
            });
            let target = target.map(|it| it.get("type").and(it.get("value")).unwrap_or(it));
            self.marked.extend(target.map(|target| target.span.start));
        }
    }

    fn mask(&mut self, value: &Node, mask: &Node) {
        if mask.kind == Kind::Bool(true) {
            self.marked.insert(value.span.start);
        }
        items(value).iter().zip(items(mask)).for_each(|(value, mask)| self.mask(value, mask));
        for (value, mask) in entries(mask).filter_map(|(key, mask)| Some((value.get(key)?, mask))) {
            self.mask(value, mask);
        }
    }
}

/// Whether the node is a container of inputs or settings, rather than the value of one input.
fn is_wrapper(key: &str, node: &Node) -> bool {
    INPUT_SECTIONS.contains(&key)
        || [node].into_iter().chain(items(node)).any(|it| matches!(it.kind, Kind::Object(_)))
}

fn is_attributes(key: &str) -> bool {
    key == "attributes" || MASKS.iter().any(|(values, _)| *values == key)
}
