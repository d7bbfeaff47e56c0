//! What a run reports of its progress, and what it saves the next one.

use std::cell::RefCell;

use planscope_api::Engine;
use planscope_protocol::{File, Flavor, Mode, Phase, PlayState, Query, Reply, Request, Tab};

use crate::page::{Page, files};

const BEFORE: &str = r#"
variable "size" {}
variable "name" { default = "old" }
data "cloud_image" "base" {}
resource "cloud_disk" "gone" { image = data.cloud_image.base.id }
resource "terraform_data" "a" { input = [var.size, var.name, terraform.workspace] }
"#;
const AFTER: &str = r#"
variable "size" {}
variable "name" { default = "new" }
resource "terraform_data" "a" { input = [var.size, var.name] }
"#;
const STATE: &str = r#"{"version": 4, "resources": [{
  "mode": "managed", "type": "cloud_disk", "name": "gone",
  "provider": "provider[\"registry.opentofu.org/hashicorp/cloud\"]",
  "instances": [{"attributes": {"id": "d-1"}}]
}]}"#;

/// The phases of a request. Its answer must be that of an engine that remembers nothing.
fn phases(page: &mut Page) -> Vec<Phase> {
    let mut request =
        Request { view: page.state.clone(), ..Request::new(page.workspace.clone(), Query::View) };
    let phases = RefCell::new(Vec::new());
    let answer = page.engine.answer_reporting(&request, &|phase| phases.borrow_mut().push(phase));
    assert!(matches!(answer.reply, Reply::View(_)));
    // A picture follows the one before it, so the two are compared without one.
    request.view.tab = Tab::Changes;
    for query in [Query::View, Query::Details { node: "cloud_disk.gone".to_owned() }] {
        request.query = query;
        assert_eq!(page.engine.answer(&request), Engine::default().answer(&request));
    }
    phases.into_inner()
}

fn works_out_before(page: &mut Page, edit: impl FnOnce(&mut Page)) -> bool {
    edit(page);
    phases(page).contains(&Phase::Before)
}

fn set(values: &mut std::collections::BTreeMap<String, String>, name: &str, text: &str) {
    values.insert(name.to_owned(), text.to_owned());
}

#[test]
fn a_run_reports_each_phase_that_it_goes_through() {
    let mut page = Page::changing(BEFORE, AFTER);
    assert_eq!(
        phases(&mut page),
        [Phase::Reading, Phase::Before, Phase::Planning, Phase::Ordering, Phase::Drawing]
    );
    assert_eq!(phases(&mut page), [Phase::Drawing]);
}

#[test]
fn a_change_to_after_alone_does_not_apply_before_again() {
    let page = &mut Page::changing(BEFORE, AFTER);
    assert!(works_out_before(page, |_| {}));
    assert!(!works_out_before(page, |page| page.workspace.after = files(&AFTER.replace("new", "newer"))));
    assert!(!works_out_before(page, |page| page.workspace.after.push(File::new("a.tf", "locals {}"))));
    assert!(!works_out_before(page, |page| page.workspace.after.push(File::new("b.tf", "locals {"))));
    assert!(!works_out_before(page, |page| page.workspace.after = files(AFTER)));
    assert!(!works_out_before(page, |page| set(&mut page.workspace.settings.variables, "name", "x")));
    assert!(!works_out_before(page, |page| page.workspace.settings.taint.push("terraform_data.a".into())));
    assert!(!works_out_before(page, |page| page.state.play = Some(PlayState::default())));
    assert!(!works_out_before(page, |page| page.workspace.settings.mode = Mode::Destroy));
}

#[test]
fn all_that_before_reads_applies_it_again() {
    let page = &mut Page::changing(BEFORE, AFTER);
    assert!(works_out_before(page, |_| {}));
    assert!(works_out_before(page, |page| page.workspace.before = files(&BEFORE.replace("old", "older"))));
    // Before requires this variable and has no value of its own for it.
    assert!(works_out_before(page, |page| set(&mut page.workspace.settings.variables, "size", "2")));
    assert!(works_out_before(page, |page| set(&mut page.workspace.settings.variables, "size", "3")));
    assert!(works_out_before(page, |page| set(&mut page.workspace.settings.before_variables, "name", "x")));
    assert!(works_out_before(page, |page| page.workspace.settings.workspace_name = Some("test".into())));
    assert!(works_out_before(page, |page| page.workspace.settings.flavor = Some(Flavor::Terraform)));
    assert!(works_out_before(page, |page| {
        set(&mut page.workspace.settings.assumptions, "data.cloud_image.base", "{ id = \"i-1\" }")
    }));
    assert!(works_out_before(page, |page| page.workspace.after.push(File::new("attached/net/main.tf", ""))));
}

#[test]
fn befores_errors_keep_their_place_when_after_gains_a_file() {
    let page = &mut Page::changing("locals { a = 1 + \"x\" }", AFTER);
    assert!(works_out_before(page, |_| {}));
    assert!(!works_out_before(page, |page| page.workspace.after.push(File::new("a.tf", "locals {}"))));
    let place = page.view().diagnostics[0].place.clone().unwrap();
    assert_eq!((place.side, place.path.as_str()), (planscope_protocol::Side::Before, "main.tf"));
}

#[test]
fn a_state_file_is_parsed_once() {
    let page = &mut Page::new(AFTER);
    let with_state =
        |text: String| |page: &mut Page| page.workspace.before = vec![File::new(File::STATE_PATH, text)];
    assert!(works_out_before(page, with_state(STATE.to_owned())));
    assert!(!works_out_before(page, |page| page.workspace.after = files(&AFTER.replace("new", "newer"))));
    assert!(works_out_before(page, with_state(STATE.replace("d-1", "d-2"))));
}
