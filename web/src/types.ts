import type { components } from "./schema";

type Schemas = components["schemas"];

export type Candidate = Schemas["Candidate"];
export type CheckRequest = Schemas["CheckRequest"];
export type Diagnosis = Schemas["Diagnosis"];
export type Difference = Schemas["Difference"];
export type Failure = Schemas["Failure"];
export type Finding = Schemas["Finding"];
export type Fix = Schemas["Fix"];
export type Info = Schemas["Info"];
export type LocateEvent = Schemas["LocateEvent"];
export type LocateRequest = Schemas["LocateRequest"];
export type Place = Schemas["Place"];
export type Problem = Schemas["Problem"];
export type Project = Schemas["Project"];
export type SaveRequest = Schemas["SaveRequest"];
export type Severity = Schemas["Severity"];
export type SourceText = Schemas["SourceText"];
export type Suspect = Schemas["Suspect"];
export type TestResult = Schemas["TestResult"];
export type Verdict = Schemas["Verdict"];

/** A test as the editor holds it. */
export interface Test {
  name: string;
  input: string;
  /** With none, only a crash or a hang fails the test. */
  expected?: string | null;
  args?: string | null;
  /** It lies in the served folder, and the server runs it from there. */
  stored?: boolean;
  /** Too long, or not text: shown in part, and not editable. */
  partial?: boolean;
}

/** A diagnosis, with the text that it is about. An HTML report embeds one. */
export interface Result {
  files: SourceText[];
  diagnosis: Diagnosis;
  /** How the tests went, in words. */
  outcome: string;
}
