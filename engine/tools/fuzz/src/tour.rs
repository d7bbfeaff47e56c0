//! Makes every kind of request that the page and the command line can make about one workspace.

use std::cell::RefCell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::{fs, io};

use fastrand::Rng;
use planscope_api::{Color, Detail, Engine, GraphKind, Options, TextOptions};
use planscope_protocol::{
    self as protocol, Direction, ExplainQuery, Export, ExportFormat, FailurePoint, File, Helper, Lookup,
    Neighbourhood, PassState, PlayState, Query, Reply, Request, Side, Tab, View, ViewState, Workspace,
};
use planscope_workspace::Input;

use crate::seeds::repository;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Runs only a few of `STOPS`, chosen by the input's hash, so that most of the time goes to new inputs.
    Sample,
    Whole,
}

const SAMPLED_STOPS: usize = 2;
const STOPS: [fn(&mut Tour); 10] = [
    Tour::tabs,
    Tour::passes,
    Tour::play,
    Tour::pictures,
    Tour::reports,
    Tour::details,
    Tour::unknowns,
    Tour::hover,
    Tour::lookups,
    Tour::command_line,
];

thread_local! {
    /// One engine answers every request, as in the page, so each pack is opened only once.
    static ENGINE: RefCell<Engine> = RefCell::default();
}

pub(crate) fn tour(workspace: Workspace, state: ViewState, effort: Effort) {
    let mut tour = Tour::new(workspace, effort);
    tour.first = tour.view(state.clone());
    if let Some(node) = state.selection {
        tour.ask(Query::Details { node });
    }
    for stop in tour.some(STOPS.to_vec(), SAMPLED_STOPS) {
        stop(&mut tour);
    }
}

pub(crate) fn grade(workspace: &Workspace, attempt: protocol::Attempt) {
    Tour::new(workspace.clone(), Effort::Sample).ask(Query::Grade(attempt));
}

struct Tour {
    request: Request,
    first: View,
    random: Rng,
    effort: Effort,
}

impl Tour {
    fn new(workspace: Workspace, effort: Effort) -> Self {
        let mut hasher = DefaultHasher::new();
        workspace.hash(&mut hasher);
        let request = Request::new(workspace, Query::View);
        Self { request, first: View::default(), random: Rng::with_seed(hasher.finish()), effort }
    }

    fn tabs(&mut self) {
        let helpers = [Helper::Variables, Helper::Locals, Helper::Outputs, Helper::Providers].into();
        let open = ViewState { helpers, unfolded: true, show_unchanged: true, ..ViewState::default() };
        let folds = self.names().into_iter().map(|name| (name, true)).collect();
        let neighbourhood = self.names().pop().map(|of| Neighbourhood { of, steps: 1 });
        self.view(ViewState { tab: Tab::Dependencies, direction: Direction::Right, ..open.clone() });
        self.view(ViewState { folds, neighbourhood, ..open });
    }

    fn passes(&mut self) {
        for plan in self.some(vec![false, true], 1) {
            let state = |at, off| ViewState {
                tab: Tab::Passes,
                passes: PassState { plan, at, off },
                ..ViewState::default()
            };
            let passes = self.view(state(None, [].into())).teaching.passes.unwrap_or_default().all;
            for pass in self.some(passes, 1) {
                self.view(state(Some(pass.name.clone()), [].into()));
                self.view(state(None, [pass.name].into()));
            }
        }
    }

    fn play(&mut self) {
        for fault in self.some(vec![None, Some(FailurePoint::Provisioner), Some(FailurePoint::Operation)], 1)
        {
            let failing = self.names().into_iter().filter_map(|name| Some((name, fault?))).collect();
            self.view(ViewState {
                play: Some(PlayState { parallelism: 2, failing }),
                ..ViewState::default()
            });
        }
    }

    fn pictures(&mut self) {
        self.export(vec![ExportFormat::Svg, ExportFormat::Mermaid, ExportFormat::Dot, ExportFormat::Json]);
    }

    fn reports(&mut self) {
        self.export(vec![ExportFormat::Markdown, ExportFormat::Html]);
    }

