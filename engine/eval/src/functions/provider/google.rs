use itertools::Itertools;

use crate::functions::arguments::{Args, Outcome};
use crate::functions::signature::Shape::Str;
use crate::functions::signature::{Function, Param, function};

const ID: &[Param] = &[Str.named("id")];

pub(crate) const FUNCTIONS: &[Function] = &[
    function("provider::google::location_from_id", ID, Str, |args| segment_after(args, "locations")),
    function("provider::google::name_from_id", ID, Str, |args| {
        let name = args.str(0).rsplit_once('/').map(|(_, name)| name).filter(|name| !name.is_empty());
        Ok(name.ok_or_else(|| args.is_not(0, "an id that ends in /NAME"))?.into())
    }),
    function("provider::google::project_from_id", ID, Str, |args| segment_after(args, "projects")),
    function("provider::google::region_from_id", ID, Str, |args| segment_after(args, "regions")),
    function("provider::google::region_from_zone", &[Str.named("zone")], Str, |args| {
        let region = args.str(0).rsplit_once('-').filter(|(region, _)| region.contains('-'));
        Ok(region.ok_or_else(|| args.is_not(0, "a zone such as us-central1-a"))?.0.into())
    }),
    function("provider::google::zone_from_id", ID, Str, |args| segment_after(args, "zones")),
];

/// The segment after the first one named `collection`. It must not be the last.
fn segment_after(args: &Args, collection: &str) -> Outcome {
    let mut windows = args.str(0).split('/').tuple_windows();
    let found =
        windows.find(|(name, value, _): &(&str, &str, _)| name.ends_with(collection) && !value.is_empty());
    Ok(found.ok_or_else(|| args.is_not(0, &format!("an id with {collection}/…/ in it")))?.1.into())
}
