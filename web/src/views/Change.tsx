import type { VNode } from "preact";
import { applyFix } from "../analysis";
import { isStale, report, stage } from "../state";
import { commonEnds, visible, withPlainLineEnds } from "../text";
import type { Diagnosis } from "../types";
import { Message } from "./parts";

interface Row {
  sign: string;
  /** In the file as it is now. */
  number?: number;
  text: string;
}

const CLASSES: Record<string, string> = { "-": "removed", "+": "added", "@": "gap" };

/** A unified diff's changed lines, with one line around them. */
function rowsOf(patch: string, namesFiles: boolean): Row[] {
  const rows: Row[] = [];
  let [number, left, file] = [0, 0, ""];
  for (const line of withPlainLineEnds(patch).split("\n")) {
    const [sign, text] = [line.charAt(0), line.slice(1).replace(/^\ufeff/, "")];
    const hunk = line.match(/^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/);
    if (hunk) {
      [number, left] = [Number(hunk[1]), Number(hunk[2] ?? 1) + Number(hunk[3] ?? 1)];
      if (rows.length > 0 || namesFiles) rows.push({ sign, text: namesFiles ? file : "" });
    } else if (left === 0) {
      file = line.slice("+++ ".length).trim();
    } else if (sign !== "\\") {
      rows.push({ sign, text, number: sign === "+" ? undefined : number++ });
      left -= sign === " " ? 2 : 1;
    }
  }
  const isChange = (row?: Row): boolean => row?.sign === "+" || row?.sign === "-";
  return rows.filter(
    (row, index) => row.sign !== " " || isChange(rows[index - 1]) || isChange(rows[index + 1]),
  );
}

/** A line, with the part marked in which it differs from the line that it is swapped for. */
function Swapped({ text, other }: { text: string; other: string | undefined }): VNode {
  if (other === undefined) return <>{visible(text)}</>;
  const letters = [...visible(text)];
  const [head, tail] = commonEnds(letters, [...visible(other)]);
  const end = letters.length - tail;
  return (
    <>
      {letters.slice(0, head).join("")}
      <mark>{letters.slice(head, end).join("")}</mark>
      {letters.slice(end).join("")}
    </>
  );
}

export function Change({ diagnosis }: { diagnosis: Diagnosis }): VNode | null {
  const fix = diagnosis.fix ?? diagnosis.partial_fix;
  if (!fix) return null;
  const rows = rowsOf(fix.patch, new Set(fix.changes.map(({ file }) => file)).size > 1);
  const proof = diagnosis.tests.length > 0 ? "every test passes" : "the program compiles";
  const code = rows.filter((row) => row.sign !== "@" && row.text.trim());
  const indent = Math.min(...code.map((row) => row.text.search(/\S/)));
  const partner = (row: Row, index: number): string | undefined => {
    const other = rows[index + (row.sign === "-" ? 1 : -1)];
    return row.sign + other?.sign === "-+" || row.sign + other?.sign === "+-"
      ? other?.text.slice(indent)
      : undefined;
  };
  return (
    <section>
      <h3>{diagnosis.fix ? "Fix" : "No full fix found, but this helps"}</h3>
      <div class="card">
        <div class="diff">
          {rows.map((row, index) => (
            <div key={index} class={CLASSES[row.sign]}>
              <span class="number">{row.number}</span>
              <span class="sign">{row.sign === "@" ? "⋯" : row.sign}</span>
              <span>
                <Swapped
                  text={row.sign === "@" ? row.text : row.text.slice(indent)}
                  other={partner(row, index)}
                />
              </span>
            </div>
          ))}
        </div>
        <div class="bar">
          <Message text={diagnosis.fix ? `Confirmed: ${proof}` : (diagnosis.partial_fix?.message ?? "")} />
          <span class="spacer" />
          {!report && (
            <button
              type="button"
              class="primary"
              disabled={isStale.value || !!stage.value}
              onClick={() => applyFix(fix)}
            >
              {diagnosis.fix ? "Apply fix" : "Apply change"}
            </button>
          )}
        </div>
      </div>
    </section>
  );
}
