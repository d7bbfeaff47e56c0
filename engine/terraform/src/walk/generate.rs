//! Writes a resource block for an `import` block that has none, for `--generate-config-out`.

use std::fmt::Write;

use planscope_config::Import;
use planscope_providers::Schema;
use planscope_value::Value;

pub(super) fn resource_block(import: &Import, object: &Value, schema: Option<&Schema>) -> String {
    let resource = &import.to.resource;
    let mut text = format!("resource \"{}\" \"{}\" {{\n", resource.type_name, resource.name);
    if import.provider.span.is_some() {
        let _ = writeln!(text, "  provider = {}", import.provider.local);
    }
    write_body(&mut text, object, schema, 1);
    text + "}\n"
}

fn write_body(text: &mut String, object: &Value, schema: Option<&Schema>, depth: usize) {
    let indent = "  ".repeat(depth);
    let Some(schema) = schema else {
        let _ = writeln!(text, "{indent}# planscope does not know this type's arguments.");
        return;
    };
    let settable = schema
        .attributes
        .iter()
        .filter(|(name, attribute)| (attribute.required || attribute.optional) && *name != "id");
    let width = settable.clone().map(|(name, _)| name.len()).max().unwrap_or(0);
    for (name, _) in settable {
        let value = object.attribute(name).unwrap_or(Value::NULL);
        let _ = match value.deep_marks() {
            marks if marks.is_secret() => writeln!(text, "{indent}{name:width$} = null # sensitive"),
            marks if !marks.assumptions().is_empty() => {
                writeln!(text, "{indent}{name:width$} = null # only the real object has it")
            }
            _ => writeln!(text, "{indent}{name:width$} = {value}"),
        };
    }
    if !schema.blocks.is_empty() && !object.deep_marks().assumptions().is_empty() {
        let _ = writeln!(text, "{indent}# Only the real object can tell which nested blocks it has.");
        return;
    }
    for (name, nested) in &schema.blocks {
        let Some(value) = object.attribute(name).filter(|value| !value.is_null()) else { continue };
        for block in value.as_elements().unwrap_or(std::slice::from_ref(&value)) {
            let _ = writeln!(text, "{indent}{name} {{");
            write_body(text, &block.clone().with_marks(value.marks()), Some(&nested.schema), depth + 1);
            let _ = writeln!(text, "{indent}}}");
        }
    }
}
