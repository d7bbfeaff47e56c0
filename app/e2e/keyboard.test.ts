/** Each task, done with keys alone. Nothing here clicks, or sets the focus from outside. */

import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { loose, saved } from "./disk.ts";
import { test, type Visitor } from "./harness.ts";
import { CHAIN, printed, resource } from "./samples.ts";
import { tabs } from "./source.ts";

const MAX_TAB_PRESSES = 120;

async function press(user: Visitor, ...keys: string[]): Promise<void> {
  for (const key of keys) {
    await user.page.keyboard.press(key);
    await user.settle();
  }
}

const hasFocus = (target: Locator) => target.evaluate((element) => element === document.activeElement);

/** Tabs the short way round to a control, which must then show that it has the focus. */
async function reach(user: Visitor, target: Locator): Promise<void> {
  const element = await target.first().elementHandle();
  for (let stops = 0; stops < MAX_TAB_PRESSES; stops++) {
    const key = await element?.evaluate((element) => {
      const focused = document.activeElement ?? document.body;
      if (focused === element)
        return getComputedStyle(element).outlineStyle === "none" ? "unmarked" : "there";
      return focused.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING
        ? "Tab"
        : "Shift+Tab";
    });
    if (key === "there") return;
    assert.ok(key && key !== "unmarked", `${target} does not show its focus`);
    await user.page.keyboard.press(key);
  }
  assert.fail(`Tab does not reach ${target}`);
}

/** Presses each button in turn. One that goes away must hand the focus on. */
async function use(user: Visitor, ...targets: (string | RegExp | Locator)[]): Promise<void> {
  for (const target of targets) {
    await reach(user, typeof target === "string" || target instanceof RegExp ? user.button(target) : target);
    await press(user, "Enter");
    await user.page.waitForFunction(() => document.activeElement !== document.body);
  }
}

async function type(user: Visitor, field: Locator, text: string): Promise<void> {
  await reach(user, field);
  await press(user, "ControlOrMeta+a");
  await user.page.keyboard.type(text);
}

const selection = (user: Visitor) => user.inspector.getByRole("heading", { level: 2 }).innerText();

test("paste, compare, and follow a change back to its line", async (user) => {
  await user.pasteAtFocus(CHAIN);
  await use(user, "Use After as Before");
  await press(user, "e", "ControlOrMeta+a");
  await user.pasteAtFocus(CHAIN.replace('"one"', '"two"'));
  await press(user, "Escape", "Tab", "g", "ArrowDown", "ArrowDown");
  assert.equal(await selection(user), "terraform_data.b");
  const announced = await user.page.locator(".canvas").getAttribute("aria-activedescendant");
  assert.equal(announced, await user.node("terraform_data.b").getAttribute("id"));

  await press(user, "d");
  await reach(user, user.page.getByLabel("Compare with"));
  await press(user, "ArrowDown");
  await user.page
    .locator(".pairing")
    .getByText(/^Why does .* wait for/)
    .waitFor();
  await use(user, user.inspector.getByRole("button", { name: "main.tf:2" }));
  assert.ok(await hasFocus(user.editor));
  assert.match(await user.page.evaluate(() => String(getSelection())), /"two"/);
});

test("Tab passes through the editor, and indents once the user types", async (user) => {
  await user.pasteAtFocus(CHAIN);
  const text = await user.editor.innerText();
  await reach(user, user.button("Apply order"));
  await reach(user, user.button("Examples"));
  assert.equal(await user.editor.innerText(), text);
  await press(user, "e", "ControlOrMeta+Home", "Tab");
  assert.match(await user.editor.innerText(), /^\s+resource/);
  await press(user, "Escape", "Shift+Tab");
  assert.ok(!(await hasFocus(user.editor)));
});

