use std::cell::RefCell;
use std::collections::BTreeMap;

use planscope_page_model::drafts::{
    DraftStore, DraftVersion, EncodedVersion, OwnVersion, delete, list, save,
};
use planscope_page_model::lesson::{LessonRun, StepEdits};
use planscope_protocol::link::Link;
use planscope_protocol::{File, Workspace};

const MINUTE: f64 = 60_000.0;

struct MemoryStore {
    items: RefCell<BTreeMap<String, String>>,
    room: usize,
}

impl DraftStore for MemoryStore {
    type Text = String;

    fn keys(&self) -> Vec<String> {
        self.items.borrow().keys().cloned().collect()
    }

    fn get(&self, key: &str) -> Option<String> {
        self.items.borrow().get(key).cloned()
    }

    fn set(&self, key: &str, value: &String) -> bool {
        let mut items = self.items.borrow_mut();
        let others: usize = items.iter().filter(|it| it.0 != key).map(|it| it.1.len()).sum();
        let fits = others + value.len() <= self.room;
        if fits {
            items.insert(key.into(), value.into());
        }
        fits
    }

    fn remove(&self, key: &str) {
        self.items.borrow_mut().remove(key);
    }
}

impl MemoryStore {
    fn new(room: usize) -> Self {
        Self { items: RefCell::default(), room }
    }

    fn write(&self, own: Option<&OwnVersion<String>>, text: &str, now: f64) -> Option<OwnVersion<String>> {
        save(self, own, EncodedVersion::new(link(text), None, now))
    }

    fn texts(&self) -> Vec<Vec<String>> {
        let text = |version: &DraftVersion| version.link().unwrap_or_default().workspace.after.remove(0).text;
        list(self).iter().map(|versions| versions.iter().map(text).collect()).collect()
    }
}

fn link(text: &str) -> Link {
    let workspace = Workspace { after: vec![File::new("main.tf", text)], ..Workspace::default() };
    Link { workspace, ..Link::default() }
}

#[test]
fn the_frozen_draft_still_opens() {
    let store = MemoryStore::new(usize::MAX);
    store.set("planscope.draft.1700000000000", &include_str!("draft-1.json").into());
    assert_eq!(store.texts(), [["# edited\n"]]);
    let version = &list(&store)[0][0];
    assert_eq!(version.lesson_run(&version.link().unwrap()).given, Some(link("# given\n").workspace));
    assert_eq!(version.link().unwrap().position.unwrap().round, 2);
}

#[test]
fn the_frozen_draft_of_a_lesson_still_opens() {
    let store = MemoryStore::new(usize::MAX);
    store.set("planscope.draft.1700000000000", &include_str!("draft-lesson.json").into());
    let version = &list(&store)[0][0];
    let opened = version.link().unwrap();
    let edits = [(1, StepEdits { files: link("# mine\n").workspace, is_ahead: true })].into();
    let lesson_run = LessonRun { edits, ..LessonRun::of(link("# given\n").workspace) };
    assert_eq!(version.lesson_run(&opened), lesson_run);
    assert_eq!(opened.position.as_ref().map(|it| (it.furthest, it.edited)), Some((1, true)));
    assert!(opened.lesson.as_ref().unwrap().steps[1].fresh);

    let again = save(&store, None, EncodedVersion::new(opened.clone(), Some(&lesson_run), 0.0)).unwrap();
    assert_eq!(DraftVersion::read(&store, again.key()).unwrap().lesson_run(&opened), lesson_run);
}

