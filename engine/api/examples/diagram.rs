//! Prints the unfolded picture of creating a configuration, as the layout's `against_dot` example reads it.
//!
//! Run it in the configuration's folder, with its files as arguments.

use std::error::Error;

use planscope_api::Engine;
use planscope_protocol::{File, NodeKind, Query, Rect, Reply, Request, ViewState, Workspace};

fn main() -> Result<(), Box<dyn Error>> {
    let read = |path: String| std::fs::read_to_string(&path).map(|text| File::new(path, text));
    let after = std::env::args().skip(1).map(read).collect::<Result<_, _>>()?;
    let request = Request {
        view: ViewState { unfolded: true, ..ViewState::default() },
        ..Request::new(Workspace { after, ..Workspace::default() }, Query::View)
    };
    let Reply::View(view) = Engine::default().answer(&request).reply else {
        return Err("The configuration needs a provider pack.".into());
    };
    let graph = view.graph;
    let box_around = |inner: Rect, among: usize| {
        let holds = |outer: Rect| {
            (outer.x..outer.x + outer.width).contains(&inner.x)
                && (outer.y..outer.y + outer.height).contains(&inner.y)
        };
        graph.modules[..among].iter().rposition(|module| holds(module.rect)).map_or(0, |index| index + 1)
    };
    for (index, module) in graph.modules.iter().enumerate() {
        println!("box {}", box_around(module.rect, index));
    }
    for node in &graph.nodes {
        let ((width, height), around) =
            (planscope_look::card_size(node), box_around(node.rect, graph.modules.len()));
        println!(
            "{} {around} {width} {height}",
            if node.kind == NodeKind::Junction { "junction" } else { "node" }
        );
    }
    for edge in &graph.edges {
        println!("edge {} {}", edge.from, edge.to);
    }
    Ok(())
}
