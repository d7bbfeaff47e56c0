//! The value of the expression under a pointer.

use ecow::{EcoString, eco_format};
use planscope_plan::{Part, Sample};
use planscope_syntax::Span;
use planscope_syntax::hcl::{Attribute, Body, Expr, ExprKind, parse_body};
use planscope_value::{Marks, Path, Value};

use super::Tracer;
use super::readings::Site;
use crate::declarations::{DeclarationId, Kind};
use crate::walk::values::InstanceId;

impl Tracer<'_> {
    pub(super) fn sample_at(&self, source: &str, point: Span, most: usize) -> Option<Sample> {
        let (body, _) = parse_body(source, point.file);
        let attribute = attribute_at(&body, point);
        let owners = self.owners_at(point);
        let declaration = &self.declarations[*owners.first()?];
        let is_repetition = attribute.is_some_and(|it| self.is_repetition(owners[0], it));
        let in_modules = owners.iter().flat_map(|&id| {
            self.values
                .instances_of(self.declarations[id].module)
                .into_iter()
                .map(move |instance| (id, instance))
        });
        let sites: Vec<_> = in_modules
            .flat_map(|(id, instance)| {
                self.sites(id, instance, is_repetition).into_iter().map(move |site| (id, site))
            })
            .collect();
        let sample = |span, value_at: &dyn Fn(DeclarationId, &Site<'_>) -> Option<Value>| {
            let values = sites
                .iter()
                .take(most)
                .filter_map(|(id, site)| Some((site.owner.clone(), value_at(*id, site)?)));
            Some(Sample { span, values: values.collect(), instances: sites.len() })
                .filter(|it| !it.values.is_empty())
        };
        // A default may be overridden, or be a secret that has no mark yet.
        if let Kind::Variable { variable, .. } = declaration.kind {
            let default = variable.default.as_ref().map(|default| default.span);
            let span = default.into_iter().chain([variable.header]).find(|span| span.contains(point))?;
            return sample(span, &|id, site| self.values.get(site.instance, id).cloned());
        }
        let attribute = attribute?;
        let (expr, is_hidden) = self.pointed_at(owners[0], &attribute.expr, point)?;
        let span = if expr.span.contains(point) { expr.span } else { attribute.name.span };
        sample(span, &|id, site| {
            let is_secret = is_hidden || self.is_secret(id, site, &body, point);
            let marks = if is_secret { Marks::SENSITIVE } else { Marks::NONE };
            Some(site.value_of(self, expr)?.with_marks(&marks))
        })
    }

    /// The innermost block around the point, once for each module that has it.
    fn owners_at(&self, point: Span) -> Vec<DeclarationId> {
        let around = self.declarations.iter().filter(|(_, it)| !matches!(it.kind, Kind::ModuleEnd { .. }));
        let around: Vec<_> =
            around.filter_map(|(id, it)| Some((id, it.span.filter(|span| span.contains(point))?))).collect();
        let innermost = around.iter().map(|(_, span)| span.start).max();
        around.into_iter().filter(|(_, span)| Some(span.start) == innermost).map(|(id, _)| id).collect()
    }

    fn is_repetition(&self, id: DeclarationId, attribute: &Attribute) -> bool {
        let repetition = match self.declarations[id].kind {
            Kind::Resource(resource) => &resource.repetition,
            Kind::ModuleStart { call, .. } | Kind::RemoteModule(call) => &call.repetition,
            _ => return false,
        };
        repetition.expr().is_some_and(|expr| expr.span == attribute.expr.span)
    }

    fn sites(&self, id: DeclarationId, instance: InstanceId, is_repetition: bool) -> Vec<Site<'_>> {
        let module = &self.values[instance];
        let local = match self.declarations[id].kind {
            Kind::Resource(resource) => eco_format!("{}", resource.address),
            Kind::ModuleStart { call, .. } => eco_format!("module.{}", call.name),
            _ => EcoString::new(),
        };
        match self.expansion(instance, id).filter(|_| !is_repetition && !local.is_empty()) {
            Some(expansion) => (expansion.repeats.iter())
                .map(|it| {
                    Site::repeated(instance, Some(it), module.qualify(format_args!("{local}{}", it.key)))
                })
                .collect(),
            None => vec![Site::repeated(instance, None, eco_format!("{}", module.address))],
        }
    }

    /// The innermost expression that has a value of its own, and whether it lies in `sensitive(…)`.
    /// On an argument's name, that is the whole.
    fn pointed_at<'e>(&self, id: DeclarationId, whole: &'e Expr, point: Span) -> Option<(&'e Expr, bool)> {
        let inner = |expr: &&'e Expr| expr.children().into_iter().find(|child| child.span.contains(point));
        let nested: Vec<&Expr> = std::iter::successors(Some(whole), inner).collect();
        let is_hidden = (nested.iter())
            .any(|expr| matches!(&expr.kind, ExprKind::Call(call) if call.name.text == "sensitive"));
        let module = self.declarations[id].module;
        let outer = whole.references();
        let stands_alone = |expr: &&Expr| {
            let references = expr.references();
            let is_computed = !references.is_empty() || !expr.calls().is_empty();
            is_computed
                && !starts_from_splat_item(expr)
                && references
                    .iter()
                    .all(|it| outer.contains(it) && self.check_reference(module, it, true).is_ok())
        };
        Some((nested.into_iter().rfind(stands_alone)?, is_hidden))
    }

    /// Whether what the expression sets is secret, although the expression's own value may not be.
    fn is_secret(&self, id: DeclarationId, site: &Site<'_>, file: &Body, point: Span) -> bool {
        let name = || {
            let block = file.blocks.iter().find(|block| block.span.contains(point))?;
            Some(block.body.attributes.iter().find(|it| it.span.contains(point))?.name.text.clone())
        };
        let part = match self.declarations[id].kind {
            Kind::Output(output) => return output.sensitive || output.ephemeral,
            Kind::Resource(_) => name().map(|name| Part::new(site.owner.clone(), Path::attribute(name))),
            Kind::ModuleStart { .. } => {
                name().map(|name| Part::new(format!("{}.var.{name}", site.owner), Path::default()))
            }
            _ => None,
        };
        part.and_then(|part| self.define(self.locate(&part)?)?.value)
            .is_some_and(|value| value.marks().is_secret())
    }
}

fn attribute_at(mut body: &Body, point: Span) -> Option<&Attribute> {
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
