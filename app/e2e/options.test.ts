import assert from "node:assert/strict";
import { folder, pickWith } from "./disk.ts";
import { test, type Visitor } from "./harness.ts";
import { CHAIN, resource } from "./samples.ts";

const stage = (user: Visitor) => user.page.locator(".empty").innerText();

async function fill(user: Visitor, label: string, text: string): Promise<void> {
  await user.field(label).fill(text);
  await user.settle();
}

test("destroy runs backwards, and refresh-only changes nothing", async (user) => {
  await user.compare(CHAIN, CHAIN + resource("new"));
  await user.click(/^Plan options/, "Destroy");
  await user.assertOrder("terraform_data.b (destroy)", "terraform_data.a (destroy)");
  await user.click("Refresh only");
  assert.deepEqual(await user.actions(), {});
  await user.click("Remove -refresh-only");
  assert.deepEqual(await user.actions(), { "terraform_data.new": "create" });
});

test("target, exclude and replace take addresses", async (user) => {
  await user.paste(CHAIN);
  await user.click(/^Plan options/);
  await fill(user, "Target", "terraform_data.b");
  assert.deepEqual(Object.keys(await user.actions()).sort(), ["terraform_data.a", "terraform_data.b"]);
  await fill(user, "Target", "");
  await fill(user, "Exclude", "terraform_data.a");
  assert.deepEqual(Object.keys(await user.actions()), ["terraform_data.other"]);
  await fill(user, "Exclude", "");

  await user.click("Use After as Before", /^Plan options/);
  await fill(user, "Replace", "terraform_data.other");
  assert.equal((await user.actions())["terraform_data.other"], "replace");
});

test("the workspace name, variables and flavor reach the plan", async (user) => {
  await user.paste(`variable "v" {}\n${resource("a", "for_each = toset([terraform.workspace, var.v])")}`);
  await user.click(/^Plan options/);
  await fill(user, "Workspace", "prod");
  await fill(user, "Variables", "v=blue");
  assert.deepEqual(Object.keys(await user.actions()).sort(), [
    'terraform_data.a["blue"]',
    'terraform_data.a["prod"]',
  ]);
  await user.click("Use After as Before");
  assert.deepEqual(await user.actions(), {});
  await user.click(/^Plan options/);
  await fill(user, "Variables", "v=green");
  assert.equal((await user.actions())['terraform_data.a["blue"] (destroy)'], "delete");
  await user.click("Terraform");
  await user.button("Plan options: Terraform").waitFor();
});

test("an assumption lists what depends on it and can be set", async (user) => {
  await user.paste(`variable "n" {\n  type = number\n}\n${resource("a", "count = var.n")}`);
  await user.click("1 assumption");
  assert.match(await user.page.locator('[data-assumption="var.n"]').innerText(), /terraform_data\.a/);
  const standIn = await user.actions();
  await fill(user, "Value of var.n", "1 + 2");
  await user.page.keyboard.press("Enter");
  await user.settle();
  assert.equal(Object.keys(await user.actions()).length, 3);
  await user.click("Reset");
  assert.deepEqual(await user.actions(), standIn);
});

test("a remote module is one closed box between its inputs and its users", async (user) => {
  const call = 'module "far" {\n  source = "acme/far/aws"\n  id     = terraform_data.a.id\n}\n';
  await user.paste(resource("a") + call + resource("b", "input = module.far.out"));
  const box = await user.page.locator('[data-shape="closed"]').getAttribute("data-node");
  await user.assertOrder("terraform_data.a", box ?? "", "terraform_data.b");
});

test("a remote module opens with its folder or its pasted files, on both sides", async (user) => {
  const call = 'module "far" {\n  source = "acme/far/aws"\n}\n';
  const main = Buffer.from(`\ufeff${resource("picked")}`, "utf16le");
  const module = folder({ "examples/main.tf": "not needed", "main.tf": main });
  await user.paste(call);
  await user.page.locator('[data-shape="closed"]').click();
  await pickWith(user.button("Attach its folder…"), module);
  await user.page.getByText("Attached 1 file").waitFor();
  await user.node("module.far.terraform_data.picked").waitFor();

  await user.click("Undo", "Use After as Before", "Dependencies");
  await user.page.locator('[data-shape="closed"]').click();
  await user.click("Paste its files");
  await user.paste(`# main.tf\n${resource("a")}# more.tf\n${resource("b")}`);
  assert.equal((await user.page.locator(".chips").innerText()).trim(), "2 unchanged");
});

test("moves, imports and forgets are listed, with configuration for an import that has none", async (user) => {
  await user.compare(
    resource("old") + resource("dropped"),
    `${resource("new")}moved {\n  from = terraform_data.old\n  to = terraform_data.new\n}
import {\n  to = terraform_data.found\n  id = "abc"\n}
removed {\n  from = terraform_data.dropped\n  lifecycle {\n    destroy = false\n  }\n}\n`,
  );
  await user.click("Changes");
  const card = (name: string) => user.page.locator(`[data-change="terraform_data.${name}"]`).innerText();
  assert.match(await card("new"), /^move.*Moved from terraform_data\.old/s);
  assert.match(await card("found"), /^import.*Generated configuration.*resource "terraform_data" "found"/s);
  assert.match(await card("dropped"), /^forget/);
});

test("a plan that an option leaves empty says what it left out", async (user) => {
  await user.compare(
    resource("idle") + resource("web", "input = 1"),
    resource("idle") + resource("web", "input = 2"),
  );
  await user.click(/^Plan options/);
  await fill(user, "Target", "terraform_data.idle");
  assert.match(await stage(user), /Targeting leaves out a change to terraform_data\.web\./);
  await fill(user, "Target", "terraform_data.wbe");
  assert.match(await stage(user), /^Nothing matched\s+No resource instance is at terraform_data\.wbe\./);
  await fill(user, "Target", "");
  await fill(user, "Exclude", "terraform_data.web");
  assert.match(await stage(user), /Excluding leaves out a change to terraform_data\.web\./);
  await fill(user, "Exclude", "");
  await user.click("Refresh only");
  assert.match(await stage(user), /Refresh-only mode leaves out a change to terraform_data\.web\./);
  assert.doesNotMatch(await user.page.locator("body").innerText(), /already matches/);
});

test("a plan that changes only an output does not say that all matches", async (user) => {
  const named = (name: string) => `${resource("a")}output "name" {\n  value = "${name}"\n}\n`;
  await user.compare(named("old"), named("new"));
  await user.page.getByRole("heading", { name: "Only outputs change" }).waitFor();
  assert.match(await stage(user), /only the state or its outputs/);
});

test("with nothing before it, a plan that an option empties does not ask for a configuration", async (user) => {
  await user.paste(resource("web"));
  await user.click(/^Plan options/);
  await fill(user, "Target", "terraform_data.wbe");
  assert.match(await stage(user), /^Nothing matched\s+No resource instance is at terraform_data\.wbe\./);
  await fill(user, "Target", "");
  await user.click("Refresh only");
  assert.match(await stage(user), /Refresh-only mode leaves out a change to terraform_data\.web\./);
});
