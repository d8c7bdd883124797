import { count } from "../../core/text.ts";

/** What a copy of the store holds, given the number of rows in each table. */
export function presentRecords(records: Record<string, number>): string {
  const { signals = 0, tasks = 0, outbox = 0 } = records;
  const rows = Object.values(records).reduce((sum, each) => sum + each, 0);
  return `${count(signals, "signal")}, ${count(tasks, "task")} and ${count(outbox, "reply", "replies")}, in ${count(rows, "row")}`;
}
