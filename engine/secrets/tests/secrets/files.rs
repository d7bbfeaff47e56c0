use crate::support::{check, redact};

#[test]
fn a_configuration_loses_its_secrets_and_keeps_its_names() {
    check(&[(
        "main.tf",
        r#"
variable "pin" {
  sensitive   = true
  description = "Größe"
  default     = { a = ["‹one›"] }
}
resource "aws_db_instance" "postgres" {
  password        = var.ready ? "‹postgres›" : var.password
  engine          = "postgres"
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
    )]);
}

#[test]
fn a_state_loses_what_it_marks_wherever_that_recurs() {
    check(&[(
        "terraform.tfstate",
        r#"{"outputs": {"o": {"value": "‹out›", "type": "string", "sensitive": true}},
"resources": [{"mode": "managed", "type": "x", "name": "admin", "instances": [{
  "attributes": {"id": "i-1", "result": "‹a\u003cb-12345›", "list": ["open", "‹admin›"], "copy": "x ‹a\u003cb-12345›",
    "input": {"value": {"k": "‹deep›"}, "type": ["object", {"k": "string"}]}},
  "sensitive_attributes": [[{"type": "get_attr", "value": "result"}],
    [{"type": "get_attr", "value": "list"}, {"type": "index", "value": {"value": 1, "type": "number"}}],
    [{"type": "get_attr", "value": "input"}]]}]}]}"#,
    )]);
}

#[test]
fn a_copy_is_found_in_every_escape_that_go_writes() {
    check(&[(
        "terraform.tfstate",
        r#"{"outputs": {"o": {"value": "‹Zq7\u2028x\u0001-12345›", "type": "string", "sensitive": true},
"copy": {"value": "x ‹Zq7\u2028x\u0001-12345›", "type": "string"}}}"#,
    )]);
}

#[test]
fn a_state_that_marks_nothing_goes_by_schemas_and_names() {
    check(&[(
        "terraform.tfstate",
        r#"{"resources": [
{"mode": "managed", "type": "acme_vault", "name": "password", "instances": [{"attributes": {"id": "a", "payload": "‹one›", "rule": [{"seal": "‹two›"}]}}]},
{"mode": "managed", "type": "other_api_token", "name": "ci", "instances": [{"attributes": {"name": "ci", "value": "‹three›"}}]},
{"mode": "managed", "type": "other_data", "name": "a", "instances": [{"attributes":
  {"input": {"value": {"password": "‹four›"}, "type": ["object", {"password": "string"}]}}}]}]}"#,
    )]);
}

#[test]
fn a_plan_loses_what_it_marks() {
    check(&[(
        "plan.json",
        r#"{"variables": {"v": {"value": "‹one›"}, "w": {"value": "open"}}, "resource_changes": [{"change": {
  "after": {"a": ["‹two›", "open"]}, "after_sensitive": {"a": [true, false]}}}],
  "configuration": {"root_module": {"variables": {"v": {"sensitive": true}}}}}"#,
    )]);
}

#[test]
fn a_template_loses_each_value_that_reaches_a_secret() {
    check(&[
        (
            "template.yaml",
            "Parameters:
  Pin: {Type: String, NoEcho: true, Default: ‹one›, AllowedPattern: '[a-z]+'}
  Word: {Type: String, Default: ‹two›}
  Size: {Type: String, Default: small}
Mappings:
  Stages:
    prod: {Login: ‹three›, Size: large}
Resources:
  DbPassword:
    Type: AWS::RDS::DBInstance
    DependsOn: Other
    Properties:
      Engine: postgres
      S3Key: 15d7c92b571beed2
      Parameters: [{ParameterKey: Other, ParameterValue: !GetAtt Bus.Arn}]
      MasterUserPassword: !If [IsProd, !Ref Word, !FindInMap [Stages, prod, Login]]
      AuthToken: !Sub '{{resolve:ssm:${Size}}}'
",
        ),
        (
            "parameters.json",
            r#"[{"ParameterKey":"Pin","ParameterValue":"‹four›"},{"ParameterKey":"Size","ParameterValue":"big"}]"#,
        ),
        (
            "parameters.a.json",
            r#"["Pin=‹five›", "Size=big", "Pni=‹six›", "‹Pin lost›", {"ParameterKey": "Pin", "Valeu": "‹lost›"}]"#,
        ),
        ("parameters.b.json", r#"{"Parameters": {"Pni": "‹seven›", "Size": "big"}}"#),
        (
            "parameters.c.json",
            r#"{"Stacks": [{"Parameters": [{"ParameterKey": "Pin", "ParameterValue": "‹eight›"}, {"ParameterKey": "Size", "ParameterValue": "big"}]}]}"#,
        ),
        ("-var Pin", "‹4711›"),
        ("-var Size", "2"),
    ]);
}

#[test]
fn later_lines_keep_their_numbers_when_a_block_goes() {
    let result = redact(&[
        ("main.tf", "locals {\n  password = <<-EOT\n    one\n  EOT\n  token = \"two\"\n}\n"),
        ("a.yaml", "Db:\n  Password: |\n    three\n    four\n  Port: 1\n"),
    ]);
    assert_eq!(
        result.texts[0],
        "locals {\n  password = \"RedactedSecret01\"\n\n\n  token = \"RedactedSecret02\"\n}\n"
    );
    let yaml = &result.texts[1];
    assert!(!yaml.contains("three") && !yaml.contains("four") && yaml.ends_with("\n  Port: 1\n"), "{yaml}");
    assert!(planscope_syntax::yaml::parse(yaml, planscope_syntax::FileId::NONE, &|tag| tag.into()).is_ok());
    let listed: Vec<_> = result.secrets.iter().map(|it| (it.name.as_str(), it.line)).collect();
    assert_eq!(listed[..2], [("password", 2), ("token", 5)]);
}

#[test]
fn a_secret_that_lacks_its_quotes_is_no_reference() {
    check(&[(
        "main.tf",
        "locals {\n  password = ‹hunter2›\n  token = ‹one.two›\n  secret = [for k, v in acme_a.b : k]\n}\n",
    )]);
    assert_eq!(redact(&[("a.tfvars", "seed = hunter2\n")]).texts, ["seed = ***\n"]);
}

#[test]
fn sharing_twice_changes_nothing_and_keeps_new_secrets_apart() {
    let once = redact(&[("a.tfvars", "password = \"hunter2\"\n")]).texts.remove(0);
    let twice = redact(&[("a.tfvars", &once)]);
    assert!(twice.texts == [once.clone()] && twice.secrets.is_empty());
    let more = redact(&[("a.tfvars", &format!("token = \"x\"\n{once}"))]);
    assert!(more.texts[0].starts_with("token = \"RedactedSecret02\""));
}

#[test]
fn a_file_that_does_not_parse_keeps_only_its_outline_and_puts_what_it_names_in_doubt() {
    let result = redact(&[
        ("main.tf", "variable \"seed\" {\n  default = \"\"one\"\n  sensitive = true\n}\ndHdv==\nme:three\n"),
        ("other.tf", "variable \"size\" {}\n"),
        ("terraform.tfvars", "seed = \"four\"\nsize = \"large\"\n"),
    ]);
    assert_eq!(
        result.texts[0],
        "variable \"seed\" {\n  default = \"\"***\"\n  sensitive = ***\n}\n***==\n***:***\n"
    );
    assert_eq!(result.texts[2], "seed = \"RedactedSecret01\"\nsize = \"large\"\n");
    assert_eq!(result.unparsed, [0]);
}
