/** How smooth the page is on the largest plans, as they open and with everything unfolded. */

import type { Page } from "playwright-core";
import type { Visitor } from "../../e2e/visitor.ts";
import { type Bench, type Comparison, eachWorkload, type Row } from "../bench.ts";
import { openWorkload, withVisitor } from "../page.ts";
import { startTyping } from "../typing.ts";
import type { Workload } from "../workloads.ts";

const INSTANCES = 10_000;
const FRAME_MS = 1000 / 60;
const MIN_ON_TIME = 0.95;
/** Longer than the page waits before it saves a large draft. */
const SAVING_MS = 2000;

declare global {
  var recording: { frames: number[]; longTasks: number[]; isOn: boolean };
}

export const frames: Row = {
  name: "frames",
  title: "Frames",
  needs: [],
  cases: eachWorkload(measure, INSTANCES),
};

function measure(bench: Bench, workload: Workload): Promise<Comparison[]> {
  return withVisitor(bench, async (visitor, page) => {
    await openWorkload(visitor, workload);
    await startTyping(visitor);
    await page.waitForTimeout(SAVING_MS);
    const lines = [await record(page, "typing", () => type(visitor), SAVING_MS)];
    await visitor.click("View");
    await page.getByLabel("Unfold everything").check();
    await page.keyboard.press("Escape");
    await visitor.settle();
    await page.waitForTimeout(SAVING_MS);
    lines.push(await record(page, "panning, unfolded", () => pan(page)));
    lines.push(await record(page, "zooming, unfolded", () => zoom(page)));
    await visitor.editor.focus();
    lines.push(await record(page, "typing, unfolded", () => type(visitor), SAVING_MS));
    return lines;
  });
}

/** Records frames while `act` runs, and long tasks until `aftermath` milliseconds after it. */
async function record(
  page: Page,
  aspect: string,
  act: () => Promise<void>,
  aftermath = 0,
): Promise<Comparison> {
  await page.evaluate(startRecording);
  await act();
  const times = await page.evaluate(() => [...recording.frames]);
  await page.waitForTimeout(aftermath + 100);
  const longTasks = await page.evaluate(() => {
    recording.isOn = false;
    return recording.longTasks;
  });
  const due = Math.round(((times.at(-1) ?? 0) - (times[0] ?? 0)) / FRAME_MS);
  const onTime = Math.min(1, (times.length - 1) / due);
  const longest = Math.round(Math.max(...longTasks));
  return {
    aspect,
    ours: `${(onTime * 100).toFixed(1)}% of ${due} on time`,
    result: longTasks.length === 0 ? "no long task" : `${longTasks.length} long tasks, up to ${longest} ms`,
    target: { text: "95%, and no task over 50 ms", holds: onTime >= MIN_ON_TIME && longTasks.length === 0 },
  };
}

/** Runs in the page. The browser reports each task of more than 50 ms as long. */
function startRecording(): void {
  const own = { frames: [] as number[], longTasks: [] as number[], isOn: true };
  globalThis.recording = own;
  const note = (time: number) => {
    own.frames.push(time);
    if (own.isOn) requestAnimationFrame(note);
  };
  requestAnimationFrame(note);
  const observer = new PerformanceObserver((list) => {
    own.longTasks.push(...list.getEntries().map((task) => task.duration));
  });
  observer.observe({ type: "longtask" });
}

/** Types two words at eight keys a second, and waits for the new plan after each. */
async function type(visitor: Visitor): Promise<void> {
  for (const word of ["_some_more", "_and_again"]) {
    await visitor.page.keyboard.type(word, { delay: 125 });
    await visitor.settle();
  }
}

/** Drags the graph in long strokes, mostly vertical, at about 700 pixels a second. */
async function pan(page: Page): Promise<void> {
  const { x, y } = await centre(page);
  for (const across of [-200, 0, 200, 0, 0, 0]) {
    await page.mouse.move(x, y + 220);
    await page.mouse.down();
    await page.mouse.move(x + across, y - 220, { steps: 40 });
    await page.mouse.up();
  }
}

/** Zooms out as far as possible, and in again. */
async function zoom(page: Page): Promise<void> {
  const { x, y } = await centre(page);
  await page.mouse.move(x, y);
  for (const delta of [30, -30]) {
    for (let step = 0; step < 60; step++) await page.mouse.wheel(0, delta);
  }
}

async function centre(page: Page): Promise<{ x: number; y: number }> {
  const box = await page.locator(".canvas").boundingBox();
  if (!box) throw new Error("The graph is not on screen.");
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}
