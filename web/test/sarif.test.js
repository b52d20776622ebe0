// Real reports against the SARIF 2.1.0 schema.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import Ajv from "ajv";
import { FAULTY, folderWith, printed, TESTS } from "./support.js";

const require = createRequire(import.meta.url);
const isValid = new Ajv({ schemaId: "auto", format: "full" })
  .addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"))
  .compile(require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"));

const folder = folderWith({
  "wrong é#.c": FAULTY.replace("for (", "/* é😀 */ for ("),
  "right.c": FAULTY.replace("i < n", "i <= n"),
  "crash.c": FAULTY.replace('", sum)', '", sum / n)'),
  "broken.c": FAULTY.replace("+= i;", "+= i"),
  ...TESTS,
});

function results(...args) {
  const log = JSON.parse(printed(folder, ...args, "--format=sarif"));
  assert.ok(isValid(log), JSON.stringify(isValid.errors));
  return log.runs[0].results;
}

test("every kind of report is valid", () => {
  assert.equal(results("locate", "right.c").length, 0);
  for (const args of [
    ["locate", `${folder}/crash.c`, "--input=tests/1.in"],
    ["locate", "broken.c"],
    ["locate", "wrong é#.c", "--ranker=dstar"],
    ["check", "."],
  ]) {
    assert.ok(results(...args).length > 0, args.join(" "));
  }
});

test("the schema refuses what is not SARIF", () => {
  assert.ok(!isValid({ version: "2.1.0", runs: [{ results: [] }] }));
});

test("a fix, applied as SARIF describes it, passes the tests", () => {
  const [{ artifactLocation, replacements }] = results("locate", "wrong é#.c")[0].fixes[0].artifactChanges;
  assert.equal(decodeURIComponent(artifactLocation.uri), "wrong é#.c");
  const letters = [...FAULTY.replace("for (", "/* é😀 */ for (")];
  const starts = [0, ...letters.flatMap((letter, index) => (letter === "\n" ? [index + 1] : []))];
  for (const { deletedRegion: region, insertedContent } of replacements.toReversed()) {
    const from = starts[region.startLine - 1] + region.startColumn - 1;
    letters.splice(from, starts[region.endLine - 1] + region.endColumn - 1 - from, insertedContent.text);
  }
  const fixed = folderWith({ "sum.c": letters.join(""), ...TESTS });
  assert.equal(JSON.parse(printed(fixed, "locate", "sum.c", "--format=json")).verdict, "accepted");
});
