//! The environment variables by which the real tools take flags and find their working data.

use std::path::{Path, PathBuf};

use crate::args::VariableArg;
use crate::failure::Failure;
use crate::file::read_text;

/// Where `init` and `workspace select` keep their files, from the root module.
pub(crate) fn data_dir() -> String {
    std::env::var("TF_DATA_DIR").ok().filter(|path| !path.is_empty()).unwrap_or_else(|| ".terraform".into())
}

/// The flags of `TF_CLI_ARGS` and `TF_CLI_ARGS_COMMAND` that bear on a plan. The command line's come after them.
#[derive(Debug, Default)]
pub(crate) struct DefaultFlags {
    pub(crate) variables: Vec<VariableArg>,
    pub(crate) targets: Vec<String>,
    pub(crate) excludes: Vec<String>,
    pub(crate) replace: Vec<String>,
    pub(crate) invoke: Vec<String>,
    pub(crate) state: Option<PathBuf>,
    pub(crate) destroy: bool,
    pub(crate) refresh_only: bool,
    pub(crate) detailed_exitcode: bool,
}

impl DefaultFlags {
    /// Every command shows the plan, so `plan`'s flags count for all, beside those of the real tools' `command`.
    /// The real tools run in the root module, so paths start from `root`.
    pub(crate) fn read(command: Option<&str>, root: &Path) -> Result<Self, Failure> {
        let mut flags = Self::default();
        let of_commands = ["plan"].into_iter().chain(command).map(|name| format!("TF_CLI_ARGS_{name}"));
        // The real tools put the general flags after a command's own, so the general ones win.
        for name in of_commands.chain(["TF_CLI_ARGS".to_owned()]) {
            let Some(line) = std::env::var_os(&name) else { continue };
            // The line is not repeated, since it may hold a secret.
            let invalid = |detail: &str| {
                Failure::new(&format!("Invalid {name}"), detail)
                    .with_hint("Write flags as for a shell, such as: -var-file=prod.tfvars -var 'name=a b'")
            };
            let words = shlex::split(&line.to_string_lossy());
            let mut words = words.ok_or_else(|| invalid("A quote or an escape is not closed."))?.into_iter();
            while let Some(word) = words.next() {
                let Some(flag) = word.strip_prefix("--").or(word.strip_prefix('-')) else { continue };
                let (flag, attached) =
                    flag.split_once('=').map_or((flag, None), |(flag, it)| (flag, Some(it)));
                let mut value = || {
                    let value = attached.map(String::from).or_else(|| words.next());
                    value.ok_or_else(|| invalid(&format!("-{flag} has no value.")))
                };
                let is_on = || match attached.map(str::to_ascii_lowercase).as_deref() {
                    None | Some("true" | "t" | "1") => Ok(true),
                    Some("false" | "f" | "0") => Ok(false),
                    Some(_) => Err(invalid(&format!("-{flag} takes only true or false."))),
                };
                let in_root = |path: String| root.join(path);
                match flag {
                    "var" => flags.variables.push(VariableArg::Assignment(value()?)),
                    "var-file" => flags.variables.push(VariableArg::File(in_root(value()?))),
                    "target" => flags.targets.push(value()?),
                    "target-file" => flags.targets.extend(addresses_in(&in_root(value()?))?),
                    "exclude" => flags.excludes.push(value()?),
                    "exclude-file" => flags.excludes.extend(addresses_in(&in_root(value()?))?),
                    "replace" => flags.replace.push(value()?),
                    "invoke" => flags.invoke.push(value()?),
                    "state" => flags.state = Some(in_root(value()?)),
                    "destroy" => flags.destroy = is_on()?,
                    "refresh-only" => flags.refresh_only = is_on()?,
                    "detailed-exitcode" => flags.detailed_exitcode = is_on()?,
                    // The rest say how the real tool runs, prints or saves, as -out and -no-color do.
                    _ => {}
                }
            }
        }
        Ok(flags)
    }
}

/// OpenTofu's file of one address a line, with comments after `#`.
fn addresses_in(path: &Path) -> Result<Vec<String>, Failure> {
    let text = read_text(path)?;
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    Ok(lines.map(String::from).collect())
}
