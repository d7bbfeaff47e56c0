mod convert;
mod parse;
mod text;

use std::fmt::Write;
use std::sync::Arc;

use ecow::EcoString;

use crate::{InstanceKey, Item, Resource, ResourceMode, Section};

/// The address of anything in a plan: an [`Item`] and its key, inside the module instance that holds it.
///
/// A module instance is an address too, and all that lies in it shares that address. An address keeps its
/// printed text, by which it is compared, hashed and sorted. So text that a user typed can look one up in a map.
#[derive(Clone, Default)]
pub struct Address(Option<Arc<Parts>>);

#[derive(Clone)]
struct Parts {
    module: Address,
    item: Item,
    key: InstanceKey,
    text: EcoString,
    /// The offset in `text` at which the key starts.
    key_start: usize,
}

static EMPTY: EcoString = EcoString::new();

impl Address {
    /// The module that holds everything else. It prints as nothing.
    pub const ROOT_MODULE: Self = Self(None);

    /// The address of an item of the root module that has no key.
    pub fn new(item: Item) -> Self {
        Self::ROOT_MODULE.child(item)
    }

    /// The address of something that has only a label, such as `(clean-up)`.
    pub fn label(text: impl Into<EcoString>) -> Self {
        Self::new(Item::Other(text.into()))
    }

    pub fn stack_resource(logical_id: impl Into<EcoString>, type_name: impl Into<EcoString>) -> Self {
        Self::new(Item::StackResource { logical_id: logical_id.into(), type_name: type_name.into() })
    }

    /// The address of `item` in this module.
    pub fn child(&self, item: Item) -> Self {
        self.instance(item, InstanceKey::None)
    }

    /// The address of one instance of `item` in this module.
    pub fn instance(&self, item: Item, key: InstanceKey) -> Self {
        let mut text = String::with_capacity(self.len() + 64);
        text.push_str(self);
        text.extend((!self.is_root_module()).then_some('.'));
        // Writing to a string cannot fail.
        _ = write!(text, "{item}");
        let key_start = text.len();
        _ = write!(text, "{key}");
        Self(Some(Arc::new(Parts { module: self.clone(), item, key, text: text.into(), key_start })))
    }

    /// The same address under the root called `name`.
    pub fn in_root(&self, name: &str) -> Self {
        let Some(parts) = &self.0 else { return Self::new(Item::Root(name.into())) };
        let moved = parts.module.in_root(name).instance(parts.item.clone(), parts.key.clone());
        let text = format!("{}.{}", moved.module(), self.local());
        moved.spelled(&text)
    }

    /// The same address, printed as an imported file spells it, such as with `[*]` for a key that is not known.
    pub fn spelled(mut self, text: &str) -> Self {
        if let Some(parts) = self.0.as_mut().filter(|parts| parts.text != text) {
            let parts = Arc::make_mut(parts);
            let differs_in_key =
                !parts.key.is_none() && text.get(..parts.key_start) == parts.text.get(..parts.key_start);
            parts.key_start = if differs_in_key { parts.key_start } else { text.len() };
            parts.text = text.into();
        }
        self
    }

    pub fn is_root_module(&self) -> bool {
        self.0.is_none()
    }

    /// The module instance that holds it. The root module holds itself.
    pub fn module(&self) -> &Self {
        self.0.as_ref().map_or(self, |parts| &parts.module)
    }

    pub fn item(&self) -> &Item {
        self.0.as_ref().map_or(const { &Item::RootModule }, |parts| &parts.item)
    }

    pub fn key(&self) -> &InstanceKey {
        self.0.as_ref().map_or(const { &InstanceKey::None }, |parts| &parts.key)
    }

    /// The item's own name, such as `a` in `aws_subnet.a[0]` or `var.a`. A provider's is its source.
    pub fn name(&self) -> &EcoString {
        match self.item() {
            Item::RootModule => &EMPTY,
            Item::Root(name)
            | Item::Module(name)
            | Item::Resource(Resource { name, .. })
            | Item::Variable(name)
            | Item::Local(name)
            | Item::Output(name)
            | Item::Check(name)
            | Item::Provider { source: name, .. }
            | Item::StackResource { logical_id: name, .. }
            | Item::TemplateEntry(_, name)
            | Item::Other(name) => name,
        }
    }

    /// The type of a resource, such as `aws_subnet` or `AWS::SQS::Queue`. Empty for anything else.
    pub fn type_name(&self) -> &EcoString {
        match self.item() {
            Item::Resource(Resource { type_name, .. }) | Item::StackResource { type_name, .. } => type_name,
            _ => &EMPTY,
        }
    }

    /// The mode of a resource. Only Terraform has modes, so a CloudFormation resource is managed.
    pub fn mode(&self) -> ResourceMode {
        if let Item::Resource(resource) = self.item() { resource.mode } else { ResourceMode::Managed }
    }

    pub fn is_stack_resource(&self) -> bool {
        matches!(self.item(), Item::StackResource { .. })
    }

    /// The name of the output, if this is an output of the root module or of a template.
    pub fn root_output(&self) -> Option<&EcoString> {
        let is_output = matches!(self.item(), Item::Output(_) | Item::TemplateEntry(Section::Outputs, _));
        (is_output && self.module().is_root_module()).then(|| self.name())
    }

    /// This address and then each module instance around it, from the inside out, without the root module.
    pub fn ancestors(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |it| Some(it.module())).take_while(|it| !it.is_root_module())
    }

    /// [`Self::ancestors`] from the outside in: `module.a[0]` and then `module.a[0].module.b`.
    pub fn lineage(&self) -> Vec<&Self> {
        let mut lineage: Vec<_> = self.ancestors().collect();
        lineage.reverse();
        lineage
    }

    /// Whether it lies in the module instance `module`, at any depth.
    pub fn is_inside(&self, module: &Self) -> bool {
        self.module().ancestors().any(|it| it == module) || module.is_root_module()
    }

    /// The address without its own key: `module.a[0].b.c["x"]` gives `module.a[0].b.c`.
    pub fn block(&self) -> Self {
        let Some(parts) = self.0.as_ref().filter(|parts| !parts.key.is_none()) else { return self.clone() };
        let (module, item, text) = (parts.module.clone(), parts.item.clone(), self.block_text().into());
        Self(Some(Arc::new(Parts { module, item, key: InstanceKey::None, text, key_start: parts.key_start })))
    }

    /// The address without any key: `module.a[0].b.c["x"]` gives `module.a.b.c`.
    pub fn without_keys(&self) -> Self {
        match self.module().ancestors().all(|it| it.key().is_none()) {
            true => self.block(),
            false => self.module().without_keys().child(self.item().clone()),
        }
    }
}

impl Section {
    /// The address of a declaration in this section. A resource goes by its logical id alone.
    pub fn address(self, name: &str) -> Address {
        match self {
            Self::Resources => Address::stack_resource(name, ""),
            _ => Address::new(Item::TemplateEntry(self, name.into())),
        }
    }
}
