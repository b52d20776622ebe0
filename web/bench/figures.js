/** The value below which `share` of `values` lie. */
export const quantile = (values, share) =>
  values.toSorted((one, other) => one - other)[Math.floor(share * (values.length - 1) + 0.5)];

export async function milliseconds(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}
