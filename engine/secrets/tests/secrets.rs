use planscope_protocol::{File, Redaction, Workspace};
use planscope_secrets::redact;

fn after(files: &[(&str, &str)]) -> Workspace {
    Workspace {
        after: files.iter().map(|(path, text)| File::new(*path, *text)).collect(),
        ..Workspace::default()
    }
}

/// `marked` has each secret between ‹ and ›, where a stand-in must come. All else must stay.
#[track_caller]
fn check(path: &str, marked: &str) {
    let result = redact(&after(&[(path, &marked.replace(['‹', '›'], ""))]), &[]).workspace;
    let mut seen = Vec::new();
    let parts = marked.split(['‹', '›']).enumerate().map(|(index, part)| {
        if index % 2 == 0 {
            return part.to_owned();
        }
        if !seen.contains(&part) {
            seen.push(part);
        }
        format!("RedactedSecret{:02}", seen.iter().position(|it| *it == part).map_or(0, |at| at + 1))
    });
    assert_eq!(result.after[0].text, parts.collect::<String>());
}

#[test]
fn a_configuration_loses_its_secrets_and_keeps_its_names() {
    check(
        "main.tf",
        r#"
variable "pin" {
  sensitive   = true
  description = "Größe"
  default     = { a = ["‹one›"] }
}
resource "aws_db_instance" "postgres" {
  password        = var.ready ? "‹postgres›" : var.password
  password_length = "16"
  secret          = "arn:aws:secretsmanager:eu-west-1:1:secret:name"
  token=var.token
  tags            = { note = sensitive("‹two›"), url = "https://bob:‹s3cr3t›@host/x" }
  env { 
    name  = "API_KEY"
    value = "‹three›"
  }
  user_data = <<-EOT
    export DB_PASSWORD=‹hunter2›
    export API_TOKEN=${var.token}
    psql "postgres://${var.user}:${var.password}@db"
  EOT
}
# old_password = "‹four›" and ‹AKIAIOSFODNN7EXAMPLE›, ‹wJalrXUtnFEMI7K7MdEnG/bPxRf1CYeX4mPLEkEY›
locals { policy = "AmazonEC2ContainerRegistryPowerUserRole2" }
"#,
    );
}

#[test]
fn a_state_loses_what_it_marks_wherever_that_recurs() {
    check(
        "terraform.tfstate",
        r#"{"outputs": {"o": {"value": "‹out›", "type": "string", "sensitive": true}},
"resources": [{"mode": "managed", "type": "x", "name": "admin", "instances": [{
  "attributes": {"id": "i-1", "result": "‹a\u003cb-12345›", "list": ["open", "‹admin›"], "copy": "x ‹a\u003cb-12345›",
    "input": {"value": {"k": "‹deep›"}, "type": ["object", {"k": "string"}]}},
  "sensitive_attributes": [[{"type": "get_attr", "value": "result"}],
    [{"type": "get_attr", "value": "list"}, {"type": "index", "value": {"value": 1, "type": "number"}}],
    [{"type": "get_attr", "value": "input"}]]}]}]}"#,
    );
}

#[test]
fn real_plans_lose_theirs() {
    check(
        "plan.json",
        r#"[command] tofu show -json
{"variables": {"v": {"value": "‹one›"}, "w": {"value": "open"}}, "resource_changes": [{"change": {
  "after": {"a": ["‹two›", "open"]}, "after_sensitive": {"a": [true, false]}}}],
  "configuration": {"root_module": {"variables": {"v": {"sensitive": true}}}}}"#,
    );
    check(
        "plan.txt",
        "aws_x.token: Refreshing state... [id=1]\n ~ api_key = \"‹old›\" \u{1b}[33m->\u{1b}[0m \"‹new›\"\n + token = (sensitive value)\n",
    );
}

