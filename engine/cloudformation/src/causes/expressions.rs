//! Walks an old and a new expression side by side, descending only into the parts whose values differ.

use std::collections::{BTreeMap, BTreeSet};

use ecow::EcoString;
use planscope_plan::{CauseKind, Section, StackCause};
use planscope_syntax::{Sources, Span};
use planscope_value::{Path, PathStep, Value};

use crate::compare::Deployed;
use crate::context::Context;
use crate::evaluate::{Dependency, Evaluator};
use crate::sides::paired;
use crate::stack::ResolvedStack;
use crate::template::{Expr, ExprKind, Function, SpannedExpr, SubSegment};

/// The limit for one property. Nobody would read more.
const MAX_CAUSES: usize = 8;

pub(super) struct CauseTracer<'a> {
    before: &'a ResolvedStack,
    after: &'a ResolvedStack,
    /// Both sides read the deployed resources, so that every difference comes from the templates.
    deployed: &'a Deployed<'a>,
    sources: &'a Sources,
    /// Collects the errors and assumptions of evaluating again, which have been reported already.
    scratch: Context<'a>,
    found: Vec<StackCause>,
}

/// The walk's position in a declaration's value.
#[derive(Clone, Default)]
pub(super) struct ValuePosition {
    path: Path,
    /// Inside a function call the path stops growing, and these are the old and new values at its end.
    values: Option<[Value; 2]>,
    /// The mapping's name, if the walk is inside a key of `Fn::FindInMap`.
    mapping: Option<EcoString>,
}

impl ValuePosition {
    fn deeper(&self, step: PathStep) -> Self {
        if self.values.is_some() { self.clone() } else { Self { path: self.path.join(step), ..self.clone() } }
    }

    fn holding(&self, values: [Value; 2]) -> Self {
        Self { values: self.values.clone().or(Some(values)), ..self.clone() }
    }
}

impl<'a> CauseTracer<'a> {
    pub(super) fn new(
        before: &'a ResolvedStack,
        after: &'a ResolvedStack,
        deployed: &'a Deployed<'a>,
        context: &'a Context<'a>,
    ) -> Self {
        let scratch = Context::new(context.options, context.schemas);
        Self { before, after, deployed, sources: &context.sources, scratch, found: Vec::new() }
    }

    pub(super) fn take(&mut self) -> Vec<StackCause> {
        std::mem::take(&mut self.found)
    }

    pub(super) fn flips(&self, condition: &str) -> bool {
        let [old, new] = [self.before, self.after].map(|side| side.scope.conditions.get(condition));
        old.zip(new).is_some_and(|(old, new)| old.holds != new.holds)
    }

    pub(super) fn has_new_value(&self, parameter: &str) -> bool {
        let [old, new] = [self.before, self.after].map(|side| side.scope.parameters.get(parameter));
        old.zip(new).is_some_and(|(old, new)| old != new)
    }

