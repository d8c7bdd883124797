import { CircleDot } from "lucide-react";
import type { ReactNode } from "react";
import { isChat } from "../../../../src/core/records/signal.ts";
import { useAct, useMay } from "../../api/hooks.ts";
import { Button } from "../../ui/button.tsx";
import { useToast } from "../../ui/toast.tsx";
import type { Problem } from "./problem.ts";

/** Offered for a problem that has only been reported in chat, and that anyone may know of. */
export function OpenIssueButton({
  problem: { cluster_id, status, audience, signals },
}: {
  problem: Problem;
}): ReactNode {
  const [open, may, toast] = [useAct("tracker open"), useMay("reply"), useToast()];
  if (!may || status === "closed" || audience !== "public" || !signals.every(isChat)) return null;
  async function ask(): Promise<void> {
    const message = await open.mutateAsync({ cluster_id }).then(
      (item) => (item.status === "waiting" ? "Its text waits under Approvals." : "The next run opens it."),
      (error: Error) => error.message,
    );
    toast({ message });
  }
  return (
    <Button variant="ghost" icon={CircleDot} busy={open.isPending} onClick={() => void ask()}>
      Open an issue
    </Button>
  );
}
