//! Guesses valid values for an attribute, and reads better ones out of the provider's error messages.

use std::sync::LazyLock;

use itertools::Itertools;
use planscope_providers::pack::PackedType;
use regex_lite::Regex;

use crate::tree::Tree;

pub(super) const FILLERS: usize = 4;
const MAX_ENUM_VALUES: usize = 6;
const ARN: &str = "arn:aws:iam::123456789012:role/probe#";
const TIMESTAMP: &str = "2040-01-0#T00:00:00Z";
const POLICY: &str =
    r#"{"Statement":[{"Action":["s3:Get#"],"Effect":"Allow","Resource":"*"}],"Version":"2012-10-17"}"#;

/// Pairs of words and a string to try if an attribute's name has one of them. Each `#` becomes a digit.
const SHAPES: [(&[&str], &str); 27] = [
    (&["name"], "probe#"),
    (&["arn", "arns"], ARN),
    (&["policy", "policies", "json", "document", "definition", "body"], POLICY),
    (&["ipv6"], "2001:db8:#::/56"),
    (&["cidr", "cidrs", "range", "ranges", "prefixes"], "10.#.0.0/16"),
    (&["url", "uri", "urls", "uris", "endpoint"], "https://probe#.invalid/a"),
    (&["tenant", "uuid", "guid"], "00000000-0000-0000-0000-00000000000#"),
    (&["date", "timestamp", "expiration", "at"], TIMESTAMP),
    (&["account"], "12345678901#"),
    (&["ip", "ips", "ipv4", "address", "addresses"], "10.0.0.#"),
    (&["duration", "ttl", "period", "timeout", "interval"], "#0s"),
    (&["domain", "host", "hostname", "dns", "fqdn"], "probe#.invalid"),
    (&["email", "emails"], "probe#@probe.invalid"),
    (&["path"], "/probe#/"),
    (&["base64"], "cHJvYmU#"),
    (&["password", "secret"], "Probe-value-#!abcdefgh"),
    (&["duration", "ttl", "period", "timeout", "interval", "frequency"], "PT#H"),
    (&["time"], "0#:00"),
    (&["window"], "mon:0#:00-mon:0#:45"),
    (&["s3"], "s3://probe#/a"),
    (&["version"], "#.0.0"),
    (&["schedule", "cron"], "cron(# 0 * * ? *)"),
    (&["member", "members"], "user:probe#@probe.invalid"),
    (&["port"], "#"),
    (&[], "PROBE#"),
    (&[], "0123456789abcdef0123456789abcde#"),
    (&[], "00000000-0000-0000-0000-00000000000#"),
];

/// Groups of values to try for an attribute, the likeliest first. For a collection, `kind` is its element's.
pub(super) fn guesses(name: &str, kind: &PackedType) -> Vec<Vec<Tree>> {
    match kind {
        PackedType::String => {
            // The last word says most: `policy_arn` is an ARN, and `account_name` a name.
            let rank = |hints: &[&str]| name.rsplit('_').position(|word| hints.contains(&word));
            let mut shapes = SHAPES.to_vec();
            shapes.sort_by_key(|(hints, _)| rank(hints).unwrap_or(usize::MAX));
            shapes.iter().map(|(_, shape)| vec![variant(shape, 1), variant(shape, 2)]).collect()
        }
        PackedType::Number => {
            [(2.0, 3.0), (60.0, 120.0), (1024.0, 2048.0), (7.0, 30.0), (0.25, 0.5), (86400.0, 172800.0)]
                .map(|(low, high)| vec![Tree::Number(low), Tree::Number(high)])
                .into()
        }
        PackedType::Bool => vec![vec![Tree::Bool(false), Tree::Bool(true)]],
        PackedType::List(element) | PackedType::Set(element) | PackedType::Map(element) => {
            guesses(name, element)
        }
        PackedType::Object(attributes) => {
            let object = |digit| {
                let value = |kind: &PackedType| {
                    if *kind == PackedType::String { variant("probe#", digit) } else { Tree::Null }
                };
                Tree::Map(attributes.iter().map(|(name, kind)| (name.to_string(), value(kind))).collect())
            };
            vec![vec![object(1), object(2)]]
        }
        PackedType::Dynamic | PackedType::Tuple(_) => Vec::new(),
    }
}

