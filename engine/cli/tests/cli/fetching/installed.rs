//! One side has what `init` installed, and the other is fetched.

use serde_json::json;

use super::hosts::World;
use super::registries::call;
use crate::support::assert_text;

fn module(input: &str) -> String {
    format!("resource \"terraform_data\" \"a\" {{ triggers_replace = {input} }}")
}

/// Each module is its key, the name in `acme/NAME/test`, its version and its text.
fn install(world: &World, folder: &str, modules: &[[&str; 4]]) {
    let entry = |[key, name, version, text]: &[&str; 4]| {
        world.project.write(&format!("{folder}/.terraform/modules/{key}/main.tf"), text);
        let source = format!("registry.opentofu.org/acme/{name}/test");
        json!({"Key": key, "Source": source, "Version": version, "Dir": format!(".terraform/modules/{key}")})
    };
    let manifest = json!({"Modules": modules.iter().map(entry).collect::<Vec<_>>()});
    world.project.write(&format!("{folder}/.terraform/modules/modules.json"), manifest.to_string());
}

#[test]
fn before_gets_the_version_that_after_has_installed_if_it_allows_that() {
    let world = World::new("");
    world.publish("net", "v1.0.0", &module("\"old\""));
    world.publish("net", "v1.1.0", &module("\"new\""));
    let _registry = world.public_registry(&["1.0.0", "1.1.0"]);
    install(&world, "root", &[["m", "net", "1.0.0", &module("\"old\"")]]);
    let plan = |before: &str, after: &str| {
        world.project.write("old/main.tf", before);
        world.project.write("root/main.tf", after);
        world.run("plan root --before=old --fetch").to_string()
    };
    assert_text(&plan(&call("~> 1.0"), &call("~> 1.0")), &["No changes"], &[]);
    assert_text(&plan(&call("~> 1.0"), &call("1.0.0")), &["No changes"], &["goes from"]);
    assert_text(&plan(&call(">= 1.1"), &call("1.0.0")), &[r#""new" -> "old""#], &[]);
    assert_text(&plan(&call("1.0.0"), &call("1.1.0")), &[r#""old" -> "new""#], &["Outdated"]);

    let renamed = call("~> 1.0") + "moved {\n  from = module.first\n  to = module.m\n}";
    let run = plan(&call("~> 1.0").replace("\"m\"", "\"first\""), &renamed);
    assert_text(&run, &["has moved to"], &["replaced"]);
}

#[test]
fn a_new_version_gets_what_it_calls_afresh() {
    let (world, outer) = (World::new(&call("1.1.0")), call("~> 1.0").replace("net", "key"));
    for (tag, input) in [("v1.0.0", "\"old\""), ("v1.1.0", "\"new\"")] {
        world.publish("net", tag, &outer);
        world.publish("key", tag, &module(input));
    }
    let _registry = world.public_registry(&["1.0.0", "1.1.0"]);
    world.project.write("old/main.tf", call("1.0.0"));
    for folder in ["old", "root"] {
        install(
            &world,
            folder,
            &[["m", "net", "1.0.0", &outer], ["m.m", "key", "1.0.0", &module("\"old\"")]],
        );
    }
    assert_text(&world.run("plan root --before=old --fetch").stdout, &[r#""old" -> "new""#], &[]);
}

#[test]
fn a_file_that_only_the_installed_side_could_read_is_no_edit() {
    let (world, text) = (World::new(&call("1.0.0")), module(r#"file("${path.root}/conf.json")"#));
    world.publish("net", "v1.0.0", &text);
    let _registry = world.public_registry(&["1.0.0"]);
    install(&world, "root", &[["m", "net", "1.0.0", &text]]);
    world.project.write("old/main.tf", call("1.0.0"));
    for (content, expected) in [("1", "No changes"), ("2", "whose contents differ")] {
        world.project.write("root/conf.json", "1");
        world.project.write("old/conf.json", content);
        for line in ["plan root --before=old --fetch", "plan old --before=root --fetch"] {
            assert_text(&world.run(line).stdout, &[expected], &["will be updated"]);
        }
    }
}
