import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { saved } from "./disk.ts";
import { download, exported, openFile } from "./exports.ts";
import { test } from "./harness.ts";
import { CHAIN, resource } from "./samples.ts";

const server = (image: string, password: string) => `
variable "password" {
  default   = "${password}"
  sensitive = true
}
resource "terraform_data" "server" {
  triggers_replace = "${image}"
}
resource "terraform_data" "login" {
  input = [terraform_data.server.id, var.password]
}
`;

/** Each card's place beside the first one, whatever the zoom, and whether it is faded. */
function cards(nodes: (HTMLElement | SVGElement)[]) {
  const placed = nodes.map((node) => {
    const box = (node.querySelector(":scope > rect") ?? node).getBoundingClientRect();
    // The page fades a card by its colours, and a picture by its opacity.
    const faded = node.classList.contains("faded") || Number(getComputedStyle(node).opacity) < 1;
    return { name: node.dataset.node, box, faded };
  });
  placed.sort((a, b) => `${a.name}`.localeCompare(`${b.name}`));
  const first = placed[0]?.box ?? new DOMRect();
  return placed.map(({ name, box, faded }) => ({
    name,
    faded,
    x: ((box.x - first.x) * 50) / first.height,
    y: ((box.y - first.y) * 50) / first.height,
  }));
}

test("the SVG has the cards on show, where they stand and with the selection's fading", async (user) => {
  await user.compare(
    CHAIN + resource("same"),
    CHAIN.replace('"one"', '"two"') + resource("same") + resource("z"),
  );
  await user.append(resource("new"));
  await user.select("terraform_data.b");
  const onPage = await user.page.locator("[data-node]").evaluateAll(cards);
  const picture = await openFile(user, await download(user, "SVG"));
  const inFile = await picture.locator("[data-node]").evaluateAll(cards);
  assert.deepEqual(
    inFile.map(({ name, faded }) => [name, faded]),
    onPage.map(({ name, faded }) => [name, faded]),
  );
  assert.ok(onPage.some((card) => card.faded) && onPage.some((card) => !card.faded));
  inFile.forEach(({ x, y }, index) => {
    assert.ok(Math.hypot(x - (onPage[index]?.x ?? 0), y - (onPage[index]?.y ?? 0)) < 2);
  });
  await picture.getByText("goes before").waitFor();
});

test("a filter holds for a picture, which says so, and not for a report", async (user) => {
  await user.compare(CHAIN, CHAIN.replace('"one"', '"two"') + resource("new"));
  await user.click("1 create");
  const svg = await exported(user, "SVG");
  assert.deepEqual(svg.match(/data-node="[^"]+"/g), ['data-node="terraform_data.new"']);
  assert.match(svg, /Only these are drawn: create/);
  assert.match(await exported(user, "Markdown"), /\*\*update\*\* `terraform_data\.b`/);
});

test("the PNG is the SVG at twice the size, light or dark", async (user) => {
  const [, width, height] = /width="(\d+)" height="(\d+)"/.exec(await exported(user, "SVG")) ?? [];
  const paint = async () => {
    const png = await readFile(await download(user, "PNG"));
    return user.page.evaluate(async (bytes) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context?.drawImage(image, 0, 0);
      const pixels = new Uint32Array(
        context?.getImageData(0, 0, image.width, image.height).data.buffer ?? [],
      );
      return { size: [image.width, image.height], corner: pixels[0], colours: new Set(pixels).size };
    }, Array.from(png));
  };
  const light = await paint();
  assert.deepEqual([light.size, light.corner], [[2 * Number(width), 2 * Number(height)], 0xffffffff]);
  assert.ok(light.colours > 100);
  await user.button("Export").click();
  await user.page.getByLabel("Dark colours").check();
  await user.page.keyboard.press("Escape");
  assert.equal((await paint()).corner, 0xff1c1715);
});

test("the report opens from disk, explains with source lines, and follows the colour scheme", async (user) => {
  await user.compare(server("old", "hunter-one"), server("new", "hunter-two"));
  const report = await openFile(user, await download(user, "HTML report"));
  const first = report.locator("[data-change]").first();
  assert.equal(await first.getAttribute("data-change"), "terraform_data.server");
  assert.match(await first.innerText(), /You changed.*main\.tf:7\s+triggers_replace = "new"/s);
  assert.match(await first.locator(".diff").innerText(), /"old" → "new"\s+forces replacement/);
  assert.doesNotMatch(await report.content(), /hunter/);
  const card = report.locator("[data-node] > rect").first();
  assert.equal(await card.evaluate((it) => getComputedStyle(it).fill), "rgb(255, 255, 255)");
  await report.emulateMedia({ colorScheme: "dark" });
  assert.equal(await card.evaluate((it) => getComputedStyle(it).fill), "rgb(31, 34, 41)");
});

test("Markdown is copied, and its link opens the same plan without the secret", async (user) => {
  await user.compare(server("old", "hunter-one"), server("new", "hunter-two"));
  assert.doesNotMatch(await exported(user, "Markdown"), /#v1\./);
  await user.button("Export").click();
  await user.page.getByLabel("Add a link").check();
  await user.button("Copy Markdown").click();
  await user.page.getByText("Markdown is on the clipboard.").waitFor();
  const comment = await user.page.evaluate(() => navigator.clipboard.readText());
  const reader = await user.openInNewTab(/\(<(.+)>\)/.exec(comment)?.[1]);
  assert.deepEqual(await reader.actions(), await user.actions());
  assert.match(await reader.editor.innerText(), /triggers_replace = "new"/);
  assert.doesNotMatch(comment + (await reader.editor.innerText()), /hunter/);
});

test("JSON is that of the tool on show", async (user) => {
  await user.paste(server("new", "hunter-two"));
  const plan = JSON.parse(await exported(user, "Plan JSON"));
  assert.deepEqual(plan.resource_changes[0].change.after_sensitive.input, [false, true]);
  assert.equal(plan.configuration.root_module.resources.length, 2);

  await user.click("New");
  await user.paste("Resources:\n  Queue:\n    Type: AWS::SQS::Queue\n");
  assert.equal(JSON.parse(await exported(user, "Change set JSON")).Changes[0].ResourceChange.Action, "Add");
  assert.match(await exported(user, "Markdown"), /\*\*add\*\* `Queue`/);
});

test("with nothing to export, or a stale graph, the menu says what to do", async (user) => {
  await user.append('resource "');
  await user.button("Export").click();
  await user.page.getByText("Fix the errors first.").waitFor();
  await user.click("New");
  await user.button("Export").click();
  await user.page.getByText("There is nothing to export yet.").waitFor();
});

test("the menu fits a phone", { viewport: { width: 360, height: 740 } }, async (user) => {
  await user.button("Export").click();
  for (const part of [user.page.locator(".menu-panel"), user.button("Share"), user.button(/^Plan options/)]) {
    const box = await part.boundingBox();
    assert.ok(box && box.width >= 24 && box.x >= 0 && box.x + box.width <= 360);
  }
  assert.match(await saved(user, () => user.button(/^Mermaid/).click()), /plan\.mmd$/);
});
