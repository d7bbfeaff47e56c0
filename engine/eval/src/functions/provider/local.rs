use crate::functions::file::direxists;
use crate::functions::signature::Shape::{Bool, Str};
use crate::functions::signature::{Function, function};

pub(crate) const FUNCTIONS: &[Function] =
    &[function("provider::local::direxists", &[Str.named("path")], Bool, direxists).reading_scope()];
