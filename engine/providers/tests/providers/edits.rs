//! Edits whose outcome depends on the values or on other fields. `packgen edits` records the real providers'
//! answers.

use planscope_providers::TypeKind;
use serde_json::Value as Json;

use crate::Instance;

#[test]
fn an_edit_does_what_the_real_provider_does_or_is_in_doubt() {
    let (mut wrong, mut in_doubt) = (Vec::new(), Vec::new());
    for line in include_str!("edits.jsonl").lines() {
        let case: Json = serde_json::from_str(line).unwrap();
        let name = case["type"].as_str().unwrap();
        for edit in case["edits"].as_array().unwrap() {
            for (major, real) in edit[2].as_object().unwrap() {
                let (real, instance) =
                    (real.as_str().unwrap(), Instance::of_major(TypeKind::Resource, name, Some(major)));
                let ours = instance.edit(&case["base"], edit[0].clone(), edit[1].clone());
                match ours.strip_prefix("may replace for ") {
                    Some(path) => in_doubt.push(format!("{name} {major} {path}, really {real}")),
                    None if ours.split(' ').next() == Some(real) => {}
                    None => {
                        wrong.push(format!("{name} {major} {} to {} is {real}, not {ours}", edit[0], edit[1]))
                    }
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    insta::assert_snapshot!(in_doubt.join("\n"));
}
