//! No output and no link holds a planted secret, whatever the mode, the target and the typo.

mod generate;
mod keys;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use fastrand::Rng;
use planscope_protocol::link::Link;
use serde_json::{Value as Json, json};

use self::generate::{MARKER, configuration, mistype};
use crate::support::{Project, link_in};

const BASE: &str = "--base=https://example.com/";
const OPTIONS: [&str; 6] = [
    "",
    "",
    " --destroy",
    " --refresh-only",
    " --target=terraform_data.open",
    " --exclude=terraform_data.open",
];

/// `PLANSCOPE_SEEDS` asks for a longer run.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("PLANSCOPE_SEEDS").ok().and_then(|count| count.parse().ok()).unwrap_or(12)
}

/// Looks in links and in Base64 too, and in any case of letters.
fn holds_marker(text: &str) -> bool {
    let link = |rest: &str| {
        let payload = rest.split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c)).next().unwrap();
        Link::from_fragment(&format!("v1.{payload}")).unwrap().to_json()
    };
    let runs =
        text.split(|c: char| !c.is_ascii_alphanumeric() && !"+/".contains(c)).filter(|run| run.len() >= 12);
    let decoded = runs.filter_map(|run| String::from_utf8(STANDARD_NO_PAD.decode(run).ok()?).ok());
    text.to_lowercase().contains(&MARKER.to_lowercase())
        || text.split("#v1.").skip(1).map(link).chain(decoded).any(|inner| holds_marker(&inner))
}

/// What the command printed on standard error.
#[track_caller]
fn assert_no_leak(project: &Project, seed: u64, line: &str) -> String {
    let run = project.run(line);
    let said = run.to_string();
    assert!(run.code <= 1 && !said.is_empty(), "seed {seed}, {line}: exit {}", run.code);
    if holds_marker(&said) {
        let places: Vec<&str> = said.lines().filter(|line| holds_marker(line)).collect();
        // Printed first, since reading the link may panic too.
        println!("seed {seed}, {line}:\n{}", places.join("\n"));
        panic!("A secret leaks. {:#?}", said.contains("#v1.").then(|| link_in(&said).workspace));
    }
    run.stderr
}

/// Runs `command` for each output that is meant to be masked, and gives what `link` said.
#[track_caller]
fn assert_no_output_leaks(project: &Project, seed: u64, command: &str, inputs: &str) -> String {
    for format in ["text", "jsonl", "markdown", "html", "svg"] {
        assert_no_leak(project, seed, &format!("{command} {inputs} --format={format} {BASE}"));
    }
    assert_no_leak(project, seed, &format!("link {inputs} {BASE}"))
}

/// The old configuration in `old/`, and the new one in `new/`. Gives the flags of each.
fn project(seed: u64, new_version: &str) -> (Project, [String; 2]) {
    let project = Project::new("");
    let flags = [("old", "a"), ("new", new_version)].map(|(folder, version)| {
        let generated = configuration(seed, version);
        generated.files.iter().for_each(|(path, text)| project.write(&format!("{folder}/{path}"), text));
        generated.flags
    });
    (project, flags)
}

#[test]
fn from_a_configuration_in_any_mode() {
    for seed in seeds() {
        let (project, [old, new]) = project(seed, "b");
        let before = format!(" --before=old{}", old.replace("-var=", "--before-var="));
        let inputs = format!(
            "new{new}{}{}",
            ["", &before][seed as usize % 2],
            Rng::with_seed(seed).choice(OPTIONS).unwrap()
        );
        let said = assert_no_output_leaks(&project, seed, "plan", &inputs);
        assert!(!said.contains("another plan") && !said.contains("error:"), "seed {seed}, {inputs}: {said}");
        assert!(
            holds_marker(&project.run(&format!("link {inputs} --include-secrets")).stdout),
            "seed {seed}"
        );
        let plan = project.json(&format!("plan new{new}{before}"));
        for change in plan["resource_changes"].as_array().into_iter().flatten() {
            let address = change["address"].as_str().unwrap();
            assert_no_leak(&project, seed, &format!("why {address} new{new}{before}"));
        }
    }
}

#[test]
fn from_a_configuration_with_a_typo() {
    for seed in seeds() {
        let (project, [_, flags]) = project(seed, "a");
        let mut files = configuration(seed, "a").files;
        mistype(&mut files, &mut Rng::with_seed(seed));
        files.iter().for_each(|(path, text)| project.write(&format!("new/{path}"), text));
        assert_no_output_leaks(&project, seed, "plan", &format!("new{flags}"));
    }
}

/// What applying a plan would leave. Before 1.8, a state marks only what the configuration made sensitive.
fn state_of(plan: &Json) -> Json {
    let resource = |change: &Json| {
        let mut attributes = change["change"]["after"].clone();
        attributes["id"] = "1".into();
        let mut marks = Vec::new();
        if change["type"] == "terraform_data" {
            for (name, value) in
                attributes.as_object_mut().unwrap().iter_mut().filter(|it| it.0 != "id" && !it.1.is_null())
            {
                let map = json!(["object", {"passwords": ["object", {"reader": "string"}]}]);
                *value = json!({"value": value.clone(), "type": if value.is_string() { json!("string") } else { map }});
                marks.extend(
                    (change["change"]["after_sensitive"][name] == true)
                        .then(|| json!([{"type": "get_attr", "value": name}])),
                );
            }
        }
        json!({
            "module": change["module_address"].as_str().unwrap_or_default(),
            "mode": "managed", "type": change["type"], "name": change["name"],
            "provider": format!("provider[{}]", change["provider_name"]),
            "instances": [{"index_key": change["index"], "attributes": attributes, "sensitive_attributes": marks}],
        })
    };
    let resources: Vec<Json> = plan["resource_changes"].as_array().unwrap().iter().map(resource).collect();
    json!({"version": 4, "lineage": "l", "serial": 1, "terraform_version": "1.5.7", "resources": resources})
}

#[test]
fn from_a_state_or_a_saved_plan() {
    for seed in seeds() {
        let (project, [old, new]) = project(seed, ["a", "b"][seed as usize % 2]);
        let plan = project.json(&format!("plan old{old}"));
        project.write("plan.json", plan.to_string());
        project.write("state.json", format!("{:#}", state_of(&plan)));
        let inputs = format!("new{new} --state=state.json{}", Rng::with_seed(seed).choice(OPTIONS).unwrap());
        let said = assert_no_output_leaks(&project, seed, "plan", &inputs);
        assert!(!said.contains("another plan"), "seed {seed}, {inputs}: {said}");
        assert_no_output_leaks(&project, seed, "show", ["state.json", "plan.json"][seed as usize / 2 % 2]);
    }
}
