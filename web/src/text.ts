// Places, names and numbers as the views show them.

import type { Candidate, Fix, Place, Severity, SourceText, Verdict } from "./types";

export const VERDICTS: Record<Verdict, string> = {
  accepted: "Accepted",
  wrong_answer: "Wrong answer",
  runtime_error: "Run-time error",
  time_limit: "Time limit exceeded",
  memory_limit: "Memory limit exceeded",
  output_limit: "Too much output",
  compile_error: "Does not compile",
  correct: "No error found",
  incorrect: "Probably incorrect",
};

/** Each colour has a shape and a name too. */
export const SEVERITIES: Record<Severity, { mark: string; name: string }> = {
  red: { mark: "▲", name: "likely faulty" },
  orange: { mark: "◆", name: "worth reading" },
  green: { mark: "•", name: "probably fine" },
};

export const isGood = (verdict: Verdict): boolean => verdict === "accepted" || verdict === "correct";

export function percent(chance: number): string {
  const whole = Math.round(chance * 100);
  return whole === 0 ? "<1%" : `${Math.min(whole, 99)}%`;
}

export const score = (value: number, calibrated: boolean): string =>
  calibrated ? percent(value) : value.toPrecision(3);

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const extensionOf = (path: string): string => path.slice(path.lastIndexOf(".") + 1);

/** What to do about a word that `check` doubts. */
export function advice({ word, suggestion, probability }: Candidate): string {
  const change = !suggestion
    ? `Try it without \`${word}\``
    : word
      ? `Did you mean \`${suggestion}\`?`
      : `Is \`${suggestion}\` missing here?`;
  return `${change} (${percent(probability)})`;
}

export const withPlainLineEnds = (text: string): string => text.replaceAll("\r\n", "\n");

/** Control characters as their pictures, and nothing that reorders a line. */
export const visible = (text: string): string =>
  text.replace(/[^\t\n\P{Cc}]|\p{Bidi_Control}/gu, (control) =>
    control < " " ? String.fromCharCode(0x2400 + control.charCodeAt(0)) : "\ufffd",
  );

/** Turns places, whose columns count code points, into offsets in `text`. */
export function locator(text: string): (place: Place) => { from: number; to: number } {
  const starts = [0, ...Array.from(text.matchAll(/\n/g), (match) => match.index + 1)];
  const offset = (line: number, column: number): number => {
    let at = starts[line - 1] ?? text.length;
    for (let step = 1; step < column && at < text.length; step++) {
      at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
    }
    return at;
  };
  return (place) => ({
    from: offset(place.line, place.column),
    to: offset(place.end_line, place.end_column),
  });
}

export function applied(files: SourceText[], fix: Fix): SourceText[] {
  return files.map(({ path, text }) => {
    const range = locator(text);
    let edited = text;
    for (const change of fix.changes.filter(({ file }) => file === path).reverse()) {
      const { from, to } = range(change);
      edited = edited.slice(0, from) + withPlainLineEnds(change.text) + edited.slice(to);
    }
    return { path, text: edited };
  });
}

/** How much two texts share at their starts, and then at their ends. */
export function commonEnds(one: ArrayLike<string>, other: ArrayLike<string>): [number, number] {
  const most = Math.min(one.length, other.length);
  let [head, tail] = [0, 0];
  while (head < most && one[head] === other[head]) head++;
  while (head + tail < most && one[one.length - 1 - tail] === other[other.length - 1 - tail]) tail++;
  return [head, tail];
}

export const sameFiles = (one: SourceText[], other: SourceText[]): boolean =>
  one.length === other.length &&
  one.every((file, index) => file.path === other[index]?.path && file.text === other[index].text);

/** `wanted`, or else the first of `wanted (2)`, `wanted (3)`, … that is free. */
export function freeName(wanted: string, taken: string[]): string {
  let name = wanted;
  for (let number = 2; taken.includes(name); number++) name = `${wanted} (${number})`;
  return name;
}
