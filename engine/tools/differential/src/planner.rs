//! Plans a case with planscope.

use anyhow::Result;
use planscope_export::{Detail, GraphKind, write_graph_dot, write_plan_json};
use planscope_plan::{Mode, Plan};
use planscope_providers::Catalog;
use planscope_syntax::Files;
use planscope_terraform::{Flavor, Inputs, Options, Prior};

use crate::{Answer, Flags};

pub struct Planner {
    flavor: Flavor,
    catalog: Catalog,
}

impl Planner {
    pub fn new(flavor: Flavor) -> Self {
        Self { flavor, catalog: Catalog::embedded() }
    }

    pub fn plan(&self, files: &dyn Files, prior: Prior<'_>, flags: &Flags) -> Plan {
        let options = Options {
            flavor: Some(self.flavor),
            mode: if flags.destroy { Mode::Destroy } else { Mode::Normal },
            targets: flags.targets.clone(),
            excludes: flags.excludes.clone(),
            replace: flags.replace.clone(),
            ..Options::default()
        };
        planscope_terraform::plan(&Inputs { files, prior, catalog: &self.catalog, options: &options })
    }

    /// What the command line would print.
    pub fn answer(&self, files: &dyn Files, prior: Prior<'_>, flags: &Flags) -> Result<Answer> {
        let plan = self.plan(files, prior, flags);
        if plan.has_errors() {
            let errors = plan.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
            return Ok(Answer::Refused(
                errors.map(|error| format!("{}: {}", error.summary, error.detail)).collect(),
            ));
        }
        let mut json = Vec::new();
        write_plan_json(&plan, &mut json)?;
        Ok(Answer::Planned {
            plan: serde_json::from_slice(&json)?,
            apply_graph: dot(&plan, GraphKind::Apply, Detail::Resources)?,
            // The real tools draw the plan graph without regard to the flags.
            plan_graph: dot(&self.plan(files, prior, &Flags::default()), GraphKind::Plan, Detail::Values)?,
        })
    }
}

fn dot(plan: &Plan, kind: GraphKind, detail: Detail) -> Result<String> {
    let mut text = Vec::new();
    write_graph_dot(plan, kind, detail, &mut text)?;
    Ok(String::from_utf8(text)?)
}
