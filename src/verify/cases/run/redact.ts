import type { Constraints } from "../../../core/cases/case.ts";
import type { Attachment, Observation } from "../../../core/cases/plan.ts";
import { parseJson } from "../../../core/parse/json.ts";
import { escapeRegExp, oneLine } from "../../../core/text.ts";
import { redact, redactSecrets } from "../../../system/redaction/index.ts";
import type { RawObservation, RawOutcome } from "./running-case.ts";

const MARK = "[redacted]";
const MAX_REASON_LENGTH = 400;
const MAX_TEXT_LENGTH = 8000;
const MAX_LOG_LENGTH = 16_000;
const MIN_VALUE_LENGTH = 3;
const MAX_VALUES = 2000;
const VALUE = String.raw`"(?:[^"\\]|\\.)*"?|\[[^\]]*\]?|\{[^}]*\}?|[^\n,;&}]+`;

/**
 * Removes secrets, and whatever `constraints.redact` names, from an outcome. Text is shortened only afterwards, so that
 * a cut cannot leave half a secret unrecognised.
 */
export async function redactOutcome(outcome: RawOutcome, constraints: Constraints): Promise<RawOutcome> {
  const hideNamed = createNamedRedactor(constraints, [
    outcome.log,
    ...outcome.expectations.flatMap(({ observed, fields }) => [observed ?? "", fields ?? ""]),
  ]);
  const hide = (text: string): Promise<string> => redact(hideNamed(text));
  const hideReason = async (reason: string | null): Promise<string | null> =>
    reason && oneLine(await hide(reason), MAX_REASON_LENGTH);
  // The addresses in a fixture are made up, and a golden file has to keep them to be of any use.
  const hideInFile = constraints.data === "fixtures" ? (text: string) => redactSecrets(hideNamed(text)) : hide;

  const redactObservation = async ({ fields: _, ...observation }: RawObservation): Promise<Observation> => {
    const attachments = await Promise.all(observation.attachments.map((each) => rewriteText(each, hideInFile)));
    const isAltered = attachments.some(
      ({ role, base64 }, index) => role === "observed" && base64 !== observation.attachments[index]?.base64,
    );
    const note = isAltered ? "; the output holds something secret, so it cannot become a baseline" : "";
    return {
      ...observation,
      reason: await hideReason(observation.reason && observation.reason + note),
      expected: truncate(await hide(observation.expected)),
      observed: observation.observed && truncate(await hide(observation.observed)),
      baseline: isAltered ? undefined : observation.baseline,
      attachments,
    };
  };
  return {
    verdict: outcome.verdict,
    reason: await hideReason(outcome.reason),
    handle: outcome.handle && (await hide(outcome.handle)),
    expectations: await Promise.all(outcome.expectations.map(redactObservation)),
    log: truncateMiddle(await hide(outcome.log)),
  };
}

/**
 * An entry such as `email` hides the values of fields and of the variable with that name, wherever else they occur too.
 * An entry written as `/.../` is a regular expression.
 */
function createNamedRedactor({ redact: named, env }: Constraints, texts: readonly string[]): (text: string) => string {
  const entries = [named].flat().filter((entry) => typeof entry === "string");
  const isPattern = (entry: string): boolean => /^\/.+\/$/.test(entry);
  const names = entries
    .filter((entry) => !isPattern(entry))
    .flatMap((entry) => entry.split(/\s*,\s*/))
    .filter(Boolean);
  const fields = names.map(
    (name) => new RegExp(`(\\b${escapeRegExp(name)}["']?[ \\t]{0,8}[:=]\\s{0,8})(${VALUE})`, "gi"),
  );
  const found = fields.flatMap((field) =>
    texts.flatMap((text) => [...text.matchAll(field)].map(([, , value = ""]) => value.trim())),
  );
  const values = [
    ...new Set([...[...env, ...names].map((name) => process.env[name] ?? ""), ...found.flatMap(listJsonSpellings)]),
  ]
    .filter((value) => value.length >= MIN_VALUE_LENGTH)
    .slice(0, MAX_VALUES)
    .sort((a, b) => b.length - a.length);
  const patterns = entries.filter(isPattern).map((entry) => compilePattern(entry.slice(1, -1)));
  return (text) => {
    let safe = fields.reduce((rest, field) => rest.replace(field, "$1\0"), text.replaceAll("\0", "\uFFFD"));
    for (const secret of [...values, ...patterns]) safe = safe.replaceAll(secret, "\0");
    // The "[redacted]" marks go in last, so that a value such as "act" is not found inside one.
    return safe.replaceAll("\0", MARK);
  };
}

function listJsonSpellings(value: string): string[] {
  const parsed = parseJson(value);
  return typeof parsed === "string" ? [parsed, value.slice(1, -1)] : [value];
}

/** A pattern that does not compile hides everything, which is safer than hiding nothing. */
function compilePattern(pattern: string): RegExp {
  try {
    return new RegExp(pattern, "g");
  } catch {
    return /.+/gs;
  }
}

async function rewriteText(attachment: Attachment, rewrite: (text: string) => Promise<string>): Promise<Attachment> {
  if (attachment.media_type !== "text/plain") return attachment;
  const text = await rewrite(Buffer.from(attachment.base64, "base64").toString());
  return { ...attachment, base64: Buffer.from(text).toString("base64") };
}

function truncate(text: string): string {
  return text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text;
}

function truncateMiddle(text: string): string {
  return text.length > MAX_LOG_LENGTH
    ? `${text.slice(0, MAX_LOG_LENGTH / 2)}\n…\n${text.slice(-MAX_LOG_LENGTH / 2)}`
    : text;
}
