//! Finds the secrets in string templates. Either the whole template is secret, or its text makes one interpolation
//! secret, as in `"password=${var.x}"`.

use std::fmt::Write;

use planscope_syntax::hcl::{Expr, TemplatePart};

use super::{Demand, Flow};
use crate::files::input::InputRole;
use crate::files::modules::{ModuleScope, ScopedExpr};
use crate::files::notes::{CopyScope, Occurrence};
use crate::rules::{NameContext, has_random_part, is_reference, is_trivial};
use crate::text::{self, literal_stretches, range_of};

/// While a template's text is searched, interpolation number N is written as this word followed by `Nx`.
const PROBE: &str = "Interpolation";

impl Flow<'_> {
    pub(super) fn template(
        &mut self,
        expr: &Expr,
        parts: &[TemplatePart],
        scope: &ModuleScope,
        demand: &Demand,
    ) {
        self.note_string(expr, scope);
        let (mut probed, mut values) = (String::new(), Vec::new());
        self.flatten(parts, scope, &mut probed, &mut values);
        // If only its name makes it suspect, a template that starts like an ARN points at a secret and is not one.
        let points_elsewhere = demand.context != NameContext::Sensitive && is_reference(&probed);
        let demand =
            if points_elsewhere || !demand.context.is_secret() { &Demand::default() } else { demand };
        values.iter().for_each(|value| self.visit(&value.expr, &value.scope, &demand.whole()));
        if demand.context.is_secret() {
            self.own_text(expr, scope, demand);
        }
        for found in if values.is_empty() { Vec::new() } else { text::find(&probed) } {
            let numbers = probed[found.range]
                .split(PROBE)
                .skip(1)
                .filter_map(|rest| rest.split('x').next()?.parse().ok());
            let demand =
                Demand { context: NameContext::Password, cause: Some(found.cause), ..Demand::default() };
            numbers
                .filter_map(|index: usize| values.get(index))
                .for_each(|value| self.push_demand(value.clone(), &demand));
        }
    }

    /// Appends all branches of the template to `text`, with a numbered [`PROBE`] for each interpolation. The
    /// interpolations go to `values`.
    fn flatten(
        &mut self,
        parts: &[TemplatePart],
        scope: &ModuleScope,
        text: &mut String,
        values: &mut Vec<ScopedExpr>,
    ) {
        for part in parts {
            match part {
                TemplatePart::Literal(literal) => text.push_str(literal),
                TemplatePart::Interpolation(value) => {
                    // Writing to a string cannot fail.
                    let _ = write!(text, "{PROBE}{}x", values.len());
                    values.push(scope.site(value));
                }
                TemplatePart::If { condition, then, otherwise } => {
                    self.aside(condition, scope);
                    self.flatten(then, scope, text, values);
                    self.flatten(otherwise, scope, text, values);
                }
                TemplatePart::For { key, value, collection, body } => {
                    self.aside(collection, scope);
                    self.flatten(body, &scope.in_loop(key.as_ref(), value, collection), text, values);
                }
            }
        }
    }

    /// Adds occurrences for the literal text between the interpolations of a secret template.
    fn own_text(&mut self, expr: &Expr, scope: &ModuleScope, demand: &Demand) {
        let (input, Some(cause)) = (self.texts[scope.text].input, &demand.cause) else { return };
        let written = input.content.get(expr.span.range()).unwrap_or_default();
        let heredoc =
            || written.strip_prefix("<<")?.split_once('\n')?.1.trim_end().rsplit_once('\n').map(|it| it.0);
        let quoted = || written.strip_prefix('"')?.strip_suffix('"');
        let is_file = input.role == InputRole::Other && written.len() == input.content.len();
        let body = if is_file { written } else { quoted().or_else(heredoc).unwrap_or_default() };
        for stretch in literal_stretches(body).map(|range| &body[range]) {
            // If only its name makes the template suspect, plain text is usually part of a name, as in
            // `"${var.app}-db-secret"`.
            let is_secret = match demand.context {
                NameContext::Sensitive => stretch.contains(char::is_alphanumeric),
                _ => has_random_part(stretch) && !stretch.contains(['=', '/']),
            };
            if is_secret && !is_trivial(stretch) {
                let range = range_of(input.content, stretch);
                let occurrence = Occurrence::bare(range, stretch, cause.clone(), CopyScope::None);
                self.add(scope, occurrence, demand);
            }
        }
    }
}
