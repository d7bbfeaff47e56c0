//! `planscope measure`

use crate::args::MeasureArgs;
use crate::configuration::Configuration;
use crate::failure::Failure;
use crate::output::Outcome;
use crate::providers::OwnProviders;

pub(super) fn measure(args: &MeasureArgs) -> Result<Outcome, Failure> {
    let mut configuration = Configuration::open(&args.inputs, None)?;
    // The plan only has to name the types, so its errors do not matter, unless they hide some.
    configuration.options.assume_missing = true;
    configuration.remakes_packs = false;
    let run = configuration.plan()?;
    if run.planned.has_syntax_errors() || run.planned.providers().is_empty() && run.planned.has_errors() {
        run.print_problems();
        return Ok(Outcome::Errors);
    }
    OwnProviders::of(&args.inputs.dir).measure(&run.planned)
}
