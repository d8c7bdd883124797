import { basename } from "node:path";
import { z } from "zod";
import { type Lesson, LessonEvidence } from "../../core/records/lesson.ts";
import { decode, parseYaml } from "../../system/yaml.ts";
import { readDates } from "./dates.ts";
import { scopeEntries } from "./scope.ts";

const STATUSES: Record<Lesson["status"], RegExp> = {
  candidate: /^(candidate|new|draft|proposed|open|active|(un)?proven|(un)?verified|)$/i,
  standard: /^(standard|promoted|adopted|accepted)$/i,
  retired: /^(retired|obsolete|deprecated|superseded|rejected|archived|merged)$/i,
};
const COMMIT = /^(?:(?:commit|fix|fixed in) )?([0-9a-f]{7,64})$/i;

function asList(value: unknown): unknown[] {
  return [value].flat(2).filter((item) => item !== null && item !== undefined && item !== "");
}

/** A list, or a sentence that YAML took for a mapping because it holds a colon, is still prose. */
function asProse(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value ?? "").trim();
  if (Array.isArray(value)) return value.map(asProse).join("\n");
  return Object.entries(value)
    .map(([key, child]) => `${key}: ${asProse(child)}`)
    .join("\n");
}

/** What a mapping such as `{ paths: [...] }` holds, or the value itself. */
function contentsOf(value: unknown): string[] {
  return asList(value).flatMap((item) =>
    typeof item === "object" ? Object.values(item ?? {}).flatMap(contentsOf) : String(item).trim(),
  );
}

const Prose = z.preprocess(asProse, z.string());
const Items = z.preprocess(contentsOf, z.array(z.string()));

const Status = Prose.transform((word, context) => {
  const status = (["candidate", "standard", "retired"] as const).find((name) => STATUSES[name].test(word));
  if (!status) context.addIssue(`"${word}" is not candidate, standard or retired`);
  return status ?? z.NEVER;
});

function evidenceOf(item: unknown): LessonEvidence {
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

function datesIn(timeZone: string | undefined): z.ZodType<string[]> {
  const written = (value: unknown): string =>
    contentsOf(asList(value).map((item) => (item as { date?: unknown }).date ?? item)).join(", ");
  return z.preprocess(written, z.string()).transform((text, context) => {
    const dates = readDates(text, timeZone);
    if (Array.isArray(dates)) return dates;
    context.addIssue(dates.fault);
    return z.NEVER;
  });
}

/** Mends what is plain to a reader but not to YAML: odd line ends and spaces, a code fence, `#12` and `*.js`. */
export function asYaml(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/^[ \u00a0]*(-[ \u00a0]+)?(\w+:\u00a0+)?/gm, (start) => start.replaceAll("\u00a0", " "))
    .replace(/^```.*$/gm, "")
    .replace(/^( *(?:- +)?(?:(?:issue|evidence|fix|failing_run|passing_run): +)|^ *- +)(#\d+) *$/gm, '$1"$2"')
    .replace(/^(scope: +| *- +)([*!][^\s"]*[*./][^\s"]*) *$/gm, '$1"$2"');
}

/** A lesson from its file, as people type it. A fault is thrown, with its line. */
export function parseLesson(file: string, content: string | Uint8Array, timeZone?: string): Lesson {
  const schema = z.object({
    lesson_id: Prose,
    id: Prose,
    rule: Prose.refine(Boolean, "a lesson needs a rule: one sentence that says what to do"),
    scope: Items,
    reason: Prose,
    evidence: z.preprocess((value) => asList(value).map(evidenceOf), z.array(LessonEvidence)),
    done_right: Prose,
    seen_on: datesIn(timeZone),
    last_seen: datesIn(timeZone),
    status: Status,
    owner: Items,
    verification: Verification,
    patterns: Items,
  });
  const { id, ...typed } = parseYaml(schema, {
    name: file,
    content: asYaml(decode(content)),
    errorCode: "invalid_lesson",
    asWritten: true,
  });
  return {
    ...typed,
    lesson_id: typed.lesson_id || id || basename(file).replace(/\.ya?ml$/i, ""),
    scope: [...new Set(typed.scope.flatMap(scopeEntries))],
    done_right: typed.done_right || null,
    last_seen: [...typed.seen_on, ...typed.last_seen].sort().at(-1) ?? null,
    owner: typed.owner.join(", "),
  };
}
