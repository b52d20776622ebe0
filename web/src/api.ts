// The HTTP API. Its paths are relative, so the editor also works behind a proxy.

import { keep, recall } from "./storage";
import type {
  CheckRequest,
  Diagnosis,
  Info,
  LocateEvent,
  LocateRequest,
  Problem,
  Project,
  SaveRequest,
} from "./types";

/** Moves the token, if the address holds one, out of sight. */
export function adoptToken(): boolean {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) {
    keep("token", token);
    history.replaceState(null, "", location.pathname);
  }
  return !!token;
}

async function send(method: string, path: string, body?: object, signal?: AbortSignal): Promise<Response> {
  const token = recall<string>("token");
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`api/${path}`, { method, headers, body: JSON.stringify(body), signal }).catch(
    (error: Error) => {
      throw signal?.aborted ? error : new Error("The server does not answer. Is `faultlens serve` running?");
    },
  );
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  throw new Error(refusal.error);
}

const projectPath = (id: string): string => `projects/${encodeURIComponent(id)}`;

export const info = async (): Promise<Info> => (await send("GET", "info")).json();

export const project = async (id: string): Promise<Project> => (await send("GET", projectPath(id))).json();

export const save = async (id: string, request: SaveRequest): Promise<Project> =>
  (await send("PUT", projectPath(id), request)).json();

export const takeProblems = async (): Promise<Problem[]> => (await send("POST", "problems/take")).json();

export const check = async (request: CheckRequest, signal: AbortSignal): Promise<Diagnosis> =>
  (await send("POST", "check", request, signal)).json();

export async function* locate(request: LocateRequest, signal: AbortSignal): AsyncGenerator<LocateEvent> {
  const { body } = await send("POST", "locate/stream", request, signal);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    yield* lines.map((line) => JSON.parse(line));
  }
}
