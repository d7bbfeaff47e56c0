import assert from "node:assert/strict";
import { test } from "./harness.ts";

test("the first example is drawn before the engine arrives, just as the engine draws it", {
  serviceWorkers: "block",
}, async (user) => {
  const boxes = () =>
    user.page
      .locator("[data-node]")
      .evaluateAll((nodes) => nodes.map((node) => [node.dataset.node, node.getAttribute("style")]).sort());
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await user.page.context().route("**/planscope-worker*", (route) => released.then(() => route.continue()));
  await user.page.reload();
  assert.equal(await user.settle(), "ready");
  const [actions, places] = [await user.actions(), await boxes()];
  assert.equal(actions["aws_s3_bucket.logs"], "create");

  await user.editor.focus();
  await user.page.keyboard.press("ControlOrMeta+End");
  await user.page.keyboard.insertText("\n");
  await user.page.locator('[data-graph="busy"]').waitFor();
  release();
  assert.equal(await user.settle(), "ready");
  assert.deepEqual([await user.actions(), await boxes()], [actions, places]);
});
