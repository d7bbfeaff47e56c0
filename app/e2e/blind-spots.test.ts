/** Edits whose effect the page cannot see: it says so, and never that nothing changes. */

import assert from "node:assert/strict";
import { browserTests, type Visitor } from "./visitor.ts";

const test = browserTests();

const CALL = `module "db" {
  source    = "acme/database/aws"
  version   = "1.0.0"
  encrypted = false
}
`;
const USER = `resource "terraform_data" "app" {
  input = module.db.host
}
`;

async function assertNoFalseCalm(visitor: Visitor) {
  assert.doesNotMatch(
    await visitor.page.locator("body").innerText(),
    /No changes|already matches|Add a resource/,
  );
}

test("a pasted call of a registry module will be created", async (visitor) => {
  await visitor.paste(CALL);
  assert.deepEqual(await visitor.actions(), { "module.db (expand)": "create" });
  await visitor.inspector.getByText("module.db will be created.").waitFor();
  assert.match(await visitor.inspector.innerText(), /cannot see|not seen/i);
  await assertNoFalseCalm(visitor);
  await visitor.click("Use After as Before");
  await visitor.inspector.getByRole("heading", { name: "No changes" }).waitFor();
});

test("an edited call is a change with its diff and its cause, and what uses it may change", async (visitor) => {
  await visitor.compare(CALL + USER, CALL.replace("false", "true") + USER);
  assert.deepEqual(await visitor.actions(), {
    "module.db (expand)": "not_seen",
    "terraform_data.app": "may_change",
  });
  await assertNoFalseCalm(visitor);
  await visitor.select("module.db (expand)");
  assert.match(
    await visitor.inspector.locator(".blind-spot .diff").innerText(),
    /encrypted\s*false\s*→\s*true/,
  );
  assert.match(await visitor.inspector.innerText(), /You changed the input encrypted of module.db/);
  await visitor.select("terraform_data.app");
  assert.match(await visitor.inspector.innerText(), /uses module.db, so it may be updated/);

  await visitor.paste(CALL.replace("1.0.0", "2.0.0") + USER);
  assert.deepEqual(await visitor.actions(), {
    "module.db (expand)": "not_seen",
    "terraform_data.app": "may_change",
  });
  await assertNoFalseCalm(visitor);
  await visitor.click("Changes");
  const spot = visitor.page.getByRole("region", { name: "Changes" }).locator("[data-blind-spot]");
  assert.match(await spot.innerText(), /version\s*"1.0.0"\s*→\s*"2.0.0"/);
});

test("a deleted call destroys what it holds", async (visitor) => {
  await visitor.compare(CALL, "locals {}\n");
  assert.deepEqual(await visitor.actions(), { "module.db (destroy)": "delete" });
  await visitor.inspector.getByText("module.db will be destroyed, with all that it holds.").waitFor();
  await assertNoFalseCalm(visitor);
});

test("a renamed call is offered a moved block, which keeps it", async (visitor) => {
  await visitor.compare(CALL, CALL.replace('"db"', '"store"'));
  assert.deepEqual(await visitor.actions(), {
    "module.db (destroy)": "delete",
    "module.store (expand)": "create",
  });
  await visitor.select("module.db (destroy)");
  await visitor.inspector.getByRole("button", { name: /^Add/ }).first().click();
  await visitor.settle();
  await visitor.node("module.db (destroy)").waitFor({ state: "detached" });
  await visitor.select("module.store (expand)");
  await visitor.inspector.getByText("All that module.db holds moves to module.store.").waitFor();
});

test("a blind spot with no card leads the stage and the overview", async (visitor) => {
  const pinned = (version: string) =>
    `terraform {\n  required_providers {\n    acme = { source = "acme/acme", version = "${version}" }\n  }\n}\nresource "acme_box" "a" {}\n`;
  await visitor.compare(pinned("~> 1.0"), pinned("~> 2.0"));
  await visitor.page.locator(".empty").getByRole("heading", { name: "Not seen" }).waitFor();
  await visitor.inspector.getByRole("heading", { name: "1 blind spot" }).waitFor();
  await assertNoFalseCalm(visitor);
});
