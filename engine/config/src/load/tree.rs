//! Follows module calls from the root.

use std::collections::BTreeMap;
use std::sync::Arc;

use ecow::{EcoString, eco_format};
use planscope_syntax::hcl::ExprKind;
use planscope_syntax::{Diagnostic, join_path};

use super::early::Early;
use super::installed::Manifest;
use super::source::{self, SourceKind};
use super::{LoadOptions, Reader, validate};
use crate::address::ModulePath;
use crate::{Callee, Configuration, Module, ModuleCall, ModuleId, ModuleNode, VersionConstraint};

pub(super) const MAX_MODULES: usize = 20_000;
const MAX_MODULE_DEPTH: usize = 64;

pub(super) fn build(reader: &mut Reader, options: &LoadOptions) -> Configuration {
    let root = reader.module("");
    let configuration = Configuration {
        flavor: options.flavor,
        modules: Vec::new(),
        inputs: reader.inputs(&root, options),
        has_syntax_errors: false,
        locked_providers: reader.locked_providers(),
    };
    let root = Arc::new(root);
    let folders = BTreeMap::from([(EcoString::new(), root.clone())]);
    let workspace = options.environment.iter().find(|(name, _)| name == "TF_WORKSPACE");
    let workspace = workspace.map_or("default", |(_, value)| value);
    let mut tree =
        Tree { manifest: reader.manifest(), workspace, reader, configuration, folders, full: false };
    tree.add(None, ModulePath::root(), EcoString::new(), root);
    let mut next = 0;
    while let Some(ModuleNode { id, module, .. }) = tree.configuration.modules.get(next).cloned() {
        let callees = module.calls.iter().map(|(name, call)| (name.clone(), tree.callee(id, call))).collect();
        tree.configuration.modules[next].callees = callees;
        next += 1;
    }
    tree.configuration.has_syntax_errors = tree.reader.broken_files > 0;
    if !tree.configuration.has_syntax_errors {
        tree.reader.diagnostics.extend(validate::configuration(&tree.configuration));
    }
    tree.configuration
}

struct Tree<'a, 'r> {
    reader: &'a mut Reader<'r>,
    manifest: Manifest,
    workspace: &'a str,
    configuration: Configuration,
    folders: BTreeMap<EcoString, Arc<Module>>,
    /// Whether reaching [`MAX_MODULES`] has been reported.
    full: bool,
}

/// A call's `source` and `version`, evaluated.
struct Request {
    kind: SourceKind,
    source: EcoString,
    version: Option<(EcoString, VersionConstraint)>,
}

impl Tree<'_, '_> {
    fn add(
        &mut self,
        parent: Option<ModuleId>,
        path: ModulePath,
        folder: EcoString,
        module: Arc<Module>,
    ) -> ModuleId {
        let id = ModuleId(self.configuration.modules.len() as u32);
        self.configuration.modules.push(ModuleNode {
            id,
            path,
            parent,
            folder,
            module,
            callees: BTreeMap::new(),
        });
        id
    }

    fn callee(&mut self, parent: ModuleId, call: &ModuleCall) -> Callee {
        let request = self.request(parent, call).map_err(|error| self.reader.diagnostics.push(error));
        let Ok(Some(request)) = request else { return Callee::Failed };
        let path = self.configuration[parent].path.child(call.name.clone());
        let Some(folder) = self.folder(parent, &path, call, &request) else {
            return Callee::Remote { source: request.source, version: request.version.map(|(text, _)| text) };
        };
        if self.full {
            return Callee::Failed;
        }
        match self.module(parent, &folder) {
            Ok(module) => Callee::Loaded(self.add(Some(parent), path, folder.into(), module)),
            Err(error) => {
                self.reader.diagnostics.push(error.at(call.source.as_ref().map(|source| source.span)));
                Callee::Failed
            }
        }
    }

    /// `None` after an error that is reported already.
    fn request(&self, parent: ModuleId, call: &ModuleCall) -> Result<Option<Request>, Diagnostic> {
        let Some(source_expr) = call.source.as_ref().filter(|source| source.kind != ExprKind::Invalid) else {
            return Ok(None);
        };
        let invalid = |detail: &str| Diagnostic::error("Invalid module source", detail).at(source_expr.span);
        let mut early = Early::new(&self.configuration, self.reader.files, self.workspace);
        let source = early.string(parent, source_expr)?.unwrap_or_default();
        let kind = source::classify(&source).ok_or_else(|| {
            invalid("This is neither a path, a registry address nor a URL.")
                .with_hint("A path starts with ./ or ../.")
        })?;
        let mut request = Request { kind, source, version: None };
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

    /// `None` if the module would have to be downloaded.
    fn folder(
        &mut self,
        parent: ModuleId,
        path: &ModulePath,
        call: &ModuleCall,
        request: &Request,
    ) -> Option<String> {
        let direct = join_path(&self.configuration[parent].folder, &request.source);
        let exists = |folder: &String| self.reader.files.list(folder).is_some();
        if request.kind == SourceKind::Local || (request.kind == SourceKind::Absolute && exists(&direct)) {
            return Some(direct);
        }
        // The user's own copy of a remote module, for this one call.
        let attached = format!("attached/{}", path.steps().join("."));
        if exists(&attached) {
            return Some(attached);
        }
        let installed = self.manifest.get(path)?;
        if installed.satisfies(
            request.kind,
            &request.source,
            request.version.as_ref().map(|(_, parsed)| parsed),
        ) {
            return Some(installed.folder()).filter(exists);
        }
        let detail =
            "The copy in .terraform has another source or version than this call, so it is not read.";
        let warning = Diagnostic::warning("Outdated module", detail).at(call.header);
        self.reader.diagnostics.push(warning.with_hint("Run init to download the right one."));
        None
    }

    fn module(&mut self, parent: ModuleId, folder: &str) -> Result<Arc<Module>, Diagnostic> {
        let configuration = &self.configuration;
        let mut callers = std::iter::successors(Some(parent), |&id| configuration[id].parent);
        if callers.any(|id| configuration[id].folder == folder) {
            return Err(Diagnostic::error(
                "Module calls itself",
                "This source leads back to a module that is calling it.",
            ));
        }
        self.full = configuration.modules.len() >= MAX_MODULES;
        if self.full || configuration[parent].path.steps().len() >= MAX_MODULE_DEPTH {
            let detail =
                eco_format!("There may be at most {MAX_MODULES} modules, {MAX_MODULE_DEPTH} levels deep.");
            return Err(Diagnostic::error("Too many modules", detail));
        }
        if let Some(module) = self.folders.get(folder) {
            return Ok(module.clone());
        }
        if self.reader.files.list(folder).is_none() {
            let error = Diagnostic::error("Module not found", eco_format!("There is no folder {folder}."));
            return Err(error.with_hint(eco_format!("Add the module's files, such as {folder}/main.tf.")));
        }
        let module = self.reader.module(folder);
        Ok(self.folders.entry(folder.into()).or_insert(module.into()).clone())
    }
}
