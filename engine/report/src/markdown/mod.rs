//! A comment for a pull request, in GitHub's Markdown.
//!
//! A comment's size is limited. The sections take their shares in order of importance to a reviewer. A section that
//! is short of room drops its details, then its last entries, and says so.

mod changes;
mod inline;

use std::fmt::Write;

use planscope_look::{Look, counted};
use planscope_protocol::{Assumption, Category, Check, CheckStatus, Diagnostic, Outcome, Severity};

use self::changes::{at, badge, square};
use self::inline::{code, code_block, prose};
use super::words::shortened;
use super::{Report, ReportLink, mermaid};

/// GitHub allows 65,536 characters. Counting bytes errs on the safe side, and the rest is left for the user's own
/// additions.
const MAX_BYTES: usize = 60_000;
/// Bytes kept back for the headings and for the notes on what is left out.
const RESERVE: usize = 2_500;
const MAX_LINK_BYTES: usize = 20_000;
/// A longer list of harmless changes starts folded.
const MAX_OPEN_LINES: usize = 60;

/// A CI workflow finds its earlier comment by this marker.
const MARKER: &str = "<!-- planscope -->";

pub fn markdown(report: &Report) -> String {
    let head = head(report);
    let mut budget = ByteBudget(MAX_BYTES.saturating_sub(RESERVE + head.len()));
    let view = &report.view;
    let problems =
        |severity| view.diagnostics.iter().filter(move |it| it.severity == severity).map(diagnostic);
    let groups = |is_destructive| {
        let wanted = report.groups.iter().filter(move |it| report.is_destructive(it) == is_destructive);
        wanted.filter_map(|group| changes::group(report, group))
    };
    let checks = |has_failed| {
        let wanted =
            view.changes.checks.iter().filter(move |it| (it.status == CheckStatus::Fail) == has_failed);
        wanted.filter(|_| view.outcome != Outcome::Broken).map(check)
    };

    let errors = budget.list(problems(Severity::Error), 6_000).under("Errors");
    let spots = report.blind_spots().iter().map(|spot| changes::blind_spot(report, spot));
    let not_seen = budget.list(spots, 15_000).under("Not seen");
    let bump = |sentences: &Vec<String>| {
        let mut sentences = sentences.iter().map(|it| prose(it));
        ListEntry::new(sentences.next().unwrap_or_default(), &Vec::from_iter(sentences).join(" "), 1)
    };
    let bumps = budget.list(report.bumps.iter().map(bump), 5_000).under("New versions");
    let destructive = budget.list(groups(true), 30_000).under("Destructive changes");
    let failed = budget.list(checks(true), 3_000).under("Failing checks");
    let assumptions =
        budget.list(report.assumptions().0.into_iter().map(assumption), 4_000).folded("Assumptions");
    let foot = foot(report, &mut budget);
    let diagram = diagram(report, &mut budget);
    let warnings = budget.list(problems(Severity::Warning), 2_000).folded("Warnings");
    let passed = budget.list(checks(false), 1_500).folded("Checks");
    let outputs = budget.list(outputs(report), 3_000).folded(report.view.dialect.words().outputs);
    let aside: String = (report.side_lists())
        .map(|(title, list)| {
            budget.list(list.iter().map(|it| changes::single(report, it)), 3_000).folded(title)
        })
        .collect();
    let others = budget.list(groups(false), MAX_BYTES);
    let title = if destructive.is_empty() { "Changes" } else { "Other changes" };
    let is_open = destructive.is_empty() && others.text.lines().count() <= MAX_OPEN_LINES;
    let others = if is_open { others.under(title) } else { others.folded(title) };
    let urgent = [head, errors, not_seen, bumps, destructive, failed].concat();
    [urgent, diagram, others, outputs, aside, passed, warnings, assumptions, foot].concat()
}

fn head(report: &Report) -> String {
    let changing = report.tallies().iter().filter(|tally| tally.category != Category::Unchanged);
    let counts = changing.map(|it| {
        format!("{} {}", square(Look::of_category(report.view.dialect, it.category)), report.tally_text(it))
    });
    let verdict = report.verdict().map(|verdict| format!("**{verdict}.**"));
    let summary: Vec<String> = verdict.into_iter().chain(counts).collect();
    let mut text = format!("{MARKER}\n### {}\n\n{}\n\n", report.title, summary.join(" &nbsp; "));
    if let Some(why) = report.why_no_changes() {
        let _ = writeln!(text, "{}\n", prose(why));
    }
    if let Some(not_seen) = report.not_seen() {
        let _ = writeln!(text, "> [!WARNING]\n> {not_seen}\n");
    }
    if let Some(danger) = report.danger() {
        let _ = writeln!(text, "> [!CAUTION]\n> {danger}\n");
    }
    let mut notes: Vec<String> = report.caveats().iter().take(5).map(|caveat| prose(caveat)).collect();
    let (behind, others) = report.assumptions();
    if !behind.is_empty() {
        let count = counted(behind.len(), "assumption");
        notes.push(format!("This rests on {count}, listed below."));
    }
    notes.extend(others);
    notes.extend(report.stand_in_legend().map(String::from));
    if !notes.is_empty() {
        let _ = writeln!(text, "> [!NOTE]\n> {}\n", notes.join("\n> "));
    }
    text
}

