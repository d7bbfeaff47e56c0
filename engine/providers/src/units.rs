//! Parses the amounts of Kubernetes, which can be written in several units.

/// A Kubernetes quantity such as `500m`, `1.5Gi` or `1e3`.
pub(crate) fn quantity(text: &str) -> Option<f64> {
    const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
    const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = &text[number.len()..];
    match DECIMAL.iter().position(|it| *it == unit) {
        // The exponent is parsed with the number, so that `100m` is exactly `0.1`.
        Some(place) if !unit.is_empty() => format!("{number}e{}", 3 * place as i32 - 9).parse().ok(),
        Some(_) => number.parse().ok(),
        None => Some(
            number.parse::<f64>().ok()? * 1024_f64.powi(BINARY.iter().position(|it| *it == unit)? as i32 + 1),
        ),
    }
}
