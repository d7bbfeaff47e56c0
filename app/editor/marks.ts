/** What the plan adds to the text: glyphs in the gutter, hints, errors and the selected block. */

import { setDiagnostics } from "@codemirror/lint";
import {
  type EditorState,
  type Extension,
  RangeSet,
  type RangeValue,
  StateEffect,
  type StateEffectType,
  StateField,
  type TransactionSpec,
} from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter, WidgetType } from "@codemirror/view";

/** In UTF-16 code units, with `end` excluded. */
export interface Range {
  start: number;
  end: number;
}

/** `tone` and `icon` are names that the stylesheets know. */
interface Annotations {
  glyphs: { start: number; tone: string; icon: string; text: string }[];
  hints: { start: number; tone: string; text: string }[];
  problems: (Range & { error: boolean; text: string })[];
}

class Glyph extends GutterMarker {
  constructor(private readonly glyph: Annotations["glyphs"][number]) {
    super();
  }

  override toDOM(): HTMLElement {
    const icon = Object.assign(document.createElement("i"), { className: "icon", title: this.glyph.text });
    Object.assign(icon.dataset, { tone: this.glyph.tone, icon: this.glyph.icon });
    return icon;
  }
}

class Hint extends WidgetType {
  constructor(private readonly hint: Annotations["hints"][number]) {
    super();
  }

  override eq({ hint }: Hint): boolean {
    return hint.tone === this.hint.tone && hint.text === this.hint.text;
  }

  /** The stylesheet draws the text, so that it is never read as part of the file. */
  toDOM(): HTMLElement {
    const hint = Object.assign(document.createElement("span"), { className: "line-hint" });
    Object.assign(hint.dataset, { tone: this.hint.tone, text: this.hint.text });
    return hint;
  }
}

/** Ranges that an effect sets, and that move with the text until the next plan sets them again. */
function followingField<Input, Value extends RangeValue>(
  effect: StateEffectType<Input>,
  build: (input: Input, state: EditorState) => RangeSet<Value>,
): StateField<RangeSet<Value>> {
  return StateField.define<RangeSet<Value>>({
    create: () => RangeSet.empty,
    update(ranges, transaction) {
      const set = transaction.effects.find((candidate) => candidate.is(effect));
      return set ? build(set.value, transaction.state) : ranges.map(transaction.changes);
    },
  });
}

const lineAt = (state: EditorState, offset: number) => state.doc.lineAt(Math.min(offset, state.doc.length));

const annotations = StateEffect.define<Annotations>();
export const highlight = StateEffect.define<Range & { tone: string }>();

const glyphs = followingField(annotations, (input, state) => {
  const byLine = new Map(input.glyphs.map((glyph) => [lineAt(state, glyph.start).from, glyph]));
  const markers = [...byLine].map(([from, glyph]) => new Glyph(glyph).range(from));
  return RangeSet.of<GutterMarker>(markers, true);
});

const hints = followingField(annotations, (input, state) => {
  const byLine = new Map(input.hints.map((hint) => [lineAt(state, hint.start).to, hint]));
  const widgets = [...byLine].map(([to, hint]) =>
    Decoration.widget({ widget: new Hint(hint), side: 1 }).range(to),
  );
  return Decoration.set(widgets, true);
});

const selectedLines = followingField(highlight, ({ start, end, tone }, state) => {
  if (start === end) return Decoration.none;
  const tint = Decoration.line({ class: "line-selected", attributes: { "data-tone": tone } });
  const first = lineAt(state, start).number;
  const length = lineAt(state, end).number - first + 1;
  return Decoration.set(Array.from({ length }, (_, index) => tint.range(state.doc.line(first + index).from)));
});

export const marks: Extension = [
  glyphs,
  hints,
  selectedLines,
  gutter({ class: "glyph-gutter", markers: (view) => view.state.field(glyphs) }),
  EditorView.decorations.from(hints),
  EditorView.decorations.from(selectedLines),
];

export function annotate(state: EditorState, input: Annotations): TransactionSpec[] {
  const diagnostics = input.problems.map((problem) => ({
    from: Math.min(problem.start, state.doc.length),
    to: Math.min(problem.end, state.doc.length),
    severity: problem.error ? ("error" as const) : ("warning" as const),
    message: problem.text,
  }));
  return [{ effects: annotations.of(input) }, setDiagnostics(state, diagnostics)];
}
