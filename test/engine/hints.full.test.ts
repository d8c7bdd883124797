import fc from "fast-check";
import { expect, test } from "vitest";
import { cli } from "../support/cli.ts";
import { acceptedTask, BUGGY, FIXED } from "../support/loop.ts";
import { commit, git } from "../support/repository.ts";
import { scriptedProver } from "../support/scripted-prover.ts";

type Loop = Awaited<ReturnType<typeof acceptedTask>>;

const release = (loop: Loop) => Promise.resolve(git(loop.dir, "tag", "v1.0.1")).then(loop.run);
const approve = ({ call, task_id }: Loop) => call("task review", { task_id, verdict: "approve" });
const MERGED = [(loop: Loop) => loop.run(), approve, (loop: Loop) => loop.merge()];

/** The moves that take an accepted task to each state. */
const STATES = {
  accepted: [],
  review_pending: MERGED.slice(0, 1),
  approved: MERGED.slice(0, 2),
  merged: MERGED,
  released: [...MERGED, ({ dir }: Loop) => commit(dir, { UNTESTABLE: "" }), release],
  rollback_required: [...MERGED, ({ dir }: Loop) => commit(dir, { "src/slug.js": `${BUGGY}// Again\n` }), release],
  notification_pending: [...MERGED, release],
  closed: [...MERGED, release, ({ call }: Loop) => call("outbox approve", { all: true }), (loop: Loop) => loop.run()],
};

const prover = {
  ...scriptedProver,
  async verifyRelease(context, claim) {
    if ((await context.bench.git.readFile(claim.revision, "UNTESTABLE")) === undefined)
      return scriptedProver.verifyRelease(context, claim);
    return { verdict: "unobserved", reasons: [{ code: "no_report", message: "", verdict: "unobserved" }], checks: [] };
  },
};

const fixOf = (dir: string) => git(dir, "rev-list", "-1", "--grep=Hearsay-Task", "main");

/** One that cannot be made in the state at hand fails, and is passed over. */
const GIT_CHANGES = {
  "reset one commit": (dir: string) => git(dir, "reset", "--hard", "HEAD^"),
  "reset to the root": (dir: string) => git(dir, "reset", "--hard", git(dir, "rev-list", "--max-parents=0", "main")),
  amend: (dir: string) => git(dir, "commit", "--amend", "--allow-empty", "--no-edit", "--date=2001-01-01"),
  reword: (dir: string) => git(dir, "commit", "--amend", "--allow-empty", "--message=Reworded"),
  "squash all history": (dir: string) =>
    git(dir, "reset", "--hard", git(dir, "commit-tree", "-m", "All", "HEAD^{tree}")),
  revert: (dir: string) => git(dir, "revert", "--no-edit", "--strategy-option=theirs", fixOf(dir)),
  "undo by hand": (dir: string) => commit(dir, { "src/slug.js": BUGGY, "test/spaces.test.js": null }),
  "edit the same line": (dir: string) => commit(dir, { "src/slug.js": FIXED.replaceAll("text", "title") }),
  "delete the tag": (dir: string) => git(dir, "tag", "--delete", "v1.0.1"),
  "move the tag here": (dir: string) => git(dir, "tag", "--force", "v1.0.1"),
  "move the tag back": (dir: string) => git(dir, "tag", "--force", "v1.0.1", "HEAD^"),
  prune(dir: string) {
    git(dir, "reflog", "expire", "--expire=now", "--all");
    git(dir, "gc", "--quiet", "--prune=now");
  },
};

const FIRST_COMMANDS = {
  status: "hearsay status",
  merge: "hearsay task merge TASK",
  rollback: "hearsay task rollback TASK",
  cancel: 'hearsay task cancel TASK --reason "No"',
  attest: 'hearsay task attest TASK --reason "Seen"',
  triage: 'hearsay triage PROBLEM --decision defer --reason "Later"',
  reopen: 'hearsay cluster reopen PROBLEM --reason "Back"',
};
const ENDS = ["triaged", "deferred", "reopened", "closed"];
const MOST_COMMANDS = 40;

