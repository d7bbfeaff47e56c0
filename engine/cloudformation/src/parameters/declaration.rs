//! A member of `Parameters`, and the constraints on its value.

use ecow::{EcoString, eco_format};
use planscope_secrets::has_stand_in;
use planscope_syntax::json::{Node, Text};
use planscope_syntax::{Diagnostic, Span};

use super::pattern::Pattern;
use crate::context::Context;
use crate::document::{check_keys, check_name};
use crate::tree::{items_at, scalar, text};

const KEYS: [&str; 11] = [
    "Type",
    "Default",
    "Description",
    "AllowedValues",
    "AllowedPattern",
    "MinLength",
    "MaxLength",
    "MinValue",
    "MaxValue",
    "NoEcho",
    "ConstraintDescription",
];
const PLAIN_TYPES: [&str; 5] = ["String", "Number", "CommaDelimitedList", "List<Number>", "List<String>"];
const FROM_SSM: &str = "AWS::SSM::Parameter::Value<";

pub(crate) struct ParameterDeclaration {
    pub(crate) name: Text,
    pub(crate) whole: Span,
    pub(crate) type_name: EcoString,
    /// `None` if the value was withheld from a link, because the sender's value replaced the default.
    pub(super) default: Option<Text>,
    pub(super) is_withheld: bool,
    pub(crate) no_echo: bool,
    body: Node,
}

impl ParameterDeclaration {
    pub(crate) fn read(name: &Text, body: &Node, context: &mut Context<'_>) -> Self {
        check_name(name, "a parameter", context);
        check_keys(body, "A parameter", &KEYS, context);
        let written = body.get("Type").and_then(text);
        match &written {
            None => context.error(
                "Missing Type",
                eco_format!("The parameter {} needs a Type.", name.value),
                name.span,
            ),
            Some(it) if !PLAIN_TYPES.contains(&it.value.as_str()) && !it.value.contains("AWS::") => {
                let detail = eco_format!("A parameter cannot have the type \"{}\".", it.value);
                let error = Diagnostic::error("Unknown parameter type", detail).at(it.span);
                let hint = "Use String, Number, CommaDelimitedList, List<Number> or one of AWS's own types.";
                context.report(error.with_hint(hint).suggesting(&it.value, PLAIN_TYPES));
            }
            Some(_) => {}
        }
        let default = body.get("Default");
        if let Some(node) = default.filter(|node| scalar(node).is_none()) {
            let detail = "A Default must be a plain string. Write a list as \"a,b\", and nothing as \"\".";
            context.error("Invalid Default", detail, node.span);
        }
        let is_withheld = context.options.withheld.contains(name.value.as_str());
        Self {
            name: name.clone(),
            whole: name.span.to(body.span),
            type_name: written.map_or("String".into(), |it| it.value),
            default: default.filter(|_| !is_withheld).and_then(text),
            is_withheld,
            no_echo: is_no_echo(body),
            body: body.clone(),
        }
    }

    pub(super) fn setting(&self, key: &str) -> Option<EcoString> {
        self.body.get(key).and_then(scalar)
    }

    pub(super) fn allowed_values(&self) -> Vec<EcoString> {
        items_at(&self.body, "AllowedValues").iter().filter_map(scalar).collect()
    }

    /// Whether its value is the name of an SSM parameter, which AWS looks up.
    pub(super) fn is_from_ssm(&self) -> bool {
        self.type_name.starts_with(FROM_SSM)
    }

    pub(super) fn is_list(&self) -> bool {
        self.type_name.contains("List")
    }

    pub(super) fn is_number(&self) -> bool {
        matches!(self.type_name.as_str(), "Number" | "List<Number>")
    }

    /// Returns whether `value` is valid, and reports the first constraint that it breaks. The message never quotes
    /// the value, which may be a secret.
    pub(super) fn check(&self, value: &str, span: Option<Span>, context: &mut Context<'_>) -> bool {
        let Some((key, must)) = self.broken_constraint(value, context) else { return true };
        let constraint = self.body.get(key).map_or(self.name.span, |node| node.span);
        let mut error =
            Diagnostic::error("Invalid parameter value", eco_format!("{} must {must}.", self.name.value));
        if span.is_some() {
            error = error.with_label(constraint, "The constraint.");
        }
        error.address = Some(self.key());
        let is_yaml_truth = ["yes", "no", "on", "off"].iter().any(|word| value.eq_ignore_ascii_case(word))
            && self.allowed_values().iter().any(|allowed| allowed == "true" || allowed == "false");
        error.hint = match key == "AllowedValues" && is_yaml_truth && !self.no_echo {
            true => {
                Some("In YAML, a bare Yes or No is true or false. Put it in quotes to keep the word.".into())
            }
            false => self.setting("ConstraintDescription"),
        };
        context.report_certain(error.at(span.unwrap_or(constraint)));
        false
    }

    /// The key of the first constraint that `value` breaks, and the words that complete "NAME must …".
    pub(super) fn broken_constraint(
        &self,
        value: &str,
        context: &mut Context<'_>,
    ) -> Option<(&'static str, String)> {
        let mut parts: Vec<&str> = match self.is_list() && !self.is_from_ssm() {
            true => value.split(',').map(str::trim).collect(),
            false => vec![value],
        };
        parts.retain(|part| !has_stand_in(part));
        parts.iter().find_map(|part| self.broken_by(part)).or_else(|| self.broken_pattern(&parts, context))
    }

    fn broken_pattern(&self, values: &[&str], context: &mut Context<'_>) -> Option<(&'static str, String)> {
        let written = self.body.get("AllowedPattern").and_then(text)?;
        let is_met = Pattern::parse(&written.value).and_then(|pattern| {
            let mut results = values.iter().map(|value| pattern.matches(value));
            results.find(|it| *it != Some(true)).unwrap_or(Some(true))
        });
        if is_met.is_none() {
            let detail = "planscope cannot run this pattern, so AWS may refuse a value that passes here.";
            context.report(Diagnostic::warning("AllowedPattern is not checked", detail).at(written.span));
        }
        (is_met == Some(false)).then(|| ("AllowedPattern", "match its AllowedPattern".into()))
    }

    /// Like [`Self::broken_constraint`], for one item and without `AllowedPattern`.
    fn broken_by(&self, value: &str) -> Option<(&'static str, String)> {
        let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
        let allowed = self.allowed_values();
        let is_equal = |it: &EcoString| it == value || (self.is_number() && number(it) == number(value));
        let (measure, min, max, unit) = match (self.is_number(), number(value)) {
            (true, None) => return Some(("Type", "be a number".into())),
            (true, Some(number)) => (number, "MinValue", "MaxValue", ""),
            (false, _) => (value.chars().count() as f64, "MinLength", "MaxLength", " characters long"),
        };
        let limit = |key| self.setting(key).and_then(|text| number(&text));
        if !allowed.is_empty() && !allowed.iter().any(is_equal) {
            let listed = if self.no_echo { "its AllowedValues".into() } else { allowed.join(", ") };
            Some(("AllowedValues", format!("be one of {listed}")))
        } else if let Some(limit) = limit(min).filter(|&limit| measure < limit) {
            Some((min, format!("be at least {limit}{unit}")))
        } else {
            limit(max)
                .filter(|&limit| measure > limit)
                .map(|limit| (max, format!("be at most {limit}{unit}")))
        }
    }
}

fn is_no_echo(body: &Node) -> bool {
    body.get("NoEcho").and_then(scalar).is_some_and(|flag| flag.eq_ignore_ascii_case("true"))
}
