//! What a plan does to each resource instance and output.

mod diff;

use std::sync::Arc;

use ecow::{EcoString, eco_format};
use planscope_address::{Address, Item, ResourceMode};
use planscope_syntax::Span;
use planscope_value::{AssumptionId, Path, Value};

use crate::{ChangeReason, Diff, DiffEntry, Doubt, MayReplace};

/// An index into [`crate::Plan::changes`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChangeId(pub u32);

/// What happens to one object of one resource instance.
#[derive(Debug, Clone)]
pub struct Change {
    pub address: Address,
    /// The key of a deposed object: an old one that a failed replacement left behind.
    pub deposed: Option<EcoString>,
    pub previous_address: Option<Address>,
    /// The full source address, such as `registry.opentofu.org/hashicorp/aws`.
    pub provider: EcoString,
    pub action: Action,
    pub reason: Option<ChangeReason>,
    /// Null if there is no object yet.
    pub before: Value,
    /// Null if there will be no object.
    pub after: Value,
    /// The diff as an imported file states it. `before` and `after` then hold only what it shows.
    pub stated_diff: Option<Arc<[DiffEntry]>>,
    /// The attributes that force the replacement.
    pub replace_paths: Vec<Path>,
    /// The changed attributes for which it is not known whether an update is enough.
    pub may_replace: Vec<MayReplace>,
    pub importing: Option<Import>,
    /// The names of the top-level attributes that are nested blocks.
    pub block_names: Arc<[EcoString]>,
    /// Without a schema, `before` and `after` hold only the attributes that were written or stored.
    pub has_schema: bool,
    /// Whether this one entry stands for all the instances that an unknown `count` or `for_each` will give.
    pub is_ghost: bool,
    /// Set on an unchanged instance that uses the results of a blind spot. It is the block of that blind spot.
    pub may_change_with: Option<Address>,
    /// The block that declares it; for a removed resource, its block in Before.
    pub block: Option<Arc<SourceBlock>>,
    /// Every assumption that its existence or its configuration rests on.
    pub assumptions: Vec<AssumptionId>,
}

impl Change {
    /// A change that has no values, reason, provider or source yet.
    pub fn new(address: Address, action: Action) -> Self {
        Self {
            address,
            deposed: None,
            previous_address: None,
            provider: EcoString::new(),
            action,
            reason: None,
            before: Value::NULL,
            after: Value::NULL,
            stated_diff: None,
            replace_paths: Vec::new(),
            may_replace: Vec::new(),
            importing: None,
            block_names: Arc::default(),
            has_schema: true,
            is_ghost: false,
            may_change_with: None,
            block: None,
            assumptions: Vec::new(),
        }
    }

    /// The span of the whole block that declares it.
    pub fn span(&self) -> Option<Span> {
        self.block.as_ref().map(|block| block.whole)
    }

    /// False for dropping a data source's old result from the state, which no tool reports.
    pub fn is_reported(&self) -> bool {
        self.action != Action::Delete || self.address.mode() == ResourceMode::Managed
    }

    /// Whether the plan's text and log list this change. Plain no-ops and the opening of ephemeral resources are
    /// left out.
    pub fn is_listed(&self) -> bool {
        match self.action {
            Action::NoOp => self.previous_address.is_some() || self.importing.is_some(),
            Action::Open => false,
            _ => self.is_reported(),
        }
    }

    /// Whether the change may replace only because its provider has no pack.
    pub fn lacks_only_a_pack(&self) -> bool {
        !self.may_replace.is_empty() && self.may_replace.iter().all(|may| may.doubt == Doubt::NoPack)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Action {
    NoOp,
    Create,
    Read,
    Update,
    DeleteThenCreate,
    CreateThenDelete,
    /// A replacement that leaves the old object in place and stops tracking it.
    CreateThenForget,
    Delete,
    Forget,
    /// An ephemeral resource is opened for the run, renewed as needed, and closed.
    Open,
    /// An imported plan names an action that planscope does not know.
    Unknown,
}

impl Action {
    pub fn is_replace(self) -> bool {
        matches!(self, Self::DeleteThenCreate | Self::CreateThenDelete | Self::CreateThenForget)
    }

    pub fn creates(self) -> bool {
        self == Self::Create || self.is_replace()
    }

    pub fn destroys(self) -> bool {
        matches!(self, Self::Delete | Self::DeleteThenCreate | Self::CreateThenDelete)
    }

    pub fn forgets(self) -> bool {
        matches!(self, Self::Forget | Self::CreateThenForget)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Import {
    /// The id to import. For an import by identity, this is the identity as text.
    pub id: EcoString,
    pub identity: Option<Value>,
    /// The resource block written for an import that has none.
    pub generated_config: Option<String>,
}

/// The spans of a block and of its parts.
#[derive(Debug, Clone)]
pub struct SourceBlock {
    pub header: Span,
    pub whole: Span,
    /// Each top-level argument or nested block, by name.
    pub arguments: Vec<(EcoString, Span)>,
}

/// What happens to an output of the root module.
#[derive(Debug, Clone)]
pub struct OutputChange {
    /// The root that it belongs to, if an imported file holds several plans.
    pub root: Option<EcoString>,
    pub name: EcoString,
    pub action: Action,
    pub before: Value,
    pub after: Value,
    /// As [`Change::stated_diff`].
    pub stated_diff: Option<Diff>,
    /// Whether it is or was declared sensitive. The values then carry the mark too.
    pub sensitive: bool,
    pub span: Option<Span>,
}

impl OutputChange {
    /// A change to an output that is not sensitive.
    pub fn new(name: EcoString, action: Action, [before, after]: [Value; 2], span: Option<Span>) -> Self {
        Self { root: None, name, action, before, after, stated_diff: None, sensitive: false, span }
    }

    /// The name under which it is listed: `url`, or `web.url` in the root `web`.
    pub fn qualified_name(&self) -> EcoString {
        self.root.as_ref().map_or_else(|| self.name.clone(), |root| eco_format!("{root}.{}", self.name))
    }

    /// Its address in a Terraform plan, such as `output.url`.
    pub fn address(&self) -> Address {
        Address::new(Item::Output(self.qualified_name()))
    }
}
