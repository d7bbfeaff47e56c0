//! A change set's reasons in CloudFormation's own words.

use planscope_syntax::Span;

use super::{
    ChangeDetail, ChangeSource, Evaluation, Recreation, Retention, StackAssumption, StackEdge, StackEntry,
};
use crate::{Action, Assumption, AssumptionKind, Change, ChangeReason, DEPLOYED_RESOURCES, StackReason};

impl StackEntry {
    /// The change set's `Replacement`.
    pub fn replacement(&self) -> &'static str {
        match self.recreation() {
            Recreation::Never => "False",
            Recreation::Conditionally => "Conditional",
            Recreation::Always => "True",
        }
    }

    /// The change set's `PolicyAction`.
    pub fn policy_action(&self) -> Option<&'static str> {
        Some(match (self.retention?, self.after.is_null()) {
            (Retention::Delete, true) => "Delete",
            (Retention::Retain, true) => "Retain",
            (Retention::Snapshot, true) => "Snapshot",
            (Retention::Delete, false) => "ReplaceAndDelete",
            (Retention::Retain, false) => "ReplaceAndRetain",
            (Retention::Snapshot, false) => "ReplaceAndSnapshot",
        })
    }

    /// Sentences on why `change` happens and what follows from it. This must be the entry of `change`.
    pub fn explain(&self, change: &Change) -> Vec<(String, Option<Span>)> {
        let header = change.block.as_ref().map(|block| block.header);
        let mut steps = Vec::new();
        if let Some(ChangeReason::Stack(reason)) = &change.reason {
            steps.push((reason.sentence(), reason.span().or(header)));
        }
        let causes: Vec<&ChangeDetail> = self.causes().collect();
        for causes in causes.chunk_by(|a, b| (a.attribute, &a.name) == (b.attribute, &b.name)) {
            let causes = causes.iter();
            steps.extend(causes.clone().map(|detail| (detail.sentence(), detail.span)));
            let strongest = causes.max_by_key(|detail| detail.verdict());
            steps.extend(strongest.and_then(|detail| detail.consequence(change)).map(|text| (text, None)));
        }
        steps.extend(self.outcome(change.action).map(|text| (text.to_owned(), None)));
        steps
    }

    /// The details, without each dynamic direct modification, which only repeats the reference beside it.
    pub fn causes(&self) -> impl Iterator<Item = &ChangeDetail> {
        self.details.iter().filter(|detail| {
            (&detail.source, detail.evaluation) != (&ChangeSource::DirectModification, Evaluation::Dynamic)
        })
    }

    /// What becomes of the old resource, or that there is nothing to do.
    pub fn outcome(&self, action: Action) -> Option<&'static str> {
        Some(match (action, self.retention) {
            (Action::NoOp, _) => "Both templates give it the same values.",
            (Action::Forget, _) => {
                "Its `DeletionPolicy` retains it: it leaves the stack and goes on existing."
            }
            (Action::Delete, Some(Retention::Snapshot)) => {
                "It is deleted in the clean-up phase, after a snapshot is taken."
            }
            (Action::Delete, _) => "It is deleted in the clean-up phase.",
            (Action::DeleteThenCreate, _) => {
                "This type deletes the old resource before it creates the new one."
            }
            (Action::CreateThenForget, _) => {
                "A new resource is created. Its `UpdateReplacePolicy` retains the old one, outside the stack."
            }
            (Action::CreateThenDelete, Some(Retention::Snapshot)) => {
                "A new resource is created. The old one is deleted in the clean-up phase, after a snapshot is taken."
            }
            (Action::CreateThenDelete, _) => {
                "A new resource is created first, and the old one is deleted in the clean-up phase."
            }
            _ => return None,
        })
    }
}

impl ChangeDetail {
    /// A sentence on whether this detail replaces the resource. `None` if it never does.
    pub fn consequence(&self, change: &Change) -> Option<String> {
        let target = self.target();
        Some(match (self.recreation, self.evaluation) {
            (Recreation::Never, _) => return None,
            (Recreation::Always, _) if self.rests_on_stand_in => format!(
                "Changing `{target}` requires replacement, but only stand-ins differ here, and the real values may be equal."
            ),
            (Recreation::Always, Evaluation::Static) => format!("Changing `{target}` requires replacement."),
            (Recreation::Always, Evaluation::Dynamic) => {
                format!("If `{target}` does change, that requires replacement. Only the update will tell.")
            }
            (Recreation::Conditionally, _) if change.address.type_name().starts_with("Custom::") => {
                format!("A custom resource's own code decides whether a change to `{target}` replaces it.")
            }
            (Recreation::Conditionally, _) if !change.has_schema => {
                format!("This type has no schema here, so a change to `{target}` may require replacement.")
            }
            (Recreation::Conditionally, _) => {
                format!("Some changes to `{target}` require replacement, and others do not.")
            }
        })
    }

    pub fn sentence(&self) -> String {
        self.source.sentence(&format!("`{}`", self.target()), self.evaluation)
    }
}

