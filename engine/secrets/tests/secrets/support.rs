use ecow::EcoString;
use planscope_secrets::{
    BlockKind, FileCall, InputRole, Redacted, ScanFacts, ScanInput, SecretScan, SecretSchemas,
};

/// The schemas of one provider, `acme`. It keeps `payload` and `rule.seal` of `acme_vault` secret, and `pin` in its
/// `provider` block.
struct Acme;

impl SecretSchemas for Acme {
    fn secret_paths(&self, kind: BlockKind, type_name: &str) -> Option<Vec<Vec<EcoString>>> {
        match (kind, type_name) {
            (BlockKind::Provider, "acme") => Some(vec![vec!["pin".into()]]),
            (_, "acme_vault") => Some(vec![vec!["payload".into()], vec!["rule".into(), "seal".into()]]),
            _ => type_name.starts_with("acme_").then(Vec::new),
        }
    }
}

/// Redacts the files. A file's name decides its role, and the name `-var NAME` makes a variable. Each call that
/// names a file is taken to read it.
pub(crate) fn redact(files: &[(&str, &str)]) -> Redacted {
    let input = |&(name, content): &(_, _)| {
        let name: &str = name;
        let (name, role) = match name.strip_prefix("-var ") {
            Some(name) => (name, InputRole::Variable),
            None if name.starts_with("template.") || name.starts_with("parameters.") => {
                (name, InputRole::Template)
            }
            None if name.starts_with("plan.") => (name, InputRole::Record),
            None => (name, InputRole::of_path(name)),
        };
        ScanInput { name, content, role, is_withheld: false }
    };
    let inputs: Vec<ScanInput<'_>> = files.iter().map(input).collect();
    let mut calls = Vec::new();
    for (caller, (_, text)) in files.iter().enumerate() {
        for (file, (name, _)) in files.iter().enumerate() {
            for (at, _) in text.match_indices(&format!("(\"{name}\"")) {
                let offset = text[..at].trim_end_matches(|c: char| c.is_ascii_alphanumeric()).len();
                calls.push(FileCall { caller, offset, file });
            }
        }
    }
    SecretScan::new(
        &inputs,
        &ScanFacts { schemas: &Acme, calls: &calls, marked: &[], instance_keys: &["orders".into()] },
    )
    .redacted()
}

/// Checks that exactly the text between ‹ and › is replaced by stand-ins.
#[track_caller]
pub(crate) fn check(marked: &[(&str, &str)]) {
    let plain: Vec<String> = marked.iter().map(|(_, text)| text.replace(['‹', '›'], "")).collect();
    let files: Vec<(&str, &str)> =
        marked.iter().zip(&plain).map(|((name, _), text)| (*name, text.as_str())).collect();
    let mut seen = Vec::new();
    for ((name, marked), result) in marked.iter().zip(redact(&files).texts) {
        let parts = marked.split(['‹', '›']).enumerate().map(|(index, part)| {
            if index % 2 == 0 {
                return part.to_owned();
            }
            if !seen.contains(&part) {
                seen.push(part);
            }
            let number = seen.iter().position(|it| *it == part).map_or(0, |at| at + 1);
            format!("{}{number:02}", if part.parse::<u64>().is_ok() { "9900990" } else { "RedactedSecret" })
        });
        assert_eq!(result, parts.collect::<String>(), "{name}");
    }
}
