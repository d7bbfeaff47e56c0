//! The `host` and `credentials` blocks of the real tools' CLI configuration, and `TF_TOKEN_*`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use planscope_workspace::{Flavor, decode_text};
use serde_json::Value as Json;

use crate::cause::{Fetched, fail};
use crate::cli_settings;

pub(crate) const MODULES_SERVICE: &str = "modules.v1";

/// Both maps are by host name in lower case.
#[derive(Default)]
pub(crate) struct CliConfig {
    /// The URL that a `host` block gives the module registry, in place of discovery. `None` if it gives none.
    pub(crate) services: BTreeMap<String, Option<String>>,
    pub(crate) tokens: BTreeMap<String, String>,
}

impl CliConfig {
    /// A file that does not parse is a failure, since a host that it redirects would be asked directly.
    pub(crate) fn load(flavor: Flavor) -> Fetched<Self> {
        let mut config = Self::default();
        for path in files(flavor) {
            let Ok(bytes) = fs::read(&path) else { continue };
            match cli_settings::parse(&decode_text(&bytes)) {
                Ok(settings) => config.add(&settings),
                Err(line) => {
                    return fail(format!(
                        "{}:{line} cannot be read. Mend that line of the CLI configuration.",
                        path.display()
                    ));
                }
            }
        }
        for (name, token) in env::vars_os() {
            let host = name.to_str().and_then(|name| name.strip_prefix("TF_TOKEN_"));
            let host = host.map(|host| host.replace("__", "-").replace('_', ".").to_lowercase());
            config.tokens.extend(host.zip(token.into_string().ok().filter(|token| !token.is_empty())));
        }
        Ok(config)
    }

    fn add(&mut self, settings: &Json) {
        let entries = |kind: &str| {
            settings[kind].as_object().into_iter().flatten().map(|(host, it)| (host.to_lowercase(), it))
        };
        let text = |value: &Json| value.as_str().map(String::from);
        self.tokens.extend(entries("credentials").filter_map(|(host, it)| Some((host, text(&it["token"])?))));
        self.services
            .extend(entries("host").map(|(host, it)| (host, text(&it["services"][MODULES_SERVICE]))));
    }
}

/// The files that the tool reads. A later one wins.
fn files(flavor: Flavor) -> Vec<PathBuf> {
    let variable = |name: &str| env::var_os(name).filter(|path| !path.is_empty()).map(PathBuf::from);
    if let Some(named) = variable("TF_CLI_CONFIG_FILE").or_else(|| variable("TERRAFORM_CONFIG")) {
        return vec![named];
    }
    let (home, [tofu, terraform, folder]) = match cfg!(windows) {
        true => (variable("APPDATA"), ["tofu.rc", "terraform.rc", "terraform.d"]),
        false => (env::home_dir(), [".tofurc", ".terraformrc", ".terraform.d"]),
    };
    let at_home = |name: &str| home.as_ref().map(|home| home.join(name));
    let xdg = variable("XDG_CONFIG_HOME").map(|top| top.join("opentofu"));
    // The flavor is often a guess, so each tool's file serves where the other has none.
    let names = if flavor == Flavor::OpenTofu { [tofu, terraform] } else { [terraform, tofu] };
    let main = names
        .map(at_home)
        .into_iter()
        .chain([xdg.as_ref().map(|it| it.join("tofurc"))])
        .flatten()
        .find(|it| it.is_file());
    let folder = [at_home(folder), xdg].into_iter().flatten().find(|folder| folder.is_dir());
    let is_config = |path: &PathBuf| {
        [".tfrc", ".tfrc.json"].iter().any(|ending| path.to_string_lossy().ends_with(ending))
    };
    let entries =
        |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut others: Vec<PathBuf> =
        folder.iter().flat_map(|folder| entries(folder)).filter(is_config).collect();
    others.sort();
    main.into_iter().chain(others).collect()
}
