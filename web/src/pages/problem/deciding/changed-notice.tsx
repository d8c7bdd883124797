import { Users } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../../ui/button.tsx";
import { UntrustedText } from "../../../ui/text.tsx";
import type { Problem, SeenProblem } from "../problem.ts";
import { describeMoves } from "../timeline.ts";

interface ChangedNoticeProps {
  seen: SeenProblem;
  current: Problem;
  /** Left out where the problem no longer allows the decision. */
  onGoOn?(): void;
}

/** What others did to a problem while this person was writing. */
export function ChangedNotice({ seen, current, onGoOn }: ChangedNoticeProps): ReactNode {
  const movesSeen = Number(seen.state_tag.split("@")[1]);
  const merge = current.regroupings.findLast(({ from_cluster }) => from_cluster === seen.cluster_id);
  const news =
    current.cluster_id !== seen.cluster_id && merge
      ? [{ ...merge, what: `merged it into “${current.title}”` }]
      : describeMoves(current.history.slice(movesSeen));
  return (
    <div className="notice warn" role="alert">
      <Users aria-hidden size={16} />
      <div className="grow stack tight meanwhile">
        <strong>This problem changed while you were writing.</strong>
        {news.map(({ actor, what, reason, at }) => (
          <UntrustedText key={at + what} text={`${actor} ${what}${reason ? `: ${reason}` : "."}`} />
        ))}
        <p>
          Your text is kept, and nothing of yours is recorded
          {onGoOn ? " yet." : ". It can no longer be decided this way."}
        </p>
        {onGoOn && <Button onClick={onGoOn}>Go on with mine</Button>}
      </div>
    </div>
  );
}
