import assert from "node:assert/strict";
import examples from "../../public/examples/index.json" with { type: "json" };
import { test } from "./harness.ts";
import { CHAIN, resource } from "./samples.ts";

test("the page opens on an example whose check waits behind the gate", async (user) => {
  const actions = await user.actions();
  assert.equal(actions["aws_s3_bucket.logs"], "create");
  assert.equal(actions["aws_instance.web[0]"], "update");
  assert.equal(actions["aws_security_group.web"], "replace");
  await user.assertOrder(
    "aws_security_group.web",
    "aws_instance.web[0]",
    "(execute checks)",
    "data.http.site",
  );
  await user.select("aws_security_group.web");
  assert.match(await user.inspector.innerText(), /forces replacement.*Verdict from \S*aws \d+\./s);
});

test("every example draws, and has errors only if they are its point", async (user) => {
  for (const { folder, title } of examples.slice(1)) {
    await user.openExample(title);
    assert.notDeepEqual(await user.actions(), {}, folder);
    const errors = await user.page.locator('[data-severity="error"]').count();
    assert.equal(errors > 0, ["fragment", "cycle"].includes(folder), folder);
  }
});

test("a node and its source select each other", async (user) => {
  await user.paste(CHAIN);
  await user.select("terraform_data.b");
  assert.match(await user.inspector.innerText(), /terraform_data\.b.*create.*waits for.*terraform_data\.a/is);
  assert.match(await user.page.locator(".line-selected").first().innerText(), /"b"/);
  assert.deepEqual(await user.page.locator(".node.faded .title").allInnerTexts(), ["other"]);

  await user.editor.getByText('"other"').click();
  await user.settle();
  assert.equal(await user.node("terraform_data.other").getAttribute("aria-pressed"), "true");
});

test("an edge tells why it exists and leads to its line", async (user) => {
  await user.paste(CHAIN);
  await user.page.locator(".edge .head").click({ force: true });
  assert.match(
    await user.page.getByRole("tooltip").innerText(),
    /b waits for terraform_data\.a.*main\.tf:5/s,
  );
});

test("the keyboard finds, walks and clears", async (user) => {
  await user.paste(CHAIN);
  const selected = () => user.page.locator('[data-node][aria-pressed="true"] .title').allInnerTexts();
  const { keyboard } = user.page;
  await user.page.locator(".canvas").press("/");
  await keyboard.type("data.b");
  for (const [key, expected] of [
    ["Enter", ["b"]],
    ["ArrowUp", ["a"]],
    ["Escape", []],
  ] as const) {
    await keyboard.press(key);
    await user.settle();
    assert.deepEqual(await selected(), expected, key);
  }
  await keyboard.press("?");
  await user.page.getByRole("dialog", { name: "Keyboard shortcuts" }).waitFor();
});

test("drag pans and the wheel zooms", async (user) => {
  await user.paste(CHAIN);
  const { mouse } = user.page;
  const box = async () => (await user.node("terraform_data.a").boundingBox()) ?? assert.fail("not drawn");
  const start = await box();
  await mouse.move(start.x + 10, start.y + 10);
  await mouse.down();
  await mouse.move(start.x + 70, start.y + 50, { steps: 3 });
  await mouse.up();
  assert.deepEqual(await box(), { ...start, x: start.x + 60, y: start.y + 40 });
  await mouse.wheel(0, -100);
  await user.settle();
  assert.ok((await box()).width > start.width);
});

test("summary chips filter, and unchanged instances are hidden until asked for", async (user) => {
  await user.compare(
    resource("same") + resource("a", "input = 1"),
    resource("same") + resource("a", "input = 2") + resource("new"),
  );
  await user.click("1 update");
  assert.deepEqual(await user.actions(), { "terraform_data.a": "update" });
  await user.click("1 update", "1 unchanged, hidden");
  assert.equal((await user.actions())["terraform_data.same"], "noop");
});

test("sensitive values are masked, and markup stays text", async (user) => {
  const secret = 'variable "token" {\n  default   = "hunter2"\n  sensitive = true\n}\n';
  const output = 'output "o" {\n  value     = var.token\n  sensitive = true\n}\n';
  await user.paste(secret + output + resource("a", 'input = { token = var.token, note = "<img src=x>" }'));
  await user.select("terraform_data.a");
  await user.click("Changes");
  for (const pane of [user.inspector, user.page.getByRole("region", { name: "Changes" })]) {
    assert.match(await pane.innerText(), /<img src=x>.*sensitive value/s);
    assert.doesNotMatch(await pane.innerHTML(), /hunter2|<img/);
  }
});

test("on a phone the graph comes first and the panes are tabs", {
  viewport: { width: 390, height: 780 },
}, async (user) => {
  assert.equal(await user.editor.isVisible(), false);
  await user.select("aws_security_group.web");
  await user.page.getByRole("navigation", { name: "Panes" }).getByRole("button", { name: "Details" }).click();
  await user.inspector
    .getByRole("button", { name: /main\.tf:/ })
    .first()
    .click();
  await user.page.locator(".line-selected").first().waitFor();
  assert.equal(await user.page.evaluate("document.documentElement.scrollWidth"), 390);
});
