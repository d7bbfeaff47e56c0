/** A lesson's link holds the files that its author means, and only solutions that work. */

import assert from "node:assert/strict";
import { test, type Visitor } from "./harness.ts";
import {
  answerRightly,
  askForFix,
  band,
  field,
  readLesson,
  retype,
  says,
  showSolution,
  textOf,
  write,
} from "./learner.ts";
import { resource } from "./samples.ts";
import { tabs } from "./source.ts";

const FAILS = "solution no longer reaches its goals";

async function assertNoSolution(user: Visitor): Promise<void> {
  await user.click("Step 4", "Give me a hint");
  await says(user, "The editor marks the line");
  assert.equal(await user.button("Show the solution").isVisible(), false);
}

async function editFix(user: Visitor): Promise<void> {
  await user.openLesson("replacement");
  await write(user);
  await user.click("Step 4");
}

test("a shipped lesson with only a file changed is graded on the teacher's files", async (user) => {
  await user.openLesson("replacement");
  await write(user);
  await retype(user, readLesson("replacement/after/main.tf").replace("ubuntu-24", "ubuntu-22"));
  await user.openOwnLink();
  await answerRightly(user, "update");
  await user.click("Step 2");
  assert.doesNotMatch(await textOf(user), /ubuntu-24/);
  await user.click("Step 4");
  await says(user, "Fixed.");
});

test("a link keeps the unread files that a step mentions, and Share warns of the others", async (user) => {
  await user.openLink({
    "main.tf": resource("a"),
    "modules/net/main.tf": resource("vpc"),
    "modules/net/more.tf": resource("subnet"),
    "modules/db/main.tf": resource("db"),
    "modules/dns/main.tf": resource("zone"),
    "motd.txt": "Hello",
    "spare/main.tf": resource("spare"),
  });
  await write(user);
  await field(user, "Note").fill("In main.tf, call the module in modules/net/main.tf. No spare is needed.");
  await askForFix(user, "module.dns.terraform_data.zone");
  await field(user, "Hint").fill("See `db`, and motd.txt.");
  await user.click("Share");
  const warning = user.page.getByText("Learners will not get spare/main.tf, which the plan does not read.");
  assert.match(await warning.innerText(), /between backticks/);
  await user.page.getByLabel("Include everything").check();
  await warning.waitFor({ state: "detached" });
  await user.click("Close");

  await user.openOwnLink();
  const names = (await tabs(user)).join(" ");
  for (const path of ["net/main.tf", "net/more.tf", "db/main.tf", "motd.txt"])
    assert.ok(names.includes(path), path);
  assert.doesNotMatch(names, /spare/);
  await user.append('module "dns" { source = "./modules/dns" }\n');
  await says(user, "Fixed.");
});

test("a Fix that is made anew has no solution, and Undo brings the old one back", async (user) => {
  await editFix(user);
  await user.click("Note only", "Undo", "Try it", "Step 4");
  await showSolution(user);

  await write(user);
  await user.click("Note only");
  await askForFix(user, "terraform_data.server", "none");
  await user.openOwnLink();
  await assertNoSolution(user);
});

test("a solution is offered only for as long as it reaches the goals", async (user) => {
  await editFix(user);
  await field(user, "Wanted result").first().selectOption("none");
  await says(user, FAILS);
  assert.match(await user.sharedJson(), /"solution_fails":true/);
  await user.page.keyboard.press("Escape");
  await user.openOwnLink();
  await assertNoSolution(user);

  await write(user);
  await says(user, FAILS);
  await field(user, "Wanted result").first().selectOption("update");
  await band(user).getByText(FAILS).waitFor({ state: "detached" });
  await user.click("Try it", "Step 4");
  await showSolution(user);
});
