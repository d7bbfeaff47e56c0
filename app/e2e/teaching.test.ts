import assert from "node:assert/strict";
import { test, type Visitor } from "./harness.ts";
import { CHAIN, resource } from "./samples.ts";

const CHECKED = `${resource("network")}${resource("server", "input = terraform_data.network.id")}
check "health" {
  data "http" "site" {
    url = "https://shop.example"
  }
  assert {
    condition     = data.http.site.status_code == 200
    error_message = "Down."
  }
}\n`;

const replaced = (version: number, extra: string) =>
  resource("a", `triggers_replace = ${version}\n${extra}`) + resource("b", "input = terraform_data.a.id");

/** The marks on the cards of these `terraform_data` resources. */
async function marks(user: Visitor, ...names: string[]): Promise<(string | null)[]> {
  await user.settle();
  return Promise.all(names.map((name) => user.node(`terraform_data.${name}`).getAttribute("data-mark")));
}

const dock = (user: Visitor) => user.page.locator(".dock").innerText();

test("each pass lights up what it adds, in either graph", async (user) => {
  await user.paste(CHAIN);
  await user.click("How it is built");
  assert.match(await dock(user), /References\s+Adds 1 arrow\./);
  await user.click("Show the pass Operations");
  assert.deepEqual(await marks(user, "a", "b"), ["added", "added"]);
  assert.equal(await user.page.locator(".edge").count(), 0);
  await user.click("Next pass");
  assert.match(await dock(user), /until its provider is configured/);
  await user.click("References");
  assert.equal(await user.page.locator('.edge[data-mark="added"]').count(), 1);
  await user.click("Plan graph");
  await user.assertOrder("terraform_data.a (expand)", "terraform_data.b (expand)");
});

test("the gate explains its choice, and without it the page points at the race", async (user) => {
  await user.paste(CHECKED);
  await user.click("How it is built", "Check gate");
  assert.deepEqual(await marks(user, "network", "server"), ["passed-over", "chosen"]);
  assert.match(await dock(user), /terraform_data\.server waits for it, so the gate need not/);
  await user.page.getByLabel("Use this rule").uncheck();
  await user.settle();
  assert.match(await dock(user), /data\.http\.site may be read before terraform_data\.server is created/);
  assert.equal(await user.node("data.http.site").getAttribute("data-mark"), "race");
  await user.click("Switch on");
  await user.assertOrder("terraform_data.server", "(execute checks)", "data.http.site");
});

test("create_before_destroy shows the edges that it turns round", async (user) => {
  const extra = "lifecycle { create_before_destroy = true }";
  await user.compare(replaced(1, extra), replaced(2, extra));
  await user.click("How it is built", "Create before destroy");
  assert.equal(await user.page.locator('.edge[data-mark="reversed"]').count(), 1);
  await user.assertOrder(
    "terraform_data.a",
    "terraform_data.b",
    "terraform_data.a (destroy deposed 00000000)",
  );
});

test("stepping runs each round, makes unknowns known, and obeys the parallelism", async (user) => {
  await user.paste(CHAIN);
  await user.click("Next round");
  assert.deepEqual(await marks(user, "a", "b", "other"), ["running", "waiting", "running"]);
  assert.equal(await user.page.locator('.edge[data-mark="chain"]').count(), 1);
  const id = user.page.locator('[data-unknown="terraform_data.a.id"]');
  assert.match(await id.innerText(), /known after apply/);
  await user.click("Next round");
  assert.deepEqual(await marks(user, "a", "b", "other"), ["done", "running", "done"]);
  assert.match(await id.innerText(), /"[0-9a-f-]+"/);
  await user.click("Previous round");
  await user.page.getByLabel("Parallelism").selectOption("1");
  assert.deepEqual((await marks(user, "a", "other")).sort(), ["queued", "running"]);
  assert.match(await dock(user), /Round 1 of 3/);
  await user.click("Close the player");
  assert.deepEqual(await marks(user, "a"), [null]);
});

test("Play runs to the end, where checks are decided", async (user) => {
  const check =
    'check "c" {\nassert {\ncondition = terraform_data.a.output == 2\nerror_message = "Not two."\n}\n}\n';
  await user.paste(resource("a", "input = 1") + check);
  await user.click("Play");
  await user.page.getByText("Over in 2 rounds").waitFor();
  assert.match(await dock(user), /fail.*check\.c.*Not two\./s);
  await user.button("Play").waitFor();
});

