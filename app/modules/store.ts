/** What the page has fetched, kept in the browser. Where storage is blocked or full, it lasts until the tab closes. */

import { createStore, get, set, type UseStore } from "idb-keyval";

const unsaved = new Map<string, unknown>();
let database: UseStore | undefined;

function open(): UseStore {
  database ??= createStore("planscope-modules", "answers");
  return database;
}

export async function recall<T>(key: string): Promise<T | undefined> {
  try {
    return (unsaved.get(key) as T | undefined) ?? (await get<T>(key, open()));
  } catch {
    return undefined;
  }
}

export async function keep<T>(key: string, value: T): Promise<T> {
  try {
    await set(key, value, open());
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
  return value;
}

/** An answer that never changes is asked for only once. `undefined` if it is not kept and may not be asked for. */
export async function lasting<T>(
  key: string,
  mayAsk: boolean,
  ask: () => Promise<T>,
): Promise<T | undefined> {
  return (await recall<T>(key)) ?? (mayAsk ? keep(key, await ask()) : undefined);
}

/** An answer that may change is asked for again whenever that is allowed. */
export async function changing<T>(
  key: string,
  mayAsk: boolean,
  ask: () => Promise<T>,
): Promise<T | undefined> {
  return mayAsk ? keep(key, await ask()) : recall<T>(key);
}
