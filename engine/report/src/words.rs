//! Wording that the formats share.

use std::borrow::Cow;

use planscope_export::printable;
use planscope_look::{Dialect, Look, counted, other_assumptions};
use planscope_protocol::{
    Action, Assumption, BlindSpot, Category, Change, DisplayKind, DisplayValue, Outcome, Severity, Side,
    SourceRange, Tally,
};
use planscope_vocabulary::first_of;

use super::{ChangeGroup, Report};

impl Report {
    pub(super) fn members<'a>(&'a self, group: &'a ChangeGroup) -> impl Iterator<Item = &'a Change> {
        group.members.iter().filter_map(|&index| self.view.changes.resources.get(index))
    }

    pub(super) fn is_destructive(&self, group: &ChangeGroup) -> bool {
        let is_destructive =
            |change: &Change| super::is_destructive(change.action) && !change.lacks_only_a_pack;
        self.members(group).next().is_some_and(is_destructive)
    }

    /// The blind spots, or none if errors make them meaningless.
    pub(super) fn blind_spots(&self) -> &[BlindSpot] {
        if self.view.outcome == Outcome::Broken { &[] } else { &self.view.blind_spots }
    }

    /// The sentence that a report with blind spots leads with.
    pub(super) fn not_seen(&self) -> Option<String> {
        let tally = self.tallies().iter().find(|tally| tally.category == Category::NotSeen)?;
        Some(format!(
            "This has {}: more may change than planscope can show.",
            counted(tally.count as usize, "blind spot")
        ))
    }

    /// The assumptions that a change rests on, and a sentence that counts the others.
    pub(super) fn assumptions(&self) -> (Vec<&Assumption>, Option<String>) {
        let behind: Vec<_> = self.view.assumptions.iter().filter(|it| it.is_behind_change).collect();
        let others = other_assumptions(behind.len(), self.view.assumptions.len());
        (behind, others)
    }

    /// Such as "2 update".
    pub(super) fn tally_text(&self, tally: &Tally) -> String {
        format!("{} {}", tally.count, Look::of_category(self.view.dialect, tally.category).word)
    }

    /// The counts by category, or none if errors make them meaningless.
    pub(super) fn tallies(&self) -> &[Tally] {
        if self.view.outcome == Outcome::Broken { &[] } else { &self.view.summary }
    }

    pub(super) fn errors(&self) -> usize {
        self.view.diagnostics.iter().filter(|it| it.severity == Severity::Error).count()
    }

    /// The headline for a plan that has errors or changes no resource.
    pub(super) fn verdict(&self) -> Option<&str> {
        let is_idle = self.tallies().iter().all(|tally| tally.category == Category::Unchanged);
        match &self.view.no_changes {
            _ if self.errors() > 0 => Some("The plan has errors, and cannot be applied"),
            _ if !self.view.capabilities.lists_changes => Some("It lists no changes"),
            Some(why) => Some(&why.heading),
            None => is_idle.then_some("Only outputs change"),
        }
    }

    /// The sentence after the verdict of a plan with no changes.
    pub(super) fn why_no_changes(&self) -> Option<&str> {
        self.view.no_changes.as_ref().map(|why| why.sentence.as_str())
    }

