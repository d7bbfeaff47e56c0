//! Follows a failure back to the stand-in for a secret that it may rest on.
//!
//! `length(var.password)` is an ordinary number, so the locals, module inputs and outputs behind an expression that
//! fails are evaluated again with those stand-ins unknown. Each is evaluated so at most once.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;

use ecow::EcoString;
use planscope_config::VariableArgument;
use planscope_config::address::{Reference, Subject};
use planscope_eval::{Recompute, Redactions, Scope};
use planscope_plan::AssumptionKind;
use planscope_secrets::has_stand_in;
use planscope_syntax::hcl::Traversal;
use planscope_syntax::{Span, decode_text};
use planscope_value::{AssumptionId, Value};
use rustc_hash::FxHashMap;

use super::scope::{Place, WalkScope};
use super::values::InstanceId;
use super::{Context, variables};
use crate::declarations::{DeclarationId, Kind, Name, subject_in};

/// The key of the assumption behind every result that a secret's stand-in could not give.
const SECRETS: &str = "secrets";

/// What a walk has found out about the stand-ins for secrets. It looks for none until something fails.
pub(super) struct Redacted<'a> {
    context: Context<'a>,
    are_in_inputs: OnceCell<bool>,
    are_in_files: Cell<bool>,
    /// The files that were read since the last search.
    unsearched: RefCell<BTreeSet<EcoString>>,
    /// `None` for a value that rests on no such stand-in.
    recomputed: RefCell<FxHashMap<(InstanceId, DeclarationId), Option<Value>>>,
}

impl<'a> Redacted<'a> {
    pub(super) fn new(context: Context<'a>) -> Self {
        Self {
            context,
            are_in_inputs: OnceCell::new(),
            are_in_files: Cell::new(false),
            unsearched: RefCell::default(),
            recomputed: RefCell::default(),
        }
    }

    pub(super) fn note_file(&self, path: &str) {
        self.unsearched.borrow_mut().insert(path.into());
    }

    /// Whether anything that the walk has read holds one. If not, an error needs no second look.
    pub(super) fn has_stand_ins(&self) -> bool {
        if *self.are_in_inputs.get_or_init(|| self.input_texts().any(mentions_stand_in)) {
            return true;
        }
        if !self.are_in_files.get() {
            let paths = self.unsearched.take();
            let mut contents = paths.iter().filter_map(|path| self.context.files.read(path));
            self.are_in_files.set(contents.any(|bytes| mentions_stand_in(&decode_text(&bytes))));
        }
        self.are_in_files.get()
    }

    fn input_texts(&self) -> impl Iterator<Item = &'a str> {
        let Context { sources, options, state, .. } = self.context;
        let flags = options.variables.iter().chain(&options.before_variables).filter_map(|flag| match flag {
            VariableArgument::Value { text, .. } => Some(text),
            VariableArgument::File(_) => None,
        });
        let environment = options.environment.iter().map(|(_, text)| text);
        let assumed = options.assumed.values().chain(options.before_assumed.values().flatten());
        let given = flags.chain(environment).chain(assumed).map(String::as_str);
        given.chain(sources.iter().map(|(_, source)| source.text())).chain([state])
    }
}

fn mentions_stand_in(text: &str) -> bool {
    has_stand_in(text)
        || text.split(|c: char| !c.is_ascii_digit()).any(|it| !it.is_empty() && has_stand_in(it))
}

impl Redactions for WalkScope<'_> {
    fn recompute(&self, traversal: &Traversal, evaluate: Recompute<'_>) -> Option<(Value, usize)> {
        let (values, here) = (self.world.values, self.place.instance?);
        let (instance, name, steps) =
            match subject_in(self.flavor(), Reference::parse(traversal).ok()?.subject) {
                Subject::Variable(name) => (here, Name::Variable(name), 1),
                Subject::Local(name) => (here, Name::Local(name), 1),
                Subject::Module { name, key, output } => {
                    (values.child(here, &name, &key)?, Name::Output(output?), 2 + usize::from(!key.is_none()))
                }
                _ => return None,
            };
        let id = self.world.declarations.find(values[instance].module, name)?;
        values.get(instance, id)?;
        let recomputed = &self.world.redacted?.recomputed;
        let known = recomputed.borrow().get(&(instance, id)).cloned();
        let value = known.unwrap_or_else(|| {
            // A definition that lies on a cycle finds this entry, and goes no further.
            recomputed.borrow_mut().insert((instance, id), None);
            let value = self.redefine(instance, id, evaluate);
            recomputed.borrow_mut().insert((instance, id), value.clone());
            value
        });
        Some((value?, steps))
    }

    fn assume_secret(&self, span: Span) -> AssumptionId {
        let id = self.world.assumptions.note(SECRETS, AssumptionKind::Function, Some(span));
        self.world.assumptions.mark_withheld(id);
        id
    }
}

impl WalkScope<'_> {
    fn redefine(&self, instance: InstanceId, id: DeclarationId, evaluate: Recompute<'_>) -> Option<Value> {
        let (world, own) = (self.world, self.world.scope(Place::module(instance)));
        match world.declarations[id].kind {
            Kind::Local(local) => evaluate(&local.expr, &own),
            Kind::Output(output) => evaluate(&output.expr, &own),
            Kind::Variable { variable, argument: Some(argument) } => {
                let call = Place::repeated(world.values[instance].parent?, &world.values[instance].repeat);
                let given = Some(evaluate(&argument.expr, &world.scope(call))?);
                variables::finish(variable, given, argument.expr.span, false, self.flavor(), world.budget)
                    .ok()
            }
            _ => None,
        }
    }
}
