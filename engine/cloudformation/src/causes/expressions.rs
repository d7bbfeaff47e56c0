//! Walks an old and a new expression side by side, and only into the parts whose values differ.

use std::collections::{BTreeMap, BTreeSet};

use ecow::EcoString;
use planscope_plan::{CauseKind, StackCause};
use planscope_syntax::{Sources, Span};
use planscope_value::{Path, Step, Value};

use crate::compare::Deployed;
use crate::context::Context;
use crate::evaluate::{Evaluator, Read, Section};
use crate::stack::Stack;
use crate::template::{Expr, ExprKind, Function, Part};

/// More causes than this, for one value, would not be read.
const MOST_CAUSES: usize = 8;

/// An expression, with all the text that sets it.
pub(super) type Written<'a> = (&'a Expr, Span);

pub(super) struct Tracer<'a> {
    before: &'a Stack,
    after: &'a Stack,
    /// Both sides see the resources as they are deployed, so that only the templates make a difference.
    deployed: &'a Deployed<'a>,
    sources: &'a Sources,
    /// Takes the faults and assumptions of evaluating again, which have been told already.
    scratch: Context<'a>,
    found: Vec<StackCause>,
}

/// Where in a declaration's value the walk stands.
#[derive(Clone, Default)]
pub(super) struct Place {
    path: Path,
    /// Inside a function the path ends, and these are the values that it leads to.
    values: Option<[Value; 2]>,
    /// The mapping to which this is a key.
    mapping: Option<EcoString>,
}

impl Place {
    fn deeper(&self, step: Step) -> Self {
        if self.values.is_some() { self.clone() } else { Self { path: self.path.join(step), ..self.clone() } }
    }

    fn holding(&self, values: [Value; 2]) -> Self {
        Self { values: self.values.clone().or(Some(values)), ..self.clone() }
    }
}

impl<'a> Tracer<'a> {
    pub(super) fn new(
        before: &'a Stack,
        after: &'a Stack,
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

    /// `wholes` are the texts that hold the old members and the new.
    pub(super) fn members(
        &mut self,
        old: BTreeMap<&str, Written<'_>>,
        new: BTreeMap<&str, Written<'_>>,
        wholes: [Span; 2],
        around: &Place,
    ) {
        let is_edited = self.is_edited(wholes);
        for name in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
            let place = around.deeper(Step::Attribute((*name).into()));
            match (old.get(name), new.get(name)) {
                (Some(old), Some(new)) => self.compare(old.0, new.0, &place),
                (old, new) => self.lone(old.copied(), new.copied(), is_edited, &place),
            }
        }
    }

