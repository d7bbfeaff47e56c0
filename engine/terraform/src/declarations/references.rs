//! Resolves references without evaluating them. Like the real tools, it checks every reference, even in a
//! branch that is not taken or in a block that has no instances. Only an undeclared name in the content of a `dynamic`
//! block waits for the walk.

use ecow::EcoString;
use planscope_address::{InstanceKey, Item, Reference, Subject};
use planscope_config::{ModuleId, Repetition};
use planscope_plan::EdgeKind;
use planscope_syntax::hcl::{self, Body, Expr};
use planscope_syntax::{Diagnostic, Span};

use super::undeclared::Undeclared;

use super::{CALLER, DeclarationId, Declarations, Kind, Use, self_reference, subject_in};
use crate::decode::iterator_name;

/// Collects the uses of one declaration.
pub(super) struct Resolver<'a, 'c> {
    pub(super) declarations: &'a mut Declarations<'c>,
    diagnostics: &'a mut Vec<Diagnostic>,
    pub(super) owner: DeclarationId,
    /// The module in which the current expression is written.
    pub(super) module: ModuleId,
    pub(super) allowed: Allowed,
    /// The check block in which the current expression is written.
    pub(super) check: Option<&'c EcoString>,
    /// The iterator and the header of each enclosing `dynamic` block.
    iterators: Vec<(EcoString, Span)>,
}

/// Which of `count`, `each`, `self` and `caller` an expression may use.
#[derive(Default, Clone, Copy)]
pub(super) struct Allowed {
    count: bool,
    pub(super) each: bool,
    pub(super) itself: bool,
    pub(super) caller: bool,
}

impl Allowed {
    pub(super) fn of(repetition: &Repetition) -> Self {
        let count = matches!(repetition, Repetition::Count(_));
        Self { count, each: matches!(repetition, Repetition::ForEach(_)), ..Self::default() }
    }
}

impl<'a, 'c> Resolver<'a, 'c> {
    pub(super) fn new(
        declarations: &'a mut Declarations<'c>,
        owner: DeclarationId,
        diagnostics: &'a mut Vec<Diagnostic>,
    ) -> Self {
        Self {
            module: declarations[owner].module,
            declarations,
            diagnostics,
            owner,
            allowed: Allowed::default(),
            check: None,
            iterators: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, used: Use) {
        self.declarations.entries[self.owner.index()].uses.push(used);
    }

    pub(super) fn body(&mut self, body: &Body, kind: EdgeKind) {
        self.exprs(body.attributes.iter().map(|attribute| &attribute.expr), kind);
        for block in &body.blocks {
            if block.kind.text != "dynamic" {
                self.body(&block.body, kind);
                continue;
            }
            self.exprs(block.body.attribute("for_each").map(|attribute| &attribute.expr), kind);
            self.iterators.push((iterator_name(block), block.header));
            self.exprs(block.body.attribute("labels").map(|attribute| &attribute.expr), kind);
            block.body.blocks.iter().for_each(|content| self.body(&content.body, kind));
            self.iterators.pop();
        }
    }

    pub(super) fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>, kind: EdgeKind) {
        for expr in exprs {
            let calls = expr.calls();
            calls.iter().for_each(|call| self.provider_function(&call.name));
            // The second argument of `convert` is a type, so the words in it are not references.
            let types = calls
                .iter()
                .filter(|call| call.name.text == "convert")
                .filter_map(|call| call.arguments.get(1));
            for traversal in expr.references() {
                if self.iterators.iter().any(|(name, _)| *name == traversal.root.text)
                    || self.allowed.caller && traversal.root.text == CALLER
                    || types.clone().any(|ty| ty.span.contains(traversal.root.span))
                {
                    continue;
                }
                match Reference::parse(traversal) {
                    Ok(reference) => self.reference(reference, kind),
                    Err(error) => self.refuse(error),
                }
            }
        }
    }

    /// Checks that the module lists the provider whose function it calls.
    fn provider_function(&mut self, name: &hcl::Name) {
        let provider = name.text.strip_prefix("provider::").and_then(|rest| rest.split("::").next());
        let required = &self.declarations.configuration[self.module].module.required_providers;
        if let Some(provider) = provider.filter(|provider| !required.contains_key(*provider)) {
            let error = Diagnostic::error(
                "Unknown function provider",
                format!("This module does not require the provider \"{provider}\"."),
            );
            self.refuse(
                error
                    .at(name.span)
                    .with_hint(format!("Add {provider} to required_providers in its terraform block.")),
            );
        }
    }

