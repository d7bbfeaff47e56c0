//! Functions that read files or work on paths.

use ecow::eco_format;
use planscope_syntax::{Diagnostic, FileUse, Span, join_path, split_path};
use planscope_value::{Marks, Type, Value};

use super::FunctionError;
use super::arguments::{Args, Outcome, bad_argument, check_count, check_length};
use super::encoding::base64;
use super::glob::Glob;
use super::signature::Shape::{Bool, Set, Str};
use super::signature::{Function, Param, function};
use crate::scope::is_withheld;
use crate::{AbsentFile, OverBudget, Scope};

/// The assumed absolute path of the root module, for `abspath` and `path.cwd`. File functions map paths under it
/// back to the workspace.
pub const WORKING_DIRECTORY: &str = "/workspace";

const HOME_DIRECTORY: &str = "/home/user";

/// The steps charged for asking the host for a file, or for each name in a folder.
const FILE_STEPS: u64 = 50;
/// Files are charged at a low rate, since they may be large archives and are usually just copied or hashed.
const FILE_BYTES_PER_STEP: u64 = 256;

const PATH: Param = Str.named("path");

pub(super) const FUNCTIONS: &[Function] = &[
    function("abspath", &[PATH], Str, abspath).reading_scope(),
    function("basename", &[PATH], Str, basename),
    function("dirname", &[PATH], Str, |args| {
        Ok(clean(&args.str(0)[..args.str(0).rfind('/').map_or(0, |slash| slash + 1)]).into())
    }),
    function("file", &[PATH], Str, |args| with_file(args, as_text)).reading_scope(),
    function("filebase64", &[PATH], Str, |args| with_file(args, as_base64)).reading_scope(),
    function("fileexists", &[PATH], Bool, fileexists).reading_scope(),
    function("fileset", &[PATH, Str.named("pattern")], Set(&Str), fileset).reading_scope(),
    function("pathexpand", &[PATH], Str, pathexpand).reading_scope(),
];

/// The shortest equivalent path, as Go's `path.Clean` gives it. A backslash is an ordinary character, as on Unix.
fn clean(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        match (part, parts.last()) {
            ("..", Some(&last)) if last != ".." => drop(parts.pop()),
            ("..", None) if path.starts_with('/') => {}
            _ => parts.push(part),
        }
    }
    match (path.starts_with('/'), parts.join("/")) {
        (true, joined) => format!("/{joined}"),
        (false, joined) if joined.is_empty() => ".".into(),
        (false, joined) => joined,
    }
}

fn basename(args: &Args) -> Outcome {
    let last = args.str(0).split('/').rfind(|part| !part.is_empty());
    Ok(last.unwrap_or(if args.str(0).is_empty() { "." } else { "/" }).into())
}

fn abspath(args: &Args) -> Outcome {
    if args.str(0).starts_with('/') {
        return Ok(clean(args.str(0)).into());
    }
    // The folders above the root module have no names here, so a leading `..` stays in the path for `locate` to
    // follow.
    let path = match clean(args.str(0)).as_str() {
        "." => WORKING_DIRECTORY.to_owned(),
        relative => format!("{WORKING_DIRECTORY}/{relative}"),
    };
    Ok(args.assume(path, eco_format!("The root module is taken to be in {WORKING_DIRECTORY}.")))
}

/// Replaces a leading `~` with the home folder. `None` if the path has none.
fn expand_home(path: &str) -> Outcome<Option<String>> {
    match path.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with(['/', '\\']) => {
            Ok(Some(clean(&format!("{HOME_DIRECTORY}/{rest}"))))
        }
        Some(_) => Err(bad_argument(0, "another user's home folder cannot be expanded")),
        None => Ok(None),
    }
}

fn pathexpand(args: &Args) -> Outcome {
    let assume = |path| args.assume(path, eco_format!("The home folder is taken to be {HOME_DIRECTORY}."));
    Ok(expand_home(args.str(0))?.map_or_else(|| args[0].clone(), assume))
}

/// Converts a function's path argument to the form that [`Files`](planscope_syntax::Files) takes.
fn locate(path: &str) -> Outcome<String> {
    Ok(path_from_root(expand_home(path)?.as_deref().unwrap_or(path)))
}

/// Normalises a path. One that lies in [`WORKING_DIRECTORY`] becomes relative to the root module.
pub fn path_from_root(path: &str) -> String {
    let inside = path.strip_prefix(WORKING_DIRECTORY).filter(|rest| rest.is_empty() || rest.starts_with('/'));
    join_path("", inside.map_or(path, |rest| rest.trim_start_matches('/')))
}

fn is_in_home(path: &str) -> bool {
    path.strip_prefix(HOME_DIRECTORY).is_some_and(|rest| rest.starts_with('/'))
}

pub(super) fn as_text(bytes: &[u8]) -> Outcome {
    check_length(bytes.len()).and_then(|()| text(bytes)).map(Value::from)
}

pub(super) fn as_base64(bytes: &[u8]) -> Outcome {
    check_length(bytes.len()).map(|()| base64(bytes))
}

/// The names in a folder, including those of withheld files.
pub fn list_files(folder: &str, scope: &dyn Scope) -> Option<Vec<String>> {
    match scope.withheld_files() {
        Some(withheld) => withheld.list_with(scope.files(), folder),
        None => scope.files().list(folder),
    }
}

