//! Finds the calls whose file is only hashed. No plan shows the text of such a file, so a link can leave it out.
//!
//! Such a call lies inside a hash function, or in a local, a module's input or output, or a data source whose value
//! reaches nothing but hash functions.

use ecow::EcoString;
use planscope_syntax::Span;
use planscope_syntax::hcl::{Expr, ExprKind, Traversal};
use rustc_hash::{FxHashMap, FxHashSet};

use super::input::{BlockKind, Parsed, ScanInput};
use super::modules::{Declaration, DeclarationKind, ModuleScope, Modules};

/// Whether the function with this name returns a hash of its argument.
pub fn is_hash(function: &str) -> bool {
    matches!(function, "md5" | "sha1" | "sha256" | "sha512" | "base64sha256" | "base64sha512" | "uuidv5")
}

/// Whether the reference is to a file's hash, such as `data.local_file.a.content_md5`.
pub fn is_hash_of_file(traversal: &Traversal) -> bool {
    let attribute = || traversal.steps.last()?.attribute()?.strip_prefix("content_");
    traversal.root.text == "data" && attribute().is_some_and(is_hash)
}

/// The calls and declarations whose values reach nothing but hash functions.
#[derive(Default)]
pub struct OnlyHashed {
    /// The calls and data blocks, each as the index of its input and its start offset.
    pub calls: FxHashSet<(usize, usize)>,
    /// The names of such variables, locals, outputs and data sources, in any module.
    pub names: FxHashSet<EcoString>,
}

impl OnlyHashed {
    /// `inputs` are the configuration files.
    pub fn new(inputs: &[ScanInput<'_>]) -> Self {
        let texts: Vec<Parsed<'_>> = inputs.iter().copied().map(Parsed::new).collect();
        let modules = Modules::new(&texts);
        let mut uses = Uses::new(&modules);
        modules.roots.iter().for_each(|root| uses.visit(&root.site.expr, &root.site.scope, Consumer::Anyone));
        let shown = uses.shown();
        let hashed = uses.calls.iter().filter(|(_, consumer)| match consumer {
            Consumer::Hash => true,
            Consumer::Carrier(carrier) => !shown.contains(carrier),
            Consumer::Anyone => false,
        });
        let names = uses.carriers.values().filter(|it| !shown.contains(*it)).map(|it| it.name.clone());
        Self { calls: hashed.map(|(place, _)| *place).collect(), names: names.collect() }
    }
}

/// What receives the value of an expression.
#[derive(Clone, Copy)]
enum Consumer<'a> {
    Anyone,
    Hash,
    /// A local, variable, output or data source, which only passes the value on.
    Carrier(&'a Declaration),
}

struct Uses<'a> {
    modules: &'a Modules,
    /// The outputs of the child modules, by folder.
    outputs: FxHashMap<&'a str, Vec<&'a Declaration>>,
    /// The declarations that pass a value on, by the input and span of the expression that gives the value.
    carriers: FxHashMap<(usize, Span), &'a Declaration>,
    /// The consumer of each call and data block, by its input and start offset.
    calls: FxHashMap<(usize, usize), Consumer<'a>>,
    consumers: FxHashMap<Declaration, Vec<Consumer<'a>>>,
}

impl<'a> Uses<'a> {
    fn new(modules: &'a Modules) -> Self {
        let carries = |it: &&Declaration| match it.kind {
            DeclarationKind::Local
            | DeclarationKind::Variable
            | DeclarationKind::Block(BlockKind::Data, _) => true,
            // The plan shows the outputs of the root module.
            DeclarationKind::Output => !it.folder.is_empty(),
            DeclarationKind::Block(..) => false,
        };
        let (outputs, carriers, calls, consumers) = Default::default();
        let mut uses = Self { modules, outputs, carriers, calls, consumers };
        for carrier in modules.declarations.iter().filter(carries) {
            if carrier.kind == DeclarationKind::Output {
                uses.outputs.entry(&carrier.folder).or_default().push(carrier);
            }
            let sites = modules.sites_of(carrier);
            uses.carriers.extend(sites.map(|site| ((site.scope.text, site.expr.span), carrier)));
            let headers = modules.headers.get(carrier).into_iter().flatten();
            uses.calls.extend(
                headers.map(|(text, header)| ((*text, header.range().start), Consumer::Carrier(carrier))),
            );
        }
        uses
    }

