import assert from "node:assert/strict";
import { CHAIN, resource } from "./samples.ts";
import { browserTests, type Visitor } from "./visitor.ts";

const test = browserTests();

const network = (version: number, lifecycle = "") => `# main.tf
module "net" {
  source  = "./net"
  release = ${version}
}
locals { network = module.net.id }
${resource("server", `triggers_replace = local.network\n  ${lifecycle}`)}
# net/main.tf
variable "release" {}
${resource("vpc", "triggers_replace = var.release")}
output "id" { value = terraform_data.vpc.id }
`;

const answer = (user: Visitor, question: RegExp) =>
  user.inspector.locator(".explanation", { hasText: question });

test("a replacement leads back to the edit, and each step to its line", async (user) => {
  await user.compare(network(1), network(2));
  await user.select("terraform_data.server");
  const steps = user.inspector.locator(".section > .why li");
  assert.match(
    (await steps.allInnerTexts()).join("\n"),
    /^You changed the input release of module.net from 1 to 2.*vpc is replaced.*its id is not known.*output id.*local.network.*server is replaced/s,
  );
  await steps.filter({ hasText: "The output id" }).getByRole("button").click();
  await user.editor.getByText("var.release").waitFor();
  assert.equal(await user.page.evaluate("getSelection().toString()"), "terraform_data.vpc.id");
});

test("a click on an unknown gives its origin and path", async (user) => {
  await user.paste(network(1));
  await user.select("terraform_data.server");
  await user.inspector
    .locator("li", { hasText: "triggers_replace" })
    .getByRole("button", { name: "known after apply" })
    .click();
  assert.match(
    await answer(user, /known only after apply/).innerText(),
    /vpc is in the configuration.*its id is not known.*output id.*local.network.*triggers_replace/s,
  );
});

test("a data source that a module's depends_on defers says so", async (user) => {
  await user.paste(`# main.tf\n${resource("first")}module "app" {\n  source = "./app"\n  depends_on = [terraform_data.first]\n}
# app/main.tf\ndata "acme_zone" "main" {}\n${resource("record", "input = data.acme_zone.main.id")}`);
  await user.select("module.app.terraform_data.record");
  await user.inspector
    .locator("li", { hasText: "input" })
    .getByRole("button", { name: "known after apply" })
    .click();
  assert.match(
    await answer(user, /known only after apply/).innerText(),
    /module.app has terraform_data.first in its depends_on.*Remove depends_on/s,
  );
});

test("an invalid count leads to what it waits for", async (user) => {
  await user.paste(resource("a") + resource("b", "count = length(terraform_data.a.id)"));
  assert.match(
    await answer(user, /count of terraform_data.b not valid/).innerText(),
    /its id is not known.*-target/s,
  );
});

test("any two nodes have a path between them, or can run at once", async (user) => {
  await user.paste(CHAIN + resource("c", "depends_on = [terraform_data.b]"));
  await user.select("terraform_data.a");
  await user.node("terraform_data.c").click({ modifiers: ["Shift"] });
  assert.match(
    await answer(user, /Why does creating terraform_data.c wait/).innerText(),
    /in depends_on.*main.tf:11.*refers to terraform_data.a.*main.tf:5/s,
  );
  await user.inspector.getByLabel("Compare with").selectOption("terraform_data.other");
  await answer(user, /can run at the same time/).waitFor();
  assert.deepEqual((await user.page.locator(".node.faded .title").allInnerTexts()).sort(), ["b", "c"]);
});

test("create_before_destroy names whom it was inherited from", async (user) => {
  const lifecycle = "lifecycle { create_before_destroy = true }";
  await user.compare(network(1, lifecycle), network(2, lifecycle));
  await user.select("module.net.terraform_data.vpc");
  assert.match(
    await answer(user, /created before the old one/).innerText(),
    /terraform_data.server sets create_before_destroy.*vpc inherits it/s,
  );
});

test("a cycle of the apply order alone is drawn in red, told in order, and has ways out", async (user) => {
  await user.paste(`# main.tf\nmodule "monitor" { source = "./monitor" }\n${resource("shop", "depends_on = [module.monitor]")}
# monitor/main.tf\ncheck "up" {\n  data "acme_status" "now" {}\n  assert {\n    condition = data.acme_status.now.id != ""\n    error_message = "Down."\n  }\n}\n`);
  assert.equal(await user.page.locator('.edge[data-kind="cycle"]').count(), 4);
  assert.match(
    await answer(user, /in a cycle/).innerText(),
    /in depends_on.*read last.*Checks wait.*leads back.*out of the depends_on.*Move the check block/s,
  );
});

test("one click turns a destroy and a create into a move", async (user) => {
  await user.compare(
    resource("a", 'count = 2\n  input = ["x", "y"][count.index]'),
    resource("a", 'for_each = toset(["x", "y"])\n  input = each.key'),
  );
  assert.match(await answer(user, /Did you mean to destroy/).innerText(), /from count to for_each/);
  await user.click("Add 2 moved blocks");
  await user.click("Changes");
  const changes = await user.page.getByRole("region", { name: "Changes" }).innerText();
  assert.match(
    changes,
    /a\["x"\].*Moved from terraform_data.a\[0\].*a\["y"\].*Moved from terraform_data.a\[1\]/s,
  );
  assert.doesNotMatch(changes, /delete|create/);
});

test("a shift of count indexes is pointed out", async (user) => {
  const users = (names: string) =>
    `locals { names = [${names}] }\n${resource("user", "count = length(local.names)\n  input = local.names[count.index]")}`;
  await user.compare(users('"ann", "bob", "cy"'), users('"ann", "cy"'));
  assert.match(
    await answer(user, /Did you mean to shift/).innerText(),
    /user\[1\] is updated to get the settings that terraform_data.user\[2\] has/,
  );
});

test("the pointer and the console show values, but no secret", async (user) => {
  await user.paste(
    `variable "pin" {\n  default = "hunter2"\n  sensitive = true\n}\nlocals {\n  loud = upper("hi")\n  hidden = lower(var.pin)\n}\n${CHAIN}`,
  );
  for (const [word, value] of [
    ["upper", '"HI"'],
    ["lower", "(sensitive value)"],
  ] as const) {
    await user.editor.getByText(word).hover();
    await user.page.getByRole("tooltip").getByText(value, { exact: true }).waitFor();
  }
  await user.click("Console");
  for (const expression of ["[local.loud, var.pin]", "terraform_data.a.id", "local.later"]) {
    await user.inspector.getByLabel("Expression").fill(expression);
    await user.page.keyboard.press("Enter");
  }
  const results = user.inspector.getByRole("list", { name: "Results" });
  await results.getByText("local.later is not declared").waitFor();
  assert.match(
    await results.innerText(),
    /known after apply.*waits for terraform_data.a.id.*\["HI", \(sensitive value\)\]/s,
  );
  await user.append("locals { later = 6 * 7 }");
  await results.getByText("42").waitFor();
});
