/** Plans too large to draw card by card. */

import assert from "node:assert/strict";
import { test, type Visitor } from "./harness.ts";

/** Blocks `r0`, `r1`…, each of which waits for the one before. */
const chain = (count: number) =>
  Array.from({ length: count }, (_, index) => {
    const input = index > 0 ? `terraform_data.r${index - 1}.id` : "1";
    return `resource "terraform_data" "r${index}" {\n  input = ${input}\n}\n`;
  }).join("");

const drawn = async (user: Visitor) => Object.keys(await user.actions());

async function unfoldEverything(user: Visitor): Promise<void> {
  await user.click("View");
  await user.page.getByLabel("Unfold everything").check();
  await user.page.keyboard.press("Escape");
  await user.settle();
}

async function find(user: Visitor, text: string): Promise<void> {
  await user.page.getByRole("textbox", { name: "Find" }).fill(text);
  await user.settle();
}

test("a crowd of blocks opens in bundles, and unfolding one keeps its place", async (user) => {
  await user.paste(chain(300));
  assert.equal((await drawn(user)).length, 6);
  const bundle = user.node("(terraform_data, depth 101–150)");
  assert.match(await bundle.innerText(), /r100, r101 … r149\s+50 blocks\s+50/);
  const before = await bundle.boundingBox();
  await bundle.dblclick();
  await user.settle();
  const after = await user.node("terraform_data.r100").boundingBox();
  assert.ok(before && after);
  assert.ok(Math.abs(before.y + before.height / 2 - after.y - after.height / 2) < 2);
  assert.ok(Math.abs(before.x + before.width / 2 - after.x - after.width / 2) < 2);
  await user.click("Fold terraform_data, depth 101–150");
  assert.deepEqual(await bundle.boundingBox(), before);
});

test("only what is in view has elements, and the minimap leads elsewhere", async (user) => {
  await user.paste(chain(600));
  await unfoldEverything(user);
  await user.node("terraform_data.r0").waitFor();
  assert.ok((await drawn(user)).length < 20);
  assert.ok((await user.page.locator(".edge, .wave").count()) < 40);

  await user.page.locator(".minimap").click();
  await user.node("terraform_data.r300").waitFor();
  assert.equal(await user.node("terraform_data.r0").count(), 0);

  // A large picture comes without its edges' reasons.
  const card = await user.node("terraform_data.r300").boundingBox();
  assert.ok(card);
  await user.page.locator(".edge").nth(8).waitFor({ state: "attached" });
  await user.page.mouse.move(card.x + card.width / 2, card.y - 15);
  await user.page.getByRole("tooltip").getByText("main.tf:902").waitFor();
});

test("from afar a large graph is a sketch, and a click still selects", async (user) => {
  await user.paste(chain(200));
  await unfoldEverything(user);
  await user.click("Fit the whole graph");
  assert.deepEqual(await drawn(user), []);
  const box = await user.page.locator('.sketch .blocks[data-tone="create"]').boundingBox();
  assert.ok(box);
  await user.page.mouse.click(box.x + box.width / 2, Math.ceil(box.y));
  await user.inspector.getByRole("heading", { name: "terraform_data.r0" }).waitFor();
});

test("Find counts inside folds, and a neighbourhood crosses them and travels in a link", async (user) => {
  await user.paste(chain(300));
  await find(user, "r15");
  assert.deepEqual(await user.page.locator(".node:not(.faded) .mark").allInnerTexts(), [
    "1 found",
    "10 found",
  ]);
  await user.page.keyboard.type("0\n");
  await user.inspector.getByRole("heading", { name: "terraform_data.r150" }).waitFor();

  await user.click("Show only its neighbourhood");
  const near = (from: number, length: number) =>
    Array.from({ length }, (_, index) => `terraform_data.r${from + index}`);
  assert.deepEqual(await drawn(user), near(149, 3));
  await user.click("One step more");
  await user.openOwnLink();
  assert.deepEqual(await drawn(user), near(148, 5));
  await user.click("Show all");
  assert.equal((await drawn(user)).length, 6);
});

