//! Drafts and their earlier versions, in a store that several browser tabs share without locks.
//!
//! Each version has a key of its own: `planscope.draft.ID`, or `planscope.draft.ID.PREVIOUS` if it follows
//! another. A version that nothing follows is the newest of a draft. A tab overwrites the files only of a
//! version that it started itself, so two tabs that edit one draft make two drafts.

mod loss;

use planscope_protocol::link::{Link, LinkError};
use serde::{Deserialize, Serialize};

use crate::lesson::LessonRun;
use crate::stored_run::StoredRun;

const PREFIX: &str = "planscope.draft.";
const MAX_EARLIER_VERSIONS: usize = 8;
/// After this long, the next edit starts a new version.
const VERSION_MS: f64 = 5.0 * 60_000.0;

pub trait DraftStore {
    /// The store's own type of string. Converting megabytes to a Rust string takes longer than a frame.
    type Text: From<String> + Into<String> + PartialEq;

    fn keys(&self) -> Vec<String>;
    fn get(&self, key: &str) -> Option<Self::Text>;
    /// Returns `false` if there is no room.
    fn set(&self, key: &str, value: &Self::Text) -> bool;
    fn remove(&self, key: &str);
}

/// One saved state of a draft. Browsers keep these for ever, so fields may only be added.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct DraftVersion {
    #[serde(skip)]
    pub key: String,
    /// Milliseconds since the epoch.
    pub saved: f64,
    pub title: String,
    /// The JSON of a link.
    link: String,
    #[serde(flatten)]
    lesson_run: StoredRun,
}

/// A version with its link decoded.
struct DraftContents {
    link: Link,
    lesson_run: StoredRun,
}

impl DraftContents {
    /// Whether the two have the same files and lesson. The view and the position may differ.
    fn is_same_work(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.link, &other.link);
        ours.workspace == theirs.workspace
            && ours.lesson == theirs.lesson
            && self.lesson_run == other.lesson_run
    }
}

impl DraftVersion {
    pub fn read(store: &impl DraftStore, key: &str) -> Option<Self> {
        Some(Self { key: key.to_owned(), ..serde_json::from_str(&store.get(key)?.into()).ok()? })
    }

    pub fn link(&self) -> Result<Link, LinkError> {
        Link::from_json(&self.link)
    }

    /// The learner's files for the lesson in `link`, which must be this version's own link.
    pub fn lesson_run(&self, link: &Link) -> LessonRun {
        self.lesson_run.read().unwrap_or_else(|| {
            // Drafts of earlier releases may hold outdated files in `original` if their lesson was being
            // written.
            let is_own = link.lesson.as_ref().is_some_and(|lesson| lesson.folder.is_none());
            let is_tried = link.position.as_ref().is_some_and(|position| !position.solved.is_empty());
            let given = self.lesson_run.given().filter(|_| is_tried || !is_own);
            LessonRun::of(given.unwrap_or_else(|| link.workspace.clone()))
        })
    }

    fn contents(self) -> Option<DraftContents> {
        Some(DraftContents { link: self.link().ok()?, lesson_run: self.lesson_run })
    }
}

/// All drafts, newest first. Each is a list of its versions, newest first.
pub fn list(store: &impl DraftStore) -> Vec<Vec<DraftVersion>> {
    let keys = VersionKeys::of(store);
    let versions = |key| keys.chain(key).filter_map(|key| DraftVersion::read(store, key)).collect::<Vec<_>>();
    let mut drafts: Vec<_> =
        keys.0.iter().filter(|key| keys.successors(key) == 0).map(|key| versions(key)).collect();
    drafts.retain(|versions| !versions.is_empty());
    drafts.sort_by(|a, b| b[0].saved.total_cmp(&a[0].saved));
    drafts
}

/// Deletes a draft with its earlier versions, except for those that another draft shares.
pub fn delete(store: &impl DraftStore, key: &str) -> DeletedDraft {
    let keys = VersionKeys::of(store);
    let take = |key: &str| {
        let text = store.get(key)?.into();
        store.remove(key);
        Some((key.to_owned(), text))
    };
    DeletedDraft(keys.chain(key).take_while(|key| keys.successors(key) <= 1).filter_map(take).collect())
}

