//! Reports references to things that no file declares.

use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_address::{Resource, ResourceMode};
use planscope_config::{Configuration, ModuleId, ModuleNode};
use planscope_syntax::{Diagnostic, Span};
use rustc_hash::FxHashSet;

use super::{DeclarationId, Name};

/// A module that refers to this many undeclared variables or locals, and declares none, is taken to lack a file.
const MIN_MISSING_NAMES: usize = 5;

pub(super) struct Undeclared {
    /// The `Missing` declaration that was added for the name.
    pub(super) id: DeclarationId,
    pub(super) module: ModuleId,
    pub(super) name: Name,
    pub(super) span: Span,
}

/// Reports each reference, as the real tools do, except that a whole missing file gives one error.
pub(super) fn report<'a>(
    configuration: &Configuration,
    all: impl Iterator<Item = &'a Undeclared>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let mut by_file: BTreeMap<_, Vec<&Undeclared>> = BTreeMap::new();
    for it in all {
        by_file.entry((it.module, usual_file(&configuration[it.module], &it.name))).or_default().push(it);
    }
    for ((module, file), references) in by_file {
        let node = &configuration[module];
        let count = references.iter().map(|it| &it.name).collect::<FxHashSet<_>>().len();
        match (file, references.iter().min_by_key(|it| it.span)) {
            (Some((plural, file)), Some(first)) if count >= MIN_MISSING_NAMES => {
                let detail = format!(
                    "There are references to {count} {plural} in {}, such as {}, but it declares none.",
                    place(node),
                    first.name.text()
                );
                let error =
                    Diagnostic::error(format!("The file that declares the {plural} is missing"), detail);
                diagnostics
                    .push(error.at(first.span).with_hint(format!("Add it. It is usually called {file}.")));
            }
            _ => diagnostics.extend(references.iter().map(|it| one(node, &it.name).at(it.span))),
        }
    }
}

/// The plural for this kind of name and the file that usually declares it, if the module declares none of that kind.
fn usual_file(node: &ModuleNode, name: &Name) -> Option<(&'static str, &'static str)> {
    match name {
        Name::Variable(_) if node.module.variables.is_empty() => Some(("variables", "variables.tf")),
        Name::Local(_) if node.module.locals.is_empty() => Some(("local values", "locals.tf")),
        _ => None,
    }
}

fn place(node: &ModuleNode) -> String {
    if node.path.is_root() { "the root module".into() } else { node.path.to_string() }
}

fn one(node: &ModuleNode, name: &Name) -> Diagnostic {
    let module = &node.module;
    let texts = |make: fn(EcoString) -> Name, names: Vec<&EcoString>| -> Vec<EcoString> {
        names.into_iter().map(|name| make(name.clone()).text()).collect()
    };
    let (noun, fix, known) = match name {
        Name::Variable(name) => (
            "variable",
            format!("variable \"{name}\" {{}}"),
            texts(Name::Variable, module.variables.keys().collect()),
        ),
        Name::Local(name) => (
            "local value",
            format!("locals {{ {name} = … }}"),
            texts(Name::Local, module.locals.keys().collect()),
        ),
        Name::Resource(resource) => (
            if resource.mode == ResourceMode::Data { "data source" } else { "resource" },
            format!("{} \"{}\" \"{}\" {{ … }}", resource.mode.keyword(), resource.type_name, resource.name),
            module.resources.keys().map(|known| known.to_string().into()).collect(),
        ),
        _ => ("module", "a module block".into(), texts(Name::Module, module.calls.keys().collect())),
    };
    let text = name.text();
    let error = Diagnostic::error(
        format!("Reference to an undeclared {noun}"),
        format!("{text} is not declared in {}.", place(node)),
    );
    let as_data = match name {
        Name::Resource(it) if it.mode == ResourceMode::Managed => {
            Some(Resource { mode: ResourceMode::Data, ..it.clone() })
        }
        _ => None,
    };
    match as_data.filter(|data| module.resources.contains_key(data)) {
        Some(data) => error.with_hint(format!("Did you mean the data source {data}?")),
        None => error
            .with_hint(format!("Add the file that declares it, or write {fix}."))
            .suggesting(&text, known.iter().map(EcoString::as_str)),
    }
}
