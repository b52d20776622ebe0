// Lines coloured by severity, each with a shape in the gutter.

import { type Extension, type Range, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, GutterMarker, gutter } from "@codemirror/view";
import { locator, SEVERITIES, score } from "../text";
import type { Diagnosis, Severity } from "../types";

interface Marks {
  lines: DecorationSet;
  shapes: RangeSet<GutterMarker>;
}

class Shape extends GutterMarker {
  constructor(readonly severity: Severity) {
    super();
  }

  eq(other: Shape): boolean {
    return other.severity === this.severity;
  }

  toDOM(): Node {
    const { mark, name } = SEVERITIES[this.severity];
    const properties = { className: `shape ${this.severity}`, textContent: mark, title: name };
    return Object.assign(document.createElement("span"), properties);
  }
}

export const setMarks = StateEffect.define<Marks>();

export const NO_MARKS: Marks = { lines: Decoration.none, shapes: RangeSet.empty };

const field = StateField.define<Marks>({
  create: () => NO_MARKS,
  update: (marks, { effects, changes }) =>
    effects.find((effect) => effect.is(setMarks))?.value ?? {
      lines: marks.lines.map(changes),
      shapes: marks.shapes.map(changes),
    },
  provide: (self) => EditorView.decorations.from(self, (marks) => marks.lines),
});

export const marks: Extension = [
  field,
  gutter({ class: "shapes", markers: (view) => view.state.field(field).shapes }),
];

export function marksOf(diagnosis: Diagnosis, path: string, doc: Text): Marks {
  const range = locator(doc.toString());
  const lines: Range<Decoration>[] = [];
  const shapes: Range<GutterMarker>[] = [];
  const mark = (line: number, severity: Severity, label?: string): void => {
    const start = doc.line(Math.max(1, Math.min(line, doc.lines))).from;
    const attributes = label ? { "data-score": label } : undefined;
    lines.push(Decoration.line({ class: `line-${severity}`, attributes }).range(start));
    shapes.push(new Shape(severity).range(start));
  };
  for (const suspect of diagnosis.ranking.filter(({ file }) => file === path)) {
    const standsOut = suspect.severity !== "green";
    mark(suspect.line, suspect.severity, standsOut ? score(suspect.score, diagnosis.calibrated) : undefined);
    const { from, to } = range(suspect);
    if (standsOut && from < to)
      lines.push(Decoration.mark({ class: `part-${suspect.severity}` }).range(from, to));
  }
  if (diagnosis.verdict === "accepted") {
    for (let line = 1; line <= doc.lines; line++) if (doc.line(line).text.trim()) mark(line, "green");
  }
  return { lines: Decoration.set(lines, true), shapes: RangeSet.of(shapes, true) };
}
