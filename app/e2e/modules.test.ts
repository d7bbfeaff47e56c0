/** Fetching remote modules, bumping one, and sharing the result. */

import assert from "node:assert/strict";
import { testWithHosts, type Visitor } from "./harness.ts";
import { type Answer, type Repository, rateLimited } from "./hosts.ts";
import { contents } from "./links.ts";
import { resource } from "./samples.ts";

const net = (size: string, more: string) => ({
  "main.tf": `${resource("net", `triggers_replace = "${size}"`)}\n${more}`,
  "variables.tf": 'variable "name" { default = "" }\n',
  "examples/all/main.tf": 'module "net" { source = "../.." }',
  "picture.png": "unread",
});
const KEY_CALL = 'module "key" { source = "github.com/acme/keys//one?ref=v1.0.0" }';
const REPOSITORIES: Record<string, Repository> = {
  "acme/terraform-test-net": {
    "v1.0.0": net("small", `${resource("legacy", "")}\n${KEY_CALL}`),
    "2.0.0": net("large", KEY_CALL),
    "v3.0.0-beta": { "main.tf": 'variable "zone" {}' },
  },
  "acme/terraform-test-pair": {
    "v1.0.0": { "main.tf": resource("old", ""), "sub/main.tf": resource("old", "") },
    "v1.1.0": { "main.tf": resource("new", ""), "sub/main.tf": resource("new", "") },
  },
  "acme/keys": {
    "v1.0.0": {
      "one/main.tf": resource("key", `input = file("\${path.module}/../shared/text")`),
      "one/linked.tf": "-> ../shared/linked.tf",
      "one/outside.tf": "-> ../../elsewhere.tf",
      "shared/linked.tf": resource("linked", ""),
      "shared/text": "from the package",
    },
    "v1.1.0": { "one/main.tf": resource("other", "") },
  },
};
const call = (version = "") =>
  `module "net" {\n  source = "acme/net/test"\n${version && `  version = "${version}"\n`}  name = "canary"\n}\n`;
const NET = "module.net.terraform_data.net";
const test = testWithHosts(REPOSITORIES);

const band = (user: Visitor) => user.page.getByRole("region", { name: "Closed modules" });
const listed = async (user: Visitor) => (await user.inspector.locator(".node-link").allTextContents()).sort();

async function fetchCall(user: Visitor, text: string): Promise<void> {
  await user.paste(text);
  await user.click(/^Fetch the modules?$/);
}

test("one button fetches a module and what it calls, and nothing is asked before it", async (user, hosts) => {
  await user.paste(call("~> 1.0"));
  assert.match(await band(user).innerText(), /api\.opentofu\.org.*GitHub.*jsDelivr.*acme\/net\/test/s);
  assert.equal(hosts.requests.length, 0);

  await user.click("Fetch the module");
  const key = "module.net.module.key.terraform_data";
  assert.deepEqual(await listed(user), [
    `${key}.key`,
    `${key}.linked`,
    "module.net.terraform_data.legacy",
    NET,
  ]);
  assert.equal(await band(user).count(), 0);
  assert.deepEqual(
    hosts.requests.filter((it) => /examples|picture|jsdelivr|elsewhere/.test(it)),
    [],
  );
  assert.doesNotMatch(JSON.stringify([hosts.requests, hosts.headers]), /canary|referer|cookie/i);
  await user.select(`${key}.key`);
  assert.match(await user.inspector.innerText(), /from the package/);
});

test("a fetched module opens again with no network, in a draft and in a new paste", async (user, hosts) => {
  await fetchCall(user, call("~> 1.0"));
  const asked = hosts.requests.length;
  hosts.override = () => "offline";
  await user.reload();
  assert.ok((await listed(user)).includes(NET));
  await user.click("New");
  await user.paste(call("1.0.0"));
  assert.ok((await listed(user)).includes(NET));
  assert.equal(hosts.requests.length, asked);
});

