//! Modules, arrows and cards, as the page's stylesheets draw them.

use planscope_look::{Arrow, Dialect, Look, shown_note};
use planscope_protocol::{EdgeKind, Emphasis, Graph, ModuleBox, Node, NodeKind, Point, Rect};

use super::writer::{SvgWriter, chip_width, font, rect};
use crate::words::{escaped, one_line};

/// How an arrow is drawn, and what that means.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stroke {
    color: &'static str,
    width: f32,
    is_dashed: bool,
    pub(super) meaning: &'static str,
}

impl Stroke {
    pub(super) const CYCLE: Self = Self { color: "delete", width: 2.2, is_dashed: false, meaning: "cycle" };

    pub(super) fn of(kind: EdgeKind, dialect: Dialect) -> Self {
        let (color, is_dashed, meaning) = match kind {
            EdgeKind::Dependency => ("edge", false, "goes before"),
            EdgeKind::Destroy => ("edge", true, dialect.words().removal_order),
            EdgeKind::Replacement => ("replace", true, "halves of a replacement"),
            EdgeKind::Check => ("check", false, "checks wait for the changes"),
        };
        Self { color, width: 1.25, is_dashed, meaning }
    }
}

impl SvgWriter {
    pub(super) fn graph(&mut self, graph: &Graph, emphasis: Option<&Emphasis>, dialect: Dialect) {
        let flags = |count, indices: &[u32]| {
            let mut flags = vec![false; count];
            for &index in indices {
                flags.get_mut(index as usize).into_iter().for_each(|flag| *flag = true);
            }
            flags
        };
        let (nodes, edges) = (graph.nodes.len(), graph.edges.len());
        let lit = emphasis.map(|it| (flags(nodes, &it.nodes), flags(edges, &it.edges)));
        let looping_edges = flags(edges, &graph.cycle);
        let starts: Vec<u32> =
            graph.cycle.iter().filter_map(|&it| Some(graph.edges.get(it as usize)?.from)).collect();
        let looping_nodes = flags(nodes, &starts);

        graph.modules.iter().for_each(|module| self.module(module));
        for (index, edge) in graph.edges.iter().enumerate() {
            let mut stroke =
                if looping_edges[index] { Stroke::CYCLE } else { Stroke::of(edge.kind, dialect) };
            let is_lit = lit.as_ref().map(|(_, edges)| edges[index]);
            if is_lit == Some(true) {
                stroke.width = stroke.width.max(1.6);
                stroke.color = if stroke.color == "edge" { "ink-soft" } else { stroke.color };
            }
            self.out += if is_lit == Some(false) { r#"<g opacity=".22">"# } else { "<g>" };
            self.arrow(&edge.points, stroke);
            self.out += "</g>\n";
        }
        for (index, node) in graph.nodes.iter().enumerate() {
            let name = escaped(&one_line(&node.id));
            let action =
                node.action.map(|it| format!(r#" data-action="{}""#, it.log_name())).unwrap_or_default();
            let fade =
                if lit.as_ref().is_some_and(|(nodes, _)| !nodes[index]) { r#" opacity=".38""# } else { "" };
            self.put(format_args!(r#"<g data-node="{name}"{action}{fade}><title>{name}</title>"#));
            let look = Look::of_card(dialect, node);
            let is_selected = emphasis.is_some_and(|it| it.selected.contains(&(index as u32)));
            let outline =
                [(is_selected, look.tone), (looping_nodes[index], "delete")].into_iter().find(|it| it.0);
            match node.kind {
                NodeKind::Junction => self.rect(node.rect, node.rect.width / 2.0, &self.fill("edge")),
                NodeKind::Gate => self.gate(node, look, if is_selected { 2.5 } else { 1.25 }),
                _ => self.card(node, look, outline.map(|it| it.1), dialect),
            }
            self.out += "</g>\n";
        }
    }

    pub(super) fn arrow(&mut self, points: &[Point], stroke: Stroke) {
        let Arrow { line, head } = Arrow::along(points);
        let dashes = if stroke.is_dashed { r#" stroke-dasharray="5 4""# } else { "" };
        self.path(&line, &(self.paint("", stroke.color, stroke.width) + dashes));
        self.path(&head, &self.fill(stroke.color));
    }

    fn module(&mut self, module: &ModuleBox) {
        let Rect { x, y, width, .. } = module.rect;
        self.rect(module.rect, 13.0, &(self.paint("ink", "line-strong", 1.0) + r#" fill-opacity=".02""#));
        let (label, font) = font(12.0, 500, "ink-soft").fitted(&module.label, width - 24.0);
        self.text((x + 12.0, y + 19.0), &label, font);
        self.out.push('\n');
    }

    fn gate(&mut self, node: &Node, look: Look, line: f32) {
        let Rect { x, y, width, height } = node.rect;
        let (half, flat) = (height / 2.0 - 1.0, width - 32.0);
        let shape =
            format!("M{:.1} {:.1}l15-{half}h{flat}l15 {half}-15 {half}h-{flat}Z", x + 1.0, y + height / 2.0);
        self.path(&shape, &self.paint("raised", look.tone, line));
        self.path(&shape, &self.tint(look.tone));
        let (title, font) = font(12.5, 600, look.tone).fitted(&node.title, width - 50.0);
        let left = x + (width - font.width(&title) - 22.0) / 2.0;
        self.icon(look, (left, y + height / 2.0 - 8.0), 16.0);
        self.text((left + 22.0, y + height / 2.0 + 4.5), &title, font);
    }

    fn card(&mut self, node: &Node, look: Look, outline: Option<&str>, dialect: Dialect) {
        let Rect { x, y, width, height } = node.rect;
        let is_helper =
            matches!(node.kind, NodeKind::Variable | NodeKind::Local | NodeKind::Output | NodeKind::Provider);
        let plain = self.paint("raised", "line-strong", 1.0);
        if matches!(node.kind, NodeKind::Instances | NodeKind::Bundle | NodeKind::FoldedModule) {
            self.rect(rect(x + 13.0, y + 8.0, width - 26.0, height), 7.0, &plain);
            self.rect(rect(x + 6.0, y + 4.0, width - 12.0, height), 7.0, &plain);
        }
        let paint = match (outline, node.kind) {
            (Some(color), _) => self.paint("raised", color, 2.0),
            (_, NodeKind::Missing) => self.paint("ground", "edge", 1.5) + r#" stroke-dasharray="4 3""#,
            (_, NodeKind::RemoteModule) => self.paint("well", "edge", 1.0),
            _ if node.half.is_some() => self.paint("raised", "replace", 1.0) + r#" stroke-opacity=".6""#,
            _ if is_helper => self.paint("ground", "line-strong", 1.0),
            _ => plain,
        };
        self.rect(node.rect, if is_helper { 25.0 } else { 9.0 }, &paint);
        if node.kind == NodeKind::RemoteModule {
            self.rect(rect(x + 2.5, y + 2.5, width - 5.0, height - 5.0), 7.0, &self.paint("", "edge", 1.0));
        }
        self.glyph(
            look,
            rect(x + 11.0, y + height / 2.0 - 14.0, 28.0, 28.0),
            if is_helper { 14.0 } else { 7.0 },
        );
        self.lines(node, look, dialect);
        if node.assumed {
            self.assumed_mark((x + 1.0, y + 1.0));
        }
    }

    fn lines(&mut self, node: &Node, look: Look, dialect: Dialect) {
        let (left, room) = (node.rect.x + 48.0, node.rect.width - 55.0);
        let mut top = node.rect.y + 8.5;
        if node.caption.is_empty() {
            top -= 7.5;
        } else {
            let (caption, font) = font(11.0, 400, "ink-faint").fitted(&node.caption, room);
            self.text((left, top + 11.5), &caption, font);
        }
        let note = shown_note(node).map(|note| (note, font(11.0, 500, look.tone)));
        let note_width = note.map_or(0.0, |(note, font)| 6.0 + font.width(note));
        let (title, font) = font(13.0, 600, "ink").fitted(&node.title, room - note_width);
        self.text_with_note((left, top + 28.5), &title, font, note);

        let mut x = left;
        for tally in &node.tallies {
            let look = Look::of_category(dialect, tally.category);
            let worded = format!("{} {}", tally.count, look.word);
            let has_room = node.tallies.len() == 1 && chip_width(&worded, 11.0) <= room;
            let text = if has_room { worded } else { tally.count.to_string() };
            self.chip((x, top + 37.0), look, &text, 11.0);
            x += chip_width(&text, 11.0) + 2.0;
        }
    }
}
