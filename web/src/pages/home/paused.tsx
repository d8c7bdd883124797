import { CirclePause } from "lucide-react";
import type { ReactNode } from "react";
import { describePauses, groupPauses } from "../../../../src/core/records/pause.ts";
import type { Overview } from "../../../../src/operations/overview/index.ts";
import { useAct, useRead } from "../../api/hooks.ts";
import { Button } from "../../ui/button.tsx";
import { Failure } from "../../ui/states.tsx";
import { Ago } from "../../ui/text.tsx";

export function Paused({ paused }: Overview): ReactNode {
  const resume = useAct("resume");
  const me = useRead("whoami", {}).data;
  const mayResume = me?.permissions.includes("operate") && me.clearance === "private";
  return (
    <>
      {groupPauses(paused).map(({ pauses, paused_by, paused_at, reason }) => (
        <div key={pauses[0]?.activity} className="notice warn paused" role="status">
          <CirclePause aria-hidden size={16} />
          <p className="grow">
            <strong>{describePauses(pauses)}</strong>, by {paused_by} <Ago at={paused_at} />
            {reason ? ": " : "."}
            <bdi>{reason}</bdi>
          </p>
          {mayResume && (
            <Button
              busy={resume.isPending}
              onClick={() => resume.mutate({ activities: pauses.map(({ activity }) => activity) })}
            >
              Resume
            </Button>
          )}
        </div>
      ))}
      <Failure error={resume.error} />
    </>
  );
}
