//! The comments above a change, which name it and give its reason, and the header line of its block.

use ecow::EcoString;
use planscope_plan::{Action, ChangeReason, StatedReason};

use super::row::quoted;

/// `# ADDRESS (deposed object KEY) PHRASE`
pub(super) struct Headline {
    pub(super) address: String,
    pub(super) deposed: Option<String>,
    pub(super) phrase: String,
}

/// What a headline's phrase, such as "will be created", announces.
#[derive(Clone, PartialEq)]
pub(super) enum HeadlineKind {
    Change(Action, Option<ChangeReason>),
    /// The sign of the block header, `-/+` or `+/-`, says which half comes first.
    Replace(ChangeReason),
    MoveTo(String),
    Import,
    Drift(Action),
    Deferred,
    Invocation,
}

impl Headline {
    pub(super) fn parse(line: &str) -> Option<Self> {
        let (address, rest) = split_address(line.trim().strip_prefix('#')?.trim_start());
        let deposed = rest.strip_prefix("(deposed object ").and_then(|rest| rest.split_once(") "));
        let phrase = deposed.map_or(rest, |(_, phrase)| phrase);
        (address.contains('.') && !address.starts_with('"') && !phrase.is_empty()).then(|| Self {
            address: address.to_owned(),
            deposed: deposed.map(|(key, _)| key.to_owned()),
            phrase: phrase.to_owned(),
        })
    }

    /// `None` for a phrase that no known release prints.
    pub(super) fn kind(&self) -> Option<HeadlineKind> {
        let kept = [
            " - older instance will not be destroyed (lifecycle.destroy = false)",
            ", but the existing object will not be destroyed",
        ];
        let replacement = kept.iter().find_map(|ending| self.phrase.strip_suffix(ending));
        let reason = match replacement.unwrap_or(&self.phrase) {
            "must be replaced" => ChangeReason::CannotUpdate,
            "is tainted, so must be replaced" | "is tainted, so it must be replaced" => ChangeReason::Tainted,
            "will be replaced, as requested" => ChangeReason::Requested,
            "will be replaced due to changes in replace_triggered_by" => {
                ChangeReason::Stated(StatedReason::Triggered)
            }
            phrase => return other_kind(phrase),
        };
        Some(match replacement {
            Some(_) => HeadlineKind::Change(Action::CreateThenForget, Some(reason)),
            None => HeadlineKind::Replace(reason),
        })
    }
}

fn other_kind(phrase: &str) -> Option<HeadlineKind> {
    let change = |action| HeadlineKind::Change(action, None);
    Some(match phrase {
        "will be created" => change(Action::Create),
        "will be updated in-place" => change(Action::Update),
        "will be destroyed" => change(Action::Delete),
        "will be read during apply" => change(Action::Read),
        "will be opened during apply" => change(Action::Open),
        "will be imported" => HeadlineKind::Import,
        "has changed" | "has been changed" => HeadlineKind::Drift(Action::Update),
        "has been deleted" => HeadlineKind::Drift(Action::Delete),
        "was deferred" => HeadlineKind::Deferred,
        _ if phrase.starts_with("will be invoked") => HeadlineKind::Invocation,
        _ if phrase.ends_with("but will not be destroyed") => change(Action::Forget),
        _ => match split_address(phrase.strip_prefix("has moved to ")?) {
            (address, rest) if rest.is_empty() || rest.starts_with("(deposed") => {
                HeadlineKind::MoveTo(address.to_owned())
            }
            _ => return None,
        },
    })
}

/// Splits `text` at the first space outside a quoted key.
pub(super) fn split_address(text: &str) -> (&str, &str) {
    let mut rest = text;
    while let Some(at) = rest.find([' ', '"']) {
        match quoted(&rest[at..]) {
            Some((_, after)) => rest = after,
            None => return (&text[..text.len() - rest.len() + at], rest[at + 1..].trim()),
        }
    }
    (text, "")
}

/// A comment under a headline, such as `# (because key ["a"] is not in for_each map)`.
pub(super) enum HeadlineNote {
    Reason(ChangeReason),
    MovedFrom(String),
    /// The object was moved from this address to one that has no block.
    MovedAway(String),
    /// The object is imported with this id, which is empty if the text does not give it.
    Imported(String),
    /// A note that adds nothing to the headline.
    Other,
}

