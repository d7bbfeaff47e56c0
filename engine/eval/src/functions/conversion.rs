//! Functions that change the type or the marks of a value.

use ecow::eco_format;
use planscope_value::{Type, Value, convert};

use super::FunctionError;
use super::arguments::{Args, Outcome};
use super::cost::Cost;
use super::signature::Shape::{Any, Bool};
use super::signature::{Function, Param, function};
use crate::Flavor;

const VALUE: Param = Any.named("value").or_anything().own_marks();

const fn of_value(name: &'static str, body: fn(&Args) -> Outcome) -> Function {
    function(name, &[VALUE], Any, body).nullable()
}

pub(super) const FUNCTIONS: &[Function] = &[
    of_value("ephemeralasnull", |args| Ok(ephemeral_as_null(&args[0]))),
    function("issensitive", &[Any.named("value").or_null().or_untyped().own_marks()], Bool, issensitive)
        .costing(Cost::Picks)
        .only(Flavor::OpenTofu),
    function("issensitive", &[VALUE], Bool, issensitive)
        .costing(Cost::Picks)
        .nullable()
        .only(Flavor::Terraform),
    of_value("nonsensitive", nonsensitive).costing(Cost::Picks),
    of_value("sensitive", |args| Ok(args[0].clone().sensitive())).costing(Cost::Picks),
    of_value("tobool", |args| to(args, Type::Bool)),
    of_value("tolist", |args| to(args, Type::list(Type::Dynamic))),
    of_value("tomap", |args| to(args, Type::map(Type::Dynamic))),
    of_value("tonumber", |args| to(args, Type::Number)),
    of_value("toset", |args| to(args, Type::set(Type::Dynamic))),
    of_value("tostring", |args| to(args, Type::String)),
];

fn to(args: &Args, ty: Type) -> Outcome {
    let converted =
        convert(&args[0], &ty).map_err(|error| FunctionError::Unsuitable(0, eco_format!("{error}")))?;
    // An unknown gets the requested type and loses its refinements.
    Ok(if args[0].is_known() { converted } else { args.unknown(ty).with_marks(args[0].marks()) })
}

fn issensitive(args: &Args) -> Outcome {
    let is_certain = args[0].is_sensitive() || args[0].is_known();
    Ok(if is_certain { args[0].is_sensitive().into() } else { args.unknown(Type::Bool) })
}

fn nonsensitive(args: &Args) -> Outcome {
    let mut marks = args[0].marks().clone();
    (marks.sensitive, marks.concealed) = (false, false);
    Ok(args[0].clone().replace_marks(marks))
}

fn ephemeral_as_null(value: &Value) -> Value {
    value.transform(&mut |_, part| match (part.is_ephemeral(), part.holds_ephemeral()) {
        (true, _) => {
            let mut marks = part.marks().clone();
            marks.ephemeral = false;
            Some(if part.is_known() { Value::null(part.ty()) } else { part.clone() }.replace_marks(marks))
        }
        (false, holds) => (!holds).then(|| part.clone()),
    })
}
