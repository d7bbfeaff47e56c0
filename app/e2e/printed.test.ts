import assert from "node:assert/strict";
import { test } from "./harness.ts";
import { printed } from "./samples.ts";

const asCiLog = (text: string) => text.replace(/^/gm, "2026-01-31T12:00:00.1234567Z ");

test("a plan's text from a CI log keeps its diffs", async (user) => {
  await user.paste(asCiLog(`Run terraform plan\n${printed("terraform-plan.txt")}`));
  await user.page.getByText("Read as the text of a plan, in").waitFor();
  assert.ok(!(await user.editor.textContent())?.includes("[0m"));
  const actions = await user.actions();
  assert.equal(actions["terraform_data.rich"], "update");
  assert.equal(actions["time_sleep.old (destroy)"], "delete");
  await user.select("terraform_data.rich");
  await user.inspector.getByText("echo three").waitFor();
});

test("a plan that is cut short says so, and a configuration can take its place", async (user) => {
  await user.paste(printed("old-plan.txt").split("      - disk")[0] ?? "");
  await user.page.getByText("The plan is cut short").first().waitFor();
  await user.paste('resource "terraform_data" "mine" {}\n');
  assert.deepEqual(await user.actions(), { "terraform_data.mine": "create" });
});

test("a plan's log shows an unfamiliar action as unknown", async (user) => {
  await user.paste(printed("tofu-plan.jsonl").replace('"action":"update"}', '"action":"warp"}'));
  await user.page.getByText("Read as the JSON log").waitFor();
  assert.equal((await user.actions())["terraform_data.rich"], "unknown");
});

test("an apply's log is replayed with its times and its failure", async (user) => {
  const mark = (name: string) => user.node(name).getAttribute("data-mark");
  await user.paste(printed("terraform-apply.jsonl"));
  const replay = user.page.getByRole("region", { name: "Apply replay" });
  await replay.getByText("no route to host").waitFor();
  await replay.getByText("3.1 s of 3.1 s").waitFor();
  assert.deepEqual(
    [await mark("terraform_data.broken"), await mark("terraform_data.never")],
    ["tainted", "skipped"],
  );
  await replay.getByRole("button", { name: /create time_sleep\.network 2\.0 s/ }).waitFor();

  await replay.getByLabel("Time", { exact: true }).fill("1500");
  await user.settle();
  assert.deepEqual(
    [await mark("time_sleep.network"), await mark("terraform_data.broken")],
    ["running", "waiting"],
  );
  await user.click("Next event");
  assert.equal(await mark("time_sleep.network"), "done");
  await user.click("Replay");
  await replay.getByText("3.1 s of 3.1 s").waitFor();
});

test("a graph is drawn in its order", async (user) => {
  await user.paste(printed("plan.dot"));
  await user.page.getByText("Read as a dependency graph, in").waitFor();
  await user.assertOrder(
    "time_sleep.network (expand)",
    "terraform_data.broken (expand)",
    "terraform_data.never (expand)",
  );
});

test("a change set is told in CloudFormation's words", async (user) => {
  await user.paste(printed("change-set.json"));
  await user.page.getByText("Read as a CloudFormation change set").waitFor();
  await user.assertOrder("Queue", "Url", "Queue (delete)");
  await user.button("1 add").waitFor();
  await user.select("Subscription");
  await user.inspector.getByText("Replacement: Conditional").waitFor();
});

test("plan JSON is read too", async (user) => {
  const change = { actions: ["create"], before: null, after: {} };
  const entry = { address: "a_b.c", mode: "managed", type: "a_b", name: "c", change };
  await user.paste(JSON.stringify({ format_version: "1.2", resource_changes: [entry] }));
  await user.page.getByText("Read as a plan in JSON, in").waitFor();
  assert.deepEqual(await user.actions(), { "a_b.c": "create" });
});
