//! The fuzzer's initial inputs: the examples, the lessons, and the strings in the engine's own tests.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use planscope_protocol::link::{Link, Position};
use planscope_protocol::{File, Lesson, LessonStep, Workspace};
use proc_macro2::{TokenStream, TokenTree};
use walkdir::WalkDir;

use crate::{Target, bundle};

pub fn seeds(target: Target) -> Result<BTreeSet<String>> {
    let mut seeds = BTreeSet::new();
    let examples = examples()?;
    let workspaces = |is_stack| examples.iter().map(|it| &it.0).filter(move |it| it.is_stack() == is_stack);
    let texts = |is_stack| workspaces(is_stack).flat_map(|it| &it.after).map(|file| file.text.clone());
    match target {
        Target::Hcl => seeds.extend(literals(&["syntax", "config"])?.into_iter().chain(texts(false))),
        Target::Data => {
            let all = literals(&["syntax", "config", "cloudformation"])?;
            seeds.extend(all.into_iter().filter(|it| it.contains(':')).chain(texts(true)));
        }
        Target::Expression => seeds.extend(literals(&["eval"])?),
        Target::Pattern => {
            let all = literals(&["cloudformation/src/parameters/pattern"])?;
            seeds.extend(all.iter().zip(all.iter().skip(1)).map(|(one, next)| format!("{one}\n{next}")));
        }
        Target::Import => {
            let all = literals(&["import", "workspace/src/detect"])?;
            seeds.extend(all.into_iter().filter(|it| it.len() > 40));
            let files = engine_files("import/tests");
            seeds.extend(files.filter(|file| file.path.contains("samples/")).map(|file| file.text));
        }
        Target::Link => {
            seeds.extend(literals(&["../app/model", "protocol"])?.into_iter().filter(|it| it.len() > 20));
            seeds.extend(engine_files("protocol/tests/links").map(|it| it.text));
            for link in examples.iter().flat_map(|(workspace, steps)| links(workspace, steps)) {
                seeds.extend([link.to_json(), link.to_fragment()?]);
            }
        }
        Target::Terraform => {
            let mut all = literals(&["config", "terraform", "explain", "export", "api", "view", "secrets"])?;
            all.retain(|it| it.contains('{') && it.contains('"') && !it.contains("AWS::"));
            seeds.extend(edits(&all, "main.tf").chain(workspaces(false).map(bundle::write)));
        }
        Target::Stack => {
            let mut all = literals(&["cloudformation", "explain", "export", "api"])?;
            all.retain(|it| it.contains("::") && it.contains("Type"));
            for fragment in all.iter_mut().filter(|it| !it.contains("Resources")) {
                *fragment = format!("Resources:\n  {}", fragment.replace('\n', "\n  "));
            }
            seeds.extend(edits(&all, "template.yaml").chain(workspaces(true).map(bundle::write)));
        }
    }
    Ok(seeds)
}

/// A libFuzzer dictionary of the short string literals in the code under test.
pub fn dictionary(target: Target) -> Result<String> {
    let folders: &[&str] = match target {
        Target::Hcl | Target::Data => &["syntax/src"],
        Target::Expression => &["eval/src"],
        Target::Pattern => &["cloudformation/src/parameters/pattern"],
        Target::Import => &["import/src", "workspace/src/detect"],
        Target::Link => &["protocol/src", "../app/model/src"],
        Target::Terraform => &["config/src", "terraform/src"],
        Target::Stack => &["cloudformation/src"],
    };
    let words: BTreeSet<String> =
        literals(folders)?.into_iter().filter(|word| (2..30).contains(&word.len())).collect();
    let escaped = |word: &String| word.bytes().map(|byte| format!("\\x{byte:02x}")).collect::<String>();
    Ok(words.iter().map(|word| format!("\"{}\"\n", escaped(word))).collect())
}

pub(crate) fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..")
}

/// Each text alone, and also with the previous text as Before. In tests, Before often comes just ahead of After.
fn edits<'a>(texts: &'a [String], path: &'a str) -> impl Iterator<Item = String> + 'a {
    let pairs = texts.iter().zip(texts.iter().skip(1));
    let edits = pairs.map(move |(before, after)| format!("{after}\n@@ before {path}\n{before}"));
    edits.chain(texts.iter().cloned())
}

fn links(workspace: &Workspace, steps: &[LessonStep]) -> Vec<Link> {
    let plain = Link { workspace: workspace.clone(), ..Link::default() };
    let at_step = |step: &LessonStep| Link {
        lesson: Some(Lesson { steps: vec![step.clone()], ..Lesson::default() }),
        position: Some(Position::default()),
        ..plain.clone()
    };
    steps.iter().map(at_step).chain([plain.clone()]).collect()
}

fn examples() -> Result<Vec<(Workspace, Vec<LessonStep>)>> {
    let mut examples = Vec::new();
    for kind in ["public/examples", "public/lessons"] {
        for entry in fs::read_dir(repository().join(kind))? {
            let folder = entry?.path();
            let [after, before] = ["after", "before"].map(|side| files(&folder.join(side)));
            let steps = fs::read_to_string(folder.join("steps.json")).unwrap_or_else(|_| "[]".into());
            examples
                .push((Workspace { after, before, ..Workspace::default() }, serde_json::from_str(&steps)?));
        }
    }
    Ok(examples)
}

fn engine_files(folder: &str) -> impl Iterator<Item = File> {
    files(&repository().join("engine").join(folder)).into_iter()
}

fn files(folder: &Path) -> Vec<File> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let read = |path: &Path| {
        Some(File::new(path.strip_prefix(folder).ok()?.to_str()?, fs::read_to_string(path).ok()?))
    };
    entries.filter_map(|entry| read(entry.path())).collect()
}

/// The string literals of the Rust files in these folders of `engine/`, in order.
fn literals(folders: &[&str]) -> Result<Vec<String>> {
    fn collect(tokens: TokenStream, found: &mut Vec<String>) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => collect(group.stream(), found),
                TokenTree::Literal(literal) => {
                    let text = litrs::StringLit::parse(literal.to_string());
                    found.extend(text.map(|text| text.value().to_owned()));
                }
                TokenTree::Ident(_) | TokenTree::Punct(_) => {}
            }
        }
    }
    let mut found = Vec::new();
    let files = folders.iter().flat_map(|folder| engine_files(folder));
    for file in files.filter(|file| file.path.ends_with(".rs")) {
        collect(file.text.parse().map_err(|error| anyhow::anyhow!("{}: {error}", file.path))?, &mut found);
    }
    Ok(found)
}
