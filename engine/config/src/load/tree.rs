//! Builds the tree of modules, by following the calls from the root.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use ecow::{EcoString, eco_format};
use planscope_eval::Budget;
use planscope_syntax::hcl::ExprKind;
use planscope_syntax::{Diagnostic, Span, grouped, join_path};
use planscope_workspace::remote::{ModuleCopy, ModuleRequest, PackageAddress, Refusal, SourceKind};

use super::early::EarlyEvaluator;
use super::installed::Manifest;
use super::remote::check_inside;
use super::{LoadOptions, Loader, validate};
use crate::decode::content::invalid_constraint;
use crate::{
    Callee, Configuration, Module, ModuleCall, ModuleId, ModuleNode, RemoteModule, RemoteSource,
    VersionConstraint,
};

pub(super) const MAX_MODULES: usize = 20_000;
const MAX_MODULE_DEPTH: usize = 64;

/// Each call of a module gets its own declarations and edges, so this limit and the next count a module once
/// for each call.
const MAX_DECLARATIONS: usize = 200_000;
const MAX_CALLED_SYMBOLS: usize = 10_000_000;

pub(super) fn build(loader: &mut Loader, options: &LoadOptions) -> Configuration {
    let mut root = LoadedFolder::read(loader, "");
    let mut size = TreeSize::default();
    if let Err(error) = size.add(&root) {
        let files = root.module.files.clone();
        loader.diagnostics.push(error.at(files.first().map(|&file| Span::new(file, 0, 0))));
        loader.broken_files += 1;
        root.module = Arc::new(Module { files, ..Module::default() });
    }
    let mut configuration = Configuration::of_root(options.flavor, root.module.clone());
    configuration.side = loader.side;
    configuration.inputs = loader.inputs(&root.module, options);
    configuration.locked_providers = loader.locked_providers();
    let folders = BTreeMap::from([(EcoString::new(), root)]);
    let workspace = options.environment.iter().find(|(name, _)| name == "TF_WORKSPACE");
    let workspace = workspace.map_or("default", |(_, value)| value);
    let mut tree = TreeBuilder {
        manifest: loader.manifest(),
        workspace,
        loader,
        configuration,
        folders,
        size,
        budget: Budget::default(),
        full: false,
    };

    let mut next = 0;
    while let Some(ModuleNode { id, module, .. }) = tree.configuration.modules.get(next).cloned() {
        let callees = module.calls.iter().map(|(name, call)| (name.clone(), tree.callee(id, call))).collect();
        tree.configuration.modules[next].callees = callees;
        next += 1;
    }
    tree.configuration.confine(&BTreeSet::new());
    tree.configuration.file_reads = tree.loader.reads.to_vec();
    tree.configuration.has_syntax_errors = tree.loader.broken_files > 0;
    if !tree.configuration.has_syntax_errors {
        tree.loader.diagnostics.extend(validate::configuration(&tree.configuration));
    }
    tree.configuration
}

struct TreeBuilder<'a, 'r> {
    loader: &'a mut Loader<'r>,
    manifest: Manifest,
    workspace: &'a str,
    configuration: Configuration,
    folders: BTreeMap<EcoString, LoadedFolder>,
    size: TreeSize,
    budget: Budget,
    /// Whether the tree has passed a limit on its size. That is reported only once.
    full: bool,
}

#[derive(Clone)]
struct LoadedFolder {
    module: Arc<Module>,
    symbols: usize,
}

impl LoadedFolder {
    fn read(loader: &mut Loader, path: &str) -> Self {
        let before = loader.size.symbols();
        let module = Arc::new(loader.module(path));
        Self { module, symbols: loader.size.symbols() - before }
    }
}

/// The size of the tree so far, with a module counted once for each call.
#[derive(Default)]
struct TreeSize {
    modules: usize,
    declarations: usize,
    symbols: usize,
}

