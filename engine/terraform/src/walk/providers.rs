//! Evaluates provider configurations, and finds the one that each resource instance uses.

use planscope_config::address::AbsProvider;
use planscope_config::{ProviderConfig, ResolvedProvider};
use planscope_syntax::Diagnostic;
use planscope_value::{Type, Value, convert};

use super::resources::ResourceInstance;
use super::scope::EvalSite;
use super::values::InstanceId;
use super::{Walk, expansion};
use crate::declarations::DeclarationId;
use crate::decode::DecodeRules;

impl Walk<'_> {
    /// Evaluates a provider block. Its value is its arguments or, with `for_each`, an object of each
    /// instance's arguments.
    pub(super) fn provider(
        &mut self,
        id: DeclarationId,
        provider: &ProviderConfig,
        instance: InstanceId,
    ) -> Result<(), Diagnostic> {
        // The real tools never start a provider that nothing uses.
        let is_in_use = self.graph.is_provider_in_use(id);
        if provider.is_empty() || !(is_in_use || self.declarations.has_closed_modules) {
            return Ok(());
        }
        // If only a closed module may use the provider, it may never be started, so an error in it is not reported.
        let value = match self.provider_arguments(provider, instance) {
            Err(_) if !is_in_use => return Ok(()),
            value => value?,
        };
        let module = self.values[instance].address.path();
        let address =
            AbsProvider { module, source: provider.source.clone(), alias: provider.address.alias.clone() };
        self.values.providers.insert(address, (value.clone(), provider.header));
        self.values.set(instance, id, value);
        Ok(())
    }

    fn provider_arguments(
        &self,
        provider: &ProviderConfig,
        instance: InstanceId,
    ) -> Result<Value, Diagnostic> {
        let schema = self.types.provider(&provider.source).config_schema();
        let rules = DecodeRules::unstored(schema.as_ref(), self.types.fit(&provider.source));
        let decode = |place| self.decode(&provider.body, provider.header, rules, place);
        let Some(expr) = &provider.for_each else { return decode(EvalSite::module(instance)) };
        let keys = self.evaluate(expr, EvalSite::module(instance))?;
        let repeats = expansion::for_each(&keys).map_err(|error| error.at(expr.span))?;
        let mut configs = Vec::new();
        for repeat in &repeats {
            let config = decode(EvalSite::repeated(instance, repeat))?;
            configs.extend(repeat.key.as_string().map(|key| (key.clone(), config)));
        }
        Ok(Value::object(configs).with_marks(&keys.marks().of_instances()))
    }

    pub(super) fn resolve_provider<'s>(
        &'s self,
        subject: &'s ResourceInstance<'_>,
    ) -> Option<ResolvedProvider<'s>> {
        let module = self.values[subject.module].module;
        self.declarations.configuration.resolve_provider(module, &subject.block.resource.provider)
    }

    /// The arguments of the instance's provider. They are null if it has no block, or has an error.
    pub(super) fn provider_config(&mut self, subject: &ResourceInstance<'_>) -> Value {
        let config = self.find_provider_config(subject).unwrap_or_else(|error| {
            self.report_for(subject, [error]);
            None
        });
        config.unwrap_or(Value::NULL)
    }

    fn find_provider_config(&self, subject: &ResourceInstance<'_>) -> Result<Option<Value>, Diagnostic> {
        let outwards = || self.values.outwards(subject.module);
        let id = self.declarations[subject.block.id].provider();
        let Some(value) = id.and_then(|id| outwards().find_map(|instance| self.values.get(instance, id)))
        else {
            return Ok(None);
        };
        let Some((written_in, expr)) = self.resolve_provider(subject).and_then(|resolved| resolved.key)
        else {
            return Ok(Some(value.clone()));
        };

        // The key is written on the resource itself, or in the `providers` of a call around it.
        let of_call = outwards().map(|instance| &self.values[instance]).find_map(|called| {
            let parent = called.parent.filter(|&parent| self.values[parent].module == written_in)?;
            Some(EvalSite::repeated(parent, &called.repeat))
        });
        let key = convert(&self.evaluate(expr, of_call.unwrap_or(subject.place()))?, &Type::String).ok();
        let config = key.as_ref().and_then(|key| value.get(key.as_str()?));
        let is_guess = value.marks().is_guess() || key.as_ref().is_some_and(|key| key.marks().is_guess());
        if config.is_none() && !subject.repeat.is_ghost && !is_guess {
            let error = Diagnostic::error(
                "No such provider instance",
                "The provider's for_each does not have this key.",
            );
            return Err(error
                .at(expr.span)
                .with_hint("Keep the key in the provider's for_each until its resources are gone."));
        }
        Ok(config.cloned())
    }
}