/// The keys and texts of a deleted draft's versions, newest first.
pub struct DeletedDraft(Vec<(String, String)>);

impl DeletedDraft {
    /// Puts back as many versions as there is room for, and tells whether the newest is among them.
    pub fn restore(&self, store: &impl DraftStore) -> bool {
        self.0.iter().take_while(|(key, text)| store.set(key, &text.clone().into())).count() > 0
    }
}

/// The version that this browser tab has open.
pub struct OwnVersion<Text> {
    key: String,
    /// When this tab started the version. `None` if the tab only opened it.
    started: Option<f64>,
    /// What the tab last read or wrote.
    contents: DraftContents,
    /// The stored text, if the tab wrote it. Comparing it is quicker than parsing.
    json: Option<Text>,
}

impl<Text> OwnVersion<Text> {
    /// `link` must be what [`DraftVersion::link`] gave.
    pub fn opened(version: &DraftVersion, link: Link) -> Self {
        let contents = DraftContents { link, lesson_run: version.lesson_run.clone() };
        Self { key: version.key.clone(), started: None, contents, json: None }
    }

    pub fn key(&self) -> &str {
        &self.key
    }
}

/// A version that is ready for [`save`]. Encoding is a separate step, because for a large workspace each of
/// the two takes a whole frame.
pub struct EncodedVersion<Text> {
    contents: DraftContents,
    json: Text,
    size: usize,
    now: f64,
}

impl<Text: From<String>> EncodedVersion<Text> {
    pub fn new(link: Link, lesson_run: Option<&LessonRun>, now: f64) -> Self {
        let version = DraftVersion {
            key: String::new(),
            saved: now,
            title: title(&link),
            link: link.to_json(),
            lesson_run: lesson_run.map(StoredRun::new).unwrap_or_default(),
        };
        // Serializing strings and a number cannot fail.
        let json = serde_json::to_string(&version).unwrap_or_default();
        let contents = DraftContents { link, lesson_run: version.lesson_run };
        Self { contents, size: json.len(), json: json.into(), now }
    }
}

/// Stores the version, and returns what the tab has open from then on. Returns `None` if there is no room,
/// and then the tab keeps `own`.
pub fn save<S: DraftStore>(
    store: &S,
    own: Option<&OwnVersion<S::Text>>,
    EncodedVersion { contents, json, size, now }: EncodedVersion<S::Text>,
) -> Option<OwnVersion<S::Text>> {
    let keys = VersionKeys::of(store);
    // Another tab may have changed the stored version since, or the user may have deleted it.
    let own = own.filter(|own| {
        let holds_ours =
            || Some(DraftVersion::read(store, &own.key)?.contents()?.is_same_work(&own.contents));
        (own.json.is_some() && store.get(&own.key) == own.json) || holds_ours() == Some(true)
    });
    let goes_on = |own: &&OwnVersion<_>| {
        let is_recent = own.started.is_some_and(|started| now - started < VERSION_MS);
        let is_small = !loss::is_notable(&own.contents.link.workspace, &contents.link.workspace)
            && !contents.lesson_run.drops_edits_of(&own.contents.lesson_run);
        own.contents.is_same_work(&contents) || (is_recent && is_small && keys.successors(&own.key) == 0)
    };
    let (key, started) = match own.filter(goes_on) {
        Some(own) => (own.key.clone(), own.started),
        None => (keys.unused(now, own.map(|own| id(&own.key))), Some(now)),
    };
    if !store.set(&key, &json) {
        set_in_place_of_history(store, &keys, own.map(OwnVersion::key), &key, &json, size)?;
    }
    shorten_history(store, &key, now);
    Some(OwnVersion { key, started, contents, json: Some(json) })
}

/// Drops a draft's oldest versions. One that holds the last copy of a replaced text becomes a draft of its
/// own instead.
fn shorten_history(store: &impl DraftStore, key: &str, now: f64) {
    let keys = VersionKeys::of(store);
    let unshared: Vec<&str> = keys.chain(key).take_while(|key| keys.successors(key) <= 1).collect();
    for old in unshared.into_iter().skip(1 + MAX_EARLIER_VERSIONS).rev() {
        let kept = store.get(old).filter(|_| was_replaced(store, &keys, old));
        store.remove(old);
        if let Some(text) = kept {
            store.set(&VersionKeys::of(store).unused(now, None), &text);
        }
    }
}

