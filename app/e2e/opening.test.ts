import assert from "node:assert/strict";
import { download, drop, folder, loose, pick, zip } from "./disk.ts";
import { test, type Visitor } from "./harness.ts";
import { call, resource, state, template } from "./samples.ts";
import { tabs, told } from "./source.ts";

const STATE = state("old");
const REPOSITORY = {
  ".git/main.tf": resource("from_git"),
  "README.md": "# Ours",
  "app/index.js": "",
  "envs/dev/main.tf": resource("dev"),
  "envs/prod/main.tf": `${call("m", "../../modules/net")}module "vpc" {\n  source = "acme/vpc/aws"\n}\n`,
  "envs/prod/.terraform.lock.hcl": "# locked\n",
  "envs/prod/.terraform/terraform.tfstate": STATE,
  "envs/prod/.terraform/providers/terraform-provider-aws": new Uint8Array(1000),
  "envs/prod/.terraform/modules/modules.json": JSON.stringify({
    Modules: [{ Key: "vpc", Source: "registry.terraform.io/acme/vpc/aws", Dir: ".terraform/modules/vpc" }],
  }),
  "envs/prod/.terraform/modules/vpc/main.tf": resource("downloaded"),
  "envs/prod/.terraform/modules/vpc/examples/main.tf": resource("example"),
  "modules/net/main.tf": `resource "terraform_data" "net" {
  input = [file("\${path.module}/files/a.sh"), fileset(path.module, "rules/*.json")]
}`,
  "modules/net/files/a.sh": "echo",
  "modules/net/files/unused.sh": "echo",
  "modules/net/rules/one.json": "{}",
  "modules/unused/main.tf": resource("unused"),
};
const PROD = { "module.m.terraform_data.net": "create", "module.vpc.terraform_data.downloaded": "create" };

async function chooseProd(user: Visitor): Promise<void> {
  const roots = user.page.getByRole("dialog").locator(".menu-item strong");
  await roots.first().waitFor();
  assert.deepEqual(
    (await roots.allInnerTexts()).map((path) => path.replace("project/", "")),
    ["envs/dev", "envs/prod"],
  );
  await roots.last().click();
  await told(user, "in After: 7 files");
  assert.deepEqual(await user.actions(), PROD);
  await user.page.getByText("No problems").waitFor();
}

test("a repository asks for its root, and brings just what that reads", async (user) => {
  await pick(user, "After", folder(REPOSITORY));
  await chooseProd(user);
  assert.deepEqual((await tabs(user)).sort(), [
    "../../modules/net/files/a.sh",
    "../../modules/net/main.tf",
    "../../modules/net/rules/one.json",
    ".terraform.lock.hcl",
    ".terraform/modules/modules.json",
    ".terraform/modules/vpc/main.tf",
    "main.tf",
  ]);
});

test("so does a dropped folder, and a zip from Windows with a huge provider", async (user) => {
  await drop(user, "After", [folder(REPOSITORY)]);
  await chooseProd(user);
  await user.click("New");
  const files = { ...REPOSITORY, "envs/dev/.terraform/providers/big": new Uint8Array(70 << 20) };
  const backslashed = Object.entries(files).map(([path, content]) => [path.replaceAll("/", "\\"), content]);
  await drop(user, "After", loose({ "repo.zip": await zip(Object.fromEntries(backslashed)) }));
  await chooseProd(user);
});

test("two folders are compared, and a downloaded zip brings both back", async (user) => {
  const version = (name: string) => ({ "live/main.tf": call("m", "../net"), "net/main.tf": resource(name) });
  await drop(user, "Before", [folder(version("old"))]);
  await told(user, "in Before: 2 files");
  await pick(user, "After", folder(version("new")));
  await told(user, "in After: 2 files");
  const plan = await user.actions();
  assert.deepEqual(Object.values(plan).sort(), ["create", "delete"]);

  await user.button("Open").click();
  const saved = await download(user, "Download as a zip");
  await user.click("New");
  await pick(user, "Before", [saved]);
  await user.node("module.m.terraform_data.new").waitFor();
  assert.deepEqual(await user.actions(), plan);
  assert.deepEqual(await tabs(user), ["main.tf", "../net/main.tf"]);
});

