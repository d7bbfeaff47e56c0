//! The Export menu. The engine writes every format; the page only saves, copies, and paints the PNG.

use leptos::prelude::*;
use leptos::task::spawn_local;
use planscope_look::PageWords;
use planscope_page_model::client::Subject;
use planscope_protocol::{Emphasis, Export, ExportFormat, Outcome, Query, Reply, Tab};
use wasm_bindgen::prelude::*;

use crate::browser;
use crate::parts::{Menu, icon_button, menu_item, quiet, section, toggle, words};
use crate::state::{Page, page};

#[wasm_bindgen(raw_module = "./editor.js")]
extern "C" {
    /// Throws a sentence for the user.
    #[wasm_bindgen(catch, js_name = paintPng)]
    async fn paint_png(svg: &str) -> Result<JsValue, JsValue>;
}

#[derive(Clone, Copy)]
struct FormatChoice {
    name: &'static str,
    about: &'static str,
    format: ExportFormat,
    extension: &'static str,
    media_type: &'static str,
}

const fn choice(
    name: &'static str,
    about: &'static str,
    format: ExportFormat,
    (extension, media_type): (&'static str, &'static str),
) -> FormatChoice {
    FormatChoice { name, about, format, extension, media_type }
}

const PICTURES: [FormatChoice; 4] = [
    choice("SVG", "Sharp on a slide, with a legend", ExportFormat::Svg, ("svg", "image/svg+xml")),
    choice("PNG", "The same picture, for anywhere", ExportFormat::Svg, ("png", "image/png")),
    choice("Mermaid", "For a README or a wiki", ExportFormat::Mermaid, ("mmd", "text/plain")),
    choice("DOT", "Every instance, for Graphviz", ExportFormat::Dot, ("dot", "text/vnd.graphviz")),
];

const REPORTS: [FormatChoice; 2] = [
    choice("Markdown", "A comment for a pull request", ExportFormat::Markdown, ("md", "text/markdown")),
    choice("HTML report", "One file that opens from disk", ExportFormat::Html, ("html", "text/html")),
];

#[derive(Clone, Copy)]
struct Exporter {
    page: Page,
    is_dark: RwSignal<bool>,
    has_link: RwSignal<bool>,
}

#[component]
pub(super) fn ExportMenu() -> impl IntoView {
    let exporter = Exporter { page: page(), is_dark: RwSignal::new(false), has_link: RwSignal::new(false) };
    view! { <Menu label="Export" class="end export">{move || exporter.panel()}</Menu> }
}

impl Exporter {
    fn panel(self) -> AnyView {
        let planner = self.page.planner;
        let obstacle = Memo::new(move |_| match planner.latest().outcome {
            Outcome::Empty => Some("There is nothing to export yet. Paste a configuration or a plan."),
            _ if planner.is_stale() => {
                Some("What is drawn is not the plan of the text. Fix the errors first.")
            }
            _ => None,
        });
        let rows = move |choices: &[FormatChoice], label, setting: RwSignal<bool>| {
            let rows = choices.iter().map(|&choice| self.row(choice));
            rows.chain([toggle(label, setting.into(), move |is_on| setting.set(is_on))]).collect()
        };
        let formats = move || {
            let [markdown, html] = REPORTS;
            let PageWords { json_export: name, json_export_about: about, .. } = words().page;
            let reports =
                [markdown, html, choice(name, about, ExportFormat::Json, ("json", "application/json"))];
            view! {
                {section("The graph as you see it", rows(&PICTURES, "Dark colours", self.is_dark))}
                {section(&format!("The whole {}", words().plan), rows(&reports, "Add a link that holds the files, as Share does", self.has_link))}
            }
        };
        (move || obstacle.get().map_or_else(|| formats().into_any(), quiet)).into_any()
    }

    fn row(self, choice: FormatChoice) -> AnyView {
        let is_text = !choice.media_type.starts_with("image/") && choice.format != ExportFormat::Html;
        let copy = move || spawn_local(self.copy(choice));
        view! {
            <div class="format">
                {menu_item(choice.name, choice.about, move || spawn_local(self.save(choice)))}
                {is_text.then(|| icon_button("copy", format!("Copy {}", choice.name), copy))}
            </div>
        }
        .into_any()
    }

    async fn save(self, choice: FormatChoice) {
        let Some(text) = self.text(choice.format).await else { return };
        let bytes = match choice.extension {
            "png" => match paint_png(&text).await {
                Ok(bytes) => js_sys::Uint8Array::new(&bytes).to_vec(),
                Err(reason) => {
                    let reason =
                        reason.as_string().unwrap_or_else(|| "The browser could not paint a PNG.".into());
                    return self.page.notices.warn(reason + " Fold or filter the graph, or export SVG.");
                }
            },
            _ => text.into_bytes(),
        };
        browser::save_file(&format!("plan.{}", choice.extension), choice.media_type, &bytes);
    }

    async fn copy(self, choice: FormatChoice) {
        let Some(text) = self.text(choice.format).await else { return };
        match browser::copy(&text).await {
            true => self.page.notices.tell(format!("{} is on the clipboard.", choice.name), None),
            false => self.page.notices.warn("The browser refused the clipboard. Download the file instead."),
        }
    }

    async fn text(self, format: ExportFormat) -> Option<String> {
        let query = Query::Export(Box::new(untrack(|| self.export(format))));
        let Some(Reply::Export(text)) = self.page.planner.request(Subject::Text, query).await else {
            self.page.notices.warn("The engine stopped before the export was done. Try again.");
            return None;
        };
        Some(text)
    }

    fn export(self, format: ExportFormat) -> Export {
        let page = self.page;
        let scene = page.planner.scene();
        let is_drawn = matches!(format, ExportFormat::Svg | ExportFormat::Mermaid)
            && page.planner.current().is_some()
            && page.document.view.read().tab != Tab::Changes;
        let emphasis = crate::graph::selected_chain(page).filter(|_| is_drawn).map(|chain| {
            let nodes = || 0..scene.graph.nodes.len() as u32;
            let edges = (0..).zip(&scene.graph.edges);
            Emphasis {
                selected: nodes().filter(|&node| chain.is_end(node as usize)).collect(),
                nodes: nodes().filter(|&node| chain.has_node(node as usize)).collect(),
                edges: edges.filter(|(_, edge)| chain.has_edge(edge)).map(|(index, _)| index).collect(),
            }
        });
        Export {
            format,
            dark: self.is_dark.get(),
            base_url: self.has_link.get().then(browser::site_url),
            graph: is_drawn.then(|| scene.graph.clone()),
            emphasis,
        }
    }
}
