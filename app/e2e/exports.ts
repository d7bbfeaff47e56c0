/** Takes exports out of the page, and opens them again. */

import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { saved } from "./disk.ts";
import type { Visitor } from "./visitor.ts";

export async function download(user: Visitor, format: string): Promise<string> {
  await user.button("Export").click();
  return saved(user, () => user.button(new RegExp(`^${format}`)).click());
}

export async function exported(user: Visitor, format: string): Promise<string> {
  return readFile(await download(user, format), "utf8");
}

/** Opens a file from disk in a browser with no network. Loading anything else fails the test. */
export async function openFile(user: Visitor, path: string): Promise<Page> {
  const page = await blankPage(user);
  const url = pathToFileURL(path).href;
  const faults: string[] = [];
  page.on("request", (request) => request.url() === url || faults.push(`Fetched ${request.url()}`));
  page.on("console", (message) => faults.push(message.text()));
  await page.goto(url);
  if (faults.length > 0) throw new Error(faults.join("\n"));
  return page;
}

export async function blankPage(user: Visitor): Promise<Page> {
  const own = user.page.context();
  const context = await own.browser()?.newContext({ offline: true });
  if (!context) throw new Error("The browser is gone.");
  own.on("close", () => void context.close().catch(() => {}));
  return context.newPage();
}
