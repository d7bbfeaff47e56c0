import assert from "node:assert/strict";
import { test } from "node:test";
import { findFirefox, launchFirefox } from "./browsers.ts";
import { CHAIN, printed } from "./samples.ts";
import { DIST, startSite } from "./site.ts";
import { visit } from "./visitor.ts";

const skip = !findFirefox() && "Skipped: Firefox is not installed. Install it, or set FIREFOX to its path.";

test("the main path works in Firefox", { skip }, async (t) => {
  const site = await startSite(DIST, launchFirefox);
  t.after(() => site.close());
  // Its profile grants the clipboard, which has no permission of that name there.
  const { visitor: user, faults } = await visit(site, { permissions: [] });
  assert.match(await user.page.evaluate(() => navigator.userAgent), /Firefox/);

  await user.select("aws_security_group.web");
  await user.inspector.getByText("forces replacement").waitFor();
  await user.append('resource "aws_s3_bucket" "more" {}\n');
  assert.equal((await user.actions())["aws_s3_bucket.more"], "create");

  await user.click("New");
  await user.compare(CHAIN, CHAIN.replace('"one"', '"two"'));
  const planned = { "terraform_data.a": "update", "terraform_data.b": "update" };
  assert.deepEqual(await user.actions(), planned);
  await user.assertOrder("terraform_data.a", "terraform_data.b");
  await user.reload();
  assert.deepEqual(await user.actions(), planned);

  await user.openOwnLink();
  assert.deepEqual(await user.actions(), planned);
  await user.click("Changes");
  await user.page.locator('[data-change="terraform_data.a"]').getByText('"two"').first().waitFor();

  await user.click("New");
  await user.paste(printed("terraform-plan.txt"));
  assert.equal((await user.actions())["terraform_data.rich"], "update");

  await user.openLesson("references");
  await user.click("terraform_data.network");
  await user.page.getByText("Right.").waitFor();
  assert.deepEqual(faults, []);
});
