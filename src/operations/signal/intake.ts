import { resolve } from "node:path";
import { z } from "zod";
import { Kind, Relevance, Visibility } from "../../core/records/signal.ts";
import { groupPending } from "../../stages/grouping/group.ts";
import { comparePending } from "../../stages/grouping/meaning/index.ts";
import { forgetSignals } from "../../stages/intake/forget.ts";
import { importFiles } from "../../stages/intake/import-files.ts";
import { classifyPending } from "../../stages/screening/classify.ts";
import { correctSignal } from "../../stages/screening/corrections.ts";
import { isArchive } from "../../store/archive/lines.ts";
import { getCluster } from "../../store/clusters.ts";
import { getSignal, selectSignals } from "../../store/signals/read.ts";
import { Count, Offset, operation, projectOperation, Text } from "../operation.ts";
import { importExport } from "../upkeep/migrate.ts";

export const intakeOperations = {
  import: operation({
    permission: "collect",
    remote: false,
    input: z.strictObject({
      files: z.array(z.string().min(1)).min(1),
      source: Text.optional(),
      scope: Text.optional(),
      date_order: z.enum(["dmy", "mdy"]).optional(),
      encoding: Text.optional(),
      visibility: Visibility.optional(),
      map: z.array(Text).optional(),
    }),
    async run({ files, date_order, ...defaults }, session, actor) {
      const project = await session.project();
      const located = files.map((name) => ({ name, path: name === "-" ? "/dev/stdin" : resolve(session.cwd, name) }));
      const [only] = located;
      const isAlone = located.length === 1 && [date_order, ...Object.values(defaults)].every((flag) => !flag);
      if (only && isAlone && (await isArchive(only.path))) {
        const records = await importExport(session, actor, only);
        const { signals: read = 0 } = records;
        const counts = { read, created: read, updated: 0, unchanged: 0, skipped: 0, rejected: [], mappings: [] };
        const screened = { relevant: 0, uncertain: 0, irrelevant: 0 };
        return { ...counts, encodings: [], screened, excluded_samples: [], records };
      }
      const counts = await importFiles(project, { ...defaults, files: located, dateOrder: date_order });
      const { excluded_samples, ...screened } = await classifyPending(project);
      await groupPending(project);
      await comparePending(project);
      return { ...counts, screened, excluded_samples };
    },
  }),

  "signal list": projectOperation({
    permission: "read",
    remote: { reads: true, paging: { by: "offset" } },
    input: z.strictObject({
      kind: Kind.optional(),
      relevance: Relevance.optional(),
      cluster: Text.optional(),
      limit: Count.optional(),
      offset: Offset,
    }),
    async run({ kind, relevance, cluster, limit, offset }, { store: { db } }) {
      let query = selectSignals(db);
      if (kind) query = query.where("kind", "=", kind);
      if (relevance) query = query.where("relevance", "=", relevance);
      if (cluster) query = query.where("cluster_id", "=", (await getCluster(db, cluster)).cluster_id);
      return query
        .limit(limit ?? Number.MAX_SAFE_INTEGER)
        .offset(offset)
        .execute();
    },
  }),

  "signal show": projectOperation({
    permission: "read",
    remote: { reads: true },
    input: z.strictObject({ signal_id: Text }),
    async run({ signal_id }, { store: { db } }) {
      const signal = await getSignal(db, signal_id);
      const revisions = await db
        .selectFrom("signal_revisions")
        .selectAll()
        .where("signal_id", "=", signal.signal_id)
        .orderBy("revision")
        .execute();
      return { ...signal, revisions };
    },
  }),

  "signal forget": projectOperation({
    permission: "forget",
    remote: { clearance: "private" },
    input: z
      .strictObject({
        signal_ids: z.array(Text).max(10_000).default([]),
        author: Text.optional(),
        source: Text.optional(),
      })
      .refine(
        ({ signal_ids, author }) => signal_ids.length > 0 !== Boolean(author),
        "give either signal ids or --author",
      )
      .refine(({ author, source }) => author || !source, "--source goes with --author"),
    async run(request, project) {
      const signal_ids = await forgetSignals(project.store, request);
      await groupPending(project);
      await project.store.rewrite();
      return { forgotten: signal_ids.length, signal_ids };
    },
  }),

  "signal label": projectOperation({
    permission: "decide",
    remote: { subjects: { signal_id: "signal" } },
    input: z
      .strictObject({ signal_id: Text, kind: Kind.optional(), relevance: Relevance.optional() })
      .refine(({ kind, relevance }) => kind ?? relevance, "give --kind, --relevance or both"),
    async run({ kind = null, relevance = null, ...input }, project, actor) {
      const { signal_id } = await getSignal(project.store.db, input.signal_id);
      await correctSignal(project.store, { signal_id, kind, relevance, corrected_by: actor.id });
      await classifyPending(project);
      await groupPending(project);
      return getSignal(project.store.db, signal_id);
    },
  }),
};
