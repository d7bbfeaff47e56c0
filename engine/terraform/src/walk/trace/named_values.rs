//! Lists the values whose names may mark them as secrets: variables, locals, and the keys of `for_each`.

use planscope_config::Repetition;
use planscope_eval::evaluate_constant;
use planscope_secrets::{NameContext, NamedValueSink, context_of_set};

use crate::declarations::{Declarations, Kind};
use crate::walk::Evaluated;

/// A value that weighs more than this is listed only for the first instance of its module, which keeps the work linear.
const MAX_REPEATED: u64 = 4096;

impl Evaluated {
    pub(crate) fn secret_sets(&self) -> impl Iterator<Item = (String, NameContext)> {
        self.configuration.modules.iter().flat_map(|node| {
            let context_of = |repetition: &Repetition| context_of_set(repetition.expr()?);
            let resources = node.module.resources.values();
            let resources = resources
                .filter_map(move |it| context_of(&it.repetition).map(|set| (it.address.to_string(), set)));
            let calls = node.module.calls.values();
            let calls = calls.filter_map(move |it| {
                context_of(&it.repetition).map(|set| (format!("module.{}", it.name), set))
            });
            resources.chain(calls).map(|(block, set)| (format!("{}{block}", node.path.prefix()), set))
        })
    }

    pub(crate) fn list_named_values(&self, add: NamedValueSink<'_>) {
        for (id, declaration) in Declarations::new(&self.configuration, &mut Vec::new()).iter() {
            let (name, written) = match declaration.kind {
                Kind::Variable { variable, argument } => (&variable.name, argument.map(|it| &it.expr)),
                Kind::Local(local) => (&local.name, Some(&local.expr)),
                _ => continue,
            };
            let (context, instances) =
                (NameContext::of_name(name), self.values.instances_of(declaration.module));
            let mut values = instances.into_iter().filter_map(|instance| self.values.get(instance, id));
            match values.next() {
                Some(first) => add(context, first),
                // A destroy or a partial plan did not evaluate it, but the state may still have keys that came from it.
                None => {
                    written.and_then(|it| evaluate_constant(it).ok()).iter().for_each(|it| add(context, it))
                }
            }
            values.filter(|value| value.weight() <= MAX_REPEATED).for_each(|value| add(context, value));
        }
    }
}