impl ChangeSource {
    /// A sentence on how this source changes `target`, which is a property's name between backticks.
    pub fn sentence(&self, target: &str, evaluation: Evaluation) -> String {
        match (self, evaluation) {
            (ChangeSource::DirectModification, _) => format!("The template gives {target} another value."),
            (ChangeSource::ParameterReference(name), _) => {
                format!("{target} reads the parameter `{name}`, which has a new value.")
            }
            (ChangeSource::ResourceReference(name), Evaluation::Static) => {
                format!("{target} refers to `{name}`, which gets a new physical id.")
            }
            (ChangeSource::ResourceReference(name), Evaluation::Dynamic) => {
                format!("{target} refers to `{name}`, which may be replaced.")
            }
            (ChangeSource::ResourceAttribute { entity: name, .. }, Evaluation::Static) => {
                format!("{target} reads `{name}`, which is known only once the new resource exists.")
            }
            (ChangeSource::ResourceAttribute { entity: name, .. }, Evaluation::Dynamic) => {
                format!("{target} reads `{name}`, which may change when that resource is modified.")
            }
            (ChangeSource::Automatic, _) => {
                "A nested stack is updated with its parent, since its own template may have changed.".into()
            }
        }
    }
}

impl StackReason {
    /// Its name in machine-readable output.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::ConditionTrue { .. } => "condition_true",
            Self::ConditionFalse { .. } => "condition_false",
            Self::Looped { .. } => "loop_item",
        }
    }

    pub(crate) fn sentence(&self) -> String {
        match self {
            Self::Added => "It is in the template and not yet in the stack.".into(),
            Self::Removed => "It is no longer in the template.".into(),
            Self::ConditionTrue { condition, .. } => format!("Its condition `{condition}` is now true."),
            Self::ConditionFalse { condition, .. } => format!("Its condition `{condition}` is now false."),
            Self::Looped { name, item, is_added } => {
                format!(
                    "The list of `{name}` {} `{item}`.",
                    if *is_added { "now has" } else { "no longer has" }
                )
            }
        }
    }

    fn span(&self) -> Option<Span> {
        match self {
            Self::Added | Self::Removed | Self::Looped { .. } => None,
            Self::ConditionTrue { span, .. } | Self::ConditionFalse { span, .. } => Some(*span),
        }
    }
}

impl StackEdge {
    /// Its name in machine-readable output.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ref => "ref",
            Self::GetAtt => "get_att",
            Self::Sub => "sub",
            Self::DependsOn => "depends_on",
            Self::FindInMap => "find_in_map",
            Self::Condition => "condition",
            Self::DeleteBeforeCreate => "delete_before_create",
            Self::CleanUpAfterChanges => "clean_up_after_changes",
            Self::InCleanUp => "in_clean_up",
            Self::DependentDeletedFirst => "dependent_deleted_first",
        }
    }

    pub(crate) fn sentence(self, from: &str, to: &str) -> String {
        match self {
            Self::Ref => format!("{from} has a Ref to {to}."),
            Self::GetAtt => format!("{from} reads an attribute of {to} with Fn::GetAtt."),
            Self::Sub => format!("{from} names {to} in Fn::Sub."),
            Self::DependsOn => format!("{from} names {to} in DependsOn."),
            Self::FindInMap => format!("{from} looks a value up in {to}."),
            Self::Condition => format!("{from} tests {to}."),
            Self::DeleteBeforeCreate => format!("The old {to} is deleted before its replacement is created."),
            Self::CleanUpAfterChanges => {
                format!("Clean-up starts after every create and update, {to} included.")
            }
            Self::InCleanUp => {
                format!("The old {from} stays until the clean-up phase, so that a rollback can use it.")
            }
            Self::DependentDeletedFirst => format!("{to} depended on {from}, so it is deleted first."),
        }
    }
}

impl Assumption {
    /// What is assumed, in the words of the tool.
    pub fn sentence(&self) -> &'static str {
        if self.is_withheld && matches!(self.kind, AssumptionKind::File | AssumptionKind::DataSource) {
            "A file is not text, or was left out of the link, so a stand-in is used."
        } else if self.is_withheld {
            "The sender left this out of the link, so a stand-in is used."
        } else if self.key == DEPLOYED_RESOURCES {
            "The stack is not read, so the physical ids and attributes that AWS generated are stand-ins."
        } else {
            self.kind.sentence()
        }
    }
}

impl StackAssumption {
    /// Its name in machine-readable output.
    pub fn name(self) -> &'static str {
        match self {
            Self::Parameter => "parameter",
            Self::PreviousValue => "previous_value",
            Self::Setting => "setting",
            Self::Lookup => "lookup",
            Self::Unexpanded => "unexpanded",
            Self::LocalFile => "local_file",
            Self::Schema => "schema",
        }
    }

    pub(crate) fn sentence(self) -> &'static str {
        match self {
            Self::Parameter => "This parameter has no value, so a stand-in is used.",
            Self::PreviousValue => {
                "Its deployed value was not given, so it is taken to be the same as the new one."
            }
            Self::Setting => "This depends on where the stack is deployed, and was not set.",
            Self::Lookup => {
                "AWS would look this up in your account. It is taken to be the same before and after."
            }
            Self::Unexpanded => "This is drawn as written and not expanded, so AWS may list other changes.",
            Self::LocalFile => {
                "This local path is missing, or git ignores it. What it holds is taken to be the same on both sides."
            }
            Self::Schema => "This type's schema is not known, so any change to a property may replace.",
        }
    }
}
