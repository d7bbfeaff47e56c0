//! The `host` and `credentials` blocks of the real tools' CLI configuration, and `TF_TOKEN_*`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use planscope_syntax::hcl::{self, Block, ExprKind, ObjectKey};
use planscope_syntax::{FileId, decode_text};
use planscope_workspace::Flavor;
use serde_json::Value as Json;

use crate::cause::{Fetched, fail};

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
            let text = decode_text(&bytes);
            let read = if text.trim_start().starts_with('{') {
                config.add_json(&text)
            } else {
                config.add_hcl(&text)
            };
            if let Err(line) = read {
                return fail(format!(
                    "{}:{line} cannot be read. Mend that line of the CLI configuration.",
                    path.display()
                ));
            }
        }
        for (name, token) in env::vars_os() {
            let host = name.to_str().and_then(|name| name.strip_prefix("TF_TOKEN_"));
            let host = host.map(|host| host.replace("__", "-").replace('_', ".").to_lowercase());
            config.tokens.extend(host.zip(token.into_string().ok().filter(|token| !token.is_empty())));
        }
        Ok(config)
    }

    /// The error is the line of the first mistake.
    fn add_hcl(&mut self, text: &str) -> Result<(), usize> {
        let (body, errors) = hcl::parse_body(text, FileId::NONE);
        // The real tools read these files with an older, laxer grammar, so a mistake counts only in a block that is used.
        let starts: Vec<usize> = text.match_indices('\n').map(|(end, _)| end + 1).collect();
        for offset in errors.iter().filter_map(|error| error.span).map(|span| span.start as usize) {
            let mut lines = text.get(..offset).unwrap_or(text).lines().rev();
            let opening = lines.find(|line| line.starts_with(char::is_alphabetic)).unwrap_or_default();
            if ["host", "credentials"].contains(&opening.split([' ', '"']).next().unwrap_or_default()) {
                return Err(starts.partition_point(|&start| start <= offset) + 1);
            }
        }
        let host = |block: &Block| Some(block.labels.first()?.text.to_lowercase().to_string());
        let token = |block: &Block| Some(block.body.attribute("token")?.expr.as_str()?.to_string());
        self.tokens.extend(body.blocks_of("credentials").filter_map(|block| host(block).zip(token(block))));
        self.services
            .extend(body.blocks_of("host").filter_map(|block| Some((host(block)?, modules_service(block)))));
        Ok(())
    }

    fn add_json(&mut self, text: &str) -> Result<(), usize> {
        let document: Json = serde_json::from_str(text).map_err(|error| error.line())?;
        let entries = |kind: &str| {
            document[kind].as_object().into_iter().flatten().map(|(host, it)| (host.to_lowercase(), it))
        };
        let text = |value: &Json| value.as_str().map(String::from);
        self.tokens.extend(entries("credentials").filter_map(|(host, it)| Some((host, text(&it["token"])?))));
        self.services
            .extend(entries("host").map(|(host, it)| (host, text(&it["services"][MODULES_SERVICE]))));
        Ok(())
    }
}

fn modules_service(host: &Block) -> Option<String> {
    let ExprKind::Object(services) = &host.body.attribute("services")?.expr.kind else { return None };
    let is_it = |key: &ObjectKey| matches!(key, ObjectKey::Expr(key) if key.as_str().is_some_and(|it| it == MODULES_SERVICE));
    Some(services.iter().find(|item| is_it(&item.key))?.value.as_str()?.to_string())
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
