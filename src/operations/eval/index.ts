import { resolve } from "node:path";
import { z } from "zod";
import type { FeedbackItem } from "../../core/ports/feedback.ts";
import type { Project } from "../../domain/project.ts";
import { confirmedLinks } from "../../stages/evaluation/confirmed.ts";
import { scoreDuplicates } from "../../stages/evaluation/duplicates.ts";
import { readHistory } from "../../stages/evaluation/history.ts";
import { scoreJoins } from "../../stages/evaluation/joins.ts";
import { type Classify, type Example, scoreKinds } from "../../stages/evaluation/kinds.ts";
import { readLinksFile } from "../../stages/evaluation/links-file.ts";
import { storeItems } from "../../stages/intake/store-items.ts";
import { classifyPending } from "../../stages/screening/classify.ts";
import { openStore } from "../../store/store.ts";
import { copyVectors } from "../../store/vectors.ts";
import { createScratch, removeScratch } from "../../system/scratch.ts";
import { operation, Text } from "../operation.ts";
import { evalProof } from "./proof.ts";

/** Screens as an import does, in a store that is thrown away, and with no model to spend on. */
function scratchClassifier(project: Project): Classify {
  const config = { ...project.config, models: { ...project.config.models, screen: undefined } };
  // Messages are shown, but not progress counts, which would start again for each of six small imports.
  const progress: Project["progress"] = (news) => void (news.done === undefined && project.progress(news));
  return async (taught, asked) => {
    project.progress({ message: `Screening ${asked.length} labelled signals, taught with ${taught.length} others` });
    const folder = await createScratch();
    const store = await openStore(folder, () => new Date(project.store.now()));
    try {
      const scratch = { ...project, config, store, progress };
      const lessons = taught.map((example) => ({
        ...withoutLabels(example),
        kind: example.kind,
        relevance: example.relevance ?? undefined,
      }));
      await storeItems(scratch, [...lessons, ...asked.map(withoutLabels)]);
      // With the stored vectors, the sentence model does not read every signal again for each fold.
      const ids = [...taught, ...asked].map(({ signal_id }) => signal_id);
      await store.transaction((tx) => copyVectors(project.store.db, tx, ids));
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
function withoutLabels({ signal_id, title, body, visibility }: Example): FeedbackItem {
  return { source: "eval", source_scope: "labels", source_id: signal_id, signal_id, title, body, visibility };
}

export const evalOperations = {
  eval: operation({
    // As with `import`, the caller names a file on this machine.
    permission: "collect",
    remote: false,
    input: z.strictObject({ links: z.string().min(1).optional(), encoding: Text.optional() }),
    async run(input, session) {
      const project = await session.project();
      const { db } = project.store;
      const history = await readHistory(db);
      const file = input.links
        ? await readLinksFile(resolve(session.cwd, input.links), input.links, history, input.encoding)
        : undefined;
      const links = [...(await confirmedLinks(db, history)), ...(file?.links ?? [])];
      return {
        signals: history.entries.length,
        duplicates: await scoreDuplicates(project, history, links),
        joins: await scoreJoins(db, history, links),
        kinds: await scoreKinds(db, scratchClassifier(project)),
        unmatched: file?.unmatched ?? [],
        encoding: file?.encoding ?? null,
      };
    },
  }),
  "eval proof": evalProof,
};
