//! Builds an outline from a plan's `configuration`: a [`Configuration`] whose expressions are only references. The
//! planner's graph passes can then order the changes.

use std::collections::BTreeMap;
use std::sync::Arc;

use ecow::EcoString;
use planscope_address::{self as address, ModulePath};
use planscope_config::address::{LocalProvider, ProviderSource};
use planscope_config::{
    Action, Configuration, Local, Module, ModuleCall, Output, PassedProvider, ProviderConfig, ProviderRef,
    Provisioner, ProvisionerWhen, Repetition, RequiredProvider, Resource, Setting, Variable,
};
use planscope_syntax::{Diagnostic, Span};
use planscope_terraform::Flavor;
use planscope_value::{Constraint, Defaults, Type};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::expressions::{Expressions, unstated};
use super::implied::ImpliedDeclarations;
use crate::InputFile;
use crate::entry::resource_mode;
use crate::raw::{self, JsonResult, JsonStr, Members};

const MAX_MODULE_DEPTH: usize = 64;

#[derive(Deserialize)]
pub(super) struct ConfigurationJson<'a> {
    #[serde(borrow)]
    provider_config: Option<Members<'a>>,
    root_module: Option<ModuleJson<'a>>,
}

#[derive(Deserialize, Default)]
struct ModuleJson<'a> {
    #[serde(borrow)]
    resources: Option<Vec<&'a RawValue>>,
    actions: Option<Vec<&'a RawValue>>,
    module_calls: Option<Members<'a>>,
    variables: Option<Members<'a>>,
    outputs: Option<Members<'a>>,
}

/// The union of the fields of every kind of block.
#[derive(Deserialize, Default)]
#[serde(default)]
struct BlockJson<'a> {
    #[serde(borrow)]
    mode: JsonStr<'a>,
    r#type: Option<&'a RawValue>,
    name: EcoString,
    provider_config_key: JsonStr<'a>,
    expression: Option<&'a RawValue>,
    expressions: Option<&'a RawValue>,
    count_expression: Option<&'a RawValue>,
    for_each_expression: Option<&'a RawValue>,
    depends_on: Option<Vec<&'a RawValue>>,
    provisioners: Option<Vec<&'a RawValue>>,
    sensitive: bool,
    module: Option<ModuleJson<'a>>,
    full_name: Option<JsonStr<'a>>,
    alias: Option<EcoString>,
    module_address: JsonStr<'a>,
}

impl BlockJson<'_> {
    /// Empty for a variable, whose `type` is not a string.
    fn type_name(&self) -> EcoString {
        self.r#type.and_then(raw::parse).unwrap_or_default()
    }
}

/// A provider block with its `expressions` and its span.
type ProviderBlock<'a> = (ProviderRef, Option<&'a RawValue>, Span);

struct OutlineBuilder<'a, 'i> {
    expressions: Expressions<'a>,
    flavor: Flavor,
    implied: &'i ImpliedDeclarations,
    /// By `provider_config_key`.
    providers: BTreeMap<String, ProviderRef>,
    /// The provider blocks by the address of their module.
    configurations: BTreeMap<String, Vec<ProviderBlock<'a>>>,
}

/// `None` if the plan's `configuration` is empty.
pub(super) fn read<'a>(
    input: InputFile<'a>,
    outline: ConfigurationJson<'a>,
    flavor: Flavor,
    implied: &ImpliedDeclarations,
) -> JsonResult<Option<Configuration>> {
    let Some(root) = outline.root_module else { return Ok(None) };
    let (providers, configurations) = Default::default();
    let expressions = Expressions { input, locals: Vec::new() };
    let mut builder = OutlineBuilder { expressions, flavor, implied, providers, configurations };
    for (key, raw) in outline.provider_config.into_iter().flatten() {
        builder.provider(&key, raw)?;
    }
    let (module, calls) = builder.module(&ModulePath::root(), root)?;
    let mut configuration = Configuration::of_root(flavor, module);
    let mut pending = vec![(configuration.root().id, calls)];
    while let Some((parent, calls)) = pending.pop() {
        for (name, declared) in calls {
            let path = configuration[parent].path.child(name.clone());
            if path.steps().len() > MAX_MODULE_DEPTH {
                let detail = format!("Modules may be at most {MAX_MODULE_DEPTH} levels deep.");
                return Err(Diagnostic::error("Too many modules", detail).into());
            }
            let (module, calls) = builder.module(&path, declared)?;
            pending.push((configuration.add_callee(parent, &name, Arc::new(module)), calls));
        }
    }
    Ok(Some(configuration))
}