impl TreeSize {
    fn add(&mut self, LoadedFolder { module, symbols }: &LoadedFolder) -> Result<(), Diagnostic> {
        self.modules += 1;
        self.symbols += symbols;
        self.declarations += module.variables.len()
            + module.locals.len()
            + module.outputs.len()
            + module.resources.len()
            + module.calls.len()
            + module.providers.len()
            + module.checks.len()
            + module.actions.len();
        let limits = [
            (self.modules, MAX_MODULES, "modules"),
            (self.declarations, MAX_DECLARATIONS, "declarations"),
            (self.symbols, MAX_CALLED_SYMBOLS, "punctuation marks and line ends"),
        ];
        let Some((_, most, unit)) = limits.into_iter().find(|(count, most, _)| count > most) else {
            return Ok(());
        };
        let detail = eco_format!(
            "planscope reads at most {} {unit}, with a module counted once for each call.",
            grouped(most as u64)
        );
        Err(Diagnostic::error("Configuration too large", detail)
            .with_hint("Plan a smaller part by itself, or call a module once with for_each."))
    }
}

/// A call's `source` and `version`, evaluated.
struct EvaluatedSource {
    kind: SourceKind,
    origin: RemoteSource,
    refusal: Option<Refusal>,
}

/// Where a called module lies.
struct Location {
    folder: String,
    /// As [`ModuleNode::package`].
    package: Option<Rc<ModuleCopy>>,
}

impl Location {
    /// As [`ModuleNode::source_folder`].
    fn source_folder(&self) -> String {
        self.package.as_ref().map_or(self.folder.clone(), |package| package.labelled(&self.folder))
    }

    /// The module's name, if its folder is absent and may be in a Git submodule. A host fetches none of those.
    fn submodule(&self) -> Option<EcoString> {
        let package = self.package.as_ref()?;
        let (files, inner) = package.fetched_files().zip(package.inner(&self.folder))?;
        let has_submodules = || files.list("").unwrap_or_default().iter().any(|name| name == ".gitmodules");
        (files.list(inner).is_none() && has_submodules()).then(|| self.source_folder().into())
    }
}

impl TreeBuilder<'_, '_> {
    fn callee(&mut self, parent: ModuleId, call: &ModuleCall) -> Callee {
        let source = self.evaluate(parent, call).map_err(|error| self.loader.diagnostics.push(error));
        let Ok(Some(source)) = source else { return Callee::Failed };

        let Some(location) = self.locate(parent, call, &source) else { return Callee::Remote(source.origin) };
        if let Some(source) = location.submodule() {
            return Callee::Remote(RemoteSource { source, version: None });
        }
        if self.full {
            return Callee::Failed;
        }
        match self.module(parent, &location) {
            Ok(module) => {
                let is_remote = matches!(source.kind, SourceKind::Registry | SourceKind::Package);
                let id = self.configuration.add_callee(parent, &call.name, module);
                let node = &mut self.configuration.modules[id.index()];
                (node.folder, node.package) = (location.folder.into(), location.package);
                node.origin = is_remote.then_some(source.origin);
                Callee::Loaded(id)
            }
            Err(error) => {
                self.loader.diagnostics.push(error.at(call.source.as_ref().map(|source| source.span)));
                Callee::Failed
            }
        }
    }

    /// Evaluates the call's `source` and `version`. Gives `None` after an error that is reported already.
    fn evaluate(&self, parent: ModuleId, call: &ModuleCall) -> Result<Option<EvaluatedSource>, Diagnostic> {
        let Some(source_expr) = call.source.as_ref().filter(|source| source.kind != ExprKind::Invalid) else {
            return Ok(None);
        };
        let invalid = |detail: &str| Diagnostic::error("Invalid module source", detail).at(source_expr.span);
        let mut early = EarlyEvaluator::new(&self.configuration, self.loader, self.workspace, &self.budget);
        let source = early.string(parent, source_expr)?.unwrap_or_default();
        let kind = SourceKind::of(&source).ok_or_else(|| {
            invalid("This is neither a path, a registry address nor a URL.")
                .with_hint("A path starts with ./ or ../.")
        })?;
        let is_computed = source_expr.as_str().is_none();
        let refusal = is_computed.then(|| early.refusal(parent, &PackageAddress::parse(&source).0)).flatten();
        let mut origin = RemoteSource { source, version: None };
        if let Some(expr) = call.version.as_ref().filter(|version| version.kind != ExprKind::Invalid)
            && let Some(text) = early.string(parent, expr)?
        {
            if kind != SourceKind::Registry {
                return Err(invalid("Only a module from a registry has versions.")
                    .with_label(expr.span, "remove this"));
            }
            VersionConstraint::parse(&text).ok_or_else(|| invalid_constraint(expr.span))?;
            origin.version = Some(text);
        }
        Ok(Some(EvaluatedSource { kind, origin, refusal }))
    }

