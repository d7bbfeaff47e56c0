import assert from "node:assert/strict";
import { test } from "./harness.ts";

const TEMPLATE = `Parameters:
  Name: { Type: String, MaxLength: 8 }
  Key: { Type: String, NoEcho: true }
Resources:
  Queue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub \${Name}-\${AWS::Region}
  Url:
    Type: AWS::SSM::Parameter
    Properties: { Value: !Ref Queue, Description: !Ref Key }
`;

test("a pasted template is recognised, highlighted and drawn", async (user) => {
  await user.paste(TEMPLATE);
  await user.page.getByText("Read as a CloudFormation template").waitFor();
  assert.deepEqual(await user.actions(), { Queue: "create", Url: "create" });
  await user.assertOrder("Queue", "Url");
  await user.button("2 add").waitFor();
  assert.ok((await user.editor.locator(".syntax-keyword", { hasText: "!Ref" }).count()) > 0);
  await user.select("Url");
  await user.inspector.getByText("has a Ref to").waitFor();
});

test("parameters and the region reach the change set, and a link keeps them", async (user) => {
  await user.paste(TEMPLATE);
  await user.click("Parameters");
  await user.page.getByLabel("Name After").pressSequentially("jobs");
  await user.page.getByLabel("Key After").fill("swordfish");
  await user.click("Use After as Before");
  assert.deepEqual(await user.actions(), {});
  await user.page.getByLabel("Name After").fill("work");
  await user.click(/^Plan options/);
  await user.page.getByLabel("Region").fill("eu-west-1");
  await user.settle();
  await user.assertOrder("Queue", "Url", "(clean-up)", "Queue (delete)");

  await user.openOwnLink();
  await user.click("Changes");
  const changes = await user.page.getByRole("region", { name: "Changes" }).innerText();
  assert.match(changes, /jobs-eu-west-1.*work-eu-west-1/s);
  assert.doesNotMatch(await user.page.locator("body").innerText(), /swordfish/);
});

test("a bad value and a bad reference are errors at their lines", async (user) => {
  await user.paste(TEMPLATE);
  await user.click("Parameters");
  await user.page.getByLabel("Name After").fill("far too long");
  await user.page.getByText("Name must be at most 8 characters long.").waitFor();
  await user.append("    DependsOn: Queeu\n");
  await user.page.getByText('Did you mean "Queue"?').waitFor();
  await user.page.getByText("template.yaml:12").first().waitFor();
});

test("a change is explained in CloudFormation's words, and a failure rolls it back", async (user) => {
  await user.openExample("CloudFormation: one parameter");
  await user.select("Address");
  const details = await user.inspector.innerText();
  assert.match(details, /AWS::SSM::Parameter\s+Replacement: False/);
  assert.match(details, /You changed Default of the parameter Stage.*IsLive.*Database is replaced/s);
  assert.match(details, /\{\{changeSet:KNOWN_AFTER_APPLY\}\}/);

  await user.click("It fails");
  await user.node("Database").getByText("rolled back").waitFor();
  await user.node("Database (delete)").getByText("skipped").waitFor();
  await user.page.getByText("UPDATE_ROLLBACK_COMPLETE").waitFor();
  assert.equal(await user.page.getByLabel("Parallelism").isVisible(), false);
  for (const tab of ["Deploy order", "Changes", "How it is built"]) {
    await user.click(tab);
    assert.doesNotMatch(await user.page.locator("main").innerText(), /\bappl(y|ied)\b|destroy|jsonencode/i);
  }
});

test("the CloudFormation examples show what they promise", async (user) => {
  await user.openExample("CloudFormation: a queue");
  await user.assertOrder("Orders", "Worker", "Trigger", "(clean-up)", "Trigger (delete)", "Orders (delete)");
  assert.equal((await user.node("(clean-up)").innerText()).trim(), "Clean-up phase");
  await user.openExample("CloudFormation: one parameter");
  assert.equal((await user.actions()).Database, "replace");
  await user.click("Parameters");
  await user.page.getByLabel("Stage After").selectOption("test");
  await user.settle();
  assert.deepEqual(await user.actions(), {});
  await user.openExample("CloudFormation: a loop");
  await user.assertOrder("SubnetC", "RoutingC", "(clean-up)", "RoutingB (delete)", "SubnetB (delete)");
});
