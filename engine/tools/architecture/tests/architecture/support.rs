use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value as Json;

pub(crate) struct Crate {
    /// From the top of the repository, such as `engine/syntax`.
    pub(crate) folder: String,
    /// The folder names of the workspace's crates that it depends on, outside its tests.
    pub(crate) uses: BTreeSet<String>,
}

pub(crate) fn repository() -> PathBuf {
    std::env::current_dir().unwrap().ancestors().nth(3).unwrap().to_owned()
}

pub(crate) fn crates() -> Vec<Crate> {
    let arguments = ["metadata", "--no-deps", "--offline", "--format-version=1"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    let metadata: Json = serde_json::from_slice(&output.stdout).unwrap();
    let read = |package: &Json| {
        let folder = Path::new(package["manifest_path"].as_str().unwrap()).parent().unwrap();
        let dependencies = package["dependencies"].as_array().unwrap().iter();
        let paths = dependencies.filter(|it| it["kind"] != "dev").filter_map(|it| it["path"].as_str());
        Crate {
            folder: folder.strip_prefix(repository()).unwrap().to_str().unwrap().replace('\\', "/"),
            uses: paths.map(|path| Path::new(path).file_name().unwrap().to_str().unwrap().into()).collect(),
        }
    };
    metadata["packages"].as_array().unwrap().iter().map(read).collect()
}
