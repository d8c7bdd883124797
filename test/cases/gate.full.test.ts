import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import type { Proposal } from "../../src/core/cases/candidate.ts";
import { ROLES, type Role } from "../../src/core/roles.ts";
import { withAdmission } from "../../src/stages/cases/admission-text.ts";
import { proposeCandidates } from "../../src/store/candidates.ts";
import { appendRun, latestRunOf, readLedger } from "../../src/verify/cases/evidence.ts";
import { cli } from "../support/cli.ts";
import { testProject } from "../support/project.ts";
import { folder, git, repository, write } from "../support/repository.ts";

const ANSWERS = { real: "Used daily", new: "Nothing else runs it", decidable: "It prints hi", priority: "P0" };
const FLAGS = Object.entries(ANSWERS).flatMap(([flag, answer]) => [`--${flag}`, answer]);
const FILE = "hearsay/cases/greets.yaml";
const DRAFT = `# Why this matters
id: greets   # never rename
priority: P2 # a guess

trigger: {run: 'true'}
expects:
-   target: greeting
    probe: {run: cat greeting.txt}
    assert: {equals: hi}
`;
const read = (dir: string, file: string) => readFileSync(join(dir, file), "utf8");
const project = (files = {}, config = {}) =>
  testProject({ sandbox: "none", ...config }, { "greeting.txt": "hi\n", ...files });

async function withCandidate(draft_case: Proposal["draft_case"], files = {}) {
  const opened = project(files);
  const { store } = await opened.session().project();
  const words = { key: "cli greet", entrypoint: "cli greet", scenario: "It greets", why: "it is used" };
  const proposal = { ...words, origin: "traffic", score: 0.5, priority: "P2", draft_case } as const;
  const propose = () => store.transaction((tx) => proposeCandidates(tx, [proposal], store.now()));
  const [{ candidate_id: id }] = await propose();
  return { ...opened, id, propose };
}

describe("admitting", () => {
  test("records who, the local date and the answers, changes no other character, and commits nothing", async () => {
    const { dir, call } = project({ [FILE]: DRAFT }, { project: { timezone: "Pacific/Honolulu" } });
    await call("case admit", { id: "greets", ...ANSWERS });
    const record = `priority: P0 # a guess
status: live
admitted:
  by: maintainer@example.com
  on: 2026-10-19
  real: Used daily
  new: Nothing else runs it
  decidable: It prints hi`;
    expect(read(dir, FILE)).toBe(DRAFT.replace("priority: P2 # a guess", record));
    expect(git(dir, "status", "--porcelain")).toBe(`M ${FILE}`);
    expect(existsSync(join(dir, ".hearsay"))).toBe(false);
  });

  test("any answer stays text, in any layout, however often it is stamped", () => {
    const data = parse(DRAFT);
    const layouts = [
      DRAFT,
      DRAFT.replaceAll("\n", "\r\n"),
      DRAFT.replace(/^(?=.)/gm, "  "),
      `${DRAFT}admitted:\nstatus:`,
      `${DRAFT.replace("P2", "&p P2")}scenario: *p\n`,
      JSON.stringify(data, null, 2),
    ];
    const text = fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom("a\nstatus: x", "# no", "a: b\n\n", "null"));
    fc.assert(
      fc.property(fc.constantFrom(...layouts), text, text, (layout, first, second) => {
        const stamp = (real: string) =>
          ({ priority: "P0", status: "live", admitted: { by: "a", on: "b", real } }) as const;
        const result = withAdmission(withAdmission(layout, stamp(first)), stamp(second));
        expect(parse(result)).toMatchObject({ ...data, ...stamp(second) });
        expect(result.includes("never rename")).toBe(layout.includes("never rename"));
      }),
      { seed: 4, numRuns: 120 },
    );
  });

  test("reads a case as verify does, where null is a value to expect", async () => {
    const text = DRAFT.replace("equals: hi", "schema: { const: null }");
    const { call } = project({ [FILE]: text, "greeting.txt": "null" });
    await call("case admit", { id: "greets", ...ANSWERS });
    expect(await call("verify", { all: true })).toMatchObject({ verdict: "pass" });
  });

  test.each(Object.keys(ANSWERS))("a missing answer names --%s", async (flag) => {
    const { dir } = project({ [FILE]: DRAFT });
    const others = FLAGS.toSpliced(FLAGS.indexOf(`--${flag}`), 2);
    const { status, stderr } = await cli(dir, "case", "admit", "greets", ...others);
    expect([status, stderr]).toEqual([2, expect.stringContaining(`in --${flag}.`)]);
    expect(read(dir, FILE)).toBe(DRAFT);
  });

  test.each([
    ["an invalid case", { [FILE]: `${DRAFT}covers: 5\n` }, /greets.yaml:10: covers/],
    ["real data without its conditions", { [FILE]: `${DRAFT}constraints: { data: staging }\n` }, /authorized_by/],
    ["a repeated id", { "hearsay/drafts/a.yaml": DRAFT, "hearsay/cases/b.yaml": DRAFT }, /already the id of.*b.yaml/],
    ["a taken name", { "hearsay/drafts/a.yaml": DRAFT, [FILE]: DRAFT.replace("greets", "other") }, /in its way/],
  ])("refuses %s", async (_, files, message) => {
    const { dir, call } = project(files);
    await expect(call("case admit", { id: "greets", ...ANSWERS })).rejects.toThrow(message);
    expect(git(dir, "status", "--porcelain")).toBe("");
  });

  test("again, with the same answers on the same day, clears flakiness", async () => {
    const mark = join(folder(), "mark");
    const { call } = project({ [FILE]: DRAFT.replace("cat greeting.txt", `"cat ${mark}"`) });
    const admit = () => call("case admit", { id: "greets", ...ANSWERS });
    await admit();
    for (let round = 0; round < 2; round++) {
      for (const output of ["hi", "ho"]) {
        write("/", { [mark]: output });
        await call("verify", { all: true });
      }
      expect(await call("case list", {})).toMatchObject([{ status: "flaky", flaky: true }]);
      await admit();
      expect(await call("case list", {})).toMatchObject([{ status: "live", flaky: false }]);
    }
  });
});

