//! Makes blind spots of values that are equal on both sides, but only by chance: they are built on different stand-ins.

use planscope_plan::{Action, Address, BlindSpot, BlindSpotKind, Plan};
use planscope_syntax::Span;
use planscope_value::{Marks, Value};

use super::{Comparison, FoundSpot};
use crate::guesses::have_other_stand_ins;

impl Comparison<'_> {
    pub(super) fn of_coincidences(&self, plan: &Plan) -> Vec<FoundSpot> {
        let keys = self.assumptions.made_up(|_| true);
        let spot = |address: Address, span: Option<Span>, marks: &[Marks; 2]| {
            let assumption = marks.iter().flat_map(Marks::assumptions).find_map(|id| keys.get(id))?.clone();
            Some(BlindSpot::new(address, BlindSpotKind::BehindStandIn { assumption }, span))
        };
        let of_resources = self.coincidences.iter().filter_map(|it| {
            spot(self.declarations[it.block].address.clone(), Some(it.argument), &it.marks)
                .map(FoundSpot::alone)
        });
        let of_calls = self.values.calls.iter().filter_map(|(address, call)| {
            let (_, old) = self.prior_calls.0.get(address)?;
            let (marks, span) = call.arguments.iter().find_map(|(name, span)| {
                let (old, new) = (old.inputs.get(name)?, call.inputs.get(name)?);
                have_other_stand_ins(old, new).then(|| ([new, old].map(Value::deep_marks), *span))
            })?;
            let spot = spot((&address.path()).into(), Some(span), &marks)?;
            Some(FoundSpot { spot, results: self.call_at(&address.path()), needs_user: false })
        });
        let unchanged = plan.outputs.iter().filter(|it| it.action == Action::NoOp);
        let outputs = unchanged.filter(|it| have_other_stand_ins(&it.before, &it.after));
        let of_outputs = outputs.filter_map(|it| {
            let marks = [&it.after, &it.before].map(Value::deep_marks);
            spot(it.address(), it.span, &marks).map(FoundSpot::alone)
        });
        of_resources.chain(of_calls).chain(of_outputs).collect()
    }
}
