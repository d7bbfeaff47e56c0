//! Follows each secret of a configuration back to the literals and files that it is made from.
//!
//! The search starts wherever a secret ends up: in a sensitive variable, in an argument that a provider keeps
//! secret, or under a name such as `password`. From there a [`Demand`] travels backwards along references. Nothing
//! is evaluated, so both branches of a condition count, and so does every instance.

mod calls;
mod expressions;
mod templates;

use std::collections::BTreeSet;

use ecow::{EcoString, EcoVec};
use planscope_syntax::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::data::SecretInputs;
use super::input::{BlockKind, FileCall, InputRole, Parsed, ScanFacts};
use super::modules::{Declaration, DeclarationKind, Modules, RootExpr, ScopedExpr};
use super::notes::InputNotes;
use crate::cause::{SecretCause, SecretReason};
use crate::rules::NameContext;

/// After this many different demands on one expression, its whole value counts as secret. That bounds the work.
const MAX_PARTS: usize = 32;
const MAX_PATH: usize = 8;

/// Adds the secrets' occurrences to `notes`. Returns the values that go into a secret without being secret
/// themselves, such as the region in a connection string.
pub(super) fn scan(
    texts: &[Parsed<'_>],
    evidence: &ScanFacts<'_>,
    parameters: &SecretInputs,
    notes: &mut [InputNotes],
) -> FxHashSet<EcoString> {
    let modules = &Modules::new(texts);
    let calls = &evidence.calls.iter().copied().collect();
    let instance_keys = &evidence.instance_keys.iter().map(EcoString::as_str).collect();
    let run = |public: FxHashSet<Declaration>, notes: &mut [InputNotes]| {
        let mut flow =
            Flow { texts, modules, calls, instance_keys, public, notes, state: FlowState::default() };
        flow.start(evidence, parameters);
        while let Some((site, demand)) = flow.state.queue.pop() {
            flow.visit(&site.expr, &site.scope, &demand);
        }
        flow.state
    };
    // The first run follows all secrets, only to learn which declarations are also used in the clear.
    let trial =
        run(FxHashSet::default(), &mut texts.iter().map(|_| InputNotes::default()).collect::<Vec<_>>());
    let open_uses = trial.uses.into_iter().filter(|(place, _)| !trial.secret_uses.contains(place));
    run(open_uses.map(|(_, declaration)| declaration).collect(), notes).exempt
}

/// A statement that some part of an expression's value is secret, with the reason. The default demand says that
/// nothing is.
#[derive(Clone, Default)]
struct Demand {
    /// The context of the part that `path` leads to.
    context: NameContext,
    cause: Option<SecretCause>,
    path: EcoVec<PathKey>,
    /// Whether the value is also used in the clear, as the region in a connection string usually is.
    is_public: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum PathKey {
    /// An attribute or map key. Applied to a list, it means that attribute of every element.
    Name(EcoString),
    Any,
}

impl Demand {
    fn new(context: NameContext, reason: SecretReason, name: &str) -> Self {
        Self { context, cause: Some(SecretCause::new(reason, name)), ..Self::default() }
    }

    fn sensitive(reason: SecretReason, name: &str) -> Self {
        Self::new(NameContext::Sensitive, reason, name)
    }

    fn whole(&self) -> Self {
        Self { path: EcoVec::new(), ..self.clone() }
    }

    /// Turns a demand on `x.a.b` into one on `x`, given the keys `a` and `b`.
    fn under(&self, keys: impl IntoIterator<Item = PathKey>) -> Self {
        Self {
            path: keys.into_iter().chain(self.path.iter().cloned()).take(MAX_PATH).collect(),
            ..self.clone()
        }
    }

    /// Turns a demand on `x` into one on the part of `x` that the first key of the path leads to.
    fn deeper(&self) -> Self {
        Self { path: self.path.iter().skip(1).cloned().collect(), ..self.clone() }
    }
}

struct Flow<'a> {
    texts: &'a [Parsed<'a>],
    modules: &'a Modules,
    calls: &'a BTreeSet<FileCall>,
    instance_keys: &'a FxHashSet<&'a str>,
    /// The declarations that are also used outside any secret.
    public: FxHashSet<Declaration>,
    notes: &'a mut [InputNotes],
    state: FlowState,
}

/// The index of an input, and a span in it.
type InputSpan = (usize, Span);

#[derive(Default)]
struct FlowState {
    /// True during the one pass that visits every expression to collect its strings, names and references.
    is_first_pass: bool,
    /// True inside an expression that only tests a value and reveals none of it.
    is_testing: bool,
    queue: Vec<(ScopedExpr, Demand)>,
    asked: FxHashMap<InputSpan, SeenDemands>,
    followed: FxHashMap<Declaration, SeenDemands>,
    uses: Vec<(InputSpan, Declaration)>,
    secret_uses: FxHashSet<InputSpan>,
    exempt: FxHashSet<EcoString>,
    /// The demands on each template file. The call is part of the key, since each call passes other variables.
    rendered: FxHashMap<(usize, InputSpan), SeenDemands>,
}

