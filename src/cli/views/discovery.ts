import { count } from "../../core/text.ts";
import type { ResultOf } from "../../operations/index.ts";
import { next, paragraphs, table, titled, truncate } from "../terminal/layout.ts";
import { bold, dim, yellow } from "../terminal/style.ts";
import { tally } from "./intake.ts";

type Discovery = ResultOf<"case discover">;

const SHOWN = { candidates: 20, others: 10 };
const FORMATS: Record<Discovery["files"][number]["format"], [name: string, unit: string]> = {
  openapi: ["OpenAPI", "operation"],
  access_log: ["access log", "request"],
  har: ["HAR", "request"],
  otlp: ["OTLP", "trace"],
  empty: ["empty", "request"],
};

function list(heading: string, rows: string[][], shown = SHOWN.others, total = rows.length): string {
  const more = total > shown && dim(`${count(total - shown, "more", "more")}; see --json.`);
  return rows.length > 0 ? titled(heading, table(rows.slice(0, shown)), more) : "";
}

function fileRow({ file, format, read, skipped, rejected }: Discovery["files"][number]): string[] {
  const [name, unit] = FORMATS[format];
  return [file, name, [count(read, unit), tally({ skipped, rejected })].filter(Boolean).join(", ")];
}

function candidateRow(candidate: Discovery["candidates"][number]): string[] {
  const { candidate_id, priority, origin, entrypoint, scenario, why } = candidate;
  const name = truncate(origin === "acceptance" ? scenario : entrypoint, 90);
  return [priority, dim(candidate_id), `${bold(name)}\n${why}`];
}

function conclusion({ candidates, covered, kept, created }: Discovery, waiting: number): string {
  if (candidates.length + covered.length === 0)
    return "Found nothing that is promised or used. Name an OpenAPI document, an access log, a HAR file or OTLP traces.";
  if (waiting === 0) return "There is nothing new to propose.";
  if (!kept)
    return paragraphs("The candidates were not kept, since this is not a Hearsay project yet.", next("hearsay init"));
  return paragraphs(
    `Kept ${count(created, "new candidate")}. None runs until a person admits it.`,
    next("hearsay case list"),
  );
}

export function presentDiscovery(discovery: Discovery): string {
  const { candidates, covered, used_not_promised, files, rejected, left_out } = discovery;
  const waiting = candidates.filter(({ status }) => status === "proposed");
  const decided = candidates.length - waiting.length;
  const unnamed = files.reduce((sum, file) => sum + file.rejected, 0);
  const faults = rejected.map(({ where, reason }) => [where, reason]);
  const unpromised = used_not_promised.map(({ entrypoint, uses }) => [entrypoint, count(uses, "use")]);
  const withCases = covered.map(({ entrypoint, cases, admitted }) => [
    entrypoint,
    cases.join(", ") + (admitted ? "" : yellow(" (not admitted)")),
  ]);
  return paragraphs(
    list("Read", files.map(fileRow)),
    left_out > 0 && `Left out ${count(left_out, "request")} for static assets, preflights and pages that do not exist.`,
    list(yellow("Rejected"), faults, SHOWN.others, Math.max(unnamed, rejected.length)),
    list("Promised or used, with no case", waiting.map(candidateRow), SHOWN.candidates),
    decided > 0 && `Not shown: ${count(decided, "candidate")} on which a person has decided.`,
    list("Used, but not promised by OpenAPI", unpromised),
    list("Has a case", withCases),
    conclusion(discovery, waiting.length),
  );
}
