import { mayApproveUnread } from "../../../domain/outward/unread-approval.ts";
import { Refusal } from "../../../stages/tracker/commands/refusal.ts";
import { listOutbox } from "../../../store/outbox.ts";
import type { Command } from "./command.ts";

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
    const audience = subject.report?.visibility ?? subject.problem?.audience ?? "public";
    const outbox_ids: string[] = [];
    for (const item of unsent)
      if (await mayApproveUnread(project.store.db, item, audience)) outbox_ids.push(item.outbox_id);
    if (outbox_ids.length === 0) throw new Refusal("Nothing is waiting to be sent that can be approved from here.");
    await call.finish("outbox approve", { outbox_ids: outbox_ids.slice(0, 200) });
  },
};