#[test]
fn a_template_loses_its_no_echo_values() {
    let template = "Parameters:\n  Pin:\n    Type: String\n    NoEcho: true\n    Default: one\nResources:\n  Db:\n    Password: !Ref Pin\n";
    let mut workspace = after(&[
        ("template.yaml", template),
        ("parameters.json", r#"[{"ParameterKey":"Pin","ParameterValue":"two"}]"#),
    ]);
    workspace.settings.stack.parameters = [("Pin".into(), "4711".into()), ("Size".into(), "2".into())].into();
    let Redaction { workspace, secrets } = redact(&workspace, &[]);
    assert_eq!(workspace.after[0].text, template.replace("one", "\"RedactedSecret01\""));
    assert!(workspace.after[1].text.contains(r#""Pin","ParameterValue":"RedactedSecret02""#));
    assert_eq!(Vec::from_iter(workspace.settings.stack.parameters.values()), ["990099003", "2"]);
    let listed: Vec<_> = secrets.iter().map(|it| format!("{} {}", it.name, it.location)).collect();
    assert_eq!(listed, ["Pin template.yaml:5", "Pin parameters.json:1", "Pin settings"]);
}

#[test]
fn a_key_gets_one_stand_in_however_it_is_written() {
    let key = "-----BEGIN PRIVATE KEY-----\nMIIB\n-----END PRIVATE KEY-----\n";
    let indented: String = key.lines().map(|line| format!("    {line}\n")).collect();
    let heredoc = format!("locals {{\n  k = <<-EOT\n{indented}  EOT\n}}\n");
    let result = redact(&after(&[("main.tf", &heredoc), ("s.json", &format!("{{\"k\": {key:?}}}"))]), &[]);
    assert_eq!(result.workspace.after[0].text, "locals {\n  k = \"RedactedSecret01\"\n\n\n\n\n}\n");
    assert_eq!(result.workspace.after[1].text, "{\"k\": \"RedactedSecret01\"}");
    check("id.pem", &format!("‹{}›\n", key.trim_end()));
}

#[test]
fn yaml_keeps_its_shape_when_a_block_goes() {
    let result = redact(&after(&[("a.yaml", "Db:\n  Password: |\n    one\n    two\n  Port: 1\n")]), &[]);
    let text = &result.workspace.after[0].text;
    assert!(!text.contains("one") && !text.contains("two") && text.ends_with("\n  Port: 1\n"), "{text}");
    assert!(planscope_syntax::yaml::parse(text, planscope_syntax::FileId::NONE, &|tag| tag.into()).is_ok());
}

#[test]
fn sharing_twice_changes_nothing_and_keeps_new_secrets_apart() {
    let once = redact(&after(&[("a.tfvars", "password = \"hunter2\"\n")]), &[]).workspace;
    assert_eq!(redact(&once, &[]), Redaction { workspace: once.clone(), secrets: Vec::new() });
    let more = redact(&after(&[("a.tfvars", &format!("token = \"x\"\n{}", once.after[0].text))]), &[]);
    assert!(more.workspace.after[0].text.starts_with("token = \"RedactedSecret02\""));
}

#[test]
fn a_text_cut_anywhere_is_still_read() {
    let text = "é password = \"ö\\\"\" -> \"ü\" x://a:é@b {\"token\": [\"é\"]} -----BEGIN PRIVATE KEY-----é-----END x-----\\é token: é";
    for path in ["a.tf", "a.yaml", "a.txt"] {
        for (at, _) in text.char_indices() {
            for part in [&text[..at], &text[at..]] {
                let result = redact(&after(&[(path, part)]), &[]);
                assert_eq!(result.secrets.is_empty(), result.workspace.after[0].text == part);
            }
        }
    }
}

#[test]
fn an_encoded_document_loses_the_strings_that_it_is_made_of() {
    check(
        "main.tf",
        r#"
locals {
  secret_string = jsonencode({ k = "‹zebra›" })
  DB_PWD        = "‹okapi›"
  header        = "Authorization: Bearer ‹abc-123456›" # A Bearer token
}"#,
    );
    let workspace = after(&[("main.tf", r#"value = jsonencode({ name = "zebra" })"#)]);
    let planned = [("aws_ssm_parameter.it".to_owned(), r#"{"name":"zebra"}"#.to_owned())];
    let result = redact(&workspace, &planned).workspace;
    assert_eq!(result.after[0].text, r#"value = jsonencode({ name = "RedactedSecret01" })"#);
}