test("the picker plans a bump, whose reasons lead into the module's read-only files", async (user) => {
  await fetchCall(user, call("1.0.0"));
  await user.page.getByLabel("Version of module.net").selectOption("2.0.0");
  await user.settle();
  assert.match((await user.editor.textContent()) ?? "", /version = "2.0.0"/);
  assert.deepEqual(await listed(user), ["module.net.terraform_data.legacy", NET]);

  await user.select(NET);
  const steps = await user.inspector.locator(".why").first().locator("li").allInnerTexts();
  assert.match(steps[0] ?? "", /You changed module.net from 1.0.0 to 2.0.0\. main.tf:3/);
  assert.match(steps[1] ?? "", /The new version changed triggers_replace .* net@2.0.0\/main.tf:\d/);
  await user.click(/^net@2.0.0\/main.tf:\d$/);
  await user.page.keyboard.type("edit");
  assert.match((await user.editor.textContent()) ?? "", /triggers_replace = "large"/);
  assert.doesNotMatch((await user.editor.textContent()) ?? "", /edit/);
  await user.page.getByLabel("File of the module").selectOption("variables.tf");
  await user.settle();
  assert.match((await user.editor.textContent()) ?? "", /variable "name"/);
  await user.click("Close this file");
  assert.match((await user.editor.textContent()) ?? "", /module "net"/);
});

test("a bump that breaks the call names the inputs, and can be taken back", async (user) => {
  await fetchCall(user, call());
  assert.equal(await user.page.getByLabel("Version of module.net").inputValue(), "2.0.0");
  await user.page.getByLabel("Version of module.net").selectOption("3.0.0-beta");
  await user.settle();
  assert.match(await user.problems.innerText(), /"zone" became required.*"name" was removed/s);
  await user.page.getByLabel("After's version of module.net").selectOption("2.0.0");
  await user.settle();
  assert.match(await user.inspector.innerText(), /No changes/);
});

