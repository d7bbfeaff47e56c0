//! Renders the cards as a flowchart. Mermaid does its own layout.

use std::collections::BTreeSet;
use std::fmt::Write;

use planscope_look::Look;
use planscope_protocol::{Direction, EdgeKind, Graph, Node, NodeKind, Point, Rect};

use super::palette::Palette;
use super::words::{one_line, shortened};
use super::{Report, is_destructive};

/// Mermaid's default limits, past which it draws an error instead. Later releases allow more edges.
const MAX_BYTES: usize = 50_000;
const MAX_EDGES: usize = 500;
const MAX_CARDS: usize = 300;

/// More cards than this are too small to read at the width of a pull request's comment.
const MAX_LEGIBLE_CARDS: usize = 60;

/// Each tone's fill. The colours are fixed, so that a card reads the same in a light and a dark theme.
const FILLS: [(&str, &str); 9] = [
    ("create", "#e3eee7"),
    ("update", "#fdf3db"),
    ("replace", "#eee8fa"),
    ("delete", "#f8e5e6"),
    ("read", "#e3ecf9"),
    ("check", "#e1eeef"),
    ("state", "#e9ebf1"),
    ("invoke", "#f6e5ef"),
    ("none", "#f0f1f4"),
];

/// A diagram, and a sentence on what it leaves out.
pub(super) struct Chart {
    pub(super) text: String,
    pub(super) omission: Option<String>,
}

pub fn mermaid(report: &Report) -> String {
    let notes = report.footnotes();
    fitted(report, MAX_CARDS, MAX_BYTES, Some(&notes)).text
}

/// Whether the whole graph is readable in a pull request's comment.
pub(crate) fn is_legible(graph: &Graph) -> bool {
    graph.nodes.len() <= MAX_LEGIBLE_CARDS && graph.edges.len() < MAX_EDGES
}

/// The chart for a Markdown report. It has no notes, since the report prints those itself.
pub(super) fn for_comment(report: &Report, max_bytes: usize) -> Chart {
    fitted(report, MAX_LEGIBLE_CARDS, max_bytes.min(MAX_BYTES), None)
}

/// The largest chart within the limits: the whole diagram, or else only the destructive changes, or else as many
/// cards as fit.
fn fitted(report: &Report, max_cards: usize, max_bytes: usize, notes: Option<&[String]>) -> Chart {
    let whole = &report.diagram.graph;
    let attempt = |graph: &Graph, count: usize, omission: Option<String>| {
        let kept = most_important(graph, count);
        let notes: Option<Vec<&String>> = notes.map(|notes| omission.iter().chain(notes).collect());
        let (text, edges) = flowchart(report, graph, &kept, &notes.unwrap_or_default());
        (count == 0 || (count <= max_cards && edges < MAX_EDGES && text.len() <= max_bytes))
            .then_some(Chart { text, omission })
    };
    let entire = |graph: &Graph, omission| {
        (graph.nodes.len() <= max_cards).then(|| attempt(graph, graph.nodes.len(), omission))?
    };
    let total = whole.nodes.len();
    let narrower = report.destructive_diagram.as_ref();
    let only_destructive =
        format!("The whole diagram has {total} cards, so this has only the destructive changes.");
    if let Some(chart) = entire(whole, None).or_else(|| entire(narrower?, Some(only_destructive))) {
        return chart;
    }
    let graph = narrower.unwrap_or(whole);
    let mut count = max_cards.min(graph.nodes.len());
    loop {
        let omission = format!(
            "The whole diagram has {total} cards. This has {count}, the most drastic and earliest, and no arrow that leads through the others."
        );
        match attempt(graph, count, Some(omission)) {
            Some(chart) => return chart,
            None => count = count * 3 / 4,
        }
    }
}

/// The indices of the `count` most important cards: those on a cycle, then the destructive ones, then the earliest.
fn most_important(graph: &Graph, count: usize) -> BTreeSet<usize> {
    let looping: BTreeSet<u32> =
        graph.cycle.iter().filter_map(|&it| Some(graph.edges.get(it as usize)?.from)).collect();
    let mut order: Vec<usize> = (0..graph.nodes.len()).collect();
    order.sort_by_cached_key(|&index| {
        let node = &graph.nodes[index];
        let time = if graph.direction == Direction::Down { node.rect.y } else { node.rect.x };
        (!looping.contains(&(index as u32)), !node.action.is_some_and(is_destructive), time as u32)
    });
    order.into_iter().take(count).collect()
}

