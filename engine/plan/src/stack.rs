//! The extra data of a plan that is a CloudFormation change set.

mod blind_spot;
mod cause;
mod notation;
mod order;
mod words;

use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_syntax::Span;
use planscope_value::Value;

pub use self::blind_spot::{StackBlindSpot, Unexpanded};
pub use self::cause::{CauseKind, StackCause};
pub use self::order::{add_clean_up, stack_operation};
use crate::{Address, OutputChange};

/// The provider of every change in a stack.
pub const STACK_PROVIDER: &str = "cloudformation";

/// The key of the assumption that stands for all that AWS generated for the deployed stack.
pub const DEPLOYED_RESOURCES: &str = "Deployed resources";

#[derive(Debug, Clone, Default)]
pub struct Stack {
    /// False for a new stack.
    pub is_update: bool,
    /// Whether this is the change set that `--include-property-values` gives, which can list fewer resources.
    pub has_property_values: bool,
    /// One for each of the plan's changes.
    pub entries: BTreeMap<Address, StackEntry>,
    /// The type of each resource that After declares, including those that have no change.
    pub types: BTreeMap<Address, EcoString>,
    /// The parameters, mappings and conditions of both sides, named like `Parameters.Stage`.
    pub sections: Vec<OutputChange>,
    /// The parameters of After, then those that only Before has, each in the template's order.
    pub parameters: Vec<Parameter>,
    /// Why each declaration differs between the templates, by its address. Changes that come from other resources are
    /// in the entry's details instead.
    pub causes: BTreeMap<Address, Vec<StackCause>>,
}

#[derive(Debug, Clone)]
pub struct StackEntry {
    /// The deployed resource's physical id, which is what `Ref` gave, if the template determines it.
    pub physical_id: Option<Value>,
    pub details: Vec<ChangeDetail>,
    /// What becomes of the old resource, if it is removed or replaced.
    pub retention: Option<Retention>,
    /// The evaluated resource, as an object of [`ResourceAttribute`]s. Null if there is none.
    pub before: Value,
    pub after: Value,
}

impl StackEntry {
    /// The strongest verdict among the details.
    pub fn recreation(&self) -> Recreation {
        self.details.iter().map(ChangeDetail::verdict).max().unwrap_or(Recreation::Never)
    }
}

/// One cause of a change to one property or resource attribute.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChangeDetail {
    pub attribute: ResourceAttribute,
    /// The top-level property.
    pub name: Option<EcoString>,
    pub recreation: Recreation,
    pub evaluation: Evaluation,
    pub source: ChangeSource,
    /// Whether the old and the new value may be equal after all, since only stand-ins tell them apart.
    pub rests_on_stand_in: bool,
    /// The span of the reference that causes the change, or else of the property.
    pub span: Option<Span>,
}

impl ChangeDetail {
    /// Whether this detail replaces the resource. A change that may not happen replaces it only conditionally.
    pub fn verdict(&self) -> Recreation {
        match self.evaluation {
            Evaluation::Static if !self.rests_on_stand_in => self.recreation,
            Evaluation::Static | Evaluation::Dynamic => self.recreation.min(Recreation::Conditionally),
        }
    }

    /// The property's name, or else the attribute's.
    pub fn target(&self) -> &str {
        self.name.as_deref().unwrap_or(self.attribute.name())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ResourceAttribute {
    Properties,
    Metadata,
    CreationPolicy,
    UpdatePolicy,
    DeletionPolicy,
    UpdateReplacePolicy,
}

impl ResourceAttribute {
    pub const ALL: [Self; 6] = [
        Self::Properties,
        Self::Metadata,
        Self::CreationPolicy,
        Self::UpdatePolicy,
        Self::DeletionPolicy,
        Self::UpdateReplacePolicy,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Properties => "Properties",
            Self::Metadata => "Metadata",
            Self::CreationPolicy => "CreationPolicy",
            Self::UpdatePolicy => "UpdatePolicy",
            Self::DeletionPolicy => "DeletionPolicy",
            Self::UpdateReplacePolicy => "UpdateReplacePolicy",
        }
    }
}

/// Whether a change needs a new resource.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Recreation {
    Never,
    Conditionally,
    Always,
}

/// Whether a change is certain, or is found only during the update.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Evaluation {
    Static,
    Dynamic,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeSource {
    DirectModification,
    ParameterReference(EcoString),
    ResourceReference(EcoString),
    /// `entity` is the attribute as AWS names it: `LogicalId.Attribute`.
    ResourceAttribute {
        resource: EcoString,
        entity: EcoString,
    },
    /// A nested stack, whose own template may have changed.
    Automatic,
}

impl ChangeSource {
    pub fn causing_entity(&self) -> Option<&EcoString> {
        match self {
            Self::ParameterReference(name)
            | Self::ResourceReference(name)
            | Self::ResourceAttribute { entity: name, .. } => Some(name),
            Self::DirectModification | Self::Automatic => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Retention {
    Delete,
    Retain,
    Snapshot,
}

/// Why `from` waits for `to`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum StackEdge {
    Ref,
    GetAtt,
    Sub,
    DependsOn,
    FindInMap,
    Condition,
    /// `from` is the new half of a replacement whose type deletes first.
    DeleteBeforeCreate,
    /// The clean-up phase `from` waits for a create or an update.
    CleanUpAfterChanges,
    /// The deletion `from` waits for the clean-up phase.
    InCleanUp,
    /// `to` deletes something that depended on what `from` deletes.
    DependentDeletedFirst,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StackAssumption {
    /// A parameter with no value.
    Parameter,
    /// A parameter whose deployed value was not given.
    PreviousValue,
    /// The region, the account or the stack's name.
    Setting,
    /// An export, an SSM parameter, a dynamic reference or the zones of a region.
    Lookup,
    /// A macro, a transform, a module or a nested stack.
    Unexpanded,
    /// A local path that neither side has a version of, such as the result of a build.
    LocalFile,
    /// A resource type with no schema.
    Schema,
}

/// What a form needs to ask for a parameter.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Parameter {
    pub name: EcoString,
    pub type_name: EcoString,
    pub description: Option<EcoString>,
    pub allowed_values: Vec<EcoString>,
    pub no_echo: bool,
    /// For each side, the value from a parameter file or the default: empty if there is none, and masked if it is
    /// secret. `None` if that side does not declare the parameter.
    pub before: Option<EcoString>,
    pub after: Option<EcoString>,
    pub span: Option<Span>,
}
