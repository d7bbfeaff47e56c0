//! The note and the size of a card.

use planscope_protocol::{Action, Half, Node, NodeKind};

/// The card's note, or else a word for its action, so that colour is never the only sign.
pub fn shown_note(node: &Node) -> Option<&str> {
    let word = match (node.half, node.action.filter(|_| node.tallies.is_empty())) {
        (Some(Half::New), _) => Some("new copy"),
        (Some(Half::Old), _) => Some("old copy"),
        (None, Some(Action::NoOp) | None) => None,
        (None, Some(Action::MayReplace)) => Some("may replace"),
        (None, Some(Action::MayChange)) => Some("may change"),
        (None, Some(Action::NotSeen)) => Some("not seen"),
        (None, Some(Action::Forget)) => Some("forget"),
        (None, Some(action)) => Some(action.log_name()),
    };
    node.note.as_deref().or(word)
}

/// The width and height that the page needs to draw this node. Longer text is cut short.
pub fn card_size(node: &Node) -> (f32, f32) {
    // East Asian letters and emoji are square, and CloudFormation's names are full of capitals.
    let breadth = |character: char| match character {
        '\u{2e80}'.. => 1.9,
        'A'..='Z' => 1.35,
        _ => 1.0,
    };
    let width_of = |text: &str, per_char: f32| text.chars().map(breadth).sum::<f32>() * per_char;
    if node.kind == NodeKind::Gate {
        return (176.0, 40.0);
    }
    if node.kind == NodeKind::Junction {
        return (14.0, 14.0);
    }
    let note = shown_note(node).map_or(0.0, |note| 8.0 + width_of(note, 6.0));
    let tallies: f32 = node.tallies.iter().map(|tally| 26.0 + width_of(&tally.count.to_string(), 7.0)).sum();
    let text = width_of(&node.caption, 6.1).max(width_of(&node.title, 7.6) + note).max(tallies);
    let height = if node.tallies.is_empty() { 50.0 } else { 70.0 };
    ((text + 60.0).clamp(148.0, 320.0).ceil(), height)
}
