/** Small configurations that need only the built-in provider, and what the real tools print. */

import { readFileSync } from "node:fs";

export const resource = (name: string, body = "") => `resource "terraform_data" "${name}" {\n  ${body}\n}\n`;

export const call = (name: string, source: string) => `module "${name}" {\n  source = "${source}"\n}\n`;

/** A CloudFormation template with one queue. */
export const template = (name: string) => `Resources:\n  ${name}:\n    Type: AWS::SQS::Queue\n`;

/** `b` waits for `a`, and `other` for nothing. */
export const CHAIN =
  resource("a", 'input = "one"') + resource("b", "input = terraform_data.a.output") + resource("other");

export const printed = (name: string) =>
  readFileSync(new URL(`../../engine/import/tests/printed/samples/${name}`, import.meta.url), "utf8");

/** A state file with one `terraform_data` for each name. */
export const state = (...names: string[]): string =>
  JSON.stringify({
    version: 4,
    lineage: "l",
    resources: names.map((name) => ({
      mode: "managed",
      type: "terraform_data",
      name,
      provider: 'provider["terraform.io/builtin/terraform"]',
      instances: [{ attributes: { id: "1" } }],
    })),
  });

/** What `tofu plan` prints when it creates one `terraform_data`. */
export const planText = (name: string): string => `OpenTofu will perform the following actions:

  # terraform_data.${name} will be created
  + resource "terraform_data" "${name}" {
      + id = (known after apply)
    }

Plan: 1 to add, 0 to change, 0 to destroy.
`;
