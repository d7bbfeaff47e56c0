//! `graph`.

use planscope_api::{Detail, GraphKind};
use planscope_protocol::{ExportFormat, Helper, Tab, ViewState};

use super::export;
use crate::args::{GraphArgs, GraphDetail, GraphFormat, GraphType};
use crate::failure::Failure;
use crate::output::{Outcome, print};
use crate::report;
use crate::subject::Subject;

pub(super) fn graph(args: &GraphArgs) -> Result<Outcome, Failure> {
    let run = Subject::open(&args.inputs)?.explore()?;
    let planned = &run.planned;
    let kind = match args.kind {
        GraphType::Plan => GraphKind::Plan,
        GraphType::Apply => planned.why_no_apply_graph().map_or(GraphKind::Apply, |reason| {
            report::print_note(&format!("{reason}, so this is the plan graph."));
            GraphKind::Plan
        }),
    };
    let detail = match (args.detail, kind) {
        (Some(GraphDetail::Resources), _) | (None, GraphKind::Apply) => Detail::Resources,
        (Some(GraphDetail::Values), _) | (None, GraphKind::Plan) => Detail::Values,
        (Some(GraphDetail::All), _) => Detail::All,
    };
    let draw = |format| {
        let mut state = ViewState::default();
        if kind == GraphKind::Plan {
            state.tab = Tab::Dependencies;
        }
        if matches!(args.detail, Some(GraphDetail::Values | GraphDetail::All)) {
            state.helpers = [Helper::Variables, Helper::Locals, Helper::Outputs, Helper::Providers].into();
        }
        export::print_picture(&args.picture, planned, format, state)
    };
    match if args.json { GraphFormat::Json } else { args.format } {
        GraphFormat::Json => print(|out| planned.write_graph_json(kind, out)),
        GraphFormat::Dot => print(|out| planned.write_graph_dot(kind, detail, out)),
        GraphFormat::Svg => draw(ExportFormat::Svg),
        GraphFormat::Mermaid => draw(ExportFormat::Mermaid),
    }?;
    run.print_problems();
    planned.caveats().iter().for_each(|note| report::print_note(note));
    Ok(Outcome::of(run.planned, false))
}
