//! With closed modules, missing packs and stand-ins, a plan must neither miss an edit nor invent a change.

use fastrand::Rng;
use planscope_differential::{Configuration, Flags, Planner, generate};
use planscope_plan::{Action, Plan};
use planscope_providers::Catalog;
use planscope_syntax::MemoryFiles;
use planscope_terraform::{Flavor, Inputs, Options, Prior};

const SEEDS: u64 = 400;

/// A remote module. Its outputs depend on its inputs, and differ from any stand-in.
const MODULE: &str = r#"
variable "name" {}
variable "size" { default = 1 }
resource "terraform_data" "disk" { input = [var.name, var.size] }
output "name" { value = "${var.name}-disk" }
output "is_large" { value = length(var.name) > 40 }
output "tier" { value = "b" }
output "copies" { value = 2 }
output "zones" { value = ["x", "y", "z", "w"] }
"#;

/// Templates for string expressions. Each `#` becomes a number that an edit may raise, `M` an instance of an
/// earlier module, and `V` an earlier value.
const EXPRESSIONS: [&str; 18] = [
    r##""n#""##,
    r##""${V}-#""##,
    "M.name",
    "M.zones[#]",
    r##"M.is_large ? "t#" : "f#""##,
    r##"M.is_large ? V : V"##,
    r##"M.tier == "b" ? "t#" : "f#""##,
    r##"lookup({ a = "a#", b = "b#" }, M.tier, "d#")"##,
    r##"{ a = "a#", b = V }[M.tier]"##,
    r##"element(["p#", "q#", "r#"], M.copies)"##,
    r##"try(M.absent, "d#")"##,
    r##"join(",", [for zone in ["x", "z#"] : zone if !M.is_large])"##,
    r##""%{ if M.is_large }t#%{ else }f#%{ endif }""##,
    r##"join(",", slice(M.zones, 0, 1 + #))"##,
    r##""${data.acme_lookup.one.id}-#""##,
    r##""${var.unset}-#""##,
    r##"data.acme_lookup.one.is_set ? "t#" : V"##,
    r##"format("%s/%s", V, V)"##,
];
const REPETITIONS: [&str; 8] = [
    "",
    "",
    "",
    "count = 1 + #",
    "count = M.is_large ? 0 : 1",
    "count = M.is_large ? # : 1 + #",
    "count = M.copies > 1 ? 1 : 0",
    r##"for_each = toset(["k#", "l"])"##,
];

/// Blocks whose `#` are not filled in yet.
fn blocks(random: &mut Rng) -> Vec<String> {
    let mut blocks = vec![
        "variable \"unset\" {}\ndata \"acme_lookup\" \"one\" { query = \"q#\" }".to_owned(),
        "module \"first\" {\n source = \"acme/disk/aws\"\n version = \"1.#.0\"\n name = \"n#\"\n}".to_owned(),
    ];
    let (mut modules, mut values) = (vec!["module.first".to_owned()], vec!["\"v\"".to_owned()]);
    for index in 0..random.usize(2..7) {
        let mut pick = |templates: &[&str]| -> String {
            let template = templates[random.usize(..templates.len())];
            let part = |character| match character {
                'M' => modules[random.usize(..modules.len())].clone(),
                'V' => values[random.usize(..values.len())].clone(),
                other => other.to_string(),
            };
            template.chars().map(part).collect()
        };
        let (value, repetition, kind) =
            (pick(&EXPRESSIONS), pick(&REPETITIONS), pick(&["l", "r", "r", "p", "m", "o"]));
        let is_single = repetition.is_empty();
        blocks.push(match kind.as_str() {
            "l" => {
                values.push(format!("local.b{index}"));
                format!("locals {{ b{index} = {value} }}")
            }
            "r" => {
                values.extend(is_single.then(|| format!("terraform_data.b{index}.id")));
                format!("resource \"terraform_data\" \"b{index}\" {{\n {repetition}\n triggers_replace = {value}\n}}")
            }
            "p" => format!("resource \"acme_box\" \"b{index}\" {{\n {repetition}\n label = {value}\n}}"),
            "m" => {
                modules.extend(is_single.then(|| format!("module.b{index}")));
                format!("module \"b{index}\" {{\n source = \"acme/disk/aws\"\n {repetition}\n name = {value}\n size = #\n}}")
            }
            _ => format!("output \"b{index}\" {{ value = {value} }}"),
        });
    }
    blocks
}

/// A configuration, and the same with one number raised or its last block removed or added.
fn sides(seed: u64) -> [String; 2] {
    let mut random = Rng::with_seed(seed);
    let blocks = blocks(&mut random);
    let (whole, shorter) = (blocks.join("\n"), blocks[..blocks.len() - 1].join("\n"));
    let edited = random.usize(..whole.matches('#').count());
    let raise = |(index, part): (usize, &str)| part.replace('#', if index == edited { "1" } else { "0" });
    let [whole_before, shorter] = [&whole, &shorter].map(|text| text.replace('#', "0"));
    match random.usize(..10) {
        0 => [whole_before, shorter],
        1 => [shorter, whole_before],
        _ => [whole_before, whole.split_inclusive('#').enumerate().map(raise).collect()],
    }
}

