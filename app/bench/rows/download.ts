/** What a first visit fetches before its example is drawn, and before the engine can answer an edit. */

import { gzipSync } from "node:zlib";
import type { Page, Request } from "playwright-core";
import type { Visitor } from "../../e2e/visitor.ts";
import { type Comparison, megabytes, type Row } from "../bench.ts";
import { firstAnswerTime, recordMessages } from "../messages.ts";
import { withVisitor } from "../page.ts";

const MAX_BYTES = 1.2e6;

declare global {
  var drawnAt: number | undefined;
}

export const download: Row = {
  name: "download",
  title: "Download, gzipped",
  needs: [],
  cases: (bench) => [
    // A service worker fills its cache in the background, and nothing waits for that.
    { name: "first example", measure: () => withVisitor(bench, firstVisit, { serviceWorkers: "block" }) },
  ],
};

async function firstVisit(visitor: Visitor, page: Page): Promise<Comparison[]> {
  const requests: Request[] = [];
  page.context().on("request", (request) => request.url().startsWith(visitor.url) && requests.push(request));
  await recordMessages(page);
  await page.addInitScript(() => {
    new MutationObserver(() => {
      if (document.querySelector('[data-graph="ready"] [data-node]')) globalThis.drawnAt ??= Date.now();
    }).observe(document, { subtree: true, childList: true, attributes: true });
  });
  await visitor.open();
  const answeredAt = await firstAnswerTime(page);
  const drawnAt = (await (await page.waitForFunction(() => globalThis.drawnAt)).jsonValue()) ?? 0;
  await Promise.all(requests.map((request) => request.response()));

  // A file counts from when it is requested, since it competes for bandwidth from then on.
  const askedForBy = (time: number) =>
    gzipped(requests.filter((request) => request.timing().startTime <= time));
  const [drawn, answered] = [await askedForBy(drawnAt), await askedForBy(answeredAt)];
  const target = { text: `at most ${megabytes(MAX_BYTES)}`, holds: drawn <= MAX_BYTES };
  return [
    { aspect: "until drawn", ours: megabytes(drawn), target },
    { aspect: "until the engine answers", ours: megabytes(answered) },
  ];
}

async function gzipped(requests: Request[]): Promise<number> {
  let bytes = 0;
  for (const url of new Set(requests.map((request) => request.url())))
    bytes += gzipSync(await (await fetch(url)).arrayBuffer(), { level: 9 }).length;
  return bytes;
}
