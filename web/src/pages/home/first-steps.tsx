import type { ReactNode } from "react";
import { Card } from "../../ui/page.tsx";
import { WithCode } from "../../ui/text.tsx";

const STEPS = {
  "Bring feedback in":
    "Run `hearsay import FILE` on a JSON or CSV export, or add a source such as `sources: [{ kind: github, repo: owner/name }]` to hearsay.yaml.",
  "Decide in the inbox": "Reports of the same thing become one problem, ranked by who is affected and how badly.",
  "Get a proven fix":
    "Work on an accepted problem with `hearsay task claim`, or name an agent under `agents` in hearsay.yaml. By default, nothing is merged or sent until you approve it.",
};

export function FirstSteps(): ReactNode {
  return (
    <Card title="First steps" flush>
      <ol className="rows first-steps">
        {Object.entries(STEPS).map(([name, how]) => (
          <li key={name}>
            <h3>{name}</h3>
            <p className="muted">
              <WithCode text={how} />
            </p>
          </li>
        ))}
      </ol>
    </Card>
  );
}
