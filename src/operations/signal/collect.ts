import { z } from "zod";
import { type ConfiguredSource, configuredSources } from "../../adapters/sources/configured.ts";
import { HearsayError, invalid } from "../../core/errors.ts";
import type { Actor } from "../../core/roles.ts";
import { oneLine } from "../../core/text.ts";
import { type ModelSpend, startMeter } from "../../domain/budget.ts";
import type { Project } from "../../domain/project.ts";
import { preview } from "../../domain/reports/own-text.ts";
import type { Step } from "../../domain/step.ts";
import { readAgenda } from "../../engine/agenda.ts";
import { withLease } from "../../engine/lease.ts";
import { runStep } from "../../engine/run-step.ts";
import { groupPending } from "../../stages/grouping/group.ts";
import { comparePending } from "../../stages/grouping/meaning/index.ts";
import { modelJoinStep } from "../../stages/grouping/model-joins.ts";
import { type FetchedAttachments, fetchAttachments } from "../../stages/intake/attachments/fetch.ts";
import { type Collection, collectSource } from "../../stages/intake/collect.ts";
import { classifyPending } from "../../stages/screening/classify.ts";
import { modelScreenStep } from "../../stages/screening/model-screen.ts";
import { FETCHING_ATTACHMENTS, retryAttachments } from "../../store/attachments.ts";
import { countWithheld } from "../../store/security.ts";
import { Flag, projectOperation } from "../operation.ts";
import { rescreenOutdated } from "./rescreen.ts";

const SAMPLES = 5;

async function collectOne(
  project: Project,
  actor: Actor,
  configured: ConfiguredSource,
  sweep: boolean,
): Promise<Collection> {
  try {
    return await withLease(project, actor, configured.key, (context) => collectSource(context, configured, sweep));
  } catch (error) {
    if (!isLeaseError(error)) throw error;
    const place = { source: configured.source.source, scope: configured.source.name };
    const failures = [{ ...place, reason: error.message, hint: error.hint }];
    return { created: 0, updated: 0, unchanged: 0, deleted: 0, coverage: [{ ...place, complete: false }], failures };
  }
}

/** Null when attachments are off. */
async function collectAttachments(project: Project, actor: Actor, sweep: boolean): Promise<FetchedAttachments | null> {
  const { config, store } = project;
  if (config.attachments === "off") return null;
  if (sweep) await store.transaction((tx) => retryAttachments(tx, store.now()));
  try {
    return await withLease(project, actor, FETCHING_ATTACHMENTS, fetchAttachments);
  } catch (error) {
    if (!isLeaseError(error)) throw error;
    return { read: 0, failures: [], complete: false };
  }
}

function isLeaseError(error: unknown): error is HearsayError {
  return error instanceof HearsayError && error.code.startsWith("lease_");
}

interface ModelScreening {
  cost: ModelSpend;
  /** Why the model did not get through everything. What is left waits for `run`, and is in the inbox meanwhile. */
  model_notice: string | null;
  excluded_samples: Array<{ signal_id: string; text: string }>;
}

/** Groups what is pending, with `models.screen` asked before and after. A model that is down holds nothing up. */
async function groupWithModel(project: Project): Promise<ModelScreening> {
  const since = project.store.now();
  const readMeter = await startMeter(project, "screen");
  let model_notice = await runUntilDone(project, modelScreenStep);
  await groupPending(project);
  await comparePending(project);
  model_notice ??= await runUntilDone(project, modelJoinStep);
  const cost = await readMeter();
  return { cost, model_notice, excluded_samples: cost.calls > 0 ? await droppedSince(project, since) : [] };
}

/** Runs the step until it is no longer due, and says what stopped it early. */
async function runUntilDone(project: Project, step: Step): Promise<string | null> {
  for (;;) {
    const { due, waiting, retrying, parked } = await readAgenda(project, [step], step.name);
    if (!due[0]) return waiting[0]?.why ?? [...retrying, ...parked][0]?.error ?? null;
    project.progress({ message: `Going to ${due[0].action}` });
    const outcome = await runStep(project, step, step.name);
    if (outcome?.result !== "done") return outcome?.message ?? null;
  }
}

async function droppedSince({ store }: Project, since: string): Promise<ModelScreening["excluded_samples"]> {
  const dropped = await store.db
    .selectFrom("model_verdicts")
    .innerJoin("signals", "signals.signal_id", "model_verdicts.signal_id")
    .select(["signals.signal_id", "title", "verbatim_excerpt", "boilerplate"])
    .where((where) => where.and({ question: "screen", relevance: "irrelevant", labelled_by: "model" }))
    .where("at", ">=", since)
    .limit(SAMPLES)
    .execute();
  return dropped.map((signal) => ({
    signal_id: signal.signal_id,
    text: oneLine(`${signal.title} ${preview(signal, 120)}`, 120),
  }));
}

/** Reads these sources, then screens and groups what they brought. */
export async function collectFrom(project: Project, actor: Actor, sources: ConfiguredSource[], sweep: boolean) {
  const rescreened = await rescreenOutdated(project);
  const all: Collection[] = [];
  for (const configured of sources) all.push(await collectOne(project, actor, configured, sweep));
  const { excluded_samples, ...screened } = await classifyPending(project);
  const attachments = await collectAttachments(project, actor, sweep);
  const byModel = await groupWithModel(project);
  const sum = (key: "created" | "updated" | "unchanged" | "deleted"): number =>
    all.reduce((total, each) => total + each[key], 0);
  return {
    created: sum("created"),
    updated: sum("updated"),
    unchanged: sum("unchanged"),
    deleted: sum("deleted"),
    coverage: all.flatMap(({ coverage }) => coverage),
    failures: all.flatMap(({ failures }) => failures),
    attachments,
    screened,
    rescreened,
    withheld: await countWithheld(project.store.db),
    ...byModel,
    excluded_samples: [...excluded_samples, ...byModel.excluded_samples],
  };
}

export const collect = projectOperation({
  permission: "collect",
  remote: { clearance: "private" },
  input: z.strictObject({ sweep: Flag }),
  refUse: () => "poll",
  async run({ sweep }, project, actor) {
    const sources = configuredSources(project);
    if (sources.length === 0) {
      throw invalid(
        "no_sources",
        "hearsay.yaml names no source.",
        "Add one, such as `sources: [{ kind: github, repo: owner/name }]`, or use `hearsay import`.",
      );
    }
    return collectFrom(project, actor, sources, sweep);
  },
});
