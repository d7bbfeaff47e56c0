/** Records the messages between the page and its worker. */

import type { Page } from "playwright-core";

/** A message of this many bytes is a view. Those about progress or packs are much shorter. */
export const SHORTEST_VIEW = 200;

declare global {
  /** The first message that the page sent to its worker, in Base64. */
  var firstRequest: string | undefined;
  /** When a worker first answered with a view, as `Date.now()`. */
  var answeredAt: number | undefined;
}

/** Sets the two globals above in each page that is opened from now on. */
export async function recordMessages(page: Page): Promise<void> {
  await page.addInitScript((shortestView) => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (this: Worker, message: Uint8Array, ...rest: never[]) {
      globalThis.firstRequest ??= btoa(Array.from(message, (byte) => String.fromCharCode(byte)).join(""));
      this.addEventListener("message", ({ data }) => {
        if (data?.length >= shortestView) globalThis.answeredAt ??= Date.now();
      });
      Reflect.apply(post, this, [message, ...rest]);
    };
  }, SHORTEST_VIEW);
}

export async function firstRequestOf(page: Page): Promise<string> {
  return (await (await page.waitForFunction(() => globalThis.firstRequest)).jsonValue()) ?? "";
}

export async function firstAnswerTime(page: Page): Promise<number> {
  return (await (await page.waitForFunction(() => globalThis.answeredAt)).jsonValue()) ?? 0;
}
