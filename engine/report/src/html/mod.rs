//! One file that holds a whole report. It has no script, and its policy lets it load nothing.

mod changes;

use std::fmt::Write;

use planscope_look::{Dialect, Look};
use planscope_protocol::{Assumption, Check, Diagnostic, Outcome, Reason, Severity, SourceRange};
use planscope_vocabulary::first_of;

use super::palette::{COLORS, icon};
use super::words::{escaped, place_text};
use super::{Report, ReportLink, svg};

const STYLE: &str = include_str!("report.css");

pub fn html(report: &Report) -> String {
    let view = &report.view;
    let is_planned = view.outcome != Outcome::Broken;
    let problems =
        |severity| view.diagnostics.iter().filter(|it| it.severity == severity).map(diagnostic).collect();
    let groups = |is_destructive| -> String {
        let wanted = report.groups.iter().filter(|it| report.is_destructive(it) == is_destructive);
        wanted.map(|group| changes::group(report, group)).collect()
    };
    let destructive = groups(true);
    let others = if destructive.is_empty() { "Changes" } else { "Other changes" };
    let outputs = view
        .changes
        .outputs
        .iter()
        .filter(|_| is_planned)
        .map(|output| changes::diff(&output.diff, report.view.dialect));
    let outputs: String = outputs.collect();
    let mut sections: Vec<(&str, String)> = vec![
        ("Errors", problems(Severity::Error)),
        ("Not seen", report.blind_spots().iter().map(|spot| changes::blind_spot(report, spot)).collect()),
        (report.diagram.title, if is_planned { figure(report) } else { String::new() }),
        ("Destructive changes", destructive),
        (others, groups(false)),
        (
            report.view.dialect.words().outputs,
            if outputs.is_empty() { outputs } else { format!("<article>{outputs}</article>") },
        ),
    ];
    for (title, list) in report.side_lists() {
        sections.push((title, list.iter().map(|change| changes::single(report, change)).collect()));
    }
    sections.extend([
        ("Checks", view.changes.checks.iter().filter(|_| is_planned).map(check).collect()),
        ("Warnings", problems(Severity::Warning)),
        ("Assumptions", report.assumptions().0.into_iter().map(|it| assumption(it, view.dialect)).collect()),
    ]);

    let (mut contents, mut body) = (String::new(), String::new());
    for (title, content) in sections.iter().filter(|(_, content)| !content.is_empty()) {
        let id = title.to_lowercase().replace(' ', "-");
        let _ = write!(contents, r##"<a href="#{id}">{title}</a>"##);
        let _ = writeln!(body, "<section id=\"{id}\"><h2>{title}</h2>\n{content}</section>");
    }
    let colors: String =
        COLORS.iter().map(|(name, light, dark)| format!("--{name}:light-dark({light},{dark});")).collect();
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <meta name=\"referrer\" content=\"no-referrer\">\n<title>{title}</title>\n\
         <style>\n:root{{{colors}}}\n{STYLE}</style>\n\
         <header>{header}<nav>{contents}</nav></header>\n<main>\n{body}</main>\n\
         <footer>{origin} Sensitive values are masked.</footer>\n</html>\n",
        title = escaped(&report.title),
        header = header(report),
        origin = escaped(&report.origin()),
    )
}

