import { expect } from "vitest";
import type { Visibility } from "../../src/core/records/signal.ts";
import { type RemoteOperation, remoteOperations } from "../../src/operations/index.ts";
import { acquireLease } from "../../src/store/leases.ts";
import { inputsOfReads, type Planted } from "./expected.ts";
import { allRows, plantMarkers } from "./markers.ts";
import { MARKERS } from "./planted.ts";

export const HIDDEN = { public: Object.values(MARKERS), internal: [MARKERS.private, MARKERS.security] };

export interface Answer {
  read: string;
  input: object;
  text: string;
}

type Read = RemoteOperation & { inputs: object[] };

/** Marks every column that can hold words. Returns the ids that nobody below private clearance may learn. */
async function markPrivateRows({ session, problems, finding, lessonProposal }: Planted) {
  const { db } = (await session().project()).store;
  const idsOf = async (table: string, column: string, test: (row: Record<string, unknown>) => boolean) =>
    (await allRows(db, table)).filter(test).map((row) => String(row[column]));
  const { fixed, mixed, hole, left, edited } = problems;
  const signals = await idsOf("signals", "signal_id", (row) => row.visibility === "private" || row.cluster_id === hole);
  const holders = await idsOf("signals", "cluster_id", (row) => signals.includes(String(row.signal_id)));
  const partly = new Set<unknown>([...holders, left, edited]);
  const tasks = await idsOf("tasks", "task_id", (row) => partly.has(row.cluster_id));
  const attempts = await idsOf("attempts", "attempt_id", (row) => partly.has(row.cluster_id));
  const secret = [
    ...signals,
    ...holders.filter((id) => id !== mixed && id !== "null"),
    ...tasks,
    ...attempts,
    ...(await idsOf("outbox", "outbox_id", (row) => partly.has(row.cluster_id))),
    ...(await idsOf("incidents", "incident_id", () => true)),
    ...(await idsOf("candidates", "candidate_id", (row) => row.origin !== "traffic")),
    finding,
    lessonProposal,
  ];
  const [signal_id = "", task_id = "", attempt_id = ""] = [signals[0], tasks[0], attempts[0]];
  const sample = { signal_id, cluster_id: fixed, task_id, attempt_id, finding_id: finding };
  await db
    .updateTable("candidates")
    .set({ answers: { reason: "" } })
    .execute();
  await acquireLease(db, (await idsOf("outbox", "outbox_id", (row) => row.cluster_id === fixed))[0], "ada", 60_000);
  const unmarked = await plantMarkers(db, MARKERS.private, new Set([...secret, ...partly]), sample);
  expect(unmarked, "give these a row in planted.ts or columns.ts").toEqual([]);
  return secret;
}

/** Each as `read: word`. An error may repeat the id that it was asked for. */
export function listLeaks(answers: Answer[], words: string[]) {
  const pattern = new RegExp(`(?:${words.join("|")})\\w*`, "gi");
  const found = answers.flatMap(({ read, input, text }) =>
    (text.match(pattern) ?? [])
      .filter((word) => !JSON.stringify(input).includes(word))
      .map((word) => `${read}: ${word}`),
  );
  return [...new Set(found)];
}

/** Plants the markers, and has `readAll` call every remote read, with every record's id, at each clearance. */
export async function expectNoLeaks(
  planted: Planted,
  readAll: (clearance: Visibility, reads: Read[]) => Promise<Answer[]>,
) {
  const secretIds = await markPrivateRows(planted);
  const inputs = await inputsOfReads(planted);
  const reads = remoteOperations()
    .filter(({ reads }) => reads)
    .map((read) => ({ ...read, inputs: inputs[read.name] ?? [] }));
  const uncalled = reads.filter((read) => read.inputs.length === 0).map(({ name }) => name);
  expect(uncalled, "each remote read needs inputs in expected.ts").toEqual([]);

  expect(listLeaks(await readAll("public", reads), [...HIDDEN.public, ...secretIds])).toEqual([]);
  const inside = await readAll("internal", reads);
  expect(listLeaks(inside, [...HIDDEN.internal, ...secretIds])).toEqual([]);

  // The markers are there to be found.
  const readers = (answers: Answer[], words: string[]) => [
    ...new Set(listLeaks(answers, words).map((leak) => leak.split(":")[0])),
  ];
  expect(readers(inside, [MARKERS.internal])).toEqual(expect.arrayContaining(["cluster show", "outbox list"]));
  const holders = `inbox, digest, overview, cluster show, signal show, proposal show, task show, outbox show,
    case show, incident list, lesson findings, lesson proposals`;
  const found = readers(await readAll("private", reads), HIDDEN.public);
  expect(found).toEqual(expect.arrayContaining(holders.split(/,\s+/)));
  return found;
}
