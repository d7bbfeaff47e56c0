/** A step is graded on the files that it speaks of, whatever the learner did before. */

import assert from "node:assert/strict";
import { test, type Visitor } from "./harness.ts";
import {
  answer,
  answerRightly,
  answersOf,
  answerWrongly,
  band,
  isAtStep,
  LESSONS,
  quiz,
  readLesson,
  retype,
  type Step,
  says,
  showSolution,
  textOf,
} from "./learner.ts";

/** The same for the same seed. */
function shuffled(count: number, seed: number): number[] {
  let state = seed;
  const random = (): number => {
    state = (state * 48_271) % 2_147_483_647;
    return state;
  };
  const keyed = Array.from({ length: count + 2 }, (_, index) => ({ index, key: random() }));
  return keyed
    .slice(2)
    .sort((a, b) => a.key - b.key)
    .map(({ index }) => index - 2);
}

async function wrongAnswer(user: Visitor, right: string): Promise<string> {
  if (/^\d+$/.test(right)) return String(Number(right) - 1);
  const other = quiz(user).locator(`[data-answer]:not([data-answer=${JSON.stringify(right)}])`);
  return (await other.first().getAttribute("data-answer")) ?? "";
}

for (const [number, { folder, title }] of LESSONS.entries()) {
  test(`"${title}" refuses wrong answers and accepts right ones, backwards and shuffled`, async (user) => {
    const steps: Step[] = JSON.parse(readLesson(`${folder}/steps.json`));
    const answers = answersOf(folder);
    const right = steps.map((step) => (step.predict ? answers.shift() : undefined));
    await user.openLesson(folder);
    for (const order of [[...steps.keys()].reverse(), shuffled(steps.length, 7919 * (number + 1))]) {
      for (const index of order) {
        await user.click(`Step ${index + 1}`);
        assert.doesNotMatch(await band(user).innerText(), /Right\.|Fixed\./, `${index} of ${order}`);
        const word = right[index];
        if (word) {
          await answerWrongly(user, await wrongAnswer(user, word));
          await answerRightly(user, word);
        } else if (steps[index]?.solution) {
          await band(user).getByRole("img", { name: "Not yet true:" }).first().waitFor();
          await showSolution(user);
        }
      }
      await user.click(`Step ${steps.length}`);
      await says(user, "Lesson complete");
      await user.click("Start again");
    }
  });
}

const REFERENCES = readLesson("references/after/main.tf");

