import assert from "node:assert/strict";
import { drop, folder, loose, pick } from "./disk.ts";
import { test } from "./harness.ts";
import { told } from "./source.ts";

const box = (pin: string) => `resource "acme_box" "a" {\n  size = 1\n  pin = "${pin}"\n}\n`;

test("dropped schemas of many megabytes make a provider's secrets known", async (user) => {
  const attributes = {
    size: { type: "number", required: true },
    pin: { type: "string", optional: true, sensitive: true },
  };
  const unused = { block: { attributes, description: "x".repeat(10_000) } };
  const types = Object.fromEntries(Array.from({ length: 1_500 }, (_, index) => [`acme_${index}`, unused]));
  const provider = { resource_schemas: { ...types, acme_box: { block: { attributes } } } };
  const schemas = {
    format_version: "1.0",
    provider_schemas: { "registry.opentofu.org/hashicorp/acme": provider },
  };

  await pick(user, "After", folder({ "main.tf": box("opal-river") }));
  await user.node("acme_box.a").click();
  const inspector = user.page.locator(".inspector");
  await inspector.getByText("opal-river").first().waitFor();
  await drop(user, "After", loose({ "out.json": JSON.stringify(schemas) }));
  await told(user, "Read as provider schemas");
  await user.node("acme_box.a").click();
  await inspector.getByText("sensitive").first().waitFor();
  assert.deepEqual(await user.actions(), { "acme_box.a": "create" });
});

test("an edit to a function's source in a dropped folder updates the function", async (user) => {
  const main = `data "archive_file" "code" {
  type        = "zip"
  source_dir  = "\${path.module}/src"
  output_path = "code.zip"
}
resource "terraform_data" "function" {
  input = data.archive_file.code.output_base64sha256
}
`;
  await drop(user, "Before", [folder({ "main.tf": main, "src/handler.py": "print(1)\n" })]);
  await told(user, "in Before");
  await drop(user, "After", [folder({ "main.tf": main, "src/handler.py": "print(2)\n" })]);
  await told(user, "in After");
  assert.equal((await user.actions())["terraform_data.function"], "update");
});
