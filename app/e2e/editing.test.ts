import assert from "node:assert/strict";
import { test } from "./harness.ts";
import { CHAIN, resource, state } from "./samples.ts";

test("a paste replaces the example and is planned from nothing", async (user) => {
  await user.paste(CHAIN);
  assert.deepEqual(await user.actions(), {
    "terraform_data.a": "create",
    "terraform_data.b": "create",
    "terraform_data.other": "create",
  });
  await user.assertOrder("terraform_data.a", "terraform_data.b");
  await user.page.getByText("Read as a configuration").waitFor();
});

test("one paste with file-name comments becomes several files", async (user) => {
  await user.pasteAtFocus(
    `# main.tf\r\nmodule "m" {\r\n  source = "./m"\r\n}\r\n\r\n# m/main.tf\r\n${resource("inner")}`,
  );
  await user.button("m/main.tf").waitFor();
  assert.deepEqual(await user.actions(), { "module.m.terraform_data.inner": "create" });
  await user.click("Fold module.m");
  assert.deepEqual(Object.keys(await user.actions()), ["module.m"]);
});

test("a pasted state file becomes the Before side", async (user) => {
  await user.paste(resource("kept"));
  await user.pasteAtFocus(state("gone"));
  await user.button("terraform.tfstate").waitFor();
  assert.deepEqual(await user.actions(), {
    "terraform_data.kept": "create",
    "terraform_data.gone (destroy)": "delete",
  });
});

test("the graph follows typing and the viewport stays", async (user) => {
  await user.paste(CHAIN);
  const viewport = () => user.page.locator(".world").getAttribute("style");
  const before = await viewport();
  await user.append(resource("c", "input = terraform_data.b.id"));
  await user.assertOrder("terraform_data.b", "terraform_data.c");
  assert.equal(await viewport(), before);
});

test("Use After as Before turns an edit into updates, replacements and deletes", async (user) => {
  await user.compare(
    resource("a", "input = 1") + resource("b", "triggers_replace = 1") + resource("c"),
    resource("a", "input = 2") + resource("b", "triggers_replace = 2"),
  );
  assert.deepEqual(await user.actions(), {
    "terraform_data.a": "update",
    "terraform_data.b": "replace",
    "terraform_data.b (destroy)": "replace",
    "terraform_data.c (destroy)": "delete",
  });
  await user.assertOrder("terraform_data.b (destroy)", "terraform_data.b");
  await user.page.locator('.line-hint[data-text="forces replacement"]').waitFor();
});

test("files can be added, renamed, closed and brought back", async (user) => {
  await user.paste(`variable "n" {\n  default = 1\n}\n${resource("a", "count = var.n")}`);
  await user.click("Add a file");
  await user.page.getByLabel("File name").fill("terraform.tfvars");
  await user.page.keyboard.press("Enter");
  await user.append("n = 2\n");
  assert.equal(Object.keys(await user.actions()).length, 2);
  await user.click("Close this file");
  assert.equal(Object.keys(await user.actions()).length, 1);
  await user.click("Undo");
  assert.equal(Object.keys(await user.actions()).length, 2);
});

test("a syntax error names its line and keeps the text and the last good graph", async (user) => {
  await user.paste(CHAIN);
  const good = await user.actions();
  await user.append('locals {\n  rocket = "🚀" @\n}\n');
  assert.equal(await user.settle(), "stale");
  assert.deepEqual(await user.actions(), good);
  assert.match(await user.problems.innerText(), /main\.tf:11/);
  assert.equal(await user.page.locator(".cm-lintRange-error").innerText(), "@");

  await user.click("Changes");
  await user.page.locator('[data-change="terraform_data.b"]').waitFor();
  await user.editor.press("ControlOrMeta+z");
  assert.equal(await user.settle(), "ready");
});

test("an undeclared reference and a cycle are errors with a place", async (user) => {
  await user.paste(resource("a", "input = terraform_data.nowhere.id"));
  assert.match(await user.problems.innerText(), /main\.tf:2/);
  await user.page.locator('[data-shape="missing"]').waitFor();

  await user.paste(
    resource("a", "input = terraform_data.b.id") + resource("b", "input = terraform_data.a.id"),
  );
  assert.match(await user.problems.innerText(), /main\.tf:5/);
  assert.equal(await user.page.locator('.edge[data-kind="cycle"]').count(), 2);
});

test("an empty workspace says what to do", async (user) => {
  await user.click("New");
  assert.equal(await user.settle(), "empty");
  await user.page.getByRole("heading", { name: "Paste a configuration" }).waitFor();
});

test("the key after a paste over everything adds to the text", async (user) => {
  await user.compare(resource("a"), resource("b"));
  await user.page.keyboard.press("Enter");
  await user.settle();
  assert.deepEqual(await user.actions(), {
    "terraform_data.a (destroy)": "delete",
    "terraform_data.b": "create",
  });
});
