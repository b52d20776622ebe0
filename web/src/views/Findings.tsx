import type { VNode } from "preact";
import { activeFile, cursorLine, selectedTest } from "../state";
import { isGood, score, visible } from "../text";
import type { Diagnosis, Finding, Place, Result, Suspect } from "../types";
import { Change } from "./Change";
import { LineLink, Message, Shape } from "./parts";

const MOST_SUSPECTS = 4;

const sameLine = (one: Place, other: Place): boolean => one.file === other.file && one.line === other.line;

function Card({ suspect, result }: { suspect: Suspect; result: Result }): VNode {
  const { calibrated, faults } = result.diagnosis;
  const source = result.files.find(({ path }) => path === suspect.file)?.text.split("\n")[suspect.line - 1];
  const mends = faults.length > 1 ? faults.filter((fault) => sameLine(fault, suspect)) : [];
  const reasons = new Set([...mends, ...suspect.reasons].map(({ message }) => message));
  return (
    <article class={`card ${suspect.severity}`}>
      <div class="bar">
        <Shape severity={suspect.severity} />
        <LineLink file={suspect.file} line={suspect.line} />
        <code class="excerpt">{visible(source?.trim() ?? "")}</code>
        <strong class="score">{score(suspect.score, calibrated)}</strong>
      </div>
      {reasons.size > 0 && (
        <ul>
          {[...reasons].map((reason) => (
            <li key={reason}>
              <Message text={reason} />
            </li>
          ))}
        </ul>
      )}
    </article>
  );
}

function Steps({ title, steps }: { title: string; steps: Finding[] | undefined }): VNode | null {
  if (!steps?.length) return null;
  return (
    <section>
      <h3>{title}</h3>
      <ol class="steps">
        {steps.map((step, index) => (
          <li key={index}>
            <LineLink file={step.file} line={step.line} />
            <Message text={step.message} />
          </li>
        ))}
      </ol>
    </section>
  );
}

function Cards({
  title,
  suspects,
  result,
}: {
  title: string;
  suspects: Suspect[];
  result: Result;
}): VNode | null {
  if (suspects.length === 0) return null;
  return (
    <section>
      <h3>{title}</h3>
      {suspects.map((suspect) => (
        <Card key={`${suspect.file}:${suspect.line}`} suspect={suspect} result={result} />
      ))}
    </section>
  );
}

/** The lines to look at first, and what to call them. */
function leading({ ranking, faults, calibrated, errors, verdict }: Diagnosis): [string, Suspect[]] {
  if (errors.length > 0 || isGood(verdict)) return ["", []];
  if (faults.length > 1) {
    return [
      `${faults.length} faults`,
      ranking.filter((suspect) => faults.some((fault) => sameLine(fault, suspect))),
    ];
  }
  const best = ranking.filter((suspect, index) => index === 0 || suspect.severity !== "green");
  const isSure = ranking[0]?.severity === "red";
  const title = !calibrated ? "Most suspicious" : isSure ? "Most likely cause" : "Not sure: the best guesses";
  return [title, best.slice(0, MOST_SUSPECTS)];
}

export function Findings({ result }: { result: Result }): VNode {
  const { diagnosis } = result;
  const [title, suspects] = leading(diagnosis);
  const atCursor = diagnosis.ranking.filter(
    (suspect) =>
      suspect.file === activeFile.value?.path &&
      suspect.line === cursorLine.value &&
      !suspects.includes(suspect),
  );
  const test = diagnosis.tests.find(({ name }) => name === selectedTest.value);
  return (
    <>
      <Steps title="Compile errors" steps={diagnosis.errors} />
      <Cards title={title} suspects={suspects} result={result} />
      <Change diagnosis={diagnosis} />
      <Steps title={`Where test ${test?.name} stopped`} steps={test?.failure?.stack} />
      <Steps
        title={`How test ${test?.name} went wrong, from the end backwards`}
        steps={test?.failure?.chain}
      />
      <Cards title="At the cursor" suspects={atCursor} result={result} />
      {diagnosis.notes.map((note) => (
        <p key={note} class="note">
          <Message text={note} />
        </p>
      ))}
      {diagnosis.verdict === "accepted" && (
        <p class="muted">
          These tests show no fault. If the program fails elsewhere, add that input as a test.
        </p>
      )}
    </>
  );
}
