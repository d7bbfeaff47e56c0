//! What the cache saves, and that it survives other runs.

use std::fs;
use std::process::Stdio;
use std::sync::{Barrier, mpsc};

use super::hosts::{Server, World, ok, saying};
use super::registries::call;
use super::sources::tar;
use crate::support::assert_text;

#[test]
fn without_the_flag_nothing_is_asked_and_the_cache_is_used() {
    let world = World::new(&call("~> 1.0"));
    world.publish("net", "v1.0.0", &saying("first"));
    let registry = world.public_registry(&["1.0.0"]);
    for line in ["plan root", "PLANSCOPE_FETCH=0 plan root"] {
        assert_text(&world.run(line).stderr, &["To see inside acme/net/test, add --fetch"], &[]);
    }
    assert!(registry.take_requests().is_empty() && !world.project.path("cache").exists());
    world.modules("plan root --fetch");
    registry.take_requests();
    assert_eq!(world.modules("plan root")[0]["files"], "fetched");
    assert!(registry.take_requests().is_empty());
}

#[test]
fn a_pinned_version_is_fetched_once_and_a_branch_or_a_range_each_time() {
    let world = World::new("");
    let first = world.publish("net", "v1.0.0", &saying("first"));
    let git = |name: &str, reference: &str| {
        format!("module \"{name}\" {{ source = \"github.com/acme/net?ref={reference}\" }}\n")
    };
    let pinned = call("1.0.0") + &git("tag", "v1.0.0") + &git("commit", &first);
    let moving = call("~> 1.0") + &git("branch", "main");
    let commits = |root: &str| {
        world.project.write("root/main.tf", root);
        Vec::from_iter(
            world.modules("plan root --fetch").iter().map(|it| it["commit"].as_str().unwrap().to_owned()),
        )
    };
    let _registry = world.public_registry(&["1.0.0"]);
    assert_eq!([commits(&pinned), commits(&moving)].concat(), [first.as_str(); 5]);

    let second = world.publish("net", "v1.1.0", &saying("second"));
    let registry = world.public_registry(&["1.0.0", "1.1.0"]);
    assert_eq!(commits(&moving), [second.as_str(); 2]);

    fs::remove_dir_all(world.project.path("hub")).unwrap();
    registry.take_requests();
    assert_eq!(commits(&pinned), [first.as_str(); 3]);
    assert_eq!((world.run("plan root --fetch").stderr, registry.take_requests().len()), (String::new(), 0));
    assert_eq!(commits(&moving), [second.as_str(); 2]);
    assert_text(
        &world.run("plan root --fetch").stderr,
        &["The cached copy of github.com/acme/net is used"],
        &[],
    );
}

#[test]
fn packages_are_fetched_at_once_and_runs_share_the_cache() {
    // No answer comes until both runs have asked for all three.
    let all_asked = Barrier::new(6);
    let server = Server::start(move |_| {
        all_asked.wait();
        ok(tar(&[("main.tf", &saying("same"))]))
    });
    let call = |name| format!("module \"{name}\" {{ source = \"http://{}/{name}.tar\" }}\n", server.host);
    let world = World::new(&["a", "b", "c"].map(call).concat());
    std::thread::scope(|scope| {
        let runs =
            [(); 2].map(|()| scope.spawn(|| world.modules("PLANSCOPE_FETCH_TIMEOUT=30 plan root --fetch")));
        runs.into_iter()
            .flat_map(|run| run.join().unwrap())
            .for_each(|it| assert_eq!(it["files"], "fetched", "{it}"));
    });
}

#[test]
fn a_run_that_is_killed_and_a_damaged_package_do_no_harm() {
    let (asked, has_asked) = mpsc::channel();
    let server = Server::start(move |_| {
        // The first answer never comes.
        if asked.send(()).is_ok() {
            std::thread::park();
        }
        ok(tar(&[("main.tf", &saying("whole"))]))
    });
    let source = format!("http://{}/m-1.0.tar", server.host);
    let world = World::new(&format!("module \"m\" {{ source = \"{source}\" }}"));
    let mut first = world.command("plan root --fetch").stdout(Stdio::null()).spawn().unwrap();
    has_asked.recv().map(|()| drop(has_asked)).unwrap();
    first.kill().and_then(|()| first.wait()).unwrap();
    assert_eq!(world.modules("plan root")[0]["files"], "closed");
    assert_eq!(world.open(&source), "whole");

    for package in fs::read_dir(world.project.path("cache/modules-v1/packages")).unwrap() {
        fs::write(package.unwrap().path(), "cut short").unwrap();
    }
    assert_eq!(world.modules("plan root")[0]["files"], "closed");
    assert_eq!(world.open(&source), "whole");
}
