/** Importing this starts the site for the test file, which runs in a process of its own. */

import assert from "node:assert/strict";
import { after, before, test as nodeTest } from "node:test";
import type { BrowserContextOptions } from "playwright-core";
import { type Site, startSite } from "./site.ts";
import { type Visitor, visit } from "./visitor.ts";

export type { Visitor };

type Body = (user: Visitor) => Promise<void>;

let site: Site;
before(async () => {
  site = await startSite();
});
after(() => site.close());

/** A test whose body gets a fresh visitor. Any console error fails it. */
export function test(name: string, ...rest: [Body] | [BrowserContextOptions, Body]): void {
  const [options, body] = rest.length === 2 ? rest : [{}, rest[0]];
  nodeTest(name, async (t) => {
    const { visitor, faults, context } = await visit(site, options);
    t.after(() => context.close());
    await body(visitor);
    assert.deepEqual(faults, []);
  });
}
