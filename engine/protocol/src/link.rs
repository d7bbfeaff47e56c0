//! Links: a workspace and a view state in a URL fragment, as `docs/links.md` specifies.

pub(crate) mod stored;

use std::collections::BTreeSet;
use std::fmt;

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use planscope_workspace::without_byte_order_mark;
use serde::{Deserialize, Serialize};

use crate::{Action, Fingerprint, Lesson, ViewState, Workspace};
use stored::{StoredLink, StoredVersion};

const VERSION: u32 = 1;

/// The most JSON, in bytes, that a link may hold.
pub const MAX_JSON_BYTES: usize = 16 << 20;

/// The longest fragment that is written. Browsers refuse URLs not much longer than this.
const MAX_FRAGMENT_BYTES: usize = 1_000_000;

/// The longest URL that a chat message is likely to hold whole. Discord's limit is the lowest in common use.
pub const CHAT_LENGTH: usize = 2_000;

/// What a link holds: inputs and view state, never results.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Link {
    pub workspace: Workspace,
    pub view: ViewState,
    /// Identifies the plan that the sender saw.
    pub fingerprint: Option<Fingerprint>,
    /// A teacher's notes and questions.
    pub lesson: Option<Lesson>,
    /// With `None`, a lesson opens at its first step and in that step's view.
    pub position: Option<Position>,
    /// How many likely secrets have a stand-in in the workspace.
    pub left_out: usize,
}

/// How far the player and the lesson have got. Links store these field names.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Position {
    /// How many rounds of the apply are played.
    pub round: u32,
    /// The lesson's step, from zero.
    pub step: usize,
    /// The furthest step that the user has reached.
    pub furthest: usize,
    pub solved: BTreeSet<usize>,
    /// Whether the link's files are those of `step`, and differ from the lesson's own.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub edited: bool,
}

impl Link {
    /// The text that follows `#` in a URL.
    pub fn to_fragment(&self) -> Result<String, LinkError> {
        let json = self.to_json();
        if json.len() > MAX_JSON_BYTES {
            return Err(LinkError::TooLarge);
        }
        let fragment = format!("v{VERSION}.{}", URL_SAFE_NO_PAD.encode(compress_to_vec(json.as_bytes(), 9)));
        if fragment.len() > MAX_FRAGMENT_BYTES { Err(LinkError::TooLarge) } else { Ok(fragment) }
    }

    /// Reads a fragment, with or without its `#`.
    pub fn from_fragment(fragment: &str) -> Result<Self, LinkError> {
        let tagged = fragment.trim().trim_start_matches('#').strip_prefix('v');
        let (version, payload) = tagged.and_then(|rest| rest.split_once('.')).ok_or(LinkError::NotALink)?;
        check_version(version.parse().map_err(|_| LinkError::NotALink)?)?;
        // Padding is optional, and a link in a sentence often drags its punctuation along.
        let payload = unwrapped(payload);
        let payload = payload.trim_end_matches(['=', '.', ',', ')', '>']);
        let deflated = URL_SAFE_NO_PAD.decode(payload).map_err(|_| LinkError::Damaged)?;
        let json =
            decompress_to_vec_with_limit(&deflated, MAX_JSON_BYTES).map_err(|error| match error.status {
                TINFLStatus::HasMoreOutput => LinkError::TooLarge,
                _ => LinkError::Damaged,
            })?;
        Self::from_json(std::str::from_utf8(&json).map_err(|_| LinkError::Damaged)?)
    }

    /// The stored form, uncompressed. Drafts are kept like this.
    pub fn to_json(&self) -> String {
        // Serializing strings, lists and string-keyed maps cannot fail.
        serde_json::to_string(&StoredLink::from(self)).unwrap_or_default()
    }

    /// Reads the stored form, or a workspace file.
    pub fn from_json(json: &str) -> Result<Self, LinkError> {
        let json = without_byte_order_mark(json);
        // A later version may have another shape, so the version is read by itself.
        let StoredVersion { version } = serde_json::from_str(json).map_err(|_| LinkError::Damaged)?;
        check_version(version)?;
        serde_json::from_str::<StoredLink>(json).map(Self::from).map_err(|_| LinkError::Damaged)
    }

    /// A workspace file: the stored form, with a first field that says what it is.
    pub fn to_file(&self) -> String {
        self.to_json().replacen('{', r#"{"planscope":"workspace","#, 1) + "\n"
    }
}

/// Whether `text` is meant as a workspace file, even if it is cut short.
pub fn is_workspace_file(text: &str) -> bool {
    let names_it = |rest: &str| {
        rest.trim_start()
            .strip_prefix(':')
            .is_some_and(|value| value.trim_start().starts_with("\"workspace\""))
    };
    without_byte_order_mark(text).trim_start().starts_with('{')
        && text.split("\"planscope\"").skip(1).any(names_it)
}

/// Mail and terminals break a long link into lines, which a browser then escapes.
fn unwrapped(payload: &str) -> String {
    let plain =
        ["%20", "%0A", "%0D", "%3D", "%3E"].iter().fold(payload.to_owned(), |text, it| text.replace(it, ""));
    plain.split_whitespace().collect()
}

fn check_version(version: u32) -> Result<(), LinkError> {
    match version {
        VERSION => Ok(()),
        0 => Err(LinkError::Damaged),
        newer => Err(LinkError::Newer(newer)),
    }
}

/// A short digest of a plan's addresses and actions, whatever their order. No-ops do not count.
pub fn digest<'a>(changes: impl IntoIterator<Item = (&'a str, Action)>) -> String {
    let mut lines: Vec<String> = (changes.into_iter())
        .filter(|(_, action)| *action != Action::NoOp)
        .map(|(address, action)| format!("{address} {}\n", action.log_name()))
        .collect();
    lines.sort_unstable();
    // FNV-1a, because links outlive any hasher that Rust or a library is free to change.
    let hash = (lines.iter().flat_map(|line| line.bytes())).fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    });
    format!("{hash:016x}")
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LinkError {
    /// The fragment has no version tag, so it was not meant as a planscope link.
    NotALink,
    Damaged,
    Newer(u32),
    TooLarge,
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotALink => write!(f, "This is not a planscope link. One has \"#v{VERSION}.\" in it."),
            Self::Damaged => f.write_str(
                "This link is damaged, most likely cut short when it was copied. Ask the sender for the whole link.",
            ),
            Self::Newer(version) => write!(
                f,
                "This link was made by a newer planscope (link format {version}). Reload the page, or open it in a newer version."
            ),
            Self::TooLarge => write!(
                f,
                "These files are too large for a link, which holds at most {} MiB in {} million characters. Share them as a workspace file.",
                MAX_JSON_BYTES >> 20,
                MAX_FRAGMENT_BYTES / 1_000_000
            ),
        }
    }
}

impl std::error::Error for LinkError {}
