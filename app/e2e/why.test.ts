import assert from "node:assert/strict";
import { test, type Visitor } from "./harness.ts";
import { CHAIN, resource } from "./samples.ts";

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

const clickUnknown = (user: Visitor, attribute: string) =>
  user.inspector
    .locator("li", { hasText: attribute })
    .getByRole("button", { name: "known after apply" })
    .click();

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
  await clickUnknown(user, "triggers_replace");
  assert.match(
    await answer(user, /known only after apply/).innerText(),
    /vpc is in the configuration.*its id is not known.*output id.*local.network.*triggers_replace/s,
  );
});

test("a data source that a module's depends_on defers says so", async (user) => {
  await user.paste(`# main.tf\n${resource("first")}module "app" {\n  source = "./app"\n  depends_on = [terraform_data.first]\n}
# app/main.tf\ndata "acme_zone" "main" {}\n${resource("record", "input = data.acme_zone.main.id")}`);
  await user.select("module.app.terraform_data.record");
  await clickUnknown(user, "input");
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

test("an edge gives its reason under the pointer, and its line on a click", async (user) => {
  await user.paste(
    `${resource("a")}locals { id = terraform_data.a.id }\n${resource("b", "input = local.id")}`,
  );
  const box = await user.page.locator(".edge .line").boundingBox();
  assert.ok(box);
  await user.page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
  assert.match(
    await user.page.getByRole("tooltip").innerText(),
    /b waits for terraform_data.a.*b refers to local.id.*main.tf:\d.*local.id refers to terraform_data.a/s,
  );
  await user.page.mouse.down();
  await user.page.mouse.up();
  await user.editor.focus();
  assert.equal(await user.page.evaluate("getSelection().toString()"), "local.id");
});

test("against a state file, a chain starts at the line that no longer matches", async (user) => {
  const attributes = { id: "1", triggers_replace: { value: "shop-dev", type: "string" } };
  const provider = 'provider["terraform.io/builtin/terraform"]';
  const resources = [
    { mode: "managed", type: "terraform_data", name: "a", provider, instances: [{ attributes }] },
  ];
  await user.paste(
    `variable "env" { default = "prod" }\n${resource("a", 'triggers_replace = format("shop-%s", var.env)')}`,
  );
  await user.pasteAtFocus(JSON.stringify({ version: 4, serial: 1, lineage: "x", resources }));
  await user.select("terraform_data.a");
  assert.match(
    await user.inspector.locator(".section > .why li").first().innerText(),
    /var.env is set to "prod", but what is in the state fits "dev". main.tf:1/,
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
    /terraform_data.server sets create_before_destroy.*how module.net.terraform_data.vpc inherits it/s,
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

test("of two loops through one node, the shortest is the red one", async (user) => {
  const uses = (name: string, ...others: string[]) =>
    resource(name, `input = [${others.map((other) => `terraform_data.${other}.id`).join(", ")}]`);
  await user.paste(uses("a", "c", "b") + uses("b", "a") + uses("c", "d") + uses("d", "a"));
  assert.equal(await user.page.locator('.edge[data-kind="cycle"]').count(), 2);
  assert.match(
    await answer(user, /in a cycle/).innerText(),
    /a refers to terraform_data.b. main.tf:2.*b refers to terraform_data.a. main.tf:5.*Remove one of the references/s,
  );
});

const inModule = (name: string) =>
  `# main.tf\nmodule "${name}" { source = "./m" }\n# m/main.tf\n${resource("a", "input = 1")}`;

for (const [kind, before, after] of [
  ["a rename", resource("a", "input = 1"), resource("b", "input = 1")],
  ["a move into a module", resource("a", "input = 1"), inModule("new")],
  ["a module with a new name", inModule("old"), inModule("new")],
] as const) {
  test(`${kind} is offered as a moved block`, async (user) => {
    await user.compare(before, after);
    await answer(user, new RegExp(`looks like ${kind}`)).waitFor();
    await user.click("Add the moved block");
    assert.deepEqual(Object.values(await user.actions()), ["move"]);
  });
}

test("one click turns a destroy and a create into a move", async (user) => {
  await user.compare(
    resource("a", 'count = 2\n  input = ["x", "y"][count.index]'),
    resource("a", 'for_each = toset(["x", "y"])\n  input = each.key'),
  );
  assert.match(await answer(user, /Did you mean to destroy/).innerText(), /from count to for_each/);
  await user.click("Add 2 moved blocks", "Changes");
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

test("the pointer shows each turn of a dynamic block, and what a variable file comes to", async (user) => {
  await user.paste(`# main.tf\nvariable "ports" { type = list(number) }\nresource "acme_firewall" "a" {
  dynamic "rule" {\n    for_each = var.ports\n    content { port = abs(rule.value) }\n  }\n}
# terraform.tfvars\nports = ["80", "443"]\n`);
  const tip = user.page.getByRole("tooltip");
  await user.click("main.tf");
  await user.editor.getByText("abs").hover();
  assert.match(await tip.innerText(), /rule\[0\]\s+80.*rule\[1\]\s+443/s);
  await user.click("terraform.tfvars");
  await user.editor.getByText("443").hover();
  await tip.getByText("[80, 443]").waitFor();
});

test("the pointer shows values while a node is selected", async (user) => {
  await user.paste(resource("a", 'input = upper("hi")'));
  await user.select("terraform_data.a");
  await user.editor.getByText("upper").hover();
  await user.page.getByRole("tooltip").getByText('"HI"').waitFor();
});

test("the console looks inside a module", async (user) => {
  await user.paste(network(7));
  await user.click("Console");
  await user.inspector.getByLabel("Module").selectOption("module.net");
  await user.inspector.getByLabel("Expression").fill("var.release * 6");
  await user.page.keyboard.press("Enter");
  await user.inspector.getByText("42").waitFor();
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
