import { FORBIDDEN, NOT_FOUND, ok, type Routes } from "./answers.ts";

const ACCEPTED = ["success", "skipped", "neutral"];

/** Pull requests, checks and the rules of the target. */
export function pulls(hub): Routes {
  const { inBare } = hub;
  Object.assign(hub, {
    pulls: [],
    reviews: [],
    /** Oldest first. Each is in a suite of its own, so that a later run of its name does not hide it. */
    checkRuns: [],
    statuses: [],
    /** The checks that classic protection and a ruleset require. */
    protection: [] as string[],
    ruleset: [] as string[],
    /** Where the target's merge queue is set up. REST does not show one that is part of classic protection. */
    queue: undefined as "ruleset" | "protection" | undefined,
    /** The branches on which a ruleset requires signed commits. */
    signed: undefined as "main" | "all" | undefined,
    /** An older server has no asynchronous merge. */
    isOld: false,
    /** The lists that the token may not read. A fine-grained one never reads a private repository's check runs. */
    forbidden: [] as Array<"check-runs" | "status">,
    /** Classic protection does not bind an administrator. */
    isAdmin: false,
    /** Shown in place of what the checks alone would give. */
    mergeableState: undefined as string | undefined,
    pull: (number: number | string) => hub.pulls.find((pull) => pull.number === Number(number)),
    squash(number: number, message: string) {
      const pull = hub.pull(number);
      const landed = inBare("commit-tree", `${headOf(pull)}^{tree}`, "-p", "main", "-m", message);
      inBare("update-ref", "refs/heads/main", landed);
      update(pull, { state: "closed", merged_at: new Date().toISOString(), merge_commit_sha: landed });
      return landed;
    },
  });
  function update(pull, fields) {
    Object.assign(pull, fields);
    hub.change(String(pull.number), { closed: pull.state === "closed" });
    return pull;
  }
  const headOf = (pull) => inBare("rev-parse", pull.head);
  const hasPassed = (sha: string, names: string[]) =>
    names.every((name) => {
      const run = hub.checkRuns.findLast((each) => each.sha === sha && each.name === name);
      const status = hub.statuses.findLast((each) => each.sha === sha && each.context === name);
      return ACCEPTED.includes(run ? run.conclusion : status?.state);
    });
  function show({ fork, isQueued, login = hub.me, ...pull }) {
    const sha = headOf(pull);
    return {
      merge_commit_sha: "f".repeat(40),
      ...pull,
      node_id: `PR_${pull.number}`,
      html_url: `${hub.web}/pull/${pull.number}`,
      user: { login },
      updated_at: new Date().toISOString(),
      head: { ref: pull.head, sha, repo: { id: fork ? 2 : 1 } },
      base: { ref: pull.base, repo: { id: 1 } },
    };
  }
  function showInFull(pull) {
    const shown = show(pull);
    const isClean = hasPassed(shown.head.sha, [...hub.protection, ...hub.ruleset]);
    return { ...shown, mergeable_state: hub.mergeableState ?? (isClean ? "clean" : "blocked") };
  }
  const commitOf = (sha: string) => ({
    commit: { message: inBare("log", "-1", "--format=%B", sha) },
    parents: [{ sha: inBare("rev-parse", `${sha}^`) }],
  });

  function rulesOf(branch: string) {
    const signatures = hub.signed === "all" || hub.signed === branch ? [{ type: "required_signatures" }] : [];
    if (branch !== "main") return signatures;
    const required_status_checks = hub.ruleset.map((context) => ({ context }));
    const queue = hub.queue === "ruleset" ? [{ type: "merge_queue" }] : [];
    return [{ type: "required_status_checks", parameters: { required_status_checks } }, ...queue, ...signatures];
  }

  /** Merges or queues it, or says which rule is in the way. */
  function applyRules(pull, { merge_method, commit_title, commit_message }): string | undefined {
    if (!hasPassed(headOf(pull), [...hub.ruleset, ...(hub.isAdmin ? [] : hub.protection)]))
      return "Required status checks have not succeeded.";
    if (hub.signed && merge_method !== "squash")
      return "Repository rule violations found\n\nCommits must have verified signatures.";
    if (hub.queue) pull.isQueued = true;
    else hub.squash(pull.number, `${commit_title}\n\n${commit_message}`);
  }

  let refusal: string | undefined;
  function mergeAsync(pull, { sha, merge_action = "default", ...custom }) {
    const isCustom = Object.keys(custom).length > 0;
    if (merge_action === "merge_queue" && isCustom)
      return ok({ message: "Custom merge params are not supported with the merge_queue merge action." }, 422);
    if (sha !== headOf(pull)) return ok({ status: "failed", details: { message: "Head was modified" } }, 400);
    if (pull.isQueued) return ok({ status: "enqueued", details: { message: "Already queued" } });
    refusal =
      hub.queue && isCustom
        ? "Custom merge params are not supported when merging via a merge queue"
        : applyRules(pull, custom);
    return ok({ status: "pending", details: { uuid: "job" } }, 202);
  }

  function mergeAtOnce(pull, input) {
    if (input.sha !== headOf(pull)) return ok({ message: "Head was modified" }, 409);
    const message = hub.queue ? "Changes must be made through the merge queue" : applyRules(pull, input);
    return message ? ok({ message }, 405) : ok({ sha: pull.merge_commit_sha, merged: true });
  }

  function enqueue({ variables: { input } }) {
    const pull = hub.pull(input.pullRequestId.replace("PR_", ""));
    const message = input.expectedHeadOid === headOf(pull) ? applyRules(pull, {}) : "Head was modified";
    const data = { enqueuePullRequest: message ? null : { clientMutationId: null } };
    return ok({ data, ...(message && { errors: [{ type: "UNPROCESSABLE", message }] }) });
  }

  const onPull = (handle) => (call) =>
    hub.pull(call.params.number) ? handle(hub.pull(call.params.number), call) : NOT_FOUND;
  const onHead = (checks, head: string) =>
    checks.flatMap(({ sha, ...check }, index) => (sha === head ? { id: index + 1, ...check } : [])).reverse();

  return {
    "POST /api/graphql": ({ input }) => (input.query.includes("enqueuePullRequest") ? enqueue(input) : undefined),
    "GET /rules/branches/:branch": ({ params }) => ok(rulesOf(params.branch)),
    "GET /branches/:branch": () => ok({ protection: { required_status_checks: { contexts: hub.protection } } }),
    "GET /pulls": () => ok(hub.pulls.map(show)),
    "POST /pulls": ({ input, login }) => {
      const number = Number(hub.add("issue", input.body, { login, isPull: true }));
      inBare("symbolic-ref", `refs/pull/${number}/head`, `refs/heads/${input.head}`);
      hub.pulls.push({ ...input, number, login, state: "open" });
      return ok(showInFull(hub.pulls.at(-1)), 201);
    },
    "GET /pulls/:number": onPull((pull) => ok(showInFull(pull))),
    "PATCH /pulls/:number": onPull((pull, { input }) => ok(showInFull(update(pull, input)))),
    "GET /pulls/:number/reviews": () => ok(hub.reviews),
    "GET /pulls/:number/commits": onPull((pull) => ok([commitOf(pull.head)])),
    "PUT /pulls/:number/merge": onPull((pull, { input }) => mergeAtOnce(pull, input)),
    "PUT /pulls/:number/merge-async": onPull((pull, { input }) => (hub.isOld ? NOT_FOUND : mergeAsync(pull, input))),
    "GET /pulls/:number/merge-async/job": onPull(({ merged_at }) => {
      const status = merged_at ? "merged" : "enqueued";
      return ok({ status: refusal ? "failed" : status, details: { message: refusal ?? "Done" } });
    }),
    "GET /commits/:sha": ({ params }) => ok(commitOf(params.sha)),
    "GET /commits/:sha/check-runs": ({ params }) =>
      hub.forbidden.includes("check-runs") ? FORBIDDEN : ok({ check_runs: onHead(hub.checkRuns, params.sha) }),
    "GET /commits/:sha/status": ({ params }) =>
      hub.forbidden.includes("status")
        ? FORBIDDEN
        : ok({ state: "pending", statuses: onHead(hub.statuses, params.sha) }),
  };
}
