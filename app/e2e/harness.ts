/** Importing this starts the site for the test file, which runs in a process of its own. */

import assert from "node:assert/strict";
import { after, before, test as nodeTest } from "node:test";
import type { BrowserContextOptions } from "playwright-core";
import { HOSTS, Hosts, type Repository } from "./hosts.ts";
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

type BodyWithHosts = (user: Visitor, hosts: Hosts, newUser: () => Promise<Visitor>) => Promise<void>;

/** As `test`, with a mock of the hosts of modules. `newUser` gives a visitor in another browser. */
export function testWithHosts(repositories: Record<string, Repository>) {
  return (name: string, body: BodyWithHosts): void => {
    nodeTest(name, async (t) => {
      const hosts = await new Hosts(repositories).start();
      t.after(() => hosts.close());
      const allFaults: string[][] = [];
      const newUser = async () => {
        const { visitor, faults, context } = await visit(site);
        t.after(() => context.close());
        await hosts.serve(context);
        allFaults.push(faults);
        return visitor;
      };
      await body(await newUser(), hosts, newUser);
      // The browser logs each request that the mock refuses.
      const isExpected = (fault: string) =>
        fault.startsWith("Failed to load resource") ||
        HOSTS.some((host) => fault.startsWith(`Fetched https://${host}/`));
      assert.deepEqual(
        allFaults.flat().filter((fault) => !isExpected(fault)),
        [],
      );
    });
  };
}
