//! How the graph shapes that are common in plans are drawn.

use planscope_layout::{Drawing, draw};

use crate::generate::diagram;

fn x(drawing: &Drawing, node: usize) -> f64 {
    drawing.nodes[node].rect.centre().x
}

#[test]
fn a_chain_of_ten_thousand_is_one_straight_line() {
    let drawing = draw(&diagram(10_000, (1..10_000).map(|node| (node - 1, node))));
    assert_eq!(drawing.bands.len(), 10_000);
    assert!((0..10_000).all(|node| x(&drawing, node) == x(&drawing, 0)));
}

#[test]
fn a_parent_is_centred_over_children_that_keep_their_order() {
    let drawing = draw(&diagram(4, [(0, 1), (0, 2), (0, 3)]));
    assert!(x(&drawing, 1) < x(&drawing, 2) && x(&drawing, 2) < x(&drawing, 3));
    assert!((x(&drawing, 0) - x(&drawing, 2)).abs() < 0.01);
}

#[test]
fn a_wide_wave_wraps_inside_its_band() {
    let drawing = draw(&diagram(41, (1..41).map(|node| (0, node))));
    assert_eq!(drawing.bands.len(), 2);
    assert!(drawing.size.width < 1400.0, "{:?}", drawing.size);
}

#[test]
fn crossed_pairs_are_untangled() {
    let drawing = draw(&diagram(6, [(0, 5), (0, 4), (1, 3), (2, 5)]));
    assert_eq!(x(&drawing, 0) < x(&drawing, 2), x(&drawing, 4) < x(&drawing, 5));
    assert_eq!(x(&drawing, 0) < x(&drawing, 1), x(&drawing, 4) < x(&drawing, 3));
}

#[test]
fn nodes_keep_the_order_of_the_previous_drawing() {
    let mut diagram = diagram(5, [(0, 1), (0, 2), (0, 3), (0, 4)]);
    for (node, rank) in [(1, 30.0), (2, 10.0), (3, 20.0)] {
        diagram.nodes[node].previous_rank = Some(rank);
    }
    let drawing = draw(&diagram);
    assert!(x(&drawing, 2) < x(&drawing, 3) && x(&drawing, 3) < x(&drawing, 1));
}

#[test]
fn a_near_pair_ends_up_on_the_same_side() {
    let mut diagram = diagram(5, [(0, 2), (1, 2), (2, 3), (2, 4)]);
    diagram.near.push((0, 4));
    let drawing = draw(&diagram);
    assert_eq!(x(&drawing, 0) < x(&drawing, 1), x(&drawing, 4) < x(&drawing, 3));
}

#[test]
fn quadratically_many_passings_still_give_every_edge_a_route() {
    let chain = (1..1000).map(|node| (node - 1, node));
    let drawing = draw(&diagram(2000, chain.chain((0..1000).map(|node| (1000 + node, node)))));
    assert!(drawing.edges.iter().all(|route| route.points.len() >= 4));
    assert!(drawing.edges.iter().flat_map(|route| &route.points).all(|point| point.x < drawing.size.width));
}