#[test]
fn an_earlier_draft_of_a_lesson_being_written_keeps_its_newest_files() {
    let store = MemoryStore::new(usize::MAX);
    let text = include_str!("draft-1.json").replace(r#"\"position"#, r#"\"lesson\":{},\"position"#);
    store.set("planscope.draft.1700000000000", &text);
    let version = &list(&store)[0][0];
    assert_eq!(version.lesson_run(&version.link().unwrap()), LessonRun::of(link("# edited\n").workspace));
}

#[test]
fn a_pause_or_a_large_loss_starts_a_version() {
    let (store, long) = (MemoryStore::new(usize::MAX), "x".repeat(200));
    let mut own = None;
    for (text, now) in [("a", 0.0), ("ab", 1.0), ("abc", 6.0), (&long, 7.0), ("z", 8.0)] {
        own = store.write(own.as_ref(), text, now * MINUTE);
    }
    assert_eq!(store.texts(), [["z", &long, "ab"]]);
}

#[test]
fn a_draft_is_named_for_its_first_block() {
    let store = MemoryStore::new(usize::MAX);
    store.write(None, "module \"net\" { source = \"./net\" }", 0.0);
    assert_eq!(list(&store)[0][0].title, "net");
}

#[test]
fn the_history_is_short() {
    let store = MemoryStore::new(usize::MAX);
    (0..30).fold(None, |own, n| store.write(own.as_ref(), &n.to_string(), f64::from(n) * 6.0 * MINUTE));
    assert_eq!(store.texts(), [["29", "28", "27", "26", "25", "24", "23", "22", "21"]]);
    assert_eq!(store.keys().len(), 9);
}

fn block(name: &str) -> String {
    format!("resource \"terraform_data\" \"{name}\" {{\n  input = \"{name} {name}\"\n}}\n")
}

#[test]
fn text_that_other_work_replaced_leaves_the_history_as_a_draft() {
    let store = MemoryStore::new(usize::MAX);
    let mut own = store.write(None, &block("typed"), 0.0);
    let mut text = block("pasted");
    for n in 0..20 {
        own = store.write(own.as_ref(), &text, 1.0 + f64::from(n) * 6.0 * MINUTE);
        text += &block(&format!("more_{n}"));
    }
    let drafts = store.texts();
    assert_eq!(drafts.iter().map(Vec::len).collect::<Vec<_>>(), [9, 1]);
    assert_eq!(drafts[1], [block("typed")]);
}

#[test]
fn short_text_that_was_replaced_outlasts_large_versions_in_a_full_store() {
    let store = MemoryStore::new(90_000);
    let first = store.write(None, &block("typed"), 0.0);
    let pastes = ["a", "b", "c", "d", "e", "f"].map(|letter| letter.repeat(20_000));
    pastes.iter().fold(first, |own, text| store.write(own.as_ref(), text, 1.0));
    let kept = store.texts().concat();
    assert!(kept.contains(&block("typed")));
    assert_eq!(pastes.map(|text| kept.contains(&text)), [false, false, true, true, true, true]);
}

#[test]
fn a_deleted_draft_is_restored_as_far_as_there_is_room() {
    let store = MemoryStore::new(9_000);
    let [a, b, other] = [("a", 2_000), ("b", 2_000), ("o", 5_000)].map(|(letter, size)| letter.repeat(size));
    let own = store.write(store.write(None, &a, 0.0).as_ref(), &b, 1.0).unwrap();
    assert!(delete(&store, own.key()).restore(&store));
    assert_eq!(store.texts(), [[&*b, &a]]);

    let deleted = delete(&store, own.key());
    store.write(None, &other, 2.0);
    assert!(deleted.restore(&store));
    assert_eq!(store.texts(), [[other], [b]]);
    assert!(!deleted.restore(&MemoryStore::new(100)));
}

#[test]
fn two_tabs_on_one_draft_lose_nothing_whichever_types_first() {
    for first_goes_on_first in [true, false] {
        let store = MemoryStore::new(usize::MAX);
        let first = store.write(None, "a", 0.0).unwrap();
        let second = OwnVersion::opened(&DraftVersion::read(&store, first.key()).unwrap(), link("a"));
        let mut turns = [(first, "a1"), (second, "a2")];
        if !first_goes_on_first {
            turns.reverse();
        }
        let [one, _] = turns.map(|(own, text)| store.write(Some(&own), text, 1.0).unwrap());
        let mut newest: Vec<String> = store.texts().into_iter().map(|mut it| it.remove(0)).collect();
        newest.sort();
        assert_eq!(newest, ["a1", "a2"]);

        delete(&store, one.key());
        let left: &[&str] = if first_goes_on_first { &["a2"] } else { &["a1", "a"] };
        assert_eq!(store.texts(), [left]);
    }
}

#[test]
fn history_gives_way_when_that_makes_room_and_other_drafts_never_do() {
    let store = MemoryStore::new(9_000);
    let [a, b, c, other] = ["a", "b", "c", "o"].map(|letter| letter.repeat(2_000));
    store.write(None, &other, 0.0);
    let own = [&a, &b, &c].iter().fold(None, |own, text| store.write(own.as_ref(), text, 1.0));
    let expected = [vec![c, b], vec![other]];
    assert_eq!(store.texts(), expected);
    assert!(store.write(own.as_ref(), &"d".repeat(8_000), 2.0).is_none());
    assert_eq!(store.texts(), expected);
}
