//! Flattens a diff into rows. A [`Diff`] holds no sensitive value, so the rows are safe to show.

use ecow::EcoString;
use planscope_plan::{Dialect, Diff, DiffAction, DiffEntry, DiffShape};
use planscope_protocol::{DiffKind, DiffLine, DisplayKind, DisplayValue, Forcing, SourceRange, UnknownRef};
use planscope_value::{Origin, Quoted, Value, is_identifier};

/// What a diff belongs to. The page needs this address to ask why a value is unknown.
#[derive(Clone, Copy)]
pub(super) enum Owner<'a> {
    Instance(&'a str),
    Outputs,
    Other,
}

/// The syntax in which values are written.
#[derive(Clone, Copy, Default)]
pub(super) enum Notation {
    #[default]
    Hcl,
    Template,
}

impl Notation {
    fn of_diff(self, diff: &Diff) -> String {
        match (self, &diff.shape) {
            (Self::Hcl, _) => text(diff),
            (Self::Template, DiffShape::Lines(lines)) => {
                lines.iter().map(|(_, line)| line.as_str()).collect::<Vec<_>>().join("\n")
            }
            (Self::Template, _) => diff.template_text(),
        }
    }

    /// The value as text, with its secret parts masked.
    pub(super) fn of_value(self, value: &Value) -> String {
        match self {
            Self::Hcl => value.to_string(),
            Self::Template => Diff::of_value(value).template_text(),
        }
    }

    /// A value outside any diff, on one line.
    pub(super) fn shown(self, value: &Value) -> DisplayValue {
        if value.marks().is_secret() {
            withheld(DisplayKind::Sensitive)
        } else if !value.is_known() {
            withheld(DisplayKind::KnownAfterApply)
        } else {
            written(self.of_value(value), !value.deep_marks().assumptions().is_empty())
        }
    }
}

/// The rows of a diff. `place_of` finds the argument that sets a top-level attribute.
pub(super) fn lines(
    notation: Notation,
    entries: &[DiffEntry],
    owner: Owner<'_>,
    place_of: impl Fn(&str) -> Option<SourceRange>,
) -> Vec<DiffLine> {
    let mut rows = Rows(Vec::new());
    for entry in entries {
        let first = rows.0.len();
        rows.add(&entry.name, &entry.diff, RowContext { notation, ..RowContext::default() });
        if let Some(row) = rows.0.get_mut(first) {
            row.place = place_of(&entry.name);
        }
        for row in &mut rows.0[first..] {
            row.unknown = row.unknown.take().and_then(|unknown| match owner {
                Owner::Instance(address) => Some(UnknownRef {
                    address: address.into(),
                    attribute: Some(entry.name.to_string()),
                    ..unknown
                }),
                Owner::Outputs => Some(UnknownRef { address: format!("output.{}", entry.name), ..unknown }),
                Owner::Other => None,
            });
        }
    }
    rows.0
}

/// A value outside any diff, as HCL on one line.
pub(super) fn shown(value: &Value) -> DisplayValue {
    Notation::Hcl.shown(value)
}

#[derive(Clone, Copy, Default)]
struct RowContext {
    depth: u16,
    assumed: bool,
    notation: Notation,
}

struct Rows(Vec<DiffLine>);

impl Rows {
    fn add_in_place_of(&mut self, wrapper: &DiffLine, content: &Diff, context: RowContext) {
        let first = self.0.len();
        self.add(&wrapper.name, content, context);
        if wrapper.forcing != Forcing::No {
            self.0[first].forcing = wrapper.forcing;
        }
    }

