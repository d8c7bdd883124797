import type { DraftCase, Proposal } from "../../../core/cases/candidate.ts";
import { oneLine } from "../../../core/text.ts";
import { escapeGlob } from "../drafts.ts";
import { type EntryPoint, entryPointKey, entryPointName, isHttp } from "./inventory.ts";
import type { AcceptedProblem } from "./problems.ts";
import { rankAcceptance, rankEntryPoint } from "./rank.ts";
import { commonestSuccessStatus } from "./usage.ts";

/** A draft calls a local server, and never the host in the traffic, which is usually production. */
const SERVER = "http://127.0.0.1:$HEARSAY_PORT";
const WAIT = { deadline: "30s", every: "200ms", backoff: 2 };

export function proposeEntryPoint(entry: EntryPoint, busiest: number): Proposal {
  const { method, path, promise, uses, hops, writes } = entry;
  const status = isHttp(entry) && (promise?.status ?? commonestSuccessStatus(entry));
  const answers = status ? `answers ${status}` : "succeeds";
  const expects = [
    ...(status ? [{ target: "the response", probe: "trigger", assert: { status } }] : []),
    // A trace shows where a write goes, but not how to observe it or what it should be.
    ...writes.map((target) => ({ target, ...(hops.length > 0 && { wait: WAIT }) })),
  ];
  return {
    key: entryPointKey(entry),
    origin: promise ? "openapi" : uses > 0 ? "traffic" : "feedback",
    entrypoint: entryPointName(entry),
    scenario: oneLine(promise?.summary ?? `${method} ${path} ${answers}`, 200),
    ...rankEntryPoint(entry, busiest),
    draft_case: {
      id: draftId(entry),
      origin: entryPointKey(entry),
      ...(isHttp(entry) && { trigger: { http: draftRequest(entry) } }),
      ...(expects.length > 0 && { expects }),
    },
  };
}

export function proposeAcceptance(problem: AcceptedProblem, text: string, number: number): Proposal {
  const { task_id, files } = problem;
  const key = `${task_id} acceptance ${number}`;
  return {
    key,
    origin: "acceptance",
    entrypoint: `task ${task_id}`,
    scenario: oneLine(text, 1000),
    ...rankAcceptance(text, problem),
    draft_case: { origin: key, ...(files.length > 0 && { covers: files.map(escapeGlob) }) },
  };
}

function draftId({ method, path }: EntryPoint): string {
  const words = `${method} ${path}`.toLowerCase().match(/[a-z\d]+/g) ?? [];
  return words.join("-").slice(0, 100);
}

/** A parameter without an example stays in braces, for a person to fill in. */
function draftRequest({ method, path, promise }: EntryPoint): DraftCase {
  const parameters = promise?.parameters ?? [];
  const filled = (name: string, place: "path" | "query"): string => {
    const example = parameters.find((one) => one.name === name && one.in === place)?.example;
    return example === undefined ? `{${name}}` : encodeURIComponent(example.replace(/\p{Surrogate}/gu, ""));
  };
  const query = parameters.filter((one) => one.in === "query").map(({ name }) => `${name}=${filled(name, "query")}`);
  const url = path.replace(/\{([^{}]*)\}/g, (_, name: string) => filled(name, "path"));
  return {
    method,
    url: SERVER + escapeDollars(query.length > 0 ? `${url}?${query.join("&")}` : url),
    ...(promise?.bodyExample !== undefined && { json: escapeDollarsInJson(promise.bodyExample) }),
  };
}

/** In a case, `$name` is a variable, so a literal dollar sign is doubled. */
function escapeDollars(text: string): string {
  return text.replace(/\$(?=\{?[A-Za-z_])/g, () => "$$");
}

function escapeDollarsInJson(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value), (_, child: unknown) =>
    typeof child === "string" ? escapeDollars(child) : child,
  );
}
