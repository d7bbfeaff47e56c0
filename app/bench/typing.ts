/** Typing that changes the picture at every key: it lengthens the name of a new resource. */

import type { Visitor } from "../e2e/visitor.ts";

const REST = '" {}\n';

/** Adds the resource, leaves the cursor at the end of its name, and returns its address. */
export async function startTyping(visitor: Visitor): Promise<string> {
  const { keyboard } = visitor.page;
  await visitor.editor.focus();
  await keyboard.press("ControlOrMeta+Home");
  await keyboard.insertText(`resource "terraform_data" "typed${REST}`);
  for (const _ of REST) await keyboard.press("ArrowLeft");
  await visitor.settle();
  return "terraform_data.typed";
}
