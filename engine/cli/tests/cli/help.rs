use std::collections::BTreeSet;
use std::process::Command;

use crate::support::Project;

const COMMANDS: [&str; 9] =
    ["plan", "show", "changeset", "graph", "why", "eval", "link", "completions", "measure"];

/// The long flags that a command's help lists.
fn flags(project: &Project, command: &str) -> BTreeSet<String> {
    let help = project.output(&format!("{command} -h"));
    let starts = help.lines().filter_map(|line| line.strip_prefix("      --"));
    starts.filter_map(|rest| Some(format!("--{}", rest.split(' ').next()?))).collect()
}

/// Scripts rely on these, so a line of this snapshot may gain words and must never lose one.
#[test]
fn the_commands_keep_their_flags() {
    let project = Project::new("");
    let lines =
        COMMANDS.map(|command| format!("{command}: {}", Vec::from_iter(flags(&project, command)).join(" ")));
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn every_command_has_examples_and_every_flag_is_in_the_reference() {
    let (project, reference) = (Project::new(""), include_str!("../../../../docs/cli.md"));
    let words: BTreeSet<&str> = reference.split(|it: char| !it.is_ascii_lowercase() && it != '-').collect();
    for command in COMMANDS {
        assert!(project.output(&format!("{command} --help")).contains("Examples:"), "{command}");
        let mut missing = flags(&project, command);
        missing.retain(|flag| !words.contains(flag.as_str()));
        assert!(missing.is_empty(), "docs/cli.md lacks {missing:?} of {command}");
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_flags_and_their_values() {
    let script = Project::new("").output("completions bash");
    let complete = |words: &str| {
        let line = format!(
            "{script}\nCOMP_WORDS=(planscope {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _planscope planscope \"${{COMP_WORDS[COMP_CWORD]}}\" \"${{COMP_WORDS[COMP_CWORD - 1]}}\"
             echo \"${{COMPREPLY[*]}}\""
        );
        String::from_utf8(Command::new("bash").args(["-c", &line]).output().unwrap().stdout).unwrap()
    };
    assert_eq!(
        ["cha", "plan --deta", "plan --format ma"].map(complete),
        ["changeset\n", "--detailed-exitcode\n", "markdown\n"]
    );
}

#[test]
fn no_color_beats_a_demand_for_colour_on_both_streams() {
    let project = Project::new("resource \"terraform_data\" \"a\" {}\n#- terraform.tfvars\nundeclared = 1");
    let coloured = |line: &str| {
        let run = project.run(&format!("CLICOLOR_FORCE=1 {line}"));
        [run.stdout, run.stderr].map(|text| text.contains('\x1b'))
    };
    for command in ["plan", "why terraform_data.a"] {
        assert_eq!(coloured(command), [true, true], "{command}");
        assert_eq!(coloured(&format!("NO_COLOR=1 {command}")), [false, false], "{command}");
        assert_eq!(coloured(&format!("{command} --no-color")), [false, false], "{command}");
    }
}
