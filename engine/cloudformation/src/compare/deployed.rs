//! The deployed stack, simulated by evaluating Before.

use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_value::Value;

use crate::context::Context;
use crate::evaluate::{Dependency, generated, unknown};
use crate::schemas::{NESTED_STACK, is_custom};
use crate::stack::{EvaluatedResource, ResolvedStack};

#[derive(Default)]
pub(crate) struct Deployed<'a> {
    pub(super) stack: Option<&'a ResolvedStack>,
    pub(super) resources: BTreeMap<EcoString, EvaluatedResource>,
}

impl<'a> Deployed<'a> {
    pub(crate) fn new(stack: &'a ResolvedStack, context: &mut Context<'_>) -> Self {
        let mut deployed = Self { stack: Some(stack), resources: BTreeMap::new() };
        for name in &stack.order {
            let evaluated = stack.evaluate(name, &|read, context| deployed.value(read, context), context);
            deployed.resources.insert(name.clone(), evaluated);
        }
        deployed
    }

    pub(super) fn type_of(&self, name: &str) -> Option<&'a str> {
        Some(&self.stack?.resource(name)?.type_name.value)
    }

    /// The value of a `Ref` or an `Fn::GetAtt`. It is unknown for a resource that is not deployed.
    pub(crate) fn value(&self, read: &Dependency, context: &mut Context<'_>) -> Value {
        let Some((resource, type_name)) = self.resources.get(&read.name).zip(self.type_of(&read.name)) else {
            return unknown(read, context);
        };
        let written = written_value(resource, type_name, read.attribute.as_deref(), context);
        written.cloned().unwrap_or_else(|| generated(read, type_name, context))
    }
}

/// The property that supplies `attribute`, or the physical id if that is `None`, if the template sets it.
pub(super) fn written_value<'a>(
    resource: &'a EvaluatedResource,
    type_name: &str,
    attribute: Option<&str>,
    context: &Context<'_>,
) -> Option<&'a Value> {
    // These types get their attributes from their own code or template, and not from their properties.
    if is_custom(type_name) || type_name == NESTED_STACK {
        return None;
    }
    resource.property(attribute.or_else(|| context.schemas.get(type_name)?.identifier.as_deref())?)
}
