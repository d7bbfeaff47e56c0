import assert from "node:assert/strict";
import { test, type Visitor } from "./harness.ts";
import { resource } from "./samples.ts";

function rows(user: Visitor, heading: string): Promise<string[]> {
  const section = user.inspector.locator("section", {
    has: user.page.getByRole("heading", { name: heading }),
  });
  return section.locator(".neighbour .node-link .address").allInnerTexts();
}

const services = (count: number) => ({
  "main.tf":
    resource("net") +
    `module "svc" {\n  source = "./svc"\n  for_each = toset([for n in range(${count}) : "s\${n}"])\n` +
    "  net = terraform_data.net.id\n}\n",
  "svc/main.tf":
    `variable "net" {}\n${resource("role")}${resource("logs")}` +
    resource("task", "input = [terraform_data.role.id, terraform_data.logs.id, var.net]") +
    resource("alarm", "input = terraform_data.task.id") +
    resource("dns", "input = terraform_data.task.id"),
});

test("an instance in a folded module lists each direct neighbour", async (user) => {
  await user.openLink(services(45));
  await user.node("module.svc[*]").waitFor();
  await user.select("terraform_data.net");
  assert.ok((await rows(user, "Holds up")).every((row) => row.endsWith(".task")));
  await user.click(/^And \d+ more$/);
  assert.equal((await rows(user, "Holds up")).filter((row) => row.endsWith(".task")).length, 45);

  const inside = (name: string) => `module.svc["s1"].terraform_data.${name}`;
  await user.inspector.locator(".node-link", { hasText: inside("task") }).click();
  await user.inspector.getByRole("heading", { name: inside("task") }).waitFor();
  assert.deepEqual((await rows(user, "Waits for")).sort(), [
    inside("logs"),
    inside("role"),
    "terraform_data.net",
  ]);
  assert.deepEqual((await rows(user, "Holds up")).sort(), [inside("alarm"), inside("dns")]);

  await user.inspector.locator(".node-link", { hasText: inside("alarm") }).click();
  await user.inspector.getByRole("heading", { name: inside("alarm") }).waitFor();
  assert.deepEqual(await rows(user, "Waits for"), [inside("task")]);
});