/// Whether the next version replaced this one's text with unrelated work, so that this is the last copy.
fn was_replaced(store: &impl DraftStore, keys: &VersionKeys, key: &str) -> bool {
    let workspace = |key: &str| Some(DraftVersion::read(store, key)?.link().ok()?.workspace);
    let versions = || Some((workspace(key)?, workspace(keys.following(key).next()?)?));
    versions().is_some_and(|(old, new)| loss::is_replaced(&old, &new))
}

/// Makes room for `json` by deleting earlier versions, but only if that is sure to be enough. The oldest go
/// first. The last copy of a much shorter text goes last, as deleting it would free little.
fn set_in_place_of_history<S: DraftStore>(
    store: &S,
    keys: &VersionKeys,
    own: Option<&str>,
    key: &str,
    json: &S::Text,
    needed: usize,
) -> Option<()> {
    let size = |key: &str| store.get(key).map_or(0, |value| key.len() + value.into().len());
    let is_earlier =
        |other: &&String| *other != key && (keys.successors(other) > 0 || Some(other.as_str()) == own);
    let mut earlier: Vec<&String> = keys.0.iter().filter(is_earlier).collect();
    if earlier.iter().map(|key| size(key)).sum::<usize>() + size(key) < key.len() + needed {
        return None;
    }
    earlier.sort_by_cached_key(|key| 4 * size(key) < needed && was_replaced(store, keys, key));
    earlier.into_iter().find_map(|old| {
        store.remove(old);
        store.set(key, json).then_some(())
    })
}

/// The keys of all versions, oldest first.
struct VersionKeys(Vec<String>);

impl VersionKeys {
    fn of(store: &impl DraftStore) -> Self {
        let mut keys = store.keys();
        keys.retain(|key| key.starts_with(PREFIX));
        keys.sort_by(|a, b| (id(a).len(), id(a)).cmp(&(id(b).len(), id(b))));
        Self(keys)
    }

    fn successors(&self, key: &str) -> usize {
        self.following(key).count()
    }

    fn following(&self, key: &str) -> impl Iterator<Item = &String> {
        self.0.iter().filter(move |other| previous_id(other) == Some(id(key)))
    }

    /// The key, and then the keys of its earlier versions.
    fn chain<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        let previous =
            |key: &&str| self.0.iter().map(String::as_str).find(|it| Some(id(it)) == previous_id(key));
        std::iter::successors(Some(key), previous).take(self.0.len())
    }

    /// A key for a new version that follows the version with the id `previous`.
    fn unused(&self, now: f64, previous: Option<&str>) -> String {
        let last = self.0.last().and_then(|key| id(key).parse::<u64>().ok()).unwrap_or(0);
        let key = format!("{PREFIX}{}", last.saturating_add(1).max(now as u64));
        previous.map_or(key.clone(), |previous| format!("{key}.{previous}"))
    }
}

fn id(key: &str) -> &str {
    key.split('.').nth(2).unwrap_or_default()
}

fn previous_id(key: &str) -> Option<&str> {
    key.split('.').nth(3)
}

/// A name by which the user will recognise the work: that of the lesson, the first resource or module, or the
/// first file.
fn title(link: &Link) -> String {
    if let Some(lesson) = &link.lesson {
        return format!("Lesson: {}", lesson.title);
    }
    let mut files = link.workspace.after.iter().chain(&link.workspace.before);
    let mut lines = files.clone().flat_map(|file| file.text.lines());
    let block = lines.find(|line| line.starts_with("resource \"") || line.starts_with("module \""));
    match block.and_then(|block| block.split('{').next()) {
        Some(header) => header.split('"').skip(1).step_by(2).collect::<Vec<_>>().join("."),
        None => files.find(|file| !file.is_blank()).map_or("Untitled", |file| &file.path).to_owned(),
    }
}
