//! Properties that hold for every drawing.

use planscope_layout::{Diagram, Drawing, Point, Rect, Route, draw};

use crate::generate;

const SLACK: f64 = 0.01;

fn for_many(check: impl Fn(&Diagram, &Drawing, u64)) {
    for seed in 0..300 {
        let diagram = generate::random(seed);
        check(&diagram, &draw(&diagram), seed);
    }
}

fn overlap(a: &Rect, b: &Rect) -> bool {
    a.x + SLACK < b.right() && b.x + SLACK < a.right() && a.y + SLACK < b.bottom() && b.y + SLACK < a.bottom()
}

fn holds(outer: &Rect, inner: &Rect) -> bool {
    outer.x <= inner.x + SLACK
        && outer.y <= inner.y + SLACK
        && inner.right() <= outer.right() + SLACK
        && inner.bottom() <= outer.bottom() + SLACK
}

fn dot(point: Point) -> Rect {
    Rect { x: point.x, y: point.y, width: 0.0, height: 0.0 }
}

fn is_within(diagram: &Diagram, innermost: Option<usize>, cluster: usize) -> bool {
    std::iter::successors(innermost, |&inner| diagram.clusters[inner].parent).any(|around| around == cluster)
}

fn samples(route: &Route) -> impl Iterator<Item = Point> {
    route.points.windows(4).step_by(3).flat_map(|curve| {
        (0..=12).map(move |step| {
            let (t, u) = (f64::from(step) / 12.0, f64::from(12 - step) / 12.0);
            let terms = || [u * u * u, 3.0 * u * u * t, 3.0 * u * t * t, t * t * t].into_iter().zip(curve);
            Point { x: terms().map(|(w, p)| w * p.x).sum(), y: terms().map(|(w, p)| w * p.y).sum() }
        })
    })
}

#[test]
fn nodes_lie_in_their_band_and_do_not_overlap() {
    for_many(|_, drawing, seed| {
        for (index, node) in drawing.nodes.iter().enumerate() {
            assert!(holds(&drawing.bands[node.wave], &node.rect), "seed {seed}");
            assert!(
                !drawing.nodes[..index].iter().any(|other| overlap(&node.rect, &other.rect)),
                "seed {seed}"
            );
        }
    });
}

#[test]
fn a_box_holds_exactly_its_members_and_leaves_room_for_its_label() {
    for_many(|diagram, drawing, seed| {
        let boxes =
            || drawing.clusters.iter().enumerate().filter_map(|(index, rect)| Some((index, (*rect)?)));
        for (cluster, rect) in boxes() {
            let label = diagram.clusters[cluster].label;
            let label = Rect { width: label.width, height: label.height, ..rect };
            assert!(holds(&rect, &label), "seed {seed}");
            let nodes =
                diagram.nodes.iter().zip(&drawing.nodes).map(|(node, placed)| (node.cluster, placed.rect));
            let others = boxes().filter(|&(other, _)| !is_within(diagram, Some(cluster), other));
            for (around, inner) in nodes.chain(others.map(|(other, rect)| (Some(other), rect))) {
                let member = is_within(diagram, around, cluster);
                assert!(if member { holds(&rect, &inner) } else { !overlap(&rect, &inner) }, "seed {seed}");
                assert!(!overlap(&label, &inner), "seed {seed}");
            }
        }
    });
}

#[test]
fn edges_join_their_ends_and_go_round_every_node() {
    for_many(|diagram, drawing, seed| {
        let whole = Rect { x: 0.0, y: 0.0, width: drawing.size.width, height: drawing.size.height };
        for (&(from, to), route) in diagram.edges.iter().zip(&drawing.edges) {
            assert_eq!(route.points.len() % 3, 1, "seed {seed}");
            assert!(holds(&drawing.nodes[from].rect, &dot(route.points[0])), "seed {seed}");
            assert!(holds(&drawing.nodes[to].rect, &dot(*route.points.last().unwrap())), "seed {seed}");
            for point in samples(route).map(dot) {
                assert!(holds(&whole, &point), "seed {seed}");
                assert!(!drawing.nodes.iter().any(|node| overlap(&node.rect, &point)), "seed {seed}");
            }
        }
    });
}

#[test]
fn a_node_is_in_the_earliest_wave_that_its_predecessors_allow() {
    for_many(|diagram, drawing, seed| {
        let mut earliest = vec![0; diagram.nodes.len()];
        for (&(from, to), route) in diagram.edges.iter().zip(&drawing.edges) {
            assert!(!route.backward || seed.is_multiple_of(3), "seed {seed} has no cycle");
            if !route.backward {
                let step = usize::from(!diagram.nodes[to].is_junction);
                earliest[to] = earliest[to].max(drawing.nodes[from].wave + step);
            }
        }
        assert_eq!(drawing.nodes.iter().map(|node| node.wave).collect::<Vec<_>>(), earliest, "seed {seed}");
    });
}
