import { resolve } from "node:path";
import { z } from "zod";
import { confirmedLinks } from "../../stages/evaluation/confirmed.ts";
import { scoreDuplicates } from "../../stages/evaluation/duplicates.ts";
import { readHistory } from "../../stages/evaluation/history.ts";
import { scoreJoins } from "../../stages/evaluation/joins.ts";
import { scoreKinds } from "../../stages/evaluation/kinds.ts";
import { readLinksFile } from "../../stages/evaluation/links-file.ts";
import { operation, Text } from "../operation.ts";
import { scratchClassifier } from "./scratch-classifier.ts";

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
};
