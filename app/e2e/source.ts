/** What the source pane and the notices show. */

import type { Visitor } from "./visitor.ts";

/** The names of the file tabs of the side on show. */
export const tabs = (user: Visitor): Promise<string[]> =>
  user.page.getByRole("navigation", { name: "Files" }).getByRole("button").allInnerTexts();

/** Waits for a notice with this text, and then for the plan. */
export async function told(user: Visitor, text: string | RegExp): Promise<void> {
  await user.page.getByRole("status").getByText(text).waitFor();
  await user.settle();
}

export async function pasteOutsideEditor(user: Visitor, text: string): Promise<void> {
  await user.editor.blur();
  await user.pasteAtFocus(text);
}
