/** An author loses nothing, is told of mistakes, and shares the exercise. */

import assert from "node:assert/strict";
import { test, type Visitor } from "./harness.ts";
import {
  answer,
  answerRightly,
  answerWrongly,
  askCount,
  askForFix,
  band,
  field,
  isAtStep,
  quiz,
  says,
  textOf,
  write,
} from "./learner.ts";

const FILES = 'resource "terraform_data" "oven" {}\n';
const BREAD = 'resource "terraform_data" "bread" {}\n';

async function begin(user: Visitor): Promise<void> {
  await user.paste(FILES);
  await write(user);
  await field(user, "Title").fill("Baking");
}

test("closing a lesson that is being written has an Undo, and leaves it among the drafts", async (user) => {
  await begin(user);
  await field(user, "Note").fill("Heat it first.");
  await user.click("Close the lesson", "Undo");
  assert.equal(await field(user, "Note").inputValue(), "Heat it first.");
  await user.click("Close the lesson");
  await user.page.reload();
  await user.click("Examples", /^Lesson: Baking/);
  assert.equal(await field(user, "Note").inputValue(), "Heat it first.");
});

test("with no storage, a lesson that another replaces comes back by Undo", async (user) => {
  await user.page.evaluate('Object.defineProperty(window, "localStorage", { value: null })');
  await begin(user);
  await field(user, "Note").fill("Heat it first.");
  await user.click("Lessons");
  await user.page.getByRole("link", { name: /^Modules/ }).click();
  await quiz(user).waitFor();
  await user.click("Undo");
  assert.equal(await field(user, "Note").inputValue(), "Heat it first.");
  assert.equal(await textOf(user), FILES);
});

test("removed steps come back one by one, in their places, and later typing stays", async (user) => {
  await begin(user);
  for (const note of ["one", "two", "three"]) {
    if (note !== "one") await user.click("Add a step");
    await field(user, "Note").fill(note);
  }
  await user.button("Remove this step").dblclick();
  await isAtStep(user, 2);
  await user.click("Remove this step");
  await field(user, "Note").fill("first");
  await user.click("Undo", "Undo");
  for (const [index, note] of ["first", "two", "three"].entries()) {
    await user.click(`Step ${index + 1}`);
    assert.equal(await field(user, "Note").inputValue(), note);
  }
});

test("another kind of step, another question, a removed goal and Lights off each have an Undo", async (user) => {
  await begin(user);
  await askCount(user);
  await user.click("Fix", "Undo");
  assert.equal(await field(user, "Action").inputValue(), "create");
  await field(user, "Question").selectOption("How many rounds");
  await user.click("Undo");
  assert.equal(await field(user, "Action").inputValue(), "create");

  await askForFix(user, "terraform_data.bread");
  for (const control of ["Predict", "Note only", "Remove this goal"]) {
    await user.click(control, "Undo");
    assert.equal(await field(user, "Address").inputValue(), "terraform_data.bread", control);
  }
  await user.select("terraform_data.oven");
  await user.click("Light up the selected card", "Lights off", "Undo");
  assert.equal(await user.node("terraform_data.oven").getAttribute("data-mark"), "lit");
});

test("after a reload, Edit this lesson has the files as their author left them", async (user) => {
  await begin(user);
  await user.append("# newer\n");
  await user.page.reload();
  await write(user);
  assert.match(await textOf(user), /oven.*# newer/s);

  await user.click("Try it");
  await user.append("# trial\n");
  await user.page.reload();
  await write(user);
  assert.match(await textOf(user), /# newer\n$/);
  await user.click("Undo");
  assert.match(await textOf(user), /# trial/);
});

test("a lesson that its author has solved is shared as the exercise", async (user) => {
  await begin(user);
  await askCount(user);
  await user.click("Add a step");
  await askForFix(user, "terraform_data.bread");
  await user.click("Try it", "Skip");
  await user.append(BREAD);
  await says(user, "Fixed.");
  await user.click("Finish step 1");
  await answerWrongly(user, "2");
  await answer(user, "1");
  await says(user, "Lesson complete");
  await user.click("Step 2");
  const exercise = await user.shareLink();
  await user.page.getByLabel("Open the lesson at its start").uncheck();
  const solved = await user.page.getByLabel("Link", { exact: true }).inputValue();

  await user.reopen(exercise);
  await quiz(user).waitFor();
  await user.click("Skip");
  assert.doesNotMatch(await textOf(user), /bread/);
  assert.doesNotMatch(await band(user).innerText(), /Fixed\./);

  await user.reopen(solved);
  await says(user, "Fixed.");
  await user.click("Start again");
  await quiz(user).getByText("This link holds its sender's edits").waitFor();
});

test("a question after a fix is about the files that its author chose", async (user) => {
  await begin(user);
  await askForFix(user, "terraform_data.bread");
  await user.click("Add a step");
  await askCount(user);
  await user.click("Add a step");
  await askCount(user);
  await field(user, "Files of this step").selectOption("Files: with step 1 solved");
  await user.openOwnLink();

  await user.click("Step 3");
  await quiz(user).getByRole("button", { name: "Go to step 1" }).click();
  await user.append(BREAD);
  await says(user, "Fixed.");
  for (const [step, wrong, right] of [
    ["Step 3", "1", "2"],
    ["Step 2", "2", "1"],
  ] as const) {
    await user.click(step);
    await answerWrongly(user, wrong);
    await answerRightly(user, right);
  }
});

test("a mistyped goal is reported in the form and in Share, and reads as a mistake to learners", async (user) => {
  await begin(user);
  await user.click("Fix");
  await field(user, "Address").fill("terraform_data.ovn");
  await says(user, "These files have no terraform_data.ovn. Did you mean terraform_data.oven?");
  await user.click("Add a step", "Fix");
  await field(user, "Question").selectOption("How many have an action");
  await field(user, "Action").fill("destroy");
  await field(user, "Wanted result").fill("one");
  await says(user, "destroy is no action.");

  await user.click("Share");
  const dialog = user.page.getByRole("dialog");
  await dialog.getByText(/Step 1: .*Did you mean terraform_data\.oven\?/).waitFor();
  await dialog.getByText("Step 2: destroy is no action.").waitFor();
  await user.click("Close");
  await field(user, "Action").fill("delete");
  await says(user, "The wanted result must be a whole number");
  await user.click("Try it", "Step 2");
  await says(user, "The lesson has a mistake in this goal.");
  assert.doesNotMatch(await band(user).innerText(), /one instances/);
});
