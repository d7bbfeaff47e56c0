/** A browser gives wasm a small stack, so nothing may recurse along references. */

import assert from "node:assert/strict";
import { configuration } from "../bench/shapes.ts";
import { browserTests } from "./visitor.ts";

const test = browserTests();
const LENGTH = 10_000;

const chain = (revision: number) => Object.values(configuration("chain", LENGTH, revision)).join("\n");

test("a chain of 10,000 resources is planned against its Before side", async (visitor) => {
  await visitor.compare(chain(1), chain(2));
  assert.equal(await visitor.settle(), "ready");

  await visitor.button(/^2,?000 replace/).waitFor();
});

test("a change is explained through a chain of 10,000 locals", async (visitor) => {
  const links = Array.from({ length: LENGTH }, (_, index) => `  l${index + 1} = local.l${index}\n`).join("");
  const locals = (first: string) =>
    `locals {\n  l0 = "${first}"\n${links}}\nresource "terraform_data" "end" { input = local.l${LENGTH} }\n`;
  await visitor.compare(locals("old"), locals("new"));
  assert.deepEqual(await visitor.actions(), { "terraform_data.end": "update" });
  await visitor.select("terraform_data.end");
  assert.match(await visitor.inspector.innerText(), /"old".*"new"/s);
});
