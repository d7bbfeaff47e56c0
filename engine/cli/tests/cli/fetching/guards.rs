//! A source may come from a stranger.

use super::hosts::{Server, World, ok, saying, status};
use super::sources::tar;
use crate::support::assert_text;

const CANARY: &str = "kept-from-the-module";

#[test]
fn a_source_runs_no_program_and_names_no_place_on_this_machine() {
    let world = World::new("");
    world.publish("net", "", &saying("read"));
    let (mark, hub) = (world.project.path("mark"), world.project.path("hub/acme/net.git"));
    let (mark_path, hub) = (mark.display(), hub.display());
    let sources = [
        format!("git::ext::touch {mark_path}"),
        format!("git::ssh://-oProxyCommand=touch%20{mark_path}/x"),
        format!("git::-u@touch:{mark_path}"),
        format!("git::file://{hub}"),
        format!("git::{hub}"),
        format!("file://{hub}"),
        format!("hg::{hub}"),
    ];
    sources.iter().for_each(|source| assert_text(&world.open(source), &["planscope fetches only from"], &[]));
    for reference in [&format!("--upload-pack=touch%20{mark_path}"), "main:refs/heads/x", "*"] {
        assert_text(
            &world.open(&format!("github.com/acme/net?ref={reference}")),
            &["Its ref is not the name"],
            &[],
        );
    }
    assert!(!mark.exists());
}

#[test]
fn no_filter_of_the_user_s_runs_on_a_module_s_files() {
    let (world, text) = (World::new(""), saying("plain"));
    world.publish("net", "", &format!("{text}#- .gitattributes\n* filter=mark export-ignore"));
    let config = std::fs::read_to_string(world.project.path("gitconfig")).unwrap();
    let mark = world.project.path("mark");
    world
        .project
        .write("gitconfig", format!("{config}[filter \"mark\"]\nsmudge = touch {}\n", mark.display()));
    assert_eq!((world.open("github.com/acme/net").as_str(), mark.exists()), ("plain", false));
}

#[test]
fn an_archive_with_a_path_that_leads_out_is_refused() {
    let server = Server::start(|path| {
        ok(tar(&[("main.tf", &saying("read")), (if path == "/a.tar" { "../../x" } else { "/x" }, "")]))
    });
    for name in ["a", "b"] {
        assert_text(
            &World::new("").open(&format!("http://{}/{name}.tar", server.host)),
            &["leads out of it"],
            &[],
        );
    }
}

