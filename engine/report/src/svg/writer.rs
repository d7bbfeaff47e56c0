//! Writes SVG shapes and text. It uses only presentation attributes, since slide programs support little CSS.

use std::fmt::Write;

use planscope_look::Look;
use planscope_protocol::Rect;

use crate::palette::{Palette, icon};
use crate::words::{escaped, one_line, shortened};

/// Text that does not fit is first scaled down as far as this, and only then shortened.
const MIN_SCALE: f32 = 0.86;

pub(super) struct SvgWriter {
    pub(super) out: String,
    pub(super) palette: Palette,
}

#[derive(Clone, Copy)]
pub(super) struct Font {
    pub(super) size: f32,
    pub(super) weight: u16,
    /// A token or a tone.
    pub(super) color: &'static str,
}

pub(super) const fn font(size: f32, weight: u16, color: &'static str) -> Font {
    Font { size, weight, color }
}

pub(super) const fn rect(x: f32, y: f32, width: f32, height: f32) -> Rect {
    Rect { x, y, width, height }
}

impl Font {
    /// An estimate of the text's width in the font Inter. The usual fallback fonts are narrower.
    pub(super) fn width(self, text: &str) -> f32 {
        let em = |character: char| match character {
            'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' | '\'' | '|' | '!' | ' ' => 0.27,
            'f' | 'r' | 't' | '[' | ']' | '(' | ')' | '/' | '\\' => 0.37,
            '_' | '-' | '"' | '*' => 0.47,
            'm' | 'w' | 'M' | 'W' | '@' | '%' | '…' => 0.9,
            'A'..='Z' => 0.68,
            '\u{2e80}'.. => 1.05,
            _ => 0.59,
        };
        text.chars().map(em).sum::<f32>() * self.size * if self.weight >= 600 { 1.04 } else { 1.0 }
    }

    /// The text on one line, and the font in which it is no wider than `room`.
    pub(super) fn fitted(self, text: &str, room: f32) -> (String, Self) {
        let whole = one_line(text);
        let smallest = Self { size: self.size * MIN_SCALE, ..self };
        let mut max = whole.chars().count().min(room as usize / 2);
        while max > 3 && smallest.width(&shortened(&whole, max)) > room {
            max -= 1;
        }
        let text = shortened(&whole, max).into_owned();
        let size = self.size * (room / self.width(&text)).clamp(MIN_SCALE, 1.0);
        (text, Self { size, ..self })
    }
}

impl SvgWriter {
    pub(super) fn put(&mut self, markup: std::fmt::Arguments<'_>) {
        let _ = self.out.write_fmt(markup);
    }

    /// Attributes for a shape: a fill, and a line of the given width.
    pub(super) fn paint(&self, fill: &str, stroke: &str, width: f32) -> String {
        let fill = if fill.is_empty() { "none".to_owned() } else { self.palette.color(fill) };
        format!(r#"fill="{fill}" stroke="{}" stroke-width="{width}""#, self.palette.color(stroke))
    }

    pub(super) fn fill(&self, color: &str) -> String {
        format!(r#"fill="{}""#, self.palette.color(color))
    }

    /// The attributes for a pale fill in the tone's colour.
    pub(super) fn tint(&self, tone: &str) -> String {
        match tone {
            // This tone is dark enough for text, which makes it brown, so its fill uses a yellow.
            "update" => r##"fill="#f5b31f" fill-opacity=".16""##.to_owned(),
            _ => format!(r#"{} fill-opacity=".12""#, self.fill(tone)),
        }
    }

    pub(super) fn rect(&mut self, Rect { x, y, width, height }: Rect, radius: f32, paint: &str) {
        self.put(format_args!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="{radius}" {paint}/>"#
        ));
    }

    pub(super) fn path(&mut self, path: &str, paint: &str) {
        self.put(format_args!(r#"<path d="{path}" {paint}/>"#));
    }

    pub(super) fn icon(&mut self, look: Look, corner: (f32, f32), size: f32) {
        self.out += &icon(look.icon, &self.palette.color(look.tone), corner, size);
    }

    /// The icon on a square of its tint.
    pub(super) fn glyph(&mut self, look: Look, square: Rect, radius: f32) {
        self.rect(square, radius, &self.tint(look.tone));
        let size = (square.width * 4.0 / 7.0).max(12.0);
        let inset = (square.width - size) / 2.0;
        self.icon(look, (square.x + inset, square.y + inset), size);
    }

    pub(super) fn text(&mut self, at: (f32, f32), text: &str, font: Font) {
        self.text_with_note(at, text, font, None);
    }

    /// `at` is the left end of the baseline. The note follows the text, however wide that turns out.
    pub(super) fn text_with_note(
        &mut self,
        (x, y): (f32, f32),
        text: &str,
        font: Font,
        note: Option<(&str, Font)>,
    ) {
        let face = self.face(font);
        self.put(format_args!(
            r#"<text xml:space="preserve" x="{x:.1}" y="{y:.1}" {face}>{}"#,
            escaped(text)
        ));
        if let Some((note, font)) = note {
            let face = self.face(font);
            self.put(format_args!(r#"<tspan dx="6" {face}>{}</tspan>"#, escaped(note)));
        }
        self.out += "</text>";
    }

    fn face(&self, font: Font) -> String {
        format!(r#"font-size="{:.1}" font-weight="{}" {}"#, font.size, font.weight, self.fill(font.color))
    }

    /// An icon and a few words in a pill. It is [`chip_width`] wide.
    pub(super) fn chip(&mut self, (x, y): (f32, f32), look: Look, text: &str, size: f32) {
        let height = size * 2.0 - 6.0;
        self.rect(rect(x, y, chip_width(text, size), height), height / 2.0, &self.tint(look.tone));
        self.icon(look, (x + size * 0.42, y + (height - size) / 2.0), size);
        self.text((x + size * 1.62, y + height / 2.0 + size * 0.36), text, font(size, 500, look.tone));
    }

    /// Draws the ≈ badge of a card that rests on an assumption. It is a path, so it needs no font.
    pub(super) fn assumed_mark(&mut self, (x, y): (f32, f32)) {
        self.rect(rect(x - 8.0, y - 8.0, 16.0, 16.0), 8.0, &self.paint("raised", "line-strong", 1.0));
        let waves = format!("M{:.1} {:.1}q1.75-2 3.5 0t3.5 0m-7 3.4q1.75-2 3.5 0t3.5 0", x - 3.5, y - 1.7);
        self.path(&waves, &self.paint("", "ink-faint", 1.1));
    }
}

pub(super) fn chip_width(text: &str, size: f32) -> f32 {
    font(size, 500, "ink").width(text) + size * 2.3
}
