import { expect, test } from "vitest";
import { shellQuote } from "../../src/system/process.ts";
import { testProject } from "../support/project.ts";
import { standIn } from "../support/stand-in.ts";
import { sourceContract } from "./contract.ts";
import { readOnce, sourceOf } from "./read-once.ts";

const END = { hearsay: "end" };
const cursor = (value: unknown) => ({ hearsay: "cursor", cursor: value });
const jsonLines = (rows: unknown[]) =>
  rows.map((row) => `${typeof row === "string" ? row : JSON.stringify(row)}\n`).join("");
const prints = (...rows: unknown[]) => `printf %s ${shellQuote(jsonLines(rows))}`;
const read = (run: string, memory = {}, settings = {}, env = {}) =>
  readOnce(sourceOf({ kind: "command", name: "desk", run, ...settings }, { PATH: process.env.PATH, ...env }), memory);

// Passes its input to a help desk, and prints the answer.
const RELAY = `const body = require("fs").readFileSync(0);
require("http").request(process.argv[1], { method: "POST" }, (answer) => answer.pipe(process.stdout)).end(body)`;

await sourceContract("command", async () => {
  const log: object[] = [];
  const rows = new Map();
  const state = { access: "granted", hook: undefined };
  const server = await standIn(async ({ body }) => {
    await state.hook?.(server.requests.length);
    const { cursor: from } = JSON.parse(body);
    const news = from === null ? [...rows.values()] : log.slice(from);
    return { body: state.access === "granted" ? jsonLines([...news, cursor(log.length), END]) : "" };
  });
  const write = (id: string, fields: object) => {
    log.push(rows.set(id, { ...rows.get(id), id, ...fields }).get(id));
    return id;
  };
  return {
    config: {
      kind: "command",
      name: "desk",
      run: [process.execPath, "-e", RELAY, server.url].map(shellQuote).join(" "),
    },
    env: {},
    post: (body) => write(String(rows.size), { body }),
    reply: (thread, body) => write(String(rows.size), { body, thread }),
    edit: (id, body) => void write(id, { body }),
    remove: (id) => void write(id, { hearsay: "deleted", source_id: id }),
    setClosed: (id, closed) => void write(id, { source_state: closed ? "closed" : "open" }),
    onRequest: (hook) => void Object.assign(state, { hook }),
    setAccess: (access) => void Object.assign(state, { access }),
    close: server.close,
  };
});

test("the program gets its cursor on stdin, and none in a sweep", async () => {
  const echo = `printf '{"hearsay":"cursor","cursor":%s}\\n' "$(cat)"`;
  const memory = { cursors: { desk: { after: 7 } }, since: "2026-01-01" };
  expect((await read(echo, memory)).cursors.desk).toEqual({ cursor: { after: 7 }, since: "2026-01-01", sweep: false });
  expect((await read(echo, { ...memory, sweep: true })).cursors.desk).toMatchObject({ cursor: null, sweep: true });
});

test("rows are read as import reads them, into the program's own scope", async () => {
  const { items } = await read(prints('{"id":1234567890123456789,"message":"Crash","source":"github"}', END));
  expect(items).toMatchObject([
    { source: "command", source_scope: "desk", source_id: "1234567890123456789", body: "Crash", visibility: "private" },
  ]);
});

test.each([
  ["no end", prints({ body: "a" }, cursor(1)), /did not say that it had finished/],
  ["a row after the end", prints(cursor(1), END, { body: "a" }), /did not say/],
  ["a failure after the end", `${prints({ body: "a" }, cursor(1), END)}; echo broke >&2; exit 3`, /code 3: broke/],
  ["broken JSON", prints(cursor(1), "{oops", { body: "a" }, cursor(2), END), /line 2: not valid JSON/],
  ["a row without text", prints(cursor(1), { id: 1 }, { body: "a" }, cursor(2), END), /line 2: the row has no text/],
  ["a deletion without an id", prints({ body: "a" }, cursor(1), { hearsay: "deleted" }, END), /line 3/],
  ["a hang", `${prints({ body: "a" }, cursor(1))}; sleep 60`, /ran out of time/],
  ["too much output", `${prints({ body: "a" }, cursor(1))}; head -c 17000000 /dev/zero`, /more than 16,000,000/],
])("%s is a gap that keeps the sound rows and the last safe cursor", async (name, run, reason) => {
  expect(await read(run, {}, name === "a hang" ? { timeout: "1s" } : {})).toMatchObject({
    items: [{ body: "a" }],
    cursors: { desk: 1 },
    gaps: [expect.stringMatching(reason)],
    isComplete: false,
  });
});

test("a failure does not repeat the token", async () => {
  const { gaps } = await read('echo "bad $DESK" >&2; false', {}, { token_env: "DESK" }, { DESK: "made-up" });
  expect(gaps).toEqual([expect.stringContaining("bad [DESK]")]);
});

test("a report under another author's id is a gap in every run, and overwrites nothing", async () => {
  const [first, second] = [
    { id: 7, author: "ada", body: "Export hangs" },
    { id: 7, author: "bo", body: "Theme resets" },
  ];
  const run = `if grep -q '"cursor":null'; then ${prints(first, cursor(1))}; fi; ${prints(second, cursor(2), END)}`;
  const { call } = testProject({ sources: [{ kind: "command", name: "desk", run }] });
  for (const _ of ["first", "second"])
    expect((await call("collect", {})).failures).toMatchObject([
      { reason: expect.stringMatching(/id 7 for two authors/) },
    ]);
  expect(await call("signal list", {})).toMatchObject([{ author: "ada", verbatim_excerpt: "Export hangs" }]);
});
