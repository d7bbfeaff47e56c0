//! Edits whose outcome depends on the values or on other fields. `packgen edits` records the real providers'
//! answers.

use serde_json::Value as Json;

use crate::Instance;

#[test]
fn an_edit_does_what_the_real_provider_does_or_is_in_doubt() {
    let (mut wrong, mut in_doubt) = (Vec::new(), Vec::new());
    for line in include_str!("edits.jsonl").lines() {
        let case: Json = serde_json::from_str(line).unwrap();
        let name = case["type"].as_str().unwrap();
        for edit in case["edits"].as_array().unwrap() {
            let real = edit[2].as_str().unwrap();
            let ours = Instance::resource(name).edit(&case["base"], edit[0].clone(), edit[1].clone());
            match ours.strip_prefix("may replace for ") {
                Some(path) => in_doubt.push(format!("{name} {path}, really {real}")),
                None if ours.split(' ').next() == Some(real) => {}
                None => wrong.push(format!("{name} {edit}: {ours}")),
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    insta::assert_snapshot!(in_doubt.join("\n"));
}
