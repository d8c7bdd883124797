import type { ReactNode } from "react";
import type { Proof } from "../../../../src/core/records/evidence.ts";
import { EXPECTATION_KINDS } from "../../../../src/core/wording/evidence.ts";

/** The old and the new lines of each existing test that the patch edits. */
export function ChangedExpectations({ proof: { changed_expectations = [] } }: { proof: Proof }): ReactNode {
  return changed_expectations.map(({ id, file, kind, before, after }) => (
    <div key={id + file} className="stack tight">
      <strong>{id}</strong>
      <p className="muted task-small">
        {EXPECTATION_KINDS[kind]} · {file}
      </p>
      <div className="halves">
        {Object.entries({ Before: before, After: after }).map(([side, lines]) => (
          <figure key={side} className="task-expectation">
            <figcaption className="muted task-small">{side}</figcaption>
            <pre>{lines}</pre>
          </figure>
        ))}
      </div>
    </div>
  ));
}
