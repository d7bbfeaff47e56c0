//! Each kind of source leads to the right files.

use std::io::{Cursor, Write};

use super::hosts::{Server, World, ok, saying, status, with_header};
use crate::support::{Project, assert_text};

#[test]
fn git_sources_in_every_spelling() {
    let world = World::new("");
    let first =
        world.publish("net", "v1.0.0", &format!("{}#- sub/main.tf\n{}", saying("first"), saying("sub")));
    world.publish("net", "", &saying("second"));
    world.git("net", "branch feature/x");
    world.publish("net", "", &saying("newest"));
    let cases = [
        ("github.com/acme/net", "newest"),
        ("github.com/acme/net?ref=v1.0.0", "first"),
        ("github.com/acme/net/sub", "sub"),
        ("github.com/acme/net.git//sub?ref=main", "sub"),
        ("bitbucket.org/acme/net?ref=feature/x", "second"),
        ("git@github.com:acme/net.git?ref=feature%2Fx", "second"),
        ("git::git@github.com:acme/net.git//sub", "sub"),
        ("git::https://git.test/acme/net.git?depth=1&ref=v1.0.0", "first"),
        (&format!("git::https://git.test/acme/net.git?ref={first}"), "first"),
        (&format!("git::https://git.test/acme/net.git?ref={}", &first[..8]), "first"),
    ];
    cases.iter().for_each(|(source, expected)| assert_eq!(world.open(source), *expected, "{source}"));
    assert_text(&world.open("github.com/acme/net?ref=v9"), &["no such branch, tag or commit"], &[]);
    assert_text(&world.open("github.com/acme/other"), &["does not exist, or it is private"], &[]);
}

#[cfg(unix)]
#[test]
fn ssh_is_the_user_s_own() {
    let world =
        World::new("module \"m\" { source = \"git::ssh://git@ssh.test:2222/acme/net.git?ref=v1.0.0\" }");
    let commit = world.publish("net", "v1.0.0", &saying("first"));
    world
        .project
        .write("ssh", format!("exec git upload-pack {}", world.project.path("hub/acme/net.git").display()));
    let ssh = format!("sh {}", world.project.path("ssh").display());
    let run = Project::finish(
        world.command("GIT_SSH_VARIANT=ssh plan root --fetch --format=json").env("GIT_SSH_COMMAND", ssh),
    );
    assert_eq!(super::hosts::modules_of(&run)[0]["commit"], commit);
}

