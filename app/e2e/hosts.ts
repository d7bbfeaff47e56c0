/**
 * A mock of the public hosts of modules, on loopback. The browser's requests for those hosts are sent to it.
 *
 * It follows OpenTofu's registry API (`openapi.yml` of registry-ui), GitHub's REST API for commits, trees, tags and rate
 * limits, and jsDelivr's data API.
 */

import { createHash } from "node:crypto";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { BrowserContext } from "playwright-core";

export const HOSTS = [
  "api.opentofu.org",
  "api.github.com",
  "raw.githubusercontent.com",
  "data.jsdelivr.com",
  "cdn.jsdelivr.net",
];

/** The files of each tag or branch, by path. A text that starts with `-> ` is a symbolic link. */
export type Repository = Record<string, Record<string, string | Buffer>>;

export interface Answer {
  status?: number;
  body?: string | Buffer | object;
  headers?: Record<string, string>;
}

export class Hosts {
  /** Each request as `HOST/PATH`, in order. */
  readonly requests: string[] = [];
  /** The headers of all requests. */
  readonly headers: Record<string, string>[] = [];
  /** Answers in place of the mock. `"offline"` fails the request. */
  override: (request: string) => Answer | "offline" | undefined = () => undefined;
  private readonly server = createServer((request, response) => {
    const asked = decodeURIComponent(request.url ?? "").slice(1);
    const forced = this.override(asked);
    const {
      status = 200,
      body = "",
      headers,
    } = typeof forced === "object" ? forced : this.answer(asked, request.headers.accept);
    response.writeHead(status, {
      "access-control-allow-origin": "*",
      "access-control-expose-headers": "*",
      ...headers,
    });
    response.end(typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  });

  constructor(readonly repositories: Record<string, Repository>) {}

  async start(): Promise<this> {
    await new Promise<void>((listening) => this.server.listen(0, "127.0.0.1", listening));
    return this;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  async serve(context: BrowserContext): Promise<void> {
    const { port } = this.server.address() as AddressInfo;
    await context.route(
      (url) => HOSTS.includes(url.host),
      async (route) => {
        const asked = route.request().url().replace("https://", "");
        const headers = await route.request().allHeaders();
        this.requests.push(asked);
        this.headers.push(headers);
        if (this.override(asked) === "offline") return route.abort("internetdisconnected");
        const reply = await fetch(`http://127.0.0.1:${port}/${asked}`, {
          headers: { accept: headers.accept ?? "" },
        });
        const body = Buffer.from(await reply.arrayBuffer());
        await route.fulfill({ status: reply.status, headers: Object.fromEntries(reply.headers), body });
      },
    );
  }

  commit(repository: string, reference: string): string {
    return createHash("sha1").update(`${repository} ${reference}`).digest("hex");
  }

  private answer(asked: string, accept = ""): Answer {
    const missing = { status: 404, body: { message: "Not Found" } };
    const module = /^api\.opentofu\.org\/registry\/docs\/modules\/(.+)\/(.+)\/(.+)\/index\.json$/.exec(asked);
    if (module) {
      const tags = this.repositories[`${module[1]}/terraform-${module[3]}-${module[2]}`];
      const versions = Object.keys(tags ?? {}).filter((tag) => /^v?\d/.test(tag));
      return tags
        ? { body: { versions: versions.map((tag) => ({ id: tag.replace(/^v?/, "v") })) } }
        : { status: 404, body: "Not Found" };
    }
    const [, host, name = "", rest = ""] =
      /^([^/]+)\/(?:repos\/|v1\/packages\/gh\/|gh\/)?([^/]+\/[^/@]+)[/@](.*)$/.exec(asked) ?? [];
    const repository = this.repositories[name];
    if (!repository) return missing;
    if (rest.startsWith("tags?"))
      return {
        body: Object.keys(repository)
          .filter((it) => it !== "main")
          .map((name) => ({ name })),
      };
    if (rest.startsWith("commits/")) {
      const reference = rest.replace(/^commits\/(tags\/)?/, "").replace(/^HEAD$/, "main");
      if (!repository[reference])
        return { status: 422, body: { message: `No commit found for SHA: ${reference}` } };
      const sha = this.commit(name, reference);
      return { body: accept === "application/vnd.github.sha" ? sha : { sha } };
    }
    const [, commit, path = ""] = /([0-9a-f]{40})\/?(.*)/.exec(rest) ?? [];
    const files = repository[Object.keys(repository).find((it) => this.commit(name, it) === commit) ?? ""];
    if (!files) return missing;
    const entries = Object.entries(files);
    const isLink = (content: string | Buffer) => typeof content === "string" && content.startsWith("-> ");
    if (host === "api.github.com") {
      const blob = ([path, content]: [string, string | Buffer]) => ({
        path,
        type: "blob",
        mode: isLink(content) ? "120000" : "100644",
        size: content.length,
      });
      return {
        body: {
          truncated: false,
          tree: [{ path: "folder", type: "tree", mode: "040000" }, ...entries.map(blob)],
        },
      };
    }
    if (host === "data.jsdelivr.com")
      return {
        body: { files: entries.map(([path, content]) => ({ name: `/${path}`, size: content.length })) },
      };
    const content = files[path];
    return content === undefined ? missing : { body: isLink(content) ? content.slice(3) : content };
  }
}

/** GitHub's answer once an address has used up its requests. */
export function rateLimited(minutes: number): Answer {
  const reset = String(Math.floor(Date.now() / 1000) + minutes * 60);
  return {
    status: 403,
    body: { message: "API rate limit exceeded" },
    headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset },
  };
}