    fn details(&mut self) {
        let names = self.names();
        for (one, other) in names.iter().zip(names.iter().cycle().skip(1)) {
            self.ask(Query::Details { node: one.clone() });
            self.ask(Query::Explain(ExplainQuery::Order { one: one.clone(), other: other.clone() }));
        }
    }

    fn unknowns(&mut self) {
        let view = self.view(ViewState { tab: Tab::Changes, ..ViewState::default() });
        let lines = view.changes.resources.into_iter().flat_map(|change| change.diff);
        for unknown in self.some(lines.filter_map(|line| line.unknown).collect(), 3) {
            self.ask(Query::Explain(ExplainQuery::Unknown(unknown)));
        }
    }

    fn hover(&mut self) {
        for side in [Side::After, Side::Before] {
            let files = self.request.workspace.files(side).to_vec();
            for File { path, text } in self.some(files, 1) {
                for offset in self.some((0..=text.len() as u32).step_by(7).collect(), 4) {
                    self.ask(Query::Explain(ExplainQuery::Hover { side, path: path.clone(), offset }));
                }
                let values = text.lines().filter_map(|line| Some(line.split_once('=')?.1.to_owned()));
                for expression in self.some(values.collect(), 2) {
                    self.ask(Query::Explain(ExplainQuery::Evaluate { module: String::new(), expression }));
                }
            }
        }
    }

    fn lookups(&mut self) {
        self.ask(Query::Share(Default::default()));
        self.ask(Query::Explain(ExplainQuery::Modules));
        self.ask(Query::Lookup(Lookup::Matches { find: "a".into(), limit: 8 }));
        self.ask(Query::Lookup(Lookup::Rows { find: String::new(), range: 1..20 }));
    }

    fn command_line(&mut self) {
        let workspace = &self.request.workspace;
        let options = Options {
            property_values: true,
            omit_graphs: true,
            settings: workspace.settings.clone(),
            ..Options::default()
        };
        let (planned, out) = (planscope_api::plan(Input::of(workspace), options), &mut io::sink());
        let _ = (planned.problems(), planned.generated_config());
        let _ = planned.text(TextOptions { color: Color::Ansi, is_verbose: true });
        let _ = if workspace.is_stack() { planned.write_json(out) } else { planned.write_log(out) };
        let _ = planned.write_graph_json(GraphKind::Apply, out);
        let _ = planned.write_graph_dot(GraphKind::Plan, Detail::Values, out);
    }

    fn export(&mut self, formats: Vec<ExportFormat>) {
        for format in self.some(formats, 1) {
            self.ask(Query::Export(Box::new(Export { format, ..Export::default() })));
        }
    }

    fn names(&mut self) -> Vec<String> {
        let cards = self.first.graph.nodes.iter().map(|node| node.id.clone());
        let blocks = self.first.blocks.iter().map(|block| block.node.clone());
        let changes = self.first.changes.resources.iter().map(|change| change.address.clone());
        let names = cards.chain(blocks).chain(changes).collect();
        self.some(names, 3)
    }

    /// `count` random items if the effort is `Sample`, and otherwise all of them.
    fn some<T>(&mut self, mut all: Vec<T>, count: usize) -> Vec<T> {
        if self.effort == Effort::Sample {
            self.random.shuffle(&mut all);
            all.truncate(count);
        }
        all
    }

    fn view(&mut self, state: ViewState) -> View {
        self.request.view = state;
        let Reply::View(view) = self.ask(Query::View) else { return View::default() };
        let count = view.graph.nodes.len() as u32;
        assert!(view.graph.edges.iter().all(|edge| edge.from < count && edge.to < count), "a loose edge");
        *view
    }

    fn ask(&mut self, query: Query) -> Reply {
        self.request.query = query;
        ENGINE.with_borrow_mut(|engine| {
            loop {
                let names = match engine.answer(&self.request).reply {
                    Reply::NeedPacks(names) => names,
                    reply => return reply,
                };
                for name in names {
                    let path = repository().join(format!("engine/providers/packs/{name}.pack"));
                    assert!(fs::read(&path).is_ok_and(|pack| engine.add_pack(pack).is_ok()), "{path:?}");
                }
            }
        })
    }
}
