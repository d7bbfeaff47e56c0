//! Narrows an argument down to the text and the references that set one part of its value.

use ecow::EcoString;
use planscope_address::{Item, Reference, Subject};
use planscope_config::block_name;
use planscope_eval::Bindings;
use planscope_plan::{Address, Definition, TracedReference, ValueRef, value_steps};
use planscope_syntax::hcl::{Block, Body, Expr, ExprKind, Traversal};
use planscope_value::{Path, PathStep, Value};

use super::Tracer;
use crate::declarations::{Kind, subject_in};
use crate::walk::repeats::{Repeat, key_step};
use crate::walk::scope::EvalSite;
use crate::walk::values::InstanceId;

/// The module instance and block instance for which an expression is traced.
#[derive(Clone)]
pub(super) struct TraceSite<'a> {
    pub(super) instance: InstanceId,
    repeat: Option<&'a Repeat>,
    /// The instance of the resource or module call that `repeat` belongs to.
    pub(super) owner: Address,
}

impl<'a> TraceSite<'a> {
    pub(super) fn module(instance: InstanceId) -> Self {
        Self::repeated(instance, None, Address::ROOT_MODULE)
    }

    pub(super) fn repeated(instance: InstanceId, repeat: Option<&'a Repeat>, owner: Address) -> Self {
        Self { instance, repeat, owner }
    }

    pub(super) fn value_of(&self, tracer: &Tracer<'_>, expr: &Expr) -> Option<Value> {
        self.value_with(tracer, &[], expr)
    }

    pub(super) fn step_for(&self, tracer: &Tracer<'_>, key: &Expr) -> Option<PathStep> {
        let key = self.value_of(tracer, key).filter(|key| key.is_known() && !key.marks().is_secret())?;
        let index = key.as_i64().and_then(|index| usize::try_from(index).ok());
        index.map(PathStep::Index).or_else(|| key.as_string().cloned().map(PathStep::Key))
    }

    /// Evaluates `expr` with the `names` that the loops around it bind.
    pub(super) fn value_with(
        &self,
        tracer: &Tracer<'_>,
        names: &[(EcoString, Value)],
        expr: &Expr,
    ) -> Option<Value> {
        let scope = tracer.world().scope(EvalSite::repeated(self.instance, self.repeat));
        let bound =
            names.iter().cloned().fold(Bindings::over(&scope), |all, (name, value)| all.with(name, value));
        bound.evaluate(expr).ok()
    }
}

/// The declaration that a reference names, and how many steps of the reference that name takes up.
pub(super) fn declared_name(subject: Subject, traversal: &Traversal) -> Option<(Item, usize)> {
    match subject {
        Subject::Variable(name) => Some((Item::Variable(name), 1)),
        Subject::Local(name) => Some((Item::Local(name), 1)),
        Subject::Module { name, .. } => Some((Item::Module(name), 1)),
        Subject::Resource { resource, .. } => {
            let taken = 1 + usize::from(traversal.root.text == resource.mode.keyword());
            Some((Item::Resource(resource), taken))
        }
        _ => None,
    }
}

/// Adds to a definition the expressions and references that set its part.
pub(super) struct DefinitionBuilder<'a> {
    tracer: &'a Tracer<'a>,
    site: TraceSite<'a>,
    definition: &'a mut Definition,
}

impl<'a> DefinitionBuilder<'a> {
    pub(super) fn new(tracer: &'a Tracer<'a>, site: TraceSite<'a>, definition: &'a mut Definition) -> Self {
        Self { tracer, site, definition }
    }

    /// Follows `path` into the body. With an empty path, every argument counts.
    pub(super) fn body(&mut self, body: &Body, path: &[PathStep]) {
        let is_wanted = |name: &EcoString| path.first().is_none_or(|step| step.name() == Some(name));
        let deeper = path.get(1..).unwrap_or_default();
        for attribute in body.attributes.iter().filter(|attribute| is_wanted(&attribute.name.text)) {
            self.definition.written.push(attribute.expr.span);
            self.expr(&attribute.expr, deeper);
        }
        // The provider may reorder blocks, so an index does not say which block is meant. All of them count.
        let inside =
            if let [PathStep::Index(_) | PathStep::Key(_), inside @ ..] = deeper { inside } else { deeper };
        for block in body.blocks.iter().filter(|block| is_wanted(&block_name(block))) {
            self.block(block, inside);
        }
    }

    fn block(&mut self, block: &Block, path: &[PathStep]) {
        if path.is_empty() {
            self.definition.written.push(block.header);
            self.definition.expressions.push(block.header);
        }
        if block.kind.text != "dynamic" {
            return self.body(&block.body, path);
        }
        block.body.blocks.iter().for_each(|content| self.body(&content.body, path));
        self.body(&block.body, &Path::attribute("for_each"));
    }