fn header(report: &Report) -> String {
    let mut text = format!("<h1>{}</h1>", escaped(&report.title));
    let mut notes: Vec<String> = report.caveats().iter().map(|caveat| prose(caveat)).collect();
    let (behind, others) = report.assumptions();
    if !behind.is_empty() {
        notes.push(r##"This rests on <a href="#assumptions">assumptions</a>."##.into());
    }
    notes.extend(others);
    notes.extend(report.stand_in_legend().map(String::from));
    match &report.link {
        ReportLink::Unwanted => {}
        ReportLink::TooLarge => notes.push("The files are too large for a link.".into()),
        ReportLink::Made { url, note } => {
            let _ = write!(text, r#"<a class="open" href="{}">Open in planscope</a>"#, escaped(url));
            notes.extend(note.as_deref().map(prose));
        }
    }
    text += "<p class=\"summary\">";
    if let Some(verdict) = report.verdict() {
        let _ = write!(
            text,
            r#"<strong data-tone="{}">{verdict}.</strong>"#,
            if report.errors() > 0 { "delete" } else { "none" }
        );
    }
    for tally in report.tallies() {
        text += &chip(Look::of_category(report.view.dialect, tally.category), &report.tally_text(tally));
    }
    text += "</p>";
    if let Some(why) = report.why_no_changes() {
        let _ = write!(text, "<p>{}</p>", prose(why));
    }
    if let Some(not_seen) = report.not_seen() {
        let _ = write!(text, r#"<p class="danger" data-tone="update">{not_seen}</p>"#);
    }
    if let Some(danger) = report.danger() {
        let _ = write!(text, r#"<p class="danger" data-tone="delete">{danger}</p>"#);
    }
    for bump in &report.bumps {
        let _ = write!(text, "<p>{}</p>", prose(&bump.join(" ")));
    }
    if !notes.is_empty() {
        let _ = write!(text, r#"<p class="quiet">{}</p>"#, notes.join(" "));
    }
    text
}

fn figure(report: &Report) -> String {
    if report.diagram.graph.nodes.is_empty() {
        return String::new();
    }
    let (picture, legend) = svg::figure(report);
    let need = if report.diagram.graph.width + 160.0 < svg::FIGURE_WIDTH { " needless" } else { "" };
    format!(
        "<label class=\"fit{need}\"><input type=\"checkbox\"> Fit the width</label>\
         <figure><div class=\"picture\" tabindex=\"0\">{picture}</div><figcaption tabindex=\"0\">{legend}</figcaption></figure>"
    )
}

fn diagnostic(problem: &Diagnostic) -> String {
    let sentences: String =
        problem.detail.iter().chain(&problem.hint).map(|it| format!("<p>{}</p>", prose(it))).collect();
    let tone = if problem.severity == Severity::Error { "delete" } else { "update" };
    format!(
        "<article class=\"problem\" data-tone=\"{tone}\"><h3>{}{}</h3>{sentences}{}</article>\n",
        prose(&problem.summary),
        place(problem.place.as_ref()),
        reasons(&problem.related)
    )
}

fn check(check: &Check) -> String {
    let look = Look::of_check(check.status);
    format!(
        "<article><h3>{}<code>{}</code>{}</h3>{}</article>\n",
        chip(look, look.word),
        escaped(&check.address),
        place(check.place.as_ref()),
        check.messages.iter().map(|it| format!("<p>{}</p>", prose(&it.text))).collect::<String>()
    )
}

fn assumption(assumption: &Assumption, dialect: Dialect) -> String {
    let value =
        assumption.value.as_deref().or(assumption.sensitive.then_some(dialect.words().sensitive_value));
    let value = value.map(|value| format!("<pre>{}</pre>", escaped(value))).unwrap_or_default();
    let dependents: Vec<String> = assumption
        .dependents
        .iter()
        .take(6)
        .map(|it| format!("<code>{}</code>", escaped(&it.label)))
        .collect();
    let more = if assumption.dependents.len() > dependents.len() { " and others" } else { "" };
    let bearing = match dependents.is_empty() {
        true => String::new(),
        false => format!(" It bears on {}{more}.", first_of(&dependents, dependents.len())),
    };
    format!(
        "<article><h3><code>{}</code>{}</h3><p>{}{bearing}</p>{value}</article>\n",
        escaped(&assumption.key),
        place(assumption.place.as_ref()),
        prose(&assumption.why)
    )
}

fn reasons(reasons: &[Reason]) -> String {
    reasons.iter().map(|it| format!("<p>{} {}</p>", prose(&it.text), place(it.place.as_ref()))).collect()
}

fn chip(look: Look, text: &str) -> String {
    let icon = icon(look.icon, "currentColor", (0.0, 0.0), 16.0);
    format!(
        r#"<span class="chip" data-tone="{}"><svg viewBox="0 0 16 16" aria-hidden="true">{icon}</svg>{text}</span>"#,
        look.tone
    )
}

fn place(place: Option<&SourceRange>) -> String {
    place.map(|it| format!(r#"<span class="place">{}</span>"#, escaped(&place_text(it)))).unwrap_or_default()
}

/// Renders text as HTML, with what stands between backticks as code.
fn prose(text: &str) -> String {
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => escaped(part),
        _ => format!("<code>{}</code>", escaped(part)),
    };
    text.split('`').enumerate().map(part).collect()
}
