use planscope_terraform::Withheld;
use planscope_workspace::{Settings, Side, VariableArgument, Workspace};

/// How to plan: the settings that a workspace can hold, and what only a command line can add.
#[derive(Debug, Clone, Default)]
pub struct Options {
    pub settings: Settings,
    /// `--var` and `--var-file` in the order given. They win over the variables of `settings`.
    pub variables: Vec<VariableArgument>,
    pub before_variables: Vec<VariableArgument>,
    /// The arguments that came from `TF_CLI_ARGS`. A link leaves out their values.
    pub private_variables: Vec<VariableArgument>,
    /// The `TF_VAR_*` environment variables, by their whole names.
    pub environment: Vec<(String, String)>,
    /// The Terraform actions to run, in place of a plan of changes.
    pub invoke: Vec<String>,
    /// Whether a variable or parameter with no value gets a stand-in, where the real tools would refuse.
    pub assume_missing: bool,
    /// Whether an `import` block with no resource block gets one written for it, and no error.
    pub generate_config: bool,
    /// Whether each assumption that the user did not set is an error.
    pub strict: bool,
    /// Whether a change set is the one that AWS gives with `IncludePropertyValues`.
    pub property_values: bool,
    /// Whether a real tool's output may be read without its graphs, which is quicker and takes less memory.
    pub omit_graphs: bool,
    pub measured_packs: Vec<MeasuredPack>,
}

/// A pack that the user has made from a provider's binary.
#[derive(Debug, Clone)]
pub struct MeasuredPack {
    pub source: String,
    pub bytes: Vec<u8>,
    /// Whether `init` has installed that version for this root module.
    pub is_installed: bool,
}

impl Options {
    /// The options of the page, which shows all that it can where a script would stop.
    pub fn of(workspace: &Workspace) -> Self {
        Self {
            settings: workspace.settings.clone(),
            assume_missing: true,
            generate_config: true,
            ..Self::default()
        }
    }

    /// All that gives values to a side's root variables. A later one wins.
    pub(crate) fn variables_of(&self, side: Side) -> Vec<VariableArgument> {
        let files = self.settings.variable_files_of(side).iter().cloned().map(VariableArgument::File);
        let values = self.settings.variables_of(side).clone().into_iter();
        let values = values.map(|(name, text)| VariableArgument::Value { name, text });
        let flags = if side == Side::After { &self.variables } else { &self.before_variables };
        files.chain(values).chain(flags.iter().cloned()).collect()
    }

    pub(crate) fn for_terraform(&self) -> planscope_terraform::Options {
        let settings = self.settings.clone();
        planscope_terraform::Options {
            flavor: settings.flavor,
            mode: settings.mode,
            workspace: settings.workspace_name,
            variables: self.variables_of(Side::After),
            before_variables: self.variables_of(Side::Before),
            environment: self.environment.clone(),
            replace: settings.replace,
            taint: settings.taint,
            targets: settings.target,
            excludes: settings.exclude,
            invoke: self.invoke.clone(),
            generate_config: self.generate_config,
            assume_variables: self.assume_missing,
            assumed: settings.assumptions,
            before_assumed: settings.before_assumptions,
            strict: self.strict,
            withheld: Withheld {
                variables: settings.withheld.variables,
                files: settings.withheld.files.into_iter().collect(),
                before_files: settings.withheld.before_files.into_iter().collect(),
                hashes: settings.withheld.hashes,
                before_hashes: settings.withheld.before_hashes,
            },
        }
    }

    pub(crate) fn for_cloudformation(&self) -> planscope_cloudformation::Options {
        let settings = self.settings.clone();
        planscope_cloudformation::Options {
            region: settings.stack.region,
            account: settings.stack.account,
            stack_name: settings.stack.name,
            property_values: self.property_values,
            assume_parameters: self.assume_missing,
            assumed: settings.assumptions,
            before_assumed: settings.before_assumptions,
            edited_files: settings.stack.edited_files,
            withheld: settings.withheld.variables,
            strict: self.strict,
        }
    }
}
