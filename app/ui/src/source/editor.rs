use leptos::prelude::*;
use leptos::{ev, html};
use planscope_look::Look;
use planscope_page_model::files::splice;
use planscope_page_model::paste::PasteTarget;
use planscope_protocol::{Action, Diagnostic, Severity, Side, SourceRange, View};
use wasm_bindgen::prelude::*;

use super::bridge::{Annotations, Editor, EditorMark, EditorProblem};
use crate::parts::dialect;
use crate::reactive::set_if_changed;
use crate::state::{Page, page};

/// The text is divided into chunks of this many characters. The editor gets the marks only of the chunks in
/// view, and of one more on each side.
const CHUNK_LENGTH: u32 = 8_000;

/// What the page knows of the editor's own state.
#[derive(Clone, Copy)]
struct EditorState {
    /// The length of the text that the user has just typed. The editor has that text, so it need not be sent
    /// back.
    typed: StoredValue<Option<usize>>,
    /// The range of the text for which the editor gets marks.
    marked: RwSignal<(u32, u32)>,
}

#[component]
pub(super) fn TextEditor() -> impl IntoView {
    let page = page();
    let host = NodeRef::<html::Div>::new();
    let state = EditorState { typed: StoredValue::new(None), marked: RwSignal::new((0, 2 * CHUNK_LENGTH)) };
    // Counts the changes to the open text. One effect sets the text and then its marks, to keep that order,
    // and uses this count to skip the text when only the marks have changed.
    let texts = Memo::new(move |count: Option<&u32>| {
        let document = page.document;
        document.side.track();
        document.path.track();
        document.workspace.track();
        document.generation.track();
        document.progress.step.track();
        count.map_or(0, |count| count.wrapping_add(1))
    });
    let shown_text = StoredValue::new(None);
    let is_stale = Memo::new(move |_| page.planner.is_stale());
    Effect::new(move |editor: Option<Option<Editor>>| {
        let editor = editor.flatten().or_else(|| Some(create(page, &*host.get()?, state)))?;
        let text = Some(texts.get());
        if std::mem::replace(&mut *shown_text.write_value(), text) != text {
            untrack(|| show_open_file(page, &editor, state));
        }
        annotate(page, &editor, state.marked.get(), is_stale.get());
        page.document.to_reveal.track();
        if let Some((place, enter)) = page.document.to_reveal.write_untracked().take() {
            editor.reveal(place.start, place.end, enter);
        }
        Some(editor)
    });
    // After a paste that replaced several files, Ctrl+Z runs the notice's Undo. The editor's own would
    // restore only one file, and that edit would withdraw the notice's.
    let undo_placing = move |event: ev::KeyboardEvent| {
        let is_undo = (event.ctrl_key() || event.meta_key()) && !event.shift_key() && event.key() == "z";
        if is_undo && page.notices.can_undo_last_edit() {
            event.prevent_default();
            event.stop_propagation();
            page.undo();
        }
    };
    view! { <div class="editor" node_ref=host on:keydown:capture=undo_placing></div> }
}

fn create(page: Page, host: &web_sys::HtmlElement, state: EditorState) -> Editor {
    let on_change = Closure::<dyn Fn(usize, usize, String)>::new(move |start, end, insert: String| {
        let path = page.document.path.get_untracked();
        page.modules.note_typing();
        state.typed.set_value(page.document.edit_files(|files| {
            let text = &mut files.iter_mut().find(|file| file.path == path)?.text;
            splice(text, start..end, &insert);
            Some(text.len())
        }));
    });
    let on_scroll = Closure::<dyn Fn(u32, u32)>::new(move |start: u32, end: u32| {
        let (first, last) = ((start / CHUNK_LENGTH).saturating_sub(1), end / CHUNK_LENGTH + 1);
        set_if_changed(state.marked, (first * CHUNK_LENGTH, (last + 1) * CHUNK_LENGTH));
    });
    let on_cursor = Closure::<dyn Fn(u32)>::new(move |offset| untrack(|| select_block_at(page, offset)));
    let on_paste = Closure::<dyn Fn(String, bool) -> bool>::new(move |text: String, is_whole| {
        let path = page.document.path.get_untracked();
        page.paste(&text, if is_whole { PasteTarget::WholeFile(&path) } else { PasteTarget::Cursor })
    });
    Editor::new(
        host,
        on_change.into_js_value(),
        on_scroll.into_js_value(),
        on_cursor.into_js_value(),
        on_paste.into_js_value(),
        super::hover::value_source(page),
    )
}

