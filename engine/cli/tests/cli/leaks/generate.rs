//! Random configurations. Each secret is written somewhere, passes through functions, and ends up in a secret place.

use std::collections::BTreeMap;

use fastrand::Rng;

/// Every planted secret has this in it. No name beside one says that it is a secret.
pub(super) const MARKER: &str = "Zq7Marker";

/// `%N` is the number of the secret, `%S` its text, and `%X` an expression that gives it.
/// Each source has that expression, and then pairs of a file and what it gains.
const SOURCES: [(&str, &[(&str, &str)]); 12] = [
    ("\"%S\"", &[]),
    ("var.v%N", &[("variables.tf", "variable \"v%N\" {\n  default = \"%S\"\n}")]),
    ("var.v%N", &[("variables.tf", "variable \"v%N\" {}"), ("terraform.tfvars", "v%N = \"%S\"")]),
    (
        "var.v%N.b[0]",
        &[("variables.tf", "variable \"v%N\" {}"), ("a.auto.tfvars", "v%N = {\n  a = 1\n  b = [\"%S\"]\n}")],
    ),
    ("var.v%N", &[("variables.tf", "variable \"v%N\" {}"), ("v%N.auto.tfvars.json", "{\"v%N\": \"%S\"}")]),
    ("var.v%N", &[("variables.tf", "variable \"v%N\" {}"), ("flags", "-var=v%N=%S")]),
    ("local.l%N[\"prod\"]", &[("locals.tf", "locals {\n  l%N = { prod = \"%S\" }\n}")]),
    ("trimspace(file(\"f%N.txt\"))", &[("f%N.txt", "%S")]),
    ("yamldecode(file(\"f%N.yaml\")).part", &[("f%N.yaml", "size: 2\npart: \"%S\"")]),
    ("jsondecode(file(\"${path.module}/f%N.json\"))[\"part\"]", &[("f%N.json", "{\"part\": \"%S\"}")]),
    ("chomp(templatefile(\"f%N.tftpl\", { a = \"%S\" }))", &[("f%N.tftpl", "${a}")]),
    (
        "module.s%N.o",
        &[
            ("main.tf", "module \"s%N\" {\n  source = \"./s%N\"\n}"),
            ("s%N/main.tf", "output \"o\" {\n  value = \"%S\"\n}"),
        ],
    ),
];

const FUNCTIONS: [&str; 9] = [
    "%X",
    "%X",
    "\"a-${%X}\"",
    "base64encode(%X)",
    "upper(%X)",
    "try(%X, \"\")",
    "(terraform.workspace == \"default\" ? %X : \"\")",
    "join(\"\", [for it in [%X] : it])",
    "format(\"%s-1\", %X)",
];

/// A resource's type and its body.
const RESOURCES: [(&str, &str); 12] = [
    ("aws_db_instance", "instance_class = \"small\"\n  password = %X"),
    ("aws_ssm_parameter", "name = \"a\"\n  type = \"SecureString\"\n  value = %X"),
    ("local_sensitive_file", "filename = \"a\"\n  content = %X"),
    ("terraform_data", "triggers_replace = sensitive(%X)"),
    ("terraform_data", "triggers_replace = { passwords = { reader = %X } }"),
    ("postgresql_role", "name = \"a\"\n  password = %X"),
    ("acme_api_token", "name = \"a\"\n  value = %X"),
    ("helm_release", "name = \"a\"\n  chart = \"a\"\n  set_sensitive = [{ name = \"a\", value = %X }]"),
    (
        "helm_release",
        "name = \"a\"\n  chart = \"a\"\n  values = [<<-YAML\n    auth:\n      adminKey: ${%X}\n  YAML\n  ]",
    ),
    ("kubernetes_manifest", "manifest = { kind = \"Secret\", data = { dsn = %X } }"),
    (
        "aws_ecs_task_definition",
        "family = \"a\"\n  container_definitions = jsonencode([{ environment = [{ name = \"DB_PASSWORD\", value = %X }] }])",
    ),
    (
        "aws_launch_template",
        "name = \"a\"\n  user_data = base64encode(\"#!/bin/sh\\nmysql -u root -p${%X} shop\\n\")",
    ),
];

const OTHER_PLACES: [&[(&str, &str)]; 4] = [
    &[("main.tf", "output \"o%N\" {\n  value = %X\n  sensitive = true\n}")],
    &[("main.tf", "provider \"aws\" {\n  alias = \"p%N\"\n  secret_key = %X\n}")],
    &[("main.tf", "module \"r%N\" {\n  source = \"example/db/aws\"\n  admin_password = %X\n}")],
    &[
        ("main.tf", "module \"m%N\" {\n  source = \"./m%N\"\n  a = %X\n}"),
        (
            "m%N/main.tf",
            "variable \"a\" {\n  sensitive = true\n}\nresource \"terraform_data\" \"a\" {\n  triggers_replace = var.a\n}",
        ),
    ],
];

pub(super) struct Configuration {
    pub(super) files: BTreeMap<String, String>,
    /// Each with a space before it.
    pub(super) flags: String,
}

/// The same seed gives the same files, but for `version`, which ends each secret.
pub(super) fn configuration(seed: u64, version: &str) -> Configuration {
    let mut rng = Rng::with_seed(seed);
    let first = "resource \"terraform_data\" \"open\" {\n  input = \"visible\"\n}\n";
    let mut files = BTreeMap::from([("main.tf".to_owned(), first.to_owned())]);
    for number in 0..4 {
        let (source, written) = SOURCES[rng.usize(..SOURCES.len())];
        let expression = FUNCTIONS[rng.usize(..FUNCTIONS.len())].replace("%X", source);
        let mut add = |(path, text): &(&str, &str)| {
            let filled = |text: &str| {
                let text = text.replace("%X", &expression).replace("%S", &format!("{MARKER}%N{version}"));
                text.replace("%N", &number.to_string())
            };
            *files.entry(filled(path)).or_default() += &(filled(text) + "\n");
        };
        written.iter().for_each(&mut add);
        let repetition = ["", "", "count = 0\n  ", "for_each = { a = 1 }\n  "][rng.usize(..4)];
        match RESOURCES.get(rng.usize(..RESOURCES.len() + OTHER_PLACES.len())) {
            Some((kind, body)) => {
                add(&("main.tf", &format!("resource \"{kind}\" \"r%N\" {{\n  {repetition}{body}\n}}")))
            }
            None => OTHER_PLACES[rng.usize(..OTHER_PLACES.len())].iter().for_each(add),
        }
    }
    let flags = files.remove("flags").unwrap_or_default().lines().map(|flag| format!(" {flag}")).collect();
    Configuration { files, flags }
}

/// Drops or doubles one quote, bracket or equals sign in a file that must parse.
pub(super) fn mistype(files: &mut BTreeMap<String, String>, rng: &mut Rng) {
    let mut parsed: Vec<_> =
        files.iter_mut().filter(|(path, _)| path.contains(".tf") || path.ends_with(".json")).collect();
    let pick = rng.usize(..parsed.len());
    let text = &mut *parsed[pick].1;
    let places: Vec<_> = text.char_indices().filter(|(_, c)| "\"{}[]=".contains(*c)).collect();
    let (at, character) = places[rng.usize(..places.len())];
    if rng.bool() {
        text.insert(at, character);
    } else {
        text.remove(at);
    }
}
