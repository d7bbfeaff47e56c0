//! The remote modules, and how to edit the version of each.

use planscope_plan as plan;
use planscope_protocol::{ModuleFiles, RemoteModule, VersionEdit};
use planscope_syntax::Span;
use planscope_workspace::kind::is_json;
use planscope_workspace::remote::{CopyKind, PackageAddress};

use super::Presenter;

impl Presenter<'_> {
    pub(super) fn modules(&self) -> Vec<RemoteModule> {
        let convert = |module: &plan::RemoteModule| RemoteModule {
            side: module.side,
            address: module.address.to_string(),
            request: module.request.clone(),
            files: match module.copy.as_deref() {
                Err(_) => ModuleFiles::Absent,
                Ok(copy) => match &copy.kind {
                    CopyKind::Fetched { label, .. } => ModuleFiles::Fetched {
                        label: label.clone(),
                        folder: copy.inner(&copy.folder).unwrap_or_default().to_owned(),
                        resolved: copy.resolved.clone(),
                    },
                    CopyKind::Attached => ModuleFiles::Attached,
                    CopyKind::Installed => ModuleFiles::Installed { version: copy.resolved.version.clone() },
                },
            },
            is_nested: module.is_nested,
            place: self.source_map.of(module.source_span),
            version_edit: self.version_edit(module).filter(|_| !module.is_nested),
        };
        self.plan.modules.iter().map(convert).collect()
    }

    fn version_edit(&self, module: &plan::RemoteModule) -> Option<VersionEdit> {
        let (sources, source) = (&self.plan.sources, module.source_span);
        let edit = |span: Span, prefix: String, suffix: &str| {
            Some(VersionEdit { place: self.source_map.of(span)?, prefix, suffix: suffix.to_owned() })
        };
        let (file, written) = (sources.get(source.file)?, sources.text(source));
        match (&module.request.package, module.version_span) {
            (PackageAddress::Registry(_), Some(version)) => edit(version, "\"".into(), "\""),
            // An override file may give the source, so it need not lie in the block.
            (PackageAddress::Registry(_), None) if !is_json(&file.path) && module.span.contains(source) => {
                let block = sources.text(module.span);
                if let Some((header, _)) = block.split_once('{').filter(|_| !block.contains('\n')) {
                    return edit(
                        module.span,
                        format!("{header}{{\n  source  = {written}\n  version = \""),
                        "\"\n}",
                    );
                }
                let line = file.text().get(..source.start as usize)?.rsplit('\n').next()?;
                let indent = &line[..line.len() - line.trim_start().len()];
                edit(source, format!("{written}\n{indent}version = \""), "\"")
            }
            (PackageAddress::Git { .. }, _)
                if written.get(1..written.len().saturating_sub(1)) == Some(&module.source) =>
            {
                let at = |start: usize, end: usize| {
                    Span::new(source.file, source.start as usize + start, source.start as usize + end)
                };
                let end = written.len() - 1;
                match written
                    .find("?ref=")
                    .or_else(|| written.find("&ref="))
                    .map(|found| found + "?ref=".len())
                {
                    Some(start) => edit(
                        at(start, written[start..].find('&').map_or(end, |it| start + it)),
                        String::new(),
                        "",
                    ),
                    None => {
                        edit(at(end, end), if written.contains('?') { "&ref=" } else { "?ref=" }.into(), "")
                    }
                }
            }
            _ => None,
        }
    }
}