describe("a candidate", () => {
  test("that is whole is admitted as it is, once, and cannot admit itself", async () => {
    const { call, id } = await withCandidate({ ...parse(DRAFT), status: "live", admitted: { by: "me", on: "now" } });
    expect(parse((await call("case show", { id })).yaml)).not.toHaveProperty("admitted");
    expect(await call("case admit", { id: id.slice(0, 6), ...ANSWERS })).toMatchObject({
      file: FILE,
      candidate_id: id,
    });
    expect(await call("case list", {})).toMatchObject([{ id: "greets", status: "live", priority: "P0" }]);
    expect((await call("case show", { id })).candidate).toMatchObject({ status: "admitted", answers: ANSWERS });
    await expect(call("case reject", { id, reason: "No" })).rejects.toMatchObject({ code: "already_admitted" });
  });

  test("that is incomplete is finished in a file that verify does not read", async () => {
    const { dir, call, id } = await withCandidate({ trigger: { run: "true" } });
    await expect(call("case admit", { id, ...ANSWERS })).rejects.toMatchObject({ code: "incomplete_case" });
    const { file, missing } = await call("case draft", { id });
    expect(missing).toEqual(["expects"]);
    expect(await call("verify", { all: true })).toMatchObject({ verdict: "blocked", cases: [] });
    expect(await call("case list", {})).toMatchObject([{ id: "it-greets", status: "draft", file }]);

    write(dir, { [file]: read(dir, file).replace("it-greets", "greets") + DRAFT.slice(DRAFT.indexOf("expects")) });
    await expect(call("case draft", { id })).rejects.toMatchObject({ code: "file_exists" });
    await call("case admit", { id, ...ANSWERS });
    expect(existsSync(join(dir, file))).toBe(false);
    expect(await call("verify", { all: true })).toMatchObject({ verdict: "pass" });
    expect(await call("status", {})).toMatchObject({ candidates: 0 });
  });

  test("that is rejected never returns", async () => {
    const { call, id, propose } = await withCandidate({});
    await expect(call("case reject", { id })).rejects.toThrow("`reason`");
    await call("case reject", { id, new: "greets shows it" });
    expect([await propose(), await call("case list", {})]).toEqual([[], []]);
    expect(await call("case list", { status: "rejected" })).toMatchObject([{ id }]);
    await expect(call("case admit", { id, ...ANSWERS })).rejects.toThrow(/rejected by maintainer.* on 2026-10-20/);
  });
});

test("a rejected draft is kept whole, even a broken one, beside any earlier one of its name", async () => {
  const { dir, call } = project();
  for (const [text, name] of [
    [DRAFT, "greets"],
    ["id: [oops\n", "greets-2"],
  ]) {
    write(dir, { [FILE]: text });
    await call("case reject", { id: "greets", reason: "Not real" });
    const record = "# rejected:\n#   by: maintainer@example.com\n#   on: 2026-10-20\n#   reason: Not real\n";
    expect(read(dir, `hearsay/rejected/${name}.yaml`)).toBe(record + text);
  }
  expect(await call("case list", {})).toEqual([]);
});

