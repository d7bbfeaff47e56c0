use planscope_page_model::client::{ClientEvent, EngineStatus, Subject};
use planscope_protocol::Reply;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::host::{Host, text_of, workspace};

/// Few, so that edits often return to an earlier text.
const TEXTS: [&str; 4] = ["a", "b", "c!", "d!"];

/// Something that the user, the worker or the clock does.
fn act(host: &mut Host, action: u8, choice: usize) {
    let text = TEXTS[choice];
    match action {
        0 => host.open(text),
        1..=3 => host.edit(text),
        4 => host.change_view(|view| view.show_unchanged = !view.show_unchanged),
        5 => host.change_view(|view| view.selection = (choice > 0).then(|| text.to_owned())),
        6 => drop(host.ask(Subject::Text)),
        7 => drop(host.ask(Subject::Files(Box::new(workspace(text))))),
        8 => drop(host.ask(Subject::Shown)),
        9 => host.handle(ClientEvent::Withdrawn(host.questions_asked.saturating_sub(choice as u32))),
        10 => host.handle(if choice == 0 { ClientEvent::Cancelled } else { ClientEvent::Resumed }),
        11 => host.kill_worker(),
        12 => {
            if let Some(id) = host.requests.first().map(|request| request.id) {
                host.reply(
                    id,
                    if choice == 0 { Reply::Failed(String::new()) } else { Reply::NeedPacks(Vec::new()) },
                );
            }
        }
        13..=15 => host.load_worker(),
        16..=19 => host.wait([0.0, 20.0, 600.0, 50_000.0][choice]),
        _ => host.answer(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn whatever_happens_the_page_catches_up_and_each_question_has_one_outcome(
        actions in prop::collection::vec((0..24_u8, 0..TEXTS.len()), 0..80),
    ) {
        let mut host = Host::default();
        host.open("a");
        for (action, choice) in actions {
            act(&mut host, action, choice);
            prop_assert!(host.requests.len() <= 1);
        }
        host.settle();
        if host.status.is_stopped() {
            host.handle(ClientEvent::Resumed);
            host.settle();
        }

        let text = &host.workspace.after[0].text;
        prop_assert_eq!((&host.status, text_of(&host.latest)), (&EngineStatus::Idle, text.as_str()));
        prop_assert!(text.contains('!') || text_of(&host.shown) == text);
        let drawn = host.shown.as_ref().map(|shown| (shown.generation, shown.state.show_unchanged));
        prop_assert_eq!(drawn, Some((host.generation, host.view.show_unchanged)));
        prop_assert!(host.view.selection.is_none() || host.detailed == host.view.selection);
        let mut answered: Vec<u32> = host.outcomes.iter().map(|outcome| outcome.0).collect();
        answered.sort_unstable();
        prop_assert_eq!(answered, Vec::from_iter(1..=host.questions_asked));
    }
}