test("a Git source is bumped by its tag, even in a block of one line", async (user) => {
  await fetchCall(user, `${KEY_CALL}\nmodule "net" { source = "acme/net/test" }`);
  await user.click("Look for versions");
  await user.page.getByLabel("Version of module.key").selectOption("v1.1.0");
  await user.settle();
  await user.page.getByLabel("After's version of module.net").selectOption("1.0.0");
  await user.settle();
  assert.match(await user.editor.innerText(), /keys\/\/one\?ref=v1.1.0" }\n.*\n.*\n {2}version = "1.0.0"\n}/);
  assert.ok((await listed(user)).includes("module.key.terraform_data.other"));
});

test("calls that share a range keep one version, and move on together", async (user, hosts) => {
  const pair = (name: string, folder: string) =>
    `module "${name}" {\n  source = "acme/pair/test${folder}"\n  version = "~> 1.0"\n}\n`;
  const both = (name: string) => ["a", "b"].map((it) => `module.${it}.terraform_data.${name}`);
  hosts.override = (asked) =>
    asked.startsWith("api.opentofu.org") ? { body: { versions: [{ id: "v1.0.0" }] } } : undefined;
  await fetchCall(user, pair("a", ""));
  hosts.override = () => undefined;
  await user.paste(pair("a", "") + pair("b", "//sub"));
  await user.page.getByLabel("Version of module.b").waitFor();
  await user.settle();
  assert.deepEqual(await listed(user), both("old"));

  await user.paste(pair("a", ""));
  await user.click("Look for versions");
  await user.inspector.getByText("module.a.terraform_data.new").waitFor();
  await user.paste(pair("a", "") + pair("b", "//sub"));
  await user.inspector.getByText("module.b.terraform_data.new").waitFor();
  assert.deepEqual(await listed(user), both("new"));
});

test("a link names its modules by commit, and its reader is asked even if they always fetch", async (user, hosts, newUser) => {
  await fetchCall(user, call("~> 1.0"));
  const link = await user.shareLink();
  assert.ok(contents(link).includes(hosts.commit("acme/terraform-test-net", "v1.0.0")));
  assert.doesNotMatch(contents(link), /terraform_data/);

  const reader = await newUser();
  await reader.page.evaluate(() => localStorage.setItem("planscope.always-fetch", "yes"));
  // A newer version fits by now, and GitHub's API is used up.
  hosts.override = (asked) => {
    if (asked.startsWith("api.opentofu.org")) return { body: { versions: [{ id: "v1.9.0" }] } };
    return asked.startsWith("api.github.com/repos/acme/terraform-test-net") ? rateLimited(5) : undefined;
  };
  const asked = hosts.requests.length;
  await reader.reopen(link);
  assert.equal(hosts.requests.length, asked);
  await reader.click("Fetch the module");
  assert.deepEqual(await listed(reader), await listed(user));
  assert.doesNotMatch(await reader.page.locator(".notices").innerText(), /differs/);
});

test("a link that names another repository says so, and holds only for itself", async (user, hosts) => {
  const resolved = { repository: "acme/keys", commit: hosts.commit("acme/keys", "v1.1.0"), folder: "one" };
  const text = 'module "net" { source = "acme/net/test" }';
  await user.openLink(
    { "main.tf": text },
    { settings: { modules: [{ source: "acme/net/test", resolved }] } },
  );
  assert.match(await band(user).innerText(), /acme\/net\/test from github.com\/acme\/keys/);
  await user.click("Fetch the module");
  assert.deepEqual(await listed(user), ["module.net.terraform_data.other"]);
  await user.click("New");
  await user.paste(text);
  assert.match(await band(user).innerText(), /1 module is closed/);
});

test("the choice to fetch is remembered until it is taken back", async (user, hosts) => {
  await user.paste(KEY_CALL);
  await user.page.getByLabel("Don't ask again").check();
  await user.click("Fetch the module");
  await user.reload();
  await user.paste(call("2.0.0"));
  assert.ok((await listed(user)).includes(NET));
  await user.page.getByLabel("Fetch without asking").uncheck();
  await user.reload();
  const asked = hosts.requests.length;
  await user.paste(call("1.0.0"));
  assert.match(await band(user).innerText(), /1 module is closed/);
  assert.equal(hosts.requests.length, asked);
});

test("a source that is being typed, or that does not parse, is not fetched", async (user, hosts) => {
  await fetchCall(user, call("1.0.0"));
  const asked = hosts.requests.length;
  await user.paste(call("1.0.0").replace("\n  version", " version"));
  await user.paste(call("1.0.0").replace('"1.0.0"\n  name = "canary"\n}\n', '"1.0.0"\n}'));
  await user.editor.focus();
  for (const key of ["ControlOrMeta+End", "ArrowUp", "End", "ArrowLeft", ...Array(5).fill("Backspace")])
    await user.page.keyboard.press(key);
  await user.page.keyboard.type("2.0.0", { delay: 100 });
  await user.settle();
  const lists = hosts.requests.slice(asked).filter((it) => it.includes("opentofu"));
  assert.equal(lists.length, 1);
  assert.equal(await user.page.getByLabel("Version of module.net").inputValue(), "2.0.0");
});

test("each failure says what to do, and trying again goes on", async (user, hosts) => {
  const failures: [RegExp, Answer | "offline", RegExp][] = [
    [/opentofu/, "offline", /api.opentofu.org cannot be reached. Check your connection/],
    [/opentofu/, { status: 404 }, /registry has no such module. Check its name/],
    [/opentofu/, { body: "" }, /cannot be read. Try again later/],
    [/opentofu/, { body: { versions: null } }, /lists no version/],
    [/opentofu/, { body: { versions: [{ id: "v0.1.0" }] } }, /No version fits the call. The newest is 0.1.0/],
    [/commits/, rateLimited(12), /limits how often .* Try again in 12 minutes, attach its files/],
    [/commits/, { status: 429, headers: { "retry-after": "30" } }, /Try again in a minute/],
    [/commits/, { status: 404 }, /private or does not exist. If it is private, attach its files/],
    [/commits/, { status: 422 }, /no such branch, tag or commit/],
    [/trees|jsdelivr/, { status: 500 }, /api.github.com answered with an error \(HTTP 500\)/],
    [/trees/, { body: { truncated: true, tree: [] } }, /too large for the page/],
    [/raw|jsdelivr/, { status: 429 }, /raw.githubusercontent.com limits how often/],
  ];
  await user.paste(call("2.0.0"));
  for (const [where, answer, message] of failures) {
    hosts.override = (asked) => (where.test(asked) ? answer : undefined);
    await user.click(/^(Fetch the module|Try again)$/);
    assert.match(await band(user).innerText(), message);
  }
  hosts.override = (asked) =>
    asked.startsWith("raw.") && asked.includes("net") ? { status: 429 } : undefined;
  await user.click("Try again");
  assert.ok((await listed(user)).includes(NET));
});

test("a private module is attached, and goes in a link only if the sender says so", async (user, hosts) => {
  await user.paste('module "own" { source = "git::https://git.example.com/own.git" }');
  assert.equal(await band(user).count(), 0);
  await user.inspector.getByRole("button", { name: "module.own" }).first().click();
  await user.settle();
  assert.match(
    await user.inspector.innerText(),
    /fetches only from the public registry and from GitHub. Attach/,
  );
  await user.click("Paste its files");
  await user.paste(resource("inside", ""));
  assert.doesNotMatch(contents(await user.shareLink()), /inside/);
  await user.page.getByLabel("Include the files of modules that may be private").check();
  await user.page.getByRole("region", { name: "In the link" }).getByText("attached/own/main.tf").waitFor();
  assert.match(contents(await user.field("Link").inputValue()), /inside/);
  assert.deepEqual(hosts.requests, []);
});