    fn visit(&mut self, expr: &Expr, scope: &ModuleScope, outer: Consumer<'a>) {
        let carrier = self.carriers.get(&(scope.text, expr.span)).copied();
        let mut consumer = carrier.map_or(outer, Consumer::Carrier);
        match &expr.kind {
            ExprKind::Call(call) if is_hash(call.name.text.trim_start_matches("core::")) => {
                consumer = Consumer::Hash
            }
            ExprKind::Call(_) => drop(self.calls.insert((scope.text, expr.span.range().start), consumer)),
            ExprKind::Traversal(traversal) => self.reference(traversal, scope, consumer),
            _ => {}
        }
        let repetition = carrier
            .filter(|it| matches!(it.kind, DeclarationKind::Block(..)))
            .and_then(|_| repetition_of(expr));
        for child in expr.children() {
            // The `count` or `for_each` of a data source shows in the addresses of its instances.
            let consumer = if Some(child.span) == repetition { Consumer::Anyone } else { consumer };
            self.visit(child, scope, consumer);
        }
    }

    fn reference(&mut self, traversal: &Traversal, scope: &ModuleScope, consumer: Consumer<'a>) {
        let word = |index: usize| {
            traversal.steps.get(index).and_then(|it| it.attribute()).map_or("", |it| it.as_str())
        };
        let (declaration, consumer) = match traversal.root.text.as_str() {
            "local" => (scope.declaration(DeclarationKind::Local, word(0)), consumer),
            "var" => (scope.declaration(DeclarationKind::Variable, word(0)), consumer),
            "data" => {
                let block =
                    scope.declaration(DeclarationKind::Block(BlockKind::Data, word(0).into()), word(1));
                (block, if is_hash_of_file(traversal) { Consumer::Hash } else { consumer })
            }
            "module" => {
                let output = if word(1).is_empty() { word(2) } else { word(1) };
                return self.module_outputs(scope, word(0), output, consumer);
            }
            _ => return,
        };
        self.consumers.entry(declaration).or_default().push(consumer);
    }

    /// Records a use of one output of a module call, or of all its outputs if `output` is empty.
    fn module_outputs(&mut self, scope: &ModuleScope, call: &str, output: &str, consumer: Consumer<'a>) {
        let folders = self.modules.callees_of(scope, call);
        let outputs = folders.filter_map(|folder| self.outputs.get(folder.as_str())).flatten();
        for &declaration in outputs.filter(|it| output.is_empty() || it.name == output) {
            self.consumers.entry(declaration.clone()).or_default().push(consumer);
        }
    }

    /// The carriers whose value reaches anything but a hash function. An unused one counts too, since it exists to
    /// be looked at.
    fn shown(&self) -> FxHashSet<&Declaration> {
        let mut pending: Vec<&Declaration> =
            self.carriers.values().copied().filter(|it| !self.consumers.contains_key(it)).collect();
        let mut read_by: FxHashMap<&Declaration, Vec<&Declaration>> = FxHashMap::default();
        for (declaration, consumers) in &self.consumers {
            for consumer in consumers {
                match consumer {
                    Consumer::Anyone => pending.push(declaration),
                    Consumer::Carrier(carrier) => read_by.entry(carrier).or_default().push(declaration),
                    Consumer::Hash => {}
                }
            }
        }
        let mut shown = FxHashSet::default();
        while let Some(declaration) = pending.pop() {
            if shown.insert(declaration) {
                pending.extend(read_by.get(declaration).into_iter().flatten());
            }
        }
        shown
    }
}

/// The `count` or `for_each` of a block.
fn repetition_of(body: &Expr) -> Option<Span> {
    let ExprKind::Object(items) = &body.kind else { return None };
    let item =
        items.iter().find(|it| it.key.as_str().is_some_and(|key| key == "for_each" || key == "count"))?;
    Some(item.value.span)
}
