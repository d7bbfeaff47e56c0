/** Work in a lesson outlasts a second tab, other files and a zip. */

import assert from "node:assert/strict";
import { download, folder, loose, pick, zip } from "./disk.ts";
import { test, type Visitor } from "./harness.ts";
import { answerRightly, askCount, askForFix, band, isAtStep, quiz, says, textOf, write } from "./learner.ts";
import { planText, resource } from "./samples.ts";
import { pasteOutsideEditor } from "./source.ts";

async function typeInStep3(user: Visitor, text: string): Promise<void> {
  await user.page.bringToFront();
  await user.click("Step 3");
  await user.append(text);
  await user.click("Step 1");
}

async function countDrafts(user: Visitor): Promise<number> {
  await user.click("Examples");
  const count = await user.button(/^Lesson: /).count();
  await user.page.keyboard.press("Escape");
  return count;
}

test("two tabs whose lessons differ only in a step that is not on show make two drafts", async (user) => {
  await user.openLesson("references");
  await typeInStep3(user, "# first\n");
  const other = await user.openInNewTab();
  await typeInStep3(user, "# second\n");
  await other.page.bringToFront();
  await other.click("Step 2");
  await user.page.bringToFront();
  await user.page.reload();
  await user.click("Step 3");
  assert.match(await textOf(user), /# second/);
  assert.equal(await countDrafts(user), 2);
});

const ARRIVALS: Record<string, (user: Visitor) => Promise<void>> = {
  "a pasted plan": (user) => pasteOutsideEditor(user, planText("x")),
  "an opened folder": (user) => pick(user, "After", folder({ "main.tf": resource("other") })),
};

for (const [name, arrive] of Object.entries(ARRIVALS)) {
  const arriveAndUndo = async (user: Visitor): Promise<void> => {
    await arrive(user);
    await band(user).waitFor({ state: "detached" });
    await user.click("Undo");
  };

  test(`Undo of ${name} brings back the lesson, its progress and its address`, async (user) => {
    await user.openLesson("waves");
    await answerRightly(user, "3");
    await user.click("Next");
    await arriveAndUndo(user);
    await isAtStep(user, 2);
    assert.match(user.page.url(), /#lesson=waves$/);
    assert.doesNotMatch(await user.page.evaluate<string>("Object.keys(localStorage).join()"), /draft/);
    await user.page.reload();
    await isAtStep(user, 2);
    await user.click("Step 1");
    await says(user, "Right.");
  });

  test(`Undo of ${name} brings back the edits of a lesson's other steps`, async (user) => {
    await user.openLesson("references");
    await typeInStep3(user, "# mine\n");
    await arriveAndUndo(user);
    await user.click("Step 3");
    assert.match(await textOf(user), /# mine/);
    assert.equal(await countDrafts(user), 1);
  });
}

test("a zip of a lesson that is being tried keeps the exercise and the edits", async (user) => {
  await user.paste(resource("oven"));
  await write(user);
  await askCount(user);
  await user.click("Add a step");
  await askForFix(user, "terraform_data.bread");
  await user.click("Try it", "Skip");
  await user.append(resource("bread"));
  await says(user, "Fixed.");
  await user.button("Open").click();
  const saved = await download(user, "Download as a zip");
  await user.click("New");
  await pick(user, "After", [saved]);
  await says(user, "Fixed.");
  await user.click("Step 1");
  await answerRightly(user, "1");
  await user.click("Step 2");
  assert.match(await textOf(user), /bread/);
  assert.doesNotMatch(await user.sharedJson(), /bread\\"/);
});

/** Zips hold manifests of these two forms for ever. */
const MANIFEST = {
  roots: { after: "after", before: "before" },
  version: 1,
  lesson: {
    title: "Frozen",
    steps: [
      { predict: { ask: "count", about: ["create"] } },
      {
        goals: [{ ask: "count", about: ["create"], is: "3" }],
        solution: [{ file: "main.tf", find: "", replace: "# Nothing" }],
        solution_fails: true,
      },
    ],
  },
  position: { step: 0, edited: true },
};
const filesJson = (text: string): string =>
  JSON.stringify({ version: 1, after: [{ path: "main.tf", text }] });
const TRIAL = {
  original: filesJson(resource("a")),
  trial: { writing: false, edits: [[1, filesJson(resource("kept")), false]] },
};

async function openZip(user: Visitor, manifest: object): Promise<void> {
  const files = {
    "after/main.tf": resource("a") + resource("b"),
    "planscope.json": JSON.stringify(manifest),
  };
  await pick(user, "After", loose({ "planscope.zip": await zip(files) }));
  await quiz(user).waitFor();
}

test("the frozen zips of a lesson open, with its own files and without", async (user) => {
  await openZip(user, MANIFEST);
  assert.match(await textOf(user), /"b"/);
  await user.click("New");
  await openZip(user, { ...MANIFEST, ...TRIAL });
  assert.match(await textOf(user), /"b"/);
  await answerRightly(user, "1");
  await user.click("Step 2");
  assert.match(await textOf(user), /kept/);
  assert.equal(await user.button("Show the solution").isVisible(), false);
});
