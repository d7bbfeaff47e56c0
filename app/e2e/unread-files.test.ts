/** A tab that the plan does not read says why. */

import assert from "node:assert/strict";
import { test, type Visitor } from "./harness.ts";
import { resource } from "./samples.ts";

async function addFile(user: Visitor, path: string, text: string): Promise<void> {
  await user.click("Add a file");
  await user.page.getByLabel("File name").fill(path);
  await user.page.keyboard.press("Enter");
  await user.append(text);
}

const note = (user: Visitor) => user.page.locator(".unread-note");

for (const [path, why] of [
  ["network", /ends in \.tf/],
  ["network.hcl", /ends in \.tf/],
  ["network.TF", /lower case/],
  [".network.tf", /starts with a dot/],
  ["net/network.tf", /no module block calls \.\/net/],
] as const) {
  test(`a resource in ${path} gets one warning, and is planned after the offered rename`, async (user) => {
    await user.paste(resource("a"));
    await addFile(user, path, resource("b"));
    assert.match(await note(user).innerText(), why);
    await user.button("1 warning").waitFor();
    await user.click("Rename to network.tf");
    await user.button("No problems").waitFor();
    assert.deepEqual(await user.actions(), { "terraform_data.a": "create", "terraform_data.b": "create" });
  });
}

test("a variable file is read after the offered rename, and a template needs none", async (user) => {
  const counted = resource("a", `count = var.n\n  input = file("\${path.module}/snippet")`);
  await user.paste(`variable "n" {\n  default = 1\n}\n${counted}`);
  await addFile(user, "snippet", resource("quoted"));
  await user.button("No problems").waitFor();
  assert.equal(await note(user).count(), 0);

  await addFile(user, "prod.tfvars", "n = 2\n");
  await user.click("Rename to prod.auto.tfvars");
  assert.equal(Object.keys(await user.actions()).length, 2);
});
