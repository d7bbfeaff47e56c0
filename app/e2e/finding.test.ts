import assert from "node:assert/strict";
import { test, type Visitor } from "./harness.ts";
import { CHAIN, resource } from "./samples.ts";

const field = (user: Visitor) => user.page.getByRole("textbox", { name: "Find" });
const list = (user: Visitor) => user.page.getByRole("group", { name: "Matches" });
const matches = (user: Visitor) => list(user).getByRole("button");
const focused = (user: Visitor) => user.page.locator(":focus").innerText();
const FARM = ["web_blue", "web_green", "db_blue"].map((name) => resource(name)).join("");

async function press(user: Visitor, ...keys: string[]): Promise<void> {
  for (const key of keys) await user.page.keyboard.press(key);
}

test("the arrows move through the matches, and Enter selects one", async (user) => {
  await user.paste(CHAIN);
  await field(user).fill("terraform_data.");
  await matches(user).nth(2).waitFor();
  await press(user, "ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown");
  assert.equal(await focused(user), "terraform_data.other");
  await press(user, "ArrowUp", "Enter");
  await user.inspector.getByRole("heading", { name: "terraform_data.b" }).waitFor();
  assert.equal(await field(user).inputValue(), "");
});

test("from the matches, typing goes on in the field and Escape ends the search", async (user) => {
  await user.paste(FARM);
  await field(user).fill("web_");
  await matches(user).nth(1).waitFor();
  await press(user, "ArrowDown", "g", "ArrowDown");
  await list(user).locator(":focus", { hasText: "web_green" }).waitFor();
  await press(user, "ArrowUp", "r");
  assert.equal(await field(user).inputValue(), "web_gr");
  await press(user, "ArrowDown");
  await list(user).locator(":focus").waitFor();
  await press(user, "Escape");
  assert.equal(await field(user).inputValue(), "");
});

test("every match can be reached, however many there are", async (user) => {
  await user.paste(resource("node", "count = 250"));
  await field(user).fill("node[");
  await list(user).getByText("And 150 more.").waitFor();
  for (const last of [100, 200]) {
    await matches(user).last().focus();
    await matches(user).nth(last).waitFor();
  }
  assert.equal(await matches(user).count(), 250);
  await press(user, "ArrowDown");
  assert.equal(await focused(user), "terraform_data.node[200]");
  await matches(user).last().click();
  await user.inspector.getByRole("heading", { name: "terraform_data.node[249]" }).waitFor();
});

test("several words match in any order, in the list, the graph and the changes", async (user) => {
  await user.paste(FARM);
  await field(user).fill("Blue  web");
  await matches(user).first().waitFor();
  assert.deepEqual(await matches(user).allInnerTexts(), ["terraform_data.web_blue"]);
  const lit = user.page.locator("[data-node]:not(.faded)");
  assert.equal(await lit.getAttribute("data-node"), "terraform_data.web_blue");
  await user.click("Changes");
  await user.page.locator('[data-change="terraform_data.db_blue"]').waitFor({ state: "detached" });
  await user.page.locator('[data-change="terraform_data.web_blue"]').waitFor();
  assert.equal(await user.page.locator("[data-change]").count(), 1);
});

test("a neighbourhood outlasts a syntax error, and ends with its resource", async (user) => {
  const bar = user.page.getByRole("group", { name: "Neighbourhood" });
  await user.paste(CHAIN);
  await user.select("terraform_data.b");
  await user.click("Show only its neighbourhood");
  await user.append("resource {");
  assert.equal(await user.settle(), "stale");
  assert.equal(await bar.count(), 1);
  await user.paste(CHAIN.replace('"b"', '"renamed"'));
  await bar.waitFor({ state: "detached" });
  await user.paste(CHAIN);
  assert.equal(Object.keys(await user.actions()).length, 3);
});
