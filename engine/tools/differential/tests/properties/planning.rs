use fastrand::Rng;
use planscope_differential::{Configuration, Facts, Flags, Planner, SourceFile};
use planscope_plan::{Action, ChangeReason};
use planscope_terraform::Prior;

use crate::samples::{Sample, samples};

#[test]
fn planning_after_a_simulated_apply_changes_nothing() {
    for Sample { name, flavor, case, .. } in &samples() {
        let files = case.before.files();
        let plan = Planner::new(*flavor).plan(&files, Prior::Before(&files), &Flags::default());
        assert!(!plan.has_errors(), "{name}: {:?}", plan.diagnostics);
        // A check's data source is read in every apply, and what waits for its module waits for that read.
        for change in plan.changes.iter().filter(|change| change.reason != Some(ChangeReason::CheckNested)) {
            assert_eq!(change.action, Action::NoOp, "{name}: {}", change.address);
        }
        for output in &plan.outputs {
            assert_eq!(output.action, Action::NoOp, "{name}: output {}", output.name);
        }
    }
}

#[test]
fn the_order_of_files_and_blocks_does_not_matter() {
    let mut random = Rng::with_seed(0);
    for Sample { name, flavor, case, .. } in samples().iter().step_by(2) {
        let planner = Planner::new(*flavor);
        let facts = |before: &Configuration, after: &Configuration| {
            Facts::new(&planner.answer(&after.files(), Prior::Before(&before.files()), &case.flags).unwrap())
        };
        let scattered = facts(&scatter(&case.before, &mut random), &scatter(&case.after, &mut random));
        assert_eq!(scattered, facts(&case.before, &case.after), "{name}");
    }
}

/// The same blocks, shuffled and spread over several files in each module.
fn scatter(configuration: &Configuration, random: &mut Rng) -> Configuration {
    let mut files = Vec::new();
    for file in &configuration.0 {
        let mut blocks = file.blocks.clone();
        random.shuffle(&mut blocks);
        for (number, blocks) in blocks.chunks(random.usize(1..=4)).enumerate() {
            let (folder, name) = (file.folder.clone(), format!("{number}.tf"));
            files.push(SourceFile { folder, name, blocks: blocks.to_vec() });
        }
    }
    Configuration(files)
}