/// Builds values of a collection type from values of its innermost element type. For a list, these are `[a]`,
/// `[a, b]` and `[b]`: the second adds an element, and the third swaps it.
pub(super) fn wrap(kind: &PackedType, values: &[Tree]) -> Vec<Tree> {
    let (PackedType::List(element) | PackedType::Set(element) | PackedType::Map(element)) = kind else {
        return values.to_vec();
    };
    let collect = |items: &[Tree]| match kind {
        PackedType::Map(_) => {
            Tree::Map((1..).map(|index| format!("key{index}")).zip(items.to_vec()).collect())
        }
        _ => Tree::List(items.to_vec()),
    };
    let items = wrap(element, values);
    [0..1, 0..2, 1..2].into_iter().filter_map(|range| items.get(range)).map(collect).collect()
}

/// A made-up value for a computed string in a prior state. The provider has refused `refusals` earlier ones.
pub(super) fn filler(name: &str, refusals: usize) -> Tree {
    let usual = match name.rsplit('_').next() {
        Some("arn") => ARN,
        Some("at" | "time" | "date" | "timestamp") => TIMESTAMP,
        _ => "probe#",
    };
    [usual, TIMESTAMP, ARN, "{}"].get(refusals).map_or(Tree::Null, |shape| variant(shape, 9))
}

/// The values that a complaint names as valid: a list, a range, or an example of an Azure id.
pub(super) fn learn(complaint: &str, kind: &PackedType) -> Option<Vec<Tree>> {
    static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        [
            r"(?i)(?:one of|valid values(?: are)?):? \[([^\]]+)\]",
            r"(?:range \(|between )(-?[\d.]+)(?: - | and )(-?\d+(?:\.\d+)?)",
            r"at least \(?(-?\d+)",
            r"(?s)Expected a.*?> (/\S+)",
        ]
        .map(Regex::new)
        .into_iter()
        .flatten()
        .collect()
    });
    let capture = |pattern: usize, group| Some(PATTERNS[pattern].captures(complaint)?.get(group)?.as_str());
    let number = |pattern, group| capture(pattern, group)?.parse::<f64>().ok();
    match kind {
        PackedType::List(element) | PackedType::Set(element) | PackedType::Map(element) => {
            learn(complaint, element)
        }
        PackedType::String => match capture(0, 1) {
            Some(list) => Some(words(list).into_iter().take(MAX_ENUM_VALUES).map(Tree::from).collect()),
            None => capture(3, 1).map(|id| vec![id.into(), Tree::String(format!("{id}2"))]),
        },
        PackedType::Number => {
            let mut numbers: Vec<f64> = match (capture(0, 1), number(1, 1).zip(number(1, 2))) {
                (Some(list), _) => words(list).iter().filter_map(|word| word.parse().ok()).collect(),
                (_, Some((low, high))) => vec![low, (low + 1.0).min(high), high.min(low + 1e6)],
                _ => number(2, 1).map(|low| vec![low, low + 1.0, low + 2.0])?,
            };
            numbers.sort_by(f64::total_cmp);
            numbers.dedup();
            // The older SDK treats zero as unset, so zero makes a poor sample.
            if numbers.len() > 2 {
                numbers.retain(|number| *number != 0.0);
            }
            Some(numbers.into_iter().take(2).map(Tree::Number).collect())
        }
        _ => None,
    }
    .filter(|values: &Vec<Tree>| !values.is_empty())
}

/// The entries of a list in an error message, with or without quotes. They are sorted, because some come from a
/// Go map, whose order is random.
fn words(list: &str) -> Vec<&str> {
    let words: Vec<_> = match list.contains('"') {
        true => list.split('"').skip(1).step_by(2).collect(),
        false => list.split(' ').collect(),
    };
    words.into_iter().filter(|word| !word.is_empty()).sorted().dedup().collect()
}

fn variant(shape: &str, digit: u8) -> Tree {
    Tree::String(shape.replace('#', &digit.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn complaints_teach_lists_ranges_and_ids() {
        let (string, number) = (&PackedType::String, &PackedType::Number);
        for (complaint, kind, values) in [
            (r#"expected type to be one of ["b c" "a" ""], got x"#, string, r#"["a","b c"]"#),
            ("expected days to be one of [0 14 7], got 2", number, "[7,14]"),
            ("expected size to be in the range (128 - 10240), got 2", number, "[128,129]"),
            ("Expected a Zone ID that matched:\n\n> /zones/z\n", string, r#"["/zones/z","/zones/z2"]"#),
        ] {
            assert_eq!(Tree::List(learn(complaint, kind).unwrap()).to_json().unwrap().to_string(), values);
        }
        assert_eq!(learn("must be lower case", &PackedType::String), None);
    }

    #[test]
    fn the_last_word_of_a_name_chooses_the_first_guess() {
        assert_eq!(guesses("policy_arn", &PackedType::String)[0][0], variant(ARN, 1));
        assert_eq!(guesses("assume_role_policy", &PackedType::String)[0][0], variant(POLICY, 1));
    }
}
