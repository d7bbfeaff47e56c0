//! A blind spot in plain words, and its name in the machine-readable formats.

use super::{BlindSpot, BlindSpotKind, ModuleEdit};

impl BlindSpot {
    /// What was edited and what may follow, in a sentence or two that name the address.
    pub fn sentence(&self) -> String {
        let address = &self.address;
        match &self.kind {
            BlindSpotKind::DoubtfulDelete { assumptions } => format!(
                "{address} may be destroyed. The count or for_each that decides it rests on a stand-in for {}.",
                assumptions.join(", ")
            ),
            BlindSpotKind::Stack(kind) => kind.sentence(address),
            BlindSpotKind::Module(edit) => edit.sentence(address),
            BlindSpotKind::ModuleOnOneSide => format!(
                "The files of {address} are here for one side only, so the two cannot be compared. What it holds \
                 may be updated, replaced or destroyed."
            ),
            BlindSpotKind::StaleModule => format!(
                "{address} asks for another source or version, but both sides read the same copy of its files. \
                 What it holds may be updated, replaced or destroyed."
            ),
            BlindSpotKind::ProviderVersion { from, to } => format!(
                "The provider {address} goes from {from} to {to}. Another major version may change defaults and \
                 replace objects, and planscope does not know both."
            ),
            BlindSpotKind::ProviderConfiguration { arguments } => format!(
                "The configuration of {address} differs in {}. That may change what it manages, or point it at a \
                 place where those objects do not exist.",
                arguments.join(", ")
            ),
            BlindSpotKind::ProviderSwitched { from, to } => format!(
                "{address} was made through {from} and now uses {to}. If that cannot find the object, it is \
                 created again."
            ),
            BlindSpotKind::Backend => {
                "The backend now keeps the state somewhere else. Unless the state is moved \
                 there, everything is created again."
                    .to_owned()
            }
            BlindSpotKind::DataSource => format!(
                "{address} now asks for something else. Nothing is fetched here, so how its result differs is not \
                 seen."
            ),
            BlindSpotKind::BehindStandIn { assumption } => format!(
                "The edit that reaches {address} has no effect with the stand-in for {assumption}. With the real \
                 value it may have."
            ),
            BlindSpotKind::UncomparedArchive { path } => format!(
                "{address} packs {path}. The state has only the archive's hashes, so whether those files have changed \
                 since is not seen."
            ),
            BlindSpotKind::UncomparedFile => format!(
                "{address} asks for a file above the root module's folder, which a fetched module may not read. Whether \
                 that file differs is not seen."
            ),
            BlindSpotKind::Files { path } => {
                format!(
                    "{address} is given the path {path}, whose contents differ. What it makes of them is not seen."
                )
            }
        }
    }

    /// How to see what is hidden, or how to avoid it.
    pub fn advice(&self) -> Option<&'static str> {
        Some(match &self.kind {
            BlindSpotKind::Module(ModuleEdit::Removed { renamed_to: Some(_) }) => {
                "If only a module's name changed, a moved block keeps what it holds."
            }
            BlindSpotKind::Module(ModuleEdit::PerhapsRemoved)
            | BlindSpotKind::DoubtfulDelete { .. }
            | BlindSpotKind::BehindStandIn { .. } => {
                "To find out what a stand-in hides, give its assumption the real value."
            }
            BlindSpotKind::Module(ModuleEdit::Moved { .. } | ModuleEdit::Forgotten) => return None,
            BlindSpotKind::Module(_) => {
                "To see inside a module, add its files: fetch them, run init, or attach them."
            }
            BlindSpotKind::ModuleOnOneSide => {
                "To compare two versions of a module, give each side the files of its own."
            }
            BlindSpotKind::StaleModule => {
                "To compare two versions of a module, remove the shared copy, and fetch or attach one for each side."
            }
            BlindSpotKind::UncomparedFile => {
                "To let the module read it, pass it the path, or install the module on both sides with init."
            }
            BlindSpotKind::UncomparedArchive { .. } => {
                "Compare with the configuration as it was, or leave the archive of the last apply at its output_path."
            }
            BlindSpotKind::ProviderVersion { .. } => "Read the provider's upgrade guide.",
            BlindSpotKind::Backend => "To keep what exists, run init with -migrate-state.",
            BlindSpotKind::DataSource => {
                "To compare a data source's results, set its assumption for each side."
            }
            _ => return None,
        })
    }
}

impl ModuleEdit {
    fn sentence(&self, address: &str) -> String {
        let unseen = "Its files are not here, so what it holds may be updated, replaced or destroyed.";
        match self {
            Self::Added => {
                format!("{address} will be created. Its files are not here, so what it holds is not seen.")
            }
            Self::Removed { renamed_to: None } => {
                format!(
                    "{address} will be destroyed, with all that it holds. Its files are not here to list that."
                )
            }
            Self::Removed { renamed_to: Some(new) } => format!(
                "{address} will be destroyed, with all that it holds. It seems to be renamed to {new}, which \
                 creates everything again."
            ),
            Self::PerhapsRemoved => format!(
                "{address} may be destroyed, with all that it holds. Whether it stays rests on a stand-in."
            ),
            Self::Forgotten => format!("All that {address} holds will be forgotten, but not destroyed."),
            Self::Moved { from } => {
                format!("All that {from} holds moves to {address}. Its inputs stay the same.")
            }
            Self::Changed { moved_from: None } => format!("The call of {address} changes. {unseen}"),
            Self::Changed { moved_from: Some(from) } => {
                format!("The call of {address} changes, and moves from {from}. {unseen}")
            }
            Self::NamedInside => {
                format!("Something inside {address} is to be moved, imported, removed or replaced. {unseen}")
            }
            Self::NotCompared { objects: 0 } => format!(
                "The state holds nothing of {address}, so any resource in it will be created. Its files are not here \
                 to list them."
            ),
            Self::NotCompared { objects } => format!(
                "The state holds {objects} object{} of {address}. Its files are not here, so whether anything in it \
                 changes is not seen.",
                if *objects == 1 { "" } else { "s" }
            ),
        }
    }
}

impl BlindSpotKind {
    /// The word in the machine-readable formats.
    pub fn name(&self) -> &'static str {
        match self {
            Self::DoubtfulDelete { .. } => "doubtful_delete",
            Self::Stack(kind) => kind.name(),
            Self::Module(ModuleEdit::Added) => "module_added",
            Self::Module(ModuleEdit::Removed { .. }) => "module_removed",
            Self::Module(ModuleEdit::PerhapsRemoved) => "module_perhaps_removed",
            Self::Module(ModuleEdit::Forgotten) => "module_forgotten",
            Self::Module(ModuleEdit::Moved { .. }) => "module_moved",
            Self::Module(ModuleEdit::Changed { .. } | ModuleEdit::NamedInside) => "module_changed",
            Self::Module(ModuleEdit::NotCompared { .. }) => "module_not_compared",
            Self::ModuleOnOneSide => "module_on_one_side",
            Self::StaleModule => "module_stale",
            Self::ProviderVersion { .. } => "provider_version",
            Self::ProviderConfiguration { .. } | Self::ProviderSwitched { .. } => "provider_configuration",
            Self::Backend => "backend",
            Self::DataSource => "data_source",
            Self::BehindStandIn { .. } => "behind_stand_in",
            Self::Files { .. } | Self::UncomparedFile | Self::UncomparedArchive { .. } => "files",
        }
    }
}
