import type { VNode } from "preact";
import { undoFix } from "../analysis";
import { info } from "../projects";
import { files, isStale, lastFix, result, stage } from "../state";
import { isGood, sameFiles, VERDICTS } from "../text";

const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

function Welcome(): VNode {
  return (
    <div class="welcome">
      <h2>Which line is wrong?</h2>
      <ol>
        <li>Write a program, open a file, or try an example.</li>
        <li>Give it a few tests: an input, and the output that you expect.</li>
        <li>
          Press <kbd>Ctrl</kbd> <kbd>Enter</kbd> to see the faulty line, the reason and a fix.
        </li>
      </ol>
      {info.value?.companion_port && (
        <p>Problems from the Competitive Companion extension arrive here with their tests.</p>
      )}
      <p>
        To leave the code by keyboard, press <kbd>Esc</kbd> and then <kbd>Tab</kbd>.
      </p>
    </div>
  );
}

export function Headline(): VNode {
  const verdict = result.value?.diagnosis.verdict;
  const canUndo = lastFix.value && sameFiles(lastFix.value.after, files.value);
  const mood = stage.value ? "busy" : !verdict || isStale.value ? "" : isGood(verdict) ? "good" : "bad";
  const [title, detail] = stage.value
    ? ["Running", stage.value]
    : [
        verdict && VERDICTS[verdict],
        isStale.value ? "the program has changed since: run it again" : result.value?.outcome,
      ];
  return (
    <>
      <div class={`headline ${mood}`} role="status">
        {title && (
          <>
            <span class="badge" aria-hidden="true" />
            <div>
              <h2>{title}</h2>
              <p>{sentence(detail ?? "")}</p>
            </div>
          </>
        )}
        {canUndo && (
          <button type="button" onClick={undoFix}>
            Undo fix
          </button>
        )}
      </div>
      {!title && <Welcome />}
    </>
  );
}
