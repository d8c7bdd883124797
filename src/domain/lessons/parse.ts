import { basename } from "node:path";
import { z } from "zod";
import { type Lesson, LessonEvidence } from "../../core/records/lesson.ts";
import { decodeText, parseYaml } from "../../system/yaml.ts";
import type { LoadedCase } from "../../verify/cases/load.ts";
import { parseDates } from "./dates.ts";
import { splitScope } from "./scope.ts";

const STATUSES: Record<Lesson["status"], RegExp> = {
  candidate: /^(candidate|new|draft|proposed|open|active|(un)?proven|(un)?verified|)$/i,
  standard: /^(standard|promoted|adopted|accepted)$/i,
  retired: /^(retired|obsolete|deprecated|superseded|rejected|archived|merged)$/i,
};
const COMMIT = /^(?:(?:commit|fix|fixed in) )?([0-9a-f]{7,64})$/i;

/** The id in a check of the form `case ID`, `case: ID`, `case=ID` or `hearsay verify --case ID`. */
export function parseCaseCheck(verification: string | null): string | undefined {
  return verification?.match(/^(?:case:?|hearsay verify --case)[\s=]+(\S+)$/)?.[1];
}

/** The case that a check names by its id or file, in one of those forms or with no other word. */
export function findCheckedCase(verification: string | null, cases: readonly LoadedCase[]): LoadedCase | undefined {
  const name = parseCaseCheck(verification) ?? verification;
  return cases.find(({ id, file }) => id === name || file === name);
}

export function idFromFileName(file: string): string {
  return basename(file).replace(/\.ya?ml$/i, "");
}

function asList(value: unknown): unknown[] {
  return [value].flat(2).filter((item) => item !== null && item !== undefined && item !== "");
}

/** Any value as text. YAML reads "rule: Note: check twice" or a bulleted reason as structure, though it is prose. */
function asProse(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value ?? "").trim();
  if (Array.isArray(value)) return value.map(asProse).join("\n");
  return Object.entries(value)
    .map(([key, child]) => `${key}: ${asProse(child)}`)
    .join("\n");
}

/** The strings in a value, however it is nested: `a`, `[a]` and `{ paths: [a] }` all give `["a"]`. */
function stringsIn(value: unknown): string[] {
  return asList(value).flatMap((item) =>
    typeof item === "object" ? Object.values(item ?? {}).flatMap(stringsIn) : String(item).trim(),
  );
}

const Prose = z.preprocess(asProse, z.string());
const Items = z.preprocess(stringsIn, z.array(z.string()));

const Status = Prose.transform((word, context) => {
  const status = (["candidate", "standard", "retired"] as const).find((name) => STATUSES[name].test(word));
  if (!status) context.addIssue(`"${word}" is not candidate, standard or retired`);
  return status ?? z.NEVER;
});

function parseEvidence(item: unknown): LessonEvidence {
  if (typeof item !== "object" || item === null) {
    const fix = COMMIT.exec(asProse(item))?.[1];
    return fix ? { fix } : { issue: asProse(item) };
  }
  const known = Object.entries(item).filter(([key, value]) => key in LessonEvidence.shape && asProse(value) !== "");
  return Object.fromEntries(known.map(([key, value]) => [key, asProse(value)]));
}

const Verification = z
  .unknown()
  .optional()
  .transform((value, context) => {
    const steps = asList(value).map((step) => {
      if (typeof step === "string") return step.trim().replace(/^case:\s*/, "case ");
      const { run, command = run, case: id } = step as Record<string, unknown>;
      if (typeof id === "string") return `case ${id.trim()}`;
      if (typeof command === "string") return command.trim();
      context.addIssue("expected a command, `run: COMMAND` or `case: ID`");
      return "";
    });
    return steps.join(" && ") || null;
  });

function datesSchema(timeZone: string | undefined): z.ZodType<string[]> {
  const written = (value: unknown): string =>
    stringsIn(asList(value).map((item) => (item as { date?: unknown }).date ?? item)).join(", ");
  return z.preprocess(written, z.string()).transform((text, context) => {
    const dates = parseDates(text, timeZone);
    if (Array.isArray(dates)) return dates;
    context.addIssue(dates.fault);
    return z.NEVER;
  });
}

/**
 * Repairs what a person can read but YAML cannot: odd line ends, no-break spaces, a code fence around the file, and an
 * unquoted `#12` or `*.js`.
 */
export function repairYaml(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/^[ \u00a0]*(-[ \u00a0]+)?(\w+:\u00a0+)?/gm, (start) => start.replaceAll("\u00a0", " "))
    .replace(/^```.*$/gm, "")
    .replace(/^( *(?:- +)?(?:(?:issue|evidence|fix|failing_run|passing_run): +)|^ *- +)(#\d+) *$/gm, '$1"$2"')
    .replace(/^(scope: +| *- +)([*!][^\s"]*[*./][^\s"]*) *$/gm, '$1"$2"');
}

/** Reads a lesson's file leniently, since people write these by hand. An error names the line. */
export function parseLesson(file: string, content: string | Uint8Array, timeZone?: string): Lesson {
  const schema = z.object({
    lesson_id: Prose,
    id: Prose,
    rule: Prose.refine(Boolean, "a lesson needs a rule: one sentence that says what to do"),
    scope: Items,
    reason: Prose,
    evidence: z.preprocess((value) => asList(value).map(parseEvidence), z.array(LessonEvidence)),
    done_right: Prose,
    seen_on: datesSchema(timeZone),
    last_seen: datesSchema(timeZone),
    status: Status,
    owner: Items,
    verification: Verification,
    patterns: Items,
  });
  const { id, ...typed } = parseYaml(schema, {
    name: file,
    content: repairYaml(decodeText(content)),
    errorCode: "invalid_lesson",
    asWritten: true,
  });
  return {
    ...typed,
    lesson_id: typed.lesson_id || id || idFromFileName(file),
    scope: [...new Set(typed.scope.flatMap(splitScope))],
    done_right: typed.done_right || null,
    last_seen: [...typed.seen_on, ...typed.last_seen].sort().at(-1) ?? null,
    owner: typed.owner.join(", "),
  };
}
