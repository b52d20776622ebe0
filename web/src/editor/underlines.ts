// What `check` found, as underlines with a tooltip.

import type { Diagnostic } from "@codemirror/lint";
import type { EditorView } from "@codemirror/view";
import { advice, isGood, locator, visible, withPlainLineEnds } from "../text";
import type { Diagnosis } from "../types";

export function underlinesOf(
  diagnosis: Diagnosis,
  path: string,
  text: string,
  canEdit: boolean,
): Diagnostic[] {
  if (isGood(diagnosis.verdict)) return [];
  const range = locator(text);
  const errors = diagnosis.errors
    .filter(({ file }) => file === path)
    .map((error): Diagnostic => ({ ...range(error), severity: "error", message: visible(error.message) }));
  const doubts = (diagnosis.candidates ?? [])
    .filter(({ file }) => file === path)
    .map((candidate): Diagnostic => {
      const apply = (view: EditorView, from: number, to: number): void =>
        view.dispatch({ changes: { from, to, insert: withPlainLineEnds(candidate.suggestion) } });
      return {
        ...range(candidate),
        severity: "warning",
        message: visible(advice(candidate)).replace(/`([^`]+)`/, "“$1”"),
        actions: canEdit ? [{ name: "Change it", apply }] : [],
      };
    });
  return [...errors, ...doubts];
}
