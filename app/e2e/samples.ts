/** Small configurations that need only the built-in provider. */

export const resource = (name: string, body = "") => `resource "terraform_data" "${name}" {\n  ${body}\n}\n`;

/** `b` waits for `a`, and `other` for nothing. */
export const CHAIN =
  resource("a", 'input = "one"') + resource("b", "input = terraform_data.a.output") + resource("other");
