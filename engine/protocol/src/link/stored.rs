//! The JSON inside a link. Links must open for ever, so no field or word may be
//! renamed. Fields may be added, and a field or word that is not known is ignored.

use std::collections::{BTreeMap, BTreeSet};

use planscope_workspace::remote::Pin;
use serde::{Deserialize, Serialize};

use super::{Link, Position, VERSION};
use crate::{
    Category, Direction, File, Fingerprint, Flavor, FromRoot, Helper, Lesson, Mode, PassState, PlayState,
    Prior, Private, Settings, StackSettings, Tab, ViewState, Withheld, Workspace,
};

#[derive(Deserialize)]
pub(super) struct StoredVersion {
    pub(super) version: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredLink {
    version: u32,
    after: Vec<File>,
    #[serde(default)]
    before: Vec<File>,
    #[serde(default)]
    settings: StoredSettings,
    #[serde(default)]
    view: StoredView,
    seen: Option<Fingerprint>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    lesson: Option<Lesson>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    position: Option<Position>,
    #[serde(default)]
    left_out: usize,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredSettings {
    flavor: Option<String>,
    workspace: Option<String>,
    mode: String,
    replace: Vec<String>,
    taint: Vec<String>,
    target: Vec<String>,
    exclude: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    variable_files: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    before_variable_files: Vec<String>,
    variables: BTreeMap<String, String>,
    before_variables: BTreeMap<String, String>,
    assumptions: BTreeMap<String, String>,
    /// Written whenever there is any assumption. A link with assumptions and without this field is thus an older one.
    #[serde(skip_serializing_if = "Option::is_none")]
    before_assumptions: Option<BTreeMap<String, Option<String>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stack: Option<StoredStack>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    modules: Vec<Pin>,
    #[serde(skip_serializing_if = "Option::is_none")]
    withheld: Option<StoredWithheld>,
    #[serde(skip_serializing_if = "Option::is_none")]
    from_root: Option<FromRoot>,
    #[serde(skip_serializing_if = "Option::is_none")]
    private: Option<Private>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredWithheld {
    variables: BTreeSet<String>,
    files: BTreeMap<String, BTreeMap<String, String>>,
    before_files: BTreeMap<String, BTreeMap<String, String>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    hashes: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    before_hashes: BTreeMap<String, String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredStack {
    region: Option<String>,
    account: Option<String>,
    name: Option<String>,
    parameters: BTreeMap<String, String>,
    before_parameters: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    edited_files: BTreeSet<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredView {
    tab: String,
    selection: Option<String>,
    direction: String,
    only: Vec<String>,
    unchanged: bool,
    folds: BTreeMap<String, bool>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unfolded: bool,
    /// The neighbourhood: the name at its centre, and how many arrows it reaches.
    #[serde(skip_serializing_if = "Option::is_none")]
    around: Option<(String, u32)>,
    helpers: Vec<String>,
    passes: PassState,
    play: Option<PlayState>,
    spotlight: Vec<String>,
}

/// A lesson's steps hold their views as a link does.
pub(crate) mod view {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{StoredView, ViewState};

    pub(crate) fn serialize<S: Serializer>(view: &ViewState, serializer: S) -> Result<S::Ok, S::Error> {
        StoredView::from(view.clone()).serialize(serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ViewState, D::Error> {
        StoredView::deserialize(deserializer).map(ViewState::from)
    }
}

/// The word that a link stores for each value of an enum.
struct Words<T: 'static>(&'static [(T, &'static str)]);

const FLAVORS: Words<Flavor> = Words(&[(Flavor::OpenTofu, "opentofu"), (Flavor::Terraform, "terraform")]);
const MODES: Words<Mode> =
    Words(&[(Mode::Normal, "normal"), (Mode::Destroy, "destroy"), (Mode::RefreshOnly, "refresh-only")]);
const TABS: Words<Tab> = Words(&[
    (Tab::ApplyOrder, "apply"),
    (Tab::Dependencies, "dependencies"),
    (Tab::Changes, "changes"),
    (Tab::Passes, "passes"),
]);
const DIRECTIONS: Words<Direction> = Words(&[(Direction::Down, "down"), (Direction::Right, "right")]);
const HELPERS: Words<Helper> = Words(&[
    (Helper::Variables, "variables"),
    (Helper::Locals, "locals"),
    (Helper::Outputs, "outputs"),
    (Helper::Providers, "providers"),
]);
const CATEGORIES: Words<Category> = Words(&[
    (Category::Create, "create"),
    (Category::Update, "update"),
    (Category::MayReplace, "may-replace"),
    (Category::Replace, "replace"),
    (Category::Delete, "delete"),
    (Category::Read, "read"),
    (Category::Move, "move"),
    (Category::Import, "import"),
    (Category::Forget, "forget"),
    (Category::Ephemeral, "ephemeral"),
    (Category::Invoke, "invoke"),
    (Category::Unknown, "unknown"),
    (Category::NotSeen, "not-seen"),
    (Category::MayChange, "may-change"),
    (Category::Unchanged, "unchanged"),
]);

impl<T: Copy + PartialEq> Words<T> {
    fn word(&self, value: T) -> String {
        self.0.iter().find(|entry| entry.0 == value).map_or("", |entry| entry.1).to_owned()
    }

    fn value(&self, word: &str) -> Option<T> {
        self.0.iter().find(|entry| entry.1 == word).map(|entry| entry.0)
    }
}

impl<T: Copy + Ord> Words<T> {
    fn words(&self, values: &BTreeSet<T>) -> Vec<String> {
        values.iter().map(|value| self.word(*value)).collect()
    }

    fn values(&self, words: &[String]) -> BTreeSet<T> {
        words.iter().filter_map(|word| self.value(word)).collect()
    }
}

impl From<&Link> for StoredLink {
    fn from(link: &Link) -> Self {
        let Link { workspace, view, fingerprint, lesson, position, left_out } = link.clone();
        let Workspace { after, before, settings } = workspace;
        Self {
            version: VERSION,
            after,
            before,
            settings: settings.into(),
            view: view.into(),
            seen: fingerprint,
            lesson,
            position,
            left_out,
        }
    }
}

impl From<StoredLink> for Link {
    fn from(stored: StoredLink) -> Self {
        let StoredLink { version: _, after, before, settings, view, seen, lesson, position, left_out } =
            stored;
        // `File::new` drops a byte-order mark.
        let load = |files: Vec<File>| files.into_iter().map(|file| File::new(file.path, file.text)).collect();
        let has_sides = settings.before_assumptions.is_some();
        let mut workspace = Workspace { after: load(after), before: load(before), settings: settings.into() };
        if !has_sides {
            give_before_the_assumptions(&mut workspace);
        }
        Self { workspace, view: view.into(), fingerprint: seen, lesson, position, left_out }
    }
}

/// The sender of a link without `before_assumptions` saw each assumption hold for Before too, even where its data
/// source is edited. Copying the assumptions to Before gives the reader the same plan.
fn give_before_the_assumptions(workspace: &mut Workspace) {
    let is_edited = matches!(workspace.prior(), Prior::Configuration(before) if before != workspace.after);
    if is_edited && !workspace.is_stack() {
        let settings = &mut workspace.settings;
        let shared = settings.assumptions.iter().map(|(key, text)| (key.clone(), Some(text.clone())));
        settings.before_assumptions = shared.collect();
    }
}

impl From<Settings> for StoredSettings {
    fn from(settings: Settings) -> Self {
        Self {
            flavor: settings.flavor.map(|flavor| FLAVORS.word(flavor)),
            workspace: settings.workspace_name,
            mode: MODES.word(settings.mode),
            replace: settings.replace,
            taint: settings.taint,
            target: settings.target,
            exclude: settings.exclude,
            variable_files: settings.variable_files,
            before_variable_files: settings.before_variable_files,
            variables: settings.variables,
            before_variables: settings.before_variables,
            before_assumptions: Some(settings.before_assumptions)
                .filter(|own| !own.is_empty() || !settings.assumptions.is_empty()),
            assumptions: settings.assumptions,
            modules: settings.modules,
            private: Some(settings.private).filter(|it| *it != Private::default()),
            from_root: Some(settings.from_root).filter(|it| *it != FromRoot::default()),
            stack: Some(settings.stack).filter(|stack| *stack != StackSettings::default()).map(|stack| {
                let StackSettings { region, account, name, parameters, before_parameters, edited_files } =
                    stack;
                StoredStack { region, account, name, parameters, before_parameters, edited_files }
            }),
            withheld: Some(settings.withheld).filter(|withheld| *withheld != Withheld::default()).map(
                |Withheld { variables, files, before_files, hashes, before_hashes }| StoredWithheld {
                    variables,
                    files,
                    before_files,
                    hashes,
                    before_hashes,
                },
            ),
        }
    }
}

impl From<StoredSettings> for Settings {
    fn from(stored: StoredSettings) -> Self {
        let StoredStack { region, account, name, parameters, before_parameters, edited_files } =
            stored.stack.unwrap_or_default();
        let StoredWithheld { variables, files, before_files, hashes, before_hashes } =
            stored.withheld.unwrap_or_default();
        Self {
            flavor: stored.flavor.and_then(|word| FLAVORS.value(&word)),
            workspace_name: stored.workspace,
            mode: MODES.value(&stored.mode).unwrap_or_default(),
            replace: stored.replace,
            taint: stored.taint,
            target: stored.target,
            exclude: stored.exclude,
            variable_files: stored.variable_files,
            before_variable_files: stored.before_variable_files,
            variables: stored.variables,
            before_variables: stored.before_variables,
            assumptions: stored.assumptions,
            modules: stored.modules,
            private: stored.private.unwrap_or_default(),
            from_root: stored.from_root.unwrap_or_default(),
            before_assumptions: stored.before_assumptions.unwrap_or_default(),
            stack: StackSettings { region, account, name, parameters, before_parameters, edited_files },
            withheld: Withheld { variables, files, before_files, hashes, before_hashes },
        }
    }
}

impl From<ViewState> for StoredView {
    fn from(view: ViewState) -> Self {
        Self {
            tab: TABS.word(view.tab),
            selection: view.selection,
            direction: DIRECTIONS.word(view.direction),
            only: CATEGORIES.words(&view.only),
            unchanged: view.show_unchanged,
            folds: view.folds,
            unfolded: view.unfolded,
            around: view.neighbourhood.map(|around| (around.of, around.steps)),
            helpers: HELPERS.words(&view.helpers),
            passes: view.passes,
            play: view.play,
            spotlight: view.spotlight,
        }
    }
}

impl From<StoredView> for ViewState {
    fn from(stored: StoredView) -> Self {
        Self {
            tab: TABS.value(&stored.tab).unwrap_or_default(),
            selection: stored.selection,
            direction: DIRECTIONS.value(&stored.direction).unwrap_or_default(),
            only: CATEGORIES.values(&stored.only),
            show_unchanged: stored.unchanged,
            folds: stored.folds,
            unfolded: stored.unfolded,
            neighbourhood: stored.around.map(|(of, steps)| crate::Neighbourhood { of, steps }),
            helpers: HELPERS.values(&stored.helpers),
            passes: stored.passes,
            play: stored.play,
            spotlight: stored.spotlight,
        }
    }
}
