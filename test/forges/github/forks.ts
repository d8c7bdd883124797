import { NOT_FOUND, ok, type Routes } from "./answers.ts";

/** People's pull requests, from forks too, with their reviews, their pushes and the statuses of their commits. */
export function forks(hub): Routes {
  const { inBare } = hub;
  const find = (number) => hub.pulls.find((pull) => pull.number === Number(number) && pull.pushes);
  const touch = (pull) => hub.change(String(pull.number), { closed: pull.state === "closed" });
  Object.assign(hub, {
    /** `owner` is the account of the fork, if there is one. The commit has to be in the repository. */
    contribute({ login, owner, sha, pusher = login, ...text }) {
      const number = Number(hub.add("issue", text.body, { login, isPull: true }));
      hub.pulls.push({ ...text, number, login, owner, state: "open", pushes: [], reviews: [] });
      hub.pushTo(number, sha, pusher);
      return number;
    },
    pushTo(number: number, after: string, login: string) {
      find(number).pushes.push({ after, actor: { login }, timestamp: hub.tick() });
      inBare("update-ref", `refs/pull/${number}/head`, after);
      touch(find(number));
    },
  });
  const headOf = (pull) => pull.pushes.at(-1).after;

  function show(pull) {
    const { number, state, title, body, draft = false, login, owner, merged_at = null, landed = null } = pull;
    const repo = owner ? { id: 2, full_name: `${owner}/slugs` } : { id: 1, full_name: hub.repo };
    return {
      ...{ number, state, title, body, draft, merged_at, merge_commit_sha: landed, user: { login } },
      html_url: `${hub.web}/pull/${number}`,
      updated_at: hub.posts.get(String(number)).updated,
      head: { ref: `fix-${number}`, sha: headOf(pull), repo },
      base: { ref: "main", repo: { id: 1 } },
    };
  }
  const onPull = (handle) => (call) => find(call.params.number) && handle(find(call.params.number), call);

  return {
    "GET /pulls": () => ok(hub.pulls.map(show).sort((a, b) => b.updated_at.localeCompare(a.updated_at))),
    "GET /pulls/:number": onPull((pull) => ok({ ...show(pull), merged_by: pull.merged_by ?? null })),
    "PATCH /pulls/:number": onPull((pull, { input }) => {
      touch(Object.assign(pull, input));
      return ok(show(pull));
    }),
    "GET /pulls/:number/commits": onPull(() => ok([])),
    "GET /pulls/:number/reviews": onPull(({ reviews }) => ok(reviews)),
    "POST /pulls/:number/reviews": onPull((pull, { login }) => {
      pull.reviews.push({ user: { login }, state: "APPROVED", commit_id: headOf(pull) });
      touch(pull);
      return ok(pull.reviews.at(-1));
    }),
    "PUT /pulls/:number/merge": onPull((pull, { login }) => {
      const landed = inBare("commit-tree", `${headOf(pull)}^{tree}`, "-p", "main", "-m", pull.title);
      inBare("update-ref", "refs/heads/main", landed);
      touch(Object.assign(pull, { state: "closed", merged_at: hub.tick(), merged_by: { login }, landed }));
      for (const [, issue] of pull.body.matchAll(/Fixes #(\d+)/g))
        hub.change(issue, { closed: true, closedBy: login, closedAt: hub.tick(), reason: "completed" });
      return ok({ sha: landed, merged: true });
    }),
    "GET /api/v3/repos/:owner/slugs/activity": ({ url }) => {
      const pull = find(url.searchParams.get("ref").replace("refs/heads/fix-", ""));
      return pull ? ok(pull.pushes.toReversed()) : NOT_FOUND;
    },
    "GET /commits/:sha/statuses": ({ params }) =>
      ok(
        hub.statuses
          .flatMap(({ sha, ...status }, at) => (sha === params.sha ? { id: at + 1, ...status } : []))
          .reverse(),
      ),
    "POST /statuses/:sha": ({ params, input }) => {
      hub.statuses.push({ sha: params.sha, ...input });
      return ok(input, 201);
    },
  };
}
