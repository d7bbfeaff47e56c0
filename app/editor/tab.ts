/** Tab indents only while the user is editing. Someone who tabs through the page passes through the editor. */

import { indentWithTab } from "@codemirror/commands";
import { EditorView, keymap } from "@codemirror/view";

/** CodeMirror lets Tab move the focus for this many milliseconds, or until another key is pressed. */
const UNTIL_NEXT_KEY = 24 * 60 * 60 * 1000;

const letTabPass = (view: EditorView) => view.setTabFocusMode(UNTIL_NEXT_KEY);

export const tabKey = [
  keymap.of([indentWithTab]),
  EditorView.contentAttributes.of({ "aria-description": "To leave, press Escape and then Tab." }),
  EditorView.domEventObservers({
    focus: (_, view) => letTabPass(view),
    click: (_, view) => view.setTabFocusMode(false),
    // By itself, CodeMirror frees Tab for only two seconds after Escape, which is too short for many users.
    keyup: (event, view) => event.key === "Escape" && letTabPass(view),
  }),
];
