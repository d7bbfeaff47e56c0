//! Decodes `provider` blocks, `required_providers`, and references to provider configurations.

use ecow::eco_format;
use planscope_syntax::hcl::{Attribute, Block, Expr, ExprKind, ObjectItem};
use planscope_syntax::{Diagnostic, Span};

use super::Decoder;
use super::content::BlockSchema;
use super::references::{DynamicAddress, quoted_traversal};
use crate::address::{LocalProvider, ProviderSource, is_provider_part};
use crate::rule::FlavorRule;
use crate::{ProviderConfig, ProviderRef, RequiredProvider, Setting};

const PROVIDER: BlockSchema = BlockSchema {
    arguments: &["alias", "count", "depends_on", "for_each", "source", "version"],
    blocks: &["lifecycle", "locals"],
};
const INVALID_REFERENCE: &str = "Invalid provider reference";
const INVALID_REQUIREMENT: &str = "Invalid required_providers entry";

impl Decoder {
    pub(super) fn provider(&mut self, block: &Block) {
        let (name, body) = (&block.labels[0], &block.body);
        self.check_local_name(&name.text, name.span);
        self.reserved_blocks(block, PROVIDER.blocks);
        for reserved in ["count", "depends_on", "source"].into_iter().filter_map(|name| body.attribute(name))
        {
            let detail = eco_format!("A provider block cannot have \"{}\".", reserved.name.text);
            self.error(reserved.name.span, "Reserved argument name", detail);
        }
        let alias = body.attribute("alias").and_then(|attribute| {
            self.string(&attribute.expr)
                .inspect(|alias| self.check_name(alias, attribute.expr.span, "provider alias"))
        });
        let for_each = self.gated(FlavorRule::ProviderForEach, body, "for_each");
        if let (Some(for_each), None) = (for_each, &alias) {
            let detail = "Only a provider with an alias may have for_each.";
            self.error(for_each.expr.span, "Missing provider alias", detail);
        }
        let address = LocalProvider { name: name.text.clone(), alias };
        let config = ProviderConfig {
            source: self.module.provider_source(&name.text, self.flavor),
            for_each: for_each.map(|for_each| for_each.expr.clone()),
            version: body.attribute("version").and_then(|version| self.legacy_version(version)),
            body: self.remainder(block, &PROVIDER),
            address: address.clone(),
            header: block.header,
            span: block.span,
        };
        let entry = (address, config);
        self.declare("provider configuration", |module| &mut module.providers, |it| it.header, entry);
    }

    fn legacy_version(&mut self, attribute: &Attribute) -> Option<ecow::EcoString> {
        let warning = Diagnostic::warning("Version in a provider block", "This argument is deprecated.");
        self.report(warning.at(attribute.span).with_hint("Move the constraint to required_providers."));
        self.version_constraint(&attribute.expr)
    }

    pub(super) fn check_local_name(&mut self, name: &str, span: Span) {
        if !is_provider_part(name) || name.chars().any(char::is_uppercase) {
            let detail = eco_format!(
                "\"{name}\" may hold only lower-case letters, digits and single dashes between them."
            );
            self.error(span, "Invalid provider name", detail);
        }
    }

    /// The configuration that a block's `provider` argument names, or else that its type implies.
    pub(super) fn provider_of(&mut self, block: &Block, type_name: &str) -> ProviderRef {
        let named = block.body.attribute("provider").and_then(|provider| self.provider_ref(&provider.expr));
        named.unwrap_or_else(|| {
            let local = LocalProvider::implied_by(type_name);
            let source = self.module.provider_source(&local.name, self.flavor);
            ProviderRef { source, local, key: None, span: None }
        })
    }

    pub(super) fn provider_ref(&mut self, expr: &Expr) -> Option<ProviderRef> {
        let expr = self.unquoted(expr);
        let Some((local, key)) = read_reference(&expr) else {
            let detail = "A provider configuration is written NAME or NAME.ALIAS, as in aws.west.";
            self.error(expr.span, INVALID_REFERENCE, detail);
            return None;
        };
        if key.is_some() && !FlavorRule::ProviderForEach.holds(self.flavor) {
            let error =
                Diagnostic::error(INVALID_REFERENCE, "A provider configuration has no instances to index.");
            self.report(error.at(expr.span).with_hint(FlavorRule::hint(self.flavor)));
            return None;
        }
        self.check_local_name(&local.name, expr.span);
        let source = self.module.provider_source(&local.name, self.flavor);
        Some(ProviderRef { local, source, key, span: Some(expr.span) })
    }

    pub(super) fn required_providers(&mut self, block: &Block) {
        for nested in &block.body.blocks {
            let detail = eco_format!("Each provider is an argument: write {} = {{ … }}.", nested.kind.text);
            self.error(nested.kind.span, INVALID_REQUIREMENT, detail);
        }
        for Attribute { name, expr, span } in &block.body.attributes {
            self.check_local_name(&name.text, name.span);
            let mut required = RequiredProvider {
                source: ProviderSource::implied(&name.text, self.flavor),
                version: None,
                configuration_aliases: Vec::new(),
                span: *span,
            };
            match &expr.kind {
                ExprKind::Object(items) => {
                    items.iter().for_each(|item| self.requirement(&name.text, item, &mut required))
                }
                _ => required.version = self.required_version(expr),
            }
            self.module.required_providers.insert(name.text.clone(), required);
        }
    }

    fn required_version(&mut self, expr: &Expr) -> Option<Setting<ecow::EcoString>> {
        self.version_constraint(expr).map(|value| Setting { value, span: expr.span })
    }

    fn requirement(&mut self, name: &str, item: &ObjectItem, required: &mut RequiredProvider) {
        let ObjectItem { key, value } = item;
        match key.as_str().map(|key| key.as_str()) {
            Some("version") => required.version = self.required_version(value),
            Some("source") => {
                let Some(text) = self.string(value) else { return };
                let parsed = ProviderSource::parse(&text, self.flavor).map_err(|error| error.at(value.span));
                if let Some(source) = self.ok(parsed) {
                    required.source = source;
                }
            }
            Some("configuration_aliases") => {
                let aliases = self.list(value).iter();
                required.configuration_aliases =
                    aliases.filter_map(|alias| self.configuration_alias(name, alias)).collect();
            }
            _ => self.error(
                key.span(),
                INVALID_REQUIREMENT,
                "It takes only source, version and configuration_aliases.",
            ),
        }
    }

    fn configuration_alias(&mut self, name: &str, expr: &Expr) -> Option<LocalProvider> {
        // In JSON syntax an alias can only be written as a string.
        let unquoted =
            quoted_traversal(expr).map(|it| Expr { kind: ExprKind::Traversal(it), span: expr.span });
        if let Some((local, None)) = read_reference(unquoted.as_ref().unwrap_or(expr))
            && local.name == name
        {
            return Some(local);
        }
        self.error(expr.span, INVALID_REQUIREMENT, eco_format!("An alias here is written {name}.ALIAS."));
        None
    }
}

/// Reads `NAME`, `NAME.ALIAS` or `NAME.ALIAS[KEY]`.
fn read_reference(expr: &Expr) -> Option<(LocalProvider, Option<Expr>)> {
    if let Some(name) = expr.as_keyword() {
        return Some((LocalProvider { name: name.into(), alias: None }, None));
    }
    let mut address = DynamicAddress::new(expr)?;
    let local = LocalProvider { name: address.name()?, alias: Some(address.name()?) };
    let key = address.key();
    address.finish((local, key))
}
