//! Renders a change with its causes and its diff.

use std::fmt::Write;

use planscope_look::{Dialect, Look, counted, forcing_text, is_whole, row_look, telling_rows};
use planscope_protocol::{BlindSpot, Change, DiffLine, DisplayKind, DisplayValue};
use planscope_vocabulary::first_of;

use super::{chip, place, prose};
use crate::words::{NOT_TRACED, escaped, facts, value_text};
use crate::{Cause, ChangeGroup, Report};

/// A longer diff of a whole new or deleted object starts closed.
const MAX_OPEN_ROWS: usize = 12;

pub(super) fn group(report: &Report, group: &ChangeGroup) -> String {
    let mut members = report.members(group);
    let Some(first) = members.next() else { return String::new() };
    let mut text = article(report, first, group.members.len() - 1, &group.causes);
    if group.is_untraced {
        let _ = write!(text, r#"<p class="quiet">{}</p>"#, prose(NOT_TRACED));
    }
    if !group.assumed.is_empty() {
        let keys: Vec<String> =
            group.assumed.iter().map(|key| format!("<code>{}</code>", escaped(key))).collect();
        let _ =
            write!(text, r#"<p class="quiet">≈ It rests on assumptions about {}.</p>"#, first_of(&keys, 6));
    }
    if group.members.len() > 1 {
        let _ = write!(
            text,
            "<details class=\"alike\"><summary>{}</summary>",
            counted(group.members.len() - 1, "other instance")
        );
        members.for_each(|change| text += &single(report, change));
        text += "</details>";
    }
    text + "</article>\n"
}

pub(super) fn single(report: &Report, change: &Change) -> String {
    article(report, change, 0, &[]) + "</article>\n"
}

pub(super) fn blind_spot(report: &Report, spot: &BlindSpot) -> String {
    let (look, address) = (Look::of_action(report.view.dialect, spot.action), escaped(&spot.address));
    let mut text = format!(
        r#"<article data-blind-spot="{address}" data-tone="{}"><h3>{}<code>{address}</code>{}</h3><p>{}</p>{}"#,
        look.tone,
        chip(look, look.word),
        place(spot.place.as_ref()),
        prose(&spot.sentence),
        diff(&spot.diff, report.view.dialect)
    );
    let dependents: Vec<String> =
        spot.dependents.iter().map(|it| format!("<code>{}</code>", escaped(&it.label))).collect();
    if !dependents.is_empty() {
        let _ = write!(text, "<p>May change with it: {}.</p>", first_of(&dependents, 12));
    }
    if let Some(advice) = &spot.advice {
        let _ = write!(text, r#"<p class="quiet">{}</p>"#, prose(advice));
    }
    text + "</article>\n"
}

/// The opening tag and the contents of a change's `<article>`. The caller closes it.
fn article(report: &Report, change: &Change, others: usize, causes: &[Cause]) -> String {
    let others = if others == 0 { String::new() } else { format!("and {others} more like it") };
    let (look, address) = (Look::of_action(report.view.dialect, change.action), escaped(&change.address));
    let mut text = format!(
        r#"<article data-change="{address}" data-tone="{}"><h3>{}<code>{address}</code>{others}{}</h3>"#,
        look.tone,
        chip(look, look.word),
        place(change.place.as_ref())
    );
    if !change.labels.is_empty() {
        let _ = write!(text, r#"<p class="quiet">{}</p>"#, escaped(&change.labels.join(" · ")));
    }
    if !causes.is_empty() {
        text += "<ol>";
        let mut last_source = None;
        for Cause { reason, source } in causes {
            let _ = write!(text, "<li>{} {}", prose(&reason.text), place(reason.place.as_ref()));
            if let Some(source) = source.as_ref().filter(|source| last_source != Some(*source)) {
                let _ = write!(text, "<pre>{}</pre>", escaped(source));
                last_source = Some(source);
            }
            text += "</li>";
        }
        text += "</ol>";
    }
    let reason = change.reason.clone().filter(|_| causes.is_empty());
    for sentence in reason.into_iter().chain(facts(change)) {
        let _ = write!(text, "<p>{}</p>", prose(&sentence));
    }
    text + &diff(&change.diff, report.view.dialect)
}

pub(super) fn diff(lines: &[DiffLine], dialect: Dialect) -> String {
    let rows: Vec<String> = telling_rows(lines).map(|line| row(line, dialect)).collect();
    let list = format!(r#"<ul class="diff">{}</ul>"#, rows.concat());
    match rows.len() {
        0 => String::new(),
        count if is_whole(lines) && count > MAX_OPEN_ROWS => {
            format!("<details><summary>{count} rows of attributes</summary>{list}</details>")
        }
        _ => list,
    }
}

fn row(line: &DiffLine, dialect: Dialect) -> String {
    let (Look { tone, .. }, sign) = row_look(line);
    let before = line.before.iter().map(|it| format!("<del>{}</del>", value(it, dialect)));
    let values: Vec<String> = before.chain(line.after.iter().map(|it| value(it, dialect))).collect();
    let name = match (line.name.is_empty(), values.is_empty()) {
        (true, true) => "{…}".to_owned(),
        (true, false) | (false, true) => escaped(&line.name),
        (false, false) => escaped(&line.name) + dialect.words().assignment,
    };
    let forcing = forcing_text(line).map(|text| format!(" <b>{text}</b>")).unwrap_or_default();
    let indent = if line.depth == 0 {
        String::new()
    } else {
        format!(r#" style="margin-left:{}ch""#, 2 * u32::from(line.depth))
    };
    format!(
        r#"<li data-tone="{tone}"{indent}><b>{sign}</b><span>{name}{}{forcing}</span></li>"#,
        values.join(" → ")
    )
}

fn value(value: &DisplayValue, dialect: Dialect) -> String {
    let text = escaped(&value_text(value, dialect));
    match value.kind {
        DisplayKind::Known => text,
        DisplayKind::Assumed => {
            format!(r#"<abbr title="Assumed: the real value is not known here">≈ {text}</abbr>"#)
        }
        DisplayKind::KnownAfterApply | DisplayKind::Sensitive => format!("<i>{text}</i>"),
    }
}
