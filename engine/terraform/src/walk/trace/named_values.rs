//! Lists the variables and locals of a finished walk, whose names may call them secret.

use planscope_eval::evaluate_constant;
use planscope_secrets::{Context, Named};

use super::Evaluated;
use crate::declarations::{Declarations, Kind};

/// A larger value that each instance of a module has is listed for the first alone, which keeps the work linear.
const MAX_REPEATED: u64 = 4096;

impl Evaluated {
    pub(super) fn list_named_values(&self, add: Named<'_>) {
        for (id, declaration) in Declarations::new(&self.configuration, &mut Vec::new()).iter() {
            let (name, written) = match declaration.kind {
                Kind::Variable { variable, argument } => (&variable.name, argument.map(|it| &it.expr)),
                Kind::Local(local) => (&local.name, Some(&local.expr)),
                _ => continue,
            };
            let (context, instances) = (Context::of_name(name), self.values.instances_of(declaration.module));
            let mut values = instances.into_iter().filter_map(|instance| self.values.get(instance, id));
            match values.next() {
                Some(first) => add(context, first),
                // A destroy or a target leaves it unevaluated, and the state still has its keys.
                None => {
                    written.and_then(|it| evaluate_constant(it).ok()).iter().for_each(|it| add(context, it))
                }
            }
            values.filter(|value| value.weight() <= MAX_REPEATED).for_each(|value| add(context, value));
        }
    }
}
