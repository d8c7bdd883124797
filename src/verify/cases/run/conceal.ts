import type { Constraints } from "../../../core/cases/case.ts";
import type { Attachment, Observation } from "../../../core/cases/plan.ts";
import { oneLine } from "../../../core/text.ts";
import { redact, redactSecrets } from "../../../system/redaction/index.ts";
import { type Finding, type Outcome, parseJson } from "./scene.ts";

const MARK = "[redacted]";
const MOST_REASON = 400;
const MOST_TEXT = 8000;
const MOST_LOG = 16_000;
const SHORTEST_VALUE = 3;
const MOST_VALUES = 2000;
const VALUE = String.raw`"(?:[^"\\]|\\.)*"?|\[[^\]]*\]?|\{[^}]*\}?|[^\n,;&}]+`;

/** The outcome without secrets and without what the constraints name, cut to size only afterwards. */
export async function conceal(outcome: Outcome, constraints: Constraints): Promise<Outcome> {
  const hideNamed = namedHider(constraints, [
    outcome.log,
    ...outcome.expectations.flatMap(({ observed, fields }) => [observed ?? "", fields ?? ""]),
  ]);
  const hide = (text: string): Promise<string> => redact(hideNamed(text));
  const hideReason = async (reason: string | null): Promise<string | null> =>
    reason && oneLine(await hide(reason), MOST_REASON);
  // The addresses in a fixture are made up, and a golden file has to keep them to be of any use.
  const hideInFile = constraints.data === "fixtures" ? (text: string) => redactSecrets(hideNamed(text)) : hide;

  const concealFinding = async ({ fields: _, ...finding }: Finding): Promise<Observation> => {
    const attachments = await Promise.all(finding.attachments.map((each) => rewriteText(each, hideInFile)));
    const isAltered = attachments.some(
      ({ role, base64 }, index) => role === "observed" && base64 !== finding.attachments[index]?.base64,
    );
    const note = isAltered ? "; the output holds something secret, so it cannot become a baseline" : "";
    return {
      ...finding,
      reason: await hideReason(finding.reason && finding.reason + note),
      expected: cut(await hide(finding.expected)),
      observed: finding.observed && cut(await hide(finding.observed)),
      baseline: isAltered ? undefined : finding.baseline,
      attachments,
    };
  };
  return {
    verdict: outcome.verdict,
    reason: await hideReason(outcome.reason),
    handle: outcome.handle && (await hide(outcome.handle)),
    expectations: await Promise.all(outcome.expectations.map(concealFinding)),
    log: cutMiddle(await hide(outcome.log)),
  };
}

/** A name stands for the values of fields and of the variable so named, wherever else they occur. `/.../` is a pattern. */
function namedHider({ redact: named, env }: Constraints, texts: readonly string[]): (text: string) => string {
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
    ...new Set([...[...env, ...names].map((name) => process.env[name] ?? ""), ...found.flatMap(spellings)]),
  ]
    .filter((value) => value.length >= SHORTEST_VALUE)
    .slice(0, MOST_VALUES)
    .sort((a, b) => b.length - a.length);
  const patterns = entries.filter(isPattern).map((entry) => compile(entry.slice(1, -1)));
  return (text) => {
    let safe = fields.reduce((rest, field) => rest.replace(field, "$1\0"), text.replaceAll("\0", "\uFFFD"));
    for (const secret of [...values, ...patterns]) safe = safe.replaceAll(secret, "\0");
    // Marked last, so that no value is looked for inside a mark.
    return safe.replaceAll("\0", MARK);
  };
}

function spellings(value: string): string[] {
  const parsed = parseJson(value);
  return typeof parsed === "string" ? [parsed, value.slice(1, -1)] : [value];
}

function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** A pattern that does not compile hides everything, which is safer than hiding nothing. */
function compile(pattern: string): RegExp {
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

function cut(text: string): string {
  return text.length > MOST_TEXT ? `${text.slice(0, MOST_TEXT)}…` : text;
}

function cutMiddle(text: string): string {
  return text.length > MOST_LOG ? `${text.slice(0, MOST_LOG / 2)}\n…\n${text.slice(-MOST_LOG / 2)}` : text;
}
