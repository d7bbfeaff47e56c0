//! What each format says of an edit that cannot be seen.

use crate::support::{Project, assert_text};

const EDITED: &str = r#"
module "db" {
  source    = "acme/database/aws"
  encrypted = true
  password  = "second-secret"
}
resource "terraform_data" "app" { input = module.db.host }
#- before/main.tf
module "db" {
  source    = "acme/database/aws"
  encrypted = false
  password  = "first-secret"
}
resource "terraform_data" "app" { input = module.db.host }
"#;

#[test]
fn the_text_and_the_comment_lead_with_it() {
    let project = Project::new(EDITED);
    insta::assert_snapshot!("text", project.output("plan --before=before"));
    insta::assert_snapshot!("comment", project.output("plan --before=before --format=markdown --no-link"));
}

#[test]
fn every_format_tells_of_it_and_exits_with_2() {
    let project = Project::new(EDITED);
    for format in ["text", "jsonl", "markdown", "html", "svg", "mermaid", "dot"] {
        let run =
            project.run(&format!("plan --before=before --format={format} --no-link --detailed-exitcode"));
        assert_eq!(run.code, 2, "{format}");
        assert_text(&run.stdout, &["Not seen"], &["No changes", "-secret"]);
    }
}

#[test]
fn json_has_its_kind_its_place_and_its_dependents() {
    let plan = Project::new(EDITED).json("plan --before=before");
    let spot = &plan["planscope"]["blind_spots"][0];
    assert_eq!([&spot["address"], &spot["kind"]], ["module.db", "module_changed"]);
    assert_eq!(spot["range"]["filename"], "main.tf");
    assert_eq!(spot["inputs"], serde_json::json!(["encrypted", "password"]));
    assert_eq!(plan["resource_changes"][0]["planscope"]["may_change_with"], "module.db");
}

#[test]
fn why_leads_from_the_edit_to_what_may_change() {
    let answer = Project::new(EDITED).output("why terraform_data.app --before=before");
    let edit = "You changed the input `encrypted` of `module.db` from `false` to `true`.";
    assert_text(&answer, &[edit, "`password`"], &["-secret"]);
}

#[test]
fn a_file_that_is_only_compared_stays_out_of_the_link() {
    let call = "module \"f\" {\n source = \"a/b/aws\"\n source_path = \"src\"\n}";
    let project = Project::new(&format!(
        "{call}\n#- src/app.py\nnew\n#- before/main.tf\n{call}\n#- before/src/app.py\nold"
    ));
    assert_eq!(project.json("plan --before=before")["planscope"]["blind_spots"][0]["kind"], "files");
    assert!(!project.output("link --before=before --workspace-file").contains("app.py"));
}

#[test]
fn verbose_lists_what_is_otherwise_counted() {
    let project =
        Project::new("data \"aws_region\" \"here\" {}\n#- before/main.tf\nresource \"aws_vpc\" \"old\" {}");
    let [brief, verbose] =
        ["", " --verbose"].map(|flag| project.output(&format!("plan --before=before{flag}")));
    let details = ["data.aws_region.here", "arn:aws:"];
    assert_text(&brief, &["made-up attributes hidden", "2 assumptions lie behind no change"], &details);
    assert_text(&verbose, &details, &[]);
}
