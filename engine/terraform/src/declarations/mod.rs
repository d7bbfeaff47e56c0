//! One table of everything that a configuration declares, with what each declaration uses.
//!
//! Both graphs and the walk read this table, so each reference is resolved once.

mod closed_modules;
mod collect;
mod references;
mod self_reference;
mod undeclared;
mod uses;

use ecow::EcoVec;
use planscope_address::{self as address, InstanceKey, Item, Subject};
use planscope_config::address::AbsProvider;
use planscope_config::{
    Action, Check, Configuration, Import, Local, ModuleCall, ModuleId, Output, ProviderConfig, Resource,
    Variable,
};
use planscope_eval::Flavor;
use planscope_plan::{Address, EdgeKind, EdgeReason};
use planscope_syntax::hcl::{Attribute, Expr, TraversalStep};
use planscope_syntax::{Diagnostic, Span};
use rustc_hash::FxHashMap;

pub(crate) struct Declarations<'c> {
    pub(crate) configuration: &'c Configuration,
    /// Whether any call leads to a module whose files are absent.
    pub(crate) has_closed_modules: bool,
    entries: Vec<Declaration<'c>>,
    /// A module call's name leads to its `ModuleEnd` or, if it is closed, to its `RemoteModule`.
    by_name: FxHashMap<(ModuleId, Item), DeclarationId>,
    /// The `import` blocks with their modules, by the resource that they import into. The key is `None` if that resource is not declared.
    imports: FxHashMap<Option<DeclarationId>, Vec<(ModuleId, &'c Import)>>,
    undeclared: Vec<undeclared::Undeclared>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct DeclarationId(u32);

impl DeclarationId {
    /// The position in the table. It is also the index of the declaration's node in both graphs.
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

pub(crate) struct Declaration<'c> {
    /// The module whose files hold the declaration.
    pub(crate) module: ModuleId,
    pub(crate) kind: Kind<'c>,
    /// The address with its module path, such as `module.net.local.zones`.
    pub(crate) address: Address,
    pub(crate) span: Option<Span>,
    pub(crate) uses: Vec<Use>,
    /// Whether one of its references is invalid. Evaluating it would only repeat that error.
    pub(crate) is_broken: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Kind<'c> {
    /// `argument` sets the variable, and is written in the calling module.
    Variable {
        variable: &'c Variable,
        argument: Option<&'c Attribute>,
    },
    Local(&'c Local),
    Output(&'c Output),
    Resource(&'c Resource),
    Action(&'c Action),
    Check(&'c Check),
    /// A provider configuration. `None` for a default one that has no block.
    Provider(Option<&'c ProviderConfig>),
    /// The start of a module call, which decides its instances. Everything in the module waits for it.
    ModuleStart {
        call: &'c ModuleCall,
        child: ModuleId,
    },
    /// The end of a module call, which waits for everything in the module and has its outputs as a value.
    ModuleEnd {
        call: &'c ModuleCall,
        child: ModuleId,
        start: DeclarationId,
    },
    /// A call of a closed module: one whose files are absent.
    RemoteModule(&'c ModuleCall),
    /// Something that an expression refers to, but no file declares.
    Missing,
}

/// One reason why a declaration waits for another, such as a reference.
#[derive(Clone)]
pub(crate) struct Use {
    pub(crate) target: DeclarationId,
    pub(crate) reason: EdgeReason,
    /// The literal instance key in the reference, such as `0` in `aws_instance.web[0].id`.
    pub(crate) key: InstanceKey,
    /// The steps after the name and the key, such as `.id`.
    pub(crate) rest: EcoVec<TraversalStep>,
}

impl Use {
    fn new(target: DeclarationId, kind: EdgeKind, span: Option<Span>) -> Self {
        Self { target, reason: EdgeReason { kind, span }, key: InstanceKey::None, rest: EcoVec::new() }
    }

    /// Whether the reference is in an `action_trigger`. The triggered action waits for it, and the resource does not.
    pub(crate) fn is_trigger(&self) -> bool {
        self.reason.kind == EdgeKind::AfterTrigger
    }
}

impl<'c> Declarations<'c> {
    pub(crate) fn new(configuration: &'c Configuration, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut declarations = Self {
            configuration,
            has_closed_modules: (configuration.modules.iter().flat_map(|node| node.callees.values()))
                .any(|callee| matches!(callee, planscope_config::Callee::Remote(_))),
            entries: Vec::new(),
            by_name: FxHashMap::default(),
            imports: FxHashMap::default(),
            undeclared: Vec::new(),
        };
        configuration.modules.iter().for_each(|node| collect::declare_module(&mut declarations, node));
        uses::resolve_all(&mut declarations, diagnostics);
        closed_modules::cut_loops(&mut declarations, diagnostics);
        declarations
    }

    /// Reports each reference to something that no file declares, unless the user gave a value for its address.
    ///
    /// The real tools look into a `dynamic` block's content only once it has an element. So `is_picked` gets the
    /// header of that block, or `None` for a reference outside any.
    pub(crate) fn report_undeclared(
        &self,
        is_picked: impl Fn(Option<Span>) -> bool,
        is_given: impl Fn(&str) -> bool,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let without_value =
            self.undeclared.iter().filter(|it| is_picked(it.dynamic) && !is_given(&self[it.id].address));
        undeclared::report(self.configuration, without_value, diagnostics);
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = DeclarationId> + use<> {
        (0..self.len() as u32).map(DeclarationId)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (DeclarationId, &Declaration<'c>)> {
        (0..).map(DeclarationId).zip(&self.entries)
    }

    pub(crate) fn resources(&self) -> impl Iterator<Item = (DeclarationId, &'c Resource)> {
        self.iter().filter_map(|(id, declaration)| Some((id, declaration.resource()?)))
    }

    /// The declaration of the graph node with this index. `None` if the node is of another kind.
    pub(crate) fn at(&self, index: usize) -> Option<DeclarationId> {
        (index < self.len()).then_some(DeclarationId(index as u32))
    }

    pub(crate) fn find(&self, module: ModuleId, name: Item) -> Option<DeclarationId> {
        self.by_name.get(&(module, name)).copied()
    }

    pub(crate) fn find_resource(&self, address: &address::ConfigResource) -> Option<DeclarationId> {
        let module = self.configuration.find(&address.module)?.id;
        self.find(module, Item::Resource(address.resource.clone()))
            .filter(|&id| self[id].resource().is_some())
    }

    pub(crate) fn find_provider(&self, address: &AbsProvider) -> Option<DeclarationId> {
        self.find(self.configuration.find(&address.module)?.id, address.item())
    }

    pub(crate) fn imports_into(
        &self,
        id: Option<DeclarationId>,
    ) -> impl Iterator<Item = (ModuleId, &'c Import)> {
        self.imports.get(&id).into_iter().flatten().copied()
    }

    pub(crate) fn block_address(&self, id: DeclarationId) -> Option<address::ConfigResource> {
        let resource = self[id].resource()?.address.clone();
        Some(address::ConfigResource { module: self.configuration[self[id].module].path.clone(), resource })
    }

    /// The `ModuleStart` of the call of `module`. The root module has none.
    pub(crate) fn start_of(&self, module: ModuleId) -> Option<DeclarationId> {
        self.end_of(module).map(|end| self.expanded_by(end))
    }

    /// The `ModuleEnd` of the call of `module`.
    pub(crate) fn end_of(&self, module: ModuleId) -> Option<DeclarationId> {
        let node = &self.configuration[module];
        self.find(node.parent?, Item::Module(node.path.steps().last()?.clone()))
    }

    /// The declaration that decides the instances of `id`: a module's start for its end, and otherwise `id` itself.
    pub(crate) fn expanded_by(&self, id: DeclarationId) -> DeclarationId {
        if let Kind::ModuleEnd { start, .. } = self[id].kind { start } else { id }
    }
}

impl<'c> Declaration<'c> {
    pub(crate) fn resource(&self) -> Option<&'c Resource> {
        if let Kind::Resource(resource) = self.kind { Some(resource) } else { None }
    }

    /// The `count`, `for_each` or `enabled` expression of a resource or a module call.
    pub(crate) fn repetition(&self) -> Option<&'c Expr> {
        match self.kind {
            Kind::Resource(resource) => resource.repetition.expr(),
            Kind::ModuleStart { call, .. } | Kind::RemoteModule(call) => call.repetition.expr(),
            _ => None,
        }
    }

    pub(crate) fn is_root_output(&self) -> bool {
        self.module == ModuleId::ROOT && matches!(self.kind, Kind::Output(_))
    }

    pub(crate) fn is_managed(&self) -> bool {
        self.resource().is_some_and(|resource| resource.address.mode == address::ResourceMode::Managed)
    }

    /// Whether this is a provider configuration that waits for another declaration.
    pub(crate) fn is_configured_provider(&self) -> bool {
        matches!(self.kind, Kind::Provider(_)) && !self.uses.is_empty()
    }

    pub(crate) fn provider(&self) -> Option<DeclarationId> {
        self.uses.iter().find(|used| used.reason.kind == EdgeKind::Provider).map(|used| used.target)
    }

    /// The uses that must be planned before this declaration.
    pub(crate) fn prerequisites(&self) -> impl Iterator<Item = &Use> {
        self.uses.iter().filter(|used| !used.is_trigger())
    }
}

impl<'c> std::ops::Index<DeclarationId> for Declarations<'c> {
    type Output = Declaration<'c>;

    fn index(&self, id: DeclarationId) -> &Self::Output {
        &self.entries[id.index()]
    }
}

/// What an action calls the resource that triggers it. Anywhere else it is the name of a resource type.
pub(crate) const CALLER: &str = "caller";

/// Reads a reference as `flavor` does: to Terraform, `tofu.workspace` is a resource of type `tofu`.
pub(crate) fn subject_in(flavor: Flavor, subject: Subject) -> Subject {
    match subject {
        Subject::Tofu(name) if flavor == Flavor::Terraform => Subject::Resource {
            resource: address::Resource::new(address::ResourceMode::Managed, "tofu", name),
            key: InstanceKey::None,
        },
        subject => subject,
    }
}
