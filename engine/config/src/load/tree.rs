//! Builds the tree of modules, by following the calls from the root.

use std::collections::BTreeMap;
use std::sync::Arc;

use ecow::{EcoString, eco_format};
use planscope_eval::Budget;
use planscope_syntax::hcl::ExprKind;
use planscope_syntax::{Diagnostic, Span, grouped, join_path};

use super::early::EarlyEvaluator;
use super::installed::Manifest;
use super::source::{self, SourceKind};
use super::{LoadOptions, Loader, validate};
use crate::{
    Callee, Configuration, Module, ModuleCall, ModuleId, ModuleNode, RemoteSource, VersionConstraint,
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
    source: EcoString,
    version: Option<(EcoString, VersionConstraint)>,
}

impl TreeBuilder<'_, '_> {
    fn callee(&mut self, parent: ModuleId, call: &ModuleCall) -> Callee {
        let request = self.request(parent, call).map_err(|error| self.loader.diagnostics.push(error));
        let Ok(Some(request)) = request else { return Callee::Failed };

        let folder = self.folder(parent, call, &request);
        let is_remote = matches!(request.kind, SourceKind::Registry | SourceKind::Package);
        let origin = RemoteSource { source: request.source, version: request.version.map(|(text, _)| text) };
        let Some(folder) = folder else { return Callee::Remote(origin) };
        if self.full {
            return Callee::Failed;
        }
        match self.module(parent, &folder) {
            Ok(module) => {
                let id = self.configuration.add_callee(parent, &call.name, module);
                let node = &mut self.configuration.modules[id.index()];
                (node.folder, node.origin) = (folder.into(), is_remote.then_some(origin));
                Callee::Loaded(id)
            }
            Err(error) => {
                self.loader.diagnostics.push(error.at(call.source.as_ref().map(|source| source.span)));
                Callee::Failed
            }
        }
    }

    /// Evaluates the call's `source` and `version`. Gives `None` after an error that is reported already.
    fn request(&self, parent: ModuleId, call: &ModuleCall) -> Result<Option<EvaluatedSource>, Diagnostic> {
        let Some(source_expr) = call.source.as_ref().filter(|source| source.kind != ExprKind::Invalid) else {
            return Ok(None);
        };
        let invalid = |detail: &str| Diagnostic::error("Invalid module source", detail).at(source_expr.span);
        let mut early = EarlyEvaluator::new(&self.configuration, self.loader, self.workspace, &self.budget);
        let source = early.string(parent, source_expr)?.unwrap_or_default();
        let kind = source::classify(&source).ok_or_else(|| {
            invalid("This is neither a path, a registry address nor a URL.")
                .with_hint("A path starts with ./ or ../.")
        })?;
        let mut request = EvaluatedSource { kind, source, version: None };
        if let Some(expr) = call.version.as_ref().filter(|version| version.kind != ExprKind::Invalid)
            && let Some(text) = early.string(parent, expr)?
        {
            if kind != SourceKind::Registry {
                return Err(invalid("Only a module from a registry has versions.")
                    .with_label(expr.span, "remove this"));
            }
            let constraint =
                VersionConstraint::parse(&text).ok_or_else(|| VersionConstraint::invalid(expr.span))?;
            request.version = Some((text, constraint));
        }
        Ok(Some(request))
    }

    /// The folder that holds the module's files. `None` if it would have to be downloaded.
    fn folder(&mut self, parent: ModuleId, call: &ModuleCall, request: &EvaluatedSource) -> Option<String> {
        let direct = join_path(&self.configuration[parent].folder, &request.source);
        let exists = |folder: &String| self.loader.files.list(folder).is_some();
        if request.kind == SourceKind::Local || (request.kind == SourceKind::Absolute && exists(&direct)) {
            return Some(direct);
        }
        // The user may attach a copy of a remote module for this one call.
        let path = self.configuration[parent].path.child(call.name.clone());
        let attached =
            planscope_workspace::File::folder_for_module(path.steps().iter().map(|name| name.as_str()));
        if exists(&attached) {
            return Some(attached);
        }
        let installed = self.manifest.get(&path.steps().join("."))?;
        let version = request.version.as_ref().map(|(_, parsed)| parsed);
        if installed.satisfies(request.kind, &request.source, version) {
            return Some(installed.folder()).filter(exists);
        }
        let detail =
            "The copy in .terraform has another source or version than this call, so it is not read.";
        let warning = Diagnostic::warning("Outdated module", detail).at(call.header);
        self.loader.diagnostics.push(warning.with_hint("Run init to download the right one."));
        None
    }

    fn module(&mut self, parent: ModuleId, folder: &str) -> Result<Arc<Module>, Diagnostic> {
        let configuration = &self.configuration;
        let mut callers = std::iter::successors(Some(parent), |&id| configuration[id].parent);
        if callers.any(|id| configuration[id].folder == folder) {
            let detail = "This source leads back to a module that is calling it.";
            return Err(Diagnostic::error("Module calls itself", detail)
                .with_hint("Remove this call, or move what both modules need into a third."));
        }
        if configuration[parent].path.steps().len() >= MAX_MODULE_DEPTH {
            let detail = eco_format!("planscope follows calls at most {MAX_MODULE_DEPTH} levels deep.");
            return Err(Diagnostic::error("Modules nest too deeply", detail)
                .with_hint("Check whether a link to a folder leads back to a caller."));
        }
        let folder = self.read(folder)?;
        self.size.add(&folder).inspect_err(|_| self.full = true)?;
        Ok(folder.module)
    }

    fn read(&mut self, folder: &str) -> Result<LoadedFolder, Diagnostic> {
        if let Some(known) = self.folders.get(folder) {
            return Ok(known.clone());
        }
        if self.loader.files.list(folder).is_none() {
            let error = Diagnostic::error("Module not found", eco_format!("There is no folder {folder}."));
            return Err(error.with_hint(eco_format!("Add the module's files, such as {folder}/main.tf.")));
        }
        let read = LoadedFolder::read(self.loader, folder);
        Ok(self.folders.entry(folder.into()).or_insert(read).clone())
    }
}
