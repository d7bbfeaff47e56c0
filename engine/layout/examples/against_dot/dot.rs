//! Gives `dot` the same nodes, sizes, boxes and edges, with its default settings.

use std::error::Error;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

use planscope_layout::{Diagram, Point};

use crate::crossings::Curve;

const POINTS_PER_INCH: f64 = 72.0;

/// Runs `dot`, and returns the seconds that it took and the edges that it drew.
pub(crate) fn draw(diagram: &Diagram) -> Result<(f64, Vec<Curve>), Box<dyn Error>> {
    let edges: Vec<String> = diagram.edges.iter().map(|(from, to)| format!("{from} -> {to}\n")).collect();
    let source = format!(
        "digraph {{\nnode [shape=box fixedsize=true label=\"\"]\n{}{}}}\n",
        contents(diagram, None),
        edges.concat()
    );
    let start = Instant::now();
    let mut dot = Command::new("dot").arg("-Tplain").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    dot.stdin.take().ok_or("dot takes no input")?.write_all(source.as_bytes())?;
    let output = dot.wait_with_output()?;
    let seconds = start.elapsed().as_secs_f64();
    let text = String::from_utf8(output.stdout)?.replace("\\\n", "");
    let curves: Vec<Curve> = text.lines().filter_map(curve).collect();
    if curves.len() != edges.len() {
        return Err(format!("dot drew {} of {} edges.", curves.len(), edges.len()).into());
    }
    Ok((seconds, curves))
}

fn contents(diagram: &Diagram, around: Option<usize>) -> String {
    let nodes =
        diagram.nodes.iter().enumerate().filter(|(_, node)| node.cluster == around).map(|(index, node)| {
            let (width, height) = (node.size.width / POINTS_PER_INCH, node.size.height / POINTS_PER_INCH);
            format!("{index} [width={width} height={height}]\n")
        });
    let clusters = diagram.clusters.iter().enumerate().filter(|(_, cluster)| cluster.parent == around);
    let boxes = clusters
        .map(|(index, _)| format!("subgraph cluster{index} {{\n{}}}\n", contents(diagram, Some(index))));
    nodes.chain(boxes).collect()
}

/// Parses a line of the form `edge TAIL HEAD N X1 Y1 … XN YN STYLE COLOR`.
fn curve(line: &str) -> Option<Curve> {
    let numbers: Vec<f64> =
        line.strip_prefix("edge ")?.split(' ').map_while(|word| word.parse().ok()).collect();
    let [from, to, _, points @ ..] = numbers.as_slice() else { return None };
    let point = |pair: &[f64]| Point { x: pair[0] * POINTS_PER_INCH, y: pair[1] * POINTS_PER_INCH };
    Some(((*from as usize, *to as usize), points.chunks_exact(2).map(point).collect()))
}
