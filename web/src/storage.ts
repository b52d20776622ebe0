// What the browser keeps between visits.

import { notice } from "./state";

/** The number is the version of the format. */
export const PREFIX = "faultlens.1.";

export function recall<T>(key: string): T | undefined {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Keeps `value`, or forgets the key if it is undefined. */
export function keep(key: string, value: unknown): void {
  try {
    if (value === undefined) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    notice.value =
      "The browser has no room to keep this change past a reload. Remove large tests or old programs.";
  }
}