test("single files join the side, however they were saved", async (user) => {
  const windows = (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const main = 'variable "n" {\n}\nresource "terraform_data" "größe" {\n  count = var.n\n}\n';
  await drop(
    user,
    "After",
    loose({ "main.tf": Buffer.from(windows(main), "utf16le"), "prod.tfvars": windows("n = 1\n") }),
  );
  await told(user, "is now prod.auto.tfvars");
  await pick(user, "After", loose({ "state.json": Buffer.from(windows(STATE), "utf16le") }));
  await told(user, "put on the Before side");
  assert.deepEqual(await user.actions(), {
    "terraform_data.größe[0]": "create",
    "terraform_data.old (destroy)": "delete",
  });
  await user.click("Undo");
  assert.deepEqual(await user.actions(), { "terraform_data.größe[0]": "create" });
});

test("a folder's state is Before, and its templates are offered when it has no configuration", async (user) => {
  await pick(user, "After", folder({ "main.tf": resource("a"), "terraform.tfstate": STATE }));
  await told(user, "state file is on the Before side");
  assert.deepEqual(Object.values(await user.actions()).sort(), ["create", "delete"]);

  await user.click("New");
  await pick(
    user,
    "After",
    folder({ "a.yaml": template("One"), "b.yml": template("Two"), "package.json": "{}" }),
  );
  await user.page.getByRole("dialog").getByText("b.yml").click();
  await told(user, "in After: 1 file");
  assert.deepEqual(await user.actions(), { Two: "create" });
});

test("a saved plan opens alone, from a CI artifact and beside its source, and is shared", async (user) => {
  const change = { actions: ["create"], after: { input: "hunter2" }, after_sensitive: { input: true } };
  const address = { address: "terraform_data.a", mode: "managed", type: "terraform_data", name: "a" };
  const plan = JSON.stringify({
    format_version: "1.2",
    terraform_version: "1.9.0",
    planned_values: {},
    resource_changes: [{ ...address, provider_name: "terraform.io/builtin/terraform", change }],
  });
  for (const paths of [
    loose({ "out.json": Buffer.from(`\ufeff${plan}`, "utf16le") }),
    loose({ "artifact.zip": await zip({ "plan.json": plan }) }),
    loose({ "main.tf": resource("a") + resource("later"), "plan.json": plan }),
  ]) {
    await user.click("New");
    await pick(user, "After", paths);
    await user.node("terraform_data.a").waitFor();
    assert.deepEqual(await user.actions(), { "terraform_data.a": "create" });
  }
  await user.shareLink();
  await user.page.getByText("1 likely secret left out").waitFor();
});

test("what cannot be opened says why, and changes nothing", async (user) => {
  await user.paste(resource("mine"));
  const plan = await zip({ tfplan: new Uint8Array(9), tfstate: "{}", "tfconfig/m-/main.tf": resource("x") });
  const good = await zip({ "main.tf": resource("x").repeat(99_999) });
  // The sizes in the directory and after the data claim one kilobyte.
  const lying = Buffer.from(good);
  lying.writeUInt32LE(1000, lying.lastIndexOf("PK\x01\x02") + 24);
  for (const [name, content, message] of [
    ["my plan.out", plan, 'tofu show -json "my plan.out" > plan.json'],
    ["artifact.zip", await zip({ tfplan: plan }), "tofu show -json tfplan > plan.json"],
    ["cut.zip", good.slice(0, 200), "cut.zip is damaged"],
    ["lying.zip", lying, "lying.zip is damaged"],
    ["locked.zip", await zip({ "main.tf": "" }, "x"), "has a password"],
    ["huge.zip", await zip({ "main.tf": " ".repeat(65 << 20) }), "more than 64 MiB"],
    ["a.bin", new Uint8Array(9), "only text can be opened: a.bin"],
  ] as const) {
    await pick(user, "After", loose({ [name]: content }));
    await told(user, message);
    assert.deepEqual(await user.actions(), { "terraform_data.mine": "create" });
  }
});

test("the code that opens files is not in the first download", async (user) => {
  const fetched = () =>
    user.page.evaluate(() =>
      performance.getEntriesByType("resource").some((it) => it.name.includes("arrival")),
    );
  assert.equal(await fetched(), false);
  await pick(user, "After", loose({ "main.tf": resource("a") }));
  await told(user, "Opened main.tf");
  assert.equal(await fetched(), true);
});