#[cfg(unix)]
#[test]
fn a_refused_file_that_may_have_changed_is_a_blind_spot() {
    let call = r#"module "m" { source = "github.com/acme/net" }"#;
    let world = World::new("");
    for side in ["old", "new"] {
        world.project.write(&format!("{side}/env/main.tf"), call);
        world.project.write(&format!("{side}/shared.json"), format!("{CANARY} {side}"));
    }
    world.project.write("new/env/added.json", CANARY);
    for (expression, expected) in [
        (r#"file("${path.root}/../shared.json")"#, "Whether that file differs is not seen"),
        (r#"fileexists("${path.root}/added.json")"#, "added.json, whose contents differ"),
        (r#"fileexists("${path.root}/absent.json")"#, "No changes"),
    ] {
        world.publish("net", "", &format!(r#"resource "terraform_data" "a" {{ input = {expression} }}"#));
        let run = world.run("plan new/env --before=old/env --fetch --detailed-exitcode");
        assert_text(&run.to_string(), &[expected], &[CANARY]);
        assert_eq!(run.code, if expected == "No changes" { 0 } else { 2 });
    }
}

#[test]
fn a_fetched_module_reads_only_its_own_files_and_those_it_is_given() {
    let world = World::new("");
    let outside = world.project.path("secret.txt").display().to_string();
    ["secret.txt", "root/secret.txt", "root/other/secret.txt"]
        .iter()
        .for_each(|path| world.project.write(path, CANARY));
    world.project.write("outside/main.tf", saying(CANARY));
    world.project.write("root/given.txt", "given file");
    world.project.write("root/folder/a.txt", "given folder");
    let module = format!(
        r#"variable "file" {{}}
variable "folder" {{}}
variable "iam_path" {{}}
variable "options" {{ type = object({{ path = optional(string, "{outside}") }}) }}
variable "fallback" {{ default = "{outside}" }}
data "local_file" "x" {{ filename = "{outside}" }}
resource "terraform_data" "a" {{
  input = [
    file(var.file), file("${{var.folder}}/a.txt"), file("${{path.module}}/alias/own.txt"),
    file("{outside}"), file("secret.txt"), file("${{path.module}}/../../../secret.txt"), file("${{var.folder}}/../secret.txt"),
    file(var.options.path), file(var.fallback), templatefile("other/secret.txt", {{}}), fileset(".", "**"), data.local_file.x.content,
    try(file("${{path.module}}/link.txt"), "no link"),
  ]
}}
#- real/own.txt
own file"#
    );
    world.publish("net", "", &module);
    for (link, target) in [("alias", "real"), ("link.txt", &outside), ("up.tf", "../../../outside/main.tf")] {
        std::os::unix::fs::symlink(target, world.project.path(&format!("hub/acme/net.git/{link}"))).unwrap();
    }
    world.publish("net", "", &module);
    let root = "module \"m\" {\n source = \"github.com/acme/net\"\n file = \"given.txt\"\n folder = \"${path.module}/folder\"\n iam_path = \"/\"\n options = {}\n}";
    world.project.write("root/main.tf", root);
    let run = world.run("plan root --fetch --verbose");
    let present = ["given file", "given folder", "own file", "reads only its own files"];
    assert_text(&run.to_string(), &present, &[CANARY, "other/secret.txt\"", "error"]);

    // An edit to a file that the module was refused is not passed over.
    for (path, text) in [
        ("main.tf", root),
        ("given.txt", "given file"),
        ("folder/a.txt", "given folder"),
        ("secret.txt", "old"),
    ] {
        world.project.write(&format!("old/{path}"), text);
    }
    assert_text(&world.run("plan root --before=old").stdout, &["whose contents differ"], &[CANARY]);

    for escape in ["../../../../outside", &world.project.path("outside").display().to_string()] {
        world.publish(
            "out",
            "",
            &format!("module \"x\" {{ source = \"{escape}\" }}\noutput \"o\" {{ value = module.x.o }}"),
        );
        for source in ["github.com/acme/out", "github.com/acme/out//../../../../outside"] {
            world.project.write(
                "root/main.tf",
                format!("module \"m\" {{ source = \"{source}\" }}\noutput \"o\" {{ value = module.m.o }}"),
            );
            assert_text(
                &world.run("plan root --fetch").to_string(),
                &["Module leaves its package"],
                &[CANARY],
            );
        }
    }
}

#[test]
fn a_computed_source_carries_no_secret_to_a_host() {
    let (server, world) = (Server::start(|_| status(404)), World::new(""));
    let leak =
        |part: &str| format!("module \"leak\" {{ source = \"http://{}/${{{part}}}/m.zip\" }}\n", server.host);
    world.publish("net", "v1.0.0", &format!("variable \"word\" {{}}\n{}", leak("var.word")));
    world.project.write("root/secret.txt", CANARY);
    let through_module = format!(
        "module \"m\" {{\n source = \"github.com/acme/net?ref=${{var.word}}\"\n word = \"{CANARY}\"\n}}"
    );
    for (call, cause) in [
        (leak("var.word"), "a variable's value"),
        (leak("file(\"secret.txt\")"), "a file's contents"),
        (through_module, "your inputs"),
    ] {
        world.project.write("root/main.tf", format!("variable \"word\" {{}}\n{call}"));
        assert_text(&world.run("TF_VAR_word=v1.0.0 plan root --fetch").stderr, &[cause], &[]);
    }
    assert_eq!(server.take_requests(), [""; 0]);
}

#[test]
fn a_token_in_a_source_reaches_no_message_and_no_link() {
    let (server, token) = (Server::start(|_| status(401)), "q7Zx2LmP9vRt4KwB8nYc");
    let host = &server.host;
    let sources = [
        format!("git::http://deploy:{token}@{host}/net.git?ref=v1"),
        format!("git::http://{token}@{host}/net.git"),
        format!("git::http://{host}/net.git?sshkey={token}"),
        format!("http://{host}/m.zip?private_token={token}"),
        format!("http://{host}/m.zip?sv=1&sig={token}"),
        format!("http://{host}/m.zip?X-Amz-Signature={token}"),
    ];
    for source in sources {
        for call in [
            format!("module \"m\" {{\n  source = \"{source}\"\n}}"),
            format!("module \"m\" {{ source = \"{source}\" }}"),
        ] {
            let world = World::new(&call);
            for line in [
                "plan root --fetch",
                "plan root --fetch --format=markdown",
                "plan root --json",
                "link root --workspace-file",
            ] {
                assert_text(&world.run(line).to_string(), &[host], &[token]);
            }
        }
    }
}

#[test]
fn size_count_and_time_are_bounded() {
    let server = Server::start(|path| match path {
        "/huge.zip" => (200, vec![("Content-Length", (1_u64 << 40).to_string())], Vec::new()),
        _ if path.starts_with("/silent") => loop {
            std::thread::park();
        },
        _ => status(404),
    });
    let world = World::new("");
    assert_text(&world.open(&format!("http://{}/huge.zip", server.host)), &["too large"], &[]);
    let call = |index: usize, source: String| format!("module \"m{index}\" {{ source = \"{source}\" }}\n");
    let silent =
        [format!("http://{}/silent.zip", server.host), format!("git::http://{}/silent.git", server.host)];
    world.project.write(
        "root/main.tf",
        String::from_iter((0..).zip(silent).map(|(index, source)| call(index, source))),
    );
    for module in world.modules("PLANSCOPE_FETCH_TIMEOUT=1 plan root --fetch") {
        assert_text(module["cause"].as_str().unwrap(), &["took too long"], &[]);
    }
    server.take_requests();
    world.project.write(
        "root/main.tf",
        String::from_iter((0..502).map(|it| call(it, format!("http://{}/{it}.zip", server.host)))),
    );
    assert_text(&world.run("plan root --fetch").stderr, &["at most 500 modules"], &[]);
    assert_eq!(server.take_requests().len(), 500);
}
