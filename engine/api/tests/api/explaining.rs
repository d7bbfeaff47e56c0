use planscope_protocol::{ExplainQuery, ExplainReply, Query, Reply, Side};

use crate::page::Page;

pub(crate) fn explain(page: &mut Page, query: ExplainQuery) -> ExplainReply {
    match page.ask(Query::Explain(query)) {
        Reply::Explain(reply) => *reply,
        other => panic!("no explanation: {other:?}"),
    }
}

#[test]
fn a_hover_counts_as_the_editor_does() {
    let mut page = Page::new("# 😀é\r\nlocals {\r\n  a = upper(\"x\")\r\n}");
    let hover = |offset| ExplainQuery::Hover { side: Side::After, path: "main.tf".into(), offset };
    let reply = explain(&mut page, hover(21));
    assert_eq!(reply.values[0].text, "\"X\"");
    assert_eq!(reply.place.map(|place| (place.start, place.end)), Some((21, 31)));
    assert_eq!(explain(&mut page, hover(9999)), ExplainReply::default());
}

#[test]
fn each_unknown_row_of_a_diff_asks_about_itself() {
    let mut page = Page::new(
        "resource \"terraform_data\" \"a\" {}\nresource \"terraform_data\" \"b\" { input = [timestamp(), terraform_data.a.id] }",
    );
    let rows = page.details("terraform_data.b").change.unwrap().diff;
    let answers = rows
        .into_iter()
        .filter_map(|row| row.unknown)
        .map(|it| explain(&mut page, ExplainQuery::Unknown(it)));
    let questions: Vec<String> = answers.map(|reply| reply.explanations[0].question.clone()).collect();
    let expected = ["id", "input[0]", "input[1]", "output"];
    assert_eq!(
        questions,
        expected.map(|name| format!("Why is `{name}` of `terraform_data.b` known only after apply?"))
    );
}

#[test]
fn the_fixes_of_many_moves_are_all_offered() {
    let blocks = |prefix: &str| -> String {
        (0..30).map(|n| format!("resource \"terraform_data\" \"{prefix}{n}\" {{ input = {n} }}\n")).collect()
    };
    let concerns = Page::changing(&blocks("a"), &blocks("b")).view().concerns;
    let blocks: usize = concerns.iter().map(|concern| concern.moved_blocks.len()).sum();
    assert_eq!((concerns.len(), blocks), (21, 30));
}
