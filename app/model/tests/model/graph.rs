use planscope_page_model::{ArrowKey, IndexedScene, Size, Viewport};
use planscope_protocol::{Edge, Graph, Node, Point, Rect};

/// `a` goes before `b` and `c`, and `b` before `d`.
fn fork() -> IndexedScene {
    let node = |id: &str, x, y| Node {
        id: id.into(),
        rect: Rect { x, y, width: 100.0, height: 50.0 },
        ..Node::default()
    };
    let edge = |from, to| Edge { from, to, ..Edge::default() };
    IndexedScene::new(Graph {
        width: 900.0,
        height: 250.0,
        nodes: vec![
            node("a", 700.0, 0.0),
            node("b", 0.0, 100.0),
            node("c", 800.0, 100.0),
            node("d", 0.0, 200.0),
        ],
        edges: vec![edge(0, 1), edge(0, 2), edge(1, 3)],
        ..Graph::default()
    })
}

#[test]
fn a_chain_leaves_out_siblings() {
    let scene = fork();
    let chain = scene.chain("b").unwrap();
    assert_eq!([0, 1, 2, 3].map(|node| chain.has_node(node)), [true, true, false, true]);
    assert_eq!([0, 1, 2].map(|edge| chain.has_edge(&scene.graph.edges[edge])), [true, false, true]);
}

#[test]
fn arrow_keys_follow_edges_and_waves() {
    let scene = fork();
    let step = |from, step| scene.walk(from, step).map(|node| node.id.as_str());
    assert_eq!(step(None, ArrowKey::Down), Some("a"));
    assert_eq!(step(Some("a"), ArrowKey::Down), Some("c"));
    assert_eq!(step(Some("c"), ArrowKey::Left), Some("b"));
    assert_eq!(step(Some("d"), ArrowKey::Up), Some("b"));
    assert_eq!(step(Some("c"), ArrowKey::Down), None);
}

#[test]
fn a_large_graph_opens_readable_and_on_its_first_node() {
    let (graph, phone) = (fork().graph, Size { width: 360.0, height: 600.0 });
    let opening = Viewport::opening(&graph, phone);
    assert!(opening.scale > 0.75 && opening.shows(graph.nodes[0].rect, phone));
    assert!(graph.nodes.iter().all(|node| Viewport::fitting(&graph, phone).shows(node.rect, phone)));
}

#[test]
fn zooming_keeps_the_point_under_the_pointer() {
    let (viewport, point) = (Viewport { x: 10.0, y: 20.0, scale: 0.5 }, Point { x: 100.0, y: 60.0 });
    let anchor = viewport.to_screen(point);
    assert_eq!(viewport.zoomed(2.0, anchor).to_screen(point), anchor);
}
