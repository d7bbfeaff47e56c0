//! The examples that ship give the answers that their comments lead a visitor to expect.

use std::fmt::Write;
use std::path::Path;

use planscope_protocol::{Action, Forcing, Tab};
use serde_json::Value;

use crate::lessons::{load_packs, open};

#[test]
fn each_example_plans_as_it_should() {
    let folder = Path::new("../../public/examples");
    let index: Vec<Value> =
        serde_json::from_slice(&std::fs::read(folder.join("index.json")).unwrap()).unwrap();
    let mut text = String::new();
    for entry in &index {
        let name = entry["folder"].as_str().unwrap();
        let mut page = open(&folder.join(name), entry);
        load_packs(&mut page);
        page.state.tab = Tab::Changes;
        let view = page.view();
        writeln!(text, "{name}: {:?}", view.outcome).unwrap();
        for change in view.changes.resources.iter().filter(|change| change.action != Action::NoOp) {
            let forcing = change.diff.iter().filter(|line| line.forcing != Forcing::No);
            let causes: String = forcing.map(|line| format!(", {} {:?}", line.name, line.forcing)).collect();
            writeln!(text, "  {:?} {}{causes}", change.action, change.address).unwrap();
        }
    }
    insta::assert_snapshot!(text);
}
