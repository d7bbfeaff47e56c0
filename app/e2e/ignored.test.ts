/** Which opened files and values are marked as private, and how the marks follow them. */

import assert from "node:assert/strict";
import { download, drop, type Files, folder, loose, pick, pickWith, zip } from "./disk.ts";
import { test, type Visitor } from "./harness.ts";
import { contents } from "./links.ts";
import { call, planText, resource, state } from "./samples.ts";
import { pasteOutsideEditor, told } from "./source.ts";

type Marks = Record<string, string[]>;

/** The lists of `settings.private` in the tab's draft that are not empty. */
async function marks(user: Visitor): Promise<Marks> {
  const stored = await user.page.evaluate(() =>
    localStorage.getItem(sessionStorage.getItem("planscope.own-draft") ?? ""),
  );
  assert.ok(stored, "There is no draft.");
  const all: Marks = JSON.parse(JSON.parse(stored).link).settings?.private ?? {};
  return Object.fromEntries(Object.entries(all).filter(([, names]) => names.length > 0));
}

async function open(user: Visitor, side: string, files: Files): Promise<void> {
  await pick(user, side, folder(files));
  await told(user, `Opened project in ${side}`);
}

const PROJECT = {
  ".gitignore": "*.tfvars\n",
  "main.tf": `variable "owner" {}\n${resource("a", "input = var.owner")}`,
  "terraform.tfvars": 'owner = "marmalade"\n',
};
const MARKED = { files: ["terraform.tfvars"] };

test("a link holds a variable file only if git does not ignore it", async (user) => {
  await open(user, "After", { ...PROJECT, ".gitignore": "" });
  assert.match(await user.sharedJson(), /marmalade/);

  // The first notice has the same words, and must not pass for the second.
  await user.click("Dismiss");
  await open(user, "After", PROJECT);
  await user.click("Use After as Before");
  const json = await user.sharedJson();
  assert.doesNotMatch(json, /marmalade/);
  const { after, before } = JSON.parse(json);
  const paths = [...after, ...before].map((file: { path: string }) => file.path);
  assert.deepEqual(paths, ["main.tf", "main.tf"]);
});

const REPOSITORY = {
  ".git/info/exclude": "mine.tf\nours.tf\n",
  ".git/config": "[core]\n",
  ".gitignore":
    "\ufeff*.tfvars\r\n# main.tf\r\n/top.tf\r\n!ours.tf\r\nvendor/\r\nbuilt/\r\n.terraform/\r\n*.tfstate\r\nMAIN.tf\r\n",
  "live/.gitignore": "!shared.auto.tfvars\n/near.tf\n!built/\n!vendor/main.tf\n",
  "live/main.tf": call("v", "./vendor") + call("b", "./built") + call("far", "acme/far/aws"),
  "live/terraform.tfvars": "",
  "live/shared.auto.tfvars": "",
  "live/top.tf": "",
  "live/near.tf": "",
  "live/mine.tf": "",
  "live/ours.tf": "",
  "live/vendor/main.tf": resource("v"),
  "live/built/near.tf": resource("b"),
  "live/built/mine.tf": "",
  "live/terraform.tfstate": state(),
  "live/.terraform/modules/modules.json": JSON.stringify({
    Modules: [{ Key: "far", Source: "registry.opentofu.org/acme/far/aws", Dir: ".terraform/modules/far" }],
  }),
  "live/.terraform/modules/far/main.tf": resource("far"),
};

const WAYS: Record<string, (user: Visitor) => Promise<void>> = {
  "a picked folder": (user) => pick(user, "After", folder(REPOSITORY)),
  "a dropped folder": (user) => drop(user, "After", [folder(REPOSITORY)]),
  "a zip": async (user) => pick(user, "After", loose({ "repository.zip": await zip(REPOSITORY) })),
};

for (const [way, handOver] of Object.entries(WAYS)) {
  test(`git's rules mark the files of ${way}`, {
    userAgent: "Mozilla/5.0 (X11; Linux x86_64)",
  }, async (user) => {
    await handOver(user);
    await told(user, "live in After: 12 files");
    assert.deepEqual(await marks(user), {
      files: ["built/mine.tf", "mine.tf", "near.tf", "terraform.tfvars", "vendor/main.tf"],
      before_files: ["terraform.tfstate"],
    });
  });
}

test("on a Mac the rules ignore case", {
  userAgent: "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)",
}, async (user) => {
  await open(user, "After", { ...PROJECT, ".gitignore": "*.TFVARS\n" });
  assert.deepEqual(await marks(user), MARKED);
});

test("all of a root in an ignored folder is marked, and so is a link to an ignored file", async (user) => {
  const archive = await zip({
    ".gitignore": "/scratch\n/keys\n",
    "scratch/main.tf": call("net", "../net"),
    "net/main.tf": resource("net"),
    "net/linked.tf": { to: "../keys/values.hcl" },
    "keys/values.hcl": "locals {}\n",
  });
  await pick(user, "Before", loose({ "repository.zip": archive }));
  await told(user, "scratch in Before");
  assert.deepEqual(await marks(user), { before_files: ["../net/linked.tf", "main.tf"] });
});

