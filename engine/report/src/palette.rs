//! The page's colours and glyphs. A test keeps them equal to `public/`.

/// The name of each colour in `tokens.css`, with its light and its dark value.
pub(super) const COLORS: [(&str, &str, &str); 19] = [
    ("paper", "#fff", "#15171c"),
    ("raised", "#fff", "#1f2229"),
    ("ground", "#fbfbfc", "#111317"),
    ("band", "#f4f5f7", "#16181e"),
    ("well", "#f0f1f4", "#292d36"),
    ("line", "#e4e6ea", "#282c34"),
    ("line-strong", "#d0d4db", "#414753"),
    ("edge", "#9aa1ad", "#616977"),
    ("ink", "#1b1e24", "#e8eaee"),
    ("ink-soft", "#4b525e", "#b4bac5"),
    ("ink-faint", "#626a77", "#8d95a2"),
    ("create", "#177339", "#5bd08a"),
    ("update", "#8f5b00", "#eeb84c"),
    ("replace", "#7240d4", "#b89cfa"),
    ("delete", "#c22630", "#ff8585"),
    ("read", "#1560c9", "#77b2ff"),
    ("check", "#08727a", "#4fd0d2"),
    ("state", "#4a5a8a", "#a6b4de"),
    ("invoke", "#b02a7a", "#f58fc8"),
];

/// An icon's name, stroke width and path, in a square of 16.
#[rustfmt::skip]
const ICONS: [(&str, &str, &str); 26] = [
    ("check", "1.8", "m3.5 8.5 3 3 6-7"),
    ("close", "1.4", "m4.5 4.5 7 7M11.5 4.5l-7 7"),
    ("create", "1.8", "M8 3.5v9M3.5 8h9"),
    ("delete", "1.8", "M3.5 8h9"),
    ("ephemeral", "1.4", "M4 2.75h8M4 13.25h8M5 2.75C5 7 11 9 11 13.25M11 2.75C11 7 5 9 5 13.25"),
    ("forget", "1.4", "M6.5 3H3v10h3.5M7 8h6.5M11 5.5 13.5 8 11 10.5"),
    ("gate", "1.4", "M3 3v10M13 3v10M3 6h10M3 10h10"),
    ("graph", "1.4", "M6 2h4v3.5H6ZM2 10.5h4V14H2ZM10 10.5h4V14h-4ZM8 5.5V8M4 10.5V8h8v2.5"),
    ("import", "1.4", "M8 2.5V10M5 7l3 3 3-3M3 11v2.25h10V11"),
    ("invoke", "1.4", "M9 2 3.75 9H8l-1 5 5.25-7H8Z"),
    ("local", "1.4", "M5.5 4.5 2.25 8l3.25 3.5M10.5 4.5 13.75 8l-3.25 3.5"),
    ("lock", "1.4", "M3.75 7.25h8.5v6h-8.5ZM5.5 7.25V5a2.5 2.5 0 0 1 5 0v2.25"),
    ("may-replace", "1.4", "M1.5 9.25c.75-2.25 2-2.25 3.25-1s2.25 1 3-1M10 5.75a2.1 2.1 0 1 1 3.1 1.85c-.65.4-1 .8-1 1.65M12.1 12v.01"),
    ("module", "1.4", "M2.5 3.5h4L8 5.25h5.5v7.25h-11Z"),
    ("move", "1.8", "M3 8h10M9.25 4.25 13 8l-3.75 3.75"),
    ("not-seen", "1.4", "M1.75 8C3.25 5.25 5.4 3.9 8 3.9s4.75 1.35 6.25 4.1c-1.5 2.75-3.65 4.1-6.25 4.1S3.25 10.75 1.75 8ZM6.6 6.6a2 2 0 0 0 2.8 2.8M2.75 2.75l10.5 10.5"),
    ("output", "1.4", "m4.5 11.5 7-7M6 4.5h5.5V10"),
    ("provider", "1.4", "M6 2v3M10 2v3M4 5h8v2.5a4 4 0 0 1-8 0ZM8 11.5V14"),
    ("question", "1.8", "M5.5 5.75a2.5 2.5 0 1 1 3.7 2.2C8.4 8.4 8 8.9 8 9.75M8 12.5v.01"),
    ("read", "1.8", "M11.5 3 4.5 6.25l7 3.25M4.5 12.75h7"),
    ("replace", "1.8", "M8 2.75v7M4.5 6.25h7M4.5 12.75h7"),
    ("resource", "1.4", "m8 2.25 5 2.75v6l-5 2.75L3 11V5ZM3 5l5 2.75L13 5M8 7.75v6"),
    ("stack", "1.4", "m8 2.75 5.5 3L8 8.75l-5.5-3ZM2.5 10 8 13l5.5-3"),
    ("unchanged", "1.4", "M4.5 6.25h7M4.5 9.75h7"),
    ("update", "1.8", "M2.75 9.25C3.75 6 5.75 5.75 8 8s4.25 2 5.25-1.25"),
    ("variable", "1.4", "M4.5 4 8 12l3.5-8"),
];

#[derive(Clone, Copy)]
pub(super) enum Palette {
    Light,
    Dark,
    /// CSS variables, for a picture inside an HTML page that defines [`COLORS`]. A standalone SVG cannot use them,
    /// since slide programs do not support them.
    Variables,
}

impl Palette {
    /// The colour of a token or a tone.
    pub(super) fn color(self, name: &str) -> String {
        let name = if name == "none" { "ink-faint" } else { name };
        match (self, COLORS.iter().find(|(token, ..)| *token == name)) {
            (Self::Light, Some((_, light, _))) => (*light).to_owned(),
            (Self::Dark, Some((_, _, dark))) => (*dark).to_owned(),
            _ => format!("var(--{name})"),
        }
    }
}

/// The icon as an SVG element, with its top left corner at `x` and `y`.
pub(super) fn icon(name: &str, color: &str, (x, y): (f32, f32), size: f32) -> String {
    let Some((_, width, path)) = ICONS.iter().find(|(icon, ..)| *icon == name) else { return String::new() };
    format!(
        r#"<path transform="translate({x:.1} {y:.1}) scale({})" d="{path}" fill="none" stroke="{color}" stroke-width="{width}" stroke-linecap="round" stroke-linejoin="round"/>"#,
        size / 16.0
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn public(path: &str) -> String {
        std::fs::read_to_string(format!("{}/../../public/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
    }

    #[test]
    fn colours_and_glyphs_are_the_pages() {
        let tokens = public("styles/tokens.css");
        for (name, light, dark) in COLORS {
            assert!(tokens.contains(&format!("--{name}: light-dark({light}, {dark});")), "{name}");
        }
        for (name, width, path) in ICONS {
            let file = public(&format!("icons/{name}.svg"));
            assert!(
                file.contains(&format!("\"{width}\"")) && file.contains(&format!("\"{path}\"")),
                "{name}"
            );
        }
    }
}
