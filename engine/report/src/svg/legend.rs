//! The legend, which lists only the symbols that the picture uses.

use planscope_look::Look;
use planscope_protocol::{NodeKind, Point};

use super::graph::Stroke;
use super::writer::{Font, SvgWriter, font, rect};
use crate::Report;

const FONT: Font = font(12.0, 400, "ink-soft");

#[derive(Clone, PartialEq)]
pub(super) enum LegendEntry {
    Arrow(Stroke),
    Glyph(Look, String),
    Junction,
    Assumed,
}

pub(super) fn entries(report: &Report) -> Vec<LegendEntry> {
    let (graph, dialect) = (&report.diagram.graph, report.view.dialect);
    let glyph = |look: Look, prefix: &str| LegendEntry::Glyph(look, format!("{prefix}{}", look.word));
    let cards = graph.nodes.iter().flat_map(|node| {
        let own = match node.kind {
            NodeKind::Junction => LegendEntry::Junction,
            NodeKind::Check(_) => glyph(Look::of_card(dialect, node), "check: "),
            _ => glyph(Look::of_card(dialect, node), ""),
        };
        node.tallies.iter().map(|tally| glyph(Look::of_category(dialect, tally.category), "")).chain([own])
    });
    let arrows = graph.edges.iter().map(|edge| Stroke::of(edge.kind, dialect));
    let arrows = arrows.chain(graph.cycle.first().map(|_| Stroke::CYCLE)).map(LegendEntry::Arrow);
    let assumed = graph.nodes.iter().any(|node| node.assumed).then_some(LegendEntry::Assumed);
    let mut entries = Vec::new();
    for entry in cards.chain(arrows).chain(assumed) {
        if !entries.contains(&entry) {
            entries.push(entry);
        }
    }
    // The actions come first, in the order of the summary.
    let actions: Vec<Look> =
        report.view.summary.iter().map(|it| Look::of_category(dialect, it.category)).collect();
    entries.sort_by_key(|entry| {
        let place =
            actions.iter().position(|action| matches!(entry, LegendEntry::Glyph(look, _) if look == action));
        place.unwrap_or(actions.len())
    });
    entries
}

impl LegendEntry {
    pub(super) fn width(&self) -> f32 {
        self.indent() + FONT.width(self.meaning()) + 16.0
    }

    /// Draws the entry. `y` is the middle of its row.
    pub(super) fn draw(&self, writer: &mut SvgWriter, (x, y): (f32, f32)) {
        match self {
            Self::Arrow(stroke) => {
                writer.arrow(&[0.0, 8.0, 16.0, 28.0].map(|dx| Point { x: x + dx, y }), *stroke)
            }
            Self::Glyph(look, _) => writer.glyph(*look, rect(x, y - 9.0, 18.0, 18.0), 5.0),
            Self::Junction => writer.rect(rect(x + 3.0, y - 6.0, 12.0, 12.0), 6.0, &writer.fill("edge")),
            Self::Assumed => writer.assumed_mark((x + 9.0, y)),
        }
        writer.text((x + self.indent(), y + 4.2), self.meaning(), FONT);
    }

    fn indent(&self) -> f32 {
        if matches!(self, Self::Arrow(_)) { 34.0 } else { 24.0 }
    }

    fn meaning(&self) -> &str {
        match self {
            Self::Arrow(stroke) => stroke.meaning,
            Self::Glyph(_, meaning) => meaning,
            Self::Junction => "all after it waits for all before it",
            Self::Assumed => "rests on an assumption",
        }
    }
}
