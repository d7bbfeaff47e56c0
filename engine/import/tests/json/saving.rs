//! The ways in which a file gets from the tool to planscope.

use planscope_plan::Plan;
use serde_json::Value as Json;

use crate::support::{PLAN, SHOWN_STATE, STATE, problems, read};

fn facts(plan: &Plan) -> Vec<String> {
    let changes =
        plan.changes.iter().map(|it| format!("{} {:?} {} {}", it.address, it.action, it.before, it.after));
    let graph = &plan.plan_graph;
    let edges =
        graph.edges().map(|edge| format!("{} {}", graph.node(edge.from).name, graph.node(edge.to).name));
    problems(plan).into_iter().chain(changes).chain(edges).collect()
}

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

#[test]
fn every_ordinary_way_gives_the_same_plan() {
    for text in [PLAN, SHOWN_STATE, STATE] {
        let expected = facts(&read(text));
        assert!(expected.len() > 8);
        let sorted = serde_json::to_string_pretty(&serde_json::from_str::<Json>(text).unwrap()).unwrap();
        let wrapped: Vec<&str> =
            text.trim().as_bytes().chunks(120).map(|it| str::from_utf8(it).unwrap()).collect();
        let ways = [
            ("a byte-order mark", format!("\u{feff}{text}")),
            ("sorted and indented", sorted.clone()),
            ("Windows line ends", sorted.replace('\n', "\r\n")),
            ("PowerShell's spacing", sorted.replace("\": ", "\":  ")),
            ("a title and a fence", format!("# Plan {{prod}}\n\n```json\n{text}```\n")),
            (
                "a wrapper",
                format!(
                    "[command]/bin/terraform-bin show -json tfplan\n{text}::debug::exitcode: 0\n::debug::stdout: {text}"
                ),
            ),
            (
                "the version above",
                format!("{{\"terraform_version\":\"1.9.0\",\"provider_selections\":{{}}}}\n{text}"),
            ),
            ("a validation above", format!("{{\"format_version\":\"1.0\",\"valid\":true}}\n{text}")),
            ("a timestamp", each_line(text, |line| format!("2026-03-01T10:00:00.1234567Z {line}"))),
            ("timestamps", each_line(&sorted, |line| format!("2026-03-01T10:00:00.1234567Z {line}"))),
            ("colours", each_line(&sorted, |line| format!("\x1b[1;39m{line}\x1b[0m"))),
            ("a terminal's line breaks", wrapped.join("\n")),
        ];
        for (way, saved) in ways {
            assert_eq!(facts(&read(&saved)), expected, "{way}");
        }
    }
}

#[test]
fn any_key_of_a_plan_may_come_first() {
    let members: serde_json::Map<String, Json> = serde_json::from_str(PLAN).unwrap();
    let expected = facts(&read(PLAN));
    for first in members.keys() {
        let mut rest = members.clone();
        let value = rest.remove(first).unwrap();
        let saved = format!("{{\"{first}\":{value},{}", &Json::from(rest).to_string()[1..]);
        assert_eq!(facts(&read(&saved)), expected, "{first}");
    }
}

#[test]
fn a_truncated_plan_says_where_it_stops() {
    let changes = PLAN.find("\"resource_changes\"").unwrap();
    let end = changes + PLAN[changes..].find("terraform_data.monitor").unwrap() + 60;
    let expected = format!(
        "The file is cut short: It stops at line 2, column {end}, in or after terraform_data.monitor."
    );
    assert_eq!(problems(&read(&format!("$ tofu show -json\n{}", &PLAN[..end]))), [expected]);
    let in_log = read(&format!("{}\nJob succeeded\n", &PLAN[..end]));
    assert_eq!(in_log.diagnostics[0].summary, "The file is cut short");
}

#[test]
fn no_cut_goes_unnoticed() {
    for text in [PLAN, SHOWN_STATE, STATE] {
        for end in (0..text.trim_end().len()).step_by(97) {
            assert!(read(&text[..end]).has_errors(), "{end}");
        }
    }
}

#[test]
fn a_damaged_plan_never_panics_nor_quotes_a_secret() {
    for (index, start) in (0..PLAN.len() - 3).step_by(101).enumerate() {
        let damage = ["", "é", "\"", "{", "]", "\n", "null"][index % 7];
        let plan = read(&format!("{}{damage}{}", &PLAN[..start], &PLAN[start + 3..]));
        assert!(problems(&plan).iter().all(|problem| !problem.contains("key-7f3a9c")));
    }
}

#[test]
fn a_second_plan_is_not_dropped_in_silence() {
    assert!(problems(&read(&PLAN.repeat(2)))[0].starts_with("The file holds several documents"));
}

#[test]
fn a_binary_plan_gets_its_command_and_other_json_is_refused() {
    let binary = read("PK\x03\x04\x14\0\x08\0\u{fffd}\x06\0\t\0tfplanUT");
    assert!(binary.diagnostics[0].hint.as_ref().unwrap().contains("terraform show -json PLANFILE"));
    for other in ["", r#"{"format_version":"1.0","provider_schemas":{}}"#, r#"{"version":"1.2.3"}"#] {
        assert_eq!(read(other).diagnostics[0].summary, "Not a plan");
    }
}