    fn add(&mut self, name: &str, diff: &Diff, context: RowContext) {
        let assumed = context.assumed || !diff.assumptions.is_empty();
        let (here, inside) =
            (RowContext { assumed, ..context }, RowContext { depth: context.depth + 1, assumed, ..context });
        let mut row = DiffLine {
            depth: context.depth,
            kind: kind(diff.action),
            name: name.to_owned(),
            forcing: forcing(diff),
            ..DiffLine::default()
        };
        match &diff.shape {
            DiffShape::Hidden(_) => {
                row =
                    with_value(DiffLine { name: String::new(), ..row }, inline(diff, RowContext::default()));
            }
            DiffShape::Swap { before, after } => {
                (row.before, row.after) = (Some(inline(before, here)), Some(inline(after, here)));
                row.unknown = unknown(after);
            }
            DiffShape::Json(content) if content.action == diff.action => {
                return self.add_in_place_of(&row, content, here);
            }
            DiffShape::Lines(lines) if diff.action == DiffAction::Updated => {
                self.0.push(row);
                let rows = lines.iter().zip(key_lines(lines)).map(|((action, text), is_key)| {
                    let row =
                        DiffLine { depth: inside.depth, kind: kind(*action), is_key, ..DiffLine::default() };
                    with_value(row, written(text.to_string(), assumed))
                });
                return self.0.extend(rows);
            }
            DiffShape::Object(entries) | DiffShape::Map(entries) if !entries.is_empty() => {
                self.0.push(row);
                for entry in entries {
                    self.add(&key(&entry.name), &entry.diff, inside);
                    let is_key = entry.is_key() && diff.action == DiffAction::Updated;
                    self.0.last_mut().into_iter().filter(|_| is_key).for_each(|row| row.is_key = true);
                }
                return;
            }
            DiffShape::Blocks(blocks) if !blocks.is_empty() => {
                let first = self.0.len();
                blocks.iter().for_each(|block| self.add(name, block, here));
                if row.forcing != Forcing::No {
                    let heads = self.0[first..].iter_mut().filter(|head| head.depth == context.depth);
                    heads
                        .filter(|head| head.kind != DiffKind::Unchanged)
                        .for_each(|head| head.forcing = row.forcing);
                }
                return;
            }
            // Without a schema, one nested block is a list of one object, and needs only one heading.
            DiffShape::List(parts)
                if parts.len() == 1
                    && matches!(context.notation, Notation::Hcl)
                    && parts[0].action == diff.action
                    && matches!(parts[0].shape, DiffShape::Object(_)) =>
            {
                return self.add_in_place_of(&row, &parts[0], here);
            }
            DiffShape::List(parts) | DiffShape::Set(parts) if !parts.is_empty() => {
                self.0.push(row);
                return parts.iter().for_each(|part| self.add("", part, inside));
            }
            _ => row = with_value(DiffLine { unknown: unknown(diff), ..row }, inline(diff, here)),
        }
        self.0.push(row);
    }
}

/// For each line, whether it leads to a changed one in YAML: it opens a mapping or a list element around that line.
fn key_lines(lines: &[(DiffAction, EcoString)]) -> Vec<bool> {
    // Walking backwards, this is the indentation that a line must stay under in order to enclose the last change.
    let mut limit = 0;
    let leads = |(action, line): &(DiffAction, EcoString)| {
        let text = line.trim();
        // An element may be indented no more than its list's key.
        let indent = 2 * (line.len() - line.trim_start().len()) + usize::from(text.starts_with("- "));
        let is_key = indent < limit && (text.ends_with(':') || text.starts_with("- "));
        if *action != DiffAction::Unchanged {
            limit = limit.max(indent);
        } else if is_key {
            limit = indent;
        }
        is_key
    };
    let mut keys: Vec<_> = lines.iter().rev().map(leads).collect();
    keys.reverse();
    keys
}

fn unknown(diff: &Diff) -> Option<UnknownRef> {
    let origin = first_origin(diff)?;
    Some(UnknownRef {
        origin: (origin.address.to_string(), origin.attribute.to_string()),
        ..UnknownRef::default()
    })
}

fn first_origin(diff: &Diff) -> Option<&Origin> {
    match &diff.shape {
        DiffShape::Unknown(origin) => Some(origin),
        DiffShape::Object(entries) | DiffShape::Map(entries) => {
            entries.iter().find_map(|entry| first_origin(&entry.diff))
        }
        DiffShape::List(parts) | DiffShape::Set(parts) | DiffShape::Blocks(parts) => {
            parts.iter().find_map(first_origin)
        }
        _ => None,
    }
}

