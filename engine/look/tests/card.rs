//! The words on a card.

use planscope_look::listed_name;
use planscope_protocol::Node;

#[test]
fn a_listed_name_keeps_only_the_remarks_that_tell_cards_apart() {
    let listed = |id: &str| listed_name(&Node { id: id.to_owned(), ..Node::default() });
    assert_eq!(listed("module.net.var.a (expand)"), "module.net.var.a");
    assert_eq!(listed("a.b (destroy deposed 00000000)"), "a.b (destroy)");
    assert_eq!(listed("a.b (destroy deposed 1f2e3d4c)"), "a.b (destroy deposed 1f2e3d4c)");
}
