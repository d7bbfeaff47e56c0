//! Hides the secrets in a diff that carry no sensitive mark. Every view, text and report shows values through a
//! diff.

use std::borrow::Cow;

use ecow::EcoString;
use planscope_secrets::{HIDDEN, NameContext, masked_text};

use super::{Diff, DiffAction, DiffEntry, DiffShape};

/// `has_schema` says that a provider's schema declares these entries, and so has marked those that are sensitive.
pub(crate) fn entries(entries: &mut [DiffEntry], context: NameContext, has_schema: bool) {
    let contexts = |entry: &DiffEntry| {
        // A sibling entry can say that a value is secret, as `name` does for `value`. It may change too, so check
        // both sides.
        let [old, new] = [DiffAction::Removed, DiffAction::Created].map(|side| {
            let sibling = |key: &str| text(&entries.iter().find(|it| it.name == key)?.diff, side);
            if has_schema {
                context.declared_entry(&entry.name, &sibling)
            } else {
                context.entry(&entry.name, sibling)
            }
        });
        if old.is_secret() { old } else { new }
    };
    let is_blank = |entry: &DiffEntry| matches!(entry.diff.shape, DiffShape::Null | DiffShape::Unknown(_));
    let inner: Vec<NameContext> =
        entries.iter().map(|it| if is_blank(it) { NameContext::Open } else { contexts(it) }).collect();
    for (entry, context) in entries.iter_mut().zip(inner) {
        value(&mut entry.diff, context, has_schema);
    }
}

pub(crate) fn value(diff: &mut Diff, context: NameContext, has_schema: bool) {
    match &mut diff.shape {
        DiffShape::String(text) | DiffShape::Literal(text) if context.hides(text) => *text = HIDDEN.into(),
        DiffShape::String(text) => {
            if let Cow::Owned(masked) = masked_text(text) {
                *text = masked.into();
            }
        }
        DiffShape::Lines(all) => lines(all, context),
        DiffShape::Json(document) => value(document, context.of_document(), false),
        DiffShape::Swap { before, after } => {
            [before, after].into_iter().for_each(|it| value(it, context, has_schema))
        }
        DiffShape::Object(all) | DiffShape::Map(all) => entries(all, context, false),
        DiffShape::Blocks(blocks) => {
            for block in blocks {
                if let DiffShape::Object(all) = &mut block.shape {
                    entries(all, context.item(None), has_schema);
                }
            }
        }
        DiffShape::List(items) | DiffShape::Set(items) => {
            // The item after a flag such as `--password` is secret. The previous item is tracked for each side by
            // itself.
            let mut previous: [Option<EcoString>; 2] = [None, None];
            for item in items {
                let [old, new] = previous.each_ref().map(|previous| context.item(previous.as_deref()));
                let inner = if item.action == DiffAction::Removed { old } else { new };
                for (previous, side) in previous.iter_mut().zip([DiffAction::Removed, DiffAction::Created]) {
                    if is_on_side(item.action, side) {
                        *previous = text(item, side).filter(|it| it.starts_with('-')).map(EcoString::from);
                    }
                }
                value(item, inner, false);
            }
        }
        DiffShape::Literal(_)
        | DiffShape::Null
        | DiffShape::Unknown(_)
        | DiffShape::Masked(_)
        | DiffShape::Hidden(_) => {}
    }
}

/// `side` is `Removed` for Before and `Created` for After.
fn is_on_side(action: DiffAction, side: DiffAction) -> bool {
    action == side || matches!(action, DiffAction::Unchanged | DiffAction::Updated)
}

fn text(diff: &Diff, side: DiffAction) -> Option<&str> {
    match &diff.shape {
        DiffShape::String(text) | DiffShape::Literal(text) => Some(text),
        DiffShape::Swap { before, after } => {
            text(if side == DiffAction::Removed { before } else { after }, side)
        }
        _ => None,
    }
}

/// A secret may span lines, or be named on another line. So each side is searched as a whole.
fn lines(lines: &mut [(DiffAction, EcoString)], context: NameContext) {
    let mut edits = Vec::new();
    for side in [DiffAction::Removed, DiffAction::Created] {
        let own = || lines.iter().enumerate().filter(|(_, (action, _))| is_on_side(*action, side));
        let whole: String = own().flat_map(|(_, (_, line))| [line, "\n"]).collect();
        if context.hides(&whole) {
            edits.extend(own().map(|(index, _)| (index, HIDDEN.into())));
        } else if let Cow::Owned(masked) = masked_text(&whole) {
            let changed = own().zip(masked.split('\n')).filter(|((_, (_, line)), masked)| line != masked);
            edits.extend(changed.map(|((index, _), masked)| (index, EcoString::from(masked))));
        }
    }
    edits.into_iter().for_each(|(index, masked)| lines[index].1 = masked);
}
