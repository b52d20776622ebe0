// How the code editor looks and behaves. Colours are in editor.css.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { withPlainLineEnds } from "../text";
import { marks } from "./marks";

const syntax = HighlightStyle.define([
  { tag: [tags.keyword, tags.processingInstruction], color: "var(--keyword)" },
  { tag: tags.typeName, color: "var(--type)" },
  { tag: [tags.string, tags.character, tags.escape], color: "var(--string)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--number)" },
  {
    tag: [tags.function(tags.variableName), tags.function(tags.definition(tags.variableName))],
    color: "var(--call)",
  },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);

export function setup(isReadOnly: boolean): Extension {
  return [
    marks,
    lineNumbers(),
    highlightSpecialChars(),
    highlightActiveLine(),
    highlightActiveLineGutter(),
    history(),
    indentOnInput(),
    indentUnit.of("    "),
    bracketMatching(),
    closeBrackets(),
    syntaxHighlighting(syntax),
    placeholder("Type or paste your program here."),
    keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, ...historyKeymap, ...lintKeymap]),
    isReadOnly ? EditorState.readOnly.of(true) : keymap.of([indentWithTab]),
    // The server counts only line feeds, and line numbers must agree with it.
    EditorState.lineSeparator.of("\n"),
    EditorView.clipboardInputFilter.of(withPlainLineEnds),
    EditorView.contentAttributes.of({ "aria-label": "Source code" }),
  ];
}
