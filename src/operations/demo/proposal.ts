import { readFile } from "node:fs/promises";
import { parse } from "yaml";
import type { Signal } from "../../core/records/signal.ts";
import { packageFile } from "../../system/package-files.ts";
import { performer } from "../perform.ts";
import { proposalOperations } from "../proposal/index.ts";
import type { Session } from "../session.ts";

const perform = performer(proposalOperations);

/** A scripted triager proposes a decision on the report's problem, and is checked as a model would be. */
export async function proposeDecision(session: Session, report: Signal): Promise<void> {
  const answer = parse(await readFile(packageFile("examples/demo/sequel-proposal.yaml"), "utf8"));
  const quotes = [{ signal_id: report.signal_id, text: report.verbatim_excerpt }];
  await perform(session.as({ id: "agent:triager", roles: ["triager"] }), "proposal submit", {
    cluster_id: report.cluster_id ?? "",
    answer: { ...answer, quotes },
  });
}
