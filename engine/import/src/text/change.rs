//! Reads one change: its headline, notes and diff, and the actions that it triggers.

use std::sync::Arc;

use ecow::EcoString;
use planscope_address::{Item, Resource, ResourceMode};
use planscope_plan::{
    Action, Address, Change, ChangeReason, Deferred, Diff, DiffAction, DiffShape, Import, Invocation,
    LifecycleTrigger, OnFailure, OutputChange, SourceBlock, StatedReason, TriggerEvent,
};
use planscope_syntax::{Side, Span};
use planscope_value::Value;

use super::TextReader;
use super::body::{DiffParser, Member, entries};
use super::cursor::LineUse;
use super::headline::{BlockHeader, Headline, HeadlineKind, HeadlineNote};
use super::row::Bracket;
use super::sides::{forcing_paths, is_hidden_blocks, value_of};
use crate::entry::{action_address, instance_address, parse_entry, skipped_change};

/// Whether the line starts a headline, a note or a block header, and so does not continue a wrapped line.
fn stands_alone(line: &str) -> bool {
    line.trim_start().starts_with(['#', '(']) || BlockHeader::parse(line).is_some()
}

impl TextReader<'_> {
    /// Reads the change whose headline is at the cursor. `None` if there is no headline there.
    pub(super) fn take_change(&mut self) -> Option<()> {
        let first = self.cursor.at;
        let familiar = |line: &str| Headline::parse(line).filter(|it| it.kind().is_some());
        let headline = self
            .cursor
            .take(familiar, stands_alone)
            .or_else(|_| self.cursor.take(Headline::parse, stands_alone))
            .ok()?;
        let heading = self.cursor.span_from(first);
        let mut notes = Vec::new();
        while let Some(line) = self.cursor.peek().filter(|line| line.starts_with(['#', '('])) {
            match self.cursor.take(HeadlineNote::parse, stands_alone) {
                Ok(note) => notes.push(note),
                // The identity of an `import` block spans several lines, which are skipped.
                Err(_) if !notes.is_empty() && Headline::parse(line).is_none() => {
                    self.cursor.record_use(self.cursor.at..self.cursor.at + 1, LineUse::Skipped);
                    self.cursor.at += 1;
                }
                Err(_) => break,
            }
        }
        let header =
            self.cursor.take(BlockHeader::parse, |line| line.starts_with("    ") || stands_alone(line)).ok();
        let sign = header.as_ref().and_then(|header| header.action);
        let unfamiliar = |action, reason: fn(EcoString) -> StatedReason| {
            HeadlineKind::Change(action, Some(ChangeReason::Stated(reason(headline.phrase.as_str().into()))))
        };
        let kind = match (headline.kind(), sign) {
            (Some(kind), _) => kind,
            // An unknown phrase with no block under it is an ordinary comment.
            _ if header.is_none() => {
                self.cursor.at = first;
                return None;
            }
            (_, Some(action)) => unfamiliar(action, StatedReason::Unfamiliar),
            _ => unfamiliar(Action::Unknown, StatedReason::UnfamiliarAction),
        };
        if kind != HeadlineKind::Invocation {
            self.begin_unless_open();
        }
        let members = self.members_of(header.as_ref());
        let whole = self.cursor.span_from(first);
        if kind == HeadlineKind::Invocation {
            let invocation =
                action_address(&headline.address).ok().map(|action| invocation(action, members, whole));
            self.printed.invocations.extend(invocation);
            return Some(());
        }

        let address = if let HeadlineKind::MoveTo(address) = &kind { address } else { &headline.address };
        // A deferred change may have `[*]` for its keys.
        let plain = if kind == HeadlineKind::Deferred { &address.replace("[*]", "") } else { address };
        let mut entry = match parse_entry(plain, Action::NoOp, heading) {
            Ok(entry) => entry,
            Err(error) => {
                self.printed.diagnostics.push(skipped_change(error));
                return Some(());
            }
        };
        let change = &mut entry.change;
        change.deposed = headline.deposed.as_deref().map(Into::into);
        (change.action, change.reason) = match &kind {
            HeadlineKind::Change(action, reason) => (*action, reason.clone()),
            HeadlineKind::Replace(reason) => {
                (sign.filter(|it| it.is_replace()).unwrap_or(Action::DeleteThenCreate), Some(reason.clone()))
            }
            HeadlineKind::Drift(action) => (*action, None),
            HeadlineKind::Deferred => (sign.unwrap_or(Action::NoOp), None),
            HeadlineKind::MoveTo(_) | HeadlineKind::Import | HeadlineKind::Invocation => (Action::NoOp, None),
        };
        match kind {
            HeadlineKind::MoveTo(_) => notes.push(HeadlineNote::MovedFrom(headline.address.clone())),
            HeadlineKind::Import => notes.insert(0, HeadlineNote::Imported(String::new())),
            _ => {}
        }
        notes.into_iter().for_each(|note| add_note(change, note));
        add_diff(change, members, heading, whole);
        self.lacks_values |= header.is_none();
        self.take_triggered(change);

        match kind {
            HeadlineKind::Deferred => {
                change.address = change.address.clone().spelled(address);
                let reason = deferral(change.reason.take());
                self.printed.deferred.push(Deferred { change: entry.change, reason });
            }
            HeadlineKind::Drift(_) => self.printed.drift.push(entry.change),
            HeadlineKind::MoveTo(_) if self.is_in_drift => self.printed.drift.push(entry.change),
            HeadlineKind::Replace(_) => {
                entry.knows_halves = sign.is_some_and(Action::is_replace);
                self.printed.entries.push(entry);
            }
            _ => self.printed.entries.push(entry),
        }
        Some(())
    }

    /// Reads the rows under "Changes to Outputs".
    pub(super) fn take_outputs(&mut self) {
        let mut body = DiffParser::new(&mut self.cursor);
        while let Some(Member { key, diff, span }) = body.output() {
            let Some(name) = key.name() else { continue };
            let action = match diff.action {
                DiffAction::Created => Action::Create,
                DiffAction::Removed => Action::Delete,
                DiffAction::Updated | DiffAction::Unchanged => Action::Update,
            };
            let sides = [Side::Before, Side::After].map(|side| value_of(&diff, side));
            let sensitive = matches!(diff.shape, DiffShape::Masked(_));
            let output = OutputChange::new(name, action, sides, Some(span));
            self.printed.outputs.push(OutputChange { sensitive, stated_diff: Some(diff), ..output });
        }
        let DiffParser { is_cut, unread, .. } = body;
        self.note_gaps(is_cut, unread);
    }

    fn members_of(&mut self, header: Option<&BlockHeader>) -> Vec<Member> {
        if !header.is_some_and(|header| header.has_body) {
            return Vec::new();
        }
        let mut body = DiffParser::new(&mut self.cursor);
        let (members, _) = body.members(Bracket::Brace);
        let DiffParser { is_cut, unread, .. } = body;
        self.note_gaps(is_cut, unread);
        members
    }

    fn note_gaps(&mut self, is_cut: bool, unread: Vec<Span>) {
        if is_cut {
            // The unread lines after a truncated diff come from a wrapper or CI, so the plan stops at the first.
            self.printed.stops_at = Some(unread.first().copied().unwrap_or_else(|| self.cursor.last_span()));
        } else {
            self.unread.extend(unread);
        }
    }

    fn take_triggered(&mut self, change: &Change) {
        let (mut is_before, mut stated_address, mut list_index) = (None, None, 0);
        while let Some(line) = self.cursor.peek() {
            let first = self.cursor.at;
            let named = line.strip_prefix("# ").and_then(|text| action_address(text).ok());
            if let Some(when) = line.strip_prefix("# Actions to be invoked ") {
                (is_before, list_index) = (Some(when.starts_with("before")), 0);
            } else if named.is_some() && is_before.is_some() {
                stated_address = named;
            } else if let Some((is_before, header)) =
                is_before.zip(BlockHeader::parse(line).filter(|it| it.is_action))
            {
                self.cursor.at += 1;
                let members = self.members_of(Some(&header));
                let item = Item::Resource(Resource::new(ResourceMode::Action, header.type_name, header.name));
                let action = stated_address.take().unwrap_or_else(|| change.address.module().child(item));
                let trigger = LifecycleTrigger {
                    resource: change.address.clone(),
                    event: event(change.action, is_before),
                    block_index: 0,
                    list_index,
                    on_failure: OnFailure::Halt,
                };
                list_index += 1;
                let run = invocation(action, members, self.cursor.span_from(first));
                self.printed.invocations.push(Invocation { trigger: Some(trigger), ..run });
                continue;
            } else {
                return;
            }
            self.cursor.at += 1;
        }
    }
}

