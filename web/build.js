// Builds what the binary embeds. With --check, fails if the committed files are out of date.

import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import openapiTS, { astToString } from "openapi-typescript";
import { licences } from "./licences.js";

const ASSETS = "../crates/faultlens/assets";

/**
 * @param {string} path
 * @param {string} text
 */
function emit(path, text) {
  if (!process.argv.includes("--check")) {
    writeFileSync(path, text);
  } else if (readFileSync(path, "utf8") !== text) {
    console.error(`${path} is out of date: run \`npm run build\` in web/`);
    process.exitCode = 1;
  }
}

const document = JSON.parse(readFileSync("../docs/openapi.json", "utf8"));
emit("src/schema.d.ts", astToString(await openapiTS(document, { defaultNonNullable: false })));

const { outputFiles, metafile } = await build({
  entryPoints: [
    { in: "src/main.tsx", out: "app" },
    { in: "src/style.css", out: "app" },
  ],
  outdir: ASSETS,
  bundle: true,
  minify: true,
  target: "es2022",
  legalComments: "none",
  metafile: true,
  write: false,
});
for (const { path, text } of outputFiles) {
  // The HTML report holds these files inline, where such text would end or escape the element.
  if (/<\/?(script|style)|<!--/i.test(text)) throw new Error(`${path} cannot be inlined in a page`);
  emit(path, text);
}
emit(`${ASSETS}/licences.txt`, licences(Object.keys(metafile.inputs)));
