/** axe-core looks at each main state of the page, in both themes. */

import assert from "node:assert/strict";
import axe from "axe-core";
import type { Page } from "playwright-core";
import { folder, pick } from "./disk.ts";
import { download, openFile } from "./exports.ts";
import { test, type Visitor } from "./harness.ts";
import { CHAIN, printed, resource } from "./samples.ts";

/** What axe rates as serious or critical. Only contrast depends on the theme. */
async function barriers(page: Page): Promise<string[]> {
  if (!(await page.evaluate("window.axe !== undefined"))) await page.evaluate(axe.source);
  const found: string[] = [];
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const options: axe.RunOptions = { resultTypes: ["violations"], preload: false };
    if (colorScheme === "dark") options.runOnly = ["color-contrast", "link-in-text-block"];
    const violations: axe.Result[] = await page.evaluate(
      `axe.run(${JSON.stringify(options)}).then((results) => results.violations)`,
    );
    for (const { id, nodes } of violations) {
      const serious = nodes.filter(({ impact }) => impact === "serious" || impact === "critical");
      found.push(...serious.map((node) => `${colorScheme}, ${id}: ${node.target} ${node.any[0]?.message}`));
    }
  }
  return found;
}

/** The states are entered in turn. */
function audit(name: string, states: Record<string, (user: Visitor) => Promise<unknown>>, width = 1440) {
  const body = async (user: Visitor) => {
    const found: string[] = [];
    for (const [state, enter] of Object.entries(states)) {
      await enter(user);
      await user.settle();
      found.push(...(await barriers(user.page)).map((barrier) => `${state}, ${barrier}`));
    }
    assert.deepEqual(found, []);
  };
  test(`axe finds nothing serious in ${name}`, { viewport: { width, height: 860 } }, body);
}

const click =
  (...names: (string | RegExp)[]) =>
  (user: Visitor) =>
    user.click(...names);

const open = (name: string | RegExp, content: string) => async (user: Visitor) => {
  await user.page.keyboard.press("Escape");
  await user.click(name);
  await user.page.locator(".menu-panel, dialog").getByText(content).first().waitFor();
};

test("the audit sees faint text and a nameless button", async (user) => {
  await user.page.evaluate(() => {
    document.querySelector<HTMLElement>(".promise")?.style.setProperty("opacity", "0.3");
    document.body.append(document.createElement("button"));
  });
  assert.match((await barriers(user.page)).join(), /dark, color-contrast.*light, button-name/);
});

audit("the views of a plan", {
  "first page": async () => {},
  selection: (user) => user.select("aws_security_group.web"),
  assumptions: click(/^Assumptions/, "Dependencies"),
  console: async (user) => {
    await user.click("Console", "Changes");
    await user.page.getByLabel("Expression").fill("aws_instance.web[0].id");
    await user.page.keyboard.press("Enter");
    await user.page.locator(".console pre").waitFor();
  },
  passes: click("Details", "How it is built"),
  "one pass": click("Check gate"),
  player: click("Apply order", "Next round", "Next round"),
  failure: async (user) => {
    await user.select("aws_security_group.web");
    await user.click("It fails", "Target it");
  },
  find: async (user) => {
    await user.page.getByLabel("Find").fill("web");
    await user.page.locator(".find .node-link").first().waitFor();
  },
});

audit("problems", {
  modules: (user) => user.openExample("A refactoring"),
  cycle: (user) => user.openExample("A cycle"),
  "stale plan": async (user) => {
    await user.paste(CHAIN);
    await user.append("resource {");
  },
  "stale list": click("Changes"),
  empty: click("New"),
});

audit("menus and dialogs", {
  examples: open("Examples", "A cycle"),
  lessons: open("Lessons", "References make edges"),
  open: open("Open", "A folder"),
  options: open(/^Plan options/, "Flavor"),
  export: open("Export", "Mermaid"),
  view: open("View", "Time flows"),
  keys: open("Keyboard shortcuts", "Find"),
  share: async (user) => {
    await user.page.keyboard.press("Escape");
    await user.paste(resource("a", 'input = { password = "hunter2-hunter2" }'));
    await open("Share", "1 likely secret")(user);
  },
  roots: async (user) => {
    await user.page.keyboard.press("Escape");
    await pick(user, "After", folder({ "one/main.tf": CHAIN, "two/main.tf": CHAIN }));
    await user.page.getByRole("dialog").waitFor();
  },
});

audit("a lesson", {
  question: (user) => user.openLesson("references"),
  answered: click("terraform_data.network"),
  exercise: click("Step 3", "Give me a hint"),
  editing: click("Lessons", /^Edit this lesson/),
});

audit("stacks and imported plans", {
  stack: async (user) => {
    await user.openExample("CloudFormation: one parameter");
    await user.click("Parameters");
  },
  plan: async (user) => {
    await user.paste(printed("terraform-plan.txt"));
    await user.click(/^Limits\s*\d/, "Changes");
  },
  replay: async (user) => {
    await user.click("New");
    await user.paste(printed("terraform-apply.jsonl"));
    await user.page.getByRole("list", { name: "Timeline" }).waitFor();
  },
});

audit(
  "a phone's panes",
  {
    graph: (user) => user.select("aws_security_group.web"),
    details: click("Details"),
    source: click("Source"),
    lesson: async (user) => {
      await user.openLesson("failures");
      await user.click("Step 2", "Next round");
    },
  },
  390,
);

audit("an embedded plan", {
  embed: async (user) => user.open((await user.shareLink()).replace("#", "?embed#")),
});

test("axe finds nothing serious in the HTML report", async (user) => {
  const report = await openFile(user, await download(user, "HTML report"));
  assert.deepEqual(await barriers(report), []);
  await report.setViewportSize({ width: 390, height: 780 });
  assert.deepEqual(await barriers(report), []);
});
