//! The modules and providers that get another version, which come before the changes.

use planscope_plan::{ModuleBump, Plan};

use super::writer::{Style, TextWriter};
use crate::names::Range;

pub(super) fn put_bumps(out: &mut TextWriter, plan: &Plan) {
    for bump in plan.providers.iter().filter_map(|provider| provider.bump()) {
        out.style(Style::Bold, &bump.replace('`', "")).end().gap();
    }
    for bump in &plan.bumps {
        out.style(Style::Bold, &bump.headline().replace('`', ""));
        if let Some(range) = Range::of(plan, Some(bump.span)) {
            out.put(" ").style(Style::Faint, &format!("# {range}"));
        }
        out.end();
        for sentence in bump.details(ModuleBump::MAX_NAMES) {
            out.spaces(2).line(&sentence.replace('`', ""));
        }
        out.gap();
    }
}
