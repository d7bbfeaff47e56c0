/** The bridge from the Rust page to CodeMirror. `app/ui/src/source/bridge.rs` declares the same class. */

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { Annotation, EditorState, type StateEffect } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  keymap,
  lineNumbers,
  placeholder,
  type ViewUpdate,
} from "@codemirror/view";
import { type ValueSource, valueOnHover } from "./hover.ts";
import { languageFor } from "./language.ts";
import { annotate, highlight, marks, type Range } from "./marks.ts";
import { tabKey } from "./tab.ts";

export { pickFiles, pickFolder, saveZip, takeDrop } from "../files/choose.ts";
export { paintPng } from "../files/png.ts";
export { saveBytes } from "../files/save.ts";
export { keepFocus } from "../focus/keep.ts";
export * from "../modules/hosts.ts";
export { keep, recall } from "../modules/store.ts";
export { keepOffline } from "../offline/register.ts";

/** Marks a change that the Rust page made, so that it is not reported back. */
const fromPage = Annotation.define<true>();

export class Editor {
  private readonly view: EditorView;
  /** The files that are not on show keep their undo history, cursor and scroll position. */
  private readonly hidden = new Map<string, { state: EditorState; scroll: StateEffect<unknown> }>();
  private key = "";

  constructor(
    parent: HTMLElement,
    /** Called for each replaced range. Its offsets refer to the text with the earlier calls applied. */
    private readonly onChange: (start: number, end: number, insert: string) => void,
    /** Gets the range of the text that is drawn. */
    private readonly onScroll: (start: number, end: number) => void,
    private readonly onCursor: (offset: number) => void,
    /** Returns whether the page took the paste. `whole` is true if it would replace all the text. */
    private readonly onPaste: (text: string, whole: boolean) => boolean,
    private readonly valueAt: ValueSource,
  ) {
    this.view = new EditorView({ parent });
  }

  /** Shows the file that `key` stands for. `prompt` is what an empty file says. */
  show(key: string, path: string, text: string, prompt: string, isReadOnly: boolean): void {
    if (key !== this.key) {
      this.hidden.set(this.key, { state: this.view.state, scroll: this.view.scrollSnapshot() });
      const kept = this.hidden.get(key);
      this.view.setState(kept?.state ?? this.newState(path, text, prompt, isReadOnly));
      this.view.dispatch({ effects: kept?.scroll ?? EditorView.scrollIntoView(0) });
      this.key = key;
    }
    const { doc } = this.view.state;
    if (doc.length !== text.length || doc.toString() !== text) {
      const changes = { from: 0, to: doc.length, insert: text };
      // A selection would grow to all of the new text, and the next key would wipe that.
      const selection = this.view.state.selection.main.empty ? undefined : { anchor: 0 };
      this.view.dispatch({ changes, selection, annotations: fromPage.of(true), scrollIntoView: true });
    }
  }

  /** `json` holds the `Annotations` for the text on show. */
  annotate(json: string): void {
    this.view.dispatch(...annotate(this.view.state, JSON.parse(json)));
  }

  /** Tints the lines of the selected block. An empty range tints none. */
  highlight(start: number, end: number, tone: string): void {
    this.view.dispatch({ effects: highlight.of({ ...this.clamp({ start, end }), tone }) });
  }

  /** Scrolls to a range; with `enter`, also selects it and takes the focus. */
  reveal(start: number, end: number, enter: boolean): void {
    const range = this.clamp({ start, end });
    const top = this.view.lineBlockAt(range.start).top - this.view.scrollDOM.scrollTop;
    if (top < 0 || top > this.view.scrollDOM.clientHeight * 0.75) {
      this.view.dispatch({ effects: EditorView.scrollIntoView(range.start, { y: "start", yMargin: 96 }) });
    }
    if (enter) {
      this.view.dispatch({ selection: { anchor: range.start, head: range.end } });
      this.view.focus();
    }
  }

  private clamp({ start, end }: Range): Range {
    const { length } = this.view.state.doc;
    return { start: Math.min(start, length), end: Math.min(end, length) };
  }

  private newState(path: string, text: string, prompt: string, isReadOnly: boolean): EditorState {
    return EditorState.create({
      doc: text,
      extensions: [
        lineNumbers(),
        marks,
        valueOnHover(this.valueAt),
        EditorState.readOnly.of(isReadOnly),
        history(),
        drawSelection(),
        indentOnInput(),
        bracketMatching(),
        languageFor(path),
        placeholder(prompt),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        tabKey,
        // `tabindex` tells accessibility checkers that keys can scroll the text.
        EditorView.contentAttributes.of({ "aria-label": `Text of ${path}`, tabindex: "0" }),
        EditorView.updateListener.of((update) => this.report(update)),
        EditorView.domEventHandlers({
          paste: (event) => this.paste(event),
          // The page opens a dropped file, where the editor would insert its text.
          drop: (event) => event.dataTransfer?.types.includes("Files"),
        }),
      ],
    });
  }

  private report(update: ViewUpdate): void {
    if (update.docChanged && !update.transactions.some((change) => change.annotation(fromPage))) {
      update.changes.iterChanges((oldStart, oldEnd, start, _, inserted) =>
        this.onChange(start, start + oldEnd - oldStart, inserted.toString()),
      );
    }
    this.onScroll(update.view.viewport.from, update.view.viewport.to);
    const cursor = update.state.selection.main;
    if (cursor.empty && update.transactions.some((change) => change.isUserEvent("select"))) {
      this.onCursor(cursor.head);
    }
  }

  private paste(event: ClipboardEvent): boolean {
    const text = event.clipboardData?.getData("text/plain");
    const { state } = this.view;
    const { from, to } = state.selection.main;
    const kept = state.sliceDoc(0, from) + state.sliceDoc(to);
    return !!text && !state.readOnly && this.onPaste(text, kept.trim() === "");
  }
}