fn with_value(mut row: DiffLine, value: DisplayValue) -> DiffLine {
    if row.kind == DiffKind::Removed {
        row.before = Some(value);
    } else {
        row.before = Some(value.clone())
            .filter(|value| row.kind == DiffKind::Changed && value.kind == DisplayKind::Sensitive);
        row.after = Some(value);
    }
    row
}

fn kind(action: DiffAction) -> DiffKind {
    match action {
        DiffAction::Created => DiffKind::Added,
        DiffAction::Removed => DiffKind::Removed,
        DiffAction::Updated => DiffKind::Changed,
        DiffAction::Unchanged => DiffKind::Unchanged,
    }
}

fn forcing(diff: &Diff) -> Forcing {
    match (diff.forces_replacement, diff.may_replace) {
        (true, _) => Forcing::Yes,
        (false, Some(_)) => Forcing::Maybe,
        (false, None) => Forcing::No,
    }
}

fn inline(diff: &Diff, context: RowContext) -> DisplayValue {
    match diff.shape {
        DiffShape::Masked(_) => withheld(DisplayKind::Sensitive),
        DiffShape::Unknown(_) => withheld(DisplayKind::KnownAfterApply),
        _ => written(context.notation.of_diff(diff), context.assumed || holds_stand_in(diff)),
    }
}

fn holds_stand_in(diff: &Diff) -> bool {
    !diff.assumptions.is_empty()
        || match &diff.shape {
            DiffShape::Object(entries) | DiffShape::Map(entries) => {
                entries.iter().any(|it| holds_stand_in(&it.diff))
            }
            DiffShape::List(parts) | DiffShape::Set(parts) | DiffShape::Blocks(parts) => {
                parts.iter().any(holds_stand_in)
            }
            DiffShape::Json(content) => holds_stand_in(content),
            _ => false,
        }
}

fn withheld(kind: DisplayKind) -> DisplayValue {
    DisplayValue { kind, text: String::new() }
}

fn written(text: String, assumed: bool) -> DisplayValue {
    DisplayValue { kind: if assumed { DisplayKind::Assumed } else { DisplayKind::Known }, text }
}

/// The value as HCL. For a value that changes, this is the new one.
pub(super) fn text(diff: &Diff) -> String {
    let words = Dialect::Terraform.words();
    let joined = |parts: Vec<String>| parts.join(", ");
    match &diff.shape {
        DiffShape::Null => "null".to_owned(),
        DiffShape::Literal(literal) => literal.to_string(),
        DiffShape::String(string) => Quoted(string).to_string(),
        DiffShape::Lines(lines) => {
            let body: String = lines.iter().flat_map(|(_, line)| [line.as_str(), "\n"]).collect();
            format!("<<EOT\n{body}EOT")
        }
        DiffShape::Json(content) => format!("jsonencode({})", text(content)),
        DiffShape::Unknown(_) => words.unknown_value.to_owned(),
        DiffShape::Masked(_) => words.sensitive_value.to_owned(),
        DiffShape::Hidden(count) => format!("({count} unchanged, hidden in the plan's text)"),
        DiffShape::Swap { after, .. } => text(after),
        DiffShape::Object(entries) | DiffShape::Map(entries) if entries.is_empty() => "{}".to_owned(),
        DiffShape::Object(entries) | DiffShape::Map(entries) => {
            let entries = entries.iter().map(|entry| format!("{} = {}", key(&entry.name), text(&entry.diff)));
            format!("{{ {} }}", joined(entries.collect()))
        }
        DiffShape::List(parts) | DiffShape::Set(parts) | DiffShape::Blocks(parts) => {
            format!("[{}]", joined(parts.iter().map(text).collect()))
        }
    }
}

fn key(name: &str) -> String {
    if is_identifier(name) { name.to_owned() } else { Quoted(name).to_string() }
}
