//! The registry protocol, the CLI configuration and tokens.

use serde_json::json;

use super::hosts::{Server, World, modules_of, ok, saying, status, versions, with_header};
use super::sources::tar;
use crate::support::{Project, assert_text};

pub(super) fn call(version: &str) -> String {
    format!("module \"m\" {{\n  source  = \"acme/net/test\"\n  version = \"{version}\"\n}}\n")
}

#[test]
fn the_newest_version_that_fits_is_chosen_and_a_pre_release_only_by_name() {
    const ALL: [&str; 5] = ["1.2.0", "1.10.0", "2.0.0", "1.9.0", "3.0.0-rc1"];
    let world = World::new("");
    ALL.iter().for_each(|version| drop(world.publish("net", &format!("v{version}"), &saying(version))));
    let _registry = world.public_registry(&ALL);
    for (constraint, version) in [
        ("~> 1.2", "1.10.0"),
        (">= 1, < 1.10", "1.9.0"),
        ("1.2", "1.2.0"),
        (">= 1", "2.0.0"),
        ("3.0.0-rc1", "3.0.0-rc1"),
    ] {
        world.project.write("root/main.tf", call(constraint));
        assert_eq!(world.modules("plan root --fetch")[0]["version"], version, "{constraint}");
    }
    assert_eq!(world.open("acme/net/test"), "2.0.0");
    world.project.write("root/main.tf", call("~> 4.0"));
    assert_text(
        &world.run("plan root --fetch").stderr,
        &["warning: Module not fetched", "main.tf:1", "No version fits"],
        &[],
    );
}

