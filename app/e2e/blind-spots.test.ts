/** Edits whose effect the page cannot see: it says so, and never that nothing changes. */

import assert from "node:assert/strict";
import { test, type Visitor } from "./harness.ts";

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

async function assertNoFalseCalm(user: Visitor) {
  assert.doesNotMatch(
    await user.page.locator("body").innerText(),
    /No changes|already matches|Add a resource/,
  );
}

test("a pasted call of a registry module will be created", async (user) => {
  await user.paste(CALL);
  assert.deepEqual(await user.actions(), { "module.db (expand)": "create" });
  await user.inspector.getByText("module.db will be created.").waitFor();
  assert.match(await user.inspector.innerText(), /cannot see|not seen/i);
  await assertNoFalseCalm(user);
  await user.click("Use After as Before");
  await user.inspector.getByRole("heading", { name: "No changes" }).waitFor();
});

test("an edited call is a change with its diff and its cause, and what uses it may change", async (user) => {
  await user.compare(CALL + USER, CALL.replace("false", "true") + USER);
  assert.deepEqual(await user.actions(), {
    "module.db (expand)": "not_seen",
    "terraform_data.app": "may_change",
  });
  await assertNoFalseCalm(user);
  await user.select("module.db (expand)");
  assert.match(await user.inspector.locator(".blind-spot .diff").innerText(), /encrypted\s*false\s*→\s*true/);
  assert.match(await user.inspector.innerText(), /You changed the input encrypted of module.db/);
  await user.select("terraform_data.app");
  assert.match(await user.inspector.innerText(), /uses module.db, so it may be updated/);

  await user.paste(CALL.replace("1.0.0", "2.0.0") + USER);
  assert.deepEqual(await user.actions(), {
    "module.db (expand)": "not_seen",
    "terraform_data.app": "may_change",
  });
  await assertNoFalseCalm(user);
  await user.click("Changes");
  const spot = user.page.getByRole("region", { name: "Changes" }).locator("[data-blind-spot]");
  assert.match(await spot.innerText(), /version\s*"1.0.0"\s*→\s*"2.0.0"/);
});

test("a deleted call destroys what it holds", async (user) => {
  await user.compare(CALL, "locals {}\n");
  assert.deepEqual(await user.actions(), { "module.db (destroy)": "delete" });
  await user.inspector.getByText("module.db will be destroyed, with all that it holds.").waitFor();
  await assertNoFalseCalm(user);
});

test("a renamed call is offered a moved block, which keeps it", async (user) => {
  await user.compare(CALL, CALL.replace('"db"', '"store"'));
  assert.deepEqual(await user.actions(), {
    "module.db (destroy)": "delete",
    "module.store (expand)": "create",
  });
  await user.select("module.db (destroy)");
  await user.inspector.getByRole("button", { name: /^Add/ }).first().click();
  await user.settle();
  await user.node("module.db (destroy)").waitFor({ state: "detached" });
  await user.select("module.store (expand)");
  await user.inspector.getByText("All that module.db holds moves to module.store.").waitFor();
});

test("a blind spot with no card leads the stage and the overview", async (user) => {
  const pinned = (version: string) =>
    `terraform {\n  required_providers {\n    acme = { source = "acme/acme", version = "${version}" }\n  }\n}\nresource "acme_box" "a" {}\n`;
  await user.compare(pinned("~> 1.0"), pinned("~> 2.0"));
  await user.page.locator(".empty").getByRole("heading", { name: "Not seen" }).waitFor();
  await user.inspector.getByRole("heading", { name: "1 blind spot" }).waitFor();
  await assertNoFalseCalm(user);
});
