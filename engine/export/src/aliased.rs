use std::io::{self, Write};

use planscope_plan::Plan;

/// Runs `write`, and replaces each secret instance key in its output with that key's alias.
pub(crate) fn write_aliased(
    plan: &Plan,
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    if plan.key_aliases().is_empty() {
        return write(out);
    }
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    out.write_all(plan.key_aliases().apply(&String::from_utf8_lossy(&bytes)).as_bytes())
}
