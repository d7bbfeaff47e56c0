//! The texts of a workspace, each read as what it is.

use std::cell::OnceCell;

use planscope_protocol::Workspace;
use planscope_syntax::hcl::{Body, Expr, ExprKind, parse_body, parse_expression};
use planscope_syntax::json::{self, Node};
use planscope_syntax::{FileId, yaml};

use crate::literal::{Form, Literal};
use crate::names::Names;
use crate::{data, hcl, shapes};

/// A file, or a value among the settings.
pub(crate) struct Text<'a> {
    pub(crate) content: &'a mut String,
    /// A file's path, or the name of what a setting gives a value.
    name: &'a str,
    is_before: bool,
    syntax: Syntax,
    line_ends: OnceCell<Vec<usize>>,
}

enum Syntax {
    Hcl(Body),
    /// The JSON or YAML documents in a file, each after its offset. There may be none.
    Data(Vec<(usize, Node)>),
    /// Without an expression, the text itself is the value.
    Setting(Option<Expr>),
}

pub(crate) fn read_all(workspace: &mut Workspace) -> Vec<Text<'_>> {
    let Workspace { after, before, settings } = workspace;
    let mut texts = Vec::new();
    let mut add = |content, name, is_before, syntax| {
        texts.push(Text { content, name, is_before, syntax, line_ends: OnceCell::new() });
    };
    for (files, is_before) in [(after, false), (before, true)] {
        for file in files {
            let syntax = file_syntax(&file.path, &file.text);
            add(&mut file.text, file.path.as_str(), is_before, syntax);
        }
    }
    let expression = |text: &str| {
        let (expr, errors) = parse_expression(text, FileId::NONE);
        errors.is_empty().then_some(expr)
    };
    let is_collection = |expr: &Expr| matches!(expr.kind, ExprKind::Tuple(_) | ExprKind::Object(_));
    for (values, is_before) in [
        (&mut settings.variables, false),
        (&mut settings.before_variables, true),
        (&mut settings.stack.parameters, false),
        (&mut settings.stack.before_parameters, true),
    ] {
        for (name, text) in values {
            let syntax = Syntax::Setting(expression(text).filter(is_collection));
            add(text, name.as_str(), is_before, syntax);
        }
    }
    let shared = settings.assumptions.iter_mut().map(|(key, text)| (key, text, false));
    let own =
        settings.before_assumptions.iter_mut().filter_map(|(key, text)| Some((key, text.as_mut()?, true)));
    for (key, text, is_before) in shared.chain(own) {
        let syntax = Syntax::Setting(expression(text).filter(|expr| expr.as_traversal().is_none()));
        add(text, key.rsplit('.').next().unwrap_or(key), is_before, syntax);
    }
    texts
}

fn file_syntax(path: &str, text: &str) -> Syntax {
    let path = path.to_ascii_lowercase();
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| path.ends_with(ending));
    let json_in = |start: usize, part: &str| {
        let open = part
            .find(['{', '['])
            .filter(|_| part.trim_start().starts_with('[') && part.trim_end().ends_with(']'));
        let (open, close) = (open.or(part.find('{'))?, part.rfind(['}', ']'])?);
        Some((start + open, json::parse(part.get(open..=close)?, FileId::NONE).ok()?))
    };
    if ends_in(&[".tf", ".tofu", ".tfvars", ".hcl"]) && !text.trim_start().starts_with('{') {
        return Syntax::Hcl(parse_body(text, FileId::NONE).0);
    }
    if ends_in(&[".yaml", ".yml", ".template"])
        && let Ok(node) = yaml::parse(text, FileId::NONE, &|tag| tag.into())
    {
        return Syntax::Data(vec![(0, node)]);
    }
    // A log has a document on each line, and a saved plan may have other output around it.
    Syntax::Data(json_in(0, text).map(|document| vec![document]).unwrap_or_else(|| {
        let lines = text.split_inclusive('\n').scan(0, |end, line| {
            *end += line.len();
            Some((*end - line.len(), line))
        });
        lines.filter_map(|(start, line)| json_in(start, line)).collect()
    }))
}

impl Text<'_> {
    pub(crate) fn is_hcl(&self) -> bool {
        matches!(self.syntax, Syntax::Hcl(_))
    }

    /// The inputs that it declares secret. A downloaded module's may have names as common as `value`.
    pub(crate) fn declared(&self) -> Vec<String> {
        match &self.syntax {
            _ if self.name.starts_with(".terraform/") => Vec::new(),
            Syntax::Hcl(body) => hcl::declared(body),
            Syntax::Data(documents) => documents.iter().flat_map(|(_, node)| data::declared(node)).collect(),
            Syntax::Setting(_) => Vec::new(),
        }
    }

    pub(crate) fn literals(&self, names: &Names) -> Vec<Literal> {
        let mut literals = Vec::new();
        match &self.syntax {
            Syntax::Hcl(body) => hcl::file(body, names, &mut literals),
            Syntax::Data(documents) => {
                for (offset, node) in documents {
                    literals.extend(data::literals(node, *offset, self.name.contains(".tfvars"), names));
                }
            }
            Syntax::Setting(Some(expr)) => {
                hcl::expression(expr, names.input(self.name).as_ref(), &mut literals)
            }
            Syntax::Setting(None) => {
                let cause = names.input(self.name);
                literals.push(Literal::new(0..self.content.len(), self.content, Form::Bare, cause.as_ref()));
            }
        }
        // The parsers see neither comments, nor scripts within strings, nor what follows a syntax error.
        shapes::find(self.content, self.is_hcl(), &mut literals);
        literals
    }

    pub(crate) fn locate(&self, offset: usize) -> String {
        let side = if self.is_before { "Before " } else { "" };
        if matches!(self.syntax, Syntax::Setting(_)) {
            return format!("{side}settings");
        }
        let line_ends =
            self.line_ends.get_or_init(|| self.content.match_indices('\n').map(|it| it.0).collect());
        format!("{side}{}:{}", self.name, line_ends.partition_point(|end| *end < offset) + 1)
    }
}
