//! Input past a limit is refused within a gigabyte of address space, at a line, with the figure that the
//! manual states and a next step.

#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;

use crate::support::{Project, Run, assert_text};

/// Runs under `ulimit -v`.
fn confined(project: &Project, line: &str) -> Run {
    let script = format!("ulimit -v 1048576 && exec \"$0\" {line}");
    let mut command = Command::new("sh");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_planscope")]).current_dir(project.path(""));
    Project::finish(command.env("NO_COLOR", "1"))
}

#[track_caller]
fn refuses(project: &Project, line: &str, limit: &str, place: &str) {
    let Run { code, stdout, stderr } = confined(project, line);
    assert_eq!(code, 1, "{stdout}{stderr}");
    assert_text(&stderr, &[limit, place, "help: "], &[]);
    let manual = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/limits.md")).unwrap();
    assert!(manual.contains(limit), "docs/limits.md does not say {limit:?}");
}

#[track_caller]
fn refuses_plan(fixture: &str, limit: &str, place: &str) {
    refuses(&Project::new(fixture), "plan", limit, place);
}

#[track_caller]
fn refuses_template(text: &str, limit: &str, line: u32) {
    let project = Project::new("");
    project.write("template", text);
    refuses(&project, "changeset template", limit, &format!("template:{line}:"));
}

fn output(value: &str) -> String {
    format!("output \"o\" {{\n  value = {value}\n}}\n")
}