/// The flowchart of the `kept` cards, and its number of edges.
fn flowchart(report: &Report, graph: &Graph, kept: &BTreeSet<usize>, notes: &[&String]) -> (String, usize) {
    let mut text = format!("flowchart {}\n", if graph.direction == Direction::Down { "TD" } else { "LR" });
    let mut tones = BTreeSet::new();

    // Boxes nest, so with the cards sorted by the boxes around them each box opens once.
    let mut cards: Vec<(Vec<usize>, usize)> = kept.iter().map(|&it| (boxes_around(graph, it), it)).collect();
    cards.sort();
    let mut open: &[usize] = &[];
    for (boxes, index) in &cards {
        let shared = open.iter().zip(boxes).take_while(|(one, other)| one == other).count();
        text += &"  end\n".repeat(open.len() - shared);
        for &number in &boxes[shared..] {
            let _ = writeln!(text, "  subgraph m{number}[\"{}\"]", literal(&graph.modules[number].label, 80));
        }
        open = boxes;
        let node = &graph.nodes[*index];
        let tone = Look::of_card(report.view.dialect, node).tone;
        tones.insert(tone);
        let _ = writeln!(text, "  n{index}{}:::{tone}", card(report, node));
    }
    text += &"  end\n".repeat(open.len());

    let cycle: BTreeSet<u32> = graph.cycle.iter().copied().collect();
    let is_kept = |node: u32| kept.contains(&(node as usize));
    let mut edges = 0;
    for (index, edge) in (0..).zip(&graph.edges).filter(|(_, edge)| is_kept(edge.from) && is_kept(edge.to)) {
        let arrow = match edge.kind {
            _ if cycle.contains(&index) => "==>|cycle|",
            EdgeKind::Destroy | EdgeKind::Replacement => "-.->",
            EdgeKind::Dependency | EdgeKind::Check => "-->",
        };
        let _ = writeln!(text, "  n{} {arrow} n{}", edge.from, edge.to);
        edges += 1;
    }

    if !notes.is_empty() {
        let lines: Vec<String> = notes.iter().map(|note| literal(note, 400)).collect();
        let _ = writeln!(text, "  notes[\"{}\"]\n  style notes fill:none,stroke:none", lines.join("<br>"));
    } else if kept.is_empty() {
        text += "  notes[\"There is nothing to draw.\"]\n";
    }
    for (tone, fill) in FILLS.iter().filter(|(tone, _)| tones.contains(tone)) {
        let (line, ink) = (Palette::Light.color(tone), Palette::Light.color("ink"));
        let _ = writeln!(text, "  classDef {tone} fill:{fill},stroke:{line},color:{ink}");
    }
    for number in cards.iter().flat_map(|(boxes, _)| boxes).collect::<BTreeSet<_>>() {
        let _ = writeln!(text, "  style m{number} fill:none,stroke:{}", Palette::Light.color("edge"));
    }
    (text, edges)
}

/// The indices of the module boxes around a card, from the outside in.
fn boxes_around(graph: &Graph, node: usize) -> Vec<usize> {
    let Point { x, y } = graph.nodes[node].rect.centre();
    let holds = |it: Rect| (it.x..it.x + it.width).contains(&x) && (it.y..it.y + it.height).contains(&y);
    (0..graph.modules.len()).filter(|&number| holds(graph.modules[number].rect)).collect()
}

fn card(report: &Report, node: &Node) -> String {
    let (open, close) = match node.kind {
        NodeKind::Junction => return "((\" \"))".to_owned(),
        NodeKind::Gate => return format!("{{{{\"{}\"}}}}", literal(&node.title, 80)),
        NodeKind::Instances | NodeKind::Bundle | NodeKind::FoldedModule | NodeKind::RemoteModule => {
            ("[[", "]]")
        }
        NodeKind::Variable | NodeKind::Local | NodeKind::Output | NodeKind::Provider => ("([", "])"),
        _ => ("(", ")"),
    };
    let look = Look::of_card(report.view.dialect, node);
    let mut outcome: Vec<String> = node.tallies.iter().map(|tally| report.tally_text(tally)).collect();
    if outcome.is_empty() && (node.action.is_some() || matches!(node.kind, NodeKind::Check(_))) {
        outcome.push(signed(look));
    }
    outcome.extend(node.note.clone().filter(|note| !look.word.contains(note.as_str())));
    outcome.extend(node.assumed.then(|| "≈ assumed".to_owned()));
    let lines = [
        literal(&node.caption, 80),
        format!("<b>{}</b>", literal(&node.title, 80)),
        // Mermaid wraps early, and should do so only between phrases.
        literal(&outcome.iter().map(|it| it.replace(' ', "\u{a0}")).collect::<Vec<_>>().join(", "), 200),
    ];
    let lines: Vec<String> = lines.into_iter().filter(|line| !line.is_empty()).collect();
    format!("{open}\"{}\"{close}", lines.join("<br>"))
}

fn signed(look: Look) -> String {
    let sign = match look.icon {
        "create" => "+ ",
        "update" | "may-replace" => "~ ",
        "replace" => "± ",
        "delete" => "− ",
        "read" => "≤ ",
        _ => "",
    };
    format!("{sign}{}", look.word)
}

/// Escapes text so that Mermaid shows it literally. Mermaid finds HTML, Markdown, maths, icons, directives and even
/// `direction TB` inside quotes, so every character that is not plainly harmless becomes an entity code.
fn literal(text: &str, max: usize) -> String {
    let text = one_line(&shortened(text, max));
    let mut safe = String::new();
    for (offset, character) in text.char_indices() {
        let (before, after) = (&text[..offset], &text[offset + character.len_utf8()..]);
        let is_inner = before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        let is_harmless = match character {
            '_' | '-' => is_inner,
            '.' => is_inner && !before.to_ascii_lowercase().ends_with("www"),
            ' ' => !before.is_empty() && !before.ends_with(' ') && !before.ends_with("direction"),
            ',' | '\u{a0}' | '±' | '−' | '≤' | '≈' | '×' | '…' => true,
            _ => character.is_alphanumeric(),
        };
        if is_harmless {
            safe.push(character);
        } else {
            let _ = write!(safe, "#{};", u32::from(character));
        }
        // Mermaid 11 looks for maths, icons and line breaks even after decoding. A word joiner has no width.
        if matches!(
            (character, after.chars().next()),
            ('$', Some('$')) | (':', Some('f')) | ('\\', Some('n'))
        ) {
            safe += "#8288;";
        }
    }
    safe
}