test("a failure shows what is skipped, tainted and deposed, and travels in a link", async (user) => {
  const extra = 'lifecycle { create_before_destroy = true }\nprovisioner "local-exec" { command = "x" }';
  await user.compare(replaced(1, extra), replaced(2, extra));
  await user.select("terraform_data.a");
  await user.click("It fails");
  const names = ["a", "b", "a (destroy deposed 00000000)"];
  assert.deepEqual(await marks(user, ...names), ["tainted", "skipped", "deposed"]);
  assert.match(await dock(user), /on_failure = fail.*left deposed/s);
  await user.click("The provider");
  assert.deepEqual(await marks(user, ...names), ["failed", "skipped", "skipped"]);
  await user.openOwnLink();
  assert.match(await dock(user), /the old one stays in use/);
});

test("each on_failure of an action decides what becomes of its resource and of what follows", async (user) => {
  const config = (mode: string) =>
    `action "acme_ping" "hello" {}\n${resource(
      "a",
      `lifecycle {\naction_trigger {\nevents = [after_create]\nactions = [action.acme_ping.hello]\non_failure = ${mode}\n}\n}`,
    )}${resource("b", "input = terraform_data.a.id")}`;
  await user.paste(config("halt"));
  await user.page.locator('[data-node^="action.acme_ping.hello"]').click();
  await user.click("It fails");
  assert.deepEqual(await marks(user, "a", "b"), ["done", "skipped"]);
  await user.paste(config("taint"));
  assert.deepEqual(await marks(user, "a", "b"), ["tainted", "skipped"]);
  await user.paste(config("continue"));
  assert.deepEqual(await marks(user, "a", "b"), ["done", "done"]);
});

test("Taint it and Target it replan", async (user) => {
  await user.compare(CHAIN, CHAIN + resource("new"));
  await user.click(/unchanged/);
  await user.select("terraform_data.a");
  await user.click("Taint it");
  assert.equal((await user.actions())["terraform_data.b"], "update");
  assert.match(await user.inspector.innerText(), /tainted/);
  await user.click("Target it");
  assert.deepEqual(Object.keys(await user.actions()).sort(), [
    "terraform_data.a",
    "terraform_data.a (destroy)",
  ]);
  await user.click("Remove taint terraform_data.a");
  assert.deepEqual(await user.actions(), { "terraform_data.a": "noop" });
});

test("a pass lists a sentence once, however many instances it holds for", async (user) => {
  await user.paste(resource("a", "count = 2") + resource("b", "count = 2\n  input = terraform_data.a[*].id"));
  await user.click("How it is built");
  const sentences = async () => {
    const lines = await user.page.locator(".effects li").allInnerTexts();
    return lines.map((line) => line.replace(/^added\s*|\s*main\.tf:\d+$/g, ""));
  };
  await user.click("Providers");
  assert.deepEqual(await sentences(), [
    "terraform_data.a needs the provider terraform to be configured. (2 arrows)",
    "terraform_data.b needs the provider terraform to be configured. (2 arrows)",
  ]);
  await user.click("References");
  assert.deepEqual(await sentences(), ["terraform_data.b refers to terraform_data.a. (4 arrows)"]);
});

test("with Destroy order off, Finished lists races though a later pass turns its edges round", async (user) => {
  // With a chain of two, that pass reverses edges. With a longer one, it also replaces some.
  const extra = "lifecycle { create_before_destroy = true }";
  await user.compare(replaced(1, extra), replaced(2, extra));
  const lostOrder = async (race: RegExp): Promise<void> => {
    await user.click("How it is built", "Destroy order");
    await user.page.getByLabel("Use this rule").uncheck();
    await user.click("Finished");
    assert.match(await dock(user), race);
    assert.doesNotMatch(await dock(user), /No order is lost/);
  };
  await lostOrder(/terraform_data\.a may be destroyed before terraform_data\.b is updated/);
  await user.openLesson("create-before-destroy");
  await user.click("Step 3");
  await lostOrder(/certificate may be destroyed before terraform_data\.website is updated/);
});
