//! Plans `import` blocks, which make an instance start from an object that exists already.

use ecow::{EcoString, eco_format};
use planscope_address::{AbsInstance, InstanceKey};
use planscope_config::{Import, ModuleId};
use planscope_eval::Flavor;
use planscope_plan::{self as plan, AssumptionKind, Mode};
use planscope_providers::{InstanceRequest, ResourceType};
use planscope_syntax::Diagnostic;
use planscope_syntax::hcl::Expr;
use planscope_value::{Marks, Type, Value, convert};

use super::Walk;
use super::generate::resource_block;
use super::repeats::Repeat;
use super::resources::{Imports, PendingImport, ResourceBlock, blank_change};
use super::scope::EvalSite;
use super::values::InstanceId;
use crate::declarations::DeclarationId;
use crate::guesses::in_place_of_guess;
use crate::outcome::PlannedChange;

impl Walk<'_> {
    pub(super) fn imports_into(&mut self, id: DeclarationId) -> Imports {
        let mut imports = Imports::new();
        if self.request.mode == Mode::Normal {
            for (module, import) in self.context.declarations.imports_into(Some(id)) {
                self.add_imports(module, import, &mut imports).unwrap_or_else(|error| self.report(error));
            }
        }
        imports
    }

    /// Adds what the block asks for in each instance of its module.
    fn add_imports(
        &self,
        module: ModuleId,
        import: &Import,
        imports: &mut Imports,
    ) -> Result<(), Diagnostic> {
        let instances =
            self.values.instances_of(module).into_iter().filter(|&it| !self.values[it].repeat.is_ghost);
        instances.into_iter().try_for_each(|instance| self.add_imports_in(instance, import, imports))
    }

    fn add_imports_in(
        &self,
        instance: InstanceId,
        import: &Import,
        imports: &mut Imports,
    ) -> Result<(), Diagnostic> {
        let repeats = match &import.for_each {
            Some(expr) => self.import_repeats(instance, expr)?,
            None => vec![Repeat::default()],
        };
        for repeat in &repeats {
            let place = EvalSite::repeated(instance, repeat);
            let key = |key: &Option<Expr>| {
                key.as_ref().map_or(Ok(InstanceKey::None), |key| self.instance_key(key, place))
            };
            let mut module = self.values[instance].address.clone();
            for (name, step_key) in &import.to.modules {
                module = module.child(name.clone(), key(step_key)?);
            }
            let address =
                AbsInstance { module, resource: import.to.resource.clone(), key: key(&import.to.key)? };
            let id = self.import_id(import, place)?;
            let identity = import.identity.as_ref().map(|expr| self.evaluate(expr, place)).transpose()?;
            let planned = plan::Import { id, identity, generated_config: None };
            let wanted = PendingImport { import: planned, header: import.header, target: import.to.span };
            if imports.insert(address.clone(), wanted).is_some() && self.flavor() == Flavor::OpenTofu {
                let error = Diagnostic::error("Duplicate import", format!("{address} is imported twice."));
                return Err(error.at(import.header).with_hint("Give each import its own instance key."));
            }
        }
        Ok(())
    }

    /// The id as text. An `identity`, which names an object by several attributes, is formatted as a value.
    fn import_id(&self, import: &Import, place: EvalSite<'_>) -> Result<EcoString, Diagnostic> {
        let Some(expr) = import.id.as_ref().or(import.identity.as_ref()) else { return Ok(EcoString::new()) };
        let value = self.evaluate(expr, place)?;
        let invalid = |detail: String| {
            Diagnostic::error("Invalid import id", detail)
                .at(expr.span)
                .with_hint("Give a string that is known while planning.")
        };
        if let Some(origin) = value.first_origin() {
            return Err(invalid(format!("It depends on {origin}, which is known only after apply.")));
        }
        if value.holds_ephemeral() || (value.holds_sensitive() && self.flavor() == Flavor::OpenTofu) {
            return Err(invalid("It is sensitive or ephemeral, and a plan shows its import ids.".into()));
        }
        if import.id.is_none() || value.is_sensitive() {
            return Ok(eco_format!("{value}"));
        }
        let value = in_place_of_guess(&value, &Marks::NONE).filter(|_| value.is_blank()).unwrap_or(value);
        let text = convert(&value, &Type::String).ok().and_then(|id| id.as_string().cloned());
        text.filter(|id| !id.is_empty())
            .ok_or_else(|| invalid("It must be a string that is neither null nor empty.".into()))
    }

    /// The object that the import would find, as far as the id and the configuration tell.
    pub(super) fn import_object(
        &self,
        request: &InstanceRequest<'_>,
        wanted: &PendingImport,
        resource_type: &ResourceType,
    ) -> Result<Value, Diagnostic> {
        let key = format!("import of {}", request.address);
        let mut assume = || self.assumptions.note(&key, AssumptionKind::Import, Some(wanted.header));
        resource_type.import(request, &wanted.import.id, &mut assume).map_err(|error| error.at(wanted.header))
    }

    pub(super) fn check_import_targets(&mut self, block: &ResourceBlock<'_>) {
        for (address, wanted) in &block.imports {
            let expansion = self.values.expansion_at(&address.module, block.id);
            let may_exist =
                expansion.is_some_and(|it| it.find(&address.key).is_some() || it.marks.is_guess());
            if !may_exist && !self.failed[block.id.index()] {
                let hint = "Import to a key that the count or for_each has.";
                self.report(no_target(address, wanted).with_hint(hint));
            }
        }
    }

    /// Plans the `import` blocks that have no resource block. Each is an error, unless its block is to be generated.
    pub(super) fn import_undeclared(&mut self) {
        for (module, import) in self.context.declarations.imports_into(None) {
            let mut imports = Imports::new();
            self.add_imports(module, import, &mut imports).unwrap_or_else(|error| self.report(error));
            for (address, wanted) in
                imports.iter().filter(|(address, _)| self.context.request.filter.admits(address))
            {
                if self.lies_in_closed_module(address) {
                    continue;
                }
                let can_generate = address.module.is_root() && address.key.is_none();
                let outcome = match self.options.generate_config && can_generate {
                    true => self.generate(import, address, wanted),
                    false if can_generate => Err(no_target(address, wanted).with_hint(
                        "Write the resource block, or have it written with --generate-config-out=FILE.",
                    )),
                    false => Err(no_target(address, wanted).with_hint("Write the resource block.")),
                };
                outcome.unwrap_or_else(|error| self.report(error));
            }
        }
    }

    fn generate(
        &mut self,
        import: &Import,
        address: &AbsInstance,
        wanted: &PendingImport,
    ) -> Result<(), Diagnostic> {
        let source = &import.provider.source;
        let resource_type = self.types.of_object(source, &address.resource);
        let mut change = blank_change(address.into(), eco_format!("{source}"), &resource_type, None, None);
        let null = &Value::NULL;
        let request = InstanceRequest {
            address: &change.address,
            config: null,
            provider_config: null,
            is_prior_recorded: false,
        };
        change.before = self.import_object(&request, wanted, &resource_type)?;
        change.after = change.before.clone();
        change.assumptions = change.before.deep_marks().assumptions().to_vec();
        let generated_config =
            Some(resource_block(import, &change.before, resource_type.schema().map(AsRef::as_ref)));
        change.importing = Some(plan::Import { generated_config, ..wanted.import.clone() });
        let vertex = self.results.lineage.add_independent();
        let address = address.clone();
        self.changes.add(PlannedChange {
            change,
            address,
            declaration: None,
            provider: None,
            vertex,
            destroys_late: false,
            late_span: None,
        });
        Ok(())
    }
}

fn no_target(address: &AbsInstance, wanted: &PendingImport) -> Diagnostic {
    Diagnostic::error(
        "Import target does not exist",
        format!("The configuration has no {address} to import into."),
    )
    .at(wanted.header.to(wanted.target))
}
