//! Finds the providers that `init` has installed.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Installed {
    /// Such as `registry.opentofu.org/hashicorp/aws`.
    pub source: String,
    pub version: String,
    pub binary: PathBuf,
}

impl Installed {
    /// Those under `DATA_DIR/providers/HOST/NAMESPACE/NAME/VERSION/PLATFORM`, for this machine's platform.
    pub fn in_data_dir(data_dir: &Path) -> Vec<Self> {
        let top = data_dir.join("providers");
        let platform = format!("linux_{}", go_architecture());
        let versions =
            (0..4).fold(vec![top.clone()], |folders, _| folders.iter().flat_map(|it| entries(it)).collect());
        let installed = |folder: PathBuf| {
            let (source, version) = folder.strip_prefix(&top).ok()?.to_str()?.rsplit_once('/')?;
            let start = format!("terraform-provider-{}", source.rsplit('/').next()?);
            let is_binary = |path: &PathBuf| {
                path.is_file()
                    && path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&start))
            };
            let binary = entries(&folder.join(&platform)).into_iter().find(is_binary)?;
            Some(Self {
                source: source.into(),
                version: version.into(),
                binary: std::path::absolute(binary).ok()?,
            })
        };
        versions.into_iter().filter_map(installed).collect()
    }
}

/// A folder's entries in order, or none if it cannot be read.
pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.sort();
    paths
}

fn go_architecture() -> &'static str {
    match std::env::consts::ARCH {
        "x86_64" => "amd64",
        "aarch64" => "arm64",
        "x86" => "386",
        other => other,
    }
}
