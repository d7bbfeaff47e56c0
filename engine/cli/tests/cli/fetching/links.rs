//! What a link holds of each module.

use super::hosts::{World, saying};
use super::registries::call;
use crate::support::{assert_text, link_in, paths};

#[test]
fn a_public_module_is_named_and_a_private_one_goes_only_on_request() {
    let own = "module \"own\" {\n source = \"git::https://git.test/acme/own\"\n word = \"correct-horse-battery\"\n}\n";
    let world =
        World::new(&format!("{}{own}module \"hub\" {{ source = \"github.com/acme/hub\" }}", call("~> 1.0")));
    let public = world.publish("net", "v1.0.0", &saying("public text"));
    let hub = world.publish(
        "hub",
        "",
        &format!("{}module \"x\" {{ source = \"github.com/acme/hidden\" }}", saying("hub text")),
    );
    world.publish("hidden", "", &saying("hidden text"));
    let private = "variable \"word\" { sensitive = true }\nresource \"terraform_data\" \"a\" { input = file(\"${path.module}/t\") }\n#- t\nown text";
    world.publish("own", "", private);
    let _registry = world.public_registry(&["1.0.0"]);

    let run = world.run("link root --fetch");
    let link = link_in(&run.stdout);
    assert_eq!(paths(&link.workspace.after), ["main.tf"]);
    assert_text(&link.to_json(), &[&public, &hub], &["hidden", "correct-horse", "terraform_data"]);
    assert_text(&run.stderr, &["git.test/acme/own may be private", "--include-private-modules"], &[]);
    assert_text(
        &link_in(&world.run("plan root --format=markdown --base=https://page.test/").stdout).to_json(),
        &[&public],
        &["own text"],
    );

    for flag in ["--include-private-modules", "--include-secrets"] {
        let link = link_in(&world.run(&format!("link root {flag}")).stdout);
        assert_text(&link.to_json(), &[&public, "own text", "hub text", "hidden text"], &["public text"]);
        // The reader needs nothing but the link for the private module.
        let reader = World::new("");
        link.workspace
            .after
            .iter()
            .for_each(|file| reader.project.write(&format!("root/{}", file.path), &file.text));
        assert_text(&reader.run("plan root").stdout, &["own text"], &[]);
    }
}

#[test]
fn a_module_that_init_installed_is_named_by_its_commit_too() {
    let (world, commit) = (World::new(&call("~> 1.0")), "0123456789abcdef0123456789abcdef01234567");
    let entry = r#"{"Key": "m", "Source": "registry.opentofu.org/acme/net/test", "Version": "1.0.0", "Dir": ".terraform/modules/m"}"#;
    world.project.write("root/.terraform/modules/modules.json", format!(r#"{{"Modules": [{entry}]}}"#));
    world.project.write("root/.terraform/modules/m/main.tf", saying("public text"));
    world.project.write("root/.terraform/modules/m/.git/HEAD", format!("{commit}\n"));
    let workspace = link_in(&world.run("link root").stdout).workspace;
    assert_eq!(paths(&workspace.after), ["main.tf"]);
    assert_eq!(workspace.settings.modules[0].resolved.on_github(), Some(("acme/terraform-test-net", commit)));
}
