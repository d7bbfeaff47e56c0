import assert from "node:assert/strict";
import { appendFile, cp, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { seal } from "../offline/seal.ts";
import { folder, loose, pick, zip } from "./disk.ts";
import { resource } from "./samples.ts";
import { DIST, startSite } from "./site.ts";
import { type Visitor, visit } from "./visitor.ts";

/** Visits a copy of the site, which a test may change, until the browser has all of it. */
async function visitOnce(t: TestContext) {
  const dist = folder({});
  await cp(DIST, dist, { recursive: true });
  const site = await startSite(dist);
  t.after(() => site.close());
  const { visitor: user, context, faults } = await visit(site, { serviceWorkers: "allow" });
  // These tests break the network and the worker on purpose, so other errors are expected.
  const breaches = () => faults.filter((fault) => /^(Fetched|The policy refused)/.test(fault));
  t.after(() => assert.deepEqual(breaches(), []));
  context.setDefaultTimeout(60_000);
  await user.page.waitForFunction(() => navigator.serviceWorker.controller);
  return { user, site, dist };
}

const read = (user: Visitor, path: string) =>
  user.page.evaluate(async (path) => (await fetch(path)).text(), path);

/** Resolves once the browser has installed the server's version or given up on it. */
const update = (user: Visitor) =>
  user.page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    const worker = registration.installing;
    while (worker && !["activated", "redundant"].includes(worker.state)) {
      await new Promise((changed) => worker.addEventListener("statechange", changed, { once: true }));
    }
    return worker?.state;
  });

test("after one visit, packs, examples, lessons and zips need no server", async (t) => {
  const { user, site } = await visitOnce(t);
  assert.ok(site.requests.indexOf("packs/aws-6.pack") < site.requests.indexOf("service-worker.js"));
  site.stopServing();
  await user.open(`${user.url}?from=chat`);
  await user.openExample("A refactoring");
  await pick(
    user,
    "After",
    loose({ "a.zip": await zip({ "main.tf": 'resource "google_storage_bucket" "a" {}' }) }),
  );
  await user.node("google_storage_bucket.a").waitFor();
  await user.open(`${user.url}index.html#lesson=change-sets`);
  await user.page.getByRole("region", { name: "Lesson" }).waitFor();
  assert.equal(await user.settle(), "ready");
});

test("a new version comes with a reload, while open pages stay on theirs and drafts stay", async (t) => {
  const { user, site, dist } = await visitOnce(t);
  await user.paste(resource("mine"));
  await writeFile(join(dist, "examples/index.json"), "[]");
  await appendFile(join(dist, "planscope-worker_loader.js"), ";self.isNew = true");
  await seal(dist);
  site.requests.length = 0;
  assert.equal(await update(user), "activated");
  await user.page.getByText("A new version of planscope is ready").waitFor();
  assert.ok(!site.requests.some((path) => path.endsWith(".wasm")), "what has not changed is not fetched");

  const other = await user.openInNewTab();
  assert.equal(await read(other, "examples/index.json"), "[]");
  await user.page.bringToFront();
  assert.notEqual(await read(user, "examples/index.json"), "[]");
  const replacement = user.page.waitForEvent("worker");
  await user.page.workers()[0]?.evaluate("self.onmessage = () => { throw new Error('crash') }; null");
  await user.append(resource("more"));
  assert.equal(await (await replacement).evaluate("self.isNew"), undefined);
  assert.notEqual(
    await (await replacement).evaluate("fetch('examples/index.json').then((it) => it.text())"),
    "[]",
  );

  await Promise.all([user.page.waitForEvent("load"), user.button("Reload").click()]);
  await user.node("terraform_data.more").waitFor();
  assert.equal(await user.page.workers().at(-1)?.evaluate("self.isNew"), true);
  assert.equal(await user.page.getByText("A new version").count(), 0);
});

test("a version that is half deployed is not taken, and a site that is gone is let go", async (t) => {
  const { user, dist } = await visitOnce(t);
  const styles = await readFile(join(dist, "styles.css"), "utf8");
  await writeFile(join(dist, "examples/index.json"), "[]");
  await writeFile(join(dist, "styles.css"), "");
  await seal(dist);
  await writeFile(join(dist, "styles.css"), styles);
  assert.equal(await update(user), "redundant");
  await user.open();
  assert.notEqual(await read(user, "examples/index.json"), "[]");

  await rm(join(dist, "service-worker.js"));
  await user.page.reload();
  await user.page.evaluate(async () => {
    while (await navigator.serviceWorker.getRegistration()) await new Promise(requestAnimationFrame);
  });
  await user.page.reload();
  assert.equal(await read(user, "examples/index.json"), "[]");
});
