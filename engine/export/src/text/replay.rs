//! What a real apply did, and when.

use planscope_plan::{Operation, Replay, RunOutcome};

use super::page::{Ink, Page};

pub(super) fn put_replay(page: &mut Page, replay: &Replay) {
    let seconds = |milliseconds: u32| format!("{}.{:03} s", milliseconds / 1000, milliseconds % 1000);
    page.gap().ink(Ink::Bold, &format!("The apply ran for {}:", seconds(replay.duration))).end();
    page.ink(Ink::Faint, &format!("{:>12}{:>12}", "started at", "took")).end();
    for run in &replay.runs {
        let verb = match run.operation {
            Some(Operation::Create) => "create",
            Some(Operation::Update) => "update",
            Some(Operation::Destroy) => "destroy",
            Some(Operation::Read) => "read",
            Some(Operation::Forget) => "forget",
            Some(Operation::Open | Operation::Verify | Operation::Unknown) => "change",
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
        page.put(&format!("{times}  {verb} {}", run.address));
        if !ending.is_empty() {
            page.ink(Ink::Red, ending);
        }
        page.end();
    }
}
