import { type DestinationConfig, destinationName, noticeSubject } from "../../core/config/notices.ts";
import { listOf } from "../../core/text.ts";
import { milliseconds } from "../../core/time/duration.ts";
import { isAlarm } from "../../core/wording/notices.ts";
import { waitAtDoor } from "../../domain/outward/door.ts";
import type { Project } from "../../domain/project.ts";
import type { Pending, Step } from "../../domain/step.ts";
import { findUnsentNotice } from "../../store/notices.ts";
import { carryOut } from "./carry-out.ts";
import { hasUntoldAlarm, makePlan, type Plan, readSituation, type Situation } from "./plan.ts";

const MOST_NAMED = 3;
const NOTICES = { name: "notices", role: "notifier", permission: "reply" } as const;

/**
 * When a batch goes: only with an alarm in it, `now` in any case, or also once its `window` has passed. An alarm takes
 * along whatever else waits.
 */
type Timing = "alarm" | "now" | "window";

/** Tells each destination what waits for a person, for one run of the engine. Each destination has its own lease. */
export function noticeStep(timing: Timing): Step {
  /** When each destination's batch got its first matter. A restart only begins the window again. */
  const openedAt = new Map<string, number>();

  function isBatchDue({ store }: Project, config: DestinationConfig, { untold }: Plan): boolean {
    const subject = noticeSubject(config);
    const now = Date.parse(store.now());
    const opened = openedAt.get(subject) ?? now;
    if (untold.length > 0) openedAt.set(subject, opened);
    else openedAt.delete(subject);
    return (
      timing !== "window" || untold.some(({ kind }) => isAlarm(kind)) || now - opened >= milliseconds(config.window)
    );
  }

  /** What is due of each destination's plan. One whose service has asked for a rest is left out. */
  async function listPlans(project: Project, only?: string): Promise<Array<[DestinationConfig, Plan]>> {
    const plans: Array<[DestinationConfig, Plan]> = [];
    let situation: Situation | undefined;
    for (const config of destinationsOf(project, only)) {
      if (timing === "alarm" && !(await hasUntoldAlarm(project, config))) continue;
      situation ??= await readSituation(project);
      const plan = await makePlan(project, config, situation);
      if ((plan.unsent?.notice.not_before ?? "") > project.store.now()) continue;
      const isGathering = !isBatchDue(project, config, plan);
      // The first batch names the top of the inbox as it is, so the destination starts only when that goes.
      if (isGathering && !plan.state && plan.untold.length > 0) continue;
      plans.push([
        config,
        { ...plan, untold: isGathering ? [] : plan.untold, hasDigest: plan.hasDigest && timing !== "alarm" },
      ]);
    }
    return plans;
  }

  return {
    ...NOTICES,
    async survey(project, only) {
      if (project.config.notices.length === 0 || (await waitAtDoor(project, "notice"))) return [];
      return (await listPlans(project, only)).flatMap(([config, plan]) => {
        const action = describePlan(plan);
        return action ? { subject: noticeSubject(config), action } : [];
      });
    },
    async run(context, subject) {
      const [due] = await listPlans(context, subject);
      return due ? (await carryOut(context, ...due)).join("; ") : "";
    },
  };
}

/** For `status` and the overview: shows each notice that has failed, without the cost of a second agenda. */
export const unsentNoticeStep: Step = {
  ...noticeStep("now"),
  async survey(project, only) {
    const pending: Pending[] = [];
    for (const config of destinationsOf(project, only)) {
      const notice = await findUnsentNotice(project.store.db, destinationName(config));
      if (!notice) continue;
      const need = (await waitAtDoor(project, "notice")) ?? { action: `settle the unsent notice ${notice.notice_id}` };
      pending.push({ subject: noticeSubject(config), ...need });
    }
    return pending;
  },
};

function destinationsOf({ config }: Project, only?: string): DestinationConfig[] {
  return config.notices.filter((each) => only === undefined || only === noticeSubject(each));
}

function describePlan({ state, unsent, isHeld, untold, hasDigest, settled }: Plan): string {
  const named = (matters: Array<{ subject: string }>): string => {
    const names = matters.slice(0, MOST_NAMED).map(({ subject }) => subject);
    return listOf(matters.length > MOST_NAMED ? [...names, `${matters.length - MOST_NAMED} more`] : names);
  };
  const parts = [
    !state && "start sending notices",
    unsent && (isHeld ? `hold ${unsent.notice.notice_id}` : `send ${unsent.notice.notice_id} again`),
    untold.length > 0 && `send a notice of ${named(untold)}`,
    hasDigest && "send the digest",
    settled.length > 0 && `note that nobody is needed for ${named(settled)} any more`,
  ];
  return parts.filter(Boolean).join("; ");
}
