use ecow::EcoString;

use crate::Span;

/// A problem in the user's input. No part of it may hold a sensitive value.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub severity: Severity,
    /// A few words without a full stop, such as "Reference to an undeclared variable".
    pub summary: EcoString,
    /// Whole sentences that say what is wrong.
    pub detail: EcoString,
    /// What to do next.
    pub hint: Option<EcoString>,
    pub span: Option<Span>,
    /// Other places that are involved, in reading order.
    pub labels: Box<[Label]>,
    /// The instance that was being planned, such as `module.a.aws_subnet.b[0]`.
    pub address: Option<EcoString>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Label {
    pub span: Span,
    pub message: EcoString,
}

impl Diagnostic {
    pub fn error(summary: impl Into<EcoString>, detail: impl Into<EcoString>) -> Self {
        Self {
            severity: Severity::Error,
            summary: summary.into(),
            detail: detail.into(),
            hint: None,
            span: None,
            labels: Box::default(),
            address: None,
        }
    }

    pub fn warning(summary: impl Into<EcoString>, detail: impl Into<EcoString>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(summary, detail) }
    }

    pub fn at(self, span: impl Into<Option<Span>>) -> Self {
        Self { span: span.into(), ..self }
    }

    pub fn with_hint(self, hint: impl Into<EcoString>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub fn with_label(self, span: Span, message: impl Into<EcoString>) -> Self {
        let mut labels = self.labels.into_vec();
        labels.push(Label { span, message: message.into() });
        Self { labels: labels.into(), ..self }
    }

    /// Replaces the hint with "Did you mean …?" if one of `known` is close to `name`.
    pub fn suggesting<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest_name(name, known) {
            Some(near) => self.with_hint(format!("Did you mean \"{near}\"?")),
            None => self,
        }
    }

    /// Replaces each of its texts with what `change` returns for it.
    pub fn reword(&mut self, change: impl Fn(&str) -> EcoString) {
        let labels = self.labels.iter_mut().map(|label| &mut label.message);
        let texts =
            [&mut self.summary, &mut self.detail].into_iter().chain(&mut self.hint).chain(&mut self.address);
        texts.chain(labels).for_each(|text| *text = change(text));
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The known name that `name` is most likely a misspelling of.
pub fn nearest_name<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let tolerance = (name.len() / 3).clamp(1, 3);
    known
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= tolerance)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
}
