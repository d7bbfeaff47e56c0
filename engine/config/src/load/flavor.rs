//! Infers from a configuration's files whether it is meant for OpenTofu or Terraform.

use std::collections::BTreeSet;

use planscope_eval::Flavor;
use planscope_syntax::hcl::{Block, Body};
use planscope_syntax::{Files, Side, Sources, decode_text, join_path};
use planscope_workspace::kind::{LOCK_FILE, TOFU_ENDINGS};
use planscope_workspace::remote::SourceKind;

use super::Loader;
use super::json::BodyKind;
use super::tree::MAX_MODULES;
use crate::VersionConstraint;

/// The minor versions of OpenTofu's releases. Terraform has had all of these numbers too.
const OPENTOFU_MINORS: std::ops::RangeInclusive<u64> = 6..=13;
const MAX_PATCH: u64 = 20;

/// A file can hold a clue only if it has all the words of one entry. Checking that first saves parsing most
/// files twice.
const CLUE_WORDS: [&[&str]; 9] = [
    &["action"],
    &["source"],
    &["required_version"],
    &["encryption"],
    &["language"],
    &["import"],
    &["terraform_data", "store"],
    &["lifecycle", "enabled"],
    &["provider", "for_each"],
];

/// What a configuration's files say about their tool, from the surest clue to the least sure.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct FlavorClues {
    /// The only tool that reads one of the files or blocks.
    pub syntax: Option<Flavor>,
    /// The tool that ran `init` last.
    pub lock_file: Option<Flavor>,
    /// Terraform, if a `required_version` allows no release of OpenTofu.
    pub required_version: Option<Flavor>,
}

impl FlavorClues {
    /// Gathers the clues in the root module and in the local modules that it calls.
    pub fn of(files: &dyn Files) -> Self {
        let sources = &mut Sources::default();
        let mut loader = Loader::new(files, Side::After, sources, Flavor::OpenTofu);
        let lock_file = files.read(LOCK_FILE).and_then(|bytes| flavor_of_lock_file(&decode_text(&bytes)));
        let mut clues = Self { lock_file, ..Self::default() };
        let mut folders = vec![String::new()];
        let mut seen = BTreeSet::from([String::new()]);
        while let Some(folder) = folders.pop() {
            for name in loader.file_names(&folder) {
                if TOFU_ENDINGS.iter().any(|(own, _)| name.ends_with(own)) {
                    return Self { syntax: Some(Flavor::OpenTofu), ..clues };
                }
                let path = join_path(&folder, &name);
                let bytes = files.read(&path).unwrap_or_default();
                let text = decode_text(&bytes);
                if !CLUE_WORDS.iter().any(|words| words.iter().all(|word| may_use(&text, word))) {
                    continue;
                }
                let Some(body) = loader.parse(&path, BodyKind::File) else { continue };
                clues.read(&body, folder.is_empty());
                for call in body.blocks_of("module") {
                    let source = call.body.attribute("source").and_then(|source| source.expr.as_str());
                    let child = source
                        .filter(|it| SourceKind::of(it) == Some(SourceKind::Local))
                        .map(|it| join_path(&folder, it));
                    folders.extend(child.filter(|it| seen.len() < MAX_MODULES && seen.insert(it.clone())));
                }
            }
        }
        clues
    }

    /// The flavor that the surest clue names.
    pub fn flavor(self) -> Option<Flavor> {
        self.syntax.or(self.lock_file).or(self.required_version)
    }

    fn read(&mut self, body: &Body, is_root: bool) {
        if body.blocks.iter().any(|block| needs_terraform(block, is_root)) {
            self.syntax = Some(Flavor::Terraform);
        } else if body.blocks.iter().any(needs_opentofu) {
            self.syntax.get_or_insert(Flavor::OpenTofu);
        }
        let constraints = body.blocks_of("terraform").filter_map(|settings| {
            VersionConstraint::parse(settings.body.attribute("required_version")?.expr.as_str()?)
        });
        if constraints.into_iter().any(|constraint| rules_out_opentofu(&constraint)) {
            self.required_version = Some(Flavor::Terraform);
        }
    }
}

/// The tool that wrote a state file. The text is only searched: it may be huge, and parsing it needs the flavor.
pub fn flavor_of_state(text: &str) -> Option<Flavor> {
    let by_version = || {
        let (_, rest) = text.split_once("\"terraform_version\"")?;
        let version = VersionConstraint::parse(rest.split('"').nth(1)?)?;
        rules_out_opentofu(&version).then_some(Flavor::Terraform)
    };
    flavor_of_registry(text, "provider[\\\"").or_else(by_version)
}

/// The tool that wrote a lock file. Its opening comment names the `init` command that maintains it.
fn flavor_of_lock_file(text: &str) -> Option<Flavor> {
    match text.lines().next()? {
        comment if comment.contains("\"tofu init\"") => Some(Flavor::OpenTofu),
        _ => flavor_of_registry(text, "provider \"")
            .or_else(|| text.contains("\"terraform init\"").then_some(Flavor::Terraform)),
    }
}

/// The tool whose registry host follows `opening` in the text. OpenTofu may use Terraform's registry too, so
/// its own counts first.
fn flavor_of_registry(text: &str, opening: &str) -> Option<Flavor> {
    Flavor::of_registry(|host| text.contains(&format!("{opening}{host}")))
}

fn rules_out_opentofu(constraint: &VersionConstraint) -> bool {
    let allows = |minor| (0..=MAX_PATCH).any(|patch| constraint.allows(&format!("1.{minor}.{patch}")));
    !OPENTOFU_MINORS.into_iter().any(allows)
}

fn needs_terraform(block: &Block, is_root: bool) -> bool {
    match block.kind.text.as_str() {
        "action" => true,
        "import" => !is_root,
        "resource" => {
            block.labels.first().is_some_and(|it| it.text == "terraform_data")
                && block.body.blocks_of("store").next().is_some()
        }
        _ => false,
    }
}

fn needs_opentofu(block: &Block) -> bool {
    let body = &block.body;
    match block.kind.text.as_str() {
        "language" => true,
        "terraform" => body.blocks_of("encryption").next().is_some(),
        "provider" => body.attribute("for_each").is_some(),
        _ => body.blocks_of("lifecycle").any(|lifecycle| lifecycle.body.attribute("enabled").is_some()),
    }
}

/// Whether `word` occurs, and not as the end of a longer name such as `resource` or `dns_enabled`.
fn may_use(text: &str, word: &str) -> bool {
    let continues_name = |last: char| last.is_alphanumeric() || last == '_';
    text.match_indices(word).any(|(start, _)| !text[..start].ends_with(continues_name))
}
