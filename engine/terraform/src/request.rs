//! The addresses in the options, parsed and checked against each other.

use planscope_address::{AbsInstance, ResourceMode};
use planscope_eval::Flavor;
use planscope_plan::Mode;
use planscope_syntax::Diagnostic;

use crate::Options;
use crate::filter::Filter;

#[derive(Default)]
pub(crate) struct PlanRequest {
    pub(crate) mode: Mode,
    pub(crate) filter: Filter,
    pub(crate) replace: Vec<AbsInstance>,
    pub(crate) taint: Vec<AbsInstance>,
    pub(crate) invoke: Vec<AbsInstance>,
}

impl PlanRequest {
    pub(crate) fn new(options: &Options, flavor: Flavor, diagnostics: &mut Vec<Diagnostic>) -> Self {
        diagnostics.extend(conflicts(options, flavor));
        let targets = parse_all("target", &options.targets, str::parse, diagnostics);
        let excludes = parse_all("exclude", &options.excludes, str::parse, diagnostics);
        let replace: Vec<AbsInstance> = parse_all("replace", &options.replace, str::parse, diagnostics);
        let taint = parse_all("taint", &options.taint, str::parse, diagnostics);
        let invoke = parse_all("invoke", &options.invoke, AbsInstance::parse_action, diagnostics);
        for address in replace.iter().filter(|address| address.resource.mode != ResourceMode::Managed) {
            let error = Diagnostic::error(
                "Invalid address to replace",
                format!("{address} is not a managed resource."),
            );
            diagnostics.push(error.with_hint("Name an instance of a resource block."));
        }
        let filter = match (targets.is_empty(), excludes.is_empty()) {
            (false, _) => Filter::Only(targets),
            (_, false) => Filter::Except(excludes),
            _ => Filter::Everything,
        };
        if filter.is_partial() {
            let detail = "Some resources are left out, so this plan may not show all that the configuration calls for.";
            diagnostics.push(Diagnostic::warning("Partial plan", detail));
        }
        // Invoking an action changes no resource.
        let mode = if invoke.is_empty() { options.mode } else { Mode::RefreshOnly };
        Self { mode, filter, replace, taint, invoke }
    }
}

fn parse_all<T>(
    option: &str,
    texts: &[String],
    read: fn(&str) -> Result<T, Diagnostic>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<T> {
    let parse = |text: &String| {
        let refuse = |error: Diagnostic| {
            let detail = format!("{text} cannot be read. {}", error.detail);
            let hint = "Write it as a plan shows it, such as module.net.aws_subnet.a[\"x\"]. A shell needs quotes around it.";
            diagnostics
                .push(Diagnostic::error(format!("Invalid address to {option}"), detail).with_hint(hint));
        };
        read(text.trim()).map_err(refuse).ok()
    };
    texts.iter().filter_map(parse).collect()
}

fn conflicts(options: &Options, flavor: Flavor) -> impl Iterator<Item = Diagnostic> {
    let (targets, excludes) = (!options.targets.is_empty(), !options.excludes.is_empty());
    let (replaces, invokes) = (!options.replace.is_empty(), !options.invoke.is_empty());
    [
        (targets && excludes, "A plan cannot both target and exclude.", "Remove one of the two."),
        (
            excludes && flavor == Flavor::Terraform,
            "Only OpenTofu can exclude.",
            "Use a target, or the OpenTofu flavor.",
        ),
        (
            invokes && flavor == Flavor::OpenTofu,
            "Only Terraform can invoke actions.",
            "Use the Terraform flavor.",
        ),
        (
            replaces && options.mode != Mode::Normal,
            "Only a normal plan can replace.",
            "Remove the addresses to replace, or change the mode.",
        ),
        (
            invokes && (targets || options.mode == Mode::Destroy),
            "A plan that invokes an action cannot target or destroy.",
            "Remove one of the two.",
        ),
    ]
    .into_iter()
    .filter(|(applies, ..)| *applies)
    .map(|(_, detail, hint)| Diagnostic::error("Incompatible options", detail).with_hint(hint))
}
