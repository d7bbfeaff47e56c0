//! Lists what the modules declare, and the expressions that give each declaration its value.
//!
//! Before and After share one table, keyed by folder. So a value that either side keeps secret is hidden in both.

use std::rc::Rc;
use std::slice::Iter;

use ecow::EcoString;
use itertools::Itertools;
use planscope_syntax::hcl::{Attribute, Block, Expr, ExprKind, Name};
use planscope_syntax::{Span, join_path, split_path};
use rustc_hash::{FxHashMap, FxHashSet};

use super::input::{BlockKind, InputRole, Parsed, Syntax};
use super::tree::{self, items, scalar};

const CALL_SETTINGS: [&str; 6] = ["source", "version", "count", "for_each", "providers", "depends_on"];

/// Something that an expression can refer to, with the folder of its module.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Declaration {
    pub(super) folder: EcoString,
    pub(super) kind: DeclarationKind,
    pub(super) name: EcoString,
}

impl Declaration {
    pub(super) fn new(folder: &EcoString, kind: DeclarationKind, name: &str) -> Self {
        Self { folder: folder.clone(), kind, name: name.into() }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum DeclarationKind {
    Variable,
    Local,
    Output,
    /// A block with its type, such as `aws_instance`. For a `provider` block, the type is the provider's name.
    Block(BlockKind, EcoString),
}

/// An expression with the scope that its references are resolved in.
#[derive(Clone)]
pub(super) struct ScopedExpr {
    pub(super) scope: ModuleScope,
    pub(super) expr: Expr,
}

#[derive(Clone)]
pub(super) struct ModuleScope {
    /// The index of the input.
    pub(super) text: usize,
    pub(super) folder: EcoString,
    pub(super) bindings: Option<Rc<Binding>>,
}

/// A name that a loop binds to each element of `source`. With no `name`, every attribute of `source` is bound by
/// its own name, as the variables of `templatefile` are.
pub(super) struct Binding {
    pub(super) name: Option<EcoString>,
    pub(super) source: ScopedExpr,
    pub(super) outer: Option<Rc<Binding>>,
}

impl ModuleScope {
    pub(super) fn site(&self, expr: &Expr) -> ScopedExpr {
        ScopedExpr { scope: self.clone(), expr: expr.clone() }
    }

    /// The scope of the body of a `for`. The key is bound to null, because keys show in addresses and so are not
    /// followed as secrets.
    pub(super) fn in_loop(&self, key: Option<&Name>, value: &Name, collection: &Expr) -> Self {
        let inner = self.binding(&value.text, collection);
        let Some(key) = key else { return inner };
        inner.binding(&key.text, &Expr { kind: ExprKind::Null, span: key.span })
    }

    fn binding(&self, name: &str, collection: &Expr) -> Self {
        let binding =
            Binding { name: Some(name.into()), source: self.site(collection), outer: self.bindings.clone() };
        Self { bindings: Some(Rc::new(binding)), ..self.clone() }
    }

    pub(super) fn declaration(&self, kind: DeclarationKind, name: &str) -> Declaration {
        Declaration::new(&self.folder, kind, name)
    }
}

pub(super) struct RootExpr {
    pub(super) site: ScopedExpr,
    pub(super) is_variable_block: bool,
    /// The kind and type, if this is a `resource`, `data` or `ephemeral` block.
    pub(super) resource: Option<(BlockKind, EcoString)>,
}

#[derive(Default)]
pub(super) struct Modules {
    /// Every declaration, in the order of the inputs.
    pub(super) declarations: Vec<Declaration>,
    /// The expressions that give each declaration its value. For a variable, those are its default and each value
    /// from a caller, a file or an option.
    sites: FxHashMap<Declaration, Vec<ScopedExpr>>,
    /// Every top-level block, and every value from a variable file or an option.
    pub(super) roots: Vec<RootExpr>,
    /// The variables and outputs that are sensitive or ephemeral.
    pub(super) sensitive: FxHashSet<Declaration>,
    /// The variables that a `variable` block declares, as opposed to those that are only given a value.
    pub(super) variables: FxHashSet<Declaration>,
    /// The folders that a module call may load, by the caller's folder and the call's name.
    callees: FxHashMap<(EcoString, EcoString), Vec<EcoString>>,
    /// The header of each data block. A [`FileCall`](super::FileCall) names a data block by where its header
    /// starts.
    pub(super) headers: FxHashMap<Declaration, Vec<(usize, Span)>>,
}

impl Modules {
    pub(super) fn new(texts: &[Parsed<'_>]) -> Self {
        let (mut modules, copies) = (Self::default(), remote_copies(texts));
        for (index, Parsed { input, syntax, .. }) in texts.iter().enumerate() {
            let folder = if input.role == InputRole::Configuration { split_path(input.name).0 } else { "" };
            let scope = ModuleScope { text: index, folder: join_path("", folder).into(), bindings: None };
            match syntax {
                Syntax::Code(body) => {
                    for given in &body.attributes {
                        let variable = scope.declaration(DeclarationKind::Variable, &given.name.text);
                        modules.give(variable, scope.site(&given.expr));
                    }
                    body.blocks.iter().for_each(|block| modules.block(block, &scope, &copies));
                }
                Syntax::Value(expr) => modules.give(assumed(input.name, &scope), scope.site(expr)),
                Syntax::Data(_) | Syntax::Text => {}
            }
        }
        modules
    }

    pub(super) fn sites_of(&self, declaration: &Declaration) -> Iter<'_, ScopedExpr> {
        self.sites.get(declaration).map(|sites| sites.iter()).unwrap_or_default()
    }

    /// The folders that the module call named `call` may load.
    pub(super) fn callees_of(&self, scope: &ModuleScope, call: &str) -> Iter<'_, EcoString> {
        self.callees.get(&(scope.folder.clone(), call.into())).map(|all| all.iter()).unwrap_or_default()
    }

    pub(super) fn is_declared(&self, declaration: &Declaration) -> bool {
        match declaration.kind {
            DeclarationKind::Variable => self.variables.contains(declaration),
            _ => self.sites.contains_key(declaration),
        }
    }

    fn give(&mut self, declaration: Declaration, site: ScopedExpr) {
        self.roots.push(RootExpr { site: site.clone(), is_variable_block: false, resource: None });
        self.add(declaration, Some(site));
    }

    fn add(&mut self, declaration: Declaration, site: Option<ScopedExpr>) {
        let sites = self.sites.entry(declaration).or_insert_with_key(|declaration| {
            self.declarations.push(declaration.clone());
            Vec::new()
        });
        sites.extend(site);
    }

    fn block(&mut self, block: &Block, outer: &ModuleScope, copies: &FxHashMap<&str, Vec<EcoString>>) {
        let label = |index: usize| block.labels.get(index).map_or("", |label| &label.text);
        let for_each = block.body.attribute("for_each");
        let scope = for_each.map_or_else(|| outer.clone(), |it| outer.binding("each", &tree::iterators(it)));
        let argument = |name| block.body.attribute(name).map(|it| scope.site(&it.expr));
        let whole = scope.site(&tree::object_of(&block.body));
        let kind = BlockKind::of_mode(&block.kind.text).filter(|kind| *kind != BlockKind::Provider);
        let (is_variable_block, resource) =
            (block.kind.text == "variable", kind.map(|kind| (kind, label(0).into())));
        self.roots.push(RootExpr { site: whole.clone(), is_variable_block, resource });
        match block.kind.text.as_str() {
            word @ ("variable" | "output") => {
                let kind = if word == "output" { DeclarationKind::Output } else { DeclarationKind::Variable };
                let declaration = scope.declaration(kind, label(0));
                let mut flags = ["sensitive", "ephemeral"].into_iter().filter_map(argument);
                self.sensitive.extend(
                    flags.any(|it| it.expr.kind != ExprKind::Bool(false)).then(|| declaration.clone()),
                );
                self.variables.insert(declaration.clone());
                self.add(declaration, argument("default").or_else(|| argument("value")));
            }
            "locals" => {
                for local in &block.body.attributes {
                    let declaration = scope.declaration(DeclarationKind::Local, &local.name.text);
                    self.add(declaration, Some(scope.site(&local.expr)));
                }
            }
            "module" => {
                let source = block.body.attribute("source").and_then(|it| it.expr.as_str());
                let folders = match source.filter(|source| source.starts_with('.')) {
                    Some(source) => vec![join_path(&scope.folder, source).into()],
                    None => copies.get(label(0)).cloned().unwrap_or_default(),
                };
                let is_input = |given: &&Attribute| !CALL_SETTINGS.contains(&given.name.text.as_str());
                let inputs = block.body.attributes.iter().filter(is_input);
                for (folder, given) in folders.iter().cartesian_product(inputs) {
                    let variable = Declaration::new(folder, DeclarationKind::Variable, &given.name.text);
                    self.add(variable, Some(scope.site(&given.expr)));
                }
                self.callees.entry((scope.folder.clone(), label(0).into())).or_default().extend(folders);
            }
            "check" => block.body.blocks_of("data").for_each(|data| self.block(data, outer, copies)),
            word => {
                let Some(kind) = BlockKind::of_mode(word) else { return };
                let declaration = scope.declaration(DeclarationKind::Block(kind, label(0).into()), label(1));
                if kind == BlockKind::Data {
                    self.headers.entry(declaration.clone()).or_default().push((scope.text, block.header));
                }
                self.add(declaration, Some(whole));
            }
        }
    }
}

/// The declaration that an option gives a value to. `key` is a variable's name or an assumption's key.
fn assumed(key: &str, scope: &ModuleScope) -> Declaration {
    let words: Vec<&str> = key.split('[').next().unwrap_or(key).rsplit('.').take(3).collect();
    let block =
        |kind, type_name: &str, name| scope.declaration(DeclarationKind::Block(kind, type_name.into()), name);
    match words[..] {
        [name, "local", ..] => scope.declaration(DeclarationKind::Local, name),
        [name, type_name, "data"] => block(BlockKind::Data, type_name, name),
        [name, type_name, "ephemeral"] => block(BlockKind::Ephemeral, type_name, name),
        [name] | [name, "var", ..] => scope.declaration(DeclarationKind::Variable, name),
        [name, type_name, ..] => block(BlockKind::Resource, type_name, name),
        [] => scope.declaration(DeclarationKind::Local, key),
    }
}

/// The folders of installed and attached modules, by the name of the module call that uses each.
fn remote_copies<'a>(texts: &'a [Parsed<'_>]) -> FxHashMap<&'a str, Vec<EcoString>> {
    let mut copies: FxHashMap<&str, Vec<EcoString>> = FxHashMap::default();
    let mut add = |key: &'a str, folder: &str| {
        let (folders, folder) =
            (copies.entry(key.rsplit('.').next().unwrap_or(key)).or_default(), join_path("", folder));
        if !folders.iter().any(|known| *known == folder) {
            folders.push(folder.into());
        }
    };
    for Parsed { input, syntax, .. } in texts {
        if let Some((key, _)) = input.name.strip_prefix("attached/").and_then(|rest| rest.split_once('/')) {
            add(key, &format!("attached/{key}"));
        }
        let Syntax::Data(root) = syntax else { continue };
        for module in
            root.get("Modules").filter(|_| input.name.ends_with("modules.json")).map_or(&[][..], items)
        {
            let [key, folder] = ["Key", "Dir"].map(|name| scalar(module.get(name)?));
            key.zip(folder).into_iter().for_each(|(key, folder)| add(key, folder));
        }
    }
    copies
}
