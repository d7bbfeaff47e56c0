/** Whatever throws away something that a person entered has an Undo, and a double click does it once. */

import assert from "node:assert/strict";
import { test, type Visitor } from "./harness.ts";
import { CHAIN, resource } from "./samples.ts";

const deleters = (user: Visitor) => user.button(/^Delete the draft/);

/** The names of the drafts' first resources, newest first. It leaves the menu open. */
async function drafts(user: Visitor): Promise<string[]> {
  const menu = user.button("Examples");
  if ((await menu.getAttribute("aria-expanded")) === "false") await menu.click();
  await user.page.getByRole("heading", { name: "Examples" }).waitFor();
  const labels = await deleters(user).evaluateAll((all) => all.map((it) => it.ariaLabel ?? ""));
  return labels.map((label) => label.replace(/.*\./, ""));
}

async function writeDrafts(user: Visitor, ...names: string[]): Promise<void> {
  for (const name of names) {
    await user.paste(resource(`early_${name}`, `input = "${"x".repeat(200)}"`));
    await user.paste(resource(name));
    await user.click("New");
  }
}

test("a double click on a draft's × deletes one draft, and Undo brings it back with its history", async (user) => {
  await writeDrafts(user, "a", "b", "c");
  assert.deepEqual(await drafts(user), ["c", "b", "a"]);
  await deleters(user).nth(1).dblclick();
  assert.deepEqual(await drafts(user), ["c", "a"]);
  await user.click("Undo");
  await user.reload();
  assert.deepEqual(await drafts(user), ["c", "b", "a"]);
  await user.page.getByText("1 earlier version").nth(1).click();
  await user.click(/^terraform_data\.early_b/);
  assert.deepEqual(await user.actions(), { "terraform_data.early_b": "create" });
});

test("drafts deleted one after another come back one by one, whatever was typed since", async (user) => {
  await writeDrafts(user, "a", "b");
  await drafts(user);
  await deleters(user).first().click();
  await deleters(user).first().click();
  await user.append(resource("typed"));
  await user.button("Undo").dblclick();
  assert.deepEqual(await drafts(user), ["typed", "a"]);
  await user.page.keyboard.press("ControlOrMeta+z");
  assert.deepEqual(await drafts(user), ["typed", "b", "a"]);
});

test("Enter held on a draft's × deletes one draft", async (user) => {
  await writeDrafts(user, "a", "b", "c");
  await drafts(user);
  await deleters(user).first().focus();
  for (let repeat = 0; repeat < 3; repeat++) await user.page.keyboard.down("Enter");
  assert.deepEqual(await drafts(user), ["b", "a"]);
});

test("the open draft stays deleted until it is edited", async (user) => {
  await user.paste(resource("a"));
  await drafts(user);
  await deleters(user).click();
  await user.click("Dependencies");
  assert.deepEqual(await drafts(user), []);
  await user.page.keyboard.press("Escape");
  await user.append(resource("b"));
  assert.deepEqual(await drafts(user), ["a"]);
});

test("Undo opens a deleted draft whose room has been taken", async (user) => {
  await writeDrafts(user, "a");
  await drafts(user);
  await deleters(user).click();
  await user.fillStorage();
  await user.click("Undo");
  await user.page.getByText("Your edits are not being saved").waitFor();
  assert.deepEqual(await user.actions(), { "terraform_data.a": "create" });
});

test("a double click on an option removes that one, and Undo brings back its value", async (user) => {
  await user.paste(`variable "a" {}\nvariable "b" {}\n${resource("r", "for_each = toset([var.a, var.b])")}`);
  await user.click(/^Plan options/);
  await user.field("Variables").fill("a=red\nb=blue");
  await user.page.keyboard.press("Escape");
  await user.button("Remove -var a").dblclick();
  assert.deepEqual(await user.button(/^Remove -var/).allInnerTexts(), ["-var b"]);
  await user.click("Undo");
  assert.deepEqual(Object.keys(await user.actions()).sort(), [
    'terraform_data.r["blue"]',
    'terraform_data.r["red"]',
  ]);
});

test("a double click on a console entry removes that one, and Undo puts it back in its place", async (user) => {
  await user.paste(CHAIN);
  await user.click("Console");
  for (const expression of ["1 + 1", "2 + 2", "3 + 3"]) await user.enter("Expression", expression);
  const entries = () => user.page.getByRole("list", { name: "Results" }).locator("header").allInnerTexts();
  await user.button("Remove").nth(1).dblclick();
  assert.deepEqual(await entries(), ["3 + 3", "1 + 1"]);
  await user.click("Undo");
  assert.deepEqual(await entries(), ["3 + 3", "2 + 2", "1 + 1"]);
});

test("Use After as Before and Clear are undone after a double click", async (user) => {
  await user.compare(resource("old"), resource("new"));
  const compared = await user.actions();
  await user.button("Use After as Before").dblclick();
  await user.click("Undo");
  assert.deepEqual(await user.actions(), compared);
  await user.click("Before");
  await user.button("Clear").dblclick();
  await user.settle();
  assert.deepEqual(await user.actions(), { "terraform_data.new": "create" });
  await user.click("Undo");
  assert.deepEqual(await user.actions(), compared);
});

test("an Undo that would throw away a later setting is withdrawn", async (user) => {
  await user.paste(CHAIN);
  await user.click("Use After as Before");
  assert.equal(await user.button("Undo").count(), 1);
  await user.click(/^Plan options/);
  await user.field("Workspace").fill("prod");
  assert.equal(await user.button("Undo").count(), 0);
});

test("a button that removes nothing counts both clicks of a double click", async (user) => {
  await user.paste(CHAIN);
  await user.select("terraform_data.a");
  await user.click("Show only its neighbourhood");
  await user.button("One step more").dblclick();
  assert.match(await user.page.getByRole("group", { name: "Neighbourhood" }).innerText(), /3 steps/);
});

test("an assumption that is reset, emptied or joined with After's comes back", async (user) => {
  await user.paste(`variable "size" {}\n${resource("a", "input = var.size")}`);
  await user.click(/^Assumptions/);
  await user.enter("Value of var.size", "2");
  await user.click("Use After as Before", "Set Before separately");
  await user.enter("Before's value for var.size", "1");
  const values = () =>
    Promise.all(["Before's value for", "Value of"].map((it) => user.field(`${it} var.size`).inputValue()));
  for (const discard of [
    () => user.button("Reset").first().dblclick(),
    () => user.button("Reset").last().dblclick(),
    () => user.button("Remove Before's own setting").dblclick(),
    () => user.enter("Value of var.size", ""),
  ]) {
    await discard();
    await user.page.getByText(/^(Reset|Removed Before's own setting for) var\.size\.$/).waitFor();
    await user.click("Undo");
    assert.deepEqual(await values(), ["1", "2"]);
  }
});

test("folds that were reset come back", async (user) => {
  await user.paste(resource("a", "count = 9"));
  await user.node("terraform_data.a").dblclick();
  await user.node("terraform_data.a[8]").waitFor();
  await user.click("View", "Reset folding");
  await user.node("terraform_data.a").waitFor();
  await user.click("Undo");
  await user.node("terraform_data.a[8]").waitFor();
});

test("Escape closes the menu after a draft is deleted in it", async (user) => {
  await user.paste(resource("mine"));
  await user.click("New");
  assert.deepEqual(await drafts(user), ["mine"]);
  await deleters(user).first().click();
  await user.page.keyboard.press("Escape");
  await user.page.getByRole("button", { name: "Examples", expanded: false }).waitFor();
});
