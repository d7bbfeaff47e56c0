//! Reports references to things that no file declares.

use std::collections::BTreeMap;

use planscope_address::{Item, Resource, ResourceMode};
use planscope_config::{Configuration, ModuleId, ModuleNode};
use planscope_syntax::{Diagnostic, Span};
use rustc_hash::FxHashSet;

use super::DeclarationId;

/// A module that refers to this many undeclared variables or locals, and declares none, is taken to lack a file.
const MIN_MISSING_NAMES: usize = 5;

pub(super) struct Undeclared {
    /// The `Missing` declaration that was added for the name.
    pub(super) id: DeclarationId,
    pub(super) module: ModuleId,
    pub(super) name: Item,
    pub(super) span: Span,
    /// The header of the innermost `dynamic` block whose content holds the reference.
    pub(super) dynamic: Option<Span>,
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
                    first.name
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
fn usual_file(node: &ModuleNode, name: &Item) -> Option<(&'static str, &'static str)> {
    match name {
        Item::Variable(_) if node.module.variables.is_empty() => Some(("variables", "variables.tf")),
        Item::Local(_) if node.module.locals.is_empty() => Some(("local values", "locals.tf")),
        _ => None,
    }
}

fn place(node: &ModuleNode) -> String {
    if node.path.is_root() { "the root module".into() } else { node.path.to_string() }
}

fn one(node: &ModuleNode, name: &Item) -> Diagnostic {
    let module = &node.module;
    let (noun, fix) = match name {
        Item::Variable(name) => ("variable", format!("variable \"{name}\" {{}}")),
        Item::Local(name) => ("local value", format!("locals {{ {name} = … }}")),
        Item::Resource(Resource { mode, type_name, name }) => (
            if *mode == ResourceMode::Data { "data source" } else { "resource" },
            format!("{} \"{type_name}\" \"{name}\" {{ … }}", mode.keyword()),
        ),
        _ => ("module", "a module block".into()),
    };
    let known: Vec<String> = match name {
        Item::Variable(_) => module.variables.keys().map(|name| format!("var.{name}")).collect(),
        Item::Local(_) => module.locals.keys().map(|name| format!("local.{name}")).collect(),
        Item::Resource(_) => module.resources.keys().map(Resource::to_string).collect(),
        _ => module.calls.keys().map(|name| format!("module.{name}")).collect(),
    };
    let detail = format!("{name} is not declared in {}.", place(node));
    let error = Diagnostic::error(format!("Reference to an undeclared {noun}"), detail);
    if let Item::Resource(resource) = name
        && resource.mode == ResourceMode::Managed
    {
        let data = Resource { mode: ResourceMode::Data, ..resource.clone() };
        if module.resources.contains_key(&data) {
            return error.with_hint(format!("Did you mean the data source {data}?"));
        }
    }
    let error = error.with_hint(format!("Add the file that declares it, or write {fix}."));
    error.suggesting(&name.to_string(), known.iter().map(String::as_str))
}
