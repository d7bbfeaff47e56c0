//! Version constraints, for modules, providers and the tools themselves.

use std::fmt;

/// Which versions are acceptable, such as `>= 1.2, < 2.0` or `~> 5.0`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct VersionConstraint(Vec<VersionClause>);

/// One comma-separated part of a constraint, such as `>= 1.2`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct VersionClause {
    /// Empty for an exact version, with or without `=`.
    operator: &'static str,
    /// As many numbers as are written, and at least one.
    numbers: Vec<u64>,
    /// A pre-release or build suffix such as `-beta1`. [`VersionConstraint::allows`] ignores it.
    suffix: String,
}

impl VersionConstraint {
    pub fn parse(text: &str) -> Option<Self> {
        text.split(',').map(VersionClause::parse).collect::<Option<_>>().map(Self)
    }

    pub fn lowest_major(&self) -> u64 {
        let lower_bounds = self.0.iter().filter(|clause| !clause.operator.starts_with(['<', '!']));
        lower_bounds.map(VersionClause::major).max().unwrap_or(0)
    }

    /// Whether it allows only one version.
    pub fn is_exact(&self) -> bool {
        self.exact().is_some()
    }

    fn exact(&self) -> Option<&VersionClause> {
        self.0.first().filter(|clause| self.0.len() == 1 && clause.operator.is_empty())
    }

    pub fn allows(&self, version: &str) -> bool {
        split(version).is_some_and(|(numbers, _)| self.0.iter().all(|clause| clause.allows(padded(&numbers))))
    }
}

/// The version of a module that the real tools choose: the newest that the constraint allows. They choose a
/// pre-release only if the constraint is exactly that version.
pub fn newest_version<'a>(versions: &'a [String], constraint: Option<&str>) -> Option<&'a str> {
    let constraint = match constraint {
        Some(text) => VersionConstraint::parse(text)?,
        None => VersionConstraint(Vec::new()),
    };
    let wanted = constraint.exact().map_or("", |clause| pre_release(&clause.suffix));
    let fits = |version: &&str| {
        constraint.allows(version) && split(version).is_some_and(|(_, suffix)| pre_release(suffix) == wanted)
    };
    newest_first(versions).into_iter().find(fits)
}

/// The texts that are versions, with each pre-release after its release.
pub fn newest_first(versions: &[String]) -> Vec<&str> {
    let mut ranked: Vec<_> = (versions.iter())
        .filter_map(|text| {
            split(text).map(|(numbers, suffix)| (padded(&numbers), pre_release(suffix).is_empty(), text))
        })
        .collect();
    ranked.sort_unstable();
    ranked.into_iter().rev().map(|(.., text)| text.as_str()).collect()
}

fn pre_release(suffix: &str) -> &str {
    suffix.split('+').next().unwrap_or_default()
}

impl VersionClause {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let operator = ["~>", ">=", "<=", "!=", ">", "<"].into_iter().find(|it| text.starts_with(it));
        let (numbers, suffix) = split(text.strip_prefix(operator.unwrap_or("=")).unwrap_or(text))?;
        Some(Self { operator: operator.unwrap_or_default(), numbers, suffix: suffix.into() })
    }

    pub fn major(&self) -> u64 {
        self.numbers[0]
    }

    /// Whether some version with this major number meets the clause.
    pub fn allows_major(&self, major: u64) -> bool {
        let bound = self.major();
        match self.operator {
            "!=" => true,
            ">" | ">=" => bound <= major,
            "<=" => major <= bound,
            "<" => {
                major < bound
                    || (major == bound && (padded(&self.numbers) != [bound, 0, 0] || !self.suffix.is_empty()))
            }
            "~>" if self.numbers.len() == 1 => bound <= major,
            _ => bound == major,
        }
    }

    /// The numbers as the real tools print them: three, except after `~>`, where their count has a meaning.
    pub fn canonical_numbers(&self) -> Vec<u64> {
        let mut numbers = self.numbers.clone();
        numbers.resize(numbers.len().max(if self.operator == "~>" { 2 } else { 3 }), 0);
        numbers
    }

    /// The version that the clause names.
    pub fn bound(&self) -> [u64; 3] {
        padded(&self.numbers)
    }

    /// The named version and its neighbours. Whatever range the clause allows, it starts or ends at one of these.
    pub fn versions_at_edge(&self) -> [[u64; 3]; 3] {
        let [major, minor, patch] = self.bound();
        let below = match (minor, patch) {
            (0, 0) => [major.saturating_sub(1), 0, 0],
            (_, 0) => [major, minor - 1, 0],
            _ => [major, minor, patch - 1],
        };
        [below, [major, minor, patch], [major, minor, patch.saturating_add(1)]]
    }

    pub fn allows(&self, version: [u64; 3]) -> bool {
        let (bound, order) = (&self.numbers, version.cmp(&padded(&self.numbers)));
        match self.operator {
            // Only the last number that is written may grow.
            "~>" => order.is_ge() && version.starts_with(&bound[..(bound.len() - 1).clamp(1, 3)]),
            ">=" => order.is_ge(),
            "<=" => order.is_le(),
            ">" => order.is_gt(),
            "<" => order.is_lt(),
            "!=" => order.is_ne(),
            _ => order.is_eq(),
        }
    }
}

/// The real tools' spelling: `>=3.0` becomes `>= 3.0.0`.
impl fmt::Display for VersionClause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let release: Vec<String> = self.canonical_numbers().iter().map(u64::to_string).collect();
        let space = if self.operator.is_empty() { "" } else { " " };
        write!(formatter, "{}{space}{}{}", self.operator, release.join("."), self.suffix)
    }
}

/// Splits `v1.2-beta` into `[1, 2]` and `-beta`.
fn split(version: &str) -> Option<(Vec<u64>, &str)> {
    let version = version.trim().trim_start_matches('v');
    let (release, suffix) = version.split_at(version.find(['-', '+']).unwrap_or(version.len()));
    Some((release.split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?, suffix))
}

fn padded(numbers: &[u64]) -> [u64; 3] {
    std::array::from_fn(|index| numbers.get(index).copied().unwrap_or(0))
}
