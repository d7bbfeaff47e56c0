//! From a workspace to what a link may hold of it.
//!
//! First `selection` leaves out all that the reader does not need or must not get. Then the secrets in the rest get
//! stand-ins. Last, the result is planned as the reader will plan it, to tell sender and reader whether the actions differ.

mod addresses;
mod modules;
mod overrides;
mod providers;
mod selection;
mod texts;

use std::collections::{BTreeMap, BTreeSet};

use planscope_plan::Plan;
use planscope_protocol::{Action, Aliases, Omission, OmissionReason, Secret, ShareOptions, Shared};
use planscope_secrets::{InputRole, ScanFacts, ScanInput, SecretScan};
use planscope_syntax::Source;
use planscope_terraform::{Session, hashes_for_reader};
use planscope_view::all_actions;
use planscope_workspace::{Prior, Side, Workspace};

use self::addresses::Renamer;
use self::modules::SharedModules;
pub(crate) use self::selection::Selection;
use self::texts::{Slot, texts};
use crate::options::Options;
use crate::packs::Packs;
use crate::planned::Planned;

/// How often the shared state is corrected. One false change can hide those that follow from it, so it takes rounds.
const MAX_ALIGNMENTS: usize = 3;

impl Planned {
    /// What a link may hold of `workspace`, which is what this plan was made from.
    pub fn share(&self, workspace: &Workspace, options: &ShareOptions) -> Shared {
        let selection = Selection::new(workspace, &self.plan, options);
        Surveyed::new(&selection, self).shared()
    }

    /// All of `workspace` with its private modules, for a link that keeps everything. Public modules are only named.
    pub fn share_whole(&self, workspace: Workspace) -> Workspace {
        let modules = SharedModules::new(&self.plan, true);
        let mut workspace = modules.installed_in(workspace);
        modules.replace_with_pins(&mut workspace);
        workspace
    }
}

/// A selection whose texts have been searched for secrets.
pub(crate) struct Surveyed<'a> {
    selection: &'a Selection<'a>,
    planned: &'a Planned,
    /// Where each of `inputs` lies in the workspace.
    slots: Vec<Slot>,
    inputs: Vec<ScanInput<'a>>,
    pub(crate) survey: SecretScan<'a>,
}

impl<'a> Surveyed<'a> {
    pub(crate) fn new(selection: &'a Selection<'a>, planned: &'a Planned) -> Self {
        let Planned { plan, packs, .. } = planned;
        let (slots, inputs): (Vec<Slot>, Vec<_>) = texts(selection).into_iter().unzip();
        let calls = plan.file_calls(texts::file_positions(&selection.workspace, &slots, plan));
        let evidence = ScanFacts {
            schemas: plan.provenance.as_ref().map_or(&packs.catalog as _, |it| it.schemas()),
            calls: &calls,
            marked: &plan.marked_secrets(),
            instance_keys: &plan.instance_keys(),
        };
        Self { survey: SecretScan::new(&inputs, &evidence), selection, planned, slots, inputs }
    }

    /// Finds a source of the plan among the scanned files. It goes by the text, since a link may give a file another
    /// path, and prefers the file that has the same side and path.
    pub(crate) fn position_of(&self, source: &Source) -> Option<usize> {
        let files = self.slots.iter().zip(&self.inputs).enumerate();
        let same = files
            .filter(|(_, (slot, input))| matches!(slot, Slot::File(..)) && input.content == source.text());
        let best =
            same.max_by_key(|(_, (slot, input))| (input.name == source.path, slot.side() == source.side));
        best.map(|(position, _)| position)
    }

    pub(crate) fn shared(&self) -> Shared {
        let Self { selection, planned, slots, inputs, survey } = self;
        let (plan, redacted) = (&planned.plan, survey.redacted());
        let renamer = Renamer { stand_ins: &redacted.aliases, plan };
        let leaves_out = selection.modules.leaves_out();
        let is_sent =
            |text: usize| !matches!(slots[text], Slot::File(side, _) if leaves_out(side, inputs[text].name));
        let secrets = redacted.secrets.iter().filter(|secret| is_sent(secret.text)).map(|secret| Secret {
            name: renamer.renamed(&secret.name),
            reason: secret.reason.words().to_owned(),
            location: slots[secret.text].location(&selection.workspace, secret.line),
        });
        let unparsed = (redacted.unparsed.iter().filter(|&&text| is_sent(text))).map(|&text| Omission {
            name: slots[text].side().qualify(inputs[text].name),
            reason: OmissionReason::Unparsed,
        });
        let mut omissions: Vec<Omission> = unparsed.chain(selection.omissions.iter().cloned()).collect();
        omissions.sort_by_key(|omission| omission.reason);
        omissions.iter_mut().for_each(|omission| omission.name = renamer.renamed(&omission.name));
        let mut aliases =
            if selection.excerpts.is_empty() { Vec::new() } else { edits(slots, inputs, &redacted.texts) };

        let kept =
            inputs.iter().zip(redacted.texts).map(|(input, text)| (!input.is_withheld).then_some(text));
        let mut workspace = texts::rewritten(&selection.workspace, slots.iter().zip(kept));
        overrides::drop_overridden(&selection.workspace, &mut workspace);
        renamer.rename_in(&mut workspace.settings);
        selection.modules.remove_private(&mut workspace);
        providers::add_to(&mut workspace, planned);
        // The reader fetches the named modules, so they are still here for this plan.
        let theirs = plan_as_reader(&mut workspace, planned, survey);
        selection.modules.replace_with_pins(&mut workspace);
        aliases.extend(renamer.pairs(&theirs));
        Shared {
            workspace,
            secrets: secrets.collect(),
            omissions,
            altered: altered(plan, &theirs, renamer),
            fails: theirs.has_errors() && !plan.has_errors(),
            aliases: Aliases(aliases),
        }
    }
}

