//! What a state says that its objects depend on.

use std::rc::Rc;

use planscope_config::address::ConfigResource;
use rustc_hash::FxHashMap;
use serde_json::value::RawValue;

use crate::json::raw::{self, Text};

/// A state lists every indirect dependency of every object, so each address and each list is kept once.
#[derive(Default)]
pub(crate) struct Recorded<'a> {
    pub(crate) blocks: Vec<ConfigResource>,
    positions: FxHashMap<Text<'a>, Option<u32>>,
    lists: FxHashMap<&'a str, Rc<[u32]>>,
}

impl<'a> Recorded<'a> {
    /// Positions in `blocks`. Terraform 0.12 also lists modules, which are left out.
    pub(crate) fn list(&mut self, addresses: Option<&'a RawValue>) -> Rc<[u32]> {
        let text = addresses.map_or("[]", RawValue::get);
        let Self { blocks, positions, lists } = self;
        let mut position = |address: Text<'a>| {
            *positions.entry(address).or_insert_with_key(|address| {
                blocks.push(address.parse().ok()?);
                Some(blocks.len() as u32 - 1)
            })
        };
        let read = || addresses.and_then(raw::parse::<Vec<Text>>).into_iter().flatten();
        lists.entry(text).or_insert_with(|| read().filter_map(&mut position).collect()).clone()
    }
}
