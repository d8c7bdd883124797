import type { FeedbackItem } from "../../core/ports/feedback.ts";
import type { Classify, Example } from "../../stages/evaluation/kinds.ts";
import { classifyPending, storeItems } from "../../stages/intake/index.ts";
import type { Project } from "../../stages/project.ts";
import { openStore } from "../../store/store.ts";
import { createScratch, removeScratch } from "../../system/scratch.ts";

/** Screens as an import does, in a store that is thrown away, and with no model to spend on. */
export function scratchClassifier(project: Project): Classify {
  const config = { ...project.config, models: { ...project.config.models, screen: undefined } };
  return async (taught, asked) => {
    project.progress({ message: `Screening ${asked.length} labelled signals, taught with ${taught.length} others` });
    const folder = await createScratch();
    const store = await openStore(folder, () => new Date(project.store.now()));
    try {
      const scratch = { ...project, config, store, progress: () => {} };
      const lessons = taught.map((example) => ({
        ...bare(example),
        kind: example.kind,
        relevance: example.relevance ?? undefined,
      }));
      await storeItems(scratch, [...lessons, ...asked.map(bare)]);
      await classifyPending(scratch);
      const rows = await store.db.selectFrom("signals").select(["source_id", "kind", "relevance"]).execute();
      const guesses = new Map(rows.map(({ source_id, ...guess }) => [source_id, guess]));
      return asked.map(({ signal_id }) => guesses.get(signal_id) ?? { kind: "other", relevance: "uncertain" });
    } finally {
      await store.close();
      await removeScratch(folder);
    }
  };
}

/** The text alone. A tracker's labels would give the answer away. */
function bare({ signal_id, title, body }: Example): FeedbackItem {
  return { source: "eval", source_scope: "labels", source_id: signal_id, title, body };
}
