//! Presents the data that only a CloudFormation change set has. Each function does nothing for other plans.

use planscope_plan::{self as plan, Change, NodeKind, Operation, OutputChange, Recreation, StackEntry};
use planscope_protocol::{Action, Details, Node, Parameter};

use super::Presenter;
use super::diff::Notation;

impl<'a> Presenter<'a> {
    fn stack_entry(&self, change: &Change) -> Option<&'a StackEntry> {
        self.plan.stack()?.entries.get(&change.address)
    }

    /// The reason shown under a change in the list: its most drastic cause.
    pub(super) fn stack_reason(&self, change: &Change) -> Option<String> {
        let entry = self.stack_entry(change)?;
        Some(entry.causes().min_by_key(|detail| std::cmp::Reverse(detail.verdict()))?.sentence())
    }

    pub(super) fn stack_labels(&self, change: &Change) -> Vec<String> {
        let Some(entry) = self.stack_entry(change) else { return Vec::new() };
        let construct = [&entry.after, &entry.before].into_iter().find_map(|side| {
            let metadata = side.get("Metadata").filter(|metadata| !metadata.holds_sensitive())?;
            metadata.get("aws:cdk:path")?.as_str()
        });
        let labels = [
            Some(change.address.type_name().to_string()),
            construct.map(String::from),
            (!entry.details.is_empty()).then(|| format!("Replacement: {}", entry.replacement())),
            entry.policy_action().map(|action| format!("PolicyAction: {action}")),
        ];
        labels.into_iter().flatten().collect()
    }

    /// Adds the resource type, which a logical id does not include, and CloudFormation's note to a card.
    pub(super) fn with_stack_words(&self, mut card: Node, node: &plan::Node) -> Node {
        let Some(stack) = self.plan.stack() else { return card };
        let change = node.changes().first().and_then(|&change| self.plan.change(change));
        if let Some(type_name) = change.map(|it| it.address.type_name()).or(stack.types.get(&node.address)) {
            card.caption = type_name.to_string();
        }
        let is_conditional = change
            .and_then(|it| self.stack_entry(it))
            .is_some_and(|it| it.recreation() == Recreation::Conditionally);
        let is_unexpanded = change.is_some_and(|change| {
            let mut assumptions = change.assumptions.iter().filter_map(|&id| self.plan.assumption(id));
            assumptions.any(|assumption| change.address == assumption.key)
        });
        let words = self.plan.dialect().words();
        let truth = named(&stack.sections, &node.address).and_then(|entry| entry.after.as_bool());
        let note = match node.kind {
            NodeKind::CleanUp => {
                card.title = "Clean-up phase".into();
                None
            }
            NodeKind::Block { .. } if change.is_none() && !stack.entries.is_empty() => {
                Some("condition false")
            }
            NodeKind::Local => truth.map(|holds| if holds { "true" } else { "false" }),
            NodeKind::Operation { operation: Operation::Forget, .. } => Some(words.forget.base),
            _ if is_unexpanded => Some("not expanded"),
            _ if is_conditional => Some("conditional"),
            _ => match card.action {
                Some(Action::Create) => Some(words.create.base),
                Some(Action::Update) => Some(words.update.base),
                Some(Action::Delete) => Some(words.delete.base),
                Some(Action::Forget) => Some(words.forget.base),
                _ => None,
            },
        };
        Node { note: note.map(String::from).or(card.note), ..card }
    }

    pub(super) fn describe_stack_node(&self, details: &mut Details, node: &plan::Node) {
        let Some(stack) = self.plan.stack() else { return };
        let output = node.address.root_output().and_then(|name| named(&self.plan.outputs, name));
        details.value = output
            .or_else(|| named(&stack.sections, &node.address))
            .map(|entry| Notation::Template.shown(&entry.after));
        if let Some(change) = node.changes().first().and_then(|&change| self.plan.change(change)) {
            let date = self
                .plan
                .providers
                .first()
                .and_then(|provider| provider.version.as_ref())
                .filter(|_| change.has_schema);
            let type_name = change.address.type_name();
            details.provider = Some(
                date.map_or(format!("{type_name}, with no schema"), |date| format!("{type_name} of {date}")),
            );
        }
    }

    /// The parameters, mappings and conditions that an update changes. A new stack lists none.
    pub(super) fn stack_sections(&self) -> impl Iterator<Item = &'a OutputChange> + use<'a> {
        self.plan.stack().into_iter().filter(|stack| stack.is_update).flat_map(|stack| &stack.sections)
    }

    pub(super) fn parameters(&self) -> Vec<Parameter> {
        let owned = |text: &Option<ecow::EcoString>| text.as_deref().map(String::from);
        let declared = self.plan.stack().into_iter().flat_map(|stack| &stack.parameters);
        let fields = declared.map(|parameter| Parameter {
            name: parameter.name.to_string(),
            type_name: parameter.type_name.to_string(),
            description: owned(&parameter.description),
            allowed_values: parameter.allowed_values.iter().map(ToString::to_string).collect(),
            no_echo: parameter.no_echo,
            before: owned(&parameter.before),
            after: owned(&parameter.after),
            place: self.source_map.of(parameter.span),
        });
        fields.collect()
    }
}

/// Finds an entry by name. `entries` must be sorted by name.
fn named<'e>(entries: &'e [OutputChange], name: &str) -> Option<&'e OutputChange> {
    entries.get(entries.binary_search_by_key(&name, |entry| &entry.name).ok()?)
}
