use std::num::NonZeroUsize;

use fastrand::Rng;
use planscope_graph::{Progress, Stage};
use planscope_plan::NodeKind;

use crate::samples::{Sample, samples};

#[test]
fn every_schedule_runs_each_node_once_within_its_slots_and_respects_every_edge() {
    let mut random = Rng::with_seed(0);
    for Sample { name, plan, .. } in &samples() {
        let graph = &plan.apply_graph;
        for slots in [1, 2, 10] {
            let mut durations = vec![0; graph.node_bound()];
            for (id, _) in graph.nodes().filter(|(_, node)| matches!(node.kind, NodeKind::Operation { .. })) {
                durations[id.index()] = random.u32(1..5);
            }
            let mut stages = vec![None; graph.node_bound()];
            let mut running = 0;
            for Progress { node, stage, .. } in
                graph.schedule(NonZeroUsize::new(slots).unwrap(), |node| durations[node.index()])
            {
                let previous = stages[node.index()].replace(stage);
                let slot = usize::from(durations[node.index()] > 0);
                if stage == Stage::Started {
                    assert_eq!(previous, None, "{name}");
                    assert!(
                        graph.waits_for(node).all(|edge| stages[edge.to.index()] == Some(Stage::Finished)),
                        "{name}"
                    );
                    running += slot;
                } else {
                    assert_eq!(previous, Some(Stage::Started), "{name}");
                    running -= slot;
                }
                assert!(running <= slots, "{name}");
            }
            assert!(graph.nodes().all(|(node, _)| stages[node.index()] == Some(Stage::Finished)), "{name}");
        }
    }
}
