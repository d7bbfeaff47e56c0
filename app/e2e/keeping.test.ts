import assert from "node:assert/strict";
import { test } from "./harness.ts";
import { fragment } from "./links.ts";
import { CHAIN, resource } from "./samples.ts";

const OTHER = { version: 1, after: [{ path: "main.tf", text: resource("linked") }] };

test("a link restores the files, the options and the view", async (user) => {
  await user.compare(CHAIN, CHAIN.replace('"one"', '"zwei 🚀"') + resource("new"));
  await user.click("2 update");
  await user.select("terraform_data.b");
  const link = await user.shareLink();
  await user.page.getByText("No likely secrets were found").waitFor();

  const reader = await user.openInNewTab(link);
  assert.deepEqual(await reader.actions(), { "terraform_data.a": "update", "terraform_data.b": "update" });
  assert.equal(await reader.node("terraform_data.b").getAttribute("aria-pressed"), "true");
  assert.match(await reader.editor.innerText(), /zwei 🚀/);
  assert.equal(await reader.page.locator(".notice").count(), 0);
});

test("a damaged link, a newer one and a changed result each say so", async (user) => {
  const seen = { engine: "0.0.1", digest: "0" };
  for (const [hash, message] of [
    [fragment(JSON.stringify(OTHER)).slice(0, -9), "This link is damaged"],
    ["#v2.abc", "made by a newer planscope"],
    [fragment(JSON.stringify({ ...OTHER, seen })), "differs from the one the sender saw"],
  ] as const) {
    await user.open(user.url + hash);
    await user.page.getByText(message).waitFor();
  }
});

test("what was typed survives a reload, an example and a link", async (user) => {
  await user.paste(resource("mine"));
  await user.reload();
  assert.deepEqual(await user.actions(), { "terraform_data.mine": "create" });

  await user.openExample("A refactoring");
  await user.append("# edited\n");
  await user.openLink({ "main.tf": resource("linked") });
  await user.node("terraform_data.linked").waitFor();
  await user.append("# edited\n");
  await user.openExample("terraform_data.mine");
  assert.deepEqual(await user.actions(), { "terraform_data.mine": "create" });
});

test("a worker that hangs is stopped, and the next edit gets a new one", async (user) => {
  await user.page.clock.install();
  await user.paste(resource("a"));
  const hang = user.page.workers()[0]?.evaluate("new Promise((heard) => { self.onmessage = () => heard() })");
  await user.page.keyboard.insertText(resource("b"));
  await hang;
  await user.page.clock.fastForward(60_000);
  await user.page.getByText("did not answer in time").waitFor();
  await user.append(resource("c"));
  assert.equal(Object.keys(await user.actions()).length, 3);
});

test("a long run can be cancelled and tried again", async (user) => {
  await user.paste(resource("a"));
  await user.page.workers()[0]?.evaluate("self.onmessage = () => {}; null");
  await user.page.keyboard.insertText(resource("b"));
  await user.click("Cancel");
  assert.equal(await user.settle(), "stale");
  await user.click("Try again");
  assert.equal(Object.keys(await user.actions()).length, 2);
});
