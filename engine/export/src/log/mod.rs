//! The log of `plan -json`: one JSON message a line.

mod bodies;

use std::io::{self, Write};

use planscope_plan::{Action, Change, Plan, Tool};
use planscope_syntax::Severity;
use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};
use serde_json::json;

use self::bodies::{Hook, PlannedChange, PlannedInvocation, Problem, Resource, Summary};
use crate::aliased::write_aliased;
use crate::json::{AssumptionEntry, BlindSpotEntry, ReadFrom};
use crate::printable::PrintableJson;
use crate::{Excerpts, names};

/// Writes the machine-readable log. Its messages have no `@timestamp`, so equal plans give equal logs.
pub fn write_plan_log(plan: &Plan, out: &mut dyn Write) -> io::Result<()> {
    write_aliased(plan, out, |out| write(plan, out))
}

fn write(plan: &Plan, out: &mut dyn Write) -> io::Result<()> {
    let mut log = Log { plan, out };
    log.version()?;
    if names::shows_changes(plan) {
        log.blind_spots()?;
        log.import()?;
        log.ephemeral_lifetimes()?;
        log.changes()?;
        log.totals()?;
        log.assumptions()?;
    }
    log.diagnostics()
}

struct Log<'a> {
    plan: &'a Plan,
    out: &'a mut dyn Write,
}

impl Log<'_> {
    fn version(&mut self) -> io::Result<()> {
        let (name, version) = (names::tool(self.plan.tool()).0, names::version(self.plan));
        let (command, module, ui) = self.identity();
        let message = json!({
            "@level": "info",
            "@message": format!("planscope {}, following {name} {version}", names::PLANSCOPE_VERSION),
            "@module": module,
            command: version,
            "planscope": { "version": names::PLANSCOPE_VERSION },
            "type": "version",
            "ui": ui,
        });
        writeln!(self.out, "{message}")
    }

    fn blind_spots(&mut self) -> io::Result<()> {
        let plan = self.plan;
        plan.blind_spots.iter().try_for_each(|spot| {
            let text = format!("Not seen: {}", spot.sentence());
            self.message("warn", &text, "planscope_blind_spot", "planscope", &BlindSpotEntry::new(plan, spot))
        })
    }

    /// Logs which file the plan was read from, and the drift that it reports.
    fn import(&mut self) -> io::Result<()> {
        let plan = self.plan;
        let Some(imported) = plan.imported() else { return Ok(()) };
        let text = format!("Read as {}", imported.taken_for(plan.tool()));
        self.message("info", &text, "planscope_import", "planscope", &ReadFrom::of(plan))?;
        imported.drift.iter().try_for_each(|change| {
            let text = format!("{}: Drift detected ({})", change.address, names::change_word(change));
            self.message("info", &text, "resource_drift", "change", &PlannedChange::new(plan, change))
        })
    }

    /// Logs the opening and then the closing of each ephemeral resource that is opened while planning.
    fn ephemeral_lifetimes(&mut self) -> io::Result<()> {
        let opened = || {
            self.plan.changes.iter().filter(|change| change.action == Action::Open && change.reason.is_none())
        };
        opened().try_for_each(|change| self.ephemeral_step(change, "open", "Open", "Opening"))?;
        opened().try_for_each(|change| self.ephemeral_step(change, "close", "Close", "Closing"))
    }

    fn ephemeral_step(&mut self, change: &Change, action: &str, verb: &str, doing: &str) -> io::Result<()> {
        let tool = self.plan.tool();
        let (started, completed, done) = match tool {
            Tool::OpenTofu => {
                ("ephemeral_action_started", "ephemeral_action_complete", format!("{verb} complete"))
            }
            Tool::Terraform | Tool::CloudFormation => {
                ("ephemeral_op_start", "ephemeral_op_complete", format!("{doing} complete after 0s"))
            }
        };
        for (kind, words, elapsed) in [(started, format!("{doing}..."), None), (completed, done, Some(0))] {
            let resource = Resource::from(&change.address);
            let hook = match tool {
                Tool::OpenTofu => Hook::OpenTofu { resource, message: &words },
                Tool::Terraform | Tool::CloudFormation => {
                    Hook::Terraform { resource, action, elapsed_seconds: elapsed }
                }
            };
            self.message("info", &format!("{}: {words}", change.address), kind, "hook", &hook)?;
        }
        Ok(())
    }

    fn changes(&mut self) -> io::Result<()> {
        let plan = self.plan;
        let lists_openings = plan.tool() == Tool::OpenTofu;
        for change in &plan.changes {
            if change.is_listed() || (lists_openings && change.action == Action::Open) {
                let text = format!("{}: Plan to {}", change.address, names::change_word(change));
                self.message("info", &text, "planned_change", "change", &PlannedChange::new(plan, change))?;
            }
        }
        plan.invocations.iter().try_for_each(|invocation| {
            let text = format!("planned action invocation: {}", invocation.action.local());
            let body = PlannedInvocation::from(invocation);
            self.message("info", &text, "planned_action_invocation", "invocation", &body)
        })
    }

    fn totals(&mut self) -> io::Result<()> {
        let plan = self.plan;
        let text = format!("Plan: {}", names::totals(plan));
        self.message("info", &text, "change_summary", "changes", &Summary::from(plan))?;
        if plan.outputs.is_empty() {
            return Ok(());
        }
        let text = format!("Outputs: {}", plan.outputs.len());
        self.message("info", &text, "outputs", "outputs", &bodies::outputs(plan))
    }

    fn assumptions(&mut self) -> io::Result<()> {
        let plan = self.plan;
        plan.assumptions.iter().try_for_each(|assumption| {
            let text = format!("Assumption: {}", assumption.key);
            let body = AssumptionEntry::without_value(plan, assumption);
            self.message("info", &text, "planscope_assumption", "planscope", &body)
        })
    }

    fn diagnostics(&mut self) -> io::Result<()> {
        let plan = self.plan;
        let excerpts = Excerpts::new(plan);
        excerpts.diagnostics().iter().try_for_each(|diagnostic| {
            let (level, word) = match diagnostic.severity {
                Severity::Error => ("error", "Error"),
                Severity::Warning => ("warn", "Warning"),
            };
            let text = format!("{word}: {}", diagnostic.summary);
            self.message(level, &text, "diagnostic", "diagnostic", &Problem::new(plan, &excerpts, diagnostic))
        })
    }

    fn message(
        &mut self,
        level: &str,
        text: &str,
        kind: &str,
        key: &str,
        body: &impl Serialize,
    ) -> io::Result<()> {
        let (_, module, _) = self.identity();
        let mut serializer = serde_json::Serializer::new(PrintableJson(&mut *self.out));
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("@level", level)?;
        map.serialize_entry("@message", text)?;
        map.serialize_entry("@module", module)?;
        map.serialize_entry(key, body)?;
        map.serialize_entry("type", kind)?;
        map.end()?;
        writeln!(self.out)
    }

    /// The tool's command, its `@module`, and the version of its log format.
    fn identity(&self) -> (&'static str, &'static str, &'static str) {
        match self.plan.tool() {
            Tool::OpenTofu => ("tofu", "tofu.ui", "1.2"),
            Tool::Terraform | Tool::CloudFormation => ("terraform", "terraform.ui", "1.3"),
        }
    }
}