    pub(super) fn reference(&mut self, reference: Reference, kind: EdgeKind) {
        let Reference { subject, span, rest } = reference;
        let (name, key) = match subject_in(self.declarations.configuration.flavor, subject) {
            Subject::Variable(name) => (Item::Variable(name), InstanceKey::None),
            Subject::Local(name) => (Item::Local(name), InstanceKey::None),
            Subject::Resource { resource, key } => (Item::Resource(resource), key),
            Subject::Module { name, key, output } => match self.output(&name, &key, output, span) {
                Some(output) => return self.add(Use { key, ..Use::new(output, kind, Some(span)) }),
                None => (Item::Module(name), key),
            },
            subject => {
                if let Some(error) = self.misused_symbol(&subject) {
                    self.refuse(error.at(span));
                }
                return;
            }
        };
        let target = self.find_or_declare_missing(name, span);
        if let Some(error) = self.misused_resource(target, kind, &rest) {
            return self.refuse(error.at(span));
        }
        // A validation reads its own variable, and a provisioner may name its own resource. Neither makes an edge.
        let is_own = target == self.owner && !matches!(self.declarations[target].kind, Kind::Local(_));
        if !is_own {
            self.add(Use { key, rest, ..Use::new(target, kind, Some(span)) });
        }
    }

    /// The declaration of the output that a reference picks from one module instance. `None` for any other
    /// reference to a module, which waits for the whole module.
    fn output(
        &mut self,
        call: &str,
        key: &InstanceKey,
        output: Option<EcoString>,
        span: Span,
    ) -> Option<DeclarationId> {
        let node = &self.declarations.configuration[self.module];
        let is_repeated =
            matches!(node.module.calls.get(call)?.repetition, Repetition::Count(_) | Repetition::ForEach(_));
        let id = self.declarations.find(node.child(call)?, Item::Output(output?))?;
        if let Kind::Output(output) = self.declarations[id].kind
            && let Some(advice) = &output.deprecated
        {
            let detail = format!("The output \"{}\" of module.{call} is deprecated: {advice}", output.name);
            self.diagnostics.push(Diagnostic::warning("Deprecated output", detail).at(span));
        }
        (is_repeated != key.is_none()).then_some(id)
    }

    fn find_or_declare_missing(&mut self, name: Item, span: Span) -> DeclarationId {
        let id = self.declarations.declare(self.module, name.clone(), Kind::Missing, None);
        // After a syntax error, the declaration may be in the part that did not parse.
        if matches!(self.declarations[id].kind, Kind::Missing)
            && !self.declarations.configuration.has_syntax_errors
        {
            let dynamic = self.iterators.last().map(|&(_, header)| header);
            self.declarations.undeclared.push(Undeclared { id, module: self.module, name, span, dynamic });
        }
        id
    }

    fn misused_resource(
        &self,
        target: DeclarationId,
        kind: EdgeKind,
        rest: &[hcl::TraversalStep],
    ) -> Option<Diagnostic> {
        let resource = self.declarations[target].resource()?;
        let address = &resource.address;
        if target == self.owner && !matches!(kind, EdgeKind::Provisioner | EdgeKind::AfterTrigger) {
            let detail = format!("{address} may not refer to itself, not even to another of its instances.");
            let hint = self_reference::advice(resource, kind, rest, self.allowed.itself);
            return Some(Diagnostic::error("Block refers to itself", detail).with_hint(hint));
        }
        let check = resource.check.as_ref().filter(|check| self.check != Some(check))?;
        let detail = format!("{address} is nested in check \"{check}\", and only that check can use it.");
        let hint = "Move the data block out of the check to use it elsewhere.";
        Some(Diagnostic::error("Reference to a data source inside a check", detail).with_hint(hint))
    }

    /// The error for a wrong use of a built-in name, such as `count.index` in a block without `count`.
    fn misused_symbol(&self, subject: &Subject) -> Option<Diagnostic> {
        let (name, known): (_, &[&str]) = match subject {
            Subject::Count(_) if !self.allowed.count => {
                return Some(unavailable("count", "a block that sets count"));
            }
            Subject::Each(_) if !self.allowed.each => {
                return Some(unavailable("each", "a block that sets for_each"));
            }
            Subject::Itself if !self.allowed.itself => {
                return Some(unavailable("self", "a postcondition, provisioner or connection block"));
            }
            Subject::Action { .. } => {
                return Some(unavailable("action", "the actions list of an action_trigger"));
            }
            Subject::Count(name) => (name, &["index"]),
            Subject::Each(name) => (name, &["key", "value"]),
            Subject::Path(name) => (name, &["module", "root", "cwd"]),
            Subject::Terraform(name) | Subject::Tofu(name) => (name, &["workspace", "applying"]),
            _ => return None,
        };
        (!known.contains(&name.as_str())).then(|| {
            Diagnostic::error("Unknown attribute", format!("There is no {subject}."))
                .with_hint(format!("Use one of: {}.", known.join(", ")))
        })
    }

    fn refuse(&mut self, error: Diagnostic) {
        self.declarations.entries[self.owner.index()].is_broken = true;
        self.diagnostics.push(error);
    }
}

fn unavailable(symbol: &str, place: &str) -> Diagnostic {
    Diagnostic::error(
        format!("\"{symbol}\" is not available here"),
        format!("It can be used only in {place}."),
    )
    .with_hint("Remove the reference, or move the expression there.")
}
