//! What the views say differently, or in addition, for a CloudFormation change set.

use planscope_plan::{self as plan, Change, NodeKind, OutputChange, Recreation, StackEntry};
use planscope_protocol::{Action, Details, Node, Parameter};

use super::{Presenter, diff};
use crate::scene::changes_of;

impl<'a> Presenter<'a> {
    fn stack_entry(&self, change: &Change) -> Option<&'a StackEntry> {
        self.plan.stack.as_ref()?.entries.get(&change.address.text)
    }

    /// The line under a change in the list.
    pub(super) fn stack_reason(&self, change: &Change) -> Option<String> {
        let entry = self.stack_entry(change)?;
        let cause = entry.causes().min_by_key(|detail| std::cmp::Reverse(detail.verdict()))?.sentence();
        Some(format!("Replacement: {}. {cause}", entry.replacement()))
    }

    /// A logical id does not hold its type, as a Terraform address does.
    pub(super) fn with_stack_words(&self, mut card: Node, node: &plan::Node) -> Node {
        let Some(stack) = &self.plan.stack else { return card };
        let change = changes_of(node).first().and_then(|&change| self.plan.change(change));
        if let Some(change) = change {
            card.caption = change.address.type_name.to_string();
        }
        let is_conditional = change
            .and_then(|it| self.stack_entry(it))
            .is_some_and(|it| it.recreation() == Recreation::Conditionally);
        let is_unexpanded = change.is_some_and(|change| {
            let mut assumptions = change.assumptions.iter().filter_map(|&id| self.plan.assumption(id));
            assumptions.any(|assumption| assumption.key == change.address.text)
        });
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
            _ if is_unexpanded => Some("not expanded"),
            _ if is_conditional => Some("conditional"),
            _ => card.action.and_then(verb),
        };
        Node { note: note.map(String::from).or(card.note), ..card }
    }

    pub(super) fn describe_stack_node(&self, details: &mut Details, node: &plan::Node) {
        let Some(stack) = &self.plan.stack else { return };
        let output = node.address.strip_prefix("Outputs.").and_then(|name| named(&self.plan.outputs, name));
        details.value =
            output.or_else(|| named(&stack.sections, &node.address)).map(|entry| diff::shown(&entry.after));
        match changes_of(node).first().and_then(|&change| self.plan.change(change)) {
            Some(change) => {
                let date = self
                    .plan
                    .providers
                    .first()
                    .and_then(|provider| provider.version.as_ref())
                    .filter(|_| change.has_schema);
                let type_name = &change.address.type_name;
                details.provider =
                    Some(date.map_or(format!("{type_name}, with no schema"), |date| {
                        format!("{type_name} of {date}")
                    }));
            }
            None if matches!(node.kind, NodeKind::Block { .. }) && !stack.entries.is_empty() => {
                details
                    .why
                    .push(self.places.reason("Its condition is false, so it is not created.", node.span));
            }
            None => {}
        }
    }

    /// The parameters, mappings and conditions that an update changes. A new stack lists none.
    pub(super) fn stack_sections(&self) -> impl Iterator<Item = &'a OutputChange> + use<'a> {
        self.plan.stack.iter().filter(|stack| stack.is_update).flat_map(|stack| &stack.sections)
    }

    pub(super) fn parameters(&self) -> Vec<Parameter> {
        let owned = |text: &Option<ecow::EcoString>| text.as_deref().map(String::from);
        let declared = self.plan.stack.iter().flat_map(|stack| &stack.parameters);
        let fields = declared.map(|parameter| Parameter {
            name: parameter.name.to_string(),
            type_name: parameter.type_name.to_string(),
            description: owned(&parameter.description),
            allowed_values: parameter.allowed_values.iter().map(ToString::to_string).collect(),
            no_echo: parameter.no_echo,
            before: owned(&parameter.before),
            after: owned(&parameter.after),
            place: self.places.of(parameter.span),
        });
        fields.collect()
    }
}

/// What a card says in the place of Terraform's word for its action.
fn verb(action: Action) -> Option<&'static str> {
    match action {
        Action::Create => Some("add"),
        Action::Update => Some("modify"),
        Action::Delete => Some("remove"),
        Action::Forget => Some("retain"),
        _ => None,
    }
}

/// `entries` are in the order of their names.
fn named<'e>(entries: &'e [OutputChange], name: &str) -> Option<&'e OutputChange> {
    entries.get(entries.binary_search_by_key(&name, |entry| &entry.name).ok()?)
}