describe("case init", () => {
  test("records a case that passes once admitted and fails when the product changes, with no project", async () => {
    const dir = repository({ "greeting.txt": "hi\n" });
    const recorded = await cli(dir, "case", "init", "greets", "--run", "cat greeting.txt");
    expect(recorded).toMatchObject({ status: 0, stdout: expect.stringContaining("equals: hi") });
    expect((await cli(dir, "verify", "--all")).status).toBe(3);
    expect((await cli(dir, "case", "admit", "greets", ...FLAGS)).status).toBe(0);
    expect((await cli(dir, "verify", "--all")).status).toBe(0);
    write(dir, { "greeting.txt": "ho\n" });
    expect((await cli(dir, "verify", "--all")).status).toBe(1);
  });

  test("waits for a chain, and leaves open what differs in every run", async () => {
    const { call } = project();
    const { id, notes } = await call("case init", {
      scenario: "A job finishes",
      run: 'echo job=j$$; (sleep 0.2; echo "done (j$$) in $HEARSAY_TMP" > "$HEARSAY_TMP/j$$") >/dev/null 2>&1 &',
      handle: "job=(\\w+)",
      probe: ['cat "$HEARSAY_TMP/$HEARSAY_HANDLE"', "cat greeting.txt", "seq 5000"],
      until: "done|error",
      deadline: "5s",
    });
    expect([id, notes.length]).toEqual(["a-job-finishes", 2]);
    await call("case admit", { id, ...ANSWERS });
    expect(await call("verify", { all: true })).toMatchObject({ verdict: "pass" });
  });

  test("writes nothing when there is no evidence, or the id is taken", async () => {
    const { dir, call } = project({ [FILE]: DRAFT });
    for (const input of [{ run: "exit 3" }, { run: "true", probe: ["false"] }])
      await expect(call("case init", input)).rejects.toMatchObject({ code: "nothing_recorded" });
    await expect(call("case init", { id: "greets", run: "touch ran" })).rejects.toMatchObject({ code: "repeated_id" });
    expect(git(dir, "status", "--porcelain")).toBe("");
  });
});

describe("baseline approve", () => {
  const BASELINE = "hearsay/baselines/greeting.txt";
  async function golden(files = {}) {
    const opened = project({ [FILE]: DRAFT.replace("equals: hi", "golden: greeting.txt"), ...files });
    await opened.call("case admit", { id: "greets", ...ANSWERS });
    return {
      ...opened,
      verify: async () => (await opened.call("verify", { all: true })).verdict,
      approve: (more = {}) => opened.call("baseline approve", { case_id: "greets", ...ANSWERS, ...more }),
    };
  }

  test("makes the observed text the baseline, with a record beside it", async () => {
    const { dir, verify, approve } = await golden({ [BASELINE]: "hello\n" });
    await expect(approve()).rejects.toMatchObject({ code: "not_run" });
    expect(await verify()).toBe("fail");
    await expect(approve({ real: undefined })).rejects.toThrow("`real`");
    await expect(approve({ target: "other" })).rejects.toMatchObject({ kind: "not_found" });
    const shown = await cli(dir, "baseline", "approve", "greets", "--dry-run");
    expect([shown.stdout, read(dir, BASELINE)]).toEqual([expect.stringMatching(/- hello\n.*\+ hi/s), "hello\n"]);

    await approve({ target: "greeting" });
    const approved = { by: "maintainer@example.com", on: "2026-10-20", ...ANSWERS };
    expect(parse(read(dir, `${BASELINE}.approval.yaml`))).toMatchObject({ case: "greets", approved });
    expect(await verify()).toBe("pass");
    expect((await approve()).baselines).toEqual([]);
  });

  test("makes a first baseline, but not from a run of another version of the case", async () => {
    const { dir, verify, approve } = await golden();
    await verify();
    write(dir, { [FILE]: read(dir, FILE).replace("cat greeting.txt", "echo ho") });
    await expect(approve()).rejects.toMatchObject({ code: "stale_run" });
    await verify();
    expect((await approve()).baselines).toMatchObject([{ before: null }]);
    expect(await verify()).toBe("pass");
  });

  test("writes nowhere but under hearsay/baselines", async () => {
    const { dir, verify, approve } = await golden();
    await verify();
    const [run, [entry]] = [await latestRunOf(dir, "greets"), await readLedger(dir)];
    const outside = folder();
    write(dir, { "hearsay/baselines/.keep": "" });
    symlinkSync(outside, join(dir, "hearsay/baselines/link"));
    const inside = ["../cases/greets.yaml", "link/a", "a.approval.yaml"].map((name) => `hearsay/baselines/${name}`);
    const paths = [...inside, join(outside, "a")];
    for (const [index, path] of paths.entries()) {
      const edited = JSON.stringify({ ...run, run_id: `v-${index}` }).replace(
        /"baseline":"[^"]*"/,
        `"baseline":"${path}"`,
      );
      await appendRun(dir, JSON.parse(edited), [{ ...entry, run_id: `v-${index}` }]);
      await expect(approve()).rejects.toMatchObject({ code: "unsafe_path" });
    }
  });
});

test("only an owner passes the gate or writes a case", async () => {
  const { dir, call } = project({ [FILE]: DRAFT }, { owners: ["someone@example.com"] });
  const roles = Object.keys(ROLES).filter((role) => role !== "owner") as Role[];
  for (const actor of [{ id: "agent:any", roles }, undefined]) {
    const attempts = await Promise.allSettled([
      call("case admit", { id: "greets", ...ANSWERS }, actor),
      call("case reject", { id: "greets", reason: "No" }, actor),
      call("case draft", { id: "greets" }, actor),
      call("case init", { run: "true" }, actor),
      call("baseline approve", { case_id: "greets", ...ANSWERS }, actor),
    ]);
    expect(attempts).toMatchObject(Array(5).fill({ reason: { kind: "forbidden" } }));
    expect(await call("case list", {}, actor)).toMatchObject([{ status: "draft" }]);
  }
  expect(git(dir, "status", "--porcelain")).toBe("");
});
