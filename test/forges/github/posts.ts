import type { Routes } from "./answers.ts";

/** Comments' ids outgrew 32 bits long ago. */
const FIRST_COMMENT_ID = 3_000_000_000;

/** What people wrote: issues, discussions and their comments, by their `source_id`. A pull request is an issue too. */
export function posts(hub): Routes {
  let [numbers, comments, nextFate] = [0, 0, undefined];
  const idOf = (kind) =>
    kind === "comment" ? FIRST_COMMENT_ID + ++comments : kind === "discussion-comment" ? ++comments : ++numbers;
  Object.assign(hub, {
    posts: new Map(),
    all: (kind, test = (_) => true) => [...hub.posts.values()].filter((post) => post.kind === kind && test(post)),
    add(kind, body, { tied = false, ...fields } = {}) {
      const [n, at] = [idOf(kind), hub.tick(tied)];
      const id = kind === "issue" ? String(n) : `${kind}-${n}`;
      hub.posts.set(id, { kind, id, n, body, login: `user${n}`, role: "NONE", created: at, updated: at, ...fields });
      // GitHub does not promise that a nested reply counts as a change to its discussion.
      if (fields.thread && !fields.parent) hub.posts.get(fields.thread).updated = at;
      return id;
    },
    reply: (thread, body, fields = {}) =>
      hub.add(thread.startsWith("discussion") ? "discussion-comment" : "comment", body, { thread, ...fields }),
    change: (id, fields = {}) => void Object.assign(hub.posts.get(id) ?? {}, { ...fields, updated: hub.tick() }),
    remove(id) {
      for (const post of hub.posts.values()) if (post.id === id || post.thread === id) hub.posts.delete(post.id);
    },
    /** What becomes of the next comment: `refused`, or `lost`, which posts it and drops the answer. */
    setNextFate(fate) {
      nextFate = fate;
    },
    meetFate(refusal, carryOut) {
      const fate = nextFate;
      nextFate = undefined;
      if (fate === "refused") return refusal;
      const answer = carryOut();
      if (fate === "lost") throw new Error("lost");
      return answer;
    },
  });
  return {};
}