test("a skipped question is graded on its own files, and the learner's fix is kept", async (user) => {
  await user.openLesson("replacement");
  await user.click("Step 4");
  await retype(user, `${readLesson("replacement/after/main.tf").replace("ubuntu-24", "ubuntu-22")}# mine\n`);
  await says(user, "Fixed.");
  await user.click("Finish step 1");
  assert.doesNotMatch(await textOf(user), /# mine/);
  await user.page.reload();
  await answerWrongly(user, "update");
  await answerRightly(user, "replace");
  await user.click("Step 4");
  assert.match(await textOf(user), /# mine/);
  await says(user, "Fixed.");
});

test("edits made under a question do not change its answer, and can be put back", async (user) => {
  await user.openLesson("replacement");
  await retype(user, readLesson("replacement/before/main.tf"));
  await says(user, "This step speaks of the files without your edits.");
  await answerWrongly(user, "none");
  await answerRightly(user, "replace");
  await user.click("Put the step's files back");
  assert.match(await textOf(user), /ubuntu-24/);
  await user.click("Undo");
  assert.doesNotMatch(await textOf(user), /ubuntu-24/);
});

test("unfinished edits stay with their step, and the editor's undo does not cross steps", async (user) => {
  await user.openLesson("references");
  await user.click("Step 3");
  await user.append("resource {");
  await user.click("Step 2");
  await user.page.getByText("Your edits stay with step 3.").waitFor();
  await user.editor.press("ControlOrMeta+z");
  assert.equal(await user.settle(), "ready");
  assert.doesNotMatch(await textOf(user), /resource \{/);
  await user.click("Step 3");
  assert.match(await textOf(user), /resource \{$/);
});

test("a link from the middle of a lesson has its edits, and its question its own files", async (user) => {
  await user.openLesson("replacement");
  await user.click("Step 4");
  await showSolution(user);
  await user.append("# mine\n");
  await user.openOwnLink();
  await says(user, "Fixed.");
  await user.click("Step 1");
  await answerRightly(user, "replace");
  await user.click("Step 4");
  assert.match(await textOf(user), /# mine/);
});

test("depends_on does not pass for the reference that a step asks for", async (user) => {
  await user.openLesson("references");
  await user.click("Step 3");
  await retype(user, REFERENCES.replace('"www"', '"www"\n  depends_on = [terraform_data.server]'));
  const goal = (text: string, name: string): Promise<void> =>
    band(user)
      .getByRole("listitem")
      .filter({ hasText: text })
      .getByRole("img", { name, exact: true })
      .waitFor();
  await goal("waits for", "True:");
  await goal("is known only during the apply", "Not yet true:");
  assert.doesNotMatch(await band(user).innerText(), /Fixed\.|state an order/);
});

test("a fix that is undone, or broken, is no longer called fixed", async (user) => {
  const unfixed = (): Promise<void> => band(user).getByText("Fixed.").waitFor({ state: "detached" });
  await user.openLesson("references");
  await user.click("Step 3");
  await showSolution(user);
  await user.click("Undo");
  await unfixed();
  await showSolution(user);
  await user.append("resource {");
  await unfixed();
});

test("the steps after a skipped fix show what they describe, over a reload too", async (user) => {
  await user.openLesson("create-before-destroy");
  await user.click("Skip", "Skip");
  await user.page.reload();
  await says(user, "These files hold the lesson's solution of step 2.");
  await user.settle();
  await user.assertOrder(
    "terraform_data.key",
    "terraform_data.website",
    "terraform_data.key (destroy deposed 00000000)",
  );
  await user.click("Step 2");
  assert.doesNotMatch(await textOf(user), /create_before_destroy/);
});

test("a step that is about an error shows it again after the fix", async (user) => {
  await user.openLesson("cycles");
  await user.click("Step 3");
  assert.equal(await user.page.locator('.edge[data-kind="cycle"]').count(), 0);
  await user.click("Step 1");
  assert.equal(await user.page.locator('.edge[data-kind="cycle"]').count(), 2);
});

test("solving a skipped step last completes the lesson", async (user) => {
  await user.openLesson("create-before-destroy");
  await user.click("Skip");
  await showSolution(user);
  await user.click("Step 4", "Finish step 1");
  await answer(user, "before");
  await says(user, "Lesson complete");
  await band(user).getByRole("link", { name: "Next lesson" }).waitFor();
});

test("Back after Next lesson returns to the lesson as it was left, and Forward leads on", async (user) => {
  await user.openLesson("references");
  await answer(user, "terraform_data.network");
  await user.click("Step 3");
  await showSolution(user);
  await user.page.getByRole("link", { name: "Next lesson" }).click();
  await says(user, "Hidden dependencies");
  await user.append("# second\n");
  await user.page.goBack();
  await says(user, "References make edges");
  await says(user, "Lesson complete");
  await user.page.goForward();
  await user.editor.getByText("# second").waitFor();
  await user.page.goBack();
  await user.page.goBack();
  await band(user).waitFor({ state: "detached" });
});

test("a double click on Next before the last step keeps the progress", async (user) => {
  await user.openLesson("references");
  await answer(user, "terraform_data.network");
  await user.click("Next");
  const place = await user.button("Start again").boundingBox();
  await user.button("Next").dblclick({ delay: 50 });
  await user.settle();
  await isAtStep(user, 3);
  assert.deepEqual(await user.button("Start again").boundingBox(), place);
  await user.click("Step 1");
  await says(user, "Right.");
});

test("Start again and Close have an Undo, which keeps what was typed since", async (user) => {
  await user.openLesson("references");
  await answer(user, "terraform_data.network");
  await user.click("Step 3");
  await showSolution(user);
  await user.click("Start again");
  await quiz(user).waitFor();
  await user.append("# since\n");
  await user.click("Undo");
  await says(user, "Lesson complete");
  await user.click("Undo");
  assert.match(await textOf(user), /# since/);
  await user.click("Close the lesson");
  await user.append("# closed\n");
  await user.click("Undo");
  await quiz(user).waitFor();
  assert.match(await textOf(user), /# since\n# closed/);
});

test("text that breaks while the apply plays stops the player", async (user) => {
  await user.openLesson("waves");
  await user.click("Step 2");
  // The player's timer never fires, so only the edit can stop it.
  await user.page.evaluate("window.setInterval = () => 0");
  for (const fault of ["resource {", 'output "a" { value = var.none }']) {
    await user.click("Play");
    await user.button("Pause").waitFor();
    await user.append(fault);
    await user.button("Play").waitFor();
    await user.click("Put the step's files back");
  }
});
