import assert from "node:assert/strict";
import { test, type Visitor } from "./harness.ts";
import { resource } from "./samples.ts";

const offers = (user: Visitor) =>
  user.inspector.locator(".explanation", { hasText: /Did you mean to destroy/ });

/** Each action that some card has, once. */
const kindsOfAction = async (user: Visitor) => [...new Set(Object.values(await user.actions()))];

/** Subnets over zones that are not in sorted order, with a server in each and an address for each server. */
const estate = (repetition: string, zone: string, key: string) =>
  [
    'locals { zones = ["c", "a", "b"] }\n',
    resource("subnet", `${repetition}\n  triggers_replace = ${zone}`),
    resource("server", `${repetition}\n  triggers_replace = terraform_data.subnet[${key}].id`),
    resource("address", `${repetition}\n  triggers_replace = terraform_data.server[${key}].id`),
  ].join("\n");

test("the offered blocks follow the references between instances", async (user) => {
  await user.compare(
    estate("count = 3", "local.zones[count.index]", "count.index"),
    estate("for_each = toset(local.zones)", "each.key", "each.key"),
  );
  const offer = offers(user).filter({ hasText: "destroy terraform_data.address" });
  assert.match(
    await offer.locator("pre").innerText(),
    /from = terraform_data\.address\[0\]\s+to\s+= terraform_data\.address\["c"\]/,
  );
  await user.click("Add 9 moved blocks");
  assert.deepEqual(await kindsOfAction(user), ["move"]);
});

test("a switch to for_each is offered although a tag changes", async (user) => {
  const queues = (repetition: string, zone: string, name: string) =>
    resource("queue", `${repetition}\n  triggers_replace = ${zone}\n  input = { Name = ${name} }`);
  await user.compare(
    queues("count = 2", '["y", "x"][count.index]', "count.index"),
    queues('for_each = toset(["x", "y"])', "each.key", "each.key"),
  );
  assert.match(await offers(user).innerText(), /still has 2 to update in place/);
  await user.click("Add 2 moved blocks");
  assert.deepEqual(await kindsOfAction(user), ["update"]);
});

test("a second rename is offered after the first has its block", async (user) => {
  await user.compare(
    resource("a", "input = 1"),
    `${resource("c", "input = 1")}\nmoved {\n  from = terraform_data.a\n  to = terraform_data.b\n}\n`,
  );
  assert.match(await offers(user).innerText(), /from = terraform_data\.b\s+to\s+= terraform_data\.c/);
  await user.click("Add the moved block");
  assert.deepEqual(await kindsOfAction(user), ["move"]);
});

test("two renames in a row are each mended with one click", async (user) => {
  await user.compare(resource("a", "input = 1"), resource("b", "input = 1"));
  await user.click("Add the moved block", "main.tf");
  const text = await user.editor.innerText();
  await user.paste(text.replace('"b"', '"c"'));
  await user.click("Add the moved block");
  assert.deepEqual(await user.actions(), { "terraform_data.c": "move" });
});
