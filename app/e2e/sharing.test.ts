import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { download, loose, pick } from "./disk.ts";
import { test, type Visitor } from "./harness.ts";
import { isAtStep } from "./learner.ts";
import { contents, fragment } from "./links.ts";
import { CHAIN, resource } from "./samples.ts";

const DOC = readFileSync(new URL("../../docs/links.md", import.meta.url), "utf8");
const linkField = (user: Visitor) => user.page.getByLabel("Link", { exact: true });
const slider = (user: Visitor) => user.page.getByRole("slider").first();

test("the manual's example makes a link, and the manual names all that the page writes", async (user) => {
  const example = /```json\n(.*?)```/s.exec(DOC)?.[1] ?? "";
  await user.open(user.url + fragment(example));
  await user.node("terraform_data.app").waitFor();
  assert.deepEqual(await user.actions(), { "terraform_data.db": "update", "terraform_data.app": "create" });
  assert.equal(await user.node("terraform_data.db").getAttribute("aria-pressed"), "true");
  assert.match(await user.inspector.innerText(), /large/);
  assert.equal(await slider(user).inputValue(), "1");
  assert.equal(await user.page.locator(".notice").count(), 0);

  const written = JSON.parse(contents(await user.shareLink()));
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from("terraform_data.app create\nterraform_data.db update\n")) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  assert.equal(written.seen.digest, hash.toString(16).padStart(16, "0"));
  assert.equal(written.seen.digest, JSON.parse(example).seen.digest);
  const inner = ["settings", "view", "position", "seen"].flatMap((key) => Object.keys(written[key]));
  const unnamed = [...Object.keys(written), ...inner].filter(
    (name) => !new RegExp(`[\`.]${name}[\`.]`).test(DOC),
  );
  assert.deepEqual(unnamed, []);
});

test("a link restores an assumption, the folding, the tab and the player's round", async (user) => {
  const counted =
    'variable "n" {\n  type = number\n}\nresource "terraform_data" "many" {\n  count = var.n\n}\n';
  await user.paste(CHAIN + counted);
  await user.click(/assumption$/);
  await user.page.getByLabel("Value of var.n").fill("9");
  await user.page.keyboard.press("Enter");
  await user.settle();
  await user.page.locator('[data-node^="terraform_data.many"]').dblclick();
  await user.node("terraform_data.many[8]").waitFor();
  await user.click("Next round");
  await slider(user).fill("1");
  await user.settle();
  const marks = (who: Visitor) => who.page.locator("[data-node]").allInnerTexts();
  const other = await user.openInNewTab(await user.shareLink());
  assert.equal(await slider(other).inputValue(), "1");
  assert.deepEqual((await marks(other)).sort(), (await marks(user)).sort());

  await other.click("Dependencies");
  const third = await user.openInNewTab(await other.shareLink());
  assert.equal(await third.button("Dependencies").getAttribute("aria-pressed"), "true");
});

