//! Renders the page's picture as one self-contained file, with a heading, the graph in its waves, and a legend.

mod graph;
mod legend;
mod writer;

use planscope_look::Look;
use planscope_protocol::Direction;

use self::writer::{Font, SvgWriter, chip_width, font, rect};
use super::Report;
use super::palette::Palette;
use super::words::{escaped, one_line};

const MARGIN: f32 = 28.0;
const MIN_WIDTH: f32 = 760.0;
/// Lines of text wrap here, however wide the graph is.
const MAX_TEXT_WIDTH: f32 = 1400.0;
/// The width that an HTML report has for its figure.
pub(super) const FIGURE_WIDTH: f32 = 1040.0;
const NOTE: Font = font(11.5, 400, "ink-faint");
const FAMILIES: &str = "Inter, 'Helvetica Neue', Helvetica, Arial, sans-serif";

pub fn svg(report: &Report, is_dark: bool) -> String {
    let mut canvas = Canvas::new(report, if is_dark { Palette::Dark } else { Palette::Light });
    canvas.width = canvas.width.max(MIN_WIDTH);
    canvas.heading();
    canvas.picture();
    canvas.legend();
    canvas.footnotes();
    canvas.finish()
}

/// The picture and its legend as two SVG elements for the HTML report, which has its own heading and notes.
pub(super) fn figure(report: &Report) -> (String, String) {
    let (mut picture, mut legend) =
        (Canvas::new(report, Palette::Variables), Canvas::new(report, Palette::Variables));
    picture.picture();
    legend.width = FIGURE_WIDTH;
    legend.legend();
    legend.y += 12.0;
    (picture.finish(), legend.finish())
}

/// Fills a picture from the top down.
struct Canvas<'a> {
    report: &'a Report,
    writer: SvgWriter,
    width: f32,
    y: f32,
}

impl<'a> Canvas<'a> {
    fn new(report: &'a Report, palette: Palette) -> Self {
        let diagram = &report.diagram;
        // The waves are labelled to the left of the graph, and an equal margin on the right keeps it centred.
        let side =
            if diagram.has_waves && diagram.graph.direction == Direction::Down { 76.0 } else { MARGIN };
        let width = diagram.graph.width + 2.0 * side;
        Self { report, writer: SvgWriter { out: String::new(), palette }, width, y: 0.0 }
    }

    fn heading(&mut self) {
        let report = self.report;
        let subtitle = Some((report.title.as_str(), font(14.0, 400, "ink-faint")));
        self.writer.text_with_note(
            (MARGIN, 42.0),
            &format!("{} ", report.diagram.title),
            font(20.0, 600, "ink"),
            subtitle,
        );
        self.y = 56.0;
        if let Some(verdict) = report.verdict() {
            let color = if report.errors() > 0 { "delete" } else { "ink-soft" };
            self.writer.text((MARGIN, self.y + 14.0), verdict, font(14.0, 500, color));
            self.y += 26.0;
        }
        let chips: Vec<_> = report
            .tallies()
            .iter()
            .map(|it| (Look::of_category(report.view.dialect, it.category), report.tally_text(it)))
            .collect();
        let places = self.flow(chips.iter().map(|(_, text)| chip_width(text, 14.0) + 6.0), 28.0);
        for ((look, text), at) in chips.iter().zip(places) {
            self.writer.chip(at, *look, text, 14.0);
        }
        self.y += 12.0;
    }

    fn picture(&mut self) {
        let diagram = &self.report.diagram;
        let graph = &diagram.graph;
        let is_down = graph.direction == Direction::Down;
        let waves = if diagram.has_waves { graph.waves.as_slice() } else { &[] };
        let padding = match (waves.is_empty(), is_down) {
            (true, _) => 16.0,
            (false, true) => 0.0,
            (false, false) => 26.0,
        };
        let height = (graph.height + 2.0 * padding).max(90.0);
        let (left, top) = (((self.width - graph.width) / 2.0).round(), self.y + padding);
        let writer = &mut self.writer;
        writer.rect(rect(0.0, self.y, self.width, height), 0.0, &writer.fill("ground"));
        for (index, wave) in waves.iter().enumerate() {
            let band = match is_down {
                true => rect(0.0, top + wave.start, self.width, wave.end - wave.start),
                false => {
                    let start = if index == 0 { 0.0 } else { left + wave.start };
                    let end = if index + 1 == waves.len() { self.width } else { left + wave.end };
                    rect(start, self.y, end - start, height)
                }
            };
            if index % 2 == 0 {
                // A report centres a narrow picture, and lets its bands run on to either side.
                let bleed =
                    if is_down && matches!(writer.palette, Palette::Variables) { FIGURE_WIDTH } else { 0.0 };
                let wide = rect(band.x - bleed / 2.0, band.y, band.width + bleed, band.height);
                writer.rect(wide, 0.0, &writer.fill("band"));
            }
            let at = (band.x + if is_down || index == 0 { MARGIN } else { 14.0 }, band.y + 19.0);
            writer.text(at, &format!("WAVE {}", index + 1), font(10.0, 600, "ink-faint"));
        }
        if graph.nodes.is_empty() {
            writer.text((MARGIN, self.y + 50.0), "There is nothing to draw.", font(13.0, 400, "ink-faint"));
        }
        writer.put(format_args!("\n<g transform=\"translate({left} {top})\">\n"));
        writer.graph(graph, diagram.emphasis.as_ref(), self.report.view.dialect);
        writer.out += "</g>\n";
        self.y += height;
    }

    fn legend(&mut self) {
        self.y += 14.0;
        let entries = legend::entries(self.report);
        for (sign, (x, y)) in
            entries.iter().zip(self.flow(entries.iter().map(legend::LegendEntry::width), 26.0))
        {
            sign.draw(&mut self.writer, (x, y + 13.0));
        }
    }

    fn footnotes(&mut self) {
        self.y += 6.0;
        let room = self.text_width();
        for note in self.report.footnotes().into_iter().chain([self.report.origin()]) {
            let mut lines = vec![String::new()];
            for word in one_line(&note).split_inclusive(' ') {
                match lines.last_mut() {
                    Some(line) if NOTE.width(line) + NOTE.width(word) <= room => line.push_str(word),
                    _ => lines.push(NOTE.fitted(word, room * 0.85).0),
                }
            }
            for line in lines {
                self.y += 17.0;
                self.writer.text((MARGIN, self.y - 4.0), line.trim_end(), NOTE);
            }
        }
        self.y += 20.0;
    }

    /// The top left corner of each item, in rows of the given height.
    fn flow(&mut self, widths: impl Iterator<Item = f32>, height: f32) -> Vec<(f32, f32)> {
        let (mut places, mut x) = (Vec::new(), f32::INFINITY);
        for width in widths {
            if x + width > self.text_width() {
                (x, self.y) = (0.0, self.y + height);
            }
            places.push((MARGIN + x, self.y - height));
            x += width;
        }
        places
    }

    fn text_width(&self) -> f32 {
        self.width.min(MAX_TEXT_WIDTH) - 2.0 * MARGIN
    }

    fn finish(self) -> String {
        let (width, height) = (self.width.ceil(), self.y.ceil());
        let label = escaped(&format!("{}: {}", self.report.title, self.report.diagram.title));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"{FAMILIES}\" role=\"img\" aria-label=\"{label}\">\n\
             <rect width=\"{width}\" height=\"{height}\" {}/>\n{}\n</svg>\n",
            self.writer.fill("paper"),
            self.writer.out
        )
    }
}
