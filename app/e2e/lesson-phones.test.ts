import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { test, type Visitor } from "./harness.ts";
import { answer, band, field, quiz, says, write } from "./learner.ts";

/** Waits until its top and its bottom are on screen and uncovered, with no scrolling by the user. */
async function isInSight(target: Locator): Promise<void> {
  await target.page().waitForFunction(
    (element) => {
      const box = element?.getBoundingClientRect();
      const heights = box ? [box.top + 3, box.bottom - 3] : [-1];
      const middle = box ? box.x + box.width / 2 : -1;
      return heights.every((y) => element?.contains(document.elementFromPoint(middle, y)));
    },
    await target.elementHandle(),
  );
}

async function controlsAreInSight(user: Visitor, ...names: string[]): Promise<void> {
  for (const name of ["Step 1", "Step 4", "Close the lesson", ...names]) await isInSight(user.button(name));
}

for (const [width, height] of [
  [390, 720],
  [360, 640],
  [844, 390],
] as const) {
  const options = { viewport: { width, height } };

  test(
    `at ${width}×${height}, the steps, hints, verdicts and graph are all in sight`,
    options,
    async (user) => {
      const paragraph = (text: string): Locator =>
        band(user).getByRole("paragraph").filter({ hasText: text });
      await user.openLesson("replacement");
      await controlsAreInSight(
        user,
        "Skip",
        "Start again",
        "It is left as it is",
        "It is read during the apply",
      );
      await answer(user, "update");
      await isInSight(quiz(user).getByText("Not quite."));
      await answer(user, "replace");
      await isInSight(paragraph("Right."));
      await controlsAreInSight(user, "Next");

      await user.openLesson("create-before-destroy");
      await says(user, "The key changes");
      await user.click("Skip");
      await isInSight(user.button("Give me a hint"));
      await user.click("Give me a hint");
      await isInSight(paragraph("Inside the certificate's block"));
      await user.click("Show the solution");
      await isInSight(paragraph("Fixed."));
      await user.click("Dismiss");
      for (const step of ["Step 3", "Step 4"]) {
        await user.click(step);
        await controlsAreInSight(user, "Start again");
        const stage = await user.page.locator("[data-graph]").boundingBox();
        assert.ok(stage && stage.height >= 150, `${step} leaves the graph ${stage?.height} px`);
      }
    },
  );

  test(`at ${width}×${height}, the form of a lesson covers none of its buttons`, options, async (user) => {
    await user.openLesson("replacement");
    await write(user);
    await isInSight(field(user, "Note"));
    await user.click("Step 4");
    await field(user, "Explanation, once solved").fill("Smaller.");
    await controlsAreInSight(user, "Try it", "Add a step", "Remove this step");
  });
}