fn plan([before, after]: [&str; 2], has_files: bool, catalog: &Catalog) -> Plan {
    let files = |text: &str| {
        let calls = text.lines().filter_map(|line| line.strip_prefix("module \"")?.split('"').next());
        let copies = calls.filter(|_| has_files).map(|name| (format!("attached/{name}/main.tf"), MODULE));
        copies.chain([("main.tf".to_owned(), text)]).collect::<MemoryFiles>()
    };
    let options = Options { assume_variables: true, ..Options::default() };
    let (before, files) = (files(before), &files(after));
    planscope_terraform::plan(&Inputs { files, prior: Prior::Before(&before), catalog, options: &options })
}

#[test]
fn a_configuration_against_itself_gives_nothing() {
    let catalog = Catalog::embedded();
    for seed in 0..SEEDS {
        let [text, _] = sides(seed);
        let reformatted = format!("# A comment.\n{}", text.replace(" = ", "  =  "));
        for after in [&text, &reformatted] {
            let plan = plan([&text, after], false, &catalog);
            assert!(!plan.has_errors(), "seed {seed}: {:?}\n{text}", plan.diagnostics);
            assert!(!plan.has_changes(), "seed {seed}: {:?}\n{text}", plan.blind_spots);
        }
    }
}

#[test]
fn an_edit_that_changes_the_plan_with_a_modules_files_shows_without_them() {
    let (catalog, mut only_unseen) = (Catalog::embedded(), 0);
    for seed in 0..SEEDS {
        let [before, after] = sides(seed);
        let [open, closed] = [true, false].map(|has_files| plan([&before, &after], has_files, &catalog));
        assert!(
            !open.has_errors() && !closed.has_errors(),
            "seed {seed}: {:?}\n{after}",
            [open.diagnostics, closed.diagnostics]
        );
        if has_seen_changes(&open) {
            assert!(closed.has_changes(), "seed {seed}: the edit vanished\n{before}\n=====\n{after}");
            only_unseen += u64::from(!has_seen_changes(&closed));
        }
    }
    assert!(only_unseen > SEEDS / 10, "only {only_unseen} edits needed a blind spot");
}

/// Checks both properties above on the cases of `generate`, which have moves, nested modules and lifecycles.
/// Their modules are closed here, so only the edits to the root module are kept.
#[test]
fn the_same_holds_with_every_call_of_a_random_configuration_closed() {
    let (planner, mut with_blind_spots) = (Planner::new(Flavor::OpenTofu), 0);
    let is_root = |file: &&planscope_differential::SourceFile| file.folder.is_empty();
    let closed = |side: &Configuration| -> MemoryFiles {
        let root = side.0.iter().filter(is_root);
        root.map(|file| (file.path(), file.text().replace("\"./m", "\"acme/parts/m"))).collect()
    };
    for seed in 0..SEEDS / 2 {
        let case = generate(seed, Flavor::OpenTofu);
        // A later file of the same path wins, so a module that both sides call is as Before has it.
        let modules = case.after.0.iter().chain(&case.before.0).filter(|file| !is_root(file));
        let after = Configuration(case.after.0.iter().filter(is_root).chain(modules).cloned().collect());
        let plan = |before: &MemoryFiles, after: &MemoryFiles| {
            planner.plan(after, Prior::Before(before), &Flags::default())
        };
        let (open, unedited) = (plan(&case.before.files(), &after.files()), closed(&case.before));
        let (edited, itself) = (plan(&unedited, &closed(&after)), plan(&unedited, &unedited));
        assert!(
            !has_seen_changes(&itself) && itself.blind_spots.is_empty(),
            "seed {seed}: {:?}",
            itself.blind_spots
        );
        if !open.has_errors() && has_seen_changes(&open) {
            assert!(
                has_seen_changes(&edited) || !edited.blind_spots.is_empty(),
                "seed {seed}: the edit vanished"
            );
            with_blind_spots += u64::from(!edited.blind_spots.is_empty());
        }
    }
    assert!(with_blind_spots > SEEDS / 40, "only {with_blind_spots} cases have a blind spot");
}

#[test]
fn a_self_contained_configuration_has_none() {
    // A sample's data sources have stand-ins, so blind spots of that one kind are allowed.
    for sample in crate::samples::samples() {
        let spots = sample.plan.blind_spots.iter();
        let others: Vec<_> =
            spots.filter(|spot| spot.kind != planscope_plan::BlindSpotKind::DataSource).collect();
        assert!(others.is_empty(), "{}: {others:?}", sample.name);
    }
}

/// Whether the plan lists a change. Reads do not count, because a check's data source is read in every plan.
fn has_seen_changes(plan: &Plan) -> bool {
    plan.changes
        .iter()
        .any(|it| !matches!(it.action, Action::NoOp | Action::Read) || it.previous_address.is_some())
        || plan.outputs.iter().any(|output| output.action != Action::NoOp)
}
