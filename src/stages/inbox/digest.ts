import { invalid } from "../../core/errors.ts";
import type { Visibility } from "../../core/records/signal.ts";
import { count, oneLine } from "../../core/text.ts";
import { instantOf, PERIOD_EXAMPLES } from "../../core/time/period.ts";
import type { Project } from "../../domain/project.ts";
import { inboxClusters } from "../../store/clusters.ts";
import { countRows } from "../../store/measures.ts";
import { AudienceView } from "./audience.ts";
import { type Digest, digestAsMarkdown } from "./digest-markdown.ts";
import {
  coverageGaps,
  fixedProblems,
  newProblems,
  risingProblems,
  topProblems,
  waitingProblems,
} from "./digest-sections.ts";

export async function compileDigest(project: Project, since: string, audience: Visibility): Promise<Digest> {
  const { store } = project;
  const view = new AudienceView(store, audience);
  return {
    since,
    until: store.now(),
    audience,
    top: await topProblems(view, inboxClusters(store.db)),
    new: await newProblems(view, since),
    rising: await risingProblems(view, since),
    fixed: await fixedProblems(view, since),
    waiting: await waitingProblems(view),
    coverage_gaps: await coverageGaps(project, since, audience),
  };
}

/** The audience may see all of the result. How much was left out is told only to the caller, as progress. */
export async function writeDigest(
  project: Project,
  period: string,
  audience: Visibility,
): Promise<Digest & { markdown: string }> {
  const { store } = project;
  const until = store.now();
  const since = instantOf(period, until);
  if (!since || since >= until) {
    const message = `\`since\` ${oneLine(period, 40)} is no period or past date.`;
    throw invalid("invalid_input", message, `Write ${PERIOD_EXAMPLES}.`, { field: "since" });
  }
  const digest = { ...(await compileDigest(project, since, audience)), until };
  const hidden = inboxClusters(store.db).where(({ not }) => not(new AudienceView(store, audience).problemIsVisible));
  const withheld = audience === "private" ? 0 : await countRows(hidden);
  if (withheld > 0) {
    const message = `Left out as not ${audience}: ${count(withheld, "waiting problem")}. --audience private shows all.`;
    project.progress({ message });
  }
  return { ...digest, markdown: digestAsMarkdown(digest) };
}
