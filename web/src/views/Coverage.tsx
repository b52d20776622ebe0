import type { VNode } from "preact";
import { reveal } from "../state";
import { isGood, VERDICTS, visible } from "../text";
import type { Result } from "../types";

const MOST_TESTS = 24;
const MOST_LINES = 400;

/** Which tests ran which lines: a row a line, a column a test. */
export function Coverage({ result }: { result: Result }): VNode {
  const { path = "", text = "" } = result.files[0] ?? {};
  const traced = result.diagnosis.tests.filter((test) => test.lines.length > 0);
  const [failing, passing] = [
    traced.filter((t) => !isGood(t.verdict)),
    traced.filter((t) => isGood(t.verdict)),
  ];
  const failingShown = failing.slice(0, Math.max(MOST_TESTS / 2, MOST_TESTS - passing.length));
  const tests = [...failingShown, ...passing]
    .slice(0, MOST_TESTS)
    .map((test) => ({ ...test, ran: new Set(test.lines) }));
  if (tests.length === 0) return <p class="muted">Which lines ran is recorded only when a test fails.</p>;

  const suspects = result.diagnosis.ranking.filter(({ file }) => file === path);
  const severities = new Map(suspects.map(({ line, severity }) => [line, severity]));
  const run = new Set(tests.flatMap((test) => test.lines));
  const suspectsFirst = new Set([...[...severities.keys()].filter((line) => run.has(line)), ...run]);
  const lines = [...suspectsFirst].slice(0, MOST_LINES).sort((one, other) => one - other);
  const source = text.split("\n");
  return (
    <>
      <p class="muted">
        Which tests ran which lines: <span class="ran bad">✕</span> a failing test,{" "}
        <span class="ran good">✓</span> a passing one.
        {tests.length < traced.length && ` ${tests.length} of ${traced.length} tests are shown.`}
        {lines.length < run.size && ` The ${lines.length} most suspicious lines are shown.`}
      </p>
      <table class="coverage">
        <thead>
          <tr>
            {tests.map(({ name, verdict }) => (
              <th key={name} scope="col" title={`${name}: ${VERDICTS[verdict]}`}>
                <span>{visible(name)}</span>
              </th>
            ))}
            <td />
          </tr>
        </thead>
        <tbody>
          {lines.map((line) => (
            <tr key={line} class={severities.get(line)}>
              {tests.map(({ name, verdict, ran }) => (
                <td key={name}>
                  {ran.has(line) && (
                    <span class={`ran ${isGood(verdict) ? "good" : "bad"}`}>
                      {isGood(verdict) ? "✓" : "✕"}
                    </span>
                  )}
                </td>
              ))}
              <th scope="row">
                <button type="button" onClick={() => reveal(path, line)}>
                  <span class="number">{line}</span> {visible(source[line - 1]?.trim() ?? "")}
                </button>
              </th>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
