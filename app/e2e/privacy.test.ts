/** A link comes from a stranger, and what the user pastes is private. */

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { download } from "./exports.ts";
import { test, type Visitor } from "./harness.ts";
import { resource } from "./samples.ts";
import { DIST } from "./site.ts";

/** Visits each tab and each card, and returns all that the page showed outside the editor. */
async function tour(user: Visitor): Promise<string> {
  let shown = "";
  const look = async () => {
    shown += await user.page.evaluate(() => {
      const copy = document.body.cloneNode(true) as HTMLElement;
      for (const editor of copy.querySelectorAll(".cm-editor")) editor.remove();
      return copy.innerHTML;
    });
  };
  for (const tab of ["Dependencies", "Apply order"]) {
    await user.click(tab);
    for (const name of Object.keys(await user.actions())) {
      await user.node(name).dispatchEvent("click");
      await user.settle();
      await look();
    }
  }
  for (const tab of ["Changes", /^Assumptions/]) {
    await user.click(tab);
    await look();
  }
  return shown;
}

test("each request is a plain GET of one of the site's files", async (user) => {
  const files = new Set(["", ...readdirSync(DIST, { recursive: true })]);
  const others: string[] = [];
  const paths: string[] = [];
  user.page.context().on("request", (request) => {
    const path = request.url().replace(user.url, "");
    paths.push(path);
    const isPlain = request.method() === "GET" && !request.postData() && files.has(path);
    if (!isPlain || /canary/i.test(JSON.stringify(request.headers()))) others.push(request.url());
  });
  await user.paste(`
    terraform {
      required_providers { canary = { source = "canary/canary" } }
    }
    module "canary" { source = "https://canary.invalid/module.zip" }
    data "http" "canary" { url = "https://canary.invalid/" }
    resource "canary_thing" "canary" {}
    resource "random_pet" "canary" { prefix = "canary" }`);
  await tour(user);
  await download(user, "HTML report");
  await user.openOwnLink();
  await user.node("random_pet.canary").or(user.page.locator("[data-change]")).first().waitFor();
  assert.ok(paths.includes("packs/random-3.pack"));
  assert.deepEqual(others, []);
  assert.deepEqual(await user.page.context().cookies(), []);
});

test("the policy refuses another origin, an inline script and a handler", async (user) => {
  // The same server under another name is another origin.
  const elsewhere = user.url.replace("127.0.0.1", "localhost");
  const context = await user.page.context().browser()?.newContext();
  const page = (await context?.newPage()) ?? assert.fail("no page");
  await page.goto(user.url);
  const refused = await page.evaluate(`new Promise((resolve) => {
    const directives = [];
    addEventListener("securitypolicyviolation", (event) => {
      if (directives.push(event.effectiveDirective) === 6) resolve(directives.sort());
    });
    fetch("${elsewhere}").catch(() => {});
    document.body.insertAdjacentHTML("beforeend", '<img src="${elsewhere}"><iframe src="${elsewhere}"></iframe><b onclick="1"></b>');
    document.querySelector("body > b").click();
    for (const script of [{ src: "${elsewhere}editor.js" }, { text: "1" }])
      document.body.append(Object.assign(document.createElement("script"), script));
  })`);
  await context?.close();
  assert.deepEqual(refused, [
    "connect-src",
    "frame-src",
    "img-src",
    "script-src-attr",
    "script-src-elem",
    "script-src-elem",
  ]);
});

test("markup in names, values, messages and file names stays text", async (user) => {
  const markup = "<img class=planted src=x>";
  const text = `
    variable "unset" { description = "${markup}" }
    ${resource("a", `for_each = toset(["${markup}"])\n input = { "${markup}" = "${markup}", unset = var.unset }`)}
    output "o" { value = "${markup}" }
    check "c" {
      assert {
        condition     = length(terraform_data.a) == 0
        error_message = "${markup}"
      }
    }`;
  await user.openLink({ "main.tf": text, [`${markup}.tf`]: `locals { a = file("${markup}") }` });
  const shown = await tour(user);
  assert.ok(shown.includes("&lt;img class=planted src=x&gt;"));
  assert.ok(!shown.includes('<img class="planted"'));
});

test("a sensitive value is nowhere outside the editor, nor is what is derived from it", async (user) => {
  const version = (secret: string) => `
    variable "word" {
      default   = "${secret}"
      sensitive = true
    }
    resource "aws_s3_bucket" "b" {
      bucket = var.word
      tags   = { note = upper(var.word) }
    }
    ${resource("copy", "input = var.word")}
    ${resource("user", "triggers_replace = [terraform_data.copy.output, aws_s3_bucket.b.arn]")}
    output "tags" { value = aws_s3_bucket.b.tags_all }`;
  await user.compare(version("hunter2-old"), version("hunter2-new"));
  const shown = await tour(user);
  assert.match(shown, /sensitive/);
  assert.doesNotMatch(shown, /hunter2/i);
});
