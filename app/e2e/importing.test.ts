import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { pickWith } from "./disk.ts";
import { test, type Visitor } from "./harness.ts";

const SAMPLES = fileURLToPath(new URL("../../engine/import/tests/json/samples/", import.meta.url));
const sample = (name: string) => readFileSync(SAMPLES + name, "utf8");
const SERVER = "module.server.terraform_data.this";

const band = (user: Visitor) => user.page.getByRole("note", { name: "Imported plan" });

test("a pasted plan is drawn and explained, and says what it cannot know", async (user) => {
  await user.paste(sample("plan.json"));
  await band(user)
    .getByText(/Read as a plan in JSON from OpenTofu 1\.11\.5\. Edges may be missing/)
    .waitFor();
  await user.assertOrder(`${SERVER} (destroy)`, SERVER, "(execute checks)", "data.local_file.status");
  for (const control of ["Use After as Before", "Before", "Console", "Assumptions", /options$/]) {
    assert.equal(await user.button(control).count(), 0, String(control));
  }
  await user.select(SERVER);
  await user.inspector.getByText("The plan changes").waitFor();

  await user.click("Changes");
  await user.page.locator('[data-aside="local_file.settings"]').getByText("It has been deleted.").waitFor();
  assert.doesNotMatch(await user.page.locator(".changes").innerText(), /key-7f3a9c/);
});

test("the source completes the order", async (user) => {
  await user.paste(sample("plan.json"));
  await pickWith(user.button("Add the source…"), `${SAMPLES}source`);
  await user.page.getByText("Added 2 files as the plan's source.").waitFor();
  await band(user).getByText("Edges may be missing").waitFor({ state: "detached" });
  await user.assertOrder(SERVER, "terraform_data.monitor");
  await user.select("terraform_data.monitor");
  await user.editor.getByText("local.server_id").waitFor();
});

test("indenting the plan gives each change a line of its own", async (user) => {
  await user.paste(sample("plan.json"));
  await user.click("Indent it");
  await user.select(SERVER);
  await user.inspector
    .getByText(/^plan\.json:\d{3}$/)
    .first()
    .waitFor();
});

test("a state file alone is shown for what it holds, until it has a configuration", async (user) => {
  await user.paste(sample("site.tfstate"));
  await band(user).getByText("Read as a state file").waitFor();
  await user.select("terraform_data.network (expand)");
  await user.inspector.getByText("terraform.tfstate:1").first().waitFor();
  await user.click("After");
  await user.paste('resource "terraform_data" "network" {}');
  await band(user).waitFor({ state: "detached" });
  await user.button("1 update").waitFor();
});

test("a state shows what exists, and a truncated plan says where it stops", async (user) => {
  await user.paste(sample("state.json"));
  await band(user).getByText("Read as a state file").waitFor();
  await user.assertOrder("terraform_data.network (expand)", "terraform_data.monitor (expand)");
  assert.equal(await user.button("Apply order").count(), 0);
  await user.click("Objects");
  await user.page.locator('[data-change="random_password.database"]').waitFor();

  await user.paste(sample("plan.json").slice(0, 5000));
  await user.page.getByText("It stops at line 1, column 5000").waitFor();
});
