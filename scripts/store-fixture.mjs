// Keeps what the demo of a built checkout (by default, this one) leaves behind, for test/compatibility/stores.full.test.ts.
// A format that has its fixture keeps it: that is what a released version wrote.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { DatabaseSync } from "@photostructure/sqlite";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const checkout = resolve(process.argv[2] ?? ROOT);
const cli = join(checkout, "dist/hearsay.mjs");
const format = readdirSync(join(checkout, "src/store/migrations")).filter((name) => /^\d/.test(name)).length;
const target = join(ROOT, `test/compatibility/fixtures/format-${format}`);

/** With --serve, where it has that, the demo leaves something waiting at every stage. */
async function runDemo(dir, scratch) {
  const serves = execFileSync(process.execPath, [cli, "demo", "--help"], { encoding: "utf8" }).includes("--serve");
  const demo = spawn(
    process.execPath,
    [cli, "demo", "--dir", dir, "--json", ...(serves ? ["--serve", "--port=0"] : [])],
    {
      env: { PATH: process.env.PATH, HOME: scratch, TMPDIR: scratch },
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  createInterface(demo.stdout).on("line", (line) => serves && line === "}" && demo.kill());
  const [status] = await once(demo, "close");
  if (status !== 0) throw new Error(`The demo ended with ${status}.`);
}

function dump(file) {
  const db = new DatabaseSync(file);
  const objects = db.prepare("select type, name, sql from sqlite_master where sql is not null order by rowid").all();
  const rows = objects
    .filter(({ type }) => type === "table")
    .flatMap(({ name }) => {
      const columns = db.prepare("select name from pragma_table_info(?)").all(name);
      const values = columns.map((column) => `quote("${column.name}")`).join(" || ', ' || ");
      const inserts = db.prepare(`select ${values} as row from "${name}"`).all();
      return inserts.map(({ row }) => `insert into "${name}" values (${row})`);
    });
  db.close();
  const schema = objects.filter(({ name }) => !name.startsWith("sqlite_")).map(({ sql }) => sql);
  const isCounter = (statement) => statement.startsWith('insert into "sqlite_sequence"');
  const counters = ["delete from sqlite_sequence", ...rows.filter(isCounter)];
  return `${[...schema, ...rows.filter((row) => !isCounter(row)), ...counters].join(";\n")};\n`;
}

function withoutThisMachine(text, scratch) {
  const places = [
    [scratch, "/scratch"],
    [checkout, "/hearsay"],
    [dirname(process.execPath), "/bin"],
    [`${homedir()}/`, "/home/"],
  ];
  return places.reduce((result, [from, to]) => result.replaceAll(from, to), text);
}

if (!existsSync(target)) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "hearsay-fixture-")));
  try {
    const dir = join(scratch, "project");
    await runDemo(dir, scratch);
    const sql = withoutThisMachine(dump(join(dir, ".hearsay/hearsay.db")), scratch);
    const git = (...args) => execFileSync("git", args, { cwd: dir, stdio: "pipe" });
    git("add", "--all");
    if (git("status", "--porcelain").length > 0) git("commit", "--message=Keep what the demo wrote");
    mkdirSync(target, { recursive: true });
    git("bundle", "create", join(target, "repository.bundle"), "--all");
    writeFileSync(join(target, "store.sql.gz"), gzipSync(sql, { level: 9 }));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
