//! A target panics if its input shows a fault.

use planscope_fuzz::{Effort, Target, dictionary, mutate, seeds};

/// Keeps the fuzz targets working between runs of the fuzzer.
#[test]
fn every_target_takes_some_seeds_and_their_mutations() {
    for target in Target::ALL {
        let seeds = seeds(target).unwrap();
        assert!(seeds.len() > 20 && !dictionary(target).unwrap().is_empty(), "{}", target.name());
        for (number, seed) in (0..).zip(seeds.iter().step_by(seeds.len() / 6)) {
            for input in [Some(seed.clone()), mutate(seed, number)].into_iter().flatten() {
                target.run(input.as_bytes(), Effort::Sample);
            }
        }
    }
}
