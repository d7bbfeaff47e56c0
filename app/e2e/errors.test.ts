/** What the page shows beside an error: the plan that it is about, its cause, and advice that works. */

import assert from "node:assert/strict";
import { test, type Visitor } from "./harness.ts";
import { resource } from "./samples.ts";

const guarded = (body: string) => resource("db", `${body}\n  lifecycle {\n    prevent_destroy = true\n  }`);
const concerns = (user: Visitor) => user.page.locator(".concerns");
const noProblems = (user: Visitor) => user.button("No problems").waitFor();

test("a replacement that prevent_destroy forbids is drawn, with its cause", async (user) => {
  await user.compare(guarded('triggers_replace = "v1"'), guarded('triggers_replace = "v2"'));
  assert.equal(await user.settle(), "ready");
  assert.equal((await user.actions())["terraform_data.db"], "replace");
  assert.match(await user.page.locator(".banners").innerText(), /This plan would fail/);
  assert.match(await concerns(user).innerText(), /stop the plan\?.*"v1".*"v2".*sets prevent_destroy/s);
});

test("a protected count that becomes for_each is mended by the offered moved blocks", async (user) => {
  await user.compare(
    guarded('count = 2\n  input = ["a", "b"][count.index]'),
    guarded('for_each = toset(["a", "b"])\n  input = each.key'),
  );
  assert.equal((await user.actions())["terraform_data.db[0] (destroy)"], "delete");
  await user.click("Add 2 moved blocks");
  await noProblems(user);
  assert.deepEqual(await user.actions(), {
    'terraform_data.db["a"]': "move",
    'terraform_data.db["b"]': "move",
  });
});

test("an invalid count shows its block and its cause, and not the last good plan", async (user) => {
  await user.compare(resource("a"), resource("a", "count = -1"));
  assert.equal(await user.settle(), "ready");
  assert.match(await user.node("terraform_data.a").innerText(), /count unknown/);
  assert.match(await concerns(user).innerText(), /count of terraform_data\.a not valid\?.*negative/s);

  await user.paste(resource("a") + resource("b") + resource("c", "count = length(terraform_data.b.id)"));
  assert.equal(await user.settle(), "ready");
  assert.match(
    await concerns(user).innerText(),
    /count of terraform_data\.c not valid\?.*terraform_data\.b/s,
  );
});

test("an invalid for_each of a module call has its cause too", async (user) => {
  const call = (keys: string) => `module "svc" {\n  source = "./svc"\n  for_each = ${keys}\n}\n`;
  await user.openLink({ "main.tf": call('toset(["a"])'), "svc/main.tf": resource("task") });
  await user.paste(call('["a"]'));
  assert.equal(await user.settle(), "ready");
  assert.match(await concerns(user).innerText(), /for_each of module\.svc not valid\?.*toset/s);
});

test("a change set that AWS would refuse is drawn, and not the last good one", async (user) => {
  const template = (type: string, more = "") => `Resources:\n  Jobs:\n    Type: ${type}\n${more}`;
  const added = "  Logs:\n    Type: AWS::S3::Bucket\n";
  await user.compare(template("AWS::SQS::Queue"), template("AWS::SNS::Topic", added));
  assert.equal(await user.settle(), "ready");
  assert.match(await user.page.locator(".banners").innerText(), /AWS would refuse this.*resource type/s);
  assert.equal((await user.actions()).Logs, "create");
});

test("a failed validation shows its plan, but a local with no value keeps the last good one", async (user) => {
  const sized = (size: string) =>
    `variable "size" {\n  default = ${size}\n  validation {\n    condition = var.size < 5\n` +
    `    error_message = "Too large."\n  }\n}\n${resource("a", "input = var.size")}`;
  await user.compare(sized("1"), sized("9"));
  assert.equal(await user.settle(), "ready");
  assert.deepEqual(await user.actions(), { "terraform_data.a": "update" });

  await user.paste(`locals {\n  size = lower([])\n}\n${resource("a", "triggers_replace = local.size")}`);
  assert.equal(await user.settle(), "stale");
  assert.deepEqual(await user.actions(), { "terraform_data.a": "update" });
});

const group = (rule: string) =>
  `resource "aws_security_group" "web" {\n  ingress {\n    from_port = 80\n    to_port = 80\n` +
  `    protocol = "tcp"\n    ${rule}\n  }\n}\n`;

test("the advice for a security group that names its own id gives a plan", async (user) => {
  await user.paste(group("security_groups = [aws_security_group.web.id]"));
  const advice = await user.problems.innerText();
  assert.match(advice, /self = true/);
  assert.doesNotMatch(advice, /local/);

  await user.paste(`locals {\n  id = aws_security_group.web.id\n}\n${group("security_groups = [local.id]")}`);
  assert.match(await concerns(user).innerText(), /cannot use its own attributes, not even by way of/);

  await user.paste(group("self = true"));
  await noProblems(user);
  assert.deepEqual(await user.actions(), { "aws_security_group.web": "create" });
});

test("a fragment has one error for each name without a value, and none once all have one", async (user) => {
  await user.paste(resource("a", "input = [var.name, local.size, terraform_data.far.id]"));
  await user.button("3 errors").waitFor();
  await user.click("Use After as Before");
  await user.button("3 errors").waitFor();

  await user.click("Assumptions tab");
  await user.enter("Value of var.name", '"web"');
  await user.button("2 errors").waitFor();
  await user.enter("Value of local.size", "2");
  await user.enter("Value of terraform_data.far", '{ id = "far-1" }');
  await noProblems(user);
  assert.deepEqual(await user.actions(), {
    "var.name (missing)": null,
    "local.size (missing)": null,
    "terraform_data.far (missing)": null,
  });
});

test("a fragment whose names all have values has no errors after Use After as Before", async (user) => {
  await user.paste(resource("a", "input = [var.name, module.net.id, data.aws_region.here.name]"));
  await user.click("Assumptions tab");
  await user.enter("Value of var.name", '"web"');
  await user.enter("Value of module.net", '{ id = "net-1" }');
  await user.enter("Value of data.aws_region.here", '{ name = "eu-west-1" }');
  await noProblems(user);
  await user.click("Use After as Before");
  await noProblems(user);
});

test("a group of errors gives one number above its list and on its button", async (user) => {
  const using = (...names: string[]) =>
    `${names.map((name, index) => resource(`r${index}`, `input = var.${name}`)).join("")}variable "other" {}\n`;
  await user.paste(using("a", "b", "c", "d", "a"));
  assert.match(await user.problems.innerText(), /4 cases in 5 places/);
  await user.click("List all 4");
  const first = user.problems.getByRole("listitem").filter({ hasText: /^var\.a / });
  assert.deepEqual(await first.getByRole("button").allInnerTexts(), ["main.tf:2", "main.tf:14"]);

  for (const names of ["abcde", "aaaaa"]) {
    await user.paste(using(...names));
    assert.match(await user.problems.innerText(), /5 times.*List all 5/s);
  }
});
