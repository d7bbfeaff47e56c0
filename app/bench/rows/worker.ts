/** The page's own request, answered in a Web Worker and by the same engine built natively. */

import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import {
  atMost,
  type Bench,
  type Comparison,
  duration,
  eachWorkload,
  median,
  type Row,
  times,
} from "../bench.ts";
import { firstRequestOf, recordMessages, SHORTEST_VIEW } from "../messages.ts";
import { openWorkload, withVisitor } from "../page.ts";
import { ANSWER, run, scratchFile } from "../programs.ts";
import type { Workload } from "../workloads.ts";

const MAX_SLOWDOWN = 2.5;
const SAMPLE = 15;
const PACKS = fileURLToPath(new URL("../../../engine/providers/packs", import.meta.url));

export const worker: Row = {
  name: "worker",
  title: "Worker",
  needs: [],
  cases: eachWorkload(compare),
};

async function compare(bench: Bench, workload: Workload): Promise<Comparison[]> {
  const instances = workload.instances ?? 0;
  // A browser optimises a function only once it has run for long enough, which takes a small plan many runs.
  const runs = instances > 1000 ? 5 : SAMPLE + (instances > 100 ? 50 : 200);
  // The engine caches its last plan, so another request must go between any two that are timed.
  const { requests, inWorker } = await withVisitor(bench, async (visitor, page) => {
    await recordMessages(page);
    await visitor.open();
    const other = await firstRequestOf(page);
    await page.goto("about:blank");
    await openWorkload(visitor, workload);
    const requests = { other, timed: await firstRequestOf(page) };
    if (requests.timed === other) throw new Error("The page did not ask for the workload first.");
    const timedRuns = { ...requests, runs, shortestView: SHORTEST_VIEW };
    return { requests, inWorker: await page.evaluate(timeInWorker, timedRuns) };
  });
  const files = Object.entries(requests).map(([name, request]) => {
    writeFileSync(scratchFile(`${name}.request`), request, "base64");
    return scratchFile(`${name}.request`);
  });
  const natively: number[] = JSON.parse(run([ANSWER, PACKS, `${runs}`, ...files]));
  const line = (aspect: string, part: (seconds: number[]) => number[]): Comparison => {
    const [ours, native] = [median(part(inWorker)), median(part(natively))];
    return {
      aspect,
      ours: duration(ours),
      against: `native ${duration(native)}`,
      result: `${times(ours / native)} slower`,
      target: atMost(ours / native, MAX_SLOWDOWN),
    };
  };
  if (runs <= SAMPLE) return [line("first runs", (all) => all)];
  return [
    line("first runs", (all) => all.slice(0, SAMPLE)),
    line(`after ${runs - SAMPLE} runs`, (all) => all.slice(-SAMPLE)),
  ];
}

interface TimedRuns {
  other: string;
  timed: string;
  runs: number;
  shortestView: number;
}

/** Runs in the page. Starts a new worker, and returns the seconds from each request to its answer. */
async function timeInWorker({ other, timed, runs, shortestView }: TimedRuns) {
  const worker = new Worker("planscope-worker_loader.js");
  const until = (isIt: (data: Uint8Array | null) => boolean) =>
    new Promise<void>((resolve, reject) => {
      worker.onmessage = ({ data }) => isIt(data) && resolve();
      worker.onerror = ({ message }) => reject(new Error(`The worker failed: ${message}`));
    });
  const ask = async (request: string) => {
    const bytes = Uint8Array.from(atob(request), (character) => character.charCodeAt(0));
    const start = performance.now();
    worker.postMessage(bytes);
    await until((data) => (data?.length ?? 0) >= shortestView);
    return (performance.now() - start) / 1000;
  };
  await until(() => true);
  const seconds = [];
  for (let run = 0; run < runs; run++) {
    await ask(other);
    seconds.push(await ask(timed));
  }
  return seconds;
}
