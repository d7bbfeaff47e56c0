use std::fmt;

use ecow::EcoString;

use crate::Resource;

/// The last step of an address, without its instance key.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Item {
    /// The root module, whose address is empty.
    RootModule,
    /// One of several roots that share a plan, such as a Terragrunt unit. It prints like a module call.
    Root(EcoString),
    Module(EcoString),
    /// A resource, data, ephemeral or action block.
    Resource(Resource),
    Variable(EcoString),
    Local(EcoString),
    Output(EcoString),
    Check(EcoString),
    /// A provider configuration. `source` is like `registry.opentofu.org/hashicorp/aws`.
    Provider {
        source: EcoString,
        alias: Option<EcoString>,
    },
    /// A CloudFormation resource. `type_name` is empty where only the logical id is at hand.
    StackResource {
        logical_id: EcoString,
        type_name: EcoString,
    },
    /// Any other declaration of a CloudFormation template, such as `Parameters.Stage`.
    TemplateEntry(Section, EcoString),
    /// Something that has only a label, such as `(execute checks)`.
    Other(EcoString),
}

/// A top-level section of a CloudFormation template.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Section {
    Parameters,
    Mappings,
    Conditions,
    Resources,
    Outputs,
}

impl Section {
    /// What one entry of the section is called.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Parameters => "parameter",
            Self::Mappings => "mapping",
            Self::Conditions => "condition",
            Self::Resources => "resource",
            Self::Outputs => "output",
        }
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RootModule => Ok(()),
            Self::Root(name) | Self::Module(name) => write!(f, "module.{name}"),
            Self::Resource(resource) => resource.fmt(f),
            Self::Variable(name) => write!(f, "var.{name}"),
            Self::Local(name) => write!(f, "local.{name}"),
            Self::Output(name) => write!(f, "output.{name}"),
            Self::Check(name) => write!(f, "check.{name}"),
            Self::Provider { source, alias: None } => write!(f, "provider[\"{source}\"]"),
            Self::Provider { source, alias: Some(alias) } => write!(f, "provider[\"{source}\"].{alias}"),
            Self::StackResource { logical_id: text, .. } | Self::Other(text) => f.write_str(text),
            Self::TemplateEntry(section, name) => write!(f, "{section:?}.{name}"),
        }
    }
}
