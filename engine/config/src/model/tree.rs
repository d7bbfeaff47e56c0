//! A whole configuration: the tree of modules under the root.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;
use std::rc::Rc;
use std::sync::Arc;

use ecow::EcoString;
use planscope_address::{ConfigResource, ModuleInstance, ModulePath};
use planscope_eval::Flavor;
use planscope_syntax::{FileRead, Side};
use planscope_workspace::remote::{ModuleCopy, ModuleRequest};

use super::{Input, Module, ModuleCall, Removed, Resource};
use crate::address::ProviderSource;

/// The root module and all the modules that it calls, directly or not.
#[derive(Debug, Clone)]
pub struct Configuration {
    pub flavor: Flavor,
    pub side: Side,
    /// The root comes first, and each module after its parent.
    pub modules: Vec<ModuleNode>,
    /// The values given to declared root variables, not yet converted to their types.
    pub inputs: BTreeMap<EcoString, Input>,
    /// Whether some file did not parse, so that declarations or values may be missing.
    pub has_syntax_errors: bool,
    /// The versions that `.terraform.lock.hcl` selects.
    pub locked_providers: BTreeMap<ProviderSource, EcoString>,
    /// The files that loading read besides the sources, such as the list of downloaded modules.
    pub file_reads: Vec<FileRead>,
    /// Every call with a remote source, whether its files are here or not.
    pub remote_modules: Vec<RemoteModule>,
    /// The fetched packages, by [`ModuleRequest::call`].
    pub packages: BTreeMap<String, Rc<ModuleCopy>>,
}

#[derive(Debug, Clone)]
pub struct RemoteModule {
    pub path: ModulePath,
    pub source: EcoString,
    pub request: ModuleRequest,
    /// Its files, or else the cause that the host gave for having none.
    pub copy: Result<Rc<ModuleCopy>, Option<String>>,
}

/// A position in [`Configuration::modules`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModuleId(pub(crate) u32);

impl ModuleId {
    pub const ROOT: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A module at one place in the tree. A folder that is called twice has two nodes.
#[derive(Debug, Clone)]
pub struct ModuleNode {
    pub id: ModuleId,
    pub path: ModulePath,
    pub parent: Option<ModuleId>,
    /// The module's folder, relative to the root module's. It is empty for the root.
    pub folder: EcoString,
    /// The source and version that the call asks for, if `folder` holds a downloaded or attached copy.
    pub origin: Option<RemoteSource>,
    /// The fetched package that holds the module, whether its own call is the remote one or not.
    pub package: Option<Rc<ModuleCopy>>,
    /// The copy of a remote module that it may not read beyond. A fetched module always has one.
    pub confinement: Option<Rc<ModuleCopy>>,
    /// The declarations, which all calls of one folder share.
    pub module: Arc<Module>,
    /// What each of `module.calls` leads to, by the call's name.
    pub callees: BTreeMap<EcoString, Callee>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Callee {
    Loaded(ModuleId),
    /// A closed module: a registry, Git or other source whose files are absent. This is not an error.
    Remote(RemoteSource),
    /// The module could not be read, and an error says why.
    Failed,
}

/// A call's `source` and `version`, evaluated.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RemoteSource {
    pub source: EcoString,
    pub version: Option<EcoString>,
}

impl ModuleNode {
    fn new(id: ModuleId, path: ModulePath, parent: Option<ModuleId>, module: Arc<Module>) -> Self {
        Self {
            id,
            path,
            parent,
            folder: EcoString::new(),
            origin: None,
            package: None,
            confinement: None,
            module,
            callees: BTreeMap::new(),
        }
    }

    /// The folder in the paths of its source files. Calls of one fetched module share it, unlike `folder`.
    pub fn source_folder(&self) -> String {
        self.package.as_ref().map_or(self.folder.to_string(), |package| package.labelled(&self.folder))
    }

    pub fn child(&self, call: &str) -> Option<ModuleId> {
        match self.callees.get(call)? {
            Callee::Loaded(id) => Some(*id),
            Callee::Remote(_) | Callee::Failed => None,
        }
    }
}

impl Configuration {
    /// A configuration with only a root module. [`Self::add_callee`] adds the others.
    pub fn of_root(flavor: Flavor, module: impl Into<Arc<Module>>) -> Self {
        let root = ModuleNode::new(ModuleId::ROOT, ModulePath::root(), None, module.into());
        let (inputs, locked_providers) = Default::default();
        Self {
            flavor,
            side: Side::After,
            modules: vec![root],
            inputs,
            has_syntax_errors: false,
            locked_providers,
            file_reads: Vec::new(),
            remote_modules: Vec::new(),
            packages: BTreeMap::new(),
        }
    }

