//! What a module's syntax says about other files. Nothing is evaluated, so a broken module opens too.

use planscope_config::parse_source;
use planscope_syntax::hcl::{self, Body, Call, Expr, ExprKind, TemplatePart};
use planscope_syntax::{FileId, Sources};
use planscope_workspace::Side;

use super::tree::Tree;

/// An argument of a module call may name a folder if its own name has one of these words.
const FOLDER_WORDS: [&str; 4] = ["path", "dir", "folder", "context"];

#[derive(Default)]
pub(super) struct Outline {
    pub(super) literals: Vec<Literal>,
    /// The start of each `module` block's `source`.
    pub(super) module_sources: Vec<Literal>,
    pub(super) has_backend: bool,
    /// Whether it reads a file whose path is not written out, as `file(local.name)` does.
    pub(super) computes_paths: bool,
    /// Whether it archives or searches a folder whose path is not written out.
    pub(super) computes_folders: bool,
}

/// A string, or the text between two interpolations of one.
#[derive(Clone)]
pub(super) struct Literal {
    pub(super) text: String,
    pub(super) follows: Follows,
    /// Whether the string ends with it.
    pub(super) is_last: bool,
    /// Whether it stands where a folder is read as a whole, as in `fileset` or an archive's `source_dir`.
    pub(super) is_folder: bool,
}

/// What comes before a literal in its string.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Follows {
    Nothing,
    /// `${path.module}`
    ModulePath,
    /// `${path.root}` or `${path.cwd}`
    RootPath,
    Other,
}

impl Outline {
    /// Outlines configuration files or variable files as one.
    pub(super) fn of_files(tree: &Tree<'_>, paths: &[&str]) -> Self {
        let mut outline = Self::default();
        for (path, text) in paths.iter().filter_map(|path| Some((*path, tree.text(path)?))) {
            let mut sources = Sources::default();
            let file = sources.add(Side::After, path, text);
            let Some(body) = sources.get(file).map(|source| parse_source(source, file)) else { continue };
            let mut settings = body.blocks_of("terraform").flat_map(|block| &block.body.blocks);
            outline.has_backend |=
                settings.any(|block| matches!(block.kind.text.as_str(), "backend" | "cloud"));
            let module_sources = body.blocks_of("module").filter_map(|block| block.body.attribute("source"));
            outline
                .module_sources
                .extend(module_sources.flat_map(|it| literals(&it.expr, false).into_iter().next()));
            outline.add_body(&body, false);
        }
        outline
    }

    /// Outlines the expressions of a file for `templatefile`. `None` if they read no file.
    pub(super) fn of_template(text: &str) -> Option<Self> {
        let template = text.contains("file").then(|| hcl::parse_template(text, FileId::NONE).0)?;
        template.calls().into_iter().find(|call| reads_files(call))?;
        let mut outline = Self::default();
        template.children().into_iter().for_each(|expr| outline.add_expr(expr, false));
        Some(outline)
    }

    fn add_body(&mut self, body: &Body, is_call: bool) {
        for hcl::Attribute { name, expr, .. } in &body.attributes {
            let name = name.text.as_str();
            self.computes_folders |= name == "source_dir" && !is_written_out(expr);
            self.computes_paths |= name == "source_file" && !is_written_out(expr);
            // The module may be closed, so its own use of the argument is not seen.
            let is_passed = is_call && FOLDER_WORDS.iter().any(|word| name.contains(word));
            let is_folder = is_passed || matches!(name, "source_dir" | "chart");
            // Inside an expression, a dot is more likely a separator.
            if is_dot(expr) {
                self.literals.push(own_folder(Follows::RootPath, is_folder));
            }
            self.add_expr(expr, is_folder);
        }
        body.blocks.iter().for_each(|block| self.add_body(&block.body, block.kind.text == "module"));
    }

