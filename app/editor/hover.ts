/** Shows the value of the expression under the pointer. */

import type { Extension } from "@codemirror/state";
import { hoverTooltip, type Tooltip } from "@codemirror/view";
import type { Range } from "./marks.ts";

/** Calls `answer` with an `ExplainReply` as JSON, or never. */
export type ValueSource = (offset: number, answer: (json: string) => void) => void;

interface ExplainReply {
  values: { instance: string; text: string; notes: string[] }[];
  place: Range | null;
  remark: string | null;
}

function line(tag: "p" | "pre", className: string, textContent: string): HTMLElement {
  return Object.assign(document.createElement(tag), { className, textContent });
}

function draw({ values, remark }: ExplainReply): HTMLElement {
  const dom = Object.assign(document.createElement("div"), { className: "value-tip", role: "tooltip" });
  for (const { instance, text } of values) {
    if (instance) dom.append(line("p", "instance", instance));
    dom.append(line("pre", "", text));
  }
  for (const note of new Set([...values.flatMap((value) => value.notes), ...(remark ? [remark] : [])])) {
    dom.append(line("p", "quiet", note.replaceAll("`", "")));
  }
  return dom;
}

export function valueOnHover(source: ValueSource): Extension {
  return hoverTooltip(
    async (view, position, side): Promise<Tooltip | null> => {
      const { doc } = view.state;
      const json = await new Promise<string>((answer) => source(side < 0 ? position - 1 : position, answer));
      const reply: ExplainReply = JSON.parse(json);
      if (!reply.place || view.state.doc !== doc) return null;
      // An expression of many lines would put the tip far from the pointer.
      const { from, to } = doc.lineAt(position);
      const [pos, end] = [Math.max(reply.place.start, from), Math.min(reply.place.end, to)];
      return { pos, end, above: true, create: () => ({ dom: draw(reply) }) };
    },
    { hideOnChange: true },
  );
}
