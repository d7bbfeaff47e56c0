use planscope_differential::{Case, Planner, generate};
use planscope_plan::Plan;
use planscope_terraform::{Flavor, Prior};

const SEEDS: u64 = 120;

pub(crate) struct Sample {
    /// The options with which `./dev differential` writes this case out.
    pub(crate) name: String,
    pub(crate) flavor: Flavor,
    pub(crate) case: Case,
    /// After, planned against Before with the case's flags. It has no errors.
    pub(crate) plan: Plan,
}

pub(crate) fn samples() -> Vec<Sample> {
    let mut samples = Vec::new();
    for (flavor, word, seeds) in
        [(Flavor::OpenTofu, "opentofu", 0..SEEDS), (Flavor::Terraform, "terraform", SEEDS..SEEDS * 3 / 2)]
    {
        let planner = Planner::new(flavor);
        for seed in seeds {
            let case = generate(seed, flavor);
            let plan = planner.plan(&case.after.files(), Prior::Before(&case.before.files()), &case.flags);
            let name = format!("--flavor {word} --seed {seed} --count 1");
            samples.push(Sample { name, flavor, case, plan });
        }
    }
    samples.retain(|sample| !sample.plan.has_errors());
    assert!(samples.len() as u64 > SEEDS, "only {} cases can be planned", samples.len());
    samples
}