test("add, rename, close, restore and open files", async (user) => {
  await use(user, "New", "Add a file");
  await user.page.keyboard.type("more.tf\n");
  await user.pasteAtFocus(CHAIN);
  await press(user, "Escape");
  await reach(user, user.button("more.tf"));
  await press(user, "F2");
  await user.page.keyboard.type("chain.tf\n");
  await use(user, "Close this file");
  assert.deepEqual(await tabs(user), ["main.tf"]);
  await press(user, "ControlOrMeta+z");
  assert.deepEqual(await tabs(user), ["main.tf", "chain.tf"]);

  const chooser = user.page.waitForEvent("filechooser");
  await use(user, "Open", /^Files or a zip/);
  await (await chooser).setFiles(loose({ "disk.tf": resource("disk") }));
  await user.node("terraform_data.disk").waitFor();
});

test("set options and assumptions, evaluate, export and share", async (user) => {
  await user.pasteAtFocus(`variable "size" {}\n${resource("a", "count = var.size")}`);
  await use(user, /^Assumptions/);
  await type(user, user.page.getByLabel("Value of var.size"), "2\n");
  await use(user, "Console");
  await type(user, user.page.getByLabel("Expression"), "var.size * 21\n");
  await user.page.getByRole("list", { name: "Results" }).getByText("42").waitFor();

  await use(user, /^Plan options/, "Destroy");
  await press(user, "Escape");
  await use(user, "Remove -destroy");
  assert.match(await saved(user, () => use(user, "Export", /^Mermaid/)), /\.mmd$/);
  await press(user, "ControlOrMeta+s");
  await user.page.getByText("Copied to the clipboard.").waitFor();
  await press(user, "Escape");
  assert.ok(await hasFocus(user.button("Export")));
});

test("find, fold, pan, zoom and filter the graph", async (user) => {
  await use(user, "Examples", /^A refactoring/);
  await user.editor.getByText("A refactoring that destroys nothing").waitFor();
  await use(user, "Dependencies", "Fold module.api");
  const inside = user.page.locator('[data-node^="module.api.local_file"]');
  assert.equal(await inside.count(), 0);
  await press(user, "/");
  await user.page.keyboard.type("local_file.config\n");
  await user.inspector.getByRole("heading", { name: /module\.api/ }).waitFor();
  await press(user, "f");
  const box = async () => (await inside.first().boundingBox()) ?? assert.fail("not drawn");
  const start = await box();
  await press(user, "Shift+ArrowLeft");
  assert.ok((await box()).x > start.x);
  await press(user, "+");
  assert.ok((await box()).width > start.width);

  await use(user, "Changes", /^1 forget/);
  await press(user, "g");
  assert.ok(await hasFocus(user.page.getByRole("region", { name: "Changes", exact: true })));
  assert.equal(await user.page.locator("[data-change]").count(), 1);
});

test("play an apply, fail a step, step through the passes and replay a log", async (user) => {
  await user.pasteAtFocus(CHAIN);
  await use(user, "Next round", "Next round", "Next round");
  await user.page.getByText("Over in 2 rounds").waitFor();
  await press(user, "g", "ArrowDown");
  await use(user, "It fails");
  assert.equal(await user.node("terraform_data.b").getAttribute("data-mark"), "skipped");
  await use(user, "Close the player", "How it is built", "Previous pass", "Apply order");

  await user.pasteAtFocus(printed("terraform-apply.jsonl"));
  await reach(user, user.page.getByRole("slider", { name: "Time" }));
  await press(user, "Home");
  await user.page.getByRole("timer").getByText(/^0/).waitFor();
});

test("take a lesson to its end, and start one of your own", async (user) => {
  await use(user, "Lessons", user.page.getByRole("link", { name: /^References make edges/ }));
  await use(user, "terraform_data.network", "Next", "Next", "Give me a hint", "Show the solution");
  await user.page.getByText("Lesson complete").waitFor();
  await use(user, "Close the lesson", "Lessons", /^Make a lesson/);
  await type(user, user.page.getByLabel("Note", { exact: true }), "Look at the network.");
  await use(user, "Try it");
  await user.page.locator(".lesson-text").getByText("Look at the network.").waitFor();
});
