import { readFileSync } from "node:fs";

/** The value below which `share` of `values` lie. */
export const quantile = (values, share) =>
  values.toSorted((one, other) => one - other)[Math.floor(share * (values.length - 1) + 0.5)];

export async function milliseconds(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** Used so far by a process and its finished children. Unlike waiting, it hardly grows on a busy machine. */
export function cpuMilliseconds(pid) {
  const [, fields] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ");
  const ticks = fields.split(" ").slice(11, 15);
  return 10 * ticks.reduce((sum, count) => sum + Number(count), 0);
}
