/** A browser gives wasm a small stack, so nothing may recurse along references. */

import assert from "node:assert/strict";
import { configuration } from "../bench/shapes.ts";
import { test } from "./harness.ts";

const LENGTH = 10_000;

const chain = (revision: number) => Object.values(configuration("chain", LENGTH, revision)).join("\n");

test("a chain of 10,000 resources is planned against its Before side", async (user) => {
  await user.compare(chain(1), chain(2));
  assert.equal(await user.settle(), "ready");

  await user.button(/^2,?000 replace/).waitFor();
});

test("a change is explained through a chain of 10,000 locals", async (user) => {
  const links = Array.from({ length: LENGTH }, (_, index) => `  l${index + 1} = local.l${index}\n`).join("");
  const locals = (first: string) =>
    `locals {\n  l0 = "${first}"\n${links}}\nresource "terraform_data" "end" { input = local.l${LENGTH} }\n`;
  await user.compare(locals("old"), locals("new"));
  assert.deepEqual(await user.actions(), { "terraform_data.end": "update" });
  await user.select("terraform_data.end");
  assert.match(await user.inspector.innerText(), /"old".*"new"/s);
});
