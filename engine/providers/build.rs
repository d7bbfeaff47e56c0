//! Turns `manifest.toml` into a table, so that no program parses it when it starts.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=manifest.toml");
    let manifest: toml::Table = fs::read_to_string("manifest.toml")?.parse()?;
    let (mut entries, mut embedded) = (String::new(), String::new());
    for (source, entry) in &manifest {
        let name = source.rsplit('/').next().unwrap_or(source);
        let versions = |key| -> Vec<_> {
            let listed = entry.get(key).and_then(toml::Value::as_array).into_iter().flatten();
            listed.filter_map(toml::Value::as_str).collect()
        };
        let mut measured = String::new();
        for version in versions("measured") {
            let pack = format!("{name}-{}", version.split('.').next().unwrap_or(version));
            write!(measured, "Release {{ name: {name:?}, version: {version:?}, pack: {pack:?} }},")?;
            let file = format!("/packs/{pack}.pack");
            writeln!(
                embedded,
                r#"({pack:?}, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), {file:?}))),"#
            )?;
        }
        let (unmeasured, borrows) = (versions("unmeasured"), entry.get("borrows").and_then(|it| it.as_str()));
        writeln!(
            entries,
            "Entry {{ source: {source:?}, measured: &[{measured}], unmeasured: &{unmeasured:?}, borrows: {borrows:?} }},"
        )?;
    }
    let out = env::var("OUT_DIR")?;
    fs::write(Path::new(&out).join("manifest.rs"), format!("&[{entries}]"))?;
    fs::write(Path::new(&out).join("embedded.rs"), format!("&[{embedded}]"))?;
    Ok(())
}