    pub(super) fn compare(&mut self, old: &Expr, new: &Expr, place: &Place) {
        if self.is_full(place) {
            return;
        }
        let (before, (after, reads)) = (self.evaluate(self.before, old).0, self.evaluate(self.after, new));
        if before == after {
            return;
        }
        let (inside, count) = (place.holding([before, after]), self.found.len());
        let is_same_reference = match (&old.kind, &new.kind) {
            (ExprKind::Reference(old), ExprKind::Reference(new)) => {
                old.name == new.name && new.attribute.is_none()
            }
            (ExprKind::Condition(old), ExprKind::Condition(new)) => old.value == new.value,
            _ => false,
        };
        self.parts(old, new, place, &inside);
        if self.found.len() > count || self.is_full(place) {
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

    /// Compares the parts of two expressions, if they have one shape.
    fn parts(&mut self, old: &Expr, new: &Expr, place: &Place, inside: &Place) {
        let wholes = [old.span, new.span];
        match (&old.kind, &new.kind) {
            (ExprKind::Object(old), ExprKind::Object(new)) => {
                let [old, new] = [old, new]
                    .map(|all| all.iter().map(|(name, it)| (name.as_str(), (it, it.span))).collect());
                self.members(old, new, wholes, place);
            }
            (ExprKind::List(old), ExprKind::List(new)) => self.items(old, new, wholes, place),
            (ExprKind::If(was, old), ExprKind::If(name, new)) if was.value == name.value => {
                if self.flips(&name.value) {
                    return self.note(CauseKind::Condition(name.value.clone()), name.span, inside);
                }
                let taken = usize::from(!self.after.holds(Some(name)));
                self.compare(&old[taken], &new[taken], place);
            }
            (ExprKind::Call(was, old), ExprKind::Call(function, arguments)) if was == function => {
                self.arguments(*function, old, arguments, new.span, inside);
            }
            (ExprKind::Sub { parts: old, variables: old_variables }, ExprKind::Sub { parts, variables })
                if old.len() == parts.len() =>
            {
                for (old, new) in old.iter().zip(parts) {
                    self.compare(piece(old, old_variables), piece(new, variables), inside);
                }
            }
            _ => {}
        }
    }

    /// Items are paired from both ends, so that one put in the middle is not taken for an edit of the rest.
    fn items(&mut self, old: &[Expr], new: &[Expr], wholes: [Span; 2], around: &Place) {
        let is_same = |(old, new): &(&Expr, &Expr)| {
            self.evaluate(self.before, old).0 == self.evaluate(self.after, new).0
        };
        let tail = old.iter().rev().zip(new.iter().rev()).take_while(is_same).count();
        let (old, new) = (&old[..old.len() - tail], &new[..new.len() - tail]);
        let is_edited = self.is_edited(wholes);
        for index in 0..old.len().max(new.len()) {
            let place = around.deeper(Step::Index(index));
            match [old, new].map(|side| side.get(index).map(|item| (item, item.span))) {
                [Some(old), Some(new)] => self.compare(old.0, new.0, &place),
                [old, new] => self.lone(old, new, is_edited, &place),
            }
        }
    }

    fn arguments(&mut self, function: Function, old: &[Expr], new: &[Expr], span: Span, inside: &Place) {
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

    fn note_entry(&mut self, keys: &[Value; 3], is_same_entry: bool, span: Span, place: &Place) {
        // To point at the entry would give a secret key away.
        let [Some(name), Some(first), Some(second)] =
            keys.each_ref().map(|key| key.as_string().filter(|_| !key.is_sensitive()))
        else {
            return;
        };
        let [old, new] = [self.before, self.after].map(|side| side.entry(name, first, second));
        if old != new && (is_same_entry || old.is_some()) {
            let keys = [first, second].into_iter().cloned().map(Step::Attribute).collect();
            self.note(CauseKind::Mapping { name: name.clone(), keys }, span, place);
        }
    }

    /// A member or an item that only one side has.
    fn lone(&mut self, old: Option<Written<'_>>, new: Option<Written<'_>>, is_edited: bool, place: &Place) {
        if self.is_full(place) {
            return;
        }
        let values = [(self.before, old), (self.after, new)]
            .map(|(stack, side)| side.map_or(Value::NULL, |it| self.evaluate(stack, it.0).0));
        if let Some((_, span)) = new.or(old).filter(|_| values[0] != values[1]) {
            self.note(
                if is_edited { CauseKind::Edit } else { CauseKind::Unedited },
                span,
                &place.holding(values),
            );
        }
    }

    fn note_read(&mut self, Read { section, name, span, .. }: &Read, place: &Place) {
        let kind = match section {
            Section::Parameters if self.has_new_value(name) => {
                CauseKind::Parameter { name: name.clone(), mapping: place.mapping.clone() }
            }
            Section::Conditions if self.flips(name) => CauseKind::Condition(name.clone()),
            _ => return,
        };
        self.note(kind, *span, place);
    }

    fn note(&mut self, kind: CauseKind, span: Span, place: &Place) {
        let is_told =
            self.found.iter().rev().take(MOST_CAUSES).any(|it| it.path == place.path && it.kind == kind);
        if !is_told {
            let [before, after] = place.values.clone().unwrap_or([Value::NULL; 2]);
            self.found.push(StackCause { path: place.path.clone(), before, after, kind, span: Some(span) });
        }
    }

    /// Each property has its own share, so that the one that replaces is never crowded out.
    fn is_full(&self, place: &Place) -> bool {
        let latest = self.found.iter().rev().take(MOST_CAUSES);
        latest.filter(|it| it.path.first() == place.path.first()).count() == MOST_CAUSES
    }

    fn evaluate(&mut self, stack: &Stack, expr: &Expr) -> (Value, Vec<Read>) {
        let deployed = self.deployed;
        let resources = |read: &Read, context: &mut Context<'_>| deployed.value(read, context);
        let mut evaluator = Evaluator::new(&stack.scope, &mut self.scratch, &resources);
        (evaluator.value(expr), evaluator.reads)
    }

    fn is_edited(&self, spans: [Span; 2]) -> bool {
        let [old, new] = spans.map(|span| self.sources.text(span).split_whitespace());
        !old.eq(new)
    }

    /// In a text of many lines, such as a script, the first line that is new or else the first that is gone.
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

fn piece<'e>(part: &'e Part, variables: &'e [Expr]) -> &'e Expr {
    match part {
        Part::Variable(place) => &variables[*place],
        Part::Expr(expr) => expr,
    }
}

/// The item of a list that is written out.
fn item<'e>(list: &'e Expr, index: &str) -> Option<&'e Expr> {
    let ExprKind::List(items) = &list.kind else { return None };
    items.get(index.parse::<usize>().ok()?)
}