/// The demands that were already made of one expression or declaration.
#[derive(Default)]
struct SeenDemands(Vec<(NameContext, EcoVec<PathKey>, bool)>);

impl SeenDemands {
    /// Records the demand, and returns it unless it was made before.
    fn admit(&mut self, demand: &Demand) -> Option<Demand> {
        let demand = if self.0.len() < MAX_PARTS { demand.clone() } else { demand.whole() };
        let key = (demand.context, demand.path.clone(), demand.is_public);
        (!self.0.contains(&key)).then(|| {
            self.0.push(key);
            demand
        })
    }
}

impl Flow<'_> {
    fn start(&mut self, evidence: &ScanFacts<'_>, parameters: &SecretInputs) {
        let modules = self.modules;
        self.state.is_first_pass = true;
        for RootExpr { site, is_variable_block, resource } in &modules.roots {
            self.state.is_testing = *is_variable_block;
            let has_schema = resource
                .as_ref()
                .is_some_and(|(kind, name)| evidence.schemas.secret_paths(*kind, name).is_some());
            let context = if has_schema { NameContext::Declared } else { NameContext::Open };
            self.visit(&site.expr, &site.scope, &Demand { context, ..Demand::default() });
        }
        (self.state.is_first_pass, self.state.is_testing) = (false, false);

        let mut inputs = self.texts.iter().map(|text| text.input);
        let has_root = inputs.any(|it| it.role == InputRole::Configuration && !it.name.contains('/'));
        let doubted = super::unparsed::words(self.texts);
        for declaration in &modules.declarations {
            let name = declaration.name.as_str();
            let sensitive = |reason| Demand::sensitive(reason, name);
            if let DeclarationKind::Block(kind, type_name) = &declaration.kind {
                let Some(paths) = evidence.schemas.secret_paths(*kind, type_name) else {
                    let context = match kind {
                        BlockKind::Provider => NameContext::Open,
                        _ => NameContext::of_type(type_name),
                    };
                    self.follow(declaration, &Demand::new(context, SecretReason::Named, type_name));
                    continue;
                };
                for path in paths.iter() {
                    let demand =
                        Demand::sensitive(SecretReason::Schema, &format!("{type_name}.{}", path.join(".")));
                    let demand = demand.under(path.iter().cloned().map(PathKey::Name));
                    self.push_block_demand(declaration, &demand);
                }
                continue;
            }
            let is_input = declaration.kind == DeclarationKind::Variable && declaration.folder.is_empty();
            let demand = match parameters.cause(name).filter(|_| is_input) {
                Some(cause) => Demand { cause: Some(cause), ..sensitive(SecretReason::Declared) },
                None if modules.sensitive.contains(declaration) => sensitive(SecretReason::Declared),
                None if doubted.contains(&(declaration.folder.clone(), name)) => {
                    sensitive(SecretReason::Unparsed)
                }
                None if is_input && has_root && !modules.variables.contains(declaration) => {
                    sensitive(SecretReason::Undeclared)
                }
                // The argument's name or the module's source is mistyped, so nothing says whether this input is
                // sensitive.
                None if declaration.kind == DeclarationKind::Variable
                    && !is_input
                    && !modules.is_declared(declaration) =>
                {
                    Demand { is_public: true, ..sensitive(SecretReason::Undeclared) }
                }
                None => Demand::new(NameContext::of_name(name), SecretReason::Named, name),
            };
            self.follow(declaration, &demand);
        }
        for call in self.calls.iter().filter(|call| self.texts[call.caller].is_broken) {
            self.notes[call.file].is_unparsed = true;
        }
    }

    /// Passes the demand to each expression that gives the declaration its value.
    fn follow(&mut self, declaration: &Declaration, demand: &Demand) {
        if matches!(demand.context, NameContext::Open | NameContext::Reference) {
            return;
        }
        let Some(demand) = self.state.followed.entry(declaration.clone()).or_default().admit(demand) else {
            return;
        };
        self.modules.sites_of(declaration).for_each(|site| self.push_demand(site.clone(), &demand));
    }

    /// Passes a demand for an attribute of a block to the argument that it comes from. That is usually the argument
    /// of the same name, but `output` comes from `input`, and `rendered` from all of them.
    fn push_block_demand(&mut self, block: &Declaration, demand: &Demand) {
        let modules = self.modules;
        let name = if let Some(PathKey::Name(name)) = demand.path.first() { name.as_str() } else { return };
        if name.starts_with("content") {
            for (text, header) in modules.headers.get(block).into_iter().flatten() {
                self.read_files(*text, *header, &demand.deeper());
            }
        }
        let demand = match name {
            "output" => demand.deeper().under([PathKey::Name("input".into())]),
            "rendered" => demand.whole(),
            _ => demand.clone(),
        };
        self.state.queue.extend(modules.sites_of(block).map(|site| (site.clone(), demand.clone())));
    }

    fn push_demand(&mut self, site: ScopedExpr, demand: &Demand) {
        let admitted = self.state.asked.entry((site.scope.text, site.expr.span)).or_default().admit(demand);
        self.state.queue.extend(admitted.map(|demand| (site, demand)));
    }
}
