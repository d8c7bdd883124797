import { failure, NOT_FOUND, ok, pageOf, type Routes } from "./answers.ts";

const STATES = { APPROVE: "APPROVED", REQUEST_CHANGES: "CHANGES_REQUESTED", COMMENT: "COMMENTED" };

/** Reviews that people submit, their comments on lines, and what failed checks have to tell. */
export function reviews(hub): Routes {
  const [submitted, comments] = [[], []];
  Object.assign(hub, {
    /** By the id of a check run, which is its place in `checkRuns`, from 1. */
    annotations: {},
    logUrls: {},
    /** The ids of the workflow runs that belong to a fork's pull request. */
    forkRuns: [],
  });
  const headOf = (number: string) => hub.inBare("rev-parse", hub.pull(number).head);
  const of = (rows, number: string) => rows.flatMap(({ pull, ...row }) => (pull === number ? row : []));

  return {
    "GET /pulls/:number/reviews": ({ params, url }) => pageOf(hub, url, of(submitted, params.number)),
    "POST /pulls/:number/reviews": ({ params: { number }, input, login }) => {
      if (input.event !== "COMMENT" && login === hub.pull(number).login)
        return failure(422, "Can not approve your own pull request");
      const { body = "", commit_id = headOf(number) } = input;
      const [id, user] = [submitted.length + 1, { login }];
      submitted.push({ pull: number, id, user, body, commit_id, state: STATES[input.event], submitted_at: hub.tick() });
      for (const { path, line, body } of input.comments ?? []) {
        const place = { path, original_line: line, original_commit_id: commit_id, side: "RIGHT" };
        comments.push({ pull: number, id: comments.length + 1, pull_request_review_id: id, user, body, ...place });
      }
      hub.change(number);
      return ok(of(submitted, number).at(-1));
    },
    "PUT /pulls/:number/reviews/:id/dismissals": ({ params }) =>
      ok(Object.assign(submitted[Number(params.id) - 1], { state: "DISMISSED" })),
    "GET /pulls/:number/comments": ({ params: { number }, url }) => {
      const head = headOf(number);
      const shown = of(comments, number).map((row) =>
        row.original_commit_id === head ? { ...row, line: row.original_line } : row,
      );
      return pageOf(hub, url, shown);
    },
    "GET /commits/:sha/statuses": ({ params }) =>
      ok(hub.statuses.flatMap(({ sha, ...status }) => (sha === params.sha ? status : [])).reverse()),
    "GET /check-runs/:id/annotations": ({ params }) => ok(hub.annotations[params.id] ?? []),
    "GET /actions/runs/:id": ({ params }) =>
      ok({ repository: { id: 1 }, head_repository: { id: hub.forkRuns.includes(Number(params.id)) ? 2 : 1 } }),
    "GET /actions/jobs/:id/logs": ({ params }) =>
      hub.logUrls[params.id] ? { status: 302, headers: { location: hub.logUrls[params.id] } } : NOT_FOUND,
  };
}
