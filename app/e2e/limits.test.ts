/** Input past a limit is refused by name, and the page goes on working. So it does when its worker is killed. */

import assert from "node:assert/strict";
import { test, type Visitor } from "./harness.ts";
import { textOf } from "./learner.ts";
import { resource } from "./samples.ts";

const BRACKETS = "[".repeat(100_000);
const output = (value: string) => `output "o" {\n  value = ${value}\n}\n`;
const counted = (count: string, input: string) =>
  `resource "terraform_data" "a" {\n  count = ${count}\n  input = ${input}\n}\n`;
const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");

/** The editor takes a key at the end of its text, however much that is. */
async function assertEditable(user: Visitor): Promise<void> {
  await user.append("\n# still here");
  await user.editor.getByText("still here").waitFor();
}

test("a configuration that runs away is refused, and the next one is planned", async (user) => {
  const doubling = lines(60, (n) => `l${n + 1} = "\${local.l${n}}\${local.l${n}}"`);
  const loops = "[for a in range(1000) : [for b in range(1000) : [for c in range(9) : c if false]]]";
  for (const [text, limit] of [
    [counted("1e9", "1"), /200,000 instances/],
    [output(loops), /3,000,000 times/],
    [output("setproduct(range(1000), range(1000), range(1000))"), /1,000,000 elements/],
    [`locals {\nl0 = "ab"\n${doubling}}\n`, /16 MiB/],
    ['module "a" {\n  source = "./"\n}\n', /calls itself/],
    [output("1e999999999"), /12,000 digits/],
    [output(BRACKETS), /200 levels/],
    [`${counted("10000", "local.s")}locals {\n  s = format("%2000000s", 1)\n}\n`, /512 MiB/],
  ] as const) {
    await user.paste(text);
    const told = await user.problems.innerText();
    assert.match(told, limit);
    assert.match(told, /main\.tf:\d+/);
  }
  await user.paste(resource("a"));
  assert.deepEqual(await user.actions(), { "terraform_data.a": "create" });
});

test("files that run away are refused in every syntax, and can be edited", async (user) => {
  const call = 'templatefile("loop.tftpl", {})';
  const anchors = lines(60, (n) => `  a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`);
  const start = "Resources:\n  A:\n    Type: AWS::SNS::Topic\n";
  const cases: [Record<string, string>, RegExp][] = [
    [{ "main.tf": output(call), "loop.tftpl": `\${${call}}` }, /256 levels/],
    [{ "main.tf": output(BRACKETS) }, /200 levels/],
    [{ "main.tf.json": `{"locals": {"a": ${BRACKETS}` }, /200 levels/],
    [{ "template.yaml": `${start}    Properties: ${BRACKETS}` }, /200 levels/],
    [{ "template.yaml": `${start}Metadata:\n  a0: &a0 [x, x]\n${anchors}` }, /200,000 values/],
    [
      { "template.json": `{"Resources": {"A": {"Type": "AWS::SNS::Topic", "Properties": ${BRACKETS}` },
      /200 levels/,
    ],
  ];
  for (const [files, limit] of cases) {
    await user.openLink(files);
    await user.problems.getByText(limit).waitFor();
    await assertEditable(user);
  }
});

test("text that nests too deeply loses its colours, and has them again once it does not", async (user) => {
  const strings = user.editor.locator(".syntax-string");
  for (const [path, text] of Object.entries({
    "main.tf": 'locals {\n  a = "text"\n  b = [',
    "main.tf.json": '{"locals": {"a": "text", "b": [',
    "template.yaml": 'Description: "text"\nResources: [',
  })) {
    await user.openLink({ [path]: text });
    await strings.first().waitFor();
    await user.append("[".repeat(5000));
    await strings.first().waitFor({ state: "detached" });
    await user.page.keyboard.press("ControlOrMeta+z");
    await strings.first().waitFor();
  }
});

test("a link that expands too far is refused", async (user) => {
  await user.openLink({ "main.tf": " ".repeat(17 << 20) });
  await user.page.getByText(/too large for a link.*16 MiB/).waitFor();
});

const BOTH = { "terraform_data.a": "create", "terraform_data.b": "create" };

async function assertIntact(user: Visitor): Promise<void> {
  assert.equal(await textOf(user), resource("a") + resource("b"));
}

test("a worker that crashes in the middle of a plan is replaced, with the text intact", async (user) => {
  await user.paste(resource("a"));
  const [worker] = user.page.workers();
  assert.ok(worker);
  const events = Promise.all([worker.waitForEvent("close"), user.page.waitForEvent("worker")]);
  // The engine calls this as it reports its first phase, so the error unwinds its stack as a trap does.
  await worker.evaluate("Array.of = () => { throw new WebAssembly.RuntimeError('unreachable') }; null");
  await user.append(resource("b"));
  await events;
  assert.deepEqual(await user.actions(), BOTH);
  await assertIntact(user);
});

test("a worker that is killed without a word is replaced, with the text intact", async (user) => {
  await user.page.clock.install();
  await user.paste(resource("a"));
  const [worker] = user.page.workers();
  assert.ok(worker);
  const closed = worker.waitForEvent("close");
  await worker.evaluate("self.onmessage = () => self.close(); null");
  await user.page.keyboard.press("ControlOrMeta+End");
  await user.page.keyboard.insertText(resource("b"));
  await closed;
  await user.page.clock.fastForward(60_000);
  await user.page.getByText("Your text is safe").waitFor();
  await user.click("Try again");
  assert.deepEqual(await user.actions(), BOTH);
  await assertIntact(user);
});
