// Bundles the extension, with the licences of what it holds.

import { writeFileSync } from "node:fs";
import { build } from "esbuild";
import { licences } from "../../web/licences.js";

const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outdir: "dist",
  bundle: true,
  minify: true,
  platform: "node",
  external: ["vscode"],
  metafile: true,
});
writeFileSync("dist/licences.txt", licences(Object.keys(metafile.inputs)));
