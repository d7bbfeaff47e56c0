use planscope_page_model::open::{FileRole, OpenedFiles};
use planscope_protocol::{File, Side, Workspace};

#[test]
fn a_plan_among_other_files_takes_the_place_of_the_last_plan() {
    let plan = "  # a.b will be created\nPlan: 1 to add, 0 to change, 0 to destroy.\n";
    let after = vec![File::new("plan.txt", plan), File::new("main.tf", "resource \"a\" \"b\" {}")];
    let mut workspace = Workspace { after, ..Workspace::default() };
    let files = vec![File::new("0_plan.txt", plan), File::new("1_setup.txt", "Setting up")];
    OpenedFiles { files, ..OpenedFiles::default() }.place(&mut workspace, Side::After);
    let paths: Vec<_> = workspace.after.iter().map(|file| file.path.as_str()).collect();
    assert_eq!(paths, ["main.tf", "0_plan.txt", "1_setup.txt"]);
}

const STATE: &str = r#"{"version": 4, "lineage": "x", "resources": []}"#;

fn root(state: Option<&str>, workspace_name: Option<&str>) -> OpenedFiles {
    let files = [File::new("main.tf", "locals {}")].into_iter();
    OpenedFiles {
        root: Some("live".into()),
        files: files.chain(state.map(|text| File::new(File::STATE_PATH, text))).collect(),
        workspace_name: workspace_name.map(Into::into),
        ..OpenedFiles::default()
    }
}

#[test]
fn a_root_takes_away_only_what_it_brought() {
    let mut workspace = Workspace::default();
    root(Some(STATE), Some("blue")).place(&mut workspace, Side::After);
    let mut edited = workspace.clone();
    root(None, None).place(&mut workspace, Side::After);
    assert_eq!((workspace.before, workspace.settings), Default::default());

    edited.settings.workspace_name = Some("mine".into());
    OpenedFiles { files: vec![File::new("pulled.json", STATE)], ..OpenedFiles::default() }
        .place(&mut edited, Side::After);
    root(None, None).place(&mut edited, Side::After);
    assert_eq!(edited.before, [File::new(File::STATE_PATH, STATE)]);
    assert_eq!(edited.settings.workspace_name.as_deref(), Some("mine"));
}

#[test]
fn a_root_has_nothing_withheld() {
    let mut workspace = Workspace::default();
    let withheld = &mut workspace.settings.withheld;
    withheld.variables.insert("token".into());
    withheld.files.insert("key.pem".into(), Default::default());
    withheld.before_files = withheld.files.clone();
    root(None, None).place(&mut workspace, Side::After);
    assert_eq!(workspace.settings.withheld.before_files.len(), 1);
    root(None, None).place(&mut workspace, Side::Before);
    assert_eq!(workspace.settings.withheld, Default::default());
}

#[test]
fn files_compete_only_for_a_place_that_takes_one() {
    let template = "Resources:\n  A:\n    Type: AWS::SNS::Topic\n";
    let (text, json) =
        ("Plan: 1 to add, 0 to change, 0 to destroy.\n", r#"{"format_version":"1.2","resource_changes":[]}"#);
    let saved = r#"{"planscope": "workspace", "version": 1, "after": []}"#;
    let cases: [(&[(&str, &str)], _); 8] = [
        (&[("a.yaml", template), ("b.yaml", template)], Some(FileRole::Template)),
        (&[("a.yaml", template), ("b.yaml", template), ("main.tf", "locals {}")], None),
        (&[("a.yaml", template), ("x.json", "{}"), ("y.json", "{}")], Some(FileRole::Parameters)),
        (&[("x.json", "{}"), ("y.json", "{}")], None),
        (&[("a.tfstate", STATE), ("a.tfstate.backup", STATE)], Some(FileRole::State)),
        (&[("a.txt", text), ("b.txt", text), ("a.tfstate", STATE)], Some(FileRole::SavedPlan)),
        (&[("a.txt", text), ("a.json", json)], None),
        (&[("a.json", saved), ("b.json", saved)], Some(FileRole::WorkspaceFile)),
    ];
    for (files, role) in cases {
        let files = files.iter().map(|&(path, text)| File::new(path, text)).collect();
        let opened = OpenedFiles { files, ..OpenedFiles::default() };
        assert_eq!(opened.conflict(&Workspace::default(), Side::After).map(|it| it.role), role, "{opened:?}");
    }
}
