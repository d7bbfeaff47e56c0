import assert from "node:assert/strict";
import { test } from "./harness.ts";
import {
  answer,
  answerRightly,
  answersOf,
  askForFix,
  band,
  LESSONS,
  quiz,
  readLesson,
  retype,
  type Step,
  says,
  showSolution,
} from "./learner.ts";
import { CHAIN } from "./samples.ts";

for (const { folder, title } of LESSONS) {
  test(`the lesson "${title}" can be completed`, async (user) => {
    await user.openLesson(folder);
    const steps: Step[] = JSON.parse(readLesson(`${folder}/steps.json`));
    const answers = answersOf(folder);
    const files = new Map<string, string>();
    for (const [index, step] of steps.entries()) {
      assert.doesNotMatch(await band(user).innerText(), /Right\.|Fixed\./);
      if (step.predict) {
        await answerRightly(user, answers.shift() ?? "");
      }
      for (const { file, find, replace } of step.solution ?? []) {
        const text = files.get(file) ?? readLesson(`${folder}/after/${file}`);
        files.set(file, find ? text.replace(find, () => replace) : text + replace);
        await retype(user, files.get(file) ?? "");
      }
      if (step.solution) await says(user, "Fixed.");
      if (index + 1 < steps.length) await user.click("Next");
    }
    await says(user, "Lesson complete");
  });
}

test("a wrong answer gets a hint, and the plan stays hidden until the right one", async (user) => {
  await user.button("Lessons").click();
  await user.page.getByRole("link", { name: "References make edges" }).click();
  await answer(user, "terraform_data.server");
  await quiz(user).getByText("Not quite. Look for the block").waitFor();
  assert.equal(await user.node("terraform_data.server").isVisible(), false);
  await answer(user, "terraform_data.network");
  await user.node("terraform_data.server").waitFor();
  await user.click("Next");
  assert.equal(await user.node("terraform_data.subnet").getAttribute("data-mark"), "lit");
  assert.equal(await user.node("terraform_data.dns_record").getAttribute("data-mark"), "dim");
});

test("a skipped question keeps a lesson from being complete, and a solution can be shown", async (user) => {
  await user.openLesson("references");
  await user.click("Step 3");
  await user.append("resource {");
  await showSolution(user);
  await user.click("Finish step 1");
  await answerRightly(user, "terraform_data.network");
  await user.click("Step 3");
  await user.page.getByRole("link", { name: "Next lesson" }).click();
  await says(user, "Hidden dependencies");
  await user.button("Lessons").click();
  await user.page.getByRole("link", { name: /References make edges.*Completed/ }).waitFor();
});

test("on a phone, a lesson and the player take turns, and leave the graph its room", {
  viewport: { width: 390, height: 700 },
}, async (user) => {
  const graphHeight = async () => (await user.page.locator(".stage").boundingBox())?.height ?? 0;
  const [text, details] = [band(user).getByText("The DNS record is skipped"), user.page.locator(".counts")];
  await user.openLesson("failures");
  await user.click("Step 2");
  assert.ok((await graphHeight()) > 300 && (await text.isVisible()));
  await user.click("Next round");
  assert.ok((await graphHeight()) > 300 && (await details.isVisible()) && !(await text.isVisible()));
  await user.click("The lesson's text");
  assert.ok((await text.isVisible()) && !(await details.isVisible()));
});

test("a reload keeps the step, what is solved and the edits, and the solution still fits", async (user) => {
  await user.openLesson("references");
  await answerRightly(user, "terraform_data.network");
  await user.click("Next");
  await user.page.reload();
  await says(user, "Each reference becomes an arrow");
  await user.click("Next");
  await user.append("# mine\n");
  await user.page.reload();
  await user.editor.getByText("# mine").waitFor();
  await user.click("Give me a hint", "Show the solution");
  await says(user, "Lesson complete");
});

test("a link to a lesson that does not exist says so", async (user) => {
  await user.reopen(`${user.url}#lesson=nothing`);
  await user.page.getByText("There is no lesson at this link.").waitFor();
});

test("a teacher's notes and questions travel in a link, stay text, and are graded", async (user) => {
  const note = '<img src="x" onerror="alert(1)"> Look at `b`.';
  const fill = (label: string, text: string) => band(user).getByLabel(label, { exact: true }).fill(text);
  await user.paste(CHAIN);
  await user.button("Lessons").click();
  await user.click(/^Make a lesson/);
  await fill("Title", "Week 1");
  await fill("Note", note);
  await user.click("Predict");
  await fill("Choice 1", "terraform_data.b");
  await fill("Choice 2", "terraform_data.typo");
  await says(user, "Nothing named terraform_data.typo runs");
  await fill("Choice 2", "terraform_data.a");
  await user.click("Add a step");
  assert.equal(await band(user).getByLabel("Note", { exact: true }).inputValue(), "");
  await user.select("terraform_data.other");
  await user.click("Light up the selected card");
  await askForFix(user, "terraform_data.extra");

  await user.openOwnLink();
  assert.match(await band(user).innerText(), /Week 1.*<img src="x" onerror="alert\(1\)"> Look at b\./s);
  await answerRightly(user, "terraform_data.a");
  await user.click("Next");
  assert.equal(await user.node("terraform_data.other").getAttribute("data-mark"), "lit");
  await user.append('\nresource "terraform_data" "extra" {}\n');
  await says(user, "Lesson complete");
  await user.page.reload();
  await says(user, "Week 1");
});