impl HeadlineNote {
    pub(super) fn parse(line: &str) -> Option<Self> {
        let text = line.trim().trim_start_matches('#').trim_start();
        if text.starts_with("imported using resource identity") {
            return Some(Self::Imported(String::new()));
        }
        if text.starts_with("Warning: this will destroy") {
            return Some(Self::Other);
        }
        let text = text.strip_prefix('(')?.strip_suffix(')')?;
        let because = text.strip_prefix("because ").unwrap_or_default();
        let (subject, claim) = split_address(because);
        Some(Self::Reason(match text {
            "config refers to values not yet known" => ChangeReason::ConfigUnknown,
            "depends on a resource or a module with changes pending" => {
                ChangeReason::Stated(StatedReason::DependencyPending)
            }
            "config will be reloaded to verify a check block" => ChangeReason::CheckNested,
            "because enabled is false" => ChangeReason::EnabledFalse,
            "will be imported first" => return Some(Self::Imported(String::new())),
            "config will be generated" | "destroy = false is set in the configuration" => {
                return Some(Self::Other);
            }
            _ if text.starts_with("left over from") => return Some(Self::Other),
            _ if subject == "lifecycle.destroy" && claim.contains("was configured before") => {
                ChangeReason::Stated(StatedReason::KeptByState)
            }
            _ if subject == "lifecycle.destroy" => ChangeReason::Stated(StatedReason::KeptByConfiguration),
            _ if text.starts_with("moved from ") => {
                return Some(Self::MovedFrom(text["moved from ".len()..].to_owned()));
            }
            // The tools do not escape the id.
            _ if text.starts_with("imported from \"") => {
                return Some(Self::Imported(text["imported from \"".len()..].strip_suffix('"')?.to_owned()));
            }
            _ if claim.starts_with("was moved to ") => return Some(Self::MovedAway(subject.to_owned())),
            _ if claim == "is not in configuration" && subject.starts_with("module.") => {
                ChangeReason::NoModule
            }
            _ if claim == "is not in configuration" => ChangeReason::NoResourceConfig,
            _ if subject == "resource"
                && (claim.starts_with("uses ") || claim.starts_with("does not use ")) =>
            {
                ChangeReason::WrongRepetition
            }
            _ if subject == "index" => ChangeReason::CountIndex,
            _ if subject == "key" => ChangeReason::EachKey,
            _ => ChangeReason::Stated(StatedReason::Unfamiliar(text.into())),
        }))
    }
}

/// `-/+ resource "aws_vpc" "main" {`
pub(super) struct BlockHeader {
    /// What its sign, such as `-/+`, announces.
    pub(super) action: Option<Action>,
    pub(super) is_action: bool,
    pub(super) type_name: EcoString,
    pub(super) name: EcoString,
    /// False if the line ends in `{}`.
    pub(super) has_body: bool,
}

impl BlockHeader {
    pub(super) fn parse(line: &str) -> Option<Self> {
        let text = line.trim();
        let (sign, rest) = text.split_at(text.find(|c: char| !"+-/~!<=.? ".contains(c))?);
        let (keyword, rest) = rest.split_once(' ')?;
        ["resource", "data", "ephemeral", "action"].contains(&keyword).then_some(())?;
        let (type_name, rest) = quoted(rest)?;
        let (name, rest) = quoted(rest.trim_start())?;
        let rest = rest.trim_start().strip_prefix('{')?;
        matches!(rest.trim_start_matches('}').trim(), "" | "# forces replacement").then_some(())?;
        let action = match sign.trim() {
            "+" => Some(Action::Create),
            "~" => Some(Action::Update),
            "-" => Some(Action::Delete),
            "<=" => Some(Action::Read),
            "-/+" => Some(Action::DeleteThenCreate),
            "+/-" => Some(Action::CreateThenDelete),
            "./+" | "+/." => Some(Action::CreateThenForget),
            "." => Some(Action::Forget),
            _ => None,
        };
        let has_body = !rest.starts_with('}');
        Some(Self { action, is_action: keyword == "action", type_name, name, has_body })
    }
}

/// Whether the trimmed line starts a new section or change. Any bracket that is still open there was truncated.
pub(super) fn is_boundary(line: &str) -> bool {
    (line.starts_with("Plan: ") && line.contains(" to add, "))
        || line.ends_with("will perform the following actions:")
        || line == "Changes to Outputs:"
        || (line.starts_with("# ") && Headline::parse(line).is_some_and(|it| it.kind().is_some()))
}
