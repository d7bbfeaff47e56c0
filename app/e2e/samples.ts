/** Small configurations that need only the built-in provider, and what the real tools print. */

import { readFileSync } from "node:fs";

export const resource = (name: string, body = "") => `resource "terraform_data" "${name}" {\n  ${body}\n}\n`;

/** `b` waits for `a`, and `other` for nothing. */
export const CHAIN =
  resource("a", 'input = "one"') + resource("b", "input = terraform_data.a.output") + resource("other");

export const printed = (name: string) =>
  readFileSync(new URL(`../../engine/import/tests/printed/samples/${name}`, import.meta.url), "utf8");
