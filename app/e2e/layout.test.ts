/** No control is cut off or covered, at the widths where the panes are tightest. */

import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { test } from "./harness.ts";
import { CHAIN } from "./samples.ts";

/** Whether a click near each of its edges would reach the control. */
const isClear = (control: Locator) =>
  control.evaluate((element) => {
    const { left, right, top, bottom, width, height } = element.getBoundingClientRect();
    const [x, y] = [left + width / 2, top + height / 2];
    return [
      document.elementFromPoint(left + 1, y),
      document.elementFromPoint(right - 1, y),
      document.elementFromPoint(x, top + 2),
      document.elementFromPoint(x, bottom - 2),
    ].every((hit) => element.contains(hit));
  });

const WIDTHS = [360, 390, 500, 768, 961, 1024, 1100, 1180, 1280, 1366, 1440];

for (const [kind, text] of [
  ["a configuration", CHAIN],
  ["a template", "Resources:\n  Jobs:\n    Type: AWS::SQS::Queue\n"],
] as const) {
  test(`the tabs of ${kind} are whole at every width`, async (user) => {
    await user.paste(text);
    const tabs = await user.page
      .getByRole("navigation", { name: "Views of the plan" })
      .getByRole("button")
      .all();
    assert.equal(await tabs.at(-1)?.innerText(), "How it is built");
    for (const width of WIDTHS) {
      await user.page.setViewportSize({ width, height: 720 });
      for (const control of [...tabs, user.page.getByRole("textbox", { name: "Find" })]) {
        assert.ok(await isClear(control), `${control} at ${width} px`);
      }
    }
  });
}

test("a notice leaves the zoom buttons clear at every width", async (user) => {
  await user.paste(CHAIN);
  await user.click("Use After as Before", "Dependencies");
  await user.button("Undo").focus();
  const buttons = await user.page.locator(".zoom").getByRole("button").all();
  assert.equal(buttons.length, 3);
  for (const width of WIDTHS) {
    await user.page.setViewportSize({ width, height: 720 });
    for (const control of [...buttons, user.button("Undo")]) {
      assert.ok(await isClear(control), `${control} at ${width} px`);
    }
  }
});
