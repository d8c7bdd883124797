// `npm run bench -- redaction` times redaction on hostile text. With a folder of JSON Lines files whose rows have a
// title and a body, `node bench/redaction.bench.mjs FOLDER` prints what it would remove from them, for a person to judge.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { importSource } from "./measure.mjs";

const FLOODS = [
  "a",
  "a1B2",
  "password: ",
  "key=(",
  "密码",
  "a@a.",
  "4242 ",
  "://a:@",
  "cookie: a=b; ",
  "|password|\n",
  `-----BEGIN ${"PRIVATE"} KEY-----`,
];
const CONTEXT = 40;
const [{ redact }] = await importSource(["system/redaction/index.ts"]);

async function cpuTime(length) {
  const started = process.cpuUsage();
  for (const flood of FLOODS) await redact(flood.repeat(length / flood.length));
  const { user, system } = process.cpuUsage(started);
  return (user + system) / 1000;
}

export default async function redaction() {
  await cpuTime(10_000);
  const [baselineMs, ms] = [await cpuTime(100_000), await cpuTime(1_000_000)];
  const label = `redacting ${FLOODS.length} hostile texts of 1 MB`;
  return [{ label, ms, baseline: "the same at 100 kB", baselineMs, limit: 15 }];
}

/** Each removed text in its surroundings, with the note that took its place. */
function* listChanges(text, safe) {
  const [first, ...rest] = safe.split(/(\[redacted: [^\]]+\])/);
  let start = first.length;
  for (let index = 0; index < rest.length; index += 2) {
    const kept = rest[index + 1];
    const end = index + 2 < rest.length ? text.indexOf(kept, start + 1) : text.length - kept.length;
    const shown = `${text.slice(Math.max(0, start - CONTEXT), start)}⟦${text.slice(start, end)}⟧`;
    yield `${rest[index]} ${JSON.stringify(shown)}`;
    start = end + kept.length;
  }
}

async function printChanges(folder) {
  const total = { reports: 0, changed: 0 };
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".jsonl"))) {
    for (const [index, line] of readFileSync(join(folder, file), "utf8").trim().split("\n").entries()) {
      const { title = "", body = "" } = JSON.parse(line);
      const changes = [...listChanges(title, await redact(title)), ...listChanges(body, await redact(body))];
      for (const change of new Set(changes)) console.log(`${file}:${index + 1} ${change}`);
      total.reports++;
      if (changes.length > 0) total.changed++;
    }
  }
  console.log(`Changed ${total.changed} of ${total.reports} reports.`);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  if (process.argv[2]) await printChanges(process.argv[2]);
  else console.error("Name a folder of .jsonl files: node bench/redaction.bench.mjs FOLDER");
}
