import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { reveal } from "../state";
import { baseName, visible, withPlainLineEnds } from "../text";
import type { Difference, Failure } from "../types";

/** Output, and the line of source that printed it if that is known. */
interface Piece {
  text: string;
  file?: string;
  line?: number;
}

interface Row {
  number: number;
  pieces: Piece[];
  /** In the row of the first difference: how many UTF-16 units come before it. */
  differsAt?: number;
  /** The output has no such line. */
  isMissing?: boolean;
}

const textOf = (row: Row): string => row.pieces.map((piece) => piece.text).join("");

function rowsOf(pieces: Piece[]): Row[] {
  const rows: Row[] = [];
  let isOpen = false;
  for (const piece of pieces) {
    for (const part of withPlainLineEnds(piece.text).match(/[^\n]*\n|[^\n]+/g) ?? []) {
      if (!isOpen) rows.push({ number: rows.length + 1, pieces: [] });
      isOpen = !part.endsWith("\n");
      rows.at(-1)?.pieces.push({ ...piece, text: isOpen ? part : part.slice(0, -1) });
    }
  }
  return rows;
}

/** Marks the first difference. Where the text was cut short before it, its excerpt stands in. */
function withDifference(
  rows: Row[],
  { line, column }: Difference,
  excerpt: string | null | undefined,
): Row[] {
  const row = rows[line - 1];
  const others = (marked: Row): Row[] => [...rows.slice(0, line - 1), marked, ...rows.slice(line)];
  if (excerpt === null || excerpt === undefined) return others({ number: line, pieces: [], isMissing: true });
  const before = [...excerpt].slice(0, column - 1).join("").length;
  const start = row ? textOf(row).indexOf(excerpt) : -1;
  const isCertain = row && start >= 0 && (start === 0 || start === textOf(row).lastIndexOf(excerpt));
  return others(
    isCertain
      ? { ...row, differsAt: start + before }
      : { number: line, pieces: [{ text: excerpt }], differsAt: before },
  );
}

/** White space keeps its characters, so that it can be copied, and is drawn by the style sheet. */
function spaced(text: string): ComponentChildren {
  return visible(text)
    .split(/([ \t])/)
    .map((part, index) =>
      index % 2 ? (
        <span key={index} class={part === " " ? "space" : "tab"}>
          {part}
        </span>
      ) : (
        part
      ),
    );
}

function marked(text: string, at: number): ComponentChildren {
  if (at < 0 || at >= text.length) return spaced(text);
  const [letter = ""] = text.slice(at);
  return [
    spaced(text.slice(0, at)),
    <mark key="mark">{spaced(letter)}</mark>,
    spaced(text.slice(at + letter.length)),
  ];
}

function Line({ row }: { row: Row }): VNode {
  const { differsAt } = row;
  let seen = 0;
  const pieces = row.pieces.map(({ text, file, line }, index) => {
    const content = differsAt === undefined ? visible(text) : marked(text, differsAt - seen);
    seen += text.length;
    if (file === undefined || line === undefined || (!text && row.pieces.length > 1)) return content;
    return (
      <button
        type="button"
        key={index}
        title={`Printed by ${baseName(file)}:${line}`}
        onClick={() => reveal(file, line)}
      >
        {text ? content : " "}
      </button>
    );
  });
  return (
    <div class={differsAt !== undefined || row.isMissing ? "differs" : ""}>
      <span class="number">{row.number}</span>
      {pieces}
      {row.isMissing && <mark class="missing">the output ends here</mark>}
      {differsAt !== undefined && differsAt >= seen && <mark title="The line ends here">↵</mark>}
    </div>
  );
}

function Column({ title, kind, rows }: { title: string; kind: string; rows: Row[] }): VNode {
  return (
    <section aria-label={title}>
      <span class="caption">{title}</span>
      <div class={`output ${kind}`}>
        {rows.map((row) => (
          <Line key={row.number} row={row} />
        ))}
      </div>
    </section>
  );
}

export function Comparison({ failure }: { failure: Failure }): VNode {
  const { input, expected, actual, printed, difference } = failure;
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    for (const mark of host.current?.querySelectorAll<HTMLElement>("mark") ?? []) {
      const box = mark.closest(".output");
      box?.scrollTo(mark.offsetLeft - box.clientWidth / 2, mark.offsetTop - box.clientHeight / 2);
    }
  }, [failure]);
  const rows = (pieces: Piece[], side: "expected" | "actual"): Row[] =>
    difference ? withDifference(rowsOf(pieces), difference, difference[side]) : rowsOf(pieces);
  const unattributed = { text: actual.slice(printed.reduce((length, { text }) => length + text.length, 0)) };
  return (
    <div class="columns" ref={host}>
      <Column title="Input" kind="input" rows={rowsOf([{ text: input }])} />
      {typeof expected === "string" && (
        <Column title="Expected output" kind="expected" rows={rows([{ text: expected }], "expected")} />
      )}
      <Column title="Actual output" kind="actual" rows={rows([...printed, unattributed], "actual")} />
    </div>
  );
}