test("a mark follows a rename, goes with its file, and returns with Undo", async (user) => {
  await open(user, "After", PROJECT);
  await user.click("terraform.tfvars");
  await user.append("# edited\n");
  await user.click("Rename this file");
  await user.enter("File name", "own.auto.tfvars");
  assert.deepEqual(await marks(user), { files: ["own.auto.tfvars"] });
  await user.click("Undo");
  assert.deepEqual(await marks(user), MARKED);

  await user.click("terraform.tfvars", "Close this file");
  assert.deepEqual(await marks(user), {});
  await user.click("Undo");
  assert.deepEqual(await marks(user), MARKED);

  await user.click("Use After as Before");
  assert.deepEqual(await marks(user), { ...MARKED, before_files: MARKED.files });
  await user.click("Before", "Clear");
  assert.deepEqual(await marks(user), MARKED);
});

test("a file that is opened again by itself stays marked, and a root goes by its own rules", async (user) => {
  await open(user, "After", PROJECT);
  await pick(user, "After", loose({ "terraform.tfvars": 'owner = "all"\n' }));
  await told(user, "Overwrote terraform.tfvars");
  assert.deepEqual(await marks(user), MARKED);

  await open(user, "After", { ...PROJECT, ".gitignore": "" });
  assert.deepEqual(await marks(user), {});
  await user.click("Undo");
  assert.deepEqual(await marks(user), MARKED);
});

test("a marked file that comes again under another name or on the other side is marked", async (user) => {
  const local = 'locals { owner = "marmalade" }\n';
  const files = { ".gitignore": "*.tfvars\nlocal.tf\n", "prod.tfvars": 'owner = "jam"\n', "local.tf": local };
  await open(user, "After", { ...PROJECT, ...files });
  await pick(user, "After", loose({ "prod.tfvars": 'owner = "honey"\n' }));
  await told(user, "so that it is read");
  await pick(user, "After", loose({ "local (1).tf": local.replace("marmalade", "syrup") }));
  await told(user, "Opened local (1).tf");
  await pick(user, "Before", loose({ "terraform.tfvars": 'owner = "treacle"\n' }));
  await told(user, "in Before");
  const held = contents(await user.shareLink());
  assert.match(held, /main\.tf/);
  assert.doesNotMatch(held, /marmalade|jam|honey|syrup|treacle/);
});

test("New clears the marks, and the workspace's zip keeps them", async (user) => {
  await open(user, "After", PROJECT);
  await user.button("Open").click();
  const saved = await download(user, "Download as a zip");
  await user.click("New");
  await user.paste('owner = "all"\n');
  assert.deepEqual(await marks(user), {});
  await pick(user, "After", [saved]);
  await user.node("terraform_data.a").waitFor();
  assert.deepEqual(await marks(user), MARKED);
});

const SOURCE = { ".gitignore": "*.tfvars\nlocal.tf\n", "main.tf": resource("a"), "local.tf": resource("b") };

test("a plan's source is marked, whether it comes before or after the plan", async (user) => {
  await open(user, "After", { ...SOURCE, "terraform.tfvars": "n = 1\n" });
  await pasteOutsideEditor(user, planText("a"));
  await told(user, "taken for its source");
  assert.deepEqual(await marks(user), { files: ["local.tf"] });

  await user.click("New");
  await user.paste(planText("a"));
  await pickWith(user.button("Add the source…"), folder(SOURCE));
  await told(user, "Added 2 files");
  assert.deepEqual(await marks(user), { files: ["local.tf"] });
});

test("an attached module is not marked", async (user) => {
  await user.paste(call("far", "acme/far/aws"));
  await user.page.locator('[data-shape="closed"]').click();
  await pickWith(user.button("Attach its folder…"), folder(SOURCE));
  await told(user, "Attached 2 files");
  assert.deepEqual(await marks(user), {});
});

test("a value that the user sets is no longer private", async (user) => {
  const text = ["a", "b", "c"].map((it) => `variable "${it}" {}\n${resource(it, `input = var.${it}`)}`);
  const workspace = {
    planscope: "workspace",
    version: 1,
    after: [{ path: "main.tf", text: text.join("") }],
    settings: {
      variables: { a: "1", b: "2" },
      assumptions: { "var.c": "3" },
      private: { variables: ["a", "b"], assumptions: ["var.c"] },
    },
  };
  await pick(user, "After", loose({ "work.json": JSON.stringify(workspace) }));
  await user.node("terraform_data.c").waitFor();
  await user.click(/^Plan options/);
  await user.page.getByRole("textbox", { name: "Variables", exact: true }).fill("a=1\nb=mine");
  await user.page.keyboard.press("Escape");
  await user.settle();
  assert.deepEqual(await marks(user), { variables: ["a"], assumptions: ["var.c"] });
  await user.click(/^Assumptions/);
  await user.enter("Value of var.c", "4");
  assert.deepEqual(await marks(user), { variables: ["a"] });
});
