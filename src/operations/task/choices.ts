import { WORK_STATES } from "../../core/lifecycle.ts";
import type { Permission } from "../../core/roles.ts";
import { isAgent } from "../../domain/agents/obstacle.ts";
import type { Project } from "../../domain/project.ts";
import { PLAN_GATES, SELF_REVIEW, waivedGates } from "../../domain/tasks/approval.ts";
import { hasOpenProof } from "../../stages/work/unblock.ts";
import type { TaskView } from "./view.ts";

const PERMISSIONS = {
  start: "decide",
  approve: "review",
  request_changes: "review",
  publish: "release",
  merge: "release",
  prove: "check",
  waive: "waive",
  release: "release",
  attest: "waive",
  rollback: "release",
  cancel: "decide",
} as const satisfies Record<string, Permission>;
export type TaskAction = keyof typeof PERMISSIONS;

export interface TaskChoices {
  /** What fits the task's state. The operation behind each still has the last word. */
  actions: Array<{ name: TaskAction; permission: Permission }>;
  /** The gates that stand in the way, and that an owner could waive. */
  waivable: string[];
}

type Standing = Omit<TaskView, keyof TaskChoices>;

export async function taskChoices({ config, store }: Project, view: Standing): Promise<TaskChoices> {
  const { status, landed, head, pending } = view;
  const latest = view.attempts.at(-1);
  if (view.ended_at) return { actions: [], waivable: [] };
  const isRejected = view.reviews.some((review) => review.head === head && review.report.verdict !== "approve");
  const isJudged = view.proof !== null && !isRejected && latest?.status !== "submitted";
  const isProofOpen = isJudged && (await hasOpenProof(store.db, view));
  const waived = await waivedGates(store.db, { task_id: view.task_id, head });
  const waivable = isJudged ? gatesInTheWay(view, isProofOpen).filter((gate) => !waived.includes(gate)) : [];
  const isUnmerged = status === "release_ready" && !landed;
  const isApproved = isUnmerged && view.approval !== null;
  const needsPull = config.forge.kind !== "git" && !view.pull_request?.url;
  const fits: Record<TaskAction, boolean> = {
    start: pending.waiting.some(({ command }) => command.startsWith("hearsay task start")),
    approve: status === "review_pending",
    request_changes:
      status === "review_pending" || isUnmerged || (status === "implementing" && latest?.status === "blocked"),
    publish:
      isApproved && (needsPull || pending.waiting.some(({ command }) => command.startsWith("hearsay task publish"))),
    merge: isApproved && !needsPull && config.autonomy.merge !== "off",
    prove: isProofOpen,
    waive: waivable.length > 0,
    release: landed !== null && ["release_ready", "released"].includes(status),
    attest: status === "released",
    rollback: landed !== null && ["release_ready", "rollback_required"].includes(status),
    cancel: WORK_STATES.includes(status) && !landed,
  };
  // Whoever holds the lease is the only writer. Cancelling revokes it.
  const isFree = (name: TaskAction): boolean => pending.running.length === 0 || name === "cancel";
  const names = (Object.keys(PERMISSIONS) as TaskAction[]).filter((name) => fits[name] && isFree(name));
  return { actions: names.map((name) => ({ name, permission: PERMISSIONS[name] })), waivable };
}

function gatesInTheWay(view: Standing, isProofOpen: boolean): string[] {
  const { status, proof, trial_merge, verifications, attempts } = view;
  const judgements = [proof, trial_merge, ...verifications.map(({ judgement }) => judgement)];
  const codes = [...new Set(judgements.flatMap((judgement) => judgement?.reasons ?? []).map(({ code }) => code))];
  if (status === "released") return isProofOpen ? codes : codes.filter((code) => PLAN_GATES.includes(code));
  if (!WORK_STATES.includes(status) || status === "accepted") return [];
  const hasPersonWorked = attempts.some(({ worker, head }) => head && !isAgent(worker));
  const own = status === "review_pending" && hasPersonWorked ? [SELF_REVIEW] : [];
  return [...codes.filter((code) => code !== "merge_conflict"), ...own];
}
