use planscope_syntax::MemoryFiles;

/// A configuration to apply, an edited one to plan, and how to plan it.
#[derive(Debug, Clone, Hash)]
pub struct Case {
    pub before: Configuration,
    pub after: Configuration,
    /// The instances to taint once `before` is applied.
    pub tainted: Vec<String>,
    pub flags: Flags,
}

#[derive(Debug, Clone, Hash)]
pub struct Configuration(pub Vec<SourceFile>);

impl Configuration {
    pub fn files(&self) -> MemoryFiles {
        self.0.iter().map(|file| (file.path(), file.text())).collect()
    }
}

#[derive(Debug, Clone, Hash)]
pub struct SourceFile {
    /// The module's folder with a trailing slash, or empty for the root module.
    pub folder: String,
    pub name: String,
    /// The text of each top-level block.
    pub blocks: Vec<String>,
}

impl SourceFile {
    pub fn path(&self) -> String {
        format!("{}{}", self.folder, self.name)
    }

    pub fn text(&self) -> String {
        self.blocks.join("\n")
    }
}

/// The options of `tofu plan`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Flags {
    pub destroy: bool,
    pub targets: Vec<String>,
    pub excludes: Vec<String>,
    pub replace: Vec<String>,
}

impl Flags {
    pub fn arguments(&self) -> Vec<String> {
        let lists = [("target", &self.targets), ("exclude", &self.excludes), ("replace", &self.replace)];
        let addresses = lists
            .into_iter()
            .flat_map(|(flag, list)| list.iter().map(move |address| format!("-{flag}={address}")));
        self.destroy.then(|| "-destroy".to_owned()).into_iter().chain(addresses).collect()
    }
}
