/** Opens a workload in the page. */

import type { BrowserContextOptions, Page } from "playwright-core";
import { Visitor } from "../e2e/visitor.ts";
import type { Bench } from "./bench.ts";
import { PLANSCOPE, run } from "./programs.ts";
import { inputs, type Workload } from "./workloads.ts";

/** Calls `use` with a new visitor, who has not opened the page yet and has nothing cached or stored. */
export async function withVisitor<T>(
  bench: Bench,
  use: (visitor: Visitor, page: Page) => Promise<T>,
  options: BrowserContextOptions = {},
): Promise<T> {
  const site = await bench.site();
  const context = await site.browser.newContext({ viewport: { width: 1440, height: 860 }, ...options });
  context.setDefaultTimeout(bench.limitSeconds * 1000);
  // tsx wraps named functions in `__name`, even those sent to the page, so the page must define it.
  await context.addInitScript("globalThis.__name = (named) => named");
  try {
    const page = await context.newPage();
    return await use(new Visitor(page, site.url), page);
  } finally {
    await context.close();
  }
}

/** Opens the workload by its link, and waits until it is drawn. */
export async function openWorkload(visitor: Visitor, workload: Workload): Promise<void> {
  // The workloads are under target/, which git ignores, so a link would otherwise leave their files out.
  const link = run([PLANSCOPE, "link", ...inputs(workload), "--include-secrets", `--base=${visitor.url}`]);
  await visitor.page.goto(link.trim());
  const state = await visitor.settle();
  if (state !== "ready") throw new Error(`The page did not draw ${workload.name}: its graph is ${state}.`);
}
