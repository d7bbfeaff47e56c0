//! Fuzzes the parsers. Every span must be a valid slice of the text, because editors and excerpts cut by it.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use planscope_address::{AbsInstance, ConfigResource, ModuleInstance, Reference, Target};
use planscope_config::VersionConstraint;
use planscope_config::address::{AbsProvider, ProviderSource};
use planscope_eval::{Flavor, type_constraint};
use planscope_syntax::hcl::{self, Body, Expr};
use planscope_syntax::json::{self, Kind, Node, Text};
use planscope_syntax::{Diagnostic, FileId, Span, yaml};

pub(super) fn hcl(text: &str) {
    let source = Source(text);
    let (body, errors) = hcl::parse_body(text, FileId::NONE);
    source.check_body(&body);
    source.check_errors(&errors);
    source.check_parsed(&hcl::parse_template(text, FileId::NONE));
    let expression = hcl::parse_expression(text, FileId::NONE);
    source.check_parsed(&expression);
    let _ = type_constraint(&expression.0);

    let line = text.lines().next().unwrap_or_default();
    let _ = hcl::parse_traversal(line).map(|traversal| Reference::parse(&traversal));
    let _ = (line.parse::<Target>(), AbsInstance::parse_action(line), line.parse::<ConfigResource>());
    let _ = (ProviderSource::parse(line, Flavor::OpenTofu), AbsProvider::parse(line, Flavor::Terraform));
    let _ = VersionConstraint::parse(line).map(|it| it.allows(text.lines().nth(1).unwrap_or("1.2.3")));
    check_round_trip::<AbsInstance>(line);
    check_round_trip::<ModuleInstance>(line);
}

pub(super) fn data(text: &str) {
    let source = Source(text);
    let parsed = json::parse(text, FileId::NONE);
    for result in [&parsed, &yaml::parse(text, FileId::NONE, &|tag| tag.into())] {
        match result {
            Ok(node) => source.check_node(node, false),
            Err(error) => source.check_errors(std::slice::from_ref(error)),
        }
    }
    parsed.iter().for_each(|node| source.check_node(node, true));
}

/// A printed address must parse back to itself, because plans, states and links name objects that way.
fn check_round_trip<T: FromStr + Display + PartialEq + Debug>(text: &str) {
    let Ok(address) = text.parse::<T>() else { return };
    assert_eq!(address.to_string().parse::<T>().ok(), Some(address));
}

struct Source<'a>(&'a str);

impl Source<'_> {
    #[track_caller]
    fn check(&self, span: Span) {
        assert!(self.0.get(span.range()).is_some(), "{span:?} is no slice of the text");
    }

    fn check_errors(&self, errors: &[Diagnostic]) {
        for error in errors {
            error.span.into_iter().for_each(|span| self.check(span));
            error.labels.iter().for_each(|label| self.check(label.span));
        }
    }

    fn check_body(&self, body: &Body) {
        self.check(body.span);
        body.attributes.iter().for_each(|attribute| self.check_expression(&attribute.expr));
        body.blocks.iter().for_each(|block| self.check_body(&block.body));
    }

    fn check_parsed(&self, (expression, errors): &(Expr, Vec<Diagnostic>)) {
        self.check_expression(expression);
        self.check_errors(errors);
        expression.references().iter().for_each(|traversal| self.check(traversal.span()));
    }

    fn check_expression(&self, expression: &Expr) {
        self.check(expression.span);
        expression.children().into_iter().for_each(|child| self.check_expression(child));
    }

    fn check_node(&self, node: &Node, strings_are_hcl: bool) {
        self.check(node.span);
        let check_text = |text: &Text| {
            self.check(text.span);
            if strings_are_hcl {
                self.check_parsed(&text.to_template());
                self.check_parsed(&text.to_expression());
            }
        };
        match &node.kind {
            Kind::Null | Kind::Bool(_) | Kind::Number(_) => {}
            Kind::String(text) => check_text(text),
            Kind::Array(items) => items.iter().for_each(|item| self.check_node(item, strings_are_hcl)),
            Kind::Object(entries) => {
                for (key, value) in entries {
                    check_text(key);
                    self.check_node(value, strings_are_hcl);
                }
            }
        }
    }
}
