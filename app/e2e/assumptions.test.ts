import assert from "node:assert/strict";
import { test, type Visitor } from "./harness.ts";
import { resource } from "./samples.ts";

const server = (pattern: string) => `data "aws_ami" "base" {
  owners = ["self"]
  filter {
    name   = "name"
    values = ["${pattern}"]
  }
}
resource "aws_instance" "web" {
  ami           = data.aws_ami.base.id
  instance_type = "t3.micro"
}
`;

/** Each field's side and whether it is set. */
async function captions(user: Visitor, key: string): Promise<string[]> {
  const texts = await user.page.locator(`[data-assumption="${key}"] .assumed-value > p`).allInnerTexts();
  return texts.map((text) => text.replace("Reset", "").trim().replace(/\s+/g, " "));
}

test("the real id of a new AMI is After's alone, and Before takes its own", async (user) => {
  await user.compare(server("app-1-*"), server("app-2-*"));
  await user.click(/^Assumptions/);
  await user.enter("Value of data.aws_ami.base", '{ id = "ami-new" }');
  assert.match(await user.node("aws_instance.web").innerText(), /may replace/);
  assert.deepEqual(await captions(user, "data.aws_ami.base"), ["Before Stand-in", "After Your value"]);

  await user.enter("Before's value for data.aws_ami.base", '{ id = "ami-old" }');
  assert.deepEqual(await captions(user, "data.aws_ami.base"), ["Before Your value", "After Your value"]);
  assert.equal((await user.actions())["aws_instance.web"], "replace");
  await user.click("Changes");
  assert.match(await user.page.locator('[data-change="aws_instance.web"]').innerText(), /ami-old.*ami-new/s);
});

test("one value serves both sides until Before is set separately", async (user) => {
  const text = `variable "size" {}\n${resource("a", "input = var.size")}`;
  await user.paste(text);
  await user.click(/^Assumptions/);
  await user.enter("Value of var.size", "2");
  await user.click("Use After as Before");
  assert.deepEqual(await captions(user, "var.size"), ["Both sides Your value"]);
  assert.deepEqual(await user.actions(), {});

  await user.click("Set Before separately");
  await user.enter("Before's value for var.size", "1");
  assert.deepEqual(await user.actions(), { "terraform_data.a": "update" });
  await user.click("Remove Before's own setting");
  assert.deepEqual(await user.actions(), {});
});

test("the assumptions that no change rests on are counted until asked for", async (user) => {
  const idle = `variable "size" {}\n${resource("a", "input = var.size")}`;
  await user.compare(idle + server("app-1-*"), idle + server("app-2-*"));
  await user.click(/^Assumptions/);
  const listed = () =>
    user.page.locator("[data-assumption]").evaluateAll((all) => all.map((it) => it.dataset.assumption));
  assert.deepEqual(await listed(), ["data.aws_ami.base"]);
  await user.inspector.getByText("2 other assumptions lie behind no change.").waitFor();
  await user.click("Show all");
  assert.deepEqual((await listed()).sort(), ["data.aws_ami.base", "existing objects", "var.size"]);
});

test("a value of the wrong shape stays in its field, above the reason", async (user) => {
  const key = "data.aws_ami.base";
  const field = user.page.getByRole("textbox", { name: `Value of ${key}` });
  const refusal = user.inspector.getByRole("alert");
  await user.compare(server("app-*"), server("app-*"));
  await user.click(/^Assumptions/, "Show all");
  for (const [text, reason] of [
    ['"ami-1"', /it is not an object.*such as \{ id/],
    ["{ idd = 1 }", /there is no attribute idd/],
    ["{ id = [] }", /a string is required/],
    ["{ id = ", /cannot be read/],
  ] as const) {
    await user.enter(`Value of ${key}`, text);
    assert.equal(await field.and(user.page.locator(":focus")).inputValue(), text.trim());
    assert.match(await refusal.innerText(), reason);
    assert.deepEqual(await captions(user, key), ["Both sides Your value"]);
  }
  await user.page.reload();
  await user.click(/^Assumptions/);
  assert.equal(await field.inputValue(), "{ id =");
  await user.enter(`Value of ${key}`, '{ id = "ami-1" }');
  await user.button("No problems").waitFor();
  assert.equal(await refusal.count(), 0);
});

test("a secret of the wrong shape stays masked in its field", async (user) => {
  const token = 'data "aws_ssm_parameter" "token" {\n  name = "token"\n}\n';
  const pin = 'variable "pin" {\n  type = number\n  sensitive = true\n}\n';
  await user.paste(token + pin + resource("a", "input = [data.aws_ssm_parameter.token.value, var.pin]"));
  await user.click(/^Assumptions/);
  for (const key of ["data.aws_ssm_parameter.token", "var.pin"]) {
    await user.enter(`Value of ${key}`, '"tulip-meadow"');
    const entry = user.page.locator(`[data-assumption="${key}"]`);
    assert.match(await entry.getByRole("alert").innerText(), /does not fit/);
    assert.equal(await entry.locator("input[type=password]").inputValue(), '"tulip-meadow"');
  }
  await user.page.reload();
  await user.click(/^Assumptions/);
  assert.equal(await user.inspector.locator("input[type=password]").count(), 2);
});
