import assert from "node:assert/strict";
import { folder, loose, pick } from "./disk.ts";
import { test } from "./harness.ts";
import { planText, resource } from "./samples.ts";
import { pasteOutsideEditor, told } from "./source.ts";
import { Visitor } from "./visitor.ts";

const names = async (user: Visitor) =>
  Object.keys(await user.actions())
    .map((name) => name.split(".")[1])
    .sort();

test("a tab and its duplicate each keep their own edits", async (user) => {
  await user.paste(resource("a"));
  const opened = user.page.context().waitForEvent("page");
  // Like Duplicate, this gives the new tab a copy of the session storage.
  await user.page.evaluate("void window.open(location.href)");
  const twin = new Visitor(await opened, user.url);
  await twin.node("terraform_data.a").waitFor();
  await twin.append(resource("twin"));
  await user.page.bringToFront();
  await user.append(resource("first"));
  await user.reload();
  assert.deepEqual(await names(user), ["a", "first"]);
  await twin.page.bringToFront();
  await twin.reload();
  assert.deepEqual(await names(twin), ["a", "twin"]);
  await twin.button("Examples").click();
  assert.equal(await twin.page.locator(".draft").count(), 2);
});

test("what was pasted over is in the draft's history", async (user) => {
  await user.paste(resource("a") + resource("b") + resource("c") + resource("d") + resource("e"));
  await user.paste(resource("z"));
  await user.reload();
  await user.button("Examples").click();
  await user.page.getByText("1 earlier version").click();
  await user.page.locator(".history .menu-item").click();
  await user.node("terraform_data.e").waitFor();
});

test("a large draft is saved before a reload, and before another workspace opens", async (user) => {
  await user.paste(`# ${"x".repeat(200_000)}\n${resource("a")}`);
  await user.page.clock.install();
  await user.page.clock.pauseAt(Date.now() + 60_000);
  await user.page.keyboard.press("ControlOrMeta+End");
  await user.page.keyboard.insertText(resource("b"));
  await user.page.reload();
  await user.page.clock.resume();
  await user.node("terraform_data.b").waitFor();
  await user.append(resource("c"));
  await user.click("New");
  await user.button("Examples").click();
  await user.page.locator(".draft .menu-item").click();
  await user.node("terraform_data.c").waitFor();
  assert.deepEqual(await names(user), ["a", "b", "c"]);
});

test("a link opens though a draft is saved just as the address changes", async (user) => {
  await user.paste(resource("linked"));
  const link = await user.shareLink();
  await user.page.keyboard.press("Escape");
  await user.page.clock.install();
  await user.paste(`# ${"x".repeat(200_000)}\n${resource("a")}`);
  await user.page.clock.pauseAt(Date.now() + 60_000);
  await user.page.keyboard.insertText("\n");
  await user.page.evaluate((link) => {
    location.assign(link);
    dispatchEvent(new Event("visibilitychange"));
  }, link);
  await user.page.clock.resume();
  await user.node("terraform_data.linked").waitFor();
});

test("a full storage is reported until there is room", async (user) => {
  await user.fillStorage();
  await user.paste(resource("a"));
  await user.page.getByText("storage is full").waitFor();
  await user.click("Dismiss", "New", "Undo");
  await user.page.getByText("Your edits are not being saved").waitFor();
  await user.page.evaluate(() => localStorage.clear());
  await user.append(resource("b"));
  assert.equal(await user.page.getByText("Your edits are not being saved").count(), 0);
  await user.reload();
  assert.deepEqual(await names(user), ["a", "b"]);
});

test("a blocked storage is reported, and the page works without it", async (user) => {
  await user.page.addInitScript(`for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, { get() { throw new DOMException("Denied", "SecurityError") } })`);
  await user.reload();
  await user.paste(resource("a"));
  await user.page.getByText("storage is blocked").waitFor();
  assert.deepEqual(await names(user), ["a"]);
});

for (const [what, replace] of [
  ["folders", (user: Visitor, text: string) => pick(user, "After", folder({ "main.tf": text }))],
  ["files", (user: Visitor, text: string) => pick(user, "After", loose({ "main.tf": text }))],
  ["pastes", (user: Visitor, text: string) => user.paste(text)],
] as const) {
  test(`a typed configuration is still a draft after ten ${what} in its place`, async (user) => {
    await user.click("New");
    await user.append(resource("typed"));
    for (let index = 0; index < 10; index++) {
      await replace(user, resource(`other_${index}`, `input = "${String(index).repeat(120)}"`));
      await user.node(`terraform_data.other_${index}`).waitFor();
    }
    await user.reload();
    await user.click("Examples", /^terraform_data\.typed/);
    assert.deepEqual(await names(user), ["typed"]);
  });
}

test("a folder starts a draft of its own, after a large one that was waiting is saved", async (user) => {
  await user.paste(`# ${"x".repeat(200_000)}\n${resource("a")}`);
  await user.append(resource("b"));
  await pick(user, "After", folder({ "main.tf": resource("opened") }));
  await user.node("terraform_data.opened").waitFor();
  await user.click("Examples");
  assert.equal(await user.button(/^Delete the draft/).count(), 2);
  await user.click(/^terraform_data\.a/);
  assert.deepEqual(await names(user), ["a", "b"]);
});

test("Undo after opening a folder or a plan returns to the draft that was there", async (user) => {
  await user.paste(resource("mine"));
  await pick(user, "After", folder({ "main.tf": resource("opened") }));
  await told(user, "Opened project");
  await user.click("Undo");
  await pasteOutsideEditor(user, planText("planned"));
  await told(user, "a workspace of its own");
  await user.click("Undo");
  await user.append(resource("more"));
  await user.reload();
  assert.deepEqual(await names(user), ["mine", "more"]);
  await user.button("Examples").click();
  assert.equal(await user.page.locator(".draft").count(), 1);
});
