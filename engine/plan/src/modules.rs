//! The remote modules of a plan, and the calls that get another version of one.

use std::collections::BTreeSet;
use std::rc::Rc;

use ecow::EcoString;
use planscope_syntax::{FileId, Side, Span};
use planscope_vocabulary::code_list;
use planscope_workspace::remote::{CopyKind, ModuleCopy, ModuleRequest};

use crate::Address;

/// A call with a registry, Git or other remote source, on one side.
#[derive(Debug, Clone)]
pub struct RemoteModule {
    pub side: Side,
    /// Without instance keys.
    pub address: Address,
    /// As it was evaluated. It may hold a token, unlike the request's name.
    pub source: EcoString,
    pub request: ModuleRequest,
    /// Its files, or else the cause that the host gave for having none.
    pub copy: Result<Rc<ModuleCopy>, Option<String>>,
    /// Whether the call is written in a fetched module, and not in the user's files.
    pub is_nested: bool,
    /// The whole `module` block.
    pub span: Span,
    pub source_span: Span,
    pub version_span: Option<Span>,
}

impl RemoteModule {
    /// Its copy, if that is a package which the host fetched.
    pub fn fetched(&self) -> Option<&ModuleCopy> {
        self.copy.as_deref().ok().filter(|copy| copy.fetched_files().is_some())
    }

    /// Where its files come from, in the words of the machine-readable formats.
    pub fn origin_name(&self) -> &'static str {
        match self.copy.as_deref().map(|copy| &copy.kind) {
            Ok(CopyKind::Attached) => "attached",
            Ok(CopyKind::Installed) => "installed",
            Ok(CopyKind::Fetched { .. }) => "fetched",
            Err(_) => "closed",
        }
    }
}

/// A call whose module has another version or source in After. Both sides have its files.
#[derive(Debug, Clone)]
pub struct ModuleBump {
    /// Without instance keys.
    pub address: Address,
    /// Each side's version, or its source too if that differs.
    pub from: String,
    pub to: String,
    /// After's `version`, or else its `source`.
    pub span: Span,
    /// The versions that Before allows, if `from` is only assumed to be the one that was applied.
    pub before_range: Option<String>,
    /// Whether the call is written as in Before, so that only what it resolves to differs.
    pub is_written_alike: bool,
    /// The source files of both versions, with those of the modules that they call.
    pub files: BTreeSet<FileId>,
    /// Those that Before's call sets come first. Each has the span of its declaration.
    pub removed_inputs: Vec<(EcoString, Span)>,
    /// The inputs that have no default now, and had one or did not exist.
    pub required_inputs: Vec<(EcoString, Span)>,
    pub removed_outputs: Vec<(EcoString, Span)>,
}

impl ModuleBump {
    /// The most inputs or outputs that one sentence names where there is room.
    pub const MAX_NAMES: usize = 40;

    pub fn headline(&self) -> String {
        format!("`{}` goes from `{}` to `{}`.", self.address, self.from, self.to)
    }

    /// The sentences that follow the headline.
    pub fn details(&self, max_names: usize) -> Vec<String> {
        let assumed = self.before_range.iter().map(|range| {
            format!(
                "Before allows `{range}`, so it may have been applied with another version than `{}`.",
                self.from
            )
        });
        assumed.chain(self.breaking_changes(max_names).into_iter().map(|(sentence, _)| sentence)).collect()
    }

    /// A sentence for each kind of change that may break a caller, with the span of its first declaration.
    pub fn breaking_changes(&self, max_names: usize) -> Vec<(String, Span)> {
        let kinds = [
            ("removes the input", &self.removed_inputs),
            ("requires the input", &self.required_inputs),
            ("removes the output", &self.removed_outputs),
        ];
        let sentence = |(words, declarations): (&str, &Vec<(EcoString, Span)>)| {
            let names: Vec<&str> = declarations.iter().map(|(name, _)| name.as_str()).collect();
            let (plural, names) =
                (if names.len() > 1 { "s" } else { "" }, code_list(&names, max_names, "and"));
            Some((format!("The new version {words}{plural} {names}."), declarations.first()?.1))
        };
        kinds.into_iter().filter_map(sentence).collect()
    }
}
