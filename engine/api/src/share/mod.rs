//! From a workspace to what a link may hold of it.
//!
//! First `selection` leaves out all that the reader does not need or must not get. Then the secrets in the rest get
//! stand-ins. Last, the result is planned as the reader will plan it, to tell both whether the actions differ.

mod selection;
mod texts;

use std::collections::BTreeSet;

use planscope_plan::Plan;
use planscope_protocol::{Omission, OmissionReason, Prior, Secret, Shared, Workspace};
use planscope_secrets::{Evidence, Marked, Survey};

pub(crate) use self::selection::Selection;
use self::texts::{Slot, texts};
use crate::actions::all_actions;
use crate::planning::Packs;

/// A false change hides those behind it, so the state is aligned in rounds.
const MAX_ALIGNMENTS: usize = 3;

/// What a link may hold of `workspace`, of which `plan` is the plan.
#[cfg(feature = "embedded-packs")]
pub fn share(workspace: &Workspace, plan: &Plan) -> Shared {
    crate::planning::with_embedded_packs(plan, |packs| share_with(packs, workspace, plan, &[]))
}

pub(crate) fn share_with(packs: Packs<'_>, workspace: &Workspace, plan: &Plan, also: &[String]) -> Shared {
    let selection = Selection::new(workspace, plan, also);
    let survey = selection.survey(plan, &plan.marked_secrets(), packs);
    selection.shared(&survey, plan, packs)
}

impl Selection {
    pub(crate) fn survey(&self, plan: &Plan, marked: &[Marked], packs: Packs<'_>) -> Survey<'_> {
        let (slots, inputs): (Vec<Slot>, Vec<_>) = texts(self, plan).into_iter().unzip();
        let positions = texts::file_positions(&self.workspace, &slots);
        let calls = plan.file_calls(positions);
        Survey::new(
            &inputs,
            &Evidence { schemas: packs.catalog, calls: &calls, marked, instance_keys: &plan.instance_keys() },
        )
    }

    /// `survey` must be this selection's own.
    pub(crate) fn shared(&self, survey: &Survey<'_>, plan: &Plan, packs: Packs<'_>) -> Shared {
        let (slots, inputs): (Vec<Slot>, Vec<_>) = texts(self, plan).into_iter().unzip();
        let redacted = survey.redacted();
        let secrets = redacted.secrets.iter().map(|secret| Secret {
            name: secret.name.to_string(),
            reason: secret.reason.words().to_owned(),
            location: slots[secret.text].location(&self.workspace, secret.line),
        });
        let unparsed = (redacted.unparsed.iter()).map(|&text| Omission {
            name: slots[text].side().qualify(inputs[text].name),
            reason: OmissionReason::Unparsed,
        });
        let mut omissions: Vec<Omission> = unparsed.chain(self.omissions.iter().cloned()).collect();
        omissions.sort_by_key(|omission| omission.reason);

        let kept =
            inputs.iter().zip(redacted.texts).map(|(input, text)| (!input.is_withheld).then_some(text));
        let mut workspace = texts::rewritten(&self.workspace, slots.iter().zip(kept));
        drop_secret_digests(&mut workspace, survey);
        let theirs = plan_aligned(&mut workspace, plan, packs);
        let [ours, their_actions] = [plan, &theirs].map(|plan| {
            let actions = all_actions(plan).filter(|(_, action)| *action != planscope_protocol::Action::NoOp);
            actions.map(|(address, action)| (address, action.log_name())).collect::<BTreeSet<_>>()
        });
        let altered: BTreeSet<&str> =
            ours.symmetric_difference(&their_actions).map(|(address, _)| *address).collect();
        Shared {
            workspace,
            secrets: secrets.collect(),
            omissions,
            altered: altered.into_iter().map(String::from).collect(),
            fails: theirs.has_errors() && !plan.has_errors(),
        }
    }
}

/// A hash may itself be the secret, as where it serves as a password.
fn drop_secret_digests(workspace: &mut Workspace, survey: &Survey<'_>) {
    let withheld = &mut workspace.settings.withheld;
    let files = || withheld.files.values().chain(withheld.before_files.values());
    let digests: Vec<String> = files().flat_map(|digests| digests.values().cloned()).collect();
    let mut masked = digests.clone();
    survey.mask(masked.iter_mut());
    let secret: BTreeSet<String> =
        digests.into_iter().zip(masked).filter(|(a, b)| a != b).map(|it| it.0).collect();
    for digests in withheld.files.values_mut().chain(withheld.before_files.values_mut()) {
        digests.retain(|_, digest| !secret.contains(digest));
    }
}

/// The reader's plan. Where a stand-in is hashed or encoded on its way, the state is made to agree with the result.
fn plan_aligned(workspace: &mut Workspace, original: &Plan, packs: Packs<'_>) -> Plan {
    let mut plan = packs.plan(workspace);
    for _ in 0..MAX_ALIGNMENTS {
        let Prior::State(state) = workspace.prior() else { break };
        let Some(text) = planscope_terraform::aligned_state(&state.text, original, &plan) else { break };
        workspace
            .before
            .iter_mut()
            .filter(|file| file.is_state())
            .for_each(|file| file.text.clone_from(&text));
        plan = packs.plan(workspace);
    }
    plan
}