fn event(action: Action, is_before: bool) -> TriggerEvent {
    match (action, is_before) {
        (Action::Update, true) => TriggerEvent::BeforeUpdate,
        (Action::Update, false) => TriggerEvent::AfterUpdate,
        (Action::Delete, true) => TriggerEvent::BeforeDestroy,
        (Action::Delete, false) => TriggerEvent::AfterDestroy,
        (_, true) => TriggerEvent::BeforeCreate,
        (_, false) => TriggerEvent::AfterCreate,
    }
}

fn invocation(action: Address, members: Vec<Member>, span: Span) -> Invocation {
    let config =
        members.first().map_or_else(Value::empty_object, |config| value_of(&config.diff, Side::After));
    Invocation { action, provider: EcoString::new(), config, trigger: None, span }
}

fn add_note(change: &mut Change, note: HeadlineNote) {
    match note {
        HeadlineNote::Reason(reason) => change.reason = Some(reason),
        HeadlineNote::MovedFrom(from) => change.previous_address = instance_address(&from),
        HeadlineNote::MovedAway(from) => {
            (change.previous_address, change.reason) =
                (instance_address(&from), Some(ChangeReason::NoMoveTarget));
        }
        HeadlineNote::Imported(id) => change.importing = Some(Import { id: id.into(), ..Import::default() }),
        HeadlineNote::Other => {}
    }
}

