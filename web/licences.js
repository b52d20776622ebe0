import { readdirSync, readFileSync } from "node:fs";

/**
 * The licence of every package that reached the bundle, each distinct text once.
 * @param {string[]} inputs
 */
export function licences(inputs) {
  const folders = inputs.flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  /** @type {Map<string, string[]>} */
  const packagesByText = new Map();
  for (const folder of [...new Set(folders)].sort()) {
    const file = readdirSync(folder).find((name) => /^licen[sc]e/i.test(name));
    if (!file) throw new Error(`${folder} has no licence file`);
    const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const text = readFileSync(`${folder}/${file}`, "utf8").trim();
    packagesByText.set(text, [...(packagesByText.get(text) ?? []), `${name} ${version}`]);
  }
  return [...packagesByText].map(([text, names]) => `${names.join(", ")}\n\n${text}\n`).join("\n\n");
}
