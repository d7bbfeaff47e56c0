use crate::support::{Project, link_in, paths};

const PLAN: &str = include_str!("../../../import/tests/json/samples/plan.json");
const STATE: &str = include_str!("../../../import/tests/json/samples/site.tfstate");
const SECRET: &str = "key-7f3a9c";

fn project() -> Project {
    let project = Project::new(include_str!("../../../import/tests/json/samples/source/main.tf"));
    let module = include_str!("../../../import/tests/json/samples/source/modules/server/main.tf");
    project.write("modules/server/main.tf", module);
    project.write("plan.json", PLAN);
    project.write("now.tfstate", STATE);
    project
}

#[test]
fn a_plan_is_shown_with_its_drift_and_its_limits() {
    let project = project();
    let text = project.output("show plan.json");
    let headings: Vec<&str> =
        text.lines().filter(|line| !line.is_empty() && !line.starts_with("    ")).collect();
    insta::assert_snapshot!(headings.join("\n"));
    assert_eq!(project.run("show plan.json --detailed-exitcode").code, 2);
}

#[test]
fn no_secret_is_printed() {
    let project = project();
    project.write("cut.json", &PLAN[..PLAN.rfind(SECRET).unwrap() + SECRET.len()]);
    for line in [
        "plan.json",
        "plan.json --format=jsonl",
        "plan.json --format=markdown",
        "plan.json --format=html",
        "now.tfstate",
        "cut.json",
        "cut.json --format=jsonl",
    ] {
        let printed = project.run(&format!("show {line}")).to_string();
        assert!(printed.len() > 100 && !printed.contains(SECRET), "{line}");
    }
    assert!(!project.output("why local_file.settings plan.json").contains(SECRET));
}

#[test]
fn standard_input_and_utf_16_read_like_a_file() {
    let project = project();
    let expected = project.output("show plan.json");
    let units = "\u{feff}".encode_utf16().chain(PLAN.encode_utf16());
    project.write("powershell", units.flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    assert_eq!(project.output("show powershell"), expected);
    assert_eq!(project.pipe("plan.json", "show").stdout, expected);
}

#[test]
fn planscope_s_own_json_reads_back_and_says_whose_it_is() {
    let project = project();
    let own = project.json("plan --state=now.tfstate");
    project.write("own.json", own.to_string());
    let again = project.json("show own.json");
    assert_eq!(again["resource_changes"].as_array().unwrap().len(), 8);
    for (index, change) in own["resource_changes"].as_array().unwrap().iter().enumerate() {
        assert_eq!(again["resource_changes"][index]["change"], change["change"]);
    }
    assert!(project.output("show own.json").contains("planscope made this plan"));
}

#[test]
fn json_out_keeps_the_configuration_and_the_drift() {
    let (real, again) =
        (serde_json::from_str::<serde_json::Value>(PLAN).unwrap(), project().json("show plan.json"));
    assert_eq!(again["configuration"], real["configuration"]);
    assert_eq!(again["resource_drift"][0]["change"]["before"], real["resource_drift"][0]["change"]["before"]);
    assert_eq!(again["planscope"]["imported"]["caveats"][0]["kind"], "edges_may_be_missing");
}

#[test]
fn why_and_graph_take_a_plan_and_its_source() {
    let project = project();
    let answers = [
        "why terraform_data.dns[1] plan.json --source=.",
        "why terraform_data.monitor plan.json --source=.",
        "why terraform_data.monitor plan.json",
        "why random_password.database.id plan.json",
        "why random_password.database.keepers[\"image\"] plan.json",
        "why local_file.settings.content plan.json",
    ]
    .map(|line| format!("$ {line}\n{}", project.output(line)));
    insta::assert_snapshot!(answers.join("\n"));
    let edge = r#""[root] terraform_data.monitor" -> "[root] module.server.terraform_data.this""#;
    let alone = project.run("graph plan.json --type=apply");
    assert!(!alone.stdout.contains(edge) && alone.stderr.contains("Edges may be missing"));
    assert!(project.output("graph plan.json --type=apply --source=.").contains(edge));
}

#[test]
fn a_link_holds_the_plan_and_its_source() {
    let link = link_in(&project().output("link plan.json --source=."));
    assert_eq!(paths(&link.workspace.after), ["plan.json", "main.tf", "modules/server/main.tf"]);
}

#[test]
fn the_wrong_command_or_flag_gets_the_right_one() {
    let project = project();
    assert!(project.error("plan plan.json").contains("planscope show plan.json"));
    assert!(project.error("show .").contains("planscope plan ."));
    assert!(project.error("graph plan.json --destroy").contains("planned already"));
    assert!(project.error("graph --source=.").contains("Nothing for --source to complete"));
}
