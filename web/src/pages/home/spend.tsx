import type { ReactNode } from "react";
import { count, dollars } from "../../../../src/core/text.ts";
import type { Overview } from "../../../../src/operations/overview/index.ts";
import { Card } from "../../ui/page.tsx";
import { Bar } from "./bar.tsx";

const NEAR_CAP = 0.8;

function Meter({ name, noun, spend }: { name: string; noun: string; spend: Overview["spend"]["agents"] }): ReactNode {
  const { configured, usd, cap_usd, unknown, uses, cap_uses } = spend;
  const isUsed = configured || uses > 0;
  const share = cap_usd ? usd / cap_usd : undefined;
  return (
    <div className="stack tight">
      <div className="row">
        <h3 className="grow">{name}</h3>
        {isUsed ? (
          <span className="number">
            {unknown > 0 && usd === 0 ? "Unknown" : `${unknown > 0 ? "About " : ""}${dollars(usd)}`}
            <span className="muted">{cap_usd === null ? ", no cap" : ` of ${dollars(cap_usd)}`}</span>
          </span>
        ) : (
          <span className="muted">None set up</span>
        )}
      </div>
      {isUsed && (
        <>
          {share !== undefined && <Bar share={share} warns={share >= NEAR_CAP} />}
          <p className="muted">
            {uses} of {count(cap_uses, noun)}
            {uses >= cap_uses && ", which is the cap"}
            {unknown > 0 && `. ${unknown} of unknown cost, counted at what was reserved.`}
          </p>
        </>
      )}
    </div>
  );
}

export function Spend({ spend }: Overview): ReactNode {
  return (
    <Card title="Spend today">
      <Meter name="Agents" noun="attempt" spend={spend.agents} />
      <Meter name="Models" noun="call" spend={spend.models} />
    </Card>
  );
}