test("a lesson keeps its step in a link and over a reload, edited or not", async (user) => {
  await user.open(`${user.url}#lesson=references`);
  await user.click("Step 2");
  await user.page.reload();
  await isAtStep(user, 2);
  await user.append("# mine\n");
  await user.page.reload();
  await isAtStep(user, 2);
  await user.settle();
  const other = await user.openInNewTab(await user.shareLink());
  await isAtStep(other, 2);
  assert.match(await other.editor.innerText(), /# mine/);

  await user.page.bringToFront();
  await user.page.getByLabel("Open the lesson at its start").check();
  await other.open(await linkField(user).inputValue());
  await other.page.locator('[aria-label="Step 1"][aria-pressed="true"]').waitFor();
});

test("likely secrets are listed, and left out unless asked for", async (user) => {
  const text = (pin: string) => `variable "pin" {
  sensitive = true
  default   = "${pin}"
}
resource "terraform_data" "a" { input = var.pin }
resource "terraform_data" "b" { input = "AKIAIOSFODNN7EXAMPLE" }
`;
  await user.compare(text("hunter1"), text("hunter2"));
  const link = await user.shareLink();
  const listed = await user.page.getByRole("region", { name: "Likely secrets" }).innerText();
  assert.match(listed, /3 likely secrets left out.*pin.*main.tf:3.*AWS access key.*Before main.tf:3/s);
  const file = readFileSync(await download(user, "Download a workspace file"), "utf8");
  assert.doesNotMatch(contents(link) + file + listed, /hunter|AKIA/);
  await user.page.getByLabel("Include everything").check();
  await user.page.getByText("3 likely secrets included").waitFor();
  assert.match(contents(await linkField(user).inputValue()), /hunter2/);

  const other = await user.openInNewTab(link);
  assert.deepEqual(await other.actions(), { "terraform_data.a": "update" });
  assert.match(await other.page.locator(".notice").innerText(), /^The sender left out 3 likely secrets/);
});

test("ordinary passwords are left out of the link that is copied, and the plan stays", async (user) => {
  await user.paste(`resource "aws_ecs_task_definition" "api" {
  family                = "api"
  container_definitions = <<-JSON
    [{"name":"api","environment":[{"name":"DB_PASSWORD","value":"Tulip-One1"}]}]
  JSON
}
resource "aws_db_instance" "db" {
  instance_class = "db.t3.micro"
  engine         = "postgres"
  password       = "postgres"
}
resource "terraform_data" "script" { input = "mysql -u root -pTulip-Two2 shop" }
`);
  const link = await user.shareLink();
  await user.page.getByText("3 likely secrets left out").waitFor();
  const text = JSON.parse(contents(link)).after[0].text;
  assert.doesNotMatch(text, /Tulip|password += "postgres"/);
  assert.match(text, /engine += "postgres"/);
  assert.deepEqual(await (await user.openInNewTab(link)).actions(), await user.actions());
});

for (const [rule, text] of [
  [
    "validation",
    `variable "pin" {
  sensitive = true
  default   = "4711-0815"
  validation {
    condition     = can(regex("^[0-9-]+$", var.pin))
    error_message = "Digits only."
  }
}
resource "terraform_data" "a" { input = var.pin }
`,
  ],
  [
    "AllowedPattern",
    `Parameters:
  Pin: { Type: String, NoEcho: true, AllowedPattern: "[0-9-]+", MaxLength: 9, Default: 4711-0815 }
Resources:
  Topic:
    Type: AWS::SNS::Topic
    Properties: { DisplayName: !Ref Pin }
`,
  ],
] as const) {
  test(`a stand-in fails no ${rule}`, async (user) => {
    await user.paste(text);
    const link = await user.shareLink();
    assert.doesNotMatch(contents(link), /4711/);
    const other = await user.openInNewTab(link);
    assert.deepEqual(Object.values(await other.actions()), ["create"]);
    await other.page.getByText("No problems").waitFor();
    assert.equal(await other.page.getByText("would fail").count(), 0);
  });
}

test("a link holds only what its plan needs, and both are told what that alters", async (user) => {
  const main = `resource "terraform_data" "a" { input = filemd5("licence.txt") }
resource "terraform_data" "b" { count = var.n }
variable "n" { default = 1 }
`;
  const files = {
    "main.tf": main,
    "licence.txt": "first-one",
    "notes.txt": "second-one",
    "terraform.tfvars": "n = 2 # third-one",
  };
  await user.openLink(files, { settings: { private: { files: ["terraform.tfvars"] } } });
  const link = await user.shareLink();
  assert.doesNotMatch(contents(link), /-one/);
  const listed = (name: string) =>
    user.page.getByRole("region", { name }).getByRole("listitem").allInnerTexts();
  assert.deepEqual(await listed("In the link"), ["main.tf"]);
  assert.match(
    (await listed("Left out")).join(),
    /terraform.tfvars\s*is kept out of git.*only hashed.*not read/s,
  );
  await user.page.getByText("the link's plan differs for terraform_data.b[1]").waitFor();
  await user.page.getByLabel("Include everything").check();
  assert.equal((await listed("In the link")).length, 4);

  const other = await user.openInNewTab(link);
  await other.page
    .getByText("differs from the one the sender saw. The sender left out n and licence.txt.")
    .waitFor();
});

test("a value that was set for other files stays out of the link", async (user) => {
  const settings = {
    assumptions: { "data.a.b": '"first-one"' },
    stack: { parameters: { Name: "second-one" } },
  };
  await user.openLink({ "main.tf": resource("a") }, { settings });
  assert.doesNotMatch(contents(await user.shareLink()), /-one/);
  assert.match(
    await user.page.getByRole("region", { name: "Left out" }).innerText(),
    /data\.a\.b\s*is not read/,
  );
});

test("a double click on Share leaves its account open", async (user) => {
  await user.paste(resource("a"));
  await user.button("Share").dblclick({ delay: 80 });
  await user.page.getByText("Copied to the clipboard.").waitFor();
  await user.page.getByRole("region", { name: "In the link" }).waitFor();
});

test("a file that does not parse goes in the clear only when the user says so", async (user) => {
  await user.paste('resource "terraform_data" "a" {\n  input = ""first-one"\n}\n');
  assert.doesNotMatch(contents(await user.shareLink()), /first-one/);
  await user.page.getByText("main.tf does not parse, so its secrets").waitFor();
  await user.page.getByLabel("Include everything").check();
  assert.match(contents(await linkField(user).inputValue()), /first-one/);
});

test("with the engine stopped, no link is made until the user asks for one unchecked", async (user) => {
  await user.paste(resource("a"));
  await user.page.workers()[0]?.evaluate("self.onmessage = () => {}; null");
  await user.page.keyboard.insertText(resource("b"));
  await user.click("Cancel");
  await user.button("Share").click();
  await user.page.getByText("could not be checked for secrets").waitFor();
  assert.equal(await linkField(user).count(), 0);
  await user.page.getByLabel("Share them as they are").check();
  await linkField(user).waitFor();
});

test("a long link warns of chat tools, and a huge workspace goes as a file", async (user) => {
  const noise = (bytes: number) => randomBytes(bytes).toString("hex").replace(/.{64}/g, "$&\n");
  await user.paste(resource("a"));
  await user.shareLink();
  assert.equal(await user.page.getByText("chat tools").count(), 0);
  await user.page.keyboard.press("Escape");
  await user.append(noise(2_000).replace(/^/gm, "# "));
  const link = await user.shareLink();
  await user.page.getByText(`${link.length} characters`).waitFor();
  await user.page.getByText("Some chat tools cut").waitFor();
  await user.page.keyboard.press("Escape");

  const big = `${resource("big")}locals { data = file("data.txt") }\n`;
  await pick(user, "After", loose({ "main.tf": big, "data.txt": noise(800_000) }));
  await user.node("terraform_data.big").waitFor();
  await user.button("Share").click();
  await user.page.getByText("too large for a link").waitFor();
  const path = await download(user, "Download a workspace file");
  await user.page.keyboard.press("Escape");
  await user.click("New");
  await pick(user, "After", [path]);
  await user.node("terraform_data.big").waitFor();
  await user.page.reload();
  await user.node("terraform_data.big").waitFor();

  const file = readFileSync(path, "utf8");
  for (const [text, message] of [
    [file.slice(0, 999), "damaged or cut short"],
    [file.replace('"version":1', '"version":2'), "newer planscope"],
  ] as const) {
    await pick(user, "After", loose({ "w.json": text }));
    await user.page.getByText(message).waitFor();
  }
});

test("an embedded view explores and neither edits nor stores", async (user) => {
  await user.paste(CHAIN);
  await user.shareLink();
  await user.button("Copy HTML to embed").click();
  await user.page.getByText("Copied the HTML").waitFor();
  const html = await user.page.evaluate(() => navigator.clipboard.readText());
  const stored = () => user.page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  const before = await stored();
  await user.page.route(`${user.url}slide`, (route) =>
    route.fulfill({ contentType: "text/html", body: html }),
  );
  await user.page.goto(`${user.url}slide`);

  const frame = user.page.frameLocator("iframe");
  await frame.locator('[data-node="terraform_data.b"]').click();
  await frame
    .getByRole("button", { name: /^main.tf:/ })
    .first()
    .click();
  await user.page.keyboard.type("oops");
  await user.page.evaluate((text) => navigator.clipboard.writeText(text), resource("pasted"));
  await user.page.keyboard.press("ControlOrMeta+a");
  await user.page.keyboard.press("ControlOrMeta+v");
  assert.doesNotMatch(await frame.locator(".cm-content").innerText(), /oops|pasted/);
  for (const name of ["Share", "Examples", "Target it", "Add a file", "Use After as Before"]) {
    assert.equal(await frame.getByRole("button", { name }).count(), 0, name);
  }
  assert.equal(await stored(), before);
  assert.ok(
    (await frame.getByRole("link", { name: "Open to edit" }).getAttribute("href"))?.startsWith(
      `${user.url}#v1.`,
    ),
  );
});