pub(super) fn tar(files: &[(&str, &str)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (path, text) in files {
        // The builder's own setter refuses the paths that a test of the guards needs.
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
        header.set_size(text.len() as u64);
        header.set_cksum();
        builder.append(&header, text.as_bytes()).unwrap();
    }
    builder.into_inner().unwrap()
}

fn archive(path: &str) -> Option<Vec<u8>> {
    let (top, inner) = (saying("top"), saying("inner"));
    let files = [("./main.tf", top.as_str()), ("net-1.0/main.tf", &inner)];
    let plain = tar(&files);
    fn filled<W: Write>(mut writer: W, bytes: &[u8]) -> W {
        writer.write_all(bytes).map(|()| writer).unwrap()
    }
    Some(match path {
        "/m.tar" => plain,
        "/m.tar.gz" => {
            filled(flate2::write::GzEncoder::new(Vec::new(), Default::default()), &plain).finish().unwrap()
        }
        "/m.tbz2" => {
            filled(bzip2::write::BzEncoder::new(Vec::new(), Default::default()), &plain).finish().unwrap()
        }
        "/m.tar.xz" => filled(lzma_rust2::XzWriter::new(Vec::new(), Default::default()).unwrap(), &plain)
            .finish()
            .unwrap(),
        "/m.zip" | "/download?id=1" => {
            let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
            for (path, text) in files {
                zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
                zip.write_all(text.as_bytes()).unwrap();
            }
            zip.finish().unwrap().into_inner()
        }
        _ => return None,
    })
}

#[test]
fn archives_and_the_pages_that_lead_to_them() {
    let server = Server::start(|path| match path {
        "/moved.zip" => with_header(302, "Location", "/m.zip"),
        "/header?terraform-get=1" => with_header(200, "X-Terraform-Get", "/m.tar.gz//net-1.0"),
        "/meta?terraform-get=1" => ok(r#"<head><meta name="terraform-get" content="./m.zip" /></head>"#),
        "/plain?terraform-get=1" | "/text.zip" => ok("Welcome"),
        "/again?terraform-get=1" => with_header(200, "X-Terraform-Get", "/again"),
        "/loop.zip" => with_header(307, "Location", "/loop.zip"),
        "/empty.tar" => ok(tar(&[])),
        "/private.zip" => status(403),
        "/cut.zip" => (200, vec![("Content-Length", "100".into())], b"PK".to_vec()),
        _ => archive(path).map_or(status(404), ok),
    });
    let world = World::new("");
    let open = |path: &str| world.open(&format!("http://{}/{path}", server.host));
    for path in
        ["m.zip", "m.tar", "m.tar.gz", "m.tbz2", "m.tar.xz", "download?archive=zip&id=1", "moved.zip", "meta"]
    {
        assert_eq!(open(path), "top", "{path}");
    }
    ["m.zip//net-1.0", "m.tar.gz//*", "header"]
        .iter()
        .for_each(|path| assert_eq!(open(path), "inner", "{path}"));
    let failures = [
        ("absent.zip", "does not have it (HTTP 404)"),
        ("private.zip", "refused access (HTTP 403)"),
        ("text.zip", "damaged"),
        ("cut.zip", "broke off"),
        ("empty.tar", "holds no files"),
        ("plain", "leads to no package"),
        ("again", "leads to no package"),
        ("loop.zip", "redirects without end"),
        ("m.tar?checksum=md5:00000000000000000000000000000000", "does not match"),
    ];
    failures.iter().for_each(|(path, cause)| assert_text(&open(path), &[cause], &[]));
}

#[test]
fn a_checksum_pins_an_archive() {
    let (server, world) = (Server::start(|_| ok(archive("/m.tar").unwrap())), World::new(""));
    world.open(&format!("http://{}/m.tar", server.host));
    let digest = world.modules("plan root")[0]["commit"].as_str().unwrap().to_owned();
    let source = format!("http://{}/m.tar?checksum=sha256:{digest}", server.host);
    assert_eq!([world.open(&source), world.open(&source)], ["top", "top"]);
    assert_eq!(server.take_requests().len(), 2);
}

#[test]
fn nested_calls_are_fetched_and_lie_where_init_would_put_them() {
    let world = World::new(
        "module \"outer\" { source = \"github.com/acme/outer//a\" }\noutput \"o\" { value = module.outer.o }",
    );
    world.publish(
        "inner",
        "v1.0.0",
        "output \"o\" { value = \"${path.module} ${file(\"${path.module}/text\")}\" }\n#- text\nread",
    );
    let outer = r#"#- a/main.tf
module "b" { source = "../b" }
output "o" { value = module.b.o }
#- b/main.tf
module "inner" { source = "acme/inner/test" }
output "o" { value = module.inner.o }"#;
    world.publish("outer", "", outer);
    let _registry = world.public_registry(&["1.0.0"]);
    let run = world.run("PLANSCOPE_FETCH=1 plan root");
    assert_text(&run.to_string(), &[".terraform/modules/outer.b.inner read"], &["Not seen", "--fetch"]);
    assert!(!world.project.path("root/.terraform").exists());
}

#[test]
fn a_folder_in_a_submodule_stays_closed_and_any_other_absent_one_is_an_error() {
    let world = World::new("module \"m\" { source = \"github.com/acme/net\" }");
    world.publish("net", "", "module \"vendored\" { source = \"./vendor/x\" }");
    assert_text(&world.run("plan root --fetch").stderr, &["error: Module not found"], &[]);
    world.publish("net", "", "#- .gitmodules\n[submodule \"vendor\"]");
    let run = world.run("plan root --fetch");
    assert_text(&run.to_string(), &["+ module.m.module.vendored"], &["error"]);
}
