//! Asks the engine as the page does, and writes its answers as text.

use std::fmt::Write;

use planscope_api::Engine;
use planscope_protocol::{
    Details, DiffLine, DisplayValue, File, Graph, Query, Reason, Reply, Request, SourceRange, View,
    ViewState, Workspace,
};

#[derive(Default)]
pub(crate) struct Page {
    pub(crate) engine: Engine,
    pub(crate) workspace: Workspace,
    pub(crate) state: ViewState,
}

impl Page {
    pub(crate) fn new(after: &str) -> Self {
        Self::changing("", after)
    }

    pub(crate) fn changing(before: &str, after: &str) -> Self {
        Self {
            workspace: Workspace { before: files(before), after: files(after), ..Workspace::default() },
            ..Self::default()
        }
    }

    pub(crate) fn ask(&mut self, query: Query) -> Reply {
        let request =
            Request { id: 7, view: self.state.clone(), ..Request::new(self.workspace.clone(), query) };
        let answer = self.engine.answer(&request);
        assert_eq!(answer.id, 7);
        answer.reply
    }

    pub(crate) fn fetch_packs(&mut self) {
        while let Reply::NeedPacks(names) = self.ask(Query::View) {
            for name in names {
                self.engine
                    .add_pack(std::fs::read(format!("../providers/packs/{name}.pack")).unwrap())
                    .unwrap();
            }
        }
    }

    pub(crate) fn view(&mut self) -> View {
        match self.ask(Query::View) {
            Reply::View(view) => *view,
            other => panic!("no view: {other:?}"),
        }
    }

    pub(crate) fn details(&mut self, node: &str) -> Details {
        match self.ask(Query::Details { node: node.to_owned() }) {
            Reply::Details(Some(details)) => *details,
            other => panic!("no details for {node}: {other:?}"),
        }
    }

    pub(crate) fn ids(&mut self) -> Vec<String> {
        self.view().graph.nodes.into_iter().map(|node| node.id).collect()
    }

    pub(crate) fn fold(&mut self, key: &str, folded: bool) {
        self.state.folds.insert(key.to_owned(), folded);
    }

    /// Each wave's cards, and under each card what it waits for and why.
    pub(crate) fn picture(&mut self) -> String {
        let view = self.view();
        let mut text: String =
            view.diagnostics.iter().map(|problem| format!("! {}\n", problem.summary)).collect();
        view.graph.modules.iter().for_each(|module| writeln!(text, "box {}", module.fold_key).unwrap());
        for (number, wave) in (1..).zip(&view.graph.waves) {
            writeln!(text, "wave {number}").unwrap();
            let cards = view
                .graph
                .nodes
                .iter()
                .zip(0..)
                .filter(|(node, _)| (wave.start..wave.end).contains(&node.rect.y));
            cards.for_each(|(_, index)| text += &card(&view.graph, index));
        }
        text
    }
}

pub(crate) fn files(fixture: &str) -> Vec<File> {
    planscope_fixture::files(fixture).into_iter().map(|(path, text)| File::new(path, text)).collect()
}

fn card(graph: &Graph, index: u32) -> String {
    let node = &graph.nodes[index as usize];
    let action = node.action.map(|action| format!(" {action:?}")).unwrap_or_default();
    let note = node.note.as_ref().map(|note| format!(" | {note}")).unwrap_or_default();
    let tallies: String =
        node.tallies.iter().map(|tally| format!(" | {} {:?}", tally.count, tally.category)).collect();
    let mut text = format!(
        "  {}: {:?}{action} [{} | {}{note}{tallies}]\n",
        node.id, node.kind, node.caption, node.title
    );
    for edge in graph.edges.iter().filter(|edge| edge.to == index) {
        writeln!(text, "    after {} ({:?})", graph.nodes[edge.from as usize].id, edge.kind).unwrap();
        text += &reasons(&edge.reasons, "      ");
    }
    text
}

fn place(place: Option<&SourceRange>) -> String {
    place.map(|place| format!(" @{:?} {}:{}", place.side, place.path, place.line)).unwrap_or_default()
}

fn reasons(reasons: &[Reason], indent: &str) -> String {
    reasons
        .iter()
        .map(|reason| format!("{indent}{}{}\n", reason.text, place(reason.place.as_ref())))
        .collect()
}

pub(crate) fn diff(lines: &[DiffLine]) -> String {
    let value = |value: &Option<DisplayValue>| {
        value.as_ref().map_or("-".to_owned(), |value| format!("{:?}({})", value.kind, value.text))
    };
    let line = |line: &DiffLine| {
        let indent = "  ".repeat(usize::from(line.depth) + 1);
        let (before, after) = (value(&line.before), value(&line.after));
        format!("{indent}{:?} {}: {before} > {after}, forces {:?}\n", line.kind, line.name, line.forcing)
    };
    lines.iter().map(line).collect()
}

pub(crate) fn inspector(details: &Details) -> String {
    let mut text = format!("{} as {}{}\nwhy\n", details.address, details.node, place(details.place.as_ref()));
    text += &reasons(&details.why, "  ");
    details
        .change
        .iter()
        .for_each(|change| write!(text, "{:?}\n{}", change.action, diff(&change.diff)).unwrap());
    details.members.iter().for_each(|member| writeln!(text, "member {}", member.label).unwrap());
    for (heading, neighbours) in [("waits for", &details.waits_for), ("holds up", &details.holds_up)] {
        for neighbour in &neighbours.listed {
            write!(text, "{heading} {}\n{}", neighbour.node.node, reasons(&neighbour.reasons, "  ")).unwrap();
        }
    }
    text
}
