//! The `depends_on` lists of a state's objects.

use std::rc::Rc;

use planscope_address::ConfigResource;
use rustc_hash::FxHashMap;
use serde_json::value::RawValue;

use crate::raw::{self, JsonStr};

/// Interns addresses and lists, because a state repeats every indirect dependency for every object.
#[derive(Default)]
pub(super) struct StateDependencies<'a> {
    pub(super) blocks: Vec<ConfigResource>,
    positions: FxHashMap<JsonStr<'a>, Option<u32>>,
    lists: FxHashMap<&'a str, Rc<[u32]>>,
}

impl<'a> StateDependencies<'a> {
    /// Reads one list as indexes into `blocks`. Terraform 0.12 also lists modules, which are skipped.
    pub(super) fn list(&mut self, addresses: Option<&'a RawValue>) -> Rc<[u32]> {
        let text = addresses.map_or("[]", RawValue::get);
        let Self { blocks, positions, lists } = self;
        let mut position = |address: JsonStr<'a>| {
            *positions.entry(address).or_insert_with_key(|address| {
                blocks.push(address.parse().ok()?);
                Some(blocks.len() as u32 - 1)
            })
        };
        let read = || addresses.and_then(raw::parse::<Vec<JsonStr>>).into_iter().flatten();
        lists.entry(text).or_insert_with(|| read().filter_map(&mut position).collect()).clone()
    }
}
