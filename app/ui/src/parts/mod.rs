//! Pieces that several panes use.

mod blind_spot;
mod controls;
mod diff;
mod explanation;
mod menu;
mod text;
mod words;

pub(crate) use blind_spot::{blind_spot_body, blind_spots};
pub(crate) use controls::{aria, choice, icon, icon_button, segmented, set_member, toggle};
pub(crate) use diff::{change_facts, diff_table, shown_value};
pub(crate) use explanation::{explanation, explanations, fix_button};
pub(crate) use menu::{Menu, fetched_section, menu_item};
pub(crate) use text::{
    address, aliased, and_more, badge, capped, caution, glyph, heading_link, node_link, place_link, prose,
    quiet, reason, section, severity_look, tally_chips,
};
pub(crate) use words::{dialect, words};
