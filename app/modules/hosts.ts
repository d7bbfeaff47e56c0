/**
 * The public hosts of remote modules. `app/ui/src/state/modules/hosts.rs` declares the same functions.
 *
 * Each answers from the browser's store where it can. Without `mayAsk` it uses only that, and gives `undefined` for
 * what is not there. `index.html` allows these hosts, and `app/model/src/modules/notice.rs` names them to the user.
 */

import { escaped, hasStatus, OTHER_WAYS, request, requestJson, unreadable } from "./request.ts";
import { changing, lasting } from "./store.ts";

const REGISTRY = "https://api.opentofu.org/registry/docs/modules";
const GITHUB = "https://api.github.com/repos";
const GITHUB_FILES = "https://raw.githubusercontent.com";
/** A mirror of GitHub. It serves while GitHub refuses, as it soon does for a class behind one address. */
const MIRROR = "https://data.jsdelivr.com/v1/packages/gh";
const MIRROR_FILES = "https://cdn.jsdelivr.net/gh";
const PARALLEL_FILES = 6;
const LINK_MODE = "120000";

interface ListedFile {
  path: string;
  size: number;
  isLink: boolean;
}

/** `address` is `NAMESPACE/NAME/SYSTEM`. */
export function moduleVersions(address: string, mayAsk: boolean): Promise<string[] | undefined> {
  type Module = { versions: { id: string }[] | null };
  return changing(`versions ${address.toLowerCase()}`, mayAsk, async () => {
    for (const spelling of new Set([address.toLowerCase(), address])) {
      try {
        const { versions } = await requestJson<Module>(
          `${REGISTRY}/${spelling}/index.json`,
          (it) => "versions" in it,
        );
        return (versions ?? []).map(({ id }) => id.replace(/^v/, ""));
      } catch (error) {
        if (!hasStatus(error, 404)) throw error;
      }
    }
    throw new Error("OpenTofu's registry has no such module. Check its name, or attach its files.");
  });
}

/** At most a hundred, which is one request. */
export function repositoryTags(repository: string, mayAsk: boolean): Promise<string[] | undefined> {
  return changing(`tags ${repository}`, mayAsk, async () => {
    const url = `${GITHUB}/${repository}/tags?per_page=100`;
    const tags = await requestJson<{ name: string }[]>(url, Array.isArray).catch(explainAbsence);
    return tags.map(({ name }) => name);
  });
}

/** The commit of a registry's version, whose tag may have a `v` or not. */
export function versionCommit(
  repository: string,
  version: string,
  mayAsk: boolean,
): Promise<string | undefined> {
  const ask = () => findCommit(repository, [`tags/v${version}`, `tags/${version}`]);
  return lasting(`version ${repository} ${version}`, mayAsk, ask);
}

export function referenceCommit(
  repository: string,
  reference: string,
  mayAsk: boolean,
): Promise<string | undefined> {
  return changing(`reference ${repository} ${reference}`, mayAsk, () => findCommit(repository, [reference]));
}

async function findCommit(repository: string, references: string[]): Promise<string> {
  // A browser would resolve `..`, and so ask about another repository.
  for (const reference of references.filter((it) => !it.includes(".."))) {
    const url = `${GITHUB}/${repository}/commits/${escaped(reference)}`;
    try {
      const commit = new TextDecoder().decode(await request(url, "application/vnd.github.sha")).trim();
      if (/^[0-9a-f]{40}$/.test(commit)) return commit;
      throw unreadable(url);
    } catch (error) {
      // 409 is an empty repository.
      if (!hasStatus(error, 409, 422)) explainAbsence(error);
    }
  }
  throw new Error("Its repository has no such branch, tag or commit. Check the `ref` or the `version`.");
}

/** Every file of a commit, as the JSON of a list of `ListedFile`. */
export function listPackage(
  repository: string,
  commit: string,
  mayAsk: boolean,
): Promise<string | undefined> {
  type Tree = { truncated: boolean; tree: { path: string; mode: string; type: string; size?: number }[] };
  const fromGitHub = async (): Promise<ListedFile[] | undefined> => {
    const url = `${GITHUB}/${repository}/git/trees/${commit}?recursive=1`;
    const { tree, truncated } = await requestJson<Tree>(url, (it) => Array.isArray(it.tree));
    const files = tree.filter(({ type }) => type === "blob");
    return truncated
      ? undefined
      : files.map(({ path, size, mode }) => ({ path, size: size ?? 0, isLink: mode === LINK_MODE }));
  };
  const fromMirror = async (): Promise<ListedFile[]> => {
    const url = `${MIRROR}/${repository}@${commit}?structure=flat`;
    const { files } = await requestJson<{ files: { name: string; size: number }[] }>(
      url,
      (it) => !!it.files?.length,
    );
    return files.map(({ name, size }) => ({ path: name.slice(1), size, isLink: false }));
  };
  return lasting(`listing ${repository} ${commit}`, mayAsk, async () => {
    const files = await withMirror(fromGitHub, fromMirror);
    if (!files) throw new Error(`Its repository is too large for the page. You can ${OTHER_WAYS}.`);
    return JSON.stringify(files);
  });
}

/** The contents of each path, in their order. */
export async function readPackage(
  repository: string,
  commit: string,
  paths: string[],
  mayAsk: boolean,
): Promise<Uint8Array[] | undefined> {
  const contents: (Uint8Array | undefined)[] = [];
  const queue = [...paths.entries()];
  const work = async (): Promise<void> => {
    for (let next = queue.shift(); next; next = queue.shift()) {
      const [index, path] = next;
      const ask = () =>
        withMirror(
          () => request(`${GITHUB_FILES}/${repository}/${commit}/${escaped(path)}`),
          () => request(`${MIRROR_FILES}/${repository}@${commit}/${escaped(path)}`),
        );
      contents[index] = await lasting(`file ${repository} ${commit} ${path}`, mayAsk, ask);
    }
  };
  await Promise.all(Array.from({ length: PARALLEL_FILES }, work)).finally(() => queue.splice(0));
  return contents.every((content) => content !== undefined) ? contents : undefined;
}

/** GitHub's failure is the one to report, since the mirror only stands in for it. */
async function withMirror<T>(fromGitHub: () => Promise<T>, fromMirror: () => Promise<T>): Promise<T> {
  try {
    return await fromGitHub();
  } catch (error) {
    if (hasStatus(error, 404, 409, 422)) explainAbsence(error);
    return fromMirror().catch(() => Promise.reject(error));
  }
}

/** GitHub answers for a private repository as for one that does not exist. */
function explainAbsence(error: unknown): never {
  if (!hasStatus(error, 404, 409, 422)) throw error;
  throw new Error(
    `GitHub does not show it, so it is private or does not exist. If it is private, ${OTHER_WAYS}.`,
  );
}