    pub(super) fn stand_in_legend(&self) -> Option<&'static str> {
        let has_values = !self.view.changes.resources.is_empty() || !self.blind_spots().is_empty();
        (has_values && !self.view.assumptions.is_empty()).then_some("Values marked ≈ are stand-ins.")
    }

    /// A sentence for each way in which objects are destroyed, or `None` if none is.
    pub(super) fn danger(&self) -> Option<String> {
        let deleted = format!("will be {}", self.view.dialect.words().delete.participle);
        let outcomes = [
            (Category::Delete, deleted.as_str()),
            (Category::Replace, "will be replaced"),
            (Category::MayReplace, "may be replaced"),
            (Category::Unknown, "will get an action that planscope does not know"),
        ];
        let packless = self.view.changes.resources.iter().filter(|change| change.lacks_only_a_pack).count();
        let sentences = outcomes.iter().filter_map(|(category, outcome)| {
            let tally = self.tallies().iter().find(|tally| tally.category == *category)?;
            let harmless = if *category == Category::MayReplace { packless } else { 0 };
            let count = (tally.count as usize).saturating_sub(harmless);
            (count > 0).then(|| format!("{} {outcome}.", counted(count, "resource")))
        });
        let modules = self.blind_spots().iter().filter(|spot| spot.action == Action::Delete).count();
        let of_modules =
            (modules > 0).then(|| format!("Everything in {} will be deleted.", counted(modules, "module")));
        Some(of_modules.into_iter().chain(sentences).collect::<Vec<_>>().join(" "))
            .filter(|text| !text.is_empty())
    }

    /// A sentence on where the plan comes from.
    pub(super) fn origin(&self) -> String {
        let version = env!("CARGO_PKG_VERSION");
        match &self.view.imported {
            Some(imported) => format!("Read by planscope {version} from {}.", imported.taken_for),
            None => format!("Worked out by planscope {version}, without reading any real resource."),
        }
    }

    /// Sentences on what an imported file cannot tell.
    pub(super) fn caveats(&self) -> &[String] {
        self.view.imported.as_ref().map_or(&[], |imported| &imported.caveats)
    }

    /// The drift and the deferred changes of an imported plan, each with its title.
    pub(super) fn side_lists(&self) -> impl Iterator<Item = (&'static str, &[Change])> {
        let lists = self.view.imported.iter().flat_map(|it| {
            [("Changed outside the tool", it.drift.as_slice()), ("Deferred to a later plan", &it.deferred)]
        });
        lists.filter(|(_, changes)| !changes.is_empty())
    }

    /// The notes under a picture, which say what it leaves out or assumes.
    pub(super) fn footnotes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let narrowed = self.view.no_changes.iter().filter(|why| why.is_due_to_options);
        notes.extend(narrowed.map(|why| why.sentence.clone()));
        let unseen: Vec<_> = self.blind_spots().iter().map(|it| shortened(&it.address, 60)).collect();
        if !unseen.is_empty() {
            notes.push(format!("Not seen: what happens in {}.", first_of(&unseen, 4)));
        }
        let first_error = self.view.diagnostics.iter().find(|it| it.severity == Severity::Error);
        if let Some(error) = first_error {
            notes.push(format!("The plan has {}: {}.", counted(self.errors(), "error"), error.summary));
        }
        if !self.diagram.only.is_empty() {
            let words: Vec<_> =
                self.diagram.only.iter().map(|it| Look::of_category(self.view.dialect, *it).word).collect();
            notes.push(format!("Only these are drawn: {}.", words.join("; ")));
        }
        notes.extend(
            self.diagram.near.iter().map(|it| format!("Only what lies near {} is drawn.", shortened(it, 80))),
        );
        notes.extend(self.caveats().iter().cloned());
        let (behind, others) = self.assumptions();
        let keys: Vec<_> = behind.iter().map(|it| shortened(&it.key, 60)).collect();
        if !keys.is_empty() {
            notes.push(format!("It rests on assumptions about {}.", first_of(&keys, 4)));
        }
        notes.extend(others);
        notes
    }
}

pub(super) const NOT_TRACED: &str =
    "A report traces only so many changes back to their causes. The page and `planscope why` trace any.";

/// Shortens text to at most `max` characters. It drops the middle, since addresses differ at their ends.
pub(super) fn shortened(text: &str, max: usize) -> Cow<'_, str> {
    let length = text.chars().count();
    if length <= max {
        return Cow::Borrowed(text);
    }
    let tail = max.saturating_sub(1) / 2;
    let head = text.chars().take(max.saturating_sub(1) - tail);
    head.chain(['…']).chain(text.chars().skip(length - tail)).collect()
}

pub(super) fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n").replace('\t', "\\t")
}

/// Escapes text for use as content or as a quoted attribute, in both XML and HTML.
pub(super) fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in printable(text).chars() {
        match character {
            '&' => safe.push_str("&amp;"),
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '"' => safe.push_str("&quot;"),
            // XML has no way to write these two.
            '\u{fffe}' | '\u{ffff}' => safe.push(char::REPLACEMENT_CHARACTER),
            _ => safe.push(character),
        }
    }
    safe
}

pub(super) fn place_text(place: &SourceRange) -> String {
    // An absolute path would reveal the author's folders, so only its file name is shown.
    let name = place.path.rsplit('/').next().filter(|_| place.path.starts_with('/')).unwrap_or(&place.path);
    format!("{}{name}:{}", if place.side == Side::Before { "Before " } else { "" }, place.line)
}

pub(super) fn value_text(value: &DisplayValue, dialect: Dialect) -> Cow<'_, str> {
    match value.kind {
        DisplayKind::Known | DisplayKind::Assumed => Cow::Borrowed(&value.text),
        DisplayKind::KnownAfterApply => dialect.words().unknown_value.into(),
        DisplayKind::Sensitive => format!("({})", dialect.words().sensitive_label).into(),
    }
}

/// Sentences on a move or an `import` block that accompanies the change.
pub(super) fn facts(change: &Change) -> impl Iterator<Item = String> {
    let moved = change.moved_from.iter().map(|from| format!("Moved from `{from}`."));
    moved.chain(change.import_id.iter().map(|id| format!("Imported with id `{id}`.")))
}