    fn add_expr(&mut self, expr: &Expr, mut is_folder: bool) {
        self.literals.extend(literals(expr, is_folder));
        if as_start(expr) != Follows::Other {
            self.literals.push(own_folder(as_start(expr), is_folder));
        }
        if let ExprKind::Call(call) = &expr.kind {
            if let Some(pattern) = own_folder_pattern(call) {
                return self.literals.push(pattern);
            }
            let is_computed = reads_files(call) && !call.arguments.first().is_some_and(is_written_out);
            is_folder |= call.name.text == "fileset";
            self.computes_paths |= is_computed;
            self.computes_folders |= is_computed && call.name.text == "fileset";
        }
        // What did not parse may have named any file.
        self.computes_paths |= expr.kind == ExprKind::Invalid;
        // The `path.module` that starts a longer string is not the folder itself.
        let is_start =
            |child: &Expr| matches!(expr.kind, ExprKind::Template(_)) && as_start(child) != Follows::Other;
        for child in expr.children().into_iter().filter(|child| !is_start(child)) {
            self.add_expr(child, is_folder);
        }
    }
}

fn is_dot(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::String(text) if matches!(text.as_str(), "." | "./"))
}

/// The folder of the module or of the root, as the string `"${path.module}/"`.
fn own_folder(follows: Follows, is_folder: bool) -> Literal {
    Literal { text: "/".into(), follows, is_last: true, is_folder }
}

/// `fileset(path.module, "*.json")` as the string `"${path.module}/*.json"`, which names less than the whole folder.
fn own_folder_pattern(call: &Call) -> Option<Literal> {
    let [folder, pattern] = call.arguments.as_slice() else { return None };
    let follows = match &folder.kind {
        _ if is_dot(folder) => Follows::RootPath,
        ExprKind::Interpolation(inner) => as_start(inner),
        _ => as_start(folder),
    };
    let ExprKind::String(pattern) = &pattern.kind else { return None };
    let literal = Literal { text: format!("/{pattern}"), follows, is_last: true, is_folder: true };
    (call.name.text == "fileset" && follows != Follows::Other).then_some(literal)
}

fn reads_files(call: &Call) -> bool {
    call.name.text.trim_start_matches("template").starts_with("file")
}

/// Whether a path is a plain string, perhaps after `${path.module}` or the like.
fn is_written_out(path: &Expr) -> bool {
    match &path.kind {
        ExprKind::String(_) => true,
        ExprKind::Interpolation(start) => as_start(start) != Follows::Other,
        ExprKind::Template(parts) => matches!(
            parts.as_slice(),
            [TemplatePart::Interpolation(start), TemplatePart::Literal(_)] if as_start(start) != Follows::Other
        ),
        _ => false,
    }
}

/// The literals of `expr` itself, if it is a string.
fn literals(expr: &Expr, is_folder: bool) -> Vec<Literal> {
    let literal =
        |text: &str, follows, is_last| Literal { text: text.to_owned(), follows, is_last, is_folder };
    match &expr.kind {
        ExprKind::String(text) => vec![literal(text, Follows::Nothing, true)],
        ExprKind::Template(parts) => {
            let follows = |index: usize| match index.checked_sub(1).map(|previous| &parts[previous]) {
                None => Follows::Nothing,
                Some(TemplatePart::Interpolation(previous)) => as_start(previous),
                Some(_) => Follows::Other,
            };
            let of_part = |(index, part): (usize, &TemplatePart)| match part {
                TemplatePart::Literal(text) => Some(literal(text, follows(index), index + 1 == parts.len())),
                _ => None,
            };
            parts.iter().enumerate().filter_map(of_part).collect()
        }
        _ => Vec::new(),
    }
}

/// What an interpolated expression is as the start of a path.
fn as_start(expr: &Expr) -> Follows {
    match expr.as_traversal().filter(|traversal| traversal.root.text == "path") {
        Some(path)
            if path.steps.first().and_then(|step| step.attribute()).is_some_and(|it| it == "module") =>
        {
            Follows::ModulePath
        }
        Some(_) => Follows::RootPath,
        None => Follows::Other,
    }
}