    /// Adds `module` to the tree, as the target of the block named `call` in `parent`.
    pub fn add_callee(&mut self, parent: ModuleId, call: &EcoString, module: Arc<Module>) -> ModuleId {
        let (id, path) = (ModuleId(self.modules.len() as u32), self[parent].path.child(call.clone()));
        self.modules[parent.index()].callees.insert(call.clone(), Callee::Loaded(id));
        self.modules.push(ModuleNode::new(id, path, Some(parent), module));
        id
    }

    /// Closes the remote modules that `is_unwanted` picks: treats them as if their files were absent.
    pub fn close(&mut self, is_unwanted: impl Fn(&ModuleNode) -> bool) {
        let mut new_ids: Vec<Option<ModuleId>> = Vec::new();
        for mut node in std::mem::take(&mut self.modules) {
            let id = ModuleId(self.modules.len() as u32);
            let parent = node.parent.map(|parent| new_ids[parent.index()]);
            let closed = node.origin.clone().filter(|_| is_unwanted(&node));
            let is_kept = closed.is_none() && parent != Some(None);
            new_ids.push(is_kept.then_some(id));
            if let Some((parent, name)) = parent.flatten().zip(node.path.steps().last()) {
                let callee = closed.map_or(Callee::Loaded(id), Callee::Remote);
                self.modules[parent.index()].callees.insert(name.clone(), callee);
            }
            if is_kept {
                (node.id, node.parent) = (id, parent.flatten());
                self.modules.push(node);
            }
        }
    }

    /// The module, and then each one around it.
    pub fn outwards(&self, module: ModuleId) -> impl Iterator<Item = &ModuleNode> {
        std::iter::successors(Some(&self[module]), |node| Some(&self[node.parent?]))
    }

    /// The calls and the names of the packages that the host fetched.
    pub fn fetched_names(&self) -> BTreeSet<String> {
        let fetched = self.remote_modules.iter().filter(|it| self.packages.contains_key(&it.request.call));
        fetched.flat_map(|it| [it.request.call.clone(), it.request.package.name()]).collect()
    }

    /// Confines the fetched modules, and those among the other side's [`Self::fetched_names`]. If only one side were
    /// confined, a file that the other reads would seem to be edited.
    pub fn confine(&mut self, fetched_opposite: &BTreeSet<String>) {
        let remote: BTreeMap<_, _> = self.remote_modules.iter().map(|it| (&it.path, it)).collect();
        for index in 0..self.modules.len() {
            let node = &self.modules[index];
            let around = node.parent.and_then(|parent| self.modules[parent.index()].confinement.clone());
            self.modules[index].confinement = match remote.get(&node.path) {
                Some(RemoteModule { request, copy, .. }) => {
                    let is_opposite = [&request.call, &request.package.name()]
                        .iter()
                        .any(|it| fetched_opposite.contains(*it));
                    copy.clone().ok().filter(|_| node.package.is_some() || around.is_some() || is_opposite)
                }
                None => around,
            };
        }
    }

    /// What the call at `path` leads to. `None` if there is no such call, or it lies in a closed module.
    pub fn callee(&self, path: &ModulePath) -> Option<&Callee> {
        self.find(&path.parent()?)?.callees.get(path.steps().last()?)
    }

    pub fn call(&self, path: &ModulePath) -> Option<&ModuleCall> {
        self.find(&path.parent()?)?.module.calls.get(path.steps().last()?)
    }

    /// The first call on the way to `module` that leads to no files, and its position among the steps of `module`.
    pub fn first_unloaded(&self, module: &ModuleInstance) -> Option<(usize, &Callee)> {
        let mut node = self.root();
        for (depth, step) in module.steps().iter().enumerate() {
            match node.callees.get(&step.name)? {
                Callee::Loaded(child) => node = &self[*child],
                callee => return Some((depth, callee)),
            }
        }
        None
    }

    pub fn root(&self) -> &ModuleNode {
        &self[ModuleId::ROOT]
    }

    pub fn find(&self, path: &ModulePath) -> Option<&ModuleNode> {
        path.steps().iter().try_fold(self.root(), |node, call| Some(&self[node.child(call)?]))
    }

    pub fn resource(&self, address: &ConfigResource) -> Option<&Resource> {
        self.find(&address.module)?.module.resources.get(&address.resource)
    }

    /// Every `removed` block, with the path of the module that holds it.
    pub fn removed_blocks(&self) -> impl Iterator<Item = (&ModulePath, &Removed)> {
        self.modules.iter().flat_map(|node| node.module.removed.iter().map(|removed| (&node.path, removed)))
    }

    /// The parent of a module, and the parent's block that calls it. `None` for the root.
    pub fn caller(&self, id: ModuleId) -> Option<(&ModuleNode, &ModuleCall)> {
        let parent = &self[self[id].parent?];
        Some((parent, parent.module.calls.get(self[id].path.steps().last()?)?))
    }
}

impl Index<ModuleId> for Configuration {
    type Output = ModuleNode;

    fn index(&self, id: ModuleId) -> &ModuleNode {
        &self.modules[id.index()]
    }
}
