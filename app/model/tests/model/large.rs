use std::cell::Cell;
use std::ops::ControlFlow;

use planscope_page_model::client::{Incoming, WorkerEvent};
use planscope_page_model::files::splice;
use planscope_page_model::{IndexedScene, Minimap, Size, Viewport, VisibleArea, VisibleSet};
use planscope_protocol::{Answer, Edge, Graph, Node, Point, Rect, Reply, View, encode_in_pieces};

const SIZE: Size = Size { width: 800.0, height: 600.0 };

/// 40 columns of 40 cards, each with an arrow to the one below.
fn grid() -> Graph {
    let corner = |index: u32| Point { x: (index % 40 * 200) as f32, y: (index / 40 * 100) as f32 };
    let node = |index| {
        let Point { x, y } = corner(index);
        Node { id: format!("n{index}"), rect: Rect { x, y, width: 150.0, height: 50.0 }, ..Node::default() }
    };
    let edge = |from| {
        let points = [from, from, from + 40, from + 40].map(corner).into();
        Edge { from, to: from + 40, points, ..Edge::default() }
    };
    let (nodes, edges) = ((0..1600).map(node).collect(), (0..1560).map(edge).collect());
    Graph { width: 8000.0, height: 4000.0, nodes, edges, ..Graph::default() }
}

fn settled(scene: &IndexedScene, viewport: Viewport) -> VisibleSet {
    let mut visible = VisibleSet::default();
    loop {
        let next = VisibleSet::new(scene, VisibleArea::around(viewport, SIZE), None, &visible);
        assert!(next.cards.len() <= visible.cards.len() + 12);
        if !next.is_growing {
            return next;
        }
        visible = next;
    }
}

#[test]
fn all_that_is_on_screen_gets_an_element_a_few_at_a_time_and_little_else() {
    let (scene, viewport) = (IndexedScene::new(grid()), Viewport { x: -3000.0, y: -1500.0, scale: 0.8 });
    let visible = settled(&scene, viewport);
    let on_screen: Vec<_> = scene.graph.nodes.iter().filter(|node| viewport.shows(node.rect, SIZE)).collect();
    assert!(on_screen.len() > 20 && on_screen.iter().all(|node| visible.cards.contains(&node.id)));
    assert!(visible.cards.len() < 100 && visible.sketched_cards.is_empty());
    assert!(!visible.arrows.is_empty() && visible.arrows.iter().all(|key| scene.edge(key).is_some()));
}

#[test]
fn from_afar_all_is_sketched() {
    let scene = IndexedScene::new(grid());
    let visible = settled(&scene, Viewport::fitting(&scene.graph, SIZE));
    assert_eq!((visible.cards.len(), visible.arrows.len(), visible.sketched_cards.len()), (0, 0, 1600));
    assert!(visible.lines.is_empty(), "there are too many lines to tell apart");
    assert!(!settled(&scene, Viewport { scale: 0.4, ..Viewport::default() }).lines.is_empty());
}

#[test]
fn of_too_many_edges_those_of_the_cards_in_view_are_sketched_whole() {
    let mut graph = grid();
    // Two straight pieces each.
    let edge = |from, to, x: f32| {
        let points = [0.0, 0.0, 50.0, 50.0, 50.0, 90.0, 90.0].map(|y| Point { x, y }).into();
        Edge { from, to, points, ..Edge::default() }
    };
    graph.edges = (0..800).map(|index| edge(1599, 1500 - index, index as f32)).collect();
    graph.edges.push(edge(0, 1599, 801.0));
    let lines = settled(&IndexedScene::new(graph), Viewport::default()).lines;
    assert!(lines.contains("M801 0 801 50M801 50 801 90"));
    let pieces = |x| lines.matches(&format!("M{x} ")).count();
    assert!((0..800).all(|x| pieces(x) != 1) && (0..800).any(|x| pieces(x) == 0));
}

#[test]
fn a_point_of_the_minimap_leads_to_the_place_that_it_shows() {
    let graph = Graph { width: 200.0, height: 90_000.0, ..Graph::default() };
    let (map, place) = (Minimap::of(&graph), Rect { x: 100.0, y: 45_000.0, width: 50.0, height: 50.0 });
    let spot = map.place(place, 2.0);
    let back = map.to_graph(Point { x: spot.x, y: spot.y });
    assert!(map.size.width > 30.0 && (back.x - place.x).abs() < 1.0 && (back.y - place.y).abs() < 1.0);
}

/// The event that a message gives, and in how many tasks, by a clock that gains 4 ms whenever it is read.
fn read(bytes: Vec<u8>) -> (WorkerEvent, usize) {
    let now = Cell::new(0.0);
    let (mut message, mut tasks) = (Incoming::new(bytes), 1);
    loop {
        match message.advance(|| now.replace(now.get() + 4.0)) {
            ControlFlow::Break(event) => return (event, tasks),
            ControlFlow::Continue(rest) => (message, tasks) = (rest, tasks + 1),
        }
    }
}

fn message(graph: Graph) -> Vec<u8> {
    encode_in_pieces(Answer { id: 3, reply: Reply::View(Box::new(View { graph, ..View::default() })) })
}

#[test]
fn a_long_answer_is_read_whole_over_several_tasks() {
    let (event, tasks) = read(message(grid()));
    assert!(matches!(event, WorkerEvent::Answered(Answer { id: 3, .. }, scene) if scene.graph == grid()));
    // Six pieces follow the first, then one task indexes the graph and another hands it over.
    assert_eq!(tasks, 8);
}

#[test]
fn a_short_answer_is_read_at_once() {
    assert!(matches!(read(message(Graph::default())), (WorkerEvent::Answered(..), 1)));
}

#[test]
fn an_unreadable_message_counts_as_a_crash() {
    let whole = message(grid());
    for length in [0, whole.len() - 1] {
        assert!(matches!(read(whole[..length].to_vec()).0, WorkerEvent::Died));
    }
}

#[test]
fn an_edit_is_placed_as_the_editor_counts() {
    let mut text = "a🚀\r\nöb".to_owned();
    splice(&mut text, 4..5, "o");
    splice(&mut text, 1..3, "");
    splice(&mut text, 4..4, "!");
    assert_eq!(text, "a\nob!");
}

#[test]
fn the_new_cards_of_an_edit_follow_those_that_stay() {
    let visible = |ids: &[&str], last: &VisibleSet| {
        let nodes = ids.iter().map(|&id| Node { id: id.into(), ..Node::default() }).collect();
        VisibleSet::new(
            &IndexedScene::new(Graph { nodes, ..Graph::default() }),
            VisibleArea::default(),
            None,
            last,
        )
    };
    let first = visible(&["m", "n", "o"], &VisibleSet::default());
    assert_eq!(visible(&["a", "b", "o", "m"], &first).cards, ["m", "o", "a", "b"]);
}