fn show_open_file(page: Page, editor: &Editor, state: EditorState) {
    let document = page.document;
    let (side, path, workspace) = (document.side.get(), document.path.get(), document.workspace.read());
    let module_file = document.module_file.read();
    let fetched = module_file.as_ref().filter(|_| document.shows_module_file.get()).map(|file| &file.text);
    let own = || workspace.files(side).iter().find(|file| file.path == path).map(|file| &file.text);
    let text = fetched.or_else(own).map_or("", String::as_str);
    if state.typed.write_value().take() == Some(text.len()) {
        return;
    }
    let prompt = match side {
        Side::After => "Paste Terraform, OpenTofu or CloudFormation here, or start typing.",
        Side::Before => "Paste the configuration that is applied now, or its state file.",
    };
    // Each step of a lesson has its own files, and so its own history of edits.
    let (generation, step) = (document.generation.get(), document.progress.step.get());
    editor.show(
        &format!("{generation} {step} {side:?} {path}"),
        &path,
        text,
        prompt,
        document.is_read_only || fetched.is_some(),
    );
}

/// Returns a test of whether a source range is in the open file.
fn open_file_test(page: Page) -> impl Fn(&SourceRange) -> bool {
    let (side, path) = (page.document.side.get(), page.document.path.get());
    move |place| place.side == side && place.path == path
}

/// Sends the plan's marks to the editor. Until the open text is planned, the old marks stay and move with the
/// text.
fn annotate(page: Page, editor: &Editor, (from, to): (u32, u32), is_stale: bool) {
    let Some(view) = page.planner.current() else { return };
    let is_here = open_file_test(page);
    let is_near = |place: &SourceRange| place.start <= to && from <= place.end && is_here(place);
    editor.annotate(&serde_json::to_string(&annotations(&view, &is_near)).unwrap_or_default());
    let details = page.planner.details().filter(|_| !is_stale);
    let selected = details.as_ref().and_then(|details| {
        let place = details.place.as_ref().filter(|place| is_here(place))?;
        let mut blocks = view.blocks.iter().map(|block| &block.place);
        let block = blocks.find(|block| block.start == place.start && is_here(block));
        let look = Look::of_node(dialect(), details.kind, details.change.as_ref().map(|it| it.action), None);
        Some((place.start, block.unwrap_or(place).end, look.tone))
    });
    let (start, end, tone) = selected.unwrap_or_default();
    editor.highlight(start, end, tone);
}

fn annotations<'a>(view: &'a View, is_here: &impl Fn(&SourceRange) -> bool) -> Annotations<'a> {
    let mark = |place: &SourceRange, action, text: Option<&'a str>| {
        let Look { tone, icon, word } = Look::of_action(dialect(), action);
        let mark = EditorMark { start: place.start, tone, icon, text: text.unwrap_or(word) };
        (is_here(place) && action != Action::NoOp).then_some(mark)
    };
    let problem = |diagnostic: &Diagnostic| {
        let place = diagnostic.place.as_ref().filter(|place| is_here(place))?;
        let parts = [Some(&diagnostic.summary), diagnostic.detail.as_ref(), diagnostic.hint.as_ref()];
        let text = parts.into_iter().flatten().map(String::as_str).collect::<Vec<_>>().join("\n");
        let error = diagnostic.severity == Severity::Error;
        Some(EditorProblem { start: place.start, end: place.end, error, text })
    };
    Annotations {
        glyphs: view.blocks.iter().filter_map(|block| mark(&block.place, block.action?, None)).collect(),
        hints: view.hints.iter().filter_map(|it| mark(&it.place, it.action, Some(&it.text))).collect(),
        problems: view.diagnostics.iter().filter_map(problem).collect(),
    }
}

fn select_block_at(page: Page, offset: u32) {
    let Some(view) = page.planner.in_step() else { return };
    let is_here = open_file_test(page);
    let is_around = |place: &SourceRange| is_here(place) && (place.start..=place.end).contains(&offset);
    let innermost = view.blocks.iter().filter(|it| is_around(&it.place)).max_by_key(|it| it.place.start);
    // One instance of a block stays selected while the cursor moves about in that block.
    let selected_place = page.planner.selection_details().and_then(|details| details.place.clone());
    if innermost.is_none_or(|block| selected_place.as_ref() != Some(&block.place)) {
        page.document.select(innermost.map(|block| block.node.clone()));
    }
}