/** The commands that an answer offers: those in an error's hint, or after "Next:" and "or:". */
function offeredIn(output: string) {
  const inHints = output
    .split("\n")
    .flatMap((line) => (line.startsWith("hint:") ? line.match(/(?<=`)(hearsay|git) [^`]+/g) : []) ?? []);
  return [...inHints, ...(output.match(/(?<=^(Next|or): +)\S.*/gm) ?? [])];
}

async function type(dir: string, command: string, tag: string) {
  const [program, ...args] = command
    .match(/"[^"]*"|\S+/g)
    .map((word) => word.replaceAll('"', "").replace("<version>", tag));
  if (program === "git")
    return git(dir, ...args, ...(args[0] === "revert" ? ["--no-edit", "--strategy-option=theirs"] : [])) && "";
  const { stdout, stderr } = await cli(dir, ...args);
  return stdout + stderr;
}

/** Does what Hearsay suggests, never the same thing twice in one situation, until the problem is settled or undecided again. */
async function followHints({ dir, call, cluster_id }: Loop, first: string) {
  const story: string[] = [];
  const tried = new Set<string>();
  for (let offered = [first]; story.length < MOST_COMMANDS; ) {
    const { status, history } = await call("cluster show", { cluster_id });
    if (story.length > 0 && ENDS.includes(status)) return;
    const { due, parked, retrying } = await call("status", {});
    const situation = JSON.stringify([history.length, git(dir, "show-ref"), due, parked, retrying]);
    const command = offered.find((each) => !tried.has(situation + each));
    expect(command, `The hints go round in a circle:\n${story.join("\n")}`).toBeDefined();
    tried.add(situation + command);
    const output = await type(dir, command, `v2.0.${story.length}`);
    story.push(`$ ${command}\n${output}`);
    expect(output, story.join("\n")).not.toMatch(/git \S+ failed|report it as a bug|internal error/i);
    offered = offeredIn(output).length > 0 ? offeredIn(output) : ["hearsay status"];
  }
  expect.unreachable(`The hints never end:\n${story.join("\n")}`);
}

/** Each of these has a refusal whose hint could lead back to it. */
const NEAR_CIRCLES = {
  approved: [[["squash all history", "prune"], FIRST_COMMANDS.merge]],
  merged: [
    [["reset one commit"], FIRST_COMMANDS.cancel],
    [["undo by hand"], FIRST_COMMANDS.triage],
    [["edit the same line"], FIRST_COMMANDS.triage],
  ],
  released: [[["delete the tag"], FIRST_COMMANDS.triage]],
  rollback_required: [[["delete the tag"], FIRST_COMMANDS.status]],
};

const { HEARSAY_SEED = 1, HEARSAY_WALKS = 1 } = process.env;
const changes = fc.array(fc.constantFrom(...Object.keys(GIT_CHANGES)), { minLength: 1, maxLength: 3 });

test.for(Object.keys(STATES))(
  "from %s, after any change to git, the hints lead to an end",
  { timeout: 3_600_000 },
  async (state) => {
    const property = fc.asyncProperty(
      changes,
      fc.constantFrom(...Object.values(FIRST_COMMANDS)),
      async (names, first) => {
        const loop = await acceptedTask({ reviewer: null, prover });
        // The commands run on the real clock.
        loop.clock.jump(Date.now() - loop.clock().getTime());
        commit(loop.dir, { "README.md": "More\n" });
        for (const move of STATES[state]) await move(loop);
        for (const name of names) await (async () => GIT_CHANGES[name](loop.dir))().catch(() => {});
        await followHints(loop, first.replace("TASK", loop.task_id).replace("PROBLEM", loop.cluster_id));
      },
    );
    const seed = Number(HEARSAY_SEED) * 100 + Object.keys(STATES).indexOf(state);
    const examples = NEAR_CIRCLES[state] ?? [];
    await fc.assert(property, { seed, examples, numRuns: examples.length + Number(HEARSAY_WALKS), endOnFailure: true });
  },
);
