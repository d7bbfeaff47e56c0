use planscope_syntax::{Diagnostic, Span};

/// Which versions of a module or provider are acceptable, such as `>= 1.2, < 2.0` or `~> 5.0`.
/// Pre-release and build suffixes are accepted and not compared.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct VersionConstraint(Vec<(&'static str, Vec<u64>)>);

impl VersionConstraint {
    pub fn parse(text: &str) -> Option<Self> {
        let clause = |clause: &str| {
            let operators = ["~>", ">=", "<=", "!=", ">", "<", "=", ""];
            let (operator, version) = operators
                .into_iter()
                .find_map(|operator| Some((operator, clause.trim().strip_prefix(operator)?)))?;
            Some((operator, numbers(version)?))
        };
        text.split(',').map(clause).collect::<Option<_>>().map(Self)
    }

    pub(crate) fn invalid(span: Span) -> Diagnostic {
        let detail = "A constraint is written like \"1.2.3\", \"~> 1.2\" or \">= 1.2, < 2.0\".";
        Diagnostic::error("Invalid version constraint", detail).at(span)
    }

    pub(crate) fn lowest_major(&self) -> u64 {
        let lower_bounds = self.0.iter().filter(|(operator, _)| !operator.starts_with(['<', '!']));
        lower_bounds.map(|(_, bound)| bound[0]).max().unwrap_or(0)
    }

    pub fn allows(&self, version: &str) -> bool {
        let Some(version) = numbers(version).map(|numbers| padded(&numbers)) else { return false };
        self.0.iter().all(|(operator, bound)| {
            let order = version.cmp(&padded(bound));
            match *operator {
                // Only the last number that is written may grow.
                "~>" => order.is_ge() && version.starts_with(&bound[..(bound.len() - 1).clamp(1, 3)]),
                ">=" => order.is_ge(),
                "<=" => order.is_le(),
                ">" => order.is_gt(),
                "<" => order.is_lt(),
                "!=" => order.is_ne(),
                _ => order.is_eq(),
            }
        })
    }
}

/// Never empty.
fn numbers(version: &str) -> Option<Vec<u64>> {
    let release = version.trim().trim_start_matches('v').split(['-', '+']).next()?;
    release.split('.').map(|number| number.parse().ok()).collect()
}

fn padded(numbers: &[u64]) -> [u64; 3] {
    std::array::from_fn(|index| numbers.get(index).copied().unwrap_or(0))
}
