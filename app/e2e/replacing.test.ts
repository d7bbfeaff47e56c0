/** Whatever takes the place of a person's files says so, and can be undone. */

import assert from "node:assert/strict";
import { folder, loose, pick, pickWith } from "./disk.ts";
import { test, type Visitor } from "./harness.ts";
import { planText, resource, state } from "./samples.ts";
import { pasteOutsideEditor, tabs, told } from "./source.ts";

const TWO_FILES = `# main.tf\n${resource("app")}# network.tf\n${resource("net")}`;
const BOTH_CREATED = { "terraform_data.app": "create", "terraform_data.net": "create" };

for (const [way, bring] of [
  ["pasted", (user: Visitor) => pasteOutsideEditor(user, planText("from_ci"))],
  ["opened", (user: Visitor) => pick(user, "After", loose({ "ci.txt": planText("from_ci") }))],
] as const) {
  test(`a plan that is ${way} over a draft shares nothing of it, and the draft is kept`, async (user) => {
    await user.paste(`# main.tf\n${resource("earlier")}# terraform.tfvars\nearlier_value = 1\n`);
    await pasteOutsideEditor(user, state("earlier_object"));
    const earlier = await user.actions();
    await user.reload();

    await bring(user);
    await told(user, "It has a workspace of its own");
    assert.deepEqual(await tabs(user), ["plan.txt"]);
    const shared = await user.sharedJson();
    assert.match(shared, /from_ci/);
    assert.doesNotMatch(shared, /earlier/);

    await user.button("Examples").click();
    await user.page
      .getByRole("button", { name: /^[^ ]*earlier/ })
      .first()
      .click();
    await user.node("terraform_data.earlier").waitFor();
    assert.deepEqual(await user.actions(), earlier);
  });
}

test("a pasted plan keeps its own source, but not the state beside that", async (user) => {
  await user.paste(TWO_FILES);
  await pasteOutsideEditor(user, state("earlier_object"));
  await pasteOutsideEditor(user, planText("app"));
  await told(user, "taken for its source");
  assert.deepEqual(await tabs(user), ["plan.txt", "main.tf", "network.tf"]);
  assert.doesNotMatch(await user.sharedJson(), /earlier/);
});

test("a paste that overwrites one file and removes another says both, and undoes both", async (user) => {
  await user.paste(TWO_FILES);
  for (const undo of [() => user.click("Undo"), () => user.editor.press("ControlOrMeta+z")]) {
    await user.click("network.tf");
    await user.paste(`# main.tf\n${resource("other")}`);
    await told(user, "Overwrote main.tf. Removed network.tf.");
    assert.deepEqual(await user.actions(), { "terraform_data.other": "create" });
    await undo();
    await user.settle();
    assert.deepEqual(await user.actions(), BOTH_CREATED);
  }
});

test("a new version pasted outside the editor replaces the file that it repeats", async (user) => {
  await user.paste(TWO_FILES);
  await user.click("Use After as Before");
  await pasteOutsideEditor(user, resource("net", "input = 2") + resource("peer"));
  await told(user, "Read as a new version of network.tf");
  assert.deepEqual(await tabs(user), ["main.tf", "network.tf"]);
  assert.deepEqual(await user.actions(), { "terraform_data.net": "update", "terraform_data.peer": "create" });
  await user.page.getByText("No problems").waitFor();
  await user.click("Undo");
  assert.deepEqual(await user.actions(), {});
});

test("one block pasted outside the editor leaves the rest of its file", async (user) => {
  await user.paste([..."abcde"].map((name) => resource(name)).join(""));
  await user.click("Use After as Before");
  await pasteOutsideEditor(user, resource("c", "input = 2"));
  await told(user, "Its other blocks stay");
  assert.deepEqual(await user.actions(), { "terraform_data.c": "update" });
});

test("opening names the files that it displaces, and undoes that", async (user) => {
  await user.paste(TWO_FILES);
  for (const [paths, report] of [
    [loose({ "network.tf": resource("x") }), "Overwrote network.tf."],
    [loose({ "network (1).tf": resource("net", "input = 2") }), "Removed network.tf."],
    [folder({ "main.tf": resource("x") }), "Overwrote main.tf. Removed network.tf."],
  ] as const) {
    await pick(user, "After", paths);
    await told(user, report);
    await user.click("Undo");
    assert.deepEqual(await tabs(user), ["main.tf", "network.tf"]);
    assert.deepEqual(await user.actions(), BOTH_CREATED);
  }
});

test("a folder that displaces many files counts them", async (user) => {
  await user.paste([..."abcde"].map((name) => `# ${name}.tf\n${resource(name)}`).join(""));
  await pick(user, "After", folder({ "a.tf": resource("x") }));
  await told(user, "Overwrote or removed 5 files.");
});

test("replacing or clearing Before names what it held, and a double click still undoes", async (user) => {
  await user.paste(resource("app"));
  await pasteOutsideEditor(user, state("gone"));
  const plan = await user.actions();
  for (const control of ["Clear", "Use After as Before"]) {
    await user.button(control).dblclick();
    await told(user, "Removed terraform.tfstate from Before.");
    assert.notDeepEqual(await user.actions(), plan);
    await user.click("Undo");
    assert.deepEqual(await user.actions(), plan);
  }
});

test("a tab is closed or renamed with an Undo, and never renamed over another", async (user) => {
  await user.paste(TWO_FILES);
  await user.button("Close this file").dblclick();
  await told(user, "Closed main.tf.");
  await user.click("Undo", "Rename this file");
  await user.enter("File name", "network.tf");
  await told(user, "There is a network.tf already");
  await user.click("Rename this file");
  await user.enter("File name", "app.txt");
  await told(user, "Renamed main.tf to app.txt.");
  await user.click("Undo");
  assert.deepEqual(await user.actions(), BOTH_CREATED);
});

test("adding a plan's source names the file that it overwrites, and undoes that", async (user) => {
  await user.paste(planText("app"));
  await pasteOutsideEditor(user, resource("typed"));
  await pickWith(user.button("Add the source…"), folder({ "main.tf": resource("app") }));
  await told(user, "Overwrote main.tf.");
  await user.click("Undo");
  await user.editor.getByText("typed").waitFor();
});
