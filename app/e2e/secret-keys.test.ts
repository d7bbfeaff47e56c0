/** A secret does not get out by way of an address: on screen, in an export, in a link's view or in its lesson. */

import assert from "node:assert/strict";
import { exported } from "./exports.ts";
import { test, type Visitor } from "./harness.ts";
import { showSolution } from "./learner.ts";
import { contents } from "./links.ts";

const TOKENS = `variable "tokens" { default = ["MadeUp24xQ"] }
resource "terraform_data" "a" {
  for_each = toset(var.tokens)
  input    = each.key
}
resource "terraform_data" "b" { input = terraform_data.a["MadeUp24xQ"].id }
`;
const INSTANCE = 'terraform_data.a["MadeUp24xQ"]';

/** Opens the link that Share gives, which must hold none of `secrets`. */
async function followLink(user: Visitor, secrets: RegExp): Promise<void> {
  const link = await user.shareLink();
  assert.doesNotMatch(contents(link), secrets);
  await user.reopen(link);
}

test("a key that is a secret shows only in the editor", async (user) => {
  await user.paste(TOKENS);
  await user.select(INSTANCE);
  assert.match(await user.node(INSTANCE).innerText(), /a\["\(likely secret 1\)"\]/);
  for (const tab of ["Apply order", "Dependencies", "Changes"]) {
    await user.click(tab);
    const all = await user.page.locator("body").innerText();
    const count = (text: string) => text.split("MadeUp").length;
    assert.equal(count(all), count(await user.editor.innerText()), tab);
    assert.match(all, /likely secret 1/);
  }
  await user.click("Apply order");
  for (const format of ["SVG", "Mermaid", "DOT", "Markdown", "HTML"]) {
    const text = await exported(user, format);
    assert.doesNotMatch(text, /MadeUp/, format);
    assert.match(text, /likely secret 1/, format);
  }
});

test("the nodes to compare with are listed without their secret keys", async (user) => {
  await user.paste(TOKENS);
  await user.select("terraform_data.b");
  const options = await user.page.locator("option", { hasText: "terraform_data.a" }).allTextContents();
  assert.deepEqual(options, ['terraform_data.a["(likely secret 1)"]']);
});

test("a link keeps the selection and the target, under the key's stand-in", async (user) => {
  await user.paste(TOKENS);
  await user.select(INSTANCE);
  await user.click("Target it");
  await followLink(user, /MadeUp/);
  const renamed = 'terraform_data.a["RedactedSecret01"]';
  assert.deepEqual(await user.actions(), { [renamed]: "create" });
  assert.equal(await user.node(renamed).getAttribute("aria-pressed"), "true");
});

test("a link's view names no key from a file that git ignores", async (user) => {
  const main = 'variable "names" {}\nresource "terraform_data" "a" { for_each = toset(var.names) }\n';
  const files = { "main.tf": main, "terraform.tfvars": 'names = ["first-one"]' };
  await user.openLink(files, { settings: { private: { files: ["terraform.tfvars"] } } });
  await user.select('terraform_data.a["first-one"]');
  assert.doesNotMatch(await user.sharedJson(), /first-one/);
});

test("a lesson's notes and solutions get the stand-ins of its files, and the solution still fits", async (user) => {
  const line = '  default   = "postgres"\n}\n';
  const text = `${TOKENS}variable "pin" {\n  sensitive = true\n${line}`;
  const added = 'resource "terraform_data" "c" { input = { password = "Sesame-123" } }\n';
  const step = {
    text: `Add a resource beside \`${INSTANCE}\`.`,
    hint: "Call it c.",
    goals: [{ ask: "action", about: ["terraform_data.c"], is: "create" }],
    solution: [{ file: "main.tf", find: line, replace: line + added }],
  };
  await user.openLink({ "main.tf": text }, { lesson: { title: "Mine", steps: [step] } });
  await followLink(user, /MadeUp|postgres|Sesame/);
  await showSolution(user);
});