fn diagram(report: &Report, budget: &mut ByteBudget) -> String {
    if report.diagram.graph.nodes.is_empty() || report.view.outcome == Outcome::Broken {
        return String::new();
    }
    let chart = mermaid::for_comment(report, budget.0 / 2);
    let omission = chart.omission.map(|text| format!("_{text}_\n\n")).unwrap_or_default();
    let text = format!("#### {}\n\n{}\n{omission}", report.diagram.title, code_block("mermaid", &chart.text));
    budget.take(&text);
    text
}

fn foot(report: &Report, budget: &mut ByteBudget) -> String {
    let link = match &report.link {
        ReportLink::Unwanted => String::new(),
        ReportLink::Made { url, note } if url.len() <= MAX_LINK_BYTES.min(budget.0 / 2) => {
            let note = note.as_ref().map(|note| format!(" · {}", prose(note))).unwrap_or_default();
            format!("[Open this plan in planscope](<{url}>){note}\n\n")
        }
        ReportLink::Made { .. } | ReportLink::TooLarge => {
            "_The link is left out: the files are too large for one here._\n\n".into()
        }
    };
    let text = format!("{link}<sub>{}</sub>\n", prose(&report.origin()));
    budget.take(&text);
    text
}

fn diagnostic(problem: &Diagnostic) -> ListEntry {
    let sentences: Vec<String> = problem.detail.iter().chain(&problem.hint).map(|text| prose(text)).collect();
    ListEntry::new(
        format!("{}{}", prose(&problem.summary), at(problem.place.as_ref())),
        &sentences.join(" "),
        1,
    )
}

fn check(check: &Check) -> ListEntry {
    let heading = format!(
        "{} {}{}",
        badge(Look::of_check(check.status)),
        code(&check.address),
        at(check.place.as_ref())
    );
    let messages: Vec<String> = check.messages.iter().take(5).map(|it| prose(&it.text)).collect();
    ListEntry::new(heading, &messages.join("\n\n"), 1)
}

fn assumption(assumption: &Assumption) -> ListEntry {
    let value = assumption
        .value
        .as_ref()
        .map(|value| format!(" = {}", code(&shortened(value, 120))))
        .unwrap_or_default();
    let heading = format!("{}{}", code(&assumption.key), at(assumption.place.as_ref()));
    let full = format!(
        "- {}{value}: {}{}\n",
        code(&assumption.key),
        prose(&assumption.why),
        at(assumption.place.as_ref())
    );
    ListEntry { full, ..ListEntry::new(heading, "", 1) }
}

fn outputs(report: &Report) -> impl Iterator<Item = ListEntry> {
    let outputs = report.view.changes.outputs.iter().filter(|_| report.view.outcome != Outcome::Broken);
    outputs.map(|output| {
        let heading =
            format!("{} {}", badge(Look::of_action(report.view.dialect, output.action)), code(&output.name));
        ListEntry::new(heading, &changes::diff(&output.diff, report.view.dialect), 1)
    })
}

/// An entry of a list, with and without its details.
struct ListEntry {
    brief: String,
    full: String,
    /// How many changes, checks or other things the entry covers.
    count: usize,
}

impl ListEntry {
    fn new(heading: String, body: &str, count: usize) -> Self {
        let brief = format!("- {heading}\n");
        let indented = |line: &str| if line.is_empty() { "\n".to_owned() } else { format!("  {line}\n") };
        let body: String = body.trim_end().lines().map(indented).collect();
        let full = if body.is_empty() { brief.clone() } else { format!("{brief}\n{body}\n") };
        Self { brief, full, count }
    }
}

/// The bytes that are still free.
struct ByteBudget(usize);

impl ByteBudget {
    fn take(&mut self, text: &str) {
        self.0 = self.0.saturating_sub(text.len());
    }

    /// Renders a list in at most `share` bytes. Headings get up to three quarters of that, and details fill the rest
    /// in order.
    fn list(&mut self, items: impl Iterator<Item = ListEntry>, share: usize) -> List {
        let share = share.min(self.0);
        let (mut named, mut used, mut count, mut unnamed) = (Vec::new(), 0, 0, 0);
        for item in items {
            count += item.count;
            if unnamed == 0 && used + item.brief.len() <= share * 3 / 4 {
                used += item.brief.len();
                named.push(item);
            } else {
                unnamed += item.count;
            }
        }
        let (mut text, mut bare) = (String::new(), 0);
        for item in &named {
            let extra = item.full.len().saturating_sub(item.brief.len());
            if used + extra <= share {
                used += extra;
                text += &item.full;
            } else {
                bare += item.count;
                text += &item.brief;
            }
        }
        self.take(&text);
        let omissions = [(bare, format!("the details of {bare}")), (unnamed, format!("{unnamed} more"))];
        let omissions: Vec<String> = omissions.into_iter().filter(|it| it.0 > 0).map(|it| it.1).collect();
        if !omissions.is_empty() {
            let _ = writeln!(text, "\n_Left out to fit a comment: {}._", omissions.join(", and "));
        }
        List { text, count }
    }
}

struct List {
    text: String,
    count: usize,
}

impl List {
    fn under(self, title: &str) -> String {
        if self.count == 0 { String::new() } else { format!("#### {title}\n\n{}\n\n", self.text.trim_end()) }
    }

    fn folded(self, title: &str) -> String {
        let Self { text, count } = self;
        match count {
            0 => String::new(),
            _ => format!(
                "<details><summary>{title} ({count})</summary>\n\n{}\n\n</details>\n\n",
                text.trim_end()
            ),
        }
    }
}
