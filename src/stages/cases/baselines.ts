import { createHash } from "node:crypto";
import { posix } from "node:path";
import type { Answers } from "../../core/cases/candidate.ts";
import { BASELINES_FOLDER } from "../../core/cases/case.ts";
import type { Attachment, CaseResult, Observation, PlanRun } from "../../core/cases/plan.ts";
import { invalid, notFound, refused } from "../../core/errors.ts";
import { listOf } from "../../core/text.ts";
import { requireAsSeen } from "../../domain/state-tag.ts";
import { refuseLinks, replaceFile } from "../../system/checkout-files.ts";
import { caseDigest, latestRunOf } from "../../verify/cases/evidence.ts";
import { loadCases } from "../../verify/cases/load.ts";
import { filesOnDisk } from "../../verify/cases/source.ts";
import { type DecisionContext, requireFourAnswers } from "./answers.ts";
import { toYaml } from "./drafts.ts";

const RECORD_SUFFIX = ".approval.yaml";

interface Content {
  bytes: number;
  sha256: string;
  /** Null for an image, and when the baselines of all cases are listed. */
  text: string | null;
}

export interface BaselineChange {
  target: string;
  file: string;
  /** The file beside it that holds who approved it, and their answers. */
  record: string;
  before: Content | null;
  after: Content;
}

export interface BaselineApproval {
  id: string;
  run_id: string;
  dry_run: boolean;
  baselines: BaselineChange[];
}

interface Request {
  case_id: string;
  target?: string;
  seen?: string;
  /** The run that the person looked at. */
  run?: string;
  dry_run: boolean;
}

/** Saves what the case's latest run observed as its baselines, where the two differ. */
export async function approveBaselines(
  context: DecisionContext,
  request: Request,
  given: Answers,
): Promise<BaselineApproval> {
  const { root, by, on } = context;
  const { case_id: id, dry_run } = request;
  const answers = dry_run ? undefined : requireFourAnswers(given);
  const { run, result } = await requireCurrentRun(root, id);
  const describeChange = (): string => `${id} has been run again since you looked.`;
  await requireAsSeen({ kind: "baseline", id, version: run.run_id, describeChange }, request.seen, request.run);
  const comparisons = listComparisons(result, request.target);
  const changes = await Promise.all(comparisons.map((seen) => compareWithBaseline(root, seen)));
  const differing = changes.filter(({ change }) => change.before?.sha256 !== change.after.sha256);
  for (const { change, content } of answers ? differing : []) {
    const { run_id, revision } = run;
    const { target, after } = change;
    // The record is written first, so that a crash cannot leave a baseline without its approval.
    const approval = { case: id, target, sha256: after.sha256, run_id, revision, approved: { by, on, ...answers } };
    await replaceFile(root, change.record, toYaml(approval));
    await replaceFile(root, change.file, content);
  }
  return { id, run_id: run.run_id, dry_run, baselines: differing.map(({ change }) => change) };
}

async function requireCurrentRun(root: string, id: string): Promise<{ run: PlanRun; result: CaseResult }> {
  const loaded = (await loadCases(filesOnDisk(root))).find((each) => each.id === id);
  if (!loaded) throw notFound("not_found", `There is no case ${id}.`, "`hearsay case list` shows the ids.");
  const run = await latestRunOf(root, id);
  const result = run?.cases.find((each) => each.id === id);
  const hint = `Run \`hearsay verify --case ${id}\`, and look at what it observes.`;
  if (!run || !result) throw refused("not_run", `${id} has not been run here, so there is nothing to approve.`, hint);
  if (result.digest !== caseDigest(loaded)) throw refused("stale_run", `${id} has changed since its latest run.`, hint);
  return { run, result };
}

interface Comparison {
  target: string;
  baseline: string;
  observed: Attachment;
}

function listComparisons({ id, expectations, reason }: CaseResult, target: string | undefined): Comparison[] {
  const compared = expectations.filter((seen): seen is Observation & { baseline: string } => Boolean(seen.baseline));
  if (compared.length === 0) {
    const hint = reason ?? "Only a golden file or a screenshot has one.";
    throw refused("no_baseline", `The latest run of ${id} compared nothing with a baseline.`, hint);
  }
  const chosen = compared.filter((seen) => seen.target === (target ?? seen.target));
  if (chosen.length === 0) {
    const targets = compared.map((seen) => JSON.stringify(seen.target));
    const hint = `\`target\` can be ${listOf(targets, "or")}.`;
    throw notFound("not_found", `${id} has no baseline for ${target}.`, hint, { field: "target" });
  }
  return chosen.flatMap(({ attachments, ...seen }) => {
    const observed = attachments.find(({ role }) => role === "observed");
    if (observed) return { ...seen, observed };
    if (seen.verdict === "pass") return [];
    const hint = seen.reason ?? `Run \`hearsay verify --case ${id}\` again.`;
    throw refused("unobserved", `The latest run of ${id} kept nothing of ${seen.target} to approve.`, hint);
  });
}

export async function compareWithBaseline(
  root: string,
  { target, baseline, observed }: Comparison,
): Promise<{ change: BaselineChange; content: Buffer; existing: Buffer | undefined }> {
  const file = baselinePath(baseline);
  const record = file + RECORD_SUFFIX;
  for (const path of [file, record]) await refuseLinks(root, path);
  const [existing] = await filesOnDisk(root).read([file]);
  const content = Buffer.from(observed.base64, "base64");
  const describe = (bytes: Buffer): Content => ({
    bytes: bytes.length,
    sha256: createHash("sha256").update(bytes).digest("hex"),
    text: observed.media_type === "text/plain" ? bytes.toString() : null,
  });
  const before = existing ? describe(existing) : null;
  return { change: { target, file, record, before, after: describe(content) }, content, existing };
}

/** The path comes from an evidence file that anything could have written, so it is checked again here. */
function baselinePath(named: string): string {
  const file = posix.normalize(named);
  const isOdd = /\\|\0|\/$|(^|\/)\.git(\/|$)/i.test(named) || file.toLowerCase().endsWith(RECORD_SUFFIX);
  if (!isOdd && file.startsWith(`${BASELINES_FOLDER}/`)) return file;
  throw invalid(
    "unsafe_path",
    `${named} cannot be a baseline.`,
    `In the case, name a file under ${BASELINES_FOLDER} that does not end in ${RECORD_SUFFIX}.`,
  );
}