    pub(super) fn expr(&mut self, expr: &Expr, path: &[PathStep]) {
        if let Some((condition, branch)) = self.taken_branch(expr) {
            self.expr(condition, &[]);
            return self.expr(branch, path);
        }
        match (&expr.kind, path) {
            (ExprKind::Parentheses(inner) | ExprKind::Interpolation(inner), _) => self.expr(inner, path),
            (ExprKind::Tuple(items), [PathStep::Index(index), deeper @ ..]) => {
                items.get(*index).into_iter().for_each(|item| self.expr(item, deeper));
            }
            (ExprKind::Object(items), [step, deeper @ ..])
                if items.iter().all(|it| it.key.as_str().is_some()) =>
            {
                let item = items.iter().rfind(|item| item.key.as_str() == step.name());
                item.into_iter().for_each(|item| self.expr(&item.value, deeper));
            }
            (ExprKind::Call(call), [step, ..]) if call.name.text == "merge" && !call.expand_last => {
                let has_it = |map: &Expr| {
                    self.value_of(map).is_none_or(|map| map.part(std::slice::from_ref(step)).is_some())
                };
                // The last map that has the key wins. Later maps count too, since an edit may have removed
                // the key from one.
                let winner = call.arguments.iter().rposition(has_it).unwrap_or(0);
                call.arguments.iter().skip(winner).for_each(|map| self.expr(map, path));
            }
            _ => {
                self.definition.expressions.push(expr.span);
                self.references(expr, path);
            }
        }
    }

    fn references(&mut self, expr: &Expr, path: &[PathStep]) {
        match &expr.kind {
            ExprKind::Traversal(traversal) => self.read(traversal, path),
            ExprKind::Steps { source, steps } => {
                self.references(source, &[&value_steps(steps), path].concat())
            }
            ExprKind::Index { collection, key, .. } => {
                self.references(key, &[]);
                let path = self.site.step_for(self.tracer, key).map(|step| [&[step], path].concat());
                self.references(collection, &path.unwrap_or_default());
            }
            ExprKind::For(_) => expr.references().into_iter().for_each(|traversal| self.read(traversal, &[])),
            _ => match self.taken_branch(expr) {
                Some((condition, branch)) => {
                    self.references(condition, &[]);
                    self.references(branch, path);
                }
                None => expr.children().into_iter().for_each(|child| self.references(child, &[])),
            },
        }
    }

    fn value_of(&self, expr: &Expr) -> Option<Value> {
        self.site.value_of(self.tracer, expr)
    }

    /// A conditional's condition and the branch that it picks. `None` if the condition is unknown or secret.
    fn taken_branch<'e>(&self, expr: &'e Expr) -> Option<(&'e Expr, &'e Expr)> {
        let ExprKind::Conditional { condition, then, otherwise } = &expr.kind else { return None };
        let holds = self.value_of(condition).filter(|value| !value.marks().is_secret())?.as_bool()?;
        Some((condition, if holds { then } else { otherwise }))
    }

    fn read(&mut self, traversal: &Traversal, path: &[PathStep]) {
        let Some(part) = self.part_named(traversal, path) else { return };
        let span = traversal.span();
        let value = self.value_of(&Expr { kind: ExprKind::Traversal(traversal.clone()), span });
        let value = value.and_then(|value| value.part(path));
        let text = traversal.to_string().into();
        self.definition.references.push(TracedReference { text, span, part, value });
    }

    fn part_named(&self, traversal: &Traversal, deeper: &[PathStep]) -> Option<ValueRef> {
        let declarations = &self.tracer.declarations;
        let subject =
            subject_in(declarations.configuration.flavor, Reference::parse(traversal).ok()?.subject);
        let path_after = |taken: usize| {
            Path([&value_steps(traversal.steps.get(taken..).unwrap_or_default()), deeper].concat())
        };
        let repetition = ValueRef::repetition(self.site.owner.clone());
        match (&subject, self.site.repeat) {
            (Subject::Each(_) | Subject::Count(_), Some(repeat)) if repeat.is_ghost => Some(repetition),
            (Subject::Each(name), Some(repeat)) if name == "value" => {
                Some(repetition.join(&Path(vec![key_step(&repeat.key)?])).join(&path_after(1)))
            }
            _ => {
                let (name, taken) = declared_name(subject, traversal)?;
                let instance = &self.tracer.values[self.site.instance];
                let address = instance.plan_address.child(name.clone());
                let id = declarations.find(instance.module, name)?;
                (!matches!(declarations[id].kind, Kind::Missing))
                    .then(|| ValueRef::new(address, path_after(taken)))
            }
        }
    }
}
