/** The link format, written here a second time so that the tests do not rest on the page's own code. */

import { deflateRawSync, inflateRawSync } from "node:zlib";

export const fragment = (json: string) => `#v1.${deflateRawSync(json).toString("base64url")}`;

/** The JSON that a link holds. */
export const contents = (link: string) =>
  inflateRawSync(Buffer.from(link.split("#v1.")[1] ?? "", "base64url")).toString();
