import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { CLI, medians, timeNode } from "./measure.mjs";

const IMPORTED = 1000;
const OWN_IDS = new Set(["cluster_id", "signal_id", "source_id", "thread"]);

const word = (seed) => (Math.imul(seed, 2654435761) >>> 14).toString(36);
const words = (start, amount) => Array.from({ length: amount }, (_, index) => word(start + index)).join(" ");
export const report = (index) => ({
  source_id: String(index),
  title: `Crash in ${words(index * 200, 6)}`,
  body: `It fails with an error on Windows 11. ${words(index * 200 + 6, 140)}`,
  created_at: new Date(Date.now() - index * 3_600_000),
});

/** Reading does not depend on how the rows came, so a few are imported and the store is filled with copies. */
export function fill(dir, signals) {
  const rows = Array.from({ length: IMPORTED }, (_, index) => JSON.stringify(report(index)));
  writeFileSync(join(dir, "reports.jsonl"), rows.join("\n"));
  timeNode([CLI, "init", "--yes"], dir);
  timeNode([CLI, "import", "reports.jsonl"], dir);
  const db = new DatabaseSync(join(dir, ".hearsay/hearsay.db"));
  for (const table of ["clusters", "signals"]) {
    const columns = db.prepare(`select name from pragma_table_info('${table}')`).all();
    const values = columns.map(({ name }) => (OWN_IDS.has(name) ? `${name} || '-' || copy` : `"${name}"`));
    db.exec(`with recursive copies(copy) as (select 2 union all select copy + 1 from copies where copy < ${signals / IMPORTED})
      insert into ${table} select ${values} from copies cross join ${table}`);
  }
  db.close();
  const [top] = JSON.parse(execFileSync(process.execPath, [CLI, "inbox", "--json"], { cwd: dir }));
  return top.cluster_id;
}

export default function inbox() {
  const [small, large] = [0, 1].map(() => mkdtempSync(join(tmpdir(), "hearsay-bench-")));
  try {
    const ids = { [small]: fill(small, 10_000), [large]: fill(large, 100_000) };
    const commands = [
      ["inbox", () => ["inbox"], 1.5],
      ["cluster show", (dir) => ["cluster", "show", ids[dir]], 1.5],
      ["a filter and a word that many match", () => ["inbox", "os:windows", "error"], 1.5],
      ["a filter that nothing matches", () => ["inbox", "os:android"], 4],
      ["a word that nothing holds", () => ["inbox", "nowhere-to-be-found"], 4],
    ];
    return commands.map(([name, args, limit]) => {
      const [baselineMs, ms] = medians(5, ...[small, large].map((dir) => () => timeNode([CLI, ...args(dir)], dir)));
      return { label: `${name}, at 100,000 signals`, ms, baseline: "at 10,000", baselineMs, limit };
    });
  } finally {
    for (const dir of [small, large]) rmSync(dir, { recursive: true, force: true });
  }
}
