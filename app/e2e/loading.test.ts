import assert from "node:assert/strict";
import { browserTests } from "./visitor.ts";

const test = browserTests();

test(
  "the first example is drawn before the engine arrives, just as the engine draws it",
  async (visitor) => {
    const boxes = () =>
      visitor.page
        .locator("[data-node]")
        .evaluateAll((nodes) => nodes.map((node) => [node.dataset.node, node.getAttribute("style")]).sort());
    let release = () => {};
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    await visitor.page
      .context()
      .route("**/planscope-worker*", (route) => released.then(() => route.continue()));
    await visitor.page.reload();
    assert.equal(await visitor.settle(), "ready");
    const [actions, places] = [await visitor.actions(), await boxes()];
    assert.equal(actions["aws_s3_bucket.logs"], "create");

    await visitor.editor.focus();
    await visitor.page.keyboard.press("ControlOrMeta+End");
    await visitor.page.keyboard.insertText("\n");
    await visitor.page.locator('[data-graph="busy"]').waitFor();
    release();
    assert.equal(await visitor.settle(), "ready");
    assert.deepEqual([await visitor.actions(), await boxes()], [actions, places]);
  },
  { serviceWorkers: "block" },
);
