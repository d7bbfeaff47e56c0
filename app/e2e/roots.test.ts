/** Which root, template or file of a folder is opened, and what comes with it. */

import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { drop, folder, loose, pick, pickWith, zip } from "./disk.ts";
import { test, type Visitor } from "./harness.ts";
import { planText, resource, state, template } from "./samples.ts";
import { tabs, told } from "./source.ts";

const options = (user: Visitor) => user.page.getByRole("dialog").getByRole("button", { name: /^(?!Close)/ });

async function choose(user: Visitor, name: string): Promise<void> {
  await user.page.getByRole("dialog").getByRole("button", { name }).click();
}

async function openRoot(user: Visitor, path: string, root: string): Promise<void> {
  await pick(user, "After", path);
  await choose(user, root);
  await told(user, `${root} in After`);
}

const STAGED = `Parameters:
  Stage: { Type: String, Default: plain }
Resources:
  Queue:
    Type: AWS::SQS::Queue
    Properties: { QueueName: !Sub "jobs-\${Stage}" }
`;
const stage = (value: string) => JSON.stringify([{ ParameterKey: "Stage", ParameterValue: value }]);

async function assertQueueName(user: Visitor, name: string): Promise<void> {
  await user.select("Queue");
  await user.inspector.getByText(name).first().waitFor();
}

const TWO_ROOTS = {
  "shop/main.tf": resource("cart"),
  "shop/.terraform/environment": "blue",
  "shop/terraform.tfstate.d/blue/terraform.tfstate": state("cart", "till"),
  "blog/main.tf": resource("post", "for_each = toset([terraform.workspace])"),
};

test("a root's state and workspace go with it, after a reload too", async (user) => {
  const project = folder(TWO_ROOTS);
  await openRoot(user, project, "shop");
  const shop = await user.actions();
  assert.equal(shop["terraform_data.till (destroy)"], "delete");
  await user.reload();

  await openRoot(user, project, "blog");
  assert.deepEqual(await user.actions(), { 'terraform_data.post["default"]': "create" });
  await told(user, /workspace is now default.*Removed terraform\.tfstate from Before/);
  await user.click("Undo");
  assert.deepEqual(await user.actions(), shop);
});

test("a state that the user opened stays for the next root", async (user) => {
  const project = folder(TWO_ROOTS);
  await openRoot(user, project, "shop");
  await pick(user, "Before", loose({ "pulled.json": state("pulled") }));
  await told(user, "Overwrote terraform.tfstate in Before");
  await openRoot(user, project, "blog");
  await told(user, "which was in Before already");
  assert.equal((await user.actions())["terraform_data.pulled (destroy)"], "delete");
});

test("a zip's symbolic links are followed, to files, folders and other links", async (user) => {
  const archive = await zip({
    "live/main.tf": 'module "net" {\n  source = "./vendor/net"\n}\n',
    "live/common.tf": { to: "../shared/latest" },
    "live/vendor": { to: "../modules" },
    "shared/latest": { to: "v2.hcl" },
    "shared/v2.hcl": resource("common"),
    "modules/net/main.tf": resource("net"),
  });
  await pick(user, "After", loose({ "repo.zip": archive }));
  await told(user, "Opened live in After: 3 files");
  assert.deepEqual(await user.actions(), {
    "terraform_data.common": "create",
    "module.net.terraform_data.net": "create",
  });
});

test("a link that leaves the zip or goes in a circle is reported", async (user) => {
  const archive = await zip({
    "main.tf": resource("a"),
    "outside.tf": { to: "../elsewhere.tf" },
    "self.tf": { to: "self.tf" },
    again: { to: "." },
  });
  await pick(user, "After", loose({ "repo.zip": archive }));
  await told(user, /symbolic link.*outside\.tf \(to \.\.\/elsewhere\.tf\), self\.tf.*again/);
  assert.deepEqual(await user.actions(), { "terraform_data.a": "create" });
});

test("a folder, whose symbolic links the browser hides, says so", async (user) => {
  const project = folder({ "main.tf": resource("a"), "shared/common.hcl": resource("common") });
  symlinkSync("shared/common.hcl", `${project}/common.tf`);
  await pick(user, "After", project);
  await told(user, "Browsers hide symbolic links");
  await user.click("Dismiss");
  await drop(user, "After", [project]);
  await told(user, "Browsers hide symbolic links");
});

test("a root brings the data files that it reads, and no namesakes", async (user) => {
  const reads = (path: string) => resource("a", `for_each = toset([jsondecode(file(${path})).name])`);
  const named = (name: string) => JSON.stringify({ name });
  const project = folder({
    "envs/dev/main.tf": reads(`"\${path.module}/config.json"`),
    "envs/dev/config.json": named("dev"),
    "envs/dev/credentials.json": "{}",
    "envs/qa/main.tf": `locals {\n  name = "config.json"\n}\n${reads(`format("%s/%s", "data", local.name)`)}`,
    "envs/qa/data/config.json": named("qa"),
    "envs/prod/main.tf": reads('"config.json"'),
    "envs/prod/config.json": named("prod"),
    "envs/prod/old/config.json": named("old"),
  });
  for (const [name, data] of [
    ["dev", "config.json"],
    ["qa", "data/config.json"],
    ["prod", "config.json"],
  ]) {
    await openRoot(user, project, `envs/${name}`);
    assert.deepEqual(await tabs(user), ["main.tf", data]);
    assert.deepEqual(await user.actions(), { [`terraform_data.a["${name}"]`]: "create" });
  }
});

