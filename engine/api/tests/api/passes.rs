//! Stepping through the passes, and switching them off.

use planscope_protocol::{EffectKind, Passes, Tab};

use crate::page::Page;

const OLD: &str = r#"resource "terraform_data" "old" {}"#;
const CHECKED: &str = r#"
resource "terraform_data" "network" {}
resource "terraform_data" "server" { input = terraform_data.network.id }
check "health" {
  data "acme_probe" "site" {}
  assert {
    condition     = data.acme_probe.site.ok
    error_message = "Down."
  }
}"#;

fn at(page: &mut Page, pass: Option<&str>, off: &[&str]) -> Passes {
    page.state.tab = Tab::Passes;
    page.state.passes.at = pass.map(String::from);
    page.state.passes.off = off.iter().map(|&name| name.to_owned()).collect();
    page.view().teaching.passes.unwrap()
}

fn races(passes: &Passes) -> Vec<&str> {
    passes.races.iter().map(|race| race.reason.text.as_str()).collect()
}

fn replaced_first() -> Page {
    let config = |version| {
        format!(
            r#"resource "terraform_data" "key" {{
              triggers_replace = {version}
              lifecycle {{ create_before_destroy = true }}
            }}
            resource "terraform_data" "door" {{ input = terraform_data.key.id }}"#
        )
    };
    Page::changing(&config(1), &config(2))
}

#[test]
fn the_whole_journal_replays_to_the_graph_itself() {
    for mut page in [Page::changing(OLD, CHECKED), replaced_first()] {
        let picture = page.picture();
        at(&mut page, None, &[]);
        assert_eq!(page.picture(), picture);
    }
}

#[test]
fn a_pass_lights_up_what_it_adds_and_later_ones_have_not_run() {
    let mut page = Page::new(CHECKED);
    let arrows = at(&mut page, Some("references"), &[]).arrows;
    assert!(arrows.contains(&(
        "terraform_data.network".into(),
        "terraform_data.server".into(),
        EffectKind::Added
    )));
    assert!(!page.ids().contains(&"(execute checks)".to_owned()));
}

#[test]
fn the_gate_says_whom_it_chose_and_why_it_passed_the_rest_over() {
    let passes = at(&mut Page::changing(OLD, CHECKED), Some("check-gate"), &[]);
    let choices = passes.effects.iter().filter(|effect| effect.kind != EffectKind::Added);
    assert_eq!(
        choices.map(|effect| (effect.kind, effect.reason.text.as_str())).collect::<Vec<_>>(),
        [
            (
                EffectKind::Chosen,
                "`terraform_data.server`: no other change waits for it directly, so the gate does."
            ),
            (
                EffectKind::PassedOver,
                "`terraform_data.network`: `terraform_data.server` waits for it, so the gate need not."
            ),
            (
                EffectKind::PassedOver,
                "`terraform_data.old` (destroy): the gate does not wait for what is being removed."
            ),
        ]
    );
}

#[test]
fn without_the_gate_the_check_races_the_server() {
    let mut page = Page::new(CHECKED);
    assert_eq!(
        races(&at(&mut page, None, &["check-gate"])),
        ["`data.acme_probe.site` may be read before `terraform_data.server` is created."]
    );
    assert!(races(&at(&mut page, None, &["no-such-pass"])).is_empty());
}

#[test]
fn create_before_destroy_reverses_edges_and_without_it_the_old_object_goes_first() {
    let mut page = replaced_first();
    let arrows = at(&mut page, Some("create-before-destroy"), &[]).arrows;
    assert_eq!(arrows.iter().map(|arrow| arrow.2).collect::<Vec<_>>(), [EffectKind::Reversed; 2]);
    let passes = at(&mut page, None, &["create-before-destroy"]);
    assert!(
        races(&passes)
            .contains(&"`terraform_data.key` is now destroyed before `terraform_data.door` is updated.")
    );
}

#[test]
fn a_later_pass_does_not_turn_round_the_edges_of_one_that_is_off() {
    let mut page = replaced_first();
    assert_eq!(
        races(&at(&mut page, None, &["destroy-order"])),
        [
            "`terraform_data.key` may be destroyed before `terraform_data.door` is updated.",
            "`terraform_data.key` may be destroyed before `terraform_data.key` is created."
        ]
    );
}

#[test]
fn a_pass_that_only_removes_is_drawn_with_what_it_removes() {
    let mut page = Page::new(CHECKED);
    page.workspace.settings.target.push("terraform_data.network".into());
    page.state.passes.plan = true;
    let server = "terraform_data.server (expand)".to_owned();
    assert!(at(&mut page, Some("targets"), &[]).cards.contains(&(server.clone(), EffectKind::Removed)));
    assert!(page.ids().contains(&server));
    at(&mut page, None, &[]);
    assert!(!page.ids().contains(&server));
}