/// The old and new text of each line and lesson excerpt that got a stand-in. With these, a lesson's solution can still
/// find the lines that it edits.
fn edits(slots: &[Slot], inputs: &[ScanInput<'_>], redacted: &[String]) -> Vec<(String, String)> {
    let mut edits = Vec::new();
    for ((slot, input), new) in slots.iter().zip(inputs).zip(redacted).rev() {
        match slot {
            Slot::Excerpt => edits.push((input.content, new.as_str())),
            Slot::File(..)
                if !input.is_withheld
                    && matches!(input.role, InputRole::Configuration | InputRole::VariableFile) =>
            {
                edits.extend(input.content.lines().zip(new.lines()))
            }
            _ => {}
        }
    }
    let changed = edits.into_iter().filter(|(old, new)| old != new && new.contains(char::is_alphanumeric));
    changed.map(|(old, new)| (old.to_owned(), new.to_owned())).collect()
}

/// The addresses whose action differs in the reader's plan.
fn altered(ours: &Plan, theirs: &Plan, renamer: Renamer<'_>) -> Vec<String> {
    let [ours, theirs] = [ours, theirs].map(|plan| {
        let actions = all_actions(plan).filter(|(_, action)| *action != Action::NoOp);
        actions
            .map(|(address, action)| (renamer.renamed(address), action.log_name()))
            .collect::<BTreeSet<_>>()
    });
    let altered: BTreeSet<&String> = ours.symmetric_difference(&theirs).map(|(address, _)| address).collect();
    altered.into_iter().cloned().collect()
}

/// A hash may itself be the secret, as where it serves as a password.
fn drop_secret_digests<'a>(
    tables: impl Iterator<Item = &'a mut BTreeMap<String, String>>,
    survey: &SecretScan<'_>,
) {
    let mut tables: Vec<_> = tables.collect();
    let mut masked: Vec<String> = tables.iter().flat_map(|table| table.values().cloned()).collect();
    survey.mask(masked.iter_mut());
    let mut masked = masked.iter();
    tables.iter_mut().for_each(|table| table.retain(|_, digest| masked.next() == Some(digest)));
}

/// Plans `workspace` as the reader will, after adding what keeps that plan like the sender's: the hashes over files
/// that are left out, and a state that agrees with each stand-in that is hashed or encoded on its way.
fn plan_as_reader(workspace: &mut Workspace, sender: &Planned, survey: &SecretScan<'_>) -> Plan {
    let original = &sender.plan;
    let packs = Packs { catalog: sender.packs.catalog.without_measured(), ..sender.packs.clone() };
    let plan_of = |workspace: &Workspace| {
        let input = planscope_workspace::Input::of(workspace);
        Planned::new(input, Options::of(workspace), packs.clone(), Session::default()).plan
    };
    let withheld = &mut workspace.settings.withheld;
    drop_secret_digests(withheld.files.values_mut().chain(withheld.before_files.values_mut()), survey);
    let mut plan = plan_of(workspace);
    let mut hashes = [Side::After, Side::Before].map(|side| hashes_for_reader(original, &plan, side));
    drop_secret_digests(hashes.iter_mut(), survey);
    if hashes.iter().any(|table| !table.is_empty()) {
        let ([after, before], withheld) = (hashes, &mut workspace.settings.withheld);
        withheld.hashes.extend(after);
        withheld.before_hashes.extend(before);
        plan = plan_of(workspace);
    }
    for _ in 0..MAX_ALIGNMENTS {
        let Prior::State(state) = workspace.prior() else { break };
        let Some(text) = planscope_terraform::aligned_state(&state.text, original, &plan) else { break };
        workspace
            .before
            .iter_mut()
            .filter(|file| file.is_state())
            .for_each(|file| file.text.clone_from(&text));
        plan = plan_of(workspace);
    }
    plan
}