test("an old plan in a folder does not replace the comparison", async (user) => {
  await pick(user, "Before", folder({ "main.tf": resource("old"), "plan.txt": planText("stale") }));
  await told(user, "in Before: 1 file");
  // A path that is computed brings the data files beside the root, and the plan looks like one.
  const main = resource("new", 'input = fileexists(lower("X"))');
  await pick(
    user,
    "After",
    folder({ "main.tf": main, "plan.txt": planText("stale"), "ci.log": planText("b") }),
  );
  await told(user, "in After: 1 file. Left out plan.txt and ci.log");
  assert.deepEqual(await user.actions(), {
    "terraform_data.new": "create",
    "terraform_data.old (destroy)": "delete",
  });
});

test("an old plan in the source folder does not replace the pasted one", async (user) => {
  await user.paste(planText("fresh"));
  await pickWith(
    user.button("Add the source…"),
    folder({ "main.tf": resource("fresh"), "plan.txt": planText("stale") }),
  );
  await told(user, "Added 1 file");
  assert.deepEqual(await user.actions(), { "terraform_data.fresh": "create" });
});

test("a root with a backend is offered, even under modules/", async (user) => {
  const project = folder({
    "live/main.tf": resource("live"),
    "modules/dns/main.tf": `terraform {\n  backend "s3" {}\n}\n${resource("dns")}`,
    "modules/hosted/main.tf": `terraform {\n  cloud {}\n}\n${resource("hosted")}`,
    "modules/library/main.tf": `# backend "s3" {}\n${resource("library")}`,
  });
  await pick(user, "After", project);
  await options(user).first().waitFor();
  const offered = (await options(user).allInnerTexts()).map((text) => text.split("\n")[0]);
  assert.deepEqual(offered, ["project/live", "project/modules/dns", "project/modules/hosted"]);
  await choose(user, "modules/dns");
  await told(user, "in After");
  assert.deepEqual(await user.actions(), { "terraform_data.dns": "create" });
});

test("many roots can be searched, by words in any order and with the keyboard", async (user) => {
  const roots = Array.from({ length: 80 }, (_, index) => [
    `${index % 2 ? "prod" : "test"}/team-${index >> 1}/main.tf`,
    resource(`r${index}`),
  ]);
  await pick(user, "After", folder(Object.fromEntries(roots)));
  const search = user.page.getByRole("searchbox", { name: "Search by path" });
  await search.fill("nowhere");
  await user.page.getByText("No path has these words.").waitFor();
  await search.fill("TEAM-17");
  await user.page.getByText("2 of 80").waitFor();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowUp", "ArrowUp"]) await user.page.keyboard.press(key);
  await user.page.keyboard.press("End");
  await user.page.keyboard.type(" prod");
  await user.page.getByText("1 of 80").waitFor();
  await user.page.keyboard.press("Enter");
  await told(user, "prod/team-17 in After");
  assert.deepEqual(await user.actions(), { "terraform_data.r35": "create" });
});

test("two picked templates ask which, and then which parameters", async (user) => {
  const files = {
    "a.yaml": STAGED,
    "b.yaml": template("B"),
    "x.json": stage("x"),
    "y.json": '{"Stage": "y"}',
  };
  await pick(user, "After", loose(files));
  await user.page.getByRole("dialog", { name: "Which template" }).waitFor();
  await choose(user, "a.yaml");
  await user.page.getByRole("dialog", { name: "Which parameter file" }).waitFor();
  await choose(user, "y.json");
  await told(user, "Read as parameter values");
  await assertQueueName(user, "jobs-y");
});

test("a folder with two parameter files asks which, or none", async (user) => {
  const beside = { "stack.yaml": STAGED, "params-dev.json": stage("dev"), "prod.json": stage("prod") };
  const apart = {
    "cfn/stack.yaml": STAGED,
    "parameters/qa.json": stage("qa"),
    "parameters/b.json": stage("b"),
  };
  for (const [files, answer, name] of [
    [beside, "prod.json", "jobs-prod"],
    [beside, "None of these", "jobs-plain"],
    [apart, "qa.json", "jobs-qa"],
  ] as const) {
    await user.click("New");
    await pick(user, "After", folder(files));
    await choose(user, answer);
    await told(user, "stack.yaml in After");
    await assertQueueName(user, name);
  }
});

test("two states ask which, and closing the question opens neither", async (user) => {
  await user.paste(resource("mine"));
  const states = loose({ "a.tfstate": state("a"), "b.tfstate": state("b") });
  await pick(user, "Before", states);
  await choose(user, "Close");
  assert.deepEqual(await user.actions(), { "terraform_data.mine": "create" });
  await pick(user, "Before", states);
  await choose(user, "a.tfstate");
  await told(user, "put on the Before side");
  assert.deepEqual(Object.keys(await user.actions()).sort(), [
    "terraform_data.a (destroy)",
    "terraform_data.mine",
  ]);
});
