import { type ConfiguredSource, configuredSources } from "../../adapters/sources/configured.ts";
import { messageOf } from "../../core/errors.ts";
import type { Delivery, Receipt } from "../../core/ports/source.ts";
import { count } from "../../core/text.ts";
import { milliseconds } from "../../core/time/duration.ts";
import { isSwitchedOff } from "../../domain/outward/door.ts";
import type { Project } from "../../domain/project.ts";
import type { Pending, Step } from "../../domain/step.ts";
import type { SourceRow } from "../../store/schema.ts";
import { sourceState, updateSource } from "../../store/sources.ts";
import { checkoutWait, whyCommandWaits } from "../../system/checkout/drift.ts";
import { redact } from "../../system/redaction/index.ts";
import { collectSource } from "./collect.ts";

/** However often a source is woken, it is read no sooner than this after the last time. */
const SHORTEST_REST_MS = 2000;

/** Reads each source when its interval has passed, or when it has been woken. */
export const collectStep: Step = {
  name: "collect",
  role: "collector",
  permission: "collect",
  async survey(project) {
    const pending: Pending[] = [];
    for (const { key: subject, config } of configuredSources(project)) {
      const state = await sourceState(project.store.db, subject);
      const { collected_at, gap } = state;
      const isDue = isCollectionDue(project, config.every, state);
      const wait = config.kind === "command" && checkoutWait("its program", whyCommandWaits(project, config.run));
      if (isDue && wait) pending.push({ subject, ...wait });
      else if (isDue)
        pending.push({
          subject,
          action: collected_at ? `read what is new since ${collected_at}` : "read it for the first time",
        });
      else if (gap)
        pending.push({
          subject,
          kind: "source",
          on: "a source",
          why: `not all of it could be read. ${gap}`,
          operation: "doctor",
          input: {},
        });
    }
    return pending;
  },
  async run(context, subject) {
    const configured = configuredSources(context).find(({ key }) => key === subject);
    if (!configured) return "it is no longer configured";
    const { created, updated, deleted, failures } = await collectSource(context, configured, false);
    const gaps = failures[0] ? `; ${count(failures.length, "gap")}: ${failures[0].reason}` : "";
    return `${created} new, ${updated} changed, ${deleted} deleted${gaps}`;
  },
};

export function isCollectionDue({ store }: Project, every: string, { collected_at, woken }: SourceRow): boolean {
  const rest = { no: milliseconds(every), now: 0, read: SHORTEST_REST_MS, sweep: SHORTEST_REST_MS }[woken];
  return !collected_at || Math.abs(Date.parse(store.now()) - Date.parse(collected_at)) >= rest;
}

function wakeSource({ store }: Project, key: string, sweep: boolean): Promise<void> {
  return store.transaction(async (tx) => {
    if (sweep || (await sourceState(tx, key)).woken === "no")
      await updateSource(tx, key, { woken: sweep ? "sweep" : "read" });
  });
}

/** Makes every source due at once. One that another process is reading is read again when that ends. */
export function wakeAllSources(project: Project): Promise<void> {
  return project.store.transaction(async (tx) => {
    for (const { key } of configuredSources(project))
      if ((await sourceState(tx, key)).woken !== "sweep") await updateSource(tx, key, { woken: "now" });
  });
}

function listeningSources(project: Project): ConfiguredSource[] {
  return configuredSources(project, { changesIssues: !isSwitchedOff(project.config, "track") });
}

/** Shows a webhook to every source of its kind, and wakes those that it has news for. */
export async function wakeByDelivery(project: Project, kind: string, delivery: Delivery): Promise<Receipt> {
  let outcome: Receipt = "unsigned";
  for (const { key, config, source } of listeningSources(project)) {
    const receipt = config.kind === kind ? await source.receive?.(delivery) : undefined;
    const hasNews = receipt === "read" || receipt === "sweep";
    if (hasNews) await wakeSource(project, key, receipt === "sweep");
    if (receipt && (hasNews || outcome === "unsigned")) outcome = receipt;
  }
  return outcome;
}

/** Lets webhooks and gateways wake the collector until the signal aborts. If one fails, polling goes on without it. */
export async function listenToSources(project: Project): Promise<void> {
  const listening = listeningSources(project).map(async ({ key, source }) => {
    let saved = Promise.resolve();
    const wake = ({ sweep }: { sweep: boolean }): void => {
      // A wake-up that is lost costs only time.
      saved = saved.then(() => wakeSource(project, key, sweep)).catch(() => {});
    };
    try {
      await source.listen?.(wake);
    } catch (error) {
      if (!project.signal.aborted)
        project.progress({ message: `${key}  is only polled from now on: ${await redact(messageOf(error))}` });
    }
    await saved;
  });
  await Promise.all(listening);
}