    /// `None` if the module's files would have to be fetched.
    fn locate(&mut self, parent: ModuleId, call: &ModuleCall, source: &EvaluatedSource) -> Option<Location> {
        let (caller, text) = (&self.configuration[parent], &source.origin.source);
        let folder = join_path(&caller.folder, text);
        let is_direct = match source.kind {
            SourceKind::Local => true,
            SourceKind::Absolute => caller.package.is_some() || self.loader.files.list(&folder).is_some(),
            SourceKind::Registry | SourceKind::Package => false,
        };
        if is_direct {
            return Some(Location { folder, package: caller.package.clone() });
        }
        let (path, (package, subfolder)) =
            (caller.path.child(call.name.clone()), PackageAddress::parse(text));
        let request = ModuleRequest {
            package,
            subfolder,
            constraint: source.origin.version.as_ref().map(String::from),
            call: path.steps().join("."),
            flavor: self.configuration.flavor,
            refusal: source.refusal,
        };
        // When `init` replaces a module, it also downloads again all that the module calls.
        let installed = self.manifest.get(&request.call).filter(|_| caller.package.is_none());
        let copy = self.loader.remote_copy(installed, &request, call.header);
        let package = copy.clone().ok().filter(|copy| copy.fetched_files().is_some());
        self.configuration.packages.extend(package.clone().map(|package| (request.call.clone(), package)));
        let location = copy.as_ref().ok().map(|copy| Location { folder: copy.folder.clone(), package });
        self.configuration.remote_modules.push(RemoteModule { path, source: text.clone(), request, copy });
        location
    }

    fn module(&mut self, parent: ModuleId, location: &Location) -> Result<Arc<Module>, Diagnostic> {
        location.package.iter().try_for_each(|package| check_inside(package, &location.folder))?;
        let (configuration, folder) = (&self.configuration, location.source_folder());
        if configuration.outwards(parent).any(|caller| caller.source_folder() == folder) {
            let detail = "This source leads back to a module that is calling it.";
            return Err(Diagnostic::error("Module calls itself", detail)
                .with_hint("Remove this call, or move what both modules need into a third."));
        }
        if configuration[parent].path.steps().len() >= MAX_MODULE_DEPTH {
            let detail = eco_format!("planscope follows calls at most {MAX_MODULE_DEPTH} levels deep.");
            return Err(Diagnostic::error("Modules nest too deeply", detail)
                .with_hint("Check whether a link to a folder leads back to a caller."));
        }
        self.loader.package.clone_from(&location.package);
        let folder = self.read(&folder);
        self.loader.package = None;
        let folder = folder?;
        self.size.add(&folder).inspect_err(|_| self.full = true)?;
        Ok(folder.module)
    }

    fn read(&mut self, folder: &str) -> Result<LoadedFolder, Diagnostic> {
        if let Some(known) = self.folders.get(folder) {
            return Ok(known.clone());
        }
        if self.loader.list(folder).is_none() {
            let error = Diagnostic::error("Module not found", eco_format!("There is no folder {folder}."));
            return Err(error.with_hint(match self.loader.package {
                Some(_) => "Check the folder's name, and that this version has it.".into(),
                None => eco_format!("Add the module's files, such as {folder}/main.tf."),
            }));
        }
        let read = LoadedFolder::read(self.loader, folder);
        Ok(self.folders.entry(folder.into()).or_insert(read).clone())
    }
}
