use planscope_page_model::imported::{add_source, indented, is_one_long_line};
use planscope_page_model::open::OpenedFiles;
use planscope_protocol::{File, Workspace};

#[test]
fn indenting_changes_only_the_space_between_tokens() {
    let json = r#"{"z":[1.50,{}],"a":"x\",{y}:\\","b":[]}"#;
    let expected = "{\n  \"z\": [\n    1.50,\n    {}\n  ],\n  \"a\": \"x\\\",{y}:\\\\\",\n  \"b\": []\n}\n";
    assert_eq!(indented(json), expected);
    let long = format!("{{\"a\":[{}1]}}\n", "1,".repeat(300));
    assert!(is_one_long_line(&long) && !is_one_long_line(&indented(&long)));
}

#[test]
fn the_source_goes_beside_the_plan() {
    let after = vec![File::new("plan.json", "{}"), File::new("main.tf", "old"), File::new("empty.tf", "")];
    let mut workspace = Workspace { after, ..Workspace::default() };
    let files = vec![File::new("main.tf", "new"), File::new("plan.json", "older")];
    assert_eq!(add_source(&mut workspace, &OpenedFiles { files, ..OpenedFiles::default() }), 1);
    assert_eq!(workspace.after, [File::new("plan.json", "{}"), File::new("main.tf", "new")]);
}
