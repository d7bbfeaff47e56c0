use planscope_page_model::open::Opened;
use planscope_protocol::{File, Side, Workspace};

#[test]
fn a_plan_among_other_files_takes_the_place_of_the_last_plan() {
    let plan = "Plan: 1 to add, 0 to change, 0 to destroy.\n";
    let after = vec![File::new("plan.txt", plan), File::new("main.tf", "locals {}")];
    let mut workspace = Workspace { after, ..Workspace::default() };
    let files = vec![File::new("0_plan.txt", plan), File::new("1_setup.txt", "Setting up")];
    Opened { files, ..Opened::default() }.place(&mut workspace, Side::After);
    let paths: Vec<_> = workspace.after.iter().map(|file| file.path.as_str()).collect();
    assert_eq!(paths, ["main.tf", "0_plan.txt", "1_setup.txt"]);
}
