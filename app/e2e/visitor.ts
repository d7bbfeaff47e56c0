/** The page as a user handles it. */

import assert from "node:assert/strict";
import type { BrowserContextOptions, Locator, Page } from "playwright-core";
import { contents, fragment } from "./links.ts";
import type { Site } from "./site.ts";

export class Visitor {
  constructor(
    readonly page: Page,
    readonly url: string,
  ) {}

  async open(url = this.url): Promise<void> {
    await this.page.goto(url);
    await this.settle();
  }

  /** Loads the page afresh. Going straight to a link would only change the fragment. */
  async reopen(url: string): Promise<void> {
    await this.page.goto("about:blank");
    await this.open(url);
  }

  /** Shares, and opens the link as its reader would. */
  async openOwnLink(): Promise<void> {
    await this.reopen(await this.shareLink());
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.settle();
  }

  async openInNewTab(url = this.url): Promise<Visitor> {
    const other = new Visitor(await this.page.context().newPage(), this.url);
    await other.open(url);
    return other;
  }

  /** Opens a link that holds these files as After, and any other members. */
  async openLink(files: Record<string, string>, others: object = {}): Promise<void> {
    const after = Object.entries(files).map(([path, text]) => ({ path, text }));
    await this.open(this.url + fragment(JSON.stringify({ version: 1, after, ...others })));
  }

  /** Waits until the engine has answered, and returns the state of the graph. */
  async settle(): Promise<string | null> {
    await this.page.evaluate("new Promise(requestAnimationFrame)");
    const stage = this.page.locator('[data-graph]:not([data-graph="busy"])');
    await stage.waitFor({ state: "attached" });
    return stage.getAttribute("data-graph");
  }

  get editor(): Locator {
    return this.page.locator(".cm-content");
  }

  get inspector(): Locator {
    return this.page.getByRole("complementary", { name: "Inspector" });
  }

  get problems(): Locator {
    return this.page.getByRole("list", { name: "Problems" });
  }

  field(name: string): Locator {
    return this.page.getByRole("textbox", { name, exact: true });
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** Clicks each button in turn, and waits for the plan after each. */
  async click(...names: (string | RegExp)[]): Promise<void> {
    for (const name of names) {
      await this.button(name).first().click();
      await this.settle();
    }
  }

  /** Fills a field and presses Enter. */
  async enter(label: string, text: string): Promise<void> {
    await this.field(label).fill(text);
    await this.page.keyboard.press("Enter");
    await this.settle();
  }

  /** Pastes over all the text of the open file, through the real clipboard. */
  async paste(text: string): Promise<void> {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.pasteAtFocus(text);
  }

  async pasteAtFocus(text: string): Promise<void> {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.page.keyboard.press("ControlOrMeta+v");
    await this.settle();
  }

  /** Types at the end of the open file. */
  async append(text: string): Promise<void> {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+End");
    await this.page.keyboard.insertText(text);
    await this.settle();
  }

  /** Pastes one configuration, makes it the Before side, and pastes another. */
  async compare(beforeText: string, afterText: string): Promise<void> {
    await this.paste(beforeText);
    await this.click("Use After as Before");
    await this.paste(afterText);
  }

  async openExample(title: string): Promise<void> {
    await this.button("Examples").click();
    const previous = await this.editor.textContent();
    await this.page.locator(".menu-item", { hasText: title }).click();
    await this.page.waitForFunction(
      (text) => document.querySelector(".cm-content")?.textContent !== text,
      previous,
    );
    await this.settle();
  }

  node(name: string): Locator {
    return this.page.locator(`[data-node=${JSON.stringify(name)}]`);
  }

  async openLesson(folder: string): Promise<void> {
    await this.page.goto(`${this.url}#lesson=${folder}`);
    await this.page.getByRole("region", { name: "Lesson" }).waitFor();
    await this.settle();
  }

  async select(name: string): Promise<void> {
    await this.node(name).click();
    await this.settle();
  }

  /** Each drawn node's action, or `null` if it has none, by its name. */
  async actions(): Promise<Record<string, string | null>> {
    const entries = await this.page
      .locator("[data-node]")
      .evaluateAll((nodes) => nodes.map((node) => [node.dataset.node, node.dataset.action ?? null]));
    return Object.fromEntries(entries);
  }

  /** Asserts that the nodes are drawn one after another in time. */
  async assertOrder(...names: string[]): Promise<void> {
    const tops = await Promise.all(
      names.map(async (name) => (await this.node(name).boundingBox())?.y ?? Number.NaN),
    );
    const isRising = tops.every((top, index) => top > (tops[index - 1] ?? Number.NEGATIVE_INFINITY));
    assert.ok(isRising, `${names.join(", ")} are at heights ${tops.join(", ")}`);
  }

  /** Leaves no room for a draft. */
  async fillStorage(): Promise<void> {
    await this.page.evaluate(() => {
      for (let size = 1 << 23; size > 8; size >>= 1) {
        try {
          localStorage.setItem(`filler ${size}`, "x".repeat(size));
        } catch {}
      }
    });
  }

  async shareLink(): Promise<string> {
    await this.button("Share").click();
    await this.page.getByText("Copied to the clipboard.").waitFor();
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Shares, closes the dialog, and returns the JSON that the link holds. */
  async sharedJson(): Promise<string> {
    const link = await this.shareLink();
    await this.page.keyboard.press("Escape");
    return contents(link);
  }
}

export async function visit(site: Site, options: BrowserContextOptions = {}) {
  const context = await site.browser.newContext({
    viewport: { width: 1440, height: 860 },
    permissions: ["clipboard-read", "clipboard-write"],
    reducedMotion: "reduce",
    // It would copy the whole site for every test.
    serviceWorkers: "block",
    ...options,
  });
  const faults: string[] = [];
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("weberror", (error) => faults.push(String(error.error())));
  context.on(
    "request",
    (request) => request.url().startsWith(site.url) || faults.push(`Fetched ${request.url()}`),
  );
  await context.addInitScript(
    'addEventListener("securitypolicyviolation", (it) => console.error("The policy refused", it.violatedDirective, it.blockedURI))',
  );
  const visitor = new Visitor(await context.newPage(), site.url);
  context.setDefaultTimeout(20_000);
  await visitor.open();
  return { visitor, faults, context };
}