fn add_diff(change: &mut Change, members: Vec<Member>, header: Span, whole: Span) {
    let arguments = members.iter().filter_map(|member| Some((member.key.name()?, member.span))).collect();
    change.block = Some(Arc::new(SourceBlock { header, whole, arguments }));
    let entries = entries(members);
    let blocks =
        entries.iter().filter(|it| matches!(it.diff.shape, DiffShape::Blocks(_)) && !is_hidden_blocks(it));
    change.block_names = blocks.map(|it| it.name.clone()).collect();
    change.stated_diff = Some(entries.as_slice().into());
    let object = Diff::new(DiffAction::Updated, DiffShape::Object(entries));
    forcing_paths(&object, &mut Vec::new(), &mut change.replace_paths);
    if !matches!(change.action, Action::Create | Action::Read) {
        change.before = value_of(&object, Side::Before);
    }
    if !matches!(change.action, Action::Delete | Action::Forget) {
        change.after = value_of(&object, Side::After);
    }
}

/// Translates the note under a deferred change to the `reason` that plan JSON uses.
fn deferral(note: Option<ChangeReason>) -> EcoString {
    let Some(ChangeReason::Stated(StatedReason::Unfamiliar(note))) = note else { return "unknown".into() };
    let words = [
        ("number of resource instances", "instance_count_unknown"),
        ("resource configuration", "resource_config_unknown"),
        ("provider configuration", "provider_config_unknown"),
        ("is deferred", "deferred_prereq"),
        ("not yet been created", "absent_prereq"),
    ];
    words.iter().find(|(phrase, _)| note.contains(phrase)).map_or(note, |&(_, word)| word.into())
}
