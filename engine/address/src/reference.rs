use std::fmt;

use ecow::{EcoString, EcoVec, eco_format};
use planscope_syntax::hcl::{Traversal, TraversalStep};
use planscope_syntax::{Diagnostic, Span};

use crate::cursor::Cursor;
use crate::{InstanceKey, Resource};

/// What a traversal in an expression refers to. Whether that is declared is not checked here.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Reference {
    pub subject: Subject,
    /// The part of the traversal that names the subject.
    pub span: Span,
    /// The steps into the subject's value.
    pub rest: EcoVec<TraversalStep>,
}

/// A `key` is [`InstanceKey::None`] unless a literal one follows the name.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    Variable(EcoString),
    Local(EcoString),
    Module {
        name: EcoString,
        key: InstanceKey,
        output: Option<EcoString>,
    },
    Resource {
        resource: Resource,
        key: InstanceKey,
    },
    Action {
        action: Resource,
        key: InstanceKey,
    },
    /// `count.NAME`. Here and below, NAME is not checked, so it may be an attribute that does not exist.
    Count(EcoString),
    /// `each.NAME`
    Each(EcoString),
    /// `path.NAME`
    Path(EcoString),
    /// `terraform.NAME`
    Terraform(EcoString),
    /// `tofu.NAME`, which to Terraform is a resource of type `tofu`.
    Tofu(EcoString),
    /// `self`
    Itself,
}

impl Reference {
    pub fn parse(traversal: &Traversal) -> Result<Self, Diagnostic> {
        let mut cursor = Cursor::new(traversal, "Invalid reference");
        let subject = subject(&traversal.root.text, &mut cursor)?;
        Ok(Self { subject, span: cursor.taken_span(), rest: cursor.rest().into() })
    }
}

fn subject(root: &str, cursor: &mut Cursor) -> Result<Subject, Diagnostic> {
    let member = |cursor: &mut Cursor, example: &str| {
        cursor.eat(root);
        cursor.name().ok_or_else(|| {
            cursor.error(eco_format!("\"{root}\" needs a dot and a name after it, as in {root}.{example}."))
        })
    };
    Ok(match root {
        "var" => Subject::Variable(member(cursor, "region")?),
        "local" => Subject::Local(member(cursor, "tags")?),
        "count" => Subject::Count(member(cursor, "index")?),
        "each" => Subject::Each(member(cursor, "key")?),
        "path" => Subject::Path(member(cursor, "module")?),
        "terraform" => Subject::Terraform(member(cursor, "workspace")?),
        "tofu" => Subject::Tofu(member(cursor, "workspace")?),
        "module" => {
            Subject::Module { name: member(cursor, "network")?, key: cursor.key()?, output: cursor.name() }
        }
        "self" if cursor.eat(root) => Subject::Itself,
        "action" if cursor.eat(root) => Subject::Action { action: cursor.action()?, key: cursor.key()? },
        "template" | "lazy" | "arg" => {
            let error = cursor.error(eco_format!("The name \"{root}\" is reserved for later versions."));
            return Err(
                error.with_hint(eco_format!("For a resource of that type, write resource.{root}.NAME."))
            );
        }
        _ => Subject::Resource { resource: cursor.resource()?, key: cursor.key()? },
    })
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Variable(name) => write!(f, "var.{name}"),
            Self::Local(name) => write!(f, "local.{name}"),
            Self::Module { name, key, output: None } => write!(f, "module.{name}{key}"),
            Self::Module { name, key, output: Some(output) } => write!(f, "module.{name}{key}.{output}"),
            Self::Resource { resource, key } => write!(f, "{resource}{key}"),
            Self::Action { action, key } => write!(f, "{action}{key}"),
            Self::Count(name) => write!(f, "count.{name}"),
            Self::Each(name) => write!(f, "each.{name}"),
            Self::Path(name) => write!(f, "path.{name}"),
            Self::Terraform(name) => write!(f, "terraform.{name}"),
            Self::Tofu(name) => write!(f, "tofu.{name}"),
            Self::Itself => f.write_str("self"),
        }
    }
}
