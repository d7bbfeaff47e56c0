//! Evaluates the expression under the pointer in the editor, for each instance and iteration.

use ecow::{EcoString, eco_format};
use itertools::Itertools;
use planscope_config::ModuleId;
use planscope_config::block_name;
use planscope_plan::{ExpressionSample, Item, ValueRef};
use planscope_syntax::Span;
use planscope_syntax::hcl::{Attribute, Body, Expr, ExprKind};
use planscope_value::{Marks, Path};

use super::Tracer;
use super::loops::Loop;
use super::readings::TraceSite;
use crate::declarations::{DeclarationId, Kind};
use crate::walk::values::InstanceId;

/// Iterations are counted only this far, because each costs an evaluation.
const MAX_ITERATIONS: usize = 1100;

impl Tracer<'_> {
    pub(super) fn sample_at(&self, point: Span, limit: usize) -> Option<ExpressionSample> {
        let body = self.parse(point.file)?;
        let attribute = attribute_at(&body, point);
        if let Some(given) = body.attributes.iter().find(|it| it.span.contains(point)) {
            return self.sample_given(given);
        }
        let owners = self.owners_at(point);
        let declaration = &self.declarations[*owners.first()?];
        let is_repetition =
            attribute.zip(declaration.repetition()).is_some_and(|(it, expr)| it.expr.span == expr.span);
        let mut sites = Vec::new();
        for &id in &owners {
            for instance in self.values.instances_of(self.declarations[id].module) {
                sites.extend(self.sites(id, instance, is_repetition).into_iter().map(|site| (id, site)));
            }
        }
        // Show the variable's value, not its default, which may be overridden or be a secret that has no mark yet.
        if let Kind::Variable { variable, .. } = declaration.kind {
            let default = variable.default.as_ref().map(|default| default.span);
            let span = default.into_iter().chain([variable.header]).find(|span| span.contains(point))?;
            let value_at = |(id, site): &(_, TraceSite<'_>)| {
                Some((site.owner.text().clone(), self.values.get(site.instance, *id)?.clone()))
            };
            let values = sites.iter().take(limit).filter_map(value_at).collect();
            return Some(ExpressionSample { span, values, instances: sites.len() })
                .filter(|it| !it.values.is_empty());
        }
        let attribute = attribute?;
        let mut loops = Loop::of_blocks(&body, point);
        let (expr, is_hidden) = self.pointed_at(owners[0], &attribute.expr, point, &mut loops)?;
        let span = if expr.span.contains(point) { expr.span } else { attribute.name.span };
        let mut sample = ExpressionSample { span, values: Vec::new(), instances: 0 };
        for (id, site) in &sites {
            if !loops.is_empty() && sample.instances >= MAX_ITERATIONS {
                break;
            }
            for iteration in self.iterations(site, &loops, MAX_ITERATIONS) {
                sample.instances += 1;
                let value =
                    (sample.instances <= limit).then(|| site.value_with(self, &iteration.names, expr));
                let Some(value) = value.flatten() else { continue };
                sample.values.push(match is_hidden || self.is_secret(*id, site, &body, point) {
                    true => (site.owner.text().clone(), value.with_marks(&Marks::SENSITIVE)),
                    false => (iteration.label, value),
                });
            }
        }
        Some(sample).filter(|it| !it.values.is_empty())
    }

    /// Samples a line of a variable file. It shows the variable's value, after its type's conversions and defaults.
    fn sample_given(&self, given: &Attribute) -> Option<ExpressionSample> {
        let name = &given.name.text;
        let id = self.declarations.find(ModuleId::ROOT, Item::Variable(name.clone()))?;
        let wins = self.declarations.configuration.inputs.get(name)?.span() == Some(given.expr.span);
        let label = if wins { EcoString::new() } else { eco_format!("Overridden. var.{name} is:") };
        let value = self.values.get(InstanceId::ROOT, id)?.clone();
        // An overridden line applies to no instance.
        let instances = usize::from(wins);
        Some(ExpressionSample { span: given.span, values: vec![(label, value)], instances })
    }

    /// The innermost declaration around the point. There is one for each call of the module that holds it.
    pub(super) fn owners_at(&self, point: Span) -> Vec<DeclarationId> {
        let around = self.declarations.iter().filter(|(_, it)| !matches!(it.kind, Kind::ModuleEnd { .. }));
        let around = around.filter_map(|(id, it)| Some((id, it.span.filter(|span| span.contains(point))?)));
        around.max_set_by_key(|(_, span)| span.start).into_iter().map(|(id, _)| id).collect()
    }

    fn sites(&self, id: DeclarationId, instance: InstanceId, is_repetition: bool) -> Vec<TraceSite<'_>> {
        let module = &self.values[instance].plan_address;
        let declaration = &self.declarations[id];
        let is_repeated = matches!(declaration.kind, Kind::Resource(_) | Kind::ModuleStart { .. });
        let Some(expansion) = self.values.expansion(instance, id).filter(|_| is_repeated && !is_repetition)
        else {
            return vec![TraceSite::repeated(instance, None, module.clone())];
        };
        let owner = |key| module.instance(declaration.address.item().clone(), key);
        let repeats = expansion.repeats.iter();
        repeats.map(|it| TraceSite::repeated(instance, Some(it), owner(it.key.clone()))).collect()
    }

    /// Finds the innermost expression at `point` that can be evaluated by itself, and whether it is inside
    /// `sensitive(…)`. On an argument's name, that is the whole argument. `loops` is left with the loops
    /// whose names the expression needs.
    fn pointed_at<'e>(
        &self,
        id: DeclarationId,
        whole: &'e Expr,
        point: Span,
        loops: &mut Vec<Loop<'e>>,
    ) -> Option<(&'e Expr, bool)> {
        let inner = |expr: &&'e Expr| expr.children().into_iter().find(|child| child.span.contains(point));
        let module = self.declarations[id].module;
        let outer = whole.references();
        let (mut found, mut is_hidden) = (None, false);
        for expr in std::iter::successors(Some(whole), inner) {
            is_hidden |= matches!(&expr.kind, ExprKind::Call(call) if call.name.text == "sensitive");
            let references = expr.references();
            let binder = |name: &EcoString| loops.iter().rposition(|it| it.binds(name));
            let is_computed = !references.is_empty() || !expr.calls().is_empty();
            let has_values = references.iter().all(|it| {
                binder(&it.root.text).is_some()
                    || (outer.contains(it) && self.check_reference(module, it, true).is_ok())
            });
            if is_computed && has_values && !starts_from_splat_item(expr) {
                let innermost = references.iter().filter_map(|it| binder(&it.root.text)).max();
                found = Some((expr, innermost.map_or(0, |index| index + 1)));
            }
            loops.extend(Loop::of_expression(expr, point));
        }
        let (expr, needed) = found?;
        loops.truncate(needed);
        Some((expr, is_hidden))
    }

    /// Whether the expression sets something secret, such as a password argument, even if its own value has no mark.
    fn is_secret(&self, id: DeclarationId, site: &TraceSite<'_>, file: &Body, point: Span) -> bool {
        let name = || {
            let body = &file.blocks.iter().find(|block| block.span.contains(point))?.body;
            let nested = body.blocks.iter().find(|block| block.span.contains(point)).map(block_name);
            nested.or_else(|| Some(attribute_at(body, point)?.name.text.clone()))
        };
        let part = match self.declarations[id].kind {
            Kind::Output(output) => return output.sensitive || output.ephemeral,
            Kind::Resource(_) => name().map(|name| ValueRef::new(site.owner.clone(), Path::attribute(name))),
            Kind::ModuleStart { .. } => {
                name().map(|name| ValueRef::new(site.owner.child(Item::Variable(name)), Path::default()))
            }
            _ => None,
        };
        let Some(value) = part.and_then(|part| self.define(self.locate(&part)?)?.value) else { return false };
        // The provider may reorder nested blocks, so an argument is secret if it is in any of them.
        let argument = attribute_at(file, point).map(|it| &it.name.text);
        let mut is_secret = false;
        value.walk(&mut |path, part| {
            is_secret |= part.marks().is_secret() && path.last().is_none_or(|step| step.name() == argument);
            true
        });
        is_secret
    }
}

pub(super) fn attribute_at(mut body: &Body, point: Span) -> Option<&Attribute> {
    while let Some(block) = body.blocks.iter().find(|block| block.span.contains(point)) {
        body = &block.body;
    }
    body.attributes.iter().find(|attribute| attribute.span.contains(point))
}

fn starts_from_splat_item(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Steps { source, .. }
        | ExprKind::Splat { source, .. }
        | ExprKind::Index { collection: source, .. } => starts_from_splat_item(source),
        kind => *kind == ExprKind::SplatItem,
    }
}
