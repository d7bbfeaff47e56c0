//! Tells which major version of a provider a configuration was written for, from the names that it uses.

use std::collections::BTreeMap;

use planscope_config::Configuration;
use planscope_config::address::ProviderSource;
use planscope_providers::{Provider, Schema};
use planscope_syntax::hcl::Body;
use planscope_syntax::{Diagnostic, Span};

use super::kind_of;

/// A provider's version that knows every name in the configuration, where the newest that is allowed does not.
pub(super) struct OlderFit {
    pub(super) provider: Provider,
    /// The first name that the newest lacks.
    unknown_name: Span,
}

impl OlderFit {
    /// `candidates` are newest first. One whose pack is missing knows every name, so the host is asked for a pack only
    /// when all later ones have failed.
    pub(super) fn find(
        configuration: &Configuration,
        source: &ProviderSource,
        candidates: &[Provider],
    ) -> Option<Self> {
        let (newest, older) = candidates.split_first().filter(|(_, older)| !older.is_empty())?;
        let unknown_name = first_unknown(configuration, source, newest)?;
        let provider = older.iter().find(|it| first_unknown(configuration, source, it).is_none())?.clone();
        Some(Self { provider, unknown_name })
    }

    pub(super) fn warning(&self, source: &ProviderSource) -> Diagnostic {
        let (name, major) = (&source.name, self.provider.major().unwrap_or_default());
        let detail = format!(
            "This is planned with {name} {major}. The constraints allow a later version, which does not accept it, \
             and which a first init would install."
        );
        Diagnostic::warning("Written for an older provider", detail)
            .at(self.unknown_name)
            .with_hint(format!("Commit the lock file, or require version = \"~> {major}.0\"."))
    }
}

fn first_unknown(
    configuration: &Configuration,
    source: &ProviderSource,
    provider: &Provider,
) -> Option<Span> {
    // Several calls of one module share its blocks.
    let modules: BTreeMap<_, _> =
        configuration.modules.iter().map(|it| (&it.module.files, &it.module)).collect();
    modules.values().find_map(|module| {
        let mut resources =
            module.resources.values().filter(|it| it.provider.source.is_same_provider(source));
        let mut blocks = module.providers.values().filter(|it| it.source.is_same_provider(source));
        let in_resource = resources.find_map(|it| {
            match provider.resource_type(kind_of(it.address.mode), &it.address.type_name) {
                Some(ty) => unknown_in(&it.body, ty.schema()?),
                None => Some(it.header),
            }
        });
        in_resource.or_else(|| blocks.find_map(|it| unknown_in(&it.body, &*provider.config_schema()?)))
    })
}

fn unknown_in(body: &Body, schema: &Schema) -> Option<Span> {
    let is_known = |name: &str| {
        schema.attributes.contains_key(name)
            || body.from_json && (name == "dynamic" || schema.blocks.contains_key(name))
    };
    let argument = body.attributes.iter().find(|it| !is_known(&it.name.text)).map(|it| it.name.span);
    argument.or_else(|| {
        body.blocks.iter().find_map(|block| {
            let (name, body) = match block.kind.text.as_str() {
                "dynamic" => (block.labels.first()?, &block.body.blocks_of("content").next()?.body),
                _ => (&block.kind, &block.body),
            };
            let as_blocks = || schema.attributes.get(&name.text)?.as_blocks.as_ref();
            schema
                .blocks
                .get(&name.text)
                .or_else(as_blocks)
                .map_or(Some(name.span), |it| unknown_in(body, &it.schema))
        })
    })
}
