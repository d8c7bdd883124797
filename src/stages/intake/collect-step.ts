import { configuredSources } from "../../adapters/sources/configured.ts";
import { milliseconds } from "../../core/duration.ts";
import { messageOf } from "../../core/errors.ts";
import { count } from "../../core/text.ts";
import { sourceState, updateSource } from "../../store/sources.ts";
import { redact } from "../../system/redaction/index.ts";
import type { Project } from "../project.ts";
import type { Pending, Step } from "../step.ts";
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
      const { collected_at, woken, gap } = await sourceState(project.store.db, subject);
      const rest = woken === "no" ? milliseconds(config.every) : SHORTEST_REST_MS;
      const isDue = !collected_at || Math.abs(Date.parse(project.store.now()) - Date.parse(collected_at)) >= rest;
      if (isDue)
        pending.push({
          subject,
          action: collected_at ? `read what is new since ${collected_at}` : "read it for the first time",
        });
      else if (gap)
        pending.push({
          subject,
          on: "a source",
          why: `not all of it could be read. ${gap}`,
          command: "hearsay doctor",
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

/** Lets webhooks and gateways wake the collector until the signal aborts. If one fails, polling goes on without it. */
export async function listenToSources(project: Project): Promise<void> {
  const listening = configuredSources(project).map(async ({ key, source }) => {
    let saved = Promise.resolve();
    const wake = ({ sweep }: { sweep: boolean }): void => {
      const save = (): Promise<void> =>
        project.store.transaction(async (tx) => {
          if (sweep || (await sourceState(tx, key)).woken === "no")
            await updateSource(tx, key, { woken: sweep ? "sweep" : "read" });
        });
      // A wake-up that is lost costs only time.
      saved = saved.then(save).catch(() => {});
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