/// Applies `hash` to the file at `path`. For a withheld file, returns the digest that was recorded for `function`.
/// `None` if there is neither.
pub(super) fn digest(
    function: &'static str,
    path: &str,
    hash: impl FnOnce(&[u8]) -> Option<Value>,
    scope: &dyn Scope,
    span: Span,
) -> Result<Option<Value>, OverBudget> {
    let Ok(path) = locate(path) else { return Ok(None) };
    let digest = match scope.files().read(&path) {
        Some(bytes) => {
            scope.budget().spend(FILE_STEPS + bytes.len() as u64 / FILE_BYTES_PER_STEP, span)?;
            hash(&bytes)
        }
        None => scope.withheld_files().and_then(|files| files.digest(&path, function)).map(Value::from),
    };
    if let Some(value) = digest.as_ref().and_then(Value::as_string).cloned() {
        scope.note_read(&path, span, FileUse::Digest { function, value });
    }
    Ok(digest)
}

/// Applies `use_bytes` to the file that the first argument names.
pub(super) fn with_file(args: &Args, use_bytes: impl FnOnce(&[u8]) -> Outcome) -> Outcome {
    let path = locate(args.str(0))?;
    match args.scope.files().read(&path) {
        Some(bytes) => {
            args.spend(FILE_STEPS + bytes.len() as u64 / FILE_BYTES_PER_STEP)?;
            args.scope.note_read(&path, args.span, FileUse::Content);
            use_bytes(&bytes)
        }
        None if is_in_home(&path) && !is_withheld(&path, args.scope) => {
            let description = "The home folder is not read, so a placeholder stands for this file.";
            Ok(args.assume(Value::placeholder_for(args.name, &args[..1]), description))
        }
        None if list_files(&path, args.scope).is_some() => {
            let error = Diagnostic::error("Not a file", eco_format!("{} is a folder.", args[0]));
            let hint = "Name a file in it, or list it with fileset().";
            Err(FunctionError::Worded(Box::new(error.with_hint(hint))))
        }
        None => {
            let error = Box::new(missing(args, &path));
            Err(FunctionError::NoFile(path, error))
        }
    }
}

fn missing(args: &Args, path: &str) -> Diagnostic {
    let (folder, name) = split_path(path);
    let neighbours = args.scope.files().list(folder).unwrap_or_default();
    Diagnostic::error("No such file", eco_format!("{}() finds no file at {}.", args.name, args[0]))
        .with_hint("Add the file to the workspace. Paths start at the root module, so a module's own files need ${path.module}/ first.")
        .suggesting(name, neighbours.iter().map(String::as_str))
}

/// A file's bytes as text. The real tools accept only UTF-8, and keep a byte-order mark as part of the text.
pub(super) fn text(bytes: &[u8]) -> Outcome<&str> {
    str::from_utf8(bytes).map_err(|_| {
        bad_argument(0, "the file is not UTF-8 text; save it as UTF-8, or read it with filebase64()")
    })
}

fn fileexists(args: &Args) -> Outcome {
    let path = locate(args.str(0))?;
    args.spend(FILE_STEPS)?;
    match args.scope.files().read(&path) {
        Some(bytes) => {
            args.scope.note_read(&path, args.span, FileUse::Name);
            args.spend(bytes.len() as u64 / FILE_BYTES_PER_STEP).map(|()| true.into())
        }
        None if is_withheld(&path, args.scope) => {
            args.scope.note_read(&path, args.span, FileUse::Name);
            Ok(true.into())
        }
        None if is_in_home(&path) => {
            let absent = Value::bool(false).with_marks(&Marks::stand_in(&path));
            Ok(args.assume(absent, "The home folder is not read, so this file is taken to be absent."))
        }
        None if list_files(&path, args.scope).is_some() => {
            Err(bad_argument(0, eco_format!("{} is a folder", args[0])))
        }
        None => Ok(match args.scope.unread_file(&path, args.span) {
            Some(assumption) => Value::bool(false).with_marks(&Marks::stand_in(&path)).assuming(assumption),
            None => false.into(),
        }),
    }
}

pub(super) fn direxists(args: &Args) -> Outcome {
    let path = locate(args.str(0))?;
    args.spend(FILE_STEPS)?;
    if list_files(&path, args.scope).is_some() {
        return Ok(true.into());
    } else if args.scope.files().peek(&path).is_some() {
        return Err(bad_argument(0, eco_format!("{} is a file", args[0])));
    }
    // An empty folder is in no commit, zip or link.
    let absent = Value::bool(false).with_marks(&Marks::stand_in(&path));
    Ok(args.assume(absent, "The workspace has no file in this folder, so it is taken to be absent."))
}

fn fileset(args: &Args) -> Outcome {
    let pattern = clean(args.str(1).trim_start_matches('/'));
    let glob = Glob::new(&pattern).ok_or_else(|| bad_argument(1, "it has a [ or { that is never closed"))?;
    let base = locate(args.str(0))?;
    let top = join_path(&base, glob.fixed_folder);
    if list_files(&top, args.scope).is_none() {
        let folder = AbsentFile { path: &top, is_secret: args.holds_secret, span: args.span };
        if let Some(assumption) = args.scope.assume_file(&folder) {
            let stand_in = Value::placeholder_for(args.name, args).assuming(assumption);
            return Ok(Value::set(Type::String, []).with_marks(stand_in.marks()));
        }
    }
    let (mut found, mut folders, mut seen) = (Vec::new(), vec![glob.fixed_folder.to_owned()], 0);
    while let Some(folder) = folders.pop() {
        for name in list_files(&join_path(&base, &folder), args.scope).unwrap_or_default() {
            seen += 1;
            check_count(seen)?;
            args.spend(FILE_STEPS)?;
            let path = format!("{folder}{name}");
            if name.ends_with('/') {
                folders.extend(glob.may_reach_into(&path).then_some(path));
            } else if glob.matches(&path) {
                args.scope.note_read(&join_path(&base, &path), args.span, FileUse::Name);
                found.push(Value::from(path));
            }
        }
    }
    Ok(Value::set(Type::String, found))
}
