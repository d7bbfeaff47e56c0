//! Errors for files that contain a template, or compile to one, but that AWS would not accept as they are.

use ecow::{EcoString, eco_format};
use planscope_syntax::json::{Kind, Node, Text};
use planscope_syntax::{Diagnostic, Severity};

use super::SECTIONS;

/// One clear error instead of many, for an object that has none of a template's sections.
pub(super) fn not_a_template(root: &Node) -> Option<Diagnostic> {
    let is_section = |(key, _): &(Text, Node)| SECTIONS.iter().any(|it| it.eq_ignore_ascii_case(&key.value));
    let members = root.members();
    let (first, _) = members.first().filter(|_| !members.iter().any(is_section))?;
    let holder =
        members.iter().find(|(key, value)| key.value == "TemplateBody" || value.get("Resources").is_some());
    let (span, detail, hint): (_, EcoString, EcoString) = match holder {
        Some((key, _)) if key.value == "TemplateBody" => (
            key.span,
            "This is an answer of get-template, with the template as one string.".into(),
            "Add --query TemplateBody --output text to that command.".into(),
        ),
        Some((key, _)) => (
            key.span,
            eco_format!("Its Resources are inside \"{}\", and not at the top.", key.value),
            eco_format!("Give only what is under \"{}\".", key.value),
        ),
        None => (
            first.span,
            "It has no Resources, nor any other section of a template.".into(),
            "A resource goes under a top-level \"Resources\" key. The CDK writes its templates as cdk.out/NAME.template.json.".into(),
        ),
    };
    Some(Diagnostic::error("Not a template", detail).at(span).with_hint(hint))
}

/// Reports the first directive of the preprocessor Rain. As a YAML tag or a `Type` it is an error. Elsewhere it is
/// a warning, because AWS accepts it as plain data and only the deployment fails.
pub(super) fn needs_rain(root: &Node) -> Option<Diagnostic> {
    let (mut pending, mut found) = (vec![("", root)], Vec::new());
    while let Some((holder, node)) = pending.pop() {
        if let Kind::Array(items) = &node.kind {
            pending.extend(items.iter().map(|item| (holder, item)));
        }
        for (key, value) in node.members() {
            let name = key.value.trim_start_matches("Fn::");
            let is_data = key.value == name && holder != "Type";
            found.extend(name.starts_with("Rain::").then_some((is_data, key.span, name)));
            pending.push((&key.value, value));
        }
    }
    let (is_data, span, name) = found.into_iter().min()?;
    let detail =
        eco_format!("{name} is a directive of the preprocessor Rain, which CloudFormation does not know.");
    let problem = Diagnostic::error("Template needs packaging", detail)
        .at(span)
        .with_hint("Run \"rain pkg\" on it, and give planscope the template that it writes.");
    Some(Diagnostic { severity: if is_data { Severity::Warning } else { Severity::Error }, ..problem })
}