fn counted(count: &str, input: &str) -> String {
    format!("resource \"terraform_data\" \"a\" {{\n  count = {count}\n  input = {input}\n}}\n")
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

/// Locals of which each is `step`, with the one before it in the place of `@`. `l0` is in line 2.
fn chain(first: &str, step: &str, length: usize) -> String {
    let links =
        lines(length, |index| format!("l{} = {}", index + 1, step.replace('@', &format!("local.l{index}"))));
    format!("locals {{\nl0 = {first}\n{links}}}\n")
}

#[test]
fn too_many_instances() {
    refuses_plan(&counted("1e9", "1"), "200,000 instances", "main.tf:2:");
}

#[test]
fn nested_loops_and_products() {
    let loops = "[for a in range(1000) : [for b in range(1000) : [for c in local.l0 : c if false]]]";
    refuses_plan(&(output(loops) + &chain("range(1000)", "", 0)), "3,000,000 times", "main.tf:2:");
    refuses_plan(
        &output("setproduct(range(1000), range(1000), range(1000))"),
        "1,000,000 elements",
        "main.tf:2:",
    );
}

#[test]
fn values_that_double() {
    refuses_plan(&chain("\"ab\"", "\"${@}${@}\"", 60), "16 MiB", "main.tf:26:");
    refuses_plan(&chain("[1]", "[@, @]", 60), "256 MiB", "main.tf:25:");
    refuses_plan(&chain("[1]", "uuid() == \"\" ? [@, @] : [@, @]", 60), "1,000,000 parts", "main.tf:21:");
}

#[test]
fn huge_numbers() {
    refuses_plan(&output("1e999999999"), "12,000 digits", "main.tf:2:");
}

#[test]
fn modules_and_templates_that_include_themselves() {
    refuses_plan("module \"a\" {\n  source = \"./\"\n}", "calls itself", "main.tf:2:");
    let call = "templatefile(\"loop.tftpl\", {})";
    refuses_plan(&format!("{}#- loop.tftpl\n${{{call}}}", output(call)), "256 levels", "main.tf:2:");

    let again = "module \"a\" {\n  source = \"./again\"\n}";
    let project = Project::new(again);
    (1..=64).for_each(|depth| project.write(&format!("{}main.tf", "again/".repeat(depth)), again));
    refuses(&project, "plan", "64 levels", "again/main.tf:2:");
}

#[test]
fn open_brackets_in_every_syntax() {
    let brackets = "[".repeat(100_000);
    refuses_plan(&output(&brackets), "200 levels", "main.tf:2:");
    refuses_plan(
        &format!("#\n#- a.tf.json\n{{\"locals\": {{\"a\":\n{brackets}"),
        "200 levels",
        "a.tf.json:2:",
    );
    refuses_template(&format!("{{\"Resources\":\n{brackets}"), "200 levels", 2);
    refuses_template(&format!("Resources:\n  A: {brackets}"), "200 levels", 2);
    refuses_template(&format!("Resources:\n{}", "- ".repeat(100_000)), "200 levels", 2);
}

#[test]
fn values_that_are_each_allowed_and_add_up() {
    let large = "format(\"%2000000s\", count.index)";
    refuses_plan(&counted("10000", large), "512 MiB", "main.tf:");
    let shared = counted("10000", "local.l0") + &chain("format(\"%2000000s\", 1)", "", 0);
    refuses_plan(&shared, "512 MiB", "main.tf:");
}

#[test]
fn work_that_is_each_allowed_and_adds_up() {
    let text = chain("format(\"%9000000s\", 1)", "", 0);
    refuses_plan(
        &(counted("10000", "try(startswith(local.l0, \"a\"), 1)") + &text),
        "50,000,000 steps",
        "main.tf:3:",
    );
}

#[test]
fn nested_dynamic_blocks() {
    let nested = "dynamic \"b\" {\nfor_each = local.l0\ncontent {\n".repeat(4);
    let block =
        format!("resource \"x_y\" \"a\" {{\n{nested}v = format(\"%999999s\", 1)\n{}}}\n", "}\n}\n".repeat(4));
    refuses_plan(&(block + &chain("range(1000)", "", 0)), "512 MiB", "main.tf:");
}

#[test]
fn a_plan_that_runs_out_proposes_nothing() {
    let kept = "resource \"terraform_data\" \"z\" {}\n";
    let runaway = counted("10000", "local.l0") + &chain("format(\"%2000000s\", 1)", "", 0);
    for (after, before) in [(runaway.as_str(), kept), (kept, runaway.as_str())] {
        let project = Project::new(&format!("{after}#- before/main.tf\n{before}"));
        let Run { code, stdout, stderr } = confined(&project, "plan --before=before");
        assert_eq!((code, stderr.matches("error: ").count()), (1, 1), "{stderr}");
        assert!(!stdout.contains("terraform_data") && !stdout.contains("No changes"), "{stdout}");
    }
}

#[test]
fn too_much_source() {
    refuses_plan(
        &output(&format!("[{}]", "1,".repeat(2_000_000))),
        "2,000,000 punctuation marks",
        "main.tf:1:",
    );
    refuses_plan(&format!("# {}", "a".repeat(32 << 20)), "32 MiB", "main.tf:1:");

    let calls = lines(300, |index| format!("module \"m{index}\" {{ source = \"./m\" }}"));
    let locals = lines(1000, |index| format!("l{index} = 1"));
    refuses_plan(
        &format!("{calls}#- m/main.tf\nlocals {{\n{locals}}}"),
        "200,000 declarations",
        "main.tf:279:",
    );

    let project = Project::new("");
    fs::File::create(project.path("plan.json")).unwrap().set_len(2 << 30).unwrap();
    refuses(&project, "show plan.json", "256 MiB", "plan.json");
    refuses(&project, "show < plan.json", "256 MiB", "Cannot read");
}

#[test]
fn templates_that_expand() {
    let anchors = lines(60, |index| format!("  a{}: &a{0} [*a{index}, *a{index}]", index + 1));
    refuses_template(&format!("Metadata:\n  a0: &a0 [x, x]\n{anchors}"), "200,000 values", 16);

    let doubled =
        (0..60).fold("ab".to_owned(), |inner, _| format!("{{Fn::Sub: ['${{a}}${{a}}', {{a: {inner}}}]}}"));
    let topic = |name: &str| format!("{{Type: AWS::SNS::Topic, Properties: {{TopicName: {name}}}}}");
    refuses_template(&format!("Resources:\n  A: {}", topic(&doubled)), "4 MiB", 2);

    let items = lines(1000, |index| format!("i{index},")).replace('\n', "");
    let nested =
        ["A", "B", "C"].iter().fold(format!("{{'T${{A}}${{B}}${{C}}': {}}}", topic("a")), |inner, name| {
            format!("{{Fn::ForEach::{name}: [{name}, [{items}], {inner}]}}")
        });
    refuses_template(&format!("Transform: AWS::LanguageExtensions\nResources: {nested}"), "16 MiB", 2);
}

#[test]
fn a_chain_of_ten_thousand_references_is_ordinary() {
    let project = Project::new(&(chain("\"end\"", "@", 10_000) + &output("local.l10000")));
    let Run { code, stdout, stderr } = confined(&project, "plan");
    assert_eq!(code, 0, "{stderr}");
    assert!(stdout.contains("o = \"end\""), "{stdout}");
}