test("an action filter reaches into folds", async (user) => {
  const edited = chain(300).replace("terraform_data.r199.id", "2");
  await user.compare(chain(300), edited + chain(200).replaceAll(/([".])r(\d)/g, "$1n$2"));
  assert.ok((await drawn(user)).length < 20);
  await user.page.locator('.chips [data-tone="update"]').click();
  await user.settle();
  assert.deepEqual(await user.actions(), { "terraform_data.r200": "update" });
});

test("the list of changes is a feed that holds only the rows near the viewport", async (user) => {
  await user.paste('resource "terraform_data" "many" {\n  count = 900\n}\noutput "last" {\n  value = 1\n}\n');
  await user.click("Changes");
  const rows = user.page.getByRole("feed").getByRole("article");
  assert.equal(await rows.first().getAttribute("aria-setsize"), "901");

  await rows.first().focus();
  for (let row = 0; row < 60; row++) {
    await user.page.keyboard.press("PageDown");
    await user.settle();
  }
  assert.match((await user.page.locator(":focus").getAttribute("aria-label")) ?? "", /many\[60\]: /);
  assert.ok((await rows.count()) < 50);

  await user.page.locator(".changes").evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await user.page.locator('[aria-posinset="901"] [data-output="last"]').waitFor();
  await find(user, "[77]");
  assert.deepEqual(await rows.locator(".address").allInnerTexts(), ["terraform_data.many[77]"]);
});

test("the editor marks the far end of a long file, and an edit there reaches the plan", async (user) => {
  await user.paste(`# größer 🚀\n${chain(900)}`);
  await user.append('resource "terraform_data" "end" {}');
  await user.page.locator('.glyph-gutter [data-tone="create"]').last().waitFor();
  assert.match(await user.page.locator(".chips").innerText(), /901/);
});

test("many like errors are listed as one", async (user) => {
  const uses = Array.from({ length: 30 }, (_, index) => `var.v${index % 10}`);
  await user.paste(
    `variable "other" {}\nresource "terraform_data" "a" {\n  input = [${uses.join(", ")}]\n}\n`,
  );
  assert.equal(await user.problems.locator("[data-severity]").count(), 1);
  await user.click("List all 10");
  assert.match(await user.problems.innerText(), /var\.v9 is not declared/);
});

test("a long run shows its phase, and an edit cancels it", async (user) => {
  await user.paste('resource "terraform_data" "first" {}');
  const [worker] = user.page.workers();
  assert.ok(worker);
  const isClosed = new Promise((closed) => worker.once("close", closed));
  await user.editor.focus();
  await user.page.keyboard.press("ControlOrMeta+a");
  await user.page.keyboard.insertText(`resource "terraform_data" "slow" {
    count = 2000
    input = length([for a in range(300) : [for b in range(300) : sha256("\${a}\${b}\${count.index}")]])
  }`);
  await user.page.locator(".progress", { hasText: "Planning the changes" }).waitFor();
  await user.paste('resource "terraform_data" "quick" {}');
  await isClosed;
  assert.equal((await user.actions())["terraform_data.quick"], "create");
});

test("panning leaves the cards and arrows that stay in view where they are in the document", async (user) => {
  const { page } = user;
  await user.paste(chain(600));
  await unfoldEverything(user);
  await page.locator(".minimap").click();
  await user.node("terraform_data.r300").waitFor();
  const changes = await page.locator(".world").evaluateHandle((world) => {
    const [added, removed] = [new Set<Node>(), new Set<Node>()];
    const moved: Node[] = [];
    new MutationObserver((records) => {
      for (const record of records) {
        for (const node of record.removedNodes) removed.add(node);
        for (const node of record.addedNodes) removed.has(node) ? moved.push(node) : added.add(node);
      }
    }).observe(world, { childList: true, subtree: true });
    return { added, moved };
  });
  const box = await page.locator(".canvas").boundingBox();
  assert.ok(box);
  await page.mouse.move(box.x + 20, box.y + 20);
  await page.mouse.down();
  await page.mouse.move(box.x + 20, box.y + 320);
  await page.mouse.up();
  await page.waitForFunction(({ added }) => added.size >= 4, changes);
  assert.equal(await changes.evaluate(({ moved }) => moved.length), 0);
});
