//! Decodes `module` blocks.

use ecow::eco_format;
use planscope_syntax::hcl::{Block, Body, Expr, ExprKind, ObjectKey, Traversal};

use super::Decoder;
use super::content::BlockSchema;
use crate::rule::FlavorRule;
use crate::{ModuleCall, PassedProvider, Setting};

const CALL: BlockSchema = BlockSchema {
    arguments: &["count", "depends_on", "for_each", "providers", "source", "version"],
    blocks: &["lifecycle", "locals", "provider"],
};
const LIFECYCLE: BlockSchema = BlockSchema { arguments: &["enabled"], blocks: &[] };
const INVALID_PROVIDERS: &str = "Invalid providers argument";

/// Whether `name` has its own meaning in a module block, so that no variable may have it.
pub(super) fn reserves(name: &str) -> bool {
    name == "_" || CALL.arguments.contains(&name) || CALL.blocks.contains(&name)
}

impl Decoder {
    pub(super) fn call(&mut self, block: &Block) {
        let (name, body) = (self.name(block, 0, "module name"), &block.body);
        self.reserved_blocks(block, &["locals", "provider"]);
        let lifecycle = self
            .single_block(body, "lifecycle")
            .filter(|it| self.allows(FlavorRule::LifecycleEnabled, &it.kind));
        lifecycle.inspect(|lifecycle| self.only(lifecycle, &LIFECYCLE));
        let mut rest = self.remainder(block, &CALL);
        if FlavorRule::IgnoreNestedDeprecations.holds(self.flavor) {
            rest.attributes.retain(|attribute| attribute.name.text != "ignore_nested_deprecations");
        }
        for nested in &rest.blocks {
            let detail = eco_format!("A module takes arguments only: write {} = ….", nested.kind.text);
            self.error(nested.kind.span, "Unsupported block type", detail);
        }
        let call = ModuleCall {
            name: name.clone(),
            source: self.required(block, "source").cloned(),
            version: body.attribute("version").map(|version| version.expr.clone()),
            arguments: rest.attributes.into_iter().map(|it| (it.name.text.clone(), it)).collect(),
            repetition: self.repetition(body, lifecycle.and_then(|it| it.body.attribute("enabled"))),
            depends_on: self.depends_on(body),
            providers: self.passed_providers(body),
            header: block.header,
            span: block.span,
        };
        self.declare("module call", |module| &mut module.calls, |it| it.header, (name, call));
    }

    fn passed_providers(&mut self, body: &Body) -> Vec<PassedProvider> {
        let mut passed: Vec<PassedProvider> = Vec::new();
        let Some(attribute) = body.attribute("providers") else { return passed };
        let ExprKind::Object(items) = &attribute.expr.kind else {
            let detail = "It must be written out, as in { aws = aws.west }.";
            self.error(attribute.expr.span, INVALID_PROVIDERS, detail);
            return passed;
        };
        for item in items {
            let in_child = self.provider_ref(&key_expr(&item.key));
            let Some((in_child, in_parent)) = in_child.zip(self.provider_ref(&item.value)) else { continue };
            let span = item.key.span();
            if in_child.key.is_some() {
                let detail = "The name that the module uses cannot have an instance key.";
                self.error(span, INVALID_PROVIDERS, detail);
            } else if passed.iter().any(|earlier| earlier.in_child.value == in_child.local) {
                self.error(span, INVALID_PROVIDERS, eco_format!("{} is passed twice.", in_child.local));
            } else {
                passed.push(PassedProvider { in_child: Setting { value: in_child.local, span }, in_parent });
            }
        }
        passed
    }
}

fn key_expr(key: &ObjectKey) -> Expr {
    match key {
        ObjectKey::Expr(expr) => expr.clone(),
        ObjectKey::Name(name) => {
            let traversal = Traversal { root: name.clone(), steps: Default::default() };
            Expr { kind: ExprKind::Traversal(traversal), span: name.span }
        }
    }
}
