//! Lays one diagram out here and with Graphviz's `dot`, and prints each one's time and crossings as JSON.
//!
//! The diagram comes on standard input, as lines of `box BOX`, `node BOX WIDTH HEIGHT`, `junction BOX WIDTH
//! HEIGHT` and `edge FROM TO`. `BOX` is the box around it, counted from 1, or 0. With `--alone`, `dot` is
//! not run.

mod crossings;
mod dot;

use std::error::Error;
use std::time::Instant;

use planscope_layout::{Cluster, Diagram, Node, Size, draw};

fn main() -> Result<(), Box<dyn Error>> {
    let diagram = read(&std::io::read_to_string(std::io::stdin())?)?;
    let time = || {
        let start = Instant::now();
        std::hint::black_box(draw(&diagram));
        start.elapsed().as_secs_f64()
    };
    let mut times: Vec<f64> = (0..5).map(|_| time()).collect();
    times.sort_by(f64::total_cmp);
    print!(r#"{{"nodes":{},"edges":{},"seconds":{}"#, diagram.nodes.len(), diagram.edges.len(), times[2]);
    if !std::env::args().any(|argument| argument == "--alone") {
        let routes = draw(&diagram).edges.into_iter().map(|route| route.points);
        let curves: Vec<_> = diagram.edges.iter().copied().zip(routes).collect();
        let (seconds, peer) = dot::draw(&diagram)?;
        let (ours, theirs) = (crossings::count(&curves), crossings::count(&peer));
        print!(r#","crossings":{ours},"dotSeconds":{seconds},"dotCrossings":{theirs}"#);
    }
    println!("}}");
    Ok(())
}

fn read(text: &str) -> Result<Diagram, Box<dyn Error>> {
    let mut diagram = Diagram::default();
    for line in text.lines() {
        let (kind, numbers) = line.split_once(' ').unwrap_or_default();
        let numbers: Vec<usize> = numbers.split(' ').map(str::parse).collect::<Result<_, _>>()?;
        match (kind, numbers.as_slice()) {
            ("box", &[around]) => {
                let label = Size { width: 200.0, height: 28.0 };
                diagram.clusters.push(Cluster { parent: around.checked_sub(1), label });
            }
            ("node" | "junction", &[around, width, height]) => diagram.nodes.push(Node {
                size: Size { width: width as f64, height: height as f64 },
                cluster: around.checked_sub(1),
                is_junction: kind == "junction",
                previous_rank: None,
            }),
            ("edge", &[from, to]) => diagram.edges.push((from, to)),
            _ => return Err(format!("Cannot read the line: {line}").into()),
        }
    }
    Ok(diagram)
}
