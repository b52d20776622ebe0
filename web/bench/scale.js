// Times each feature through each interface, in each language, on usual and on very large inputs.
// Each argument keeps only the languages, sizes or columns of that name, such as `C "5,000 lines" locate`.

import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { FAULTLENS, folderWith, printed, serve } from "../test/support.js";
import { milliseconds } from "./figures.js";
import { openInLanguageServer } from "./language-server.js";
import { faultyProgram, LANGUAGES, SIZES } from "./programs.js";

const LIMITS = ["--time-limit=20"];
const server = await serve(...LIMITS, "--body-limit=100M", "--request-time-limit=3600s", "--judge-workers=1");

async function ask(method, route, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`${server.url}api/${route}`, { method, headers, body });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** Each prepares, and gives the action to time. That may add to the row. */
const COLUMNS = {
  plain({ folder }, { build, run }) {
    const script = `${build} && for input in tests/*.in; do ${run} <"$input"; done`;
    return () => spawnSync("sh", ["-c", script], { cwd: folder, stdio: "ignore" });
  },
  locate({ folder, path, line }, _, row) {
    const command = ["-qf%M", "-opeak", FAULTLENS, "locate", path, "--format=json", ...LIMITS];
    return () => {
      const { stdout } = spawnSync("time", command, { cwd: folder, maxBuffer: 2 ** 30 });
      const { ranking, fix } = JSON.parse(stdout);
      row.place = ranking.findIndex((suspect) => suspect.line === line) + 1;
      row.fixed = fix !== null;
      row.MB = Math.round(readFileSync(`${folder}/peak`, "utf8") / 1024);
    };
  },
  API({ path, text, tests }) {
    const body = JSON.stringify({ files: [{ path, text }], tests });
    return () => ask("POST", "locate", body);
  },
  async "language server"({ folder, path, text }) {
    const opened = openInLanguageServer(`${folder}/${path}`, text, "--locate=command", ...LIMITS);
    const { child, send, events, uri } = await opened;
    return async () => {
      send({
        id: 2,
        method: "workspace/executeCommand",
        params: { command: "faultlens.locate", arguments: [uri] },
      });
      await once(events, "window/showMessage");
      child.kill();
    };
  },
  async worker({ path, text, tests }) {
    await ask("PUT", "judge/problems/scale", JSON.stringify({ tests }));
    const submission = JSON.stringify({ problem: "scale", files: [{ path, text }] });
    return async () => {
      const { id } = await ask("POST", "judge/submissions", submission);
      for (let state; state !== "done"; await sleep(10)) {
        ({ state } = await ask("GET", `judge/submissions/${id}`));
        if (state === "failed") throw new Error("the submission failed");
      }
    };
  },
  check({ folder, path }) {
    return () => printed(folder, "check", path);
  },
  "check by API"({ path, text }) {
    return () => ask("POST", "check", JSON.stringify({ files: [{ path, text }] }));
  },
};

function chosen(table) {
  const named = Object.entries(table).filter(([name]) => process.argv.includes(name));
  return named.length > 0 ? named : Object.entries(table);
}

const rows = [];
for (const [languageName, language] of chosen(LANGUAGES)) {
  for (const [sizeName, size] of chosen(SIZES)) {
    const program = faultyProgram(language, size);
    const files = program.tests.flatMap(({ name, input, expected }) => [
      [`tests/${name}.in`, input],
      [`tests/${name}.out`, expected],
    ]);
    const folder = folderWith({ [program.path]: program.text, ...Object.fromEntries(files) });
    const row = { language: languageName, size: sizeName };
    for (const [column, prepare] of chosen(COLUMNS)) {
      const action = await prepare({ ...program, folder }, language, row);
      row[column] = Number(((await milliseconds(action)) / 1000).toPrecision(2));
    }
    rows.push(row);
    console.error(JSON.stringify(row));
  }
}
await server.stop();
console.table(rows);
