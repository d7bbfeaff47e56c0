import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { download, drop, folder, loose, pick } from "./disk.ts";
import { test } from "./harness.ts";
import { contents } from "./links.ts";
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

const archiving = (source: string) => `data "archive_file" "code" {
  type        = "zip"
  source_dir  = ${source}
  output_path = "code.zip"
}
resource "terraform_data" "function" {
  input = data.archive_file.code.output_base64sha256
}
`;
const binary = (last: number) => new Uint8Array([127, 69, 76, 70, 0, last]);

for (const [source, path, content] of [
  [`"\${path.module}/src"`, "src/handler.py", (version: number) => `print(${version})\n`],
  [`"\${path.module}/src"`, "src/bootstrap", binary],
  [`"src"`, "src/latin1.properties", (version: number) => new Uint8Array([97, 61, 0xe7 + version])],
  ["path.module", "handler.py", (version: number) => `print(${version})\n`],
] as const) {
  test(`an edit to ${path} in a dropped folder updates the function that packs ${source}`, async (user) => {
    const version = (number: number) => [folder({ "main.tf": archiving(source), [path]: content(number) })];
    await drop(user, "Before", version(1));
    await told(user, "in Before");
    await drop(user, "After", version(2));
    await told(user, "in After");
    assert.equal((await user.actions())["terraform_data.function"], "update");
    await drop(user, "Before", version(2));
    await told(user, "in Before");
    await user.page.getByText("No changes").first().waitFor();
  });
}

test("a link has the digest of a binary file that the plan hashes, and nothing of one that it does not", async (user) => {
  const main = `resource "terraform_data" "a" { input = filebase64sha256("app.jar") }\nlocals { key = "keys.p12" }\n`;
  const version = (number: number) => [
    folder({ "main.tf": main, "app.jar": binary(number), "keys.p12": binary(9) }),
  ];
  await drop(user, "Before", version(1));
  await told(user, "in Before");
  await drop(user, "After", version(2));
  await told(user, "in After");
  const link = await user.shareLink();
  assert.deepEqual(JSON.parse(contents(link)).settings.withheld.files, {
    "app.jar": { filebase64sha256: createHash("sha256").update(binary(2)).digest("base64") },
  });
  const reader = await user.openInNewTab(link);
  assert.deepEqual(await reader.actions(), { "terraform_data.a": "update" });
});

test("a workspace's zip keeps the digests, and a binary file past the limit is only left out", async (user) => {
  const main = `resource "terraform_data" "a" { input = filemd5("a.png") }\nlocals { unused = "backup.tgz" }\n`;
  await drop(user, "Before", [folder({ "main.tf": main, "a.png": binary(1) })]);
  await told(user, "in Before");
  const after = folder({ "main.tf": main, "a.png": binary(2), "backup.tgz": "" });
  truncateSync(join(after, "backup.tgz"), 600 << 20);
  await drop(user, "After", [after]);
  await told(user, "only 512 MiB can be read: backup.tgz");
  await user.button("Open").click();
  const saved = await download(user, "Download as a zip");
  await user.click("New");
  await pick(user, "After", [saved]);
  await told(user, "This workspace file left out a.png");
  assert.deepEqual(await user.actions(), { "terraform_data.a": "update" });
});

test("a link tells that an ignored file was edited, and has no digest to guess its bytes from", async (user) => {
  const main = `resource "terraform_data" "a" { input = filebase64("pin.key") }
data "local_file" "pin" { filename = "pin.key" }
resource "terraform_data" "b" { input = data.local_file.pin.content_base64 }
`;
  const version = (last: number) => [
    folder({ "main.tf": main, ".gitignore": "*.key", "pin.key": binary(last) }),
  ];
  await drop(user, "Before", version(1));
  await told(user, "in Before");
  await drop(user, "After", version(2));
  await told(user, "in After");
  const link = await user.shareLink();
  const { files, before_files } = JSON.parse(contents(link)).settings.withheld;
  assert.deepEqual(
    [before_files, files],
    [{ "pin.key": { version: "before" } }, { "pin.key": { version: "after" } }],
  );
  const reader = await user.openInNewTab(link);
  assert.deepEqual(await reader.actions(), { "terraform_data.a": "update", "terraform_data.b": "update" });
});

test("a page that cannot hash still opens a folder, and names the binary file that it leaves out", async (user) => {
  await user.page.evaluate(() => Object.defineProperty(window, "isSecureContext", { value: false }));
  const main = 'resource "terraform_data" "a" { input = "logo.png" }\n';
  await drop(user, "After", [folder({ "main.tf": main, "logo.png": binary(1) })]);
  await told(user, "came over HTTPS: logo.png");
  assert.deepEqual(await user.actions(), { "terraform_data.a": "create" });
});
