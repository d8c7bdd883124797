import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CLI, medians, timeNode } from "./measure.mjs";

const REPORTS = 100_000;
const VOCABULARY = 40_000;
const BARE_INSERT = fileURLToPath(new URL("./bare-insert.mjs", import.meta.url));
const COMMONEST = `the to a is in of and it that this for not with when be error on as should but we if an can type file
  fails use from have crash after open version does test run build cannot`.split(/\s+/);
const SYLLABLES = "ba ce di fo gu ha je ki lo mu na pe ri so tu va we xi yo zu".split(" ");

/** Issues of about 650 characters, whose words follow Zipf's law. One in ten retells an earlier one. */
function writeReports(file) {
  let seed = 1;
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  const spell = (rank) => [...rank.toString(20)].map((digit) => SYLLABLES[Number.parseInt(digit, 20)]).join("");
  const word = () => {
    const rank = Math.floor(VOCABULARY ** random()) - 1;
    return COMMONEST[rank] ?? (random() < 0.1 ? `${spell(rank)}_${spell(rank % 300)}` : spell(rank));
  };
  const words = (count) => Array.from({ length: count }, word).join(" ");
  const sentences = () => Array.from({ length: 1 + Math.floor(18 * random()) }, () => `${words(11)}.`).join("\n");
  const recent = [];
  for (let number = 0; number < REPORTS; number++) {
    const retold = random() < 0.1 && recent[Math.floor(random() * recent.length)];
    const title = retold ? `${retold.title} ${word()}` : words(8);
    const body = retold ? `${words(11)}.\n${retold.body}` : sentences();
    recent[number % 5000] = { title, body };
    const created_at = new Date(1.6e12 + number * 1e6);
    const row = { source: "tracker", source_scope: "main", source_id: String(number), title, body, created_at };
    appendFileSync(file, `${JSON.stringify(row)}\n`);
  }
}

function inNewProject(folder, measure) {
  const project = mkdtempSync(join(folder, "project-"));
  execFileSync("git", ["init", "-q"], { cwd: project });
  writeFileSync(join(project, "hearsay.yaml"), 'embeddings: "off"\n');
  timeNode([CLI, "init", "--yes"], project);
  const ms = measure(project);
  rmSync(project, { recursive: true });
  return ms;
}

export default function importing() {
  const folder = mkdtempSync(join(tmpdir(), "hearsay-bench-"));
  const file = join(folder, "reports.jsonl");
  try {
    writeReports(file);
    const time = (...args) => inNewProject(folder, (project) => timeNode([...args, file], project));
    const [baselineMs] = medians(3, () => time(BARE_INSERT));
    const ms = time(CLI, "import");
    return [{ label: "import 100,000 reports", ms, baseline: "parsing and inserting them", baselineMs, limit: 25 }];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
