import { Split } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { count, oneLine } from "../../../../src/core/text.ts";
import { useAct, useMay, useRead } from "../../api/hooks.ts";
import { Button } from "../../ui/button.tsx";
import { NoteDialog } from "../../ui/note-dialog.tsx";
import { Card } from "../../ui/page.tsx";
import { Pager } from "../../ui/pager.tsx";
import { useUndoToast } from "./deciding/undo.ts";
import type { Problem } from "./problem.ts";
import { Report } from "./report.tsx";

export const REPORTS_PER_PAGE = 10;

interface ReportsProps {
  problem: Problem;
  offset: number;
  onOffset(offset: number): void;
}

/** Replaces the ids in a report's reason for being here with words, such as "the report by ann". */
function withoutIds(reason: string, known: Problem["signals"]): string {
  return reason
    .replace(/\bs-[0-9a-z]{8,}\b/, (id) => {
      const author = known.find(({ signal_id }) => signal_id === id)?.author ?? "unknown";
      return author === "unknown" ? "another report" : `the report by ${oneLine(author, 40)}`;
    })
    .replace(/ from c-\S+ by /, " from another problem by ");
}

export function Reports({ problem, offset, onOffset }: ReportsProps): ReactNode {
  const { cluster_id, signals, signal_ids, best_example } = problem;
  const total = signal_ids.length;
  const [ticked, setTicked] = useState<string[]>([]);
  const [isSplitting, setSplitting] = useState(false);
  const maySplit = useMay("group") && total > 1;
  const split = useAct("cluster split");
  const announce = useUndoToast();
  const list = useRef<HTMLUListElement>(null);
  // A split or an erasure can take away the page that is open.
  useEffect(() => {
    if (offset > 0 && offset >= total) onOffset(0);
  }, [offset, total, onOffset]);

  const bestId = best_example?.signal_id ?? "";
  const isBestElsewhere = offset === 0 && bestId !== "" && !signals.some(({ signal_id }) => signal_id === bestId);
  const best = useRead("signal show", { signal_id: bestId }, { enabled: isBestElsewhere }).data;
  const leaving = ticked.filter((id) => signal_ids.includes(id));
  const toggle = (id: string): void =>
    setTicked(ticked.includes(id) ? ticked.filter((each) => each !== id) : [...ticked, id]);

  async function splitOff(note: string): Promise<void> {
    await split.mutateAsync({ cluster_id, signal_ids: leaving, reason: note || undefined });
    announce(`Split off ${count(leaving.length, "report")}.`, cluster_id);
    setTicked([]);
  }

  function turnTo(next: number): void {
    onOffset(next);
    list.current?.scrollIntoView({ block: "start" });
  }

  const splitButton = (
    <Button icon={Split} onClick={() => setSplitting(true)}>
      Split off {count(leaving.length, "report")}
    </Button>
  );
  return (
    <Card title="What people said" aside={leaving.length > 0 ? splitButton : "Their own words, unchecked"} flush>
      <ul className="rows reports" ref={list}>
        {[...(isBestElsewhere && best ? [best] : []), ...signals].map((signal) => (
          <Report
            key={signal.signal_id}
            signal={signal}
            isBest={total > 1 && signal.signal_id === bestId}
            belongs={total > 1 ? withoutIds(signal.cluster_reason ?? "", signals) : ""}
            isTicked={ticked.includes(signal.signal_id)}
            onTick={maySplit ? () => toggle(signal.signal_id) : undefined}
          />
        ))}
      </ul>
      <Pager
        name="reports"
        offset={offset}
        size={REPORTS_PER_PAGE}
        shown={signals.length}
        total={total}
        onOffset={turnTo}
      />
      {isSplitting && (
        <NoteDialog
          title={`Split off ${count(leaving.length, "report")}`}
          verb="Split"
          effect="They become a problem of their own. You can undo it."
          draft={`split.${cluster_id}`}
          act={split}
          run={splitOff}
          onClose={() => setSplitting(false)}
        />
      )}
    </Card>
  );
}
