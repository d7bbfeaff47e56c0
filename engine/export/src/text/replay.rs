//! What a real apply did, and when.

use planscope_plan::{Dialect, Operation, Replay, RunOutcome};

use super::writer::{Style, TextWriter};

pub(super) fn put_replay(out: &mut TextWriter, replay: &Replay) {
    let seconds = |milliseconds: u32| format!("{}.{:03} s", milliseconds / 1000, milliseconds % 1000);
    out.gap().style(Style::Bold, &format!("The apply ran for {}:", seconds(replay.duration))).end();
    out.style(Style::Faint, &format!("{:>12}{:>12}", "started at", "took")).end();
    for run in &replay.runs {
        let verb = match run.operation {
            Some(Operation::Open | Operation::Verify | Operation::Unknown) => "change",
            Some(operation) => operation.verb(Dialect::Terraform).base,
            None => "invoke",
        };
        let ending = match run.ending {
            RunOutcome::Done => "",
            RunOutcome::Tolerated => ": a provisioner failed, and was ignored",
            RunOutcome::Failed => ": failed",
            RunOutcome::Tainted => ": failed, and is tainted",
            RunOutcome::Unseen => ": still running where the log stops",
        };
        let times = format!("{:>12}{:>12}", seconds(run.start), seconds(run.end - run.start));
        out.put(&format!("{times}  {verb} {}", run.address));
        if !ending.is_empty() {
            out.style(Style::Red, ending);
        }
        out.end();
    }
}
