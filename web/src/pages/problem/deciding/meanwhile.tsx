import { Users } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../../ui/button.tsx";
import { Said } from "../../../ui/text.tsx";
import { deedsOf } from "../deeds.ts";
import type { Problem, Seen } from "../problem.ts";

interface MeanwhileProps {
  seen: Seen;
  current: Problem;
  /** Left out where the problem no longer allows the decision. */
  onGoOn?(): void;
}

/** What others did to a problem while this person was writing. */
export function Meanwhile({ seen, current, onGoOn }: MeanwhileProps): ReactNode {
  const movesSeen = Number(seen.state_tag.split("@")[1]);
  const merge = current.regroupings.findLast(({ from_cluster }) => from_cluster === seen.cluster_id);
  const news =
    current.cluster_id !== seen.cluster_id && merge
      ? [{ ...merge, what: `merged it into “${current.title}”` }]
      : deedsOf(current.history.slice(movesSeen));
  return (
    <div className="notice warn" role="alert">
      <Users aria-hidden size={16} />
      <div className="grow stack tight meanwhile">
        <strong>This problem changed while you were writing.</strong>
        {news.map(({ actor, what, reason, at }) => (
          <Said key={at + what} text={`${actor} ${what}${reason ? `: ${reason}` : "."}`} />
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
