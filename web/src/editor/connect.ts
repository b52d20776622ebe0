// Keeps a CodeMirror view and the shared state in step.

import { isolateHistory } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { effect, signal, untracked } from "@preact/signals";
import {
  activeFile,
  checked,
  cursorLine,
  files,
  isStale,
  projectId,
  report,
  result,
  revealed,
} from "../state";
import { commonEnds } from "../text";
import type { SourceText } from "../types";
import { grammarOf } from "./languages";
import { marksOf, NO_MARKS, setMarks } from "./marks";
import { setup } from "./setup";
import { underlinesOf } from "./underlines";

export function connect(parent: HTMLElement): void {
  const view = new EditorView({ parent, state: EditorState.create({ extensions: setup(true) }) });
  /** Each file keeps its cursor and its undo history while another is shown. */
  const resting = new Map<string, EditorState>();
  let shownKey = "";
  /** What the view holds now. */
  const shown = signal<SourceText | undefined>(undefined);

  const onUpdate = ({ docChanged, selectionSet, state }: ViewUpdate): void =>
    untracked(() => {
      const text = docChanged ? state.doc.toString() : undefined;
      if (text !== undefined && text !== activeFile.value?.text) {
        files.value = files.value.map((file) => (file === activeFile.value ? { ...file, text } : file));
      }
      if (selectionSet) cursorLine.value = state.doc.lineAt(state.selection.main.head).number;
    });
  const extensions = [setup(!!report), EditorView.updateListener.of(onUpdate)];

  effect(() => {
    const file = activeFile.value;
    if (!file) return;
    const key = `${projectId.value}\n${file.path}`;
    if (key !== shownKey) {
      resting.set(shownKey, view.state);
      shownKey = key;
      view.setState(
        resting.get(key) ??
          EditorState.create({ doc: file.text, extensions: [extensions, grammarOf(file.path)] }),
      );
      view.dispatch(setDiagnostics(view.state, []));
    }
    const old = view.state.doc.toString();
    if (old !== file.text) {
      const [head, tail] = commonEnds(old, file.text);
      const changes = {
        from: head,
        to: old.length - tail,
        insert: file.text.slice(head, file.text.length - tail),
      };
      view.dispatch({ changes, annotations: isolateHistory.of("full") });
    }
    shown.value = file;
  });

  const isAbout = (about: SourceText[], file: SourceText): boolean =>
    about.some(({ path, text }) => path === file.path && text === file.text);

  // While an answer is out of date its marks stay, and move with the text.
  effect(() => {
    const [file, answer] = [shown.value, result.value];
    if (!answer) {
      view.dispatch({ effects: setMarks.of(NO_MARKS) });
    } else if (file && isAbout(answer.files, file)) {
      view.dispatch({
        effects: setMarks.of(marksOf(answer.diagnosis, file.path, view.state.doc)),
      });
    }
  });
  effect(() => {
    const [file, answer] = [shown.value, checked.value];
    if (file && answer && isAbout(answer.files, file)) {
      view.dispatch(
        setDiagnostics(view.state, underlinesOf(answer.diagnosis, file.path, file.text, !report)),
      );
    }
  });

  const startOf = (line: number): number =>
    view.state.doc.line(Math.max(1, Math.min(line, view.state.doc.lines))).from;
  effect(() => {
    const diagnosis = result.value?.diagnosis;
    const first = diagnosis?.errors[0] ?? diagnosis?.ranking[0];
    if (first && !isStale.peek()) {
      view.dispatch({ effects: EditorView.scrollIntoView(startOf(first.line), { yMargin: 80 }) });
    }
  });
  effect(() => {
    if (!revealed.value || revealed.value.file !== shown.value?.path) return;
    const anchor = startOf(revealed.value.line);
    revealed.value = undefined;
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    view.focus();
  });
}
