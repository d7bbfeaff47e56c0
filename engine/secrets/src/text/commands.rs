//! Finds the passwords that shell commands take by position or after a one-letter flag, where no name gives them
//! away.

use super::quoted::quoted;
use super::{TextMatch, range_of};
use crate::rules::NameContext;

/// A command, and the flag after which it takes a password.
const FLAGS: [(&str, &str); 11] = [
    ("sshpass", "-p"),
    ("login", "-p"),
    ("mongo", "-p"),
    ("mongosh", "-p"),
    ("useradd", "-p"),
    ("redis-cli", "-a"),
    ("sqlcmd", "-P"),
    ("unzip", "-P"),
    ("ldapadd", "-w"),
    ("ldapmodify", "-w"),
    ("ldapsearch", "-w"),
];
/// The word after any of these is a password.
const KEYWORDS: [&str; 3] = ["requirepass", "masterauth", "ConvertTo-SecureString"];

pub(super) fn find(text: &str) -> Vec<TextMatch> {
    let (mut found, mut line) = (Vec::new(), CommandLine::default());
    if !text.contains(' ') {
        return found;
    }
    for written in text.lines() {
        for word in words(written) {
            let password = line.take(word).filter(|password| NameContext::Password.hides(password));
            found.extend(password.map(|it| TextMatch::shaped(range_of(text, it), "password in a command")));
        }
        if !written.trim_end().ends_with('\\') {
            line = CommandLine::default();
        }
    }
    found
}

/// What has been read of the current command line, which decides what the next word means.
#[derive(Default)]
struct CommandLine<'a> {
    command: &'a str,
    /// The last three words, most recent first.
    earlier: [&'a str; 3],
    /// The argument of an earlier `echo` or `printf`, which may be piped into a command that reads a password.
    echoed: Option<&'a str>,
}

impl<'a> CommandLine<'a> {
    /// Reads the next word. Returns the password in it, or the echoed password if this word is a command that reads
    /// one.
    fn take(&mut self, word: &'a str) -> Option<&'a str> {
        let [previous, second, third] = self.earlier;
        self.earlier = [word, previous, second];
        let program = word.rsplit('/').next().unwrap_or(word);
        let is_mysql = |name: &str| name.starts_with("mysql") || name.starts_with("mariadb");
        if is_mysql(program) || program == "curl" || FLAGS.iter().any(|(command, _)| *command == program) {
            self.command = program;
        }
        let is = |word: &str, keyword: &str| word.eq_ignore_ascii_case(keyword);
        let is_sql =
            is(previous, "password") || is(previous, "by") && !is(second, "order") && !is(second, "group");
        match (self.command, previous) {
            (_, "|" | "&&" | "||") if self.command != program && self.echoed.is_none() => self.command = "",
            (_, "echo" | "printf") => self.echoed = Some(unquoted(word)),
            ("curl", "-u" | "--user") => return Some(unquoted(word).split_once(':')?.1),
            ("mysqladmin", "password") => return Some(unquoted(word)),
            (command, _) if is_mysql(command) && word.starts_with("-p") => return Some(unquoted(&word[2..])),
            _ if is_sql && word.starts_with('\'') => return quoted(word),
            _ if FLAGS.contains(&(self.command, previous))
                || KEYWORDS.contains(&previous) && !word.starts_with('-')
                || matches!(second, "ENV" | "setenv" | "setx" | "set")
                    && NameContext::of_name(previous).is_secret()
                    && (second != "set" || third == "configure" || third == "config")
                || is(third, "net") && is(second, "user") =>
            {
                return Some(unquoted(word)).filter(|_| !previous.contains('='));
            }
            _ => {}
        }
        match word {
            "chpasswd" => Some(self.echoed?.split_once(':')?.1),
            "passwd" | "--password-stdin" => self.echoed,
            _ => None,
        }
    }
}

/// Splits a line at white space outside quotes.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let mut quote = None;
    let ends_word = move |c: char| {
        match quote {
            Some(open) if c == open => quote = None,
            None if c == '"' || c == '\'' => quote = Some(c),
            _ => {}
        }
        quote.is_none() && c.is_whitespace()
    };
    line.split(ends_word).filter(|word| !word.is_empty() && *word != "\\")
}

fn unquoted(word: &str) -> &str {
    quoted(word).unwrap_or(word.trim_end_matches(';'))
}
