//! Follows a secret through a function call, into the arguments and files that make up the result.

use std::rc::Rc;

use planscope_syntax::hcl::{self, Call, ExprKind};
use planscope_syntax::{FileId, Span};

use super::expressions::part;
use super::{Demand, Flow, PathKey};
use crate::cause::SecretReason;
use crate::files::input::{self, FileCall, InputRole, Syntax};
use crate::files::modules::{Binding, ModuleScope};
use crate::files::notes::{CopyScope, Occurrence};
use crate::files::tree;
use crate::rules::{has_random_part, is_typo};
use crate::text::range_of;

impl Flow<'_> {
    pub(super) fn call(&mut self, call: &Call, span: Span, scope: &ModuleScope, demand: &Demand) {
        let name = call.name.text.trim_start_matches("core::");
        let marked = Demand::sensitive(SecretReason::Marked, "sensitive(…)");
        let demand = if name == "sensitive" || is_typo(name, "sensitive") { &marked } else { demand };
        match name {
            "file" | "filebase64" => self.read_files(scope.text, span, demand),
            "templatefile" => self.render_files(call, span, scope, demand),
            "jsondecode" | "yamldecode" if self.state.is_first_pass => self.note_decoded(span, scope),
            _ => {}
        }
        for (index, argument) in call.arguments.iter().enumerate() {
            let inner = match (name, index) {
                ("length" | "can", _) => {
                    self.test(argument, scope);
                    continue;
                }
                _ if name.starts_with("file") || matches!(name, "templatefile" | "keys" | "contains") => None,
                ("lookup", 0) => {
                    let key = call.arguments.get(1).and_then(|key| key.as_str());
                    Some(part(demand, [key.map_or(PathKey::Any, |key| PathKey::Name(key.clone()))]))
                }
                ("element" | "one", 0) => Some(part(demand, [PathKey::Any])),
                ("lookup", 1) | ("join" | "split" | "regex" | "regexall" | "zipmap", 0) => None,
                ("element" | "replace" | "trim" | "trimprefix" | "trimsuffix" | "textencodebase64", 1..) => {
                    None
                }
                ("format", 0) if argument.as_str().is_some_and(|format| !has_random_part(format)) => None,
                // These functions keep the structure of their arguments, so the same path leads to the secret part.
                (
                    "sensitive" | "nonsensitive" | "try" | "coalesce" | "coalescelist" | "merge" | "concat"
                    | "lookup",
                    _,
                )
                | (
                    "tomap" | "tolist" | "toset" | "values" | "distinct" | "compact" | "jsondecode"
                    | "yamldecode" | "csvdecode",
                    _,
                ) => Some(demand.clone()),
                ("jsonencode" | "yamlencode", _) => {
                    Some(Demand { context: demand.context.of_document(), ..demand.whole() })
                }
                _ if matches!(argument.kind, ExprKind::Number(_)) && call.arguments.len() > 1 => None,
                _ => Some(demand.whole()),
            };
            match inner {
                Some(inner) => self.visit(argument, scope, &inner),
                None => self.aside(argument, scope),
            }
        }
    }

    /// The indexes of the files that are read by calls starting within `offsets` of the input `text`.
    fn files_read(&self, text: usize, offsets: std::ops::Range<usize>) -> Vec<usize> {
        let bound = |offset| FileCall { caller: text, offset, file: 0 };
        let calls = self.calls.range(bound(offsets.start)..bound(offsets.end.max(offsets.start)));
        calls.map(|call| call.file).collect()
    }

    /// The files that the call at `span` reads itself, without those read by calls among its arguments.
    fn files_of_call(&self, text: usize, span: Span) -> Vec<usize> {
        self.files_read(text, span.range().start..span.range().start + 1)
    }

    pub(super) fn read_files(&mut self, text: usize, span: Span, demand: &Demand) {
        let Some(cause) = demand.cause.as_ref().filter(|_| demand.context.is_secret()) else { return };
        for file in self.files_of_call(text, span) {
            let scope = ModuleScope { text: file, folder: "".into(), bindings: None };
            let content = self.texts[file].input.content;
            let whole = Span::new(FileId::NONE, 0, content.len());
            let Some(demand) = self.state.asked.entry((file, whole)).or_default().admit(demand) else {
                continue;
            };
            // If the demand has a path, the file is decoded as a document and only that part of it is secret.
            if let Some(root) = (!demand.path.is_empty()).then(|| self.texts[file].input.document()).flatten()
            {
                self.state.queue.push((scope.site(&tree::expression_of(&root, false)), demand));
            } else if demand.context.hides(content.trim()) {
                let (range, value) = (range_of(content, content.trim()), content.trim());
                let occurrence = Occurrence::bare(range, value, cause.clone(), CopyScope::Anywhere);
                self.add(&scope, occurrence, &demand);
            }
        }
    }

    fn render_files(&mut self, call: &Call, span: Span, scope: &ModuleScope, demand: &Demand) {
        let Some(variables) = call.arguments.get(1) else { return };
        let bindings = Some(Rc::new(Binding { name: None, source: scope.site(variables), outer: None }));
        // The template may be absent, or a typo may have dropped a variable from it. So all of its variables count,
        // whether it uses them or not.
        if demand.context.is_secret() {
            self.push_demand(scope.site(variables), &demand.whole());
        }
        for file in self.files_of_call(scope.text, span) {
            let asked = self.state.rendered.entry((file, (scope.text, span))).or_default();
            let Some(demand) = asked.admit(&demand.whole()) else { continue };
            let (template, errors) = hcl::parse_template(self.texts[file].input.content, FileId::NONE);
            if !errors.is_empty() {
                self.notes[file].is_unparsed = true;
                let demand = Demand::sensitive(SecretReason::Unparsed, self.texts[file].input.name);
                self.push_demand(scope.site(variables), &demand);
            }
            let inner = ModuleScope { text: file, bindings: bindings.clone(), ..scope.clone() };
            self.state.queue.push((inner.site(&template), demand));
        }
    }

    /// Flags a file that is passed to `jsondecode` or `yamldecode` and does not parse. A template is exempt, since
    /// it only has to parse once it is filled in.
    fn note_decoded(&mut self, span: Span, scope: &ModuleScope) {
        for file in self.files_read(scope.text, span.range()) {
            let text = &self.texts[file];
            let is_plain = text.input.role == InputRole::Other
                && !["${", "%{"].iter().any(|it| text.input.content.contains(it));
            let is_broken =
                || matches!(text.syntax, Syntax::Text) && input::document(text.input.content).is_none();
            // A YAML file with several documents is split before it is decoded, so it need not parse as a whole.
            self.notes[file].is_unparsed |= is_plain && !text.input.content.contains("\n---") && is_broken();
        }
    }
}
