import type { ReactNode } from "react";
import { FUNNEL_STAGES, labelled } from "../../../../src/core/wording/overview.ts";
import type { Overview } from "../../../../src/operations/overview/index.ts";
import { Card } from "../../ui/page.tsx";
import { Bar } from "./bar.tsx";

export function Funnel({ funnel }: Overview): ReactNode {
  const stages = labelled(FUNNEL_STAGES, funnel);
  const most = Math.max(1, ...stages.map(([, total]) => total));
  return (
    <Card title="From reports to replies" aside={`All time, from ${funnel.signals.toLocaleString("en")} posts`} flush>
      <dl className="funnel">
        {stages.map(([name, total]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd className="figure number">
              {total.toLocaleString("en")}
              <Bar share={total / most} />
            </dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}
