//! Resource blocks with their lifecycle and provisioners, and `action` blocks.

use ecow::EcoString;
use planscope_address::{self as address, OnFailure, Reference, TriggerEvent};
use planscope_syntax::Span;
use planscope_syntax::hcl::{Block, Body, Expr, Name, Traversal};

use super::{Condition, ProviderRef, Setting};

/// A `resource`, `data` or `ephemeral` block.
#[derive(Debug, Clone)]
pub struct Resource {
    pub address: address::Resource,
    pub repetition: Repetition,
    pub provider: ProviderRef,
    pub depends_on: Vec<Reference>,
    pub lifecycle: Lifecycle,
    pub connection: Option<Body>,
    pub provisioners: Vec<Provisioner>,
    /// The check block that this data source is nested in.
    pub check: Option<EcoString>,
    /// The arguments and blocks for the provider, `dynamic` blocks among them.
    pub body: Body,
    pub header: Span,
    pub span: Span,
}

/// What decides the instances of a block.
#[derive(Debug, Clone, Default)]
pub enum Repetition {
    #[default]
    Single,
    Count(Expr),
    ForEach(Expr),
    /// OpenTofu's `lifecycle { enabled = … }`.
    Enabled(Expr),
}

impl Repetition {
    pub fn expr(&self) -> Option<&Expr> {
        match self {
            Self::Single => None,
            Self::Count(expr) | Self::ForEach(expr) | Self::Enabled(expr) => Some(expr),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Lifecycle {
    /// The span of `create_before_destroy`, if it is true.
    pub create_before_destroy: Option<Span>,
    /// In OpenTofu it may be any expression, and in Terraform only a constant.
    pub prevent_destroy: Option<planscope_syntax::hcl::Attribute>,
    /// `destroy = false` forgets an object where it would be destroyed.
    pub destroy: Option<Setting<bool>>,
    pub ignore_changes: Option<IgnoreChanges>,
    pub replace_triggered_by: Vec<ReplaceTrigger>,
    pub preconditions: Vec<Condition>,
    pub postconditions: Vec<Condition>,
    pub action_triggers: Vec<ActionTrigger>,
}

impl Lifecycle {
    /// Whether `destroy = false` is set, so that objects are forgotten instead of destroyed.
    pub fn forgets(&self) -> bool {
        self.destroy.is_some_and(|destroy| !destroy.value)
    }
}

#[derive(Debug, Clone)]
pub enum IgnoreChanges {
    All,
    /// The paths to ignore. Each starts with an attribute of the resource.
    Paths(Vec<Traversal>),
}

/// One item of `replace_triggered_by`. Its keys may use only `count.index` and `each.key`.
#[derive(Debug, Clone)]
pub struct ReplaceTrigger {
    pub resource: address::Resource,
    pub key: Option<Expr>,
    /// The path to the watched attribute. It is empty if the whole resource or instance is watched.
    pub path: Vec<Access>,
    /// The item as written.
    pub expr: Expr,
}

/// A step of an address whose keys are evaluated while planning.
#[derive(Debug, Clone)]
pub enum Access {
    Attribute(Name),
    Index(Expr),
}

#[derive(Debug, Clone)]
pub struct Provisioner {
    /// The provisioner's type, such as `local-exec`.
    pub kind: EcoString,
    pub when: ProvisionerWhen,
    /// Whether it has `on_failure = continue`.
    pub continue_on_failure: bool,
    pub connection: Option<Body>,
    pub body: Body,
    pub header: Span,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProvisionerWhen {
    Create,
    Destroy,
}

/// Terraform's `action` block.
#[derive(Debug, Clone)]
pub struct Action {
    pub address: address::Resource,
    pub repetition: Repetition,
    pub provider: ProviderRef,
    /// The contents of its `config` block.
    pub body: Body,
    pub header: Span,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub struct ActionTrigger {
    pub events: Vec<TriggerEvent>,
    pub condition: Option<Expr>,
    pub actions: Vec<ActionRef>,
    pub on_failure: OnFailure,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub struct ActionRef {
    pub action: address::Resource,
    pub key: Option<Expr>,
    pub span: Span,
}

/// The name of a nested block: `ingress` for both `ingress { … }` and `dynamic "ingress" { … }`.
pub fn block_name(block: &Block) -> EcoString {
    block.labels.first().filter(|_| block.kind.text == "dynamic").unwrap_or(&block.kind).text.clone()
}
