/** A plain GET of a public host, with its failures in words for the user. */

const TIMEOUT_MS = 30_000;
export const OTHER_WAYS = "attach its files, or plan on the command line with `--fetch`";

/** The host answered, with a status that is not one of success. */
export class Refused extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export async function request(url: string, accept = "*/*"): Promise<Uint8Array> {
  const { host } = new URL(url);
  let response: Response;
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    response = await fetch(url, {
      headers: { accept },
      credentials: "omit",
      referrerPolicy: "no-referrer",
      signal,
    });
    if (response.ok) return new Uint8Array(await response.arrayBuffer());
  } catch {
    throw new Error(`${host} cannot be reached. Check your connection and try again, or attach its files.`);
  }
  throw new Refused(response.status, refusal(host, response));
}

export async function requestJson<T>(url: string, isExpected: (answer: Partial<T>) => boolean): Promise<T> {
  const text = new TextDecoder().decode(await request(url, "application/json"));
  try {
    const answer = JSON.parse(text);
    if (isExpected(answer)) return answer;
  } catch {}
  throw unreadable(url);
}

export function unreadable(url: string): Error {
  return new Error(
    `${new URL(url).host} sent an answer that cannot be read. Try again later, or attach its files.`,
  );
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof Refused && statuses.includes(error.status);
}

/** A path in a URL. Its slashes stay. */
export function escaped(path: string): string {
  return path.split("/").map(encodeURIComponent).join("/");
}

/** GitHub reports a limit with 403 or 429, and says in one of two headers when it ends. */
function refusal(host: string, { status, headers }: Response): string {
  const isSpent = headers.get("x-ratelimit-remaining") === "0";
  if (status !== 429 && !isSpent && !headers.has("retry-after"))
    return `${host} answered with an error (HTTP ${status}). Try again later, or attach its files.`;
  const reset = isSpent ? Number(headers.get("x-ratelimit-reset")) - Date.now() / 1000 : 0;
  const minutes = Math.ceil((Number(headers.get("retry-after")) || reset) / 60);
  const wait = minutes > 1 ? `${minutes} minutes` : "a minute";
  return `${host} limits how often your network may ask. Try again in ${wait}, ${OTHER_WAYS}.`;
}