#[test]
fn each_answer_of_a_registry_gives_the_module_or_a_cause() {
    let world = World::new("");
    let _registry =
        world.registry(&["registry.opentofu.org"], |path| match path.split('/').collect::<Vec<_>>()[..] {
            ["m.tar"] => ok(tar(&[("wrapper/sub/main.tf", &saying("sub"))])),
            [_, "absent", ..] => status(404),
            [_, "locked", ..] => status(401),
            [_, "busy", ..] => status(429),
            [_, "broken", ..] => status(503),
            [_, "blank", ..] => ok(""),
            [_, "none", ..] => ok(r#"{"modules": []}"#),
            [.., "versions"] => versions(&["1.0.0"]),
            [_, "body", ..] => ok(json!({"location": "../../../../m.tar//*"}).to_string()),
            [_, "local", ..] => with_header(204, "X-Terraform-Get", "git::file:///etc"),
            _ => status(204),
        });
    let cases = [
        ("body/test//sub", "sub"),
        ("absent/test", "has no such module (HTTP 404). Check its name."),
        ("locked/test", "refused access (HTTP 401). If it is private, set TF_TOKEN_registry_opentofu_org"),
        ("busy/test", "(HTTP 429). Try again later."),
        ("broken/test", "(HTTP 503). Try again later."),
        ("blank/test", "did not answer as a module registry does"),
        ("none/test", "lists no version"),
        ("nowhere/test", "does not say where this version is"),
        ("local/test", "planscope fetches only from"),
    ];
    cases
        .iter()
        .for_each(|(name, expected)| assert_text(&world.open(&format!("acme/{name}")), &[expected], &[]));
}

#[test]
fn a_token_goes_to_its_own_registry_and_nowhere_else() {
    let world = World::new(
        "module \"m\" { source = \"my-registry.test/acme/net/test\" }\nmodule \"n\" { source = \"other.test/acme/x/test\" }",
    );
    let storage =
        Server::start(|path| if path.ends_with("versions") { versions(&["1.0.0"]) } else { status(403) });
    let elsewhere = storage.host.clone();
    let registry = world.registry(&["my-registry.test", "other.test"], move |path| match path {
        "acme/net/test/versions" => with_header(302, "Location", format!("http://{elsewhere}/versions")),
        "acme/net/test/1.0.0/download" => {
            with_header(204, "X-Terraform-Get", format!("http://{elsewhere}/SIGNED/m.zip?s=SIGNED"))
        }
        _ => status(404),
    });
    let blocks = std::fs::read_to_string(world.project.path("cli.tfrc")).unwrap();
    world.project.write(
        "cli.tfrc",
        format!("\u{feff}{blocks}credentials \"My-Registry.test\" {{ token = \"FROMFILE\" }}\n")
            .replace('\n', "\r\n"),
    );
    for (setting, token) in [("", "FROMFILE"), ("TF_TOKEN_my__registry_test=FROMENV ", "FROMENV")] {
        let run = world.run(&format!("{setting}plan root --fetch"));
        assert_text(&run.to_string(), &["refused access (HTTP 403)"], &["FROM", "SIGNED"]);
        let requests = registry.take_requests();
        assert_eq!(requests.len(), 3);
        requests.iter().for_each(|it| {
            assert_eq!(it.contains(&format!("Bearer {token}")), it.contains("acme/net"), "{it}")
        });
        assert_text(&storage.take_requests().concat(), &["/versions", "m.zip"], &["FROM"]);
    }
}

#[test]
fn a_cli_configuration_is_read_as_laxly_as_the_real_tools_do() {
    let server = Server::start(|_| status(404));
    let (world, service) = (World::new(""), format!(r#""modules.v1" = "http://{}/v1/""#, server.host));
    let others = "# \"a\nprovider_installation {\n  direct { exclude = [\"a/*\", \"b\",] } /* } */\n}\ndisable_checkpoint = true";
    for text in [
        format!(
            "host \"r.test\" {{\n  services {{\n    {service}\n  }}\n}}\ncredentials \"r.test\" {{\n  token = \"T\",\n}}"
        ),
        format!(
            "credentials = {{ \"R.test\" = {{ \"token\" = \"T\" }} }}\r\nhost r.test {{ services = {{ {service}, }} }}"
        ),
    ] {
        world.project.write("cli.tfrc", format!("\u{feff}{others}\n{text}"));
        world.open("r.test/acme/net/test");
        assert_text(&server.take_requests().concat(), &["/v1/acme/net/test/versions", "Bearer T"], &[]);
    }
}

#[test]
fn a_cli_configuration_that_does_not_parse_is_named() {
    let world = World::new("");
    world.project.write("cli.tfrc", "disable_checkpoint = true\nhost \"registry.test\" {\n  services = {{\n");
    assert_text(&world.open("registry.test/acme/net/test"), &["cli.tfrc:3 cannot be read"], &[]);
}

// Other systems do not take their trusted certificates from `SSL_CERT_FILE`.
#[cfg(target_os = "linux")]
#[test]
fn a_registry_is_discovered_over_https_with_the_token_of_login() {
    let server = Server::listen(true, |path| match path {
        "/.well-known/terraform.json" => ok(r#"{"modules.v1": "/api/modules"}"#),
        "/api/modules/acme/net/test/versions" => versions(&["1.0.0"]),
        "/api/modules/acme/net/test/1.0.0/download" => with_header(204, "X-Terraform-Get", "/m.tar"),
        "/m.tar" => ok(tar(&[("main.tf", &saying("top"))])),
        _ => status(404),
    });
    let world = World::new(&format!("module \"m\" {{ source = \"{}/acme/net/test\" }}", server.host));
    world.project.write(
        "home/.terraform.d/credentials.tfrc.json",
        json!({"credentials": {&server.host: {"token": "SECRET"}}}).to_string(),
    );
    let plan = |trusted: &str| {
        world.project.write("trusted.pem", trusted);
        let mut command = world.project.command("plan root --fetch --format=json");
        command
            .env("HOME", world.project.path("home"))
            .env("SSL_CERT_FILE", world.project.path("trusted.pem"));
        modules_of(&Project::finish(&mut command)).remove(0)
    };
    assert_text(
        plan(&Server::start(|_| status(404)).certificate)["cause"].as_str().unwrap(),
        &["certificate"],
        &[],
    );
    assert_eq!(plan(&server.certificate)["version"], "1.0.0");
    let has_token: Vec<bool> = server.take_requests().iter().map(|it| it.contains("Bearer SECRET")).collect();
    assert_eq!(has_token, [true, true, true, false]);
}
