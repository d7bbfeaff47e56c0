use ecow::{EcoString, eco_format};
use planscope_syntax::hcl::{self, StepKind, Traversal, TraversalStep};
use planscope_syntax::{Diagnostic, Span};

use crate::{InstanceKey, ModuleInstance, ModuleStep, Resource, ResourceMode};

/// Reads an address from a traversal, from left to right. The traversal's root counts as its first name.
pub struct Cursor<'a> {
    traversal: &'a Traversal,
    /// How many parts have been read, the root included.
    taken: usize,
    summary: &'static str,
}

impl<'a> Cursor<'a> {
    pub fn new(traversal: &'a Traversal, summary: &'static str) -> Self {
        Self { traversal, taken: 0, summary }
    }

    pub fn error(&self, detail: impl Into<EcoString>) -> Diagnostic {
        Diagnostic::error(self.summary, detail).at(self.traversal.span())
    }

    /// The steps that have not been read yet.
    pub fn rest(&self) -> &'a [TraversalStep] {
        self.traversal.steps.get(self.taken.saturating_sub(1)..).unwrap_or_default()
    }

    pub fn taken_span(&self) -> Span {
        self.traversal.span_of(self.taken.saturating_sub(1))
    }

    pub fn is_done(&self) -> bool {
        self.taken > self.traversal.steps.len()
    }

    fn peek(&self) -> Option<&'a EcoString> {
        if self.taken == 0 { Some(&self.traversal.root.text) } else { self.rest().first()?.attribute() }
    }

    pub fn eat(&mut self, word: &str) -> bool {
        let found = self.peek().is_some_and(|name| name == word);
        self.taken += usize::from(found);
        found
    }

    pub fn name(&mut self) -> Option<EcoString> {
        let name = self.peek()?;
        self.taken += 1;
        Some(name.clone())
    }

    /// Reads the key in brackets, if one comes next.
    pub fn key(&mut self) -> Result<InstanceKey, Diagnostic> {
        let key = match self.rest().first().map(|step| &step.kind) {
            None | Some(StepKind::Attribute(_)) => return Ok(InstanceKey::None),
            Some(StepKind::String(key)) => InstanceKey::String(key.clone()),
            Some(StepKind::Number(text)) => {
                let whole = text.parse().ok().filter(|&number: &f64| f64::from(number as u32) == number);
                let invalid = || self.error(eco_format!("{text} cannot be the index of an instance."));
                InstanceKey::Int(whole.ok_or_else(invalid)? as u32)
            }
        };
        self.taken += 1;
        Ok(key)
    }

    /// Reads any number of `module.name[key]` steps.
    pub fn modules(&mut self) -> Result<ModuleInstance, Diagnostic> {
        let mut steps = Vec::new();
        while self.eat("module") {
            let name = self.name().ok_or_else(|| self.error("A module's name must follow \"module\"."))?;
            steps.push(ModuleStep { name, key: self.key()? });
        }
        Ok(steps.into_iter().collect())
    }

    pub fn resource(&mut self) -> Result<Resource, Diagnostic> {
        let spelt = [ResourceMode::Data, ResourceMode::Ephemeral, ResourceMode::Managed]
            .into_iter()
            .find(|mode| self.eat(mode.keyword()));
        let mode = spelt.unwrap_or(ResourceMode::Managed);
        if let Some((type_name, name)) = self.name().zip(self.name()) {
            return Ok(Resource { mode, type_name, name });
        }
        let form = Resource::new(mode, "TYPE", "NAME");
        let error =
            self.error(eco_format!("\"{}\" names nothing. A resource is written {form}.", self.traversal));
        Err(match self.traversal.steps.is_empty() && spelt.is_none() {
            true => error.with_hint(eco_format!(
                "For text, write \"{0}\" in quotes. For an input variable, write var.{0}.",
                self.traversal
            )),
            false => error,
        })
    }

    /// Reads the `TYPE.NAME` that follows the word `action`.
    pub fn action(&mut self) -> Result<Resource, Diagnostic> {
        let names = self.name().zip(self.name());
        let (type_name, name) = names.ok_or_else(|| self.error("An action is written action.TYPE.NAME."))?;
        Ok(Resource::action(type_name, name))
    }

    pub fn finish<T>(&self, address: T) -> Result<T, Diagnostic> {
        match self.rest().first() {
            None => Ok(address),
            Some(extra) => Err(self.error(eco_format!("The address must end before \"{extra}\"."))),
        }
    }
}

/// Parses `text` as a traversal and passes it to `read`. It is for addresses outside any file, such as on the
/// command line, so its errors have no span.
pub fn parse_text<T>(
    text: &str,
    read: impl FnOnce(&Traversal) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    let traversal = hcl::parse_traversal(text).ok_or_else(|| {
        Diagnostic::error("Invalid address", eco_format!("\"{text}\" is not an address.")).with_hint(
            "An address looks like module.app.aws_instance.web[\"a\"]. In a shell, put it in single quotes.",
        )
    })?;
    read(&traversal).map_err(|error| Diagnostic { span: None, hint: None, ..error })
}