type Calls<'a> = Vec<(EcoString, ModuleJson<'a>)>;

impl<'a> OutlineBuilder<'a, '_> {
    fn block(&self, raw: &'a RawValue) -> JsonResult<(BlockJson<'a>, Span)> {
        raw::entry(self.expressions.input, raw)
    }

    fn provider(&mut self, key: &str, raw: &'a RawValue) -> JsonResult<()> {
        let (block, span) = self.block(raw)?;
        let source = block.full_name.and_then(|text| ProviderSource::parse(&text, self.flavor).ok());
        let source = source.unwrap_or_else(|| ProviderSource::implied(&block.name, self.flavor));
        let local = LocalProvider { name: block.name, alias: block.alias };
        let reference = ProviderRef { local, source, key: None, span: None };
        self.providers.insert(key.to_owned(), reference.clone());
        // Terraform 0.12 writes `a.b` for `module.a.module.b`.
        let module = match &*block.module_address {
            path if path.is_empty() || path.starts_with("module.") => path.to_owned(),
            path => format!("module.{}", path.replace('.', ".module.")),
        };
        // Outside the root module, an entry with no arguments is only a requirement, and not a provider block.
        if module.is_empty() || block.expressions.is_some() {
            self.configurations.entry(module).or_default().push((reference, block.expressions, span));
        }
        Ok(())
    }

    /// A key is `aws`, `aws.west` or `module.a:aws`. Early releases have no entry for an inherited provider.
    fn provider_of(&self, block: &BlockJson<'a>) -> ProviderRef {
        let key = &block.provider_config_key;
        let local = key.rsplit(':').next().unwrap_or_default();
        let listed = self.providers.get(&**key).or_else(|| self.providers.get(local));
        listed.cloned().unwrap_or_else(|| {
            let local = LocalProvider::implied_by(&block.type_name());
            let source = ProviderSource::implied(&local.name, self.flavor);
            ProviderRef { local, source, key: None, span: None }
        })
    }

    fn module(&mut self, path: &ModulePath, declared: ModuleJson<'a>) -> JsonResult<(Module, Calls<'a>)> {
        let (mut module, mut calls) = (Module::default(), Vec::new());
        for (reference, expressions, span) in
            self.configurations.remove(&path.to_string()).into_iter().flatten()
        {
            let ProviderRef { local: address, source, .. } = reference;
            let body = self.expressions.body(expressions, span);
            let config =
                ProviderConfig { address, source, for_each: None, version: None, body, header: span, span };
            module.providers.insert(config.address.clone(), config);
        }
        let mut resources = Vec::new();
        for raw in declared.resources.into_iter().flatten() {
            let resource = self.resource(raw)?;
            require(&mut module, &resource.provider, resource.span);
            resources.push((resource.address.clone(), resource));
        }
        module.resources = resources.into_iter().collect();
        for raw in declared.actions.into_iter().flatten() {
            let action = self.action(raw)?;
            module.actions.insert(action.address.clone(), action);
        }
        for (name, raw) in declared.module_calls.into_iter().flatten() {
            let (call, callee) = self.call(&name, raw)?;
            for passed in &call.providers {
                require(&mut module, &passed.in_parent, call.span);
            }
            calls.extend(callee.map(|callee| (call.name.clone(), callee)));
            module.calls.insert(call.name.clone(), call);
        }
        for (name, raw) in declared.variables.into_iter().flatten() {
            let (block, span) = self.block(raw)?;
            module.variables.insert((*name).into(), variable(&name, block.sensitive, span));
        }
        for (name, raw) in declared.outputs.into_iter().flatten() {
            let output = self.output(&name, raw)?;
            module.outputs.insert(output.name.clone(), output);
        }
        for (name, span) in self.expressions.locals.drain(..) {
            let local = Local { name: name.clone(), expr: unstated(span), header: span, span };
            module.locals.entry(name).or_insert(local);
        }
        self.implied.add_to(path, &mut module);
        Ok((module, calls))
    }

    fn resource(&mut self, raw: &'a RawValue) -> JsonResult<Resource> {
        let (block, span) = self.block(raw)?;
        let provisioners = block.provisioners.iter().flatten().map(|raw| self.provisioner(raw));
        let address = address::Resource::new(resource_mode(&block.mode), block.type_name(), &block.name);
        Ok(Resource {
            provisioners: provisioners.collect::<Result<_, _>>()?,
            address,
            repetition: self.repetition(&block),
            provider: self.provider_of(&block),
            body: self.expressions.body(block.expressions, span),
            depends_on: self.expressions.depends_on(block.depends_on),
            lifecycle: Default::default(),
            connection: None,
            check: None,
            header: span,
            span,
        })
    }

    /// The file omits `when` and `on_failure`, so they get their defaults.
    fn provisioner(&mut self, raw: &'a RawValue) -> JsonResult<Provisioner> {
        let (block, span) = self.block(raw)?;
        Ok(Provisioner {
            kind: block.type_name(),
            when: ProvisionerWhen::Create,
            continue_on_failure: false,
            connection: None,
            body: self.expressions.body(block.expressions, span),
            header: span,
            span,
        })
    }

    fn action(&mut self, raw: &'a RawValue) -> JsonResult<Action> {
        let (block, span) = self.block(raw)?;
        Ok(Action {
            address: address::Resource::action(block.type_name(), block.name.clone()),
            repetition: self.repetition(&block),
            provider: self.provider_of(&block),
            body: self.expressions.body(block.expressions, span),
            header: span,
            span,
        })
    }

    fn call(&mut self, name: &str, raw: &'a RawValue) -> JsonResult<(ModuleCall, Option<ModuleJson<'a>>)> {
        let (block, span) = self.block(raw)?;
        let arguments = self.expressions.body(block.expressions, span).attributes;
        // Each resource names its final provider configuration, so every alias is passed down unchanged.
        let aliased = self.providers.values().filter(|provider| provider.local.alias.is_some());
        let providers = aliased.map(|provider| PassedProvider {
            in_child: Setting { value: provider.local.clone(), span },
            in_parent: provider.clone(),
        });
        let call = ModuleCall {
            name: name.into(),
            source: None,
            version: None,
            providers: providers.collect(),
            arguments: arguments.into_iter().map(|argument| (argument.name.text.clone(), argument)).collect(),
            repetition: self.repetition(&block),
            depends_on: self.expressions.depends_on(block.depends_on),
            header: span,
            span,
        };
        Ok((call, block.module))
    }

    fn output(&mut self, name: &str, raw: &'a RawValue) -> JsonResult<Output> {
        let (block, span) = self.block(raw)?;
        Ok(Output {
            name: name.into(),
            description: None,
            expr: block.expression.map_or(unstated(span), |raw| self.expressions.expr(raw)),
            constraint: None,
            sensitive: block.sensitive,
            ephemeral: false,
            deprecated: None,
            depends_on: self.expressions.depends_on(block.depends_on),
            preconditions: Vec::new(),
            header: span,
            span,
        })
    }

    fn repetition(&mut self, block: &BlockJson<'a>) -> Repetition {
        match (block.count_expression, block.for_each_expression) {
            (Some(raw), _) => Repetition::Count(self.expressions.expr(raw)),
            (_, Some(raw)) => Repetition::ForEach(self.expressions.expr(raw)),
            _ => Repetition::Single,
        }
    }
}

/// Adds the provider to the module's `required_providers`. Without that, an alias cannot be passed to the module.
fn require(module: &mut Module, provider: &ProviderRef, span: Span) {
    let source = provider.source.clone();
    let required = RequiredProvider { source, version: None, configuration_aliases: Vec::new(), span };
    module.required_providers.insert(provider.local.name.clone(), required);
}

fn variable(name: &str, sensitive: bool, span: Span) -> Variable {
    Variable {
        name: name.into(),
        description: None,
        constraint: Constraint { ty: Type::Dynamic, defaults: Defaults::default() },
        typed: false,
        default: None,
        nullable: true,
        sensitive,
        ephemeral: false,
        constant: false,
        deprecated: None,
        validations: Vec::new(),
        header: span,
        span,
    }
}
