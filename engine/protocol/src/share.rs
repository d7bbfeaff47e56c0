use planscope_vocabulary::first_of;
use serde::{Deserialize, Serialize};

use crate::{Aliases, Workspace};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShareOptions {
    pub lesson: LessonNeeds,
    /// Whether the files of the remote modules that are not known to be public go in.
    pub includes_private_modules: bool,
}

/// What a lesson adds to the workspace that is shared with it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LessonNeeds {
    /// The paths of After's files that are wanted although the plan does not read them.
    pub files: Vec<String>,
    /// The pieces of files that its solutions hold, which are searched for secrets too.
    pub excerpts: Vec<String>,
}

/// A workspace as a link may hold it, and an account of what that leaves out.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shared {
    pub workspace: Workspace,
    /// One for each value that has a stand-in, however often it occurs.
    pub secrets: Vec<Secret>,
    pub omissions: Vec<Omission>,
    /// The addresses whose action differs in the reader's plan.
    pub altered: Vec<String>,
    /// Whether the reader's plan has errors, and the sender's has none.
    pub fails: bool,
    /// The replacements to make in a view or a lesson that is shared with `workspace`. They hold the secrets themselves,
    /// and so must never be shared.
    pub aliases: Aliases,
}

impl Shared {
    /// Whether every file and value is left out, so that a link would be of no use.
    pub fn is_empty(&self) -> bool {
        self.workspace.contents().is_empty() && !self.omissions.is_empty()
    }

    /// A sentence for sender and reader, if the reader's plan will differ.
    pub fn difference(&self) -> Option<String> {
        let named: Vec<String> = self.altered.iter().map(|address| format!("`{address}`")).collect();
        match (self.fails, named.is_empty()) {
            (true, _) => Some("Without what it leaves out, the link's plan has errors.".to_owned()),
            (false, true) => None,
            (false, false) => Some(format!(
                "Without what it leaves out, the link's plan differs for {}.",
                first_of(&named, 3)
            )),
        }
    }
}

/// Names a value that was left out, and never holds it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Secret {
    /// The variable or attribute that holds it, or what it looks like.
    pub name: String,
    /// Why it was taken for a secret, such as `declared sensitive`.
    pub reason: String,
    /// Where it is written, such as `Before terraform.tfstate:12`.
    pub location: String,
}

/// A file or a value that a link does not hold, or holds only in part.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Omission {
    /// Its name, in the form of [`Workspace::contents`].
    pub name: String,
    pub reason: OmissionReason,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum OmissionReason {
    Unparsed,
    PrivateModule,
    GitHubModule,
    PublicModule,
    Measured,
    Environment,
    Private,
    NotText,
    Hashed,
    Listed,
    Trimmed,
    Unreadable,
    Unread,
}

impl OmissionReason {
    /// Whether [`ShareOptions::includes_private_modules`] would put it in.
    pub fn is_of_private_module(self) -> bool {
        matches!(self, Self::PrivateModule | Self::GitHubModule)
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Unparsed => "does not parse, so it goes without its values",
            Self::PrivateModule => "may be private, so its files stay out",
            Self::GitHubModule => "is only named, so the reader can fetch it only if it is public",
            Self::PublicModule => "is public, so it is only named",
            Self::Measured => "stays on this machine, so the reader plans without it",
            Self::Environment => "comes from the environment",
            Self::Private => "is kept out of git",
            Self::NotText => "is not text",
            Self::Hashed => "is only hashed, so its content stays out",
            Self::Listed => "is only looked for, so only its name goes",
            Self::Trimmed => "goes with only what the plan shows",
            Self::Unreadable => "cannot be read",
            Self::Unread => "is not read by the plan",
        }
    }
}
