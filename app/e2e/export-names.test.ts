/** Awkward names stay text in every export, as the programs that read each format see it. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { marked } from "marked";
import { blankPage, download, exported, openFile } from "./exports.ts";
import { test, type Visitor } from "./harness.ts";

const KEYS = [
  'say "hi"',
  "a.b[0]{c}(d)|e",
  "C:\\new\\",
  "two\nlines",
  "<img src=x>",
  "</svg></pre>]]>",
  "&amp; &#35; #35;",
  "`a` ``b```",
  "**a** _b_ ~c~",
  "@octocat #12",
  "GH-1 :smile:",
  "$$x$$ fa:fa-car",
  "%%{init: {}}%%",
  "direction LR",
  "style a:#f00;",
  "www.example.com",
  "end --> x; \\N",
  "日本語 שלום 🚀",
];

/** HCL reads a string as JSON does, once its template signs are doubled. */
const literal = (key: string) => JSON.stringify(key).replace(/([$%])\{/g, "$1$1{");
const TITLES = KEYS.map((key, index) => `r${index}[${literal(key)}]`);
const ADDRESSES = TITLES.map((title) => `terraform_data.${title}`);
const MODULE = `module.m[${literal('<b>"x"')}]`;

function files(version: string): string {
  const block = (key: string, index: number) => `resource "terraform_data" "r${index}" {
  for_each         = toset([${literal(key)}])
  triggers_replace = { (each.key) = "${version} \${each.key}" }
  lifecycle { create_before_destroy = true }
}
`;
  return `# main.tf
${KEYS.map(block).join("")}
module "m" {
  source   = "./m"
  for_each = toset([${literal('<b>"x"')}])
}
check "c" {
  assert {
    condition     = length(module.m) == 0
    error_message = ${literal(KEYS.join(" "))}
  }
}
# m/main.tf
resource "terraform_data" "inner" { input = "${version}" }
`;
}

async function plan(user: Visitor): Promise<void> {
  await user.compare(files("old"), files("new"));
  assert.equal(await user.settle(), "ready");
}

function assertHolds(found: string[], wanted: string[]): void {
  assert.deepEqual(
    wanted.filter((text) => !found.includes(text)),
    [],
  );
}

/** Hosts such as GitHub lag behind, and the two releases read labels differently. */
const MERMAIDS = ["mermaid", "mermaid-11"];

/** Mermaid wraps labels at spaces, so white space does not count. */
const squeezed = (text: string) => text.replace(/[\s\u2060]/g, "");

/** Asserts that each release of Mermaid draws the chart, with all these texts in it. */
async function assertDrawn(user: Visitor, chart: string, texts: string[]): Promise<void> {
  for (const release of MERMAIDS) {
    const page = await blankPage(user);
    await page.addScriptTag({ path: fileURLToPath(import.meta.resolve(`${release}/dist/mermaid.min.js`)) });
    await page.evaluate(`(async () => {
      mermaid.initialize({ startOnLoad: false, securityLevel: "strict" });
      document.body.innerHTML = (await mermaid.render("chart", ${JSON.stringify(chart)})).svg;
    })()`);
    assert.equal(await page.locator("svg :is(a, img, i, em, code, math)").count(), 0, release);
    const labels = squeezed((await page.locator(".node, .cluster-label").allTextContents()).join(""));
    const missing = texts.filter((text) => !labels.includes(squeezed(text)));
    assert.deepEqual(missing, [], release);
  }
}

test("Graphviz reads the DOT export", async (user) => {
  await plan(user);
  const drawn = execFileSync("dot", ["-Tsvg"], { input: await exported(user, "DOT"), encoding: "utf8" });
  const page = await blankPage(user);
  await page.setContent(drawn);
  assertHolds(await page.locator("text").allTextContents(), [...ADDRESSES, MODULE]);
});

test("Mermaid reads its export", async (user) => {
  await plan(user);
  await assertDrawn(user, await exported(user, "Mermaid"), [...TITLES, MODULE]);
});

test("Chromium reads the SVG and the HTML", async (user) => {
  await plan(user);
  for (const format of ["SVG", "HTML report"]) {
    const page = await openFile(user, await download(user, format));
    const texts = await page
      .locator("text")
      .evaluateAll((all) => all.map((it) => it.firstChild?.textContent ?? ""));
    assertHolds(texts, [...TITLES, MODULE]);
    assert.equal(await page.locator("parsererror, img, script").count(), 0);
    if (format === "SVG") continue;
    assertHolds(await page.locator("h3 code").allTextContents(), ADDRESSES);
    assertHolds(await page.locator("#checks p").allTextContents(), [KEYS.join(" ").replaceAll("`", "")]);
  }
});

test("in Markdown, nothing of the user's is markup, a mention or a reference", async (user) => {
  await plan(user);
  const page = await blankPage(user);
  await page.setContent(await marked.parse(await exported(user, "Markdown"), { gfm: true }));
  assertHolds(await page.locator("li code").allTextContents(), ADDRESSES);
  assert.deepEqual(await page.locator("a, img, svg, del, b").allTextContents(), []);
  const chart = (await page.locator(".language-mermaid").textContent()) ?? "";
  await page.locator("code").evaluateAll((all) => {
    for (const code of all) code.remove();
  });
  assert.doesNotMatch((await page.locator("body").textContent()) ?? "", /[@#$`]|GH-|:smile|www\./);
  await assertDrawn(user, chart, TITLES);
});

test("a plan past Mermaid's limits is cut to a diagram that it draws", async (user) => {
  const block = (index: number) =>
    `resource "terraform_data" "r${index}" { input = [${[1, 2, 3].map((step) => (index < 20 ? 0 : `terraform_data.r${index - (index % 20) - 20 + ((index + step) % 20)}.id`))}] }\n`;
  await user.paste(Array.from({ length: 320 }, (_, index) => block(index)).join(""));
  await user.click("View");
  await user.page.getByLabel("Unfold everything").check();
  await user.settle();
  await assertDrawn(user, await exported(user, "Mermaid"), ["The whole diagram has 320 cards.", "r0"]);
});
