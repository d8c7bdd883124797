import { Funnel, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useSearchParams } from "wouter";
import { count } from "../../../../src/core/text.ts";
import { useMay, useRead } from "../../api/hooks.ts";
import { Button } from "../../ui/button.tsx";
import { useKeys } from "../../ui/keys.ts";
import { Page } from "../../ui/page.tsx";
import { Empty, Failure, Loaded } from "../../ui/states.tsx";
import { LABELS, type Label, useCorrections } from "./corrections.ts";
import { ScreeningItem } from "./item.tsx";
import "./screening.css";

const PAGE_SIZE = 30;

const QUEUES = {
  uncertain: {
    name: "Uncertain",
    about: "Screening could not tell what these are. Each answer teaches it.",
    empty: "Nothing is in doubt.",
    order: "newest",
  },
  irrelevant: {
    name: "Excluded",
    about: "These were left out of the inbox. Look for anything that should not have been.",
    empty: "Nothing has been excluded unchecked.",
    order: "least certain",
  },
};

export function ScreeningPage(): ReactNode {
  const relevance = useSearchParams()[0].has("excluded") ? "irrelevant" : "uncertain";
  const reading = useRead("signal queue", { relevance, limit: PAGE_SIZE }, { keepPrevious: true });
  const mayDecide = useMay("decide");
  const { corrected, correct, undo, error } = useCorrections();
  const [chosenId, choose] = useState<string>();
  const signals = reading.isPlaceholderData
    ? []
    : (reading.data?.signals ?? []).filter(({ signal_id }) => !corrected.includes(signal_id));
  const place = Math.max(
    0,
    signals.findIndex(({ signal_id }) => signal_id === chosenId),
  );
  const current = signals[place];
  const queue = QUEUES[relevance];

  function label(given: Label): void {
    if (!current || !mayDecide) return;
    choose((signals[place + 1] ?? signals[place - 1])?.signal_id);
    correct(current.signal_id, given);
  }
  function undoLast(): void {
    choose(corrected.at(-1) ?? current?.signal_id);
    undo();
  }
  const move = (step: number): void => choose((signals[place + step] ?? current)?.signal_id);
  useKeys({
    ...Object.fromEntries(LABELS.map((given) => [given.key, () => label(given)])),
    j: () => move(1),
    k: () => move(-1),
    u: undoLast,
  });

  const tabs = (
    <nav className="tabs" aria-label="Which reports">
      {(["uncertain", "irrelevant"] as const).map((name) => (
        <Link
          key={name}
          href={name === "uncertain" ? "/screening" : "/screening?excluded"}
          aria-current={name === relevance ? "page" : undefined}
        >
          {QUEUES[name].name} <span className="muted number">{reading.data?.totals[name].toLocaleString("en")}</span>
        </Link>
      ))}
    </nav>
  );
  return (
    <Page title="Screening" actions={tabs}>
      <div className="screening stack">
        <div className="row">
          <p className="muted grow">
            {mayDecide === false ? "Your role may read these, but not correct them." : queue.about}
          </p>
          {mayDecide && (
            <Button icon={Undo2} shortcut="u" disabled={corrected.length === 0} onClick={undoLast}>
              Undo
            </Button>
          )}
        </div>
        <Failure error={error} />
        <Loaded reading={reading}>
          {({ totals }) => (
            <>
              {signals.length > 0 && (
                <ul className="card">
                  {signals.map((signal) => (
                    <ScreeningItem
                      key={signal.signal_id}
                      signal={signal}
                      isCurrent={signal === current}
                      onChoose={() => choose(signal.signal_id)}
                      onLabel={mayDecide ? label : undefined}
                    />
                  ))}
                </ul>
              )}
              {signals.length === 0 && !reading.isPlaceholderData && totals[relevance] <= PAGE_SIZE && (
                <Empty icon={Funnel} title={queue.empty}>
                  Reports appear here as they are collected and screened.
                </Empty>
              )}
              {totals[relevance] > PAGE_SIZE && (
                <p className="muted">
                  The {queue.order} of {count(totals[relevance], "report")}. More follow as you answer.
                </p>
              )}
            </>
          )}
        </Loaded>
      </div>
    </Page>
  );
}
