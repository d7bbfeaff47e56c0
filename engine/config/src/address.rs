//! The addresses of provider configurations. They are here because they depend on the tool's default registry.

use std::fmt;

use ecow::{EcoString, eco_format};
use planscope_address::{Address, Cursor, InstanceKey, Item, ModulePath, parse_text};
use planscope_eval::Flavor;
use planscope_syntax::Diagnostic;

/// Which provider is meant, such as `registry.opentofu.org/hashicorp/aws`. All in lower case.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProviderSource {
    pub host: EcoString,
    pub namespace: EcoString,
    pub name: EcoString,
}

impl ProviderSource {
    /// The provider of `terraform_data` and `terraform_remote_state`.
    pub(crate) fn built_in() -> Self {
        Self { host: "terraform.io".into(), namespace: "builtin".into(), name: "terraform".into() }
    }

    /// The provider that a local name means if `required_providers` has no entry for it.
    pub fn implied(name: &str, flavor: Flavor) -> Self {
        if name == "terraform" {
            return Self::built_in();
        }
        Self {
            host: flavor.registry().into(),
            namespace: "hashicorp".into(),
            name: name.to_lowercase().into(),
        }
    }

    /// Reads `[[HOST/]NAMESPACE/]NAME`.
    pub fn parse(text: &str, flavor: Flavor) -> Result<Self, Diagnostic> {
        let lower = text.to_lowercase();
        let parts: Vec<&str> = lower.split('/').collect();
        let invalid = |problem: &str| {
            Diagnostic::error("Invalid provider source", eco_format!("\"{text}\" {problem}.")).with_hint(
                "A source is written NAMESPACE/NAME or HOST/NAMESPACE/NAME, as in \"hashicorp/aws\".",
            )
        };
        let (host, namespace, name) = match parts[..] {
            [name] => (flavor.registry().into(), "hashicorp", name),
            [namespace, name] => (flavor.registry().into(), namespace, name),
            [host, namespace, name] if !host.is_empty() => (host.into(), namespace, name),
            _ => return Err(invalid("does not have one to three parts")),
        };
        // State files from before namespaces have a dash in its place.
        let namespace = if namespace == "-" { "hashicorp" } else { namespace };
        if !is_provider_part(&namespace.replace('_', "")) || !is_provider_part(name) {
            return Err(invalid("may hold only letters, digits and single dashes between them"));
        }
        if name.starts_with("terraform-") {
            return Err(invalid("has a name that starts with \"terraform-\", as only repositories do"));
        }
        Ok(Self { host, namespace: namespace.into(), name: name.into() })
    }

    /// Whether both name one provider, counting the two public registries as one.
    pub fn is_same_provider(&self, other: &Self) -> bool {
        let public = |source: &Self| {
            source.host == Flavor::OpenTofu.registry() || source.host == Flavor::Terraform.registry()
        };
        self.name == other.name
            && self.namespace == other.namespace
            && (self.host == other.host || (public(self) && public(other)))
    }
}

/// Whether `text` may be a provider's namespace, name or local name.
pub(crate) fn is_provider_part(text: &str) -> bool {
    text.split('-').all(|word| !word.is_empty() && word.chars().all(char::is_alphanumeric))
}

/// A provider configuration as one module names it: `aws` or `aws.west`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocalProvider {
    pub name: EcoString,
    pub alias: Option<EcoString>,
}

impl LocalProvider {
    /// The default configuration that a type such as `aws_subnet` implies by its first word.
    pub fn implied_by(type_name: &str) -> Self {
        Self { name: type_name.split('_').next().unwrap_or_default().into(), alias: None }
    }
}

/// A provider configuration: `module.a.provider["registry.opentofu.org/hashicorp/aws"].west`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AbsProvider {
    pub module: ModulePath,
    pub source: ProviderSource,
    pub alias: Option<EcoString>,
}

impl AbsProvider {
    /// The configuration's name within its module.
    pub fn item(&self) -> Item {
        Item::Provider { source: eco_format!("{}", self.source), alias: self.alias.clone() }
    }

    /// Reads the form in state files, with the key of a provider that has `for_each`, and the
    /// `provider.aws` of Terraform 0.12.
    pub fn parse(text: &str, flavor: Flavor) -> Result<(Self, InstanceKey), Diagnostic> {
        parse_text(text, |traversal| {
            let mut cursor = Cursor::new(traversal, "Invalid provider address");
            let module = cursor.modules()?.path();
            let source = match (cursor.eat("provider"), cursor.key()?) {
                (true, InstanceKey::String(source)) => Some(ProviderSource::parse(&source, flavor)?),
                (true, InstanceKey::None) => cursor.name().map(|name| ProviderSource::implied(&name, flavor)),
                _ => None,
            };
            let source = source.ok_or_else(|| cursor.error(eco_format!("\"{text}\" names no provider.")))?;
            let parsed = (Self { module, source, alias: cursor.name() }, cursor.key()?);
            cursor.finish(parsed)
        })
    }
}

impl fmt::Display for ProviderSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.host, self.namespace, self.name)
    }
}

impl fmt::Display for LocalProvider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.alias.iter().try_for_each(|alias| write!(f, ".{alias}"))
    }
}

impl fmt::Display for AbsProvider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}provider[\"{}\"]", self.module.prefix(), self.source)?;
        self.alias.iter().try_for_each(|alias| write!(f, ".{alias}"))
    }
}

impl From<&AbsProvider> for Address {
    fn from(provider: &AbsProvider) -> Self {
        Self::from(&provider.module).child(provider.item())
    }
}
