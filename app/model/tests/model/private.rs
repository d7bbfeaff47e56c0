use planscope_page_model::assumed::{AssumptionField, join_sides, split_sides};
use planscope_page_model::attach::attach;
use planscope_page_model::open::OpenedFiles;
use planscope_page_model::private::{drop_stale_marks, set_by_hand};
use planscope_protocol::{File, Private, Settings, Side, Workspace};

#[test]
fn a_mark_follows_a_file_that_is_renamed_as_it_is_opened() {
    let files = vec![File::new("prod.tfvars", "a = 1"), File::new("main.tf", "locals {}")];
    let mut workspace = Workspace::default();
    OpenedFiles { files, private: ["prod.tfvars".into()].into(), ..OpenedFiles::default() }
        .place(&mut workspace, Side::Before);
    let expected = Private { before_files: ["prod.auto.tfvars".into()].into(), ..Private::default() };
    assert_eq!(workspace.settings.private, expected);
}

#[test]
fn an_attached_module_has_no_marks() {
    let mut workspace = Workspace::default();
    workspace.settings.private.files = ["attached/a/main.tf".into(), "attached/ab/main.tf".into()].into();
    attach(&mut workspace, "attached/a", &[File::new("main.tf", "")]);
    assert_eq!(workspace.settings.private.files, ["attached/ab/main.tf".into()].into());
}

#[test]
fn a_variable_stays_private_until_it_is_changed_or_removed() {
    let mut workspace = Workspace::default();
    let settings = &mut workspace.settings;
    settings.variables = ["typed", "trimmed", "removed"].map(|name| (name.into(), "[\n  1\n]".into())).into();
    settings.private.variables = settings.variables.keys().cloned().collect();
    set_by_hand(settings, |it| {
        it.variables.extend([("typed".into(), "2".into()), ("trimmed".into(), "[\n1\n]".into())])
    });
    settings.variables.remove("removed");
    drop_stale_marks(&mut workspace);
    assert_eq!(workspace.settings.private.variables, ["trimmed".into()].into());
}

#[test]
fn an_assumption_stays_private_while_before_has_its_value() {
    let mut settings = Settings { assumptions: [("var.a".into(), "1".into())].into(), ..Settings::default() };
    settings.private.assumptions.insert("var.a".into());
    set_by_hand(&mut settings, |it| split_sides("var.a", it));
    set_by_hand(&mut settings, |it| AssumptionField::Main.set("var.a", "2", it));
    assert_eq!(settings.private.assumptions.len(), 1);
    set_by_hand(&mut settings, |it| join_sides("var.a", it));
    set_by_hand(&mut settings, |it| AssumptionField::Main.set("var.a", "3", it));
    assert_eq!(settings.private, Private::default());
}
