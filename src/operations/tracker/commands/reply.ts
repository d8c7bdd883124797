import type { OutboxItem } from "../../../core/records/outbox.ts";
import { mayReach } from "../../../core/records/signal.ts";
import { isPerson } from "../../../core/roles.ts";
import { Refusal } from "../../../stages/tracker/commands/refusal.ts";
import { latestDecision } from "../../../store/decisions.ts";
import { listOutbox } from "../../../store/outbox.ts";
import { getSignal } from "../../../store/signals/read.ts";
import type { Call, Command } from "./command.ts";

export const reply: Command = {
  does: "sends the replies, questions and status updates that wait for approval",
  permission: "reply",
  async run(call) {
    const { project, subject } = call;
    const { cluster_id } = subject.problem ?? {};
    // A held item may have gone out already, which only someone who looks can tell.
    const unsent = cluster_id
      ? await listOutbox(project.store.db, { cluster_id, statuses: ["waiting", "failed"] })
      : [];
    const outbox_ids: string[] = [];
    for (const item of unsent) if (await mayApproveUnread(call, item)) outbox_ids.push(item.outbox_id);
    if (outbox_ids.length === 0) throw new Refusal("Nothing is waiting to be sent that can be approved from here.");
    await call.finish("outbox approve", { outbox_ids: outbox_ids.slice(0, 200) });
  },
};

/** The forge does not show a draft, so this leaves out a model's words, and whatever goes to a narrower audience. */
async function mayApproveUnread({ project, subject }: Call, item: OutboxItem): Promise<boolean> {
  const { db } = project.store;
  if (item.kind === "issue") return false;
  const decision = item.kind === "reply" ? undefined : await latestDecision(db, item.cluster_id);
  if (decision?.assessment.drafted || (decision?.assessment.tell_reporter && !isPerson(decision.decided_by)))
    return false;
  const audience = subject.report?.visibility ?? subject.problem?.audience ?? "public";
  return mayReach((await getSignal(db, item.signal_id)).visibility, audience);
}
