/** From a key going down to the frame that shows the new plan. */

import { atLeast, type Bench, type Comparison, eachWorkload, median, type Row, speedUp } from "../bench.ts";
import { openWorkload, withVisitor } from "../page.ts";
import { MEASURING } from "../programs.ts";
import { startTyping } from "../typing.ts";
import type { Workload } from "../workloads.ts";
import { plans } from "./plan.ts";

const INSTANCES = 100;
const KEYS = 15;
const MIN_SPEED_UP = 3;

declare global {
  var painted: Promise<number>;
}

export const keystroke: Row = {
  name: "keystroke",
  title: "Keystroke to painted graph",
  needs: ["tofu", ...MEASURING],
  cases: eachWorkload(compare, INSTANCES),
};

async function compare(bench: Bench, workload: Workload): Promise<Comparison[]> {
  const tofu = plans(bench, workload).tofu?.seconds ?? Number.NaN;
  const seconds = await withVisitor(bench, async (visitor, page) => {
    await openWorkload(visitor, workload);
    let address = await startTyping(visitor);
    const all = [];
    for (let key = 0; key < KEYS; key++) {
      address += "x";
      await page.evaluate(watchFor, address);
      await page.keyboard.press("x");
      all.push(await page.evaluate(() => globalThis.painted));
      await visitor.settle();
      // Wait until the cards have finished moving.
      await page.waitForTimeout(300);
    }
    return median(all);
  });
  return [{ ...speedUp(seconds, "tofu", tofu), target: atLeast(tofu / seconds, MIN_SPEED_UP) }];
}

/** Runs in the page. To see when a frame is painted, it posts a task from that frame's callback. */
function watchFor(address: string): void {
  let pressed = Number.NaN;
  addEventListener("keydown", (event) => (pressed = event.timeStamp), { once: true, capture: true });
  globalThis.painted = new Promise((resolve, reject) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector(`[data-node="${address}"]`)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - pressed) / 1000)));
    });
    observer.observe(document.body, { childList: true, subtree: true });
    setTimeout(() => reject(new Error(`${address} was not drawn.`)), 10_000);
  });
}