    /// Compares two objects member by member. `wholes` are the spans of the old object and the new.
    pub(super) fn members(
        &mut self,
        sides: [BTreeMap<&str, SpannedExpr<'_>>; 2],
        wholes: [Span; 2],
        around: &ValuePosition,
    ) {
        let is_edited = self.is_edited(wholes);
        for (&name, versions) in paired(sides.each_ref()) {
            let position = around.deeper(PathStep::Attribute(name.into()));
            self.child(versions.map(|it| it.copied()), is_edited, &position);
        }
    }

    pub(super) fn compare(&mut self, old: &Expr, new: &Expr, position: &ValuePosition) {
        if self.is_full(position) {
            return;
        }
        let (before, (after, reads)) = (self.evaluate(self.before, old).0, self.evaluate(self.after, new));
        if before == after {
            return;
        }
        let (inside, count) = (position.holding([before, after]), self.found.len());
        let is_same_reference = match (&old.kind, &new.kind) {
            (ExprKind::Reference(old), ExprKind::Reference(new)) => {
                old.name == new.name && new.attribute.is_none()
            }
            (ExprKind::Condition(old), ExprKind::Condition(new)) => old.value == new.value,
            _ => false,
        };
        self.parts(old, new, position, &inside);
        if self.found.len() > count || self.is_full(position) {
            return;
        }
        if !is_same_reference && self.is_edited([old.span, new.span]) {
            self.note(CauseKind::Edit, self.edited_line(old.span, new.span), &inside);
        }
        reads.iter().for_each(|read| self.note_read(read, &inside));
        if self.found.len() == count {
            self.note(CauseKind::Unedited, new.span, &inside);
        }
    }

    /// Compares the children of two expressions, if the two are of the same kind.
    fn parts(&mut self, old: &Expr, new: &Expr, position: &ValuePosition, inside: &ValuePosition) {
        let wholes = [old.span, new.span];
        match (&old.kind, &new.kind) {
            (ExprKind::Object(old), ExprKind::Object(new)) => {
                let sides = [old, new]
                    .map(|all| all.iter().map(|(name, it)| (name.as_str(), (it, it.span))).collect());
                self.members(sides, wholes, position);
            }
            (ExprKind::List(old), ExprKind::List(new)) => self.items(old, new, wholes, position),
            (ExprKind::If(was, old), ExprKind::If(name, new)) if was.value == name.value => {
                if self.flips(&name.value) {
                    return self.note(CauseKind::Condition(name.value.clone()), name.span, inside);
                }
                let taken = usize::from(!self.after.holds(Some(name)));
                self.compare(&old[taken], &new[taken], position);
            }
            (ExprKind::Call(was, old), ExprKind::Call(function, arguments)) if was == function => {
                self.arguments(*function, old, arguments, new.span, inside);
            }
            (ExprKind::Sub { parts: old, variables: old_variables }, ExprKind::Sub { parts, variables })
                if old.len() == parts.len() =>
            {
                for (old, new) in old.iter().zip(parts) {
                    self.compare(segment_expr(old, old_variables), segment_expr(new, variables), inside);
                }
            }
            _ => {}
        }
    }

    /// Items are paired from both ends, so that inserting one does not look like an edit of all that follow.
    fn items(&mut self, old: &[Expr], new: &[Expr], wholes: [Span; 2], around: &ValuePosition) {
        let is_same = |(old, new): &(&Expr, &Expr)| {
            self.evaluate(self.before, old).0 == self.evaluate(self.after, new).0
        };
        let tail = old.iter().rev().zip(new.iter().rev()).take_while(is_same).count();
        let (old, new) = (&old[..old.len() - tail], &new[..new.len() - tail]);
        let is_edited = self.is_edited(wholes);
        for index in 0..old.len().max(new.len()) {
            let versions = [old, new].map(|side| side.get(index).map(|item| (item, item.span)));
            self.child(versions, is_edited, &around.deeper(PathStep::Index(index)));
        }
    }

    fn arguments(
        &mut self,
        function: Function,
        old: &[Expr],
        new: &[Expr],
        span: Span,
        inside: &ValuePosition,
    ) {
        let mut inside = inside.clone();
        match (function, old, new) {
            _ if old.len() != new.len() => return,
            (Function::FindInMap, _, [name, first, second, ..]) => {
                let keys = [name, first, second].map(|key| self.evaluate(self.after, key).0);
                inside.mapping = keys[0].as_string().filter(|_| !keys[0].is_sensitive()).cloned();
                let is_same_entry =
                    old.iter().zip(&keys).all(|(old, key)| self.evaluate(self.before, old).0 == *key);
                self.note_entry(&keys, is_same_entry, span, &inside);
            }
            (Function::Select, [old_index, old], [index, new]) => {
                let (was, index) =
                    (self.evaluate(self.before, old_index).0, self.evaluate(self.after, index).0);
                let index = index.as_str().filter(|_| was == index && !index.is_sensitive());
                if let Some((old, new)) = index.and_then(|index| item(old, index).zip(item(new, index))) {
                    return self.compare(old, new, &inside);
                }
            }
            _ => {}
        }
        old.iter().zip(new).for_each(|(old, new)| self.compare(old, new, &inside));
    }

    fn note_entry(&mut self, keys: &[Value; 3], is_same_entry: bool, span: Span, position: &ValuePosition) {
        // To point at the entry would give a secret key away.
        let [Some(name), Some(first), Some(second)] =
            keys.each_ref().map(|key| key.as_string().filter(|_| !key.is_sensitive()))
        else {
            return;
        };
        let [old, new] = [self.before, self.after].map(|side| side.entry(name, first, second));
        if old != new && (is_same_entry || old.is_some()) {
            let keys = [first, second].into_iter().cloned().map(PathStep::Attribute).collect();
            self.note(CauseKind::Mapping { name: name.clone(), keys }, span, position);
        }
    }

    /// Compares a member or an item, which one side may lack. `is_edited` says whether its parent's text differs.
    fn child(&mut self, [old, new]: [Option<SpannedExpr<'_>>; 2], is_edited: bool, position: &ValuePosition) {
        if let Some((old, new)) = old.zip(new) {
            return self.compare(old.0, new.0, position);
        }
        let Some((_, span)) = new.or(old).filter(|_| !self.is_full(position)) else { return };
        let values = [(self.before, old), (self.after, new)]
            .map(|(stack, side)| side.map_or(Value::NULL, |it| self.evaluate(stack, it.0).0));
        if values[0] != values[1] {
            let kind = if is_edited { CauseKind::Edit } else { CauseKind::Unedited };
            self.note(kind, span, &position.holding(values));
        }
    }

    fn note_read(&mut self, Dependency { section, name, span, .. }: &Dependency, position: &ValuePosition) {
        let kind = match section {
            Section::Parameters if self.has_new_value(name) => {
                CauseKind::Parameter { name: name.clone(), mapping: position.mapping.clone() }
            }
            Section::Conditions if self.flips(name) => CauseKind::Condition(name.clone()),
            _ => return,
        };
        self.note(kind, *span, position);
    }

    fn note(&mut self, kind: CauseKind, span: Span, position: &ValuePosition) {
        let ValuePosition { path, values, .. } = position;
        if !self.found.iter().rev().take(MAX_CAUSES).any(|it| it.path == *path && it.kind == kind) {
            let [before, after] = values.clone().unwrap_or([Value::NULL; 2]);
            self.found.push(StackCause { path: path.clone(), before, after, kind, span: Some(span) });
        }
    }

    /// Each property has its own limit, so that the one that forces a replacement is never crowded out.
    fn is_full(&self, position: &ValuePosition) -> bool {
        let latest = self.found.iter().rev().take(MAX_CAUSES);
        latest.filter(|it| it.path.first() == position.path.first()).count() == MAX_CAUSES
    }

    fn evaluate(&mut self, stack: &ResolvedStack, expr: &Expr) -> (Value, Vec<Dependency>) {
        let deployed = self.deployed;
        let resources = |read: &Dependency, context: &mut Context<'_>| deployed.value(read, context);
        let mut evaluator = Evaluator::new(&stack.scope, &mut self.scratch, &resources);
        (evaluator.value(expr), evaluator.reads)
    }

    fn is_edited(&self, spans: [Span; 2]) -> bool {
        let [old, new] = spans.map(|span| self.sources.text(span).split_whitespace());
        !old.eq(new)
    }

    /// Narrows a multi-line text, such as a script, to its first new line or else its first removed line.
    fn edited_line(&self, old: Span, new: Span) -> Span {
        let own_line = |own: Span, other: Span| {
            let known: BTreeSet<&str> = self.sources.text(other).lines().map(str::trim).collect();
            let mut start = own.start as usize;
            self.sources.text(own).split_inclusive('\n').find_map(|line| {
                let first = start + line.len() - line.trim_start().len();
                start += line.len();
                let is_own = !line.trim().is_empty() && !known.contains(line.trim());
                is_own.then(|| Span::new(own.file, first, first + line.trim().len()))
            })
        };
        own_line(new, old).or_else(|| own_line(old, new)).unwrap_or(new)
    }
}

fn segment_expr<'e>(part: &'e SubSegment, variables: &'e [Expr]) -> &'e Expr {
    match part {
        SubSegment::Variable(index) => &variables[*index],
        SubSegment::Expr(expr) => expr,
    }
}

/// The item at `index`, if `list` is a literal list.
fn item<'e>(list: &'e Expr, index: &str) -> Option<&'e Expr> {
    let ExprKind::List(items) = &list.kind else { return None };
    items.get(index.parse::<usize>().ok()?)
}
