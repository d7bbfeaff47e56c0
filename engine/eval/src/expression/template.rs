//! Evaluates strings with interpolations and directives.

use planscope_syntax::Span;
use planscope_syntax::hcl::{Expr, TemplatePart};
use planscope_value::{Marks, Origin, Type, Value};

use super::iteration::Iterators;
use super::{Evaluated, Evaluator, Failure, Mode, origin_among};
use crate::limits;
use crate::text::unknown_after;

/// The real tools keep at most this many bytes as the known prefix of an unknown string.
const MAX_PREFIX: usize = 128;

#[derive(Default)]
struct Joined {
    /// The text up to the first unknown part.
    text: String,
    marks: Marks,
    waits_for: Option<Origin>,
}

impl Joined {
    fn push(&mut self, part: &Value, span: Span) -> Evaluated<()> {
        self.marks.add(part.marks());
        match (part.as_str(), &self.waits_for) {
            (_, Some(_)) => {}
            (Some(text), None) => self.text.push_str(text),
            (None, None) => self.waits_for = Some(origin_among([part])),
        }
        limits::check_length(self.text.len()).map_err(|error| Failure::fatal(error.at(span)))
    }

    fn finish(self) -> Value {
        let value = match self.waits_for {
            Some(origin) => {
                let end = (0..=MAX_PREFIX.min(self.text.len())).rfind(|&end| self.text.is_char_boundary(end));
                unknown_after(&self.text[..end.unwrap_or(0)], origin)
            }
            None => self.text.into(),
        };
        value.with_marks(&self.marks)
    }
}

impl Evaluator<'_> {
    pub(super) fn template(&mut self, parts: &[TemplatePart], span: Span) -> Evaluated {
        let mut joined = Joined::default();
        for part in parts {
            let text = match self.template_part(part, span) {
                Err(Failure::Muted) if self.mode == Mode::TypeOnly => {
                    self.ignored_errors += 1;
                    Value::unknown(Type::String, Origin::default())
                }
                text => text?,
            };
            self.hold(text.as_str().map_or(0, str::len) as u64, span)?;
            joined.push(&text, span)?;
        }
        Ok(joined.finish())
    }

    fn template_part(&mut self, part: &TemplatePart, span: Span) -> Evaluated {
        match part {
            TemplatePart::Literal(text) => Ok(text.clone().into()),
            TemplatePart::Interpolation(expr) => self.interpolation(expr),
            TemplatePart::If { condition, then, otherwise } => {
                self.choose(condition, span, &mut |this, index| this.template([then, otherwise][index], span))
            }
            TemplatePart::For { key, value, collection, body } => {
                let collection = self.iterable(collection)?;
                let mut joined = Joined::default();
                let turn = &mut |this: &mut Self| joined.push(&this.template(body, span)?, span);
                self.for_each(Iterators { key: key.as_ref(), value }, &collection, turn)?;
                Ok(if collection.is_known() {
                    joined.finish().with_marks(collection.marks())
                } else {
                    collection
                })
            }
        }
    }

    fn interpolation(&mut self, expr: &Expr) -> Evaluated {
        let value = self.expr(expr)?;
        if !value.is_known() {
            return Ok(value);
        }
        self.require(&value, &Type::String, "interpolation", expr.span)
    }
}
