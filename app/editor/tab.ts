/** Tab indents only while the user is editing. Someone who tabs through the page passes through the editor. */

import { indentWithTab } from "@codemirror/commands";
import { EditorView, keymap } from "@codemirror/view";

/** CodeMirror ends a timed pass at the next key that is not Tab. */
const UNTIL_NEXT_KEY = 24 * 60 * 60 * 1000;

const letTabPass = (view: EditorView) => view.setTabFocusMode(UNTIL_NEXT_KEY);

export const tabKey = [
  keymap.of([indentWithTab]),
  EditorView.contentAttributes.of({ "aria-description": "To leave, press Escape and then Tab." }),
  EditorView.domEventObservers({
    focus: (_, view) => letTabPass(view),
    click: (_, view) => view.setTabFocusMode(false),
    // CodeMirror's own pass after Escape lasts two seconds, which is too short for many.
    keyup: (event, view) => event.key === "Escape" && letTabPass(view),
  }),
];
