import type { Routes } from "./answers.ts";

/** Discussions and the viewer's login, which only GraphQL has. */
export function discussions(hub): Routes {
  const { posts, all, reply } = hub;

  function connection(rows, after = undefined, key = (post) => `${post.n}`.padStart(9)) {
    const rest = rows.filter((post) => !after || key(post) > after);
    const page = rest.slice(0, hub.pageSize);
    const pageInfo = { hasNextPage: rest.length > hub.pageSize, endCursor: page.length > 0 ? key(page.at(-1)) : null };
    return { pageInfo, nodes: page.map(nodeOf) };
  }
  const under = (id) => all("discussion-comment", ({ thread, parent }) => (parent ?? thread) === id);
  function nodeOf(post, { isBare = false } = {}) {
    const { id, n, login, thread } = post;
    const node = {
      id,
      url: `${hub.web}/discussions/${thread ? `${posts.get(thread).n}#discussioncomment-${n}` : n}`,
      body: post.body,
      createdAt: post.created,
      updatedAt: post.updated,
      authorAssociation: post.role,
      viewerDidAuthor: login === hub.me,
      author: login && { __typename: login.endsWith("[bot]") ? "Bot" : "User", login: login.replace("[bot]", "") },
    };
    if (thread) {
      const replies = post.parent || isBare ? {} : { replies: connection(under(id)) };
      return { ...node, databaseId: n, deletedAt: post.deletedAt ?? null, ...replies };
    }
    const heading = { number: n, title: "", upvoteCount: 1, closed: Boolean(post.closed), category: { name: "Q&A" } };
    return { ...node, ...heading, labels: { nodes: [] }, comments: connection(under(id)) };
  }

  function graphql({ query, variables: { after, id, number, input } = {} }) {
    const error = (type, path, data) => ({ body: { data, errors: [{ type, path, message: "Could not resolve" }] } });
    const found = (data) => ({ body: { data } });
    if (hub.access === "blank") return error("NOT_FOUND", ["repository"], { repository: null });
    if (query.includes("{ viewer {")) return found({ viewer: { login: hub.me } });
    if (id) return found({ node: { more: connection(under(id), after) } });
    if (number) {
      const post = posts.get(`discussion-${number}`);
      const data = { repository: { discussion: post ? nodeOf(post) : null } };
      return post ? found(data) : error("NOT_FOUND", ["repository", "discussion"], data);
    }
    if (input) {
      if (posts.get(input.replyToId)?.parent) return error("UNPROCESSABLE", [], { addDiscussionComment: null });
      return hub.meetFate(error("FORBIDDEN", [], { addDiscussionComment: null }), () => {
        const post = posts.get(reply(input.discussionId, input.body, { login: hub.me, parent: input.replyToId }));
        return found({ addDiscussionComment: { comment: nodeOf(post, { isBare: true }) } });
      });
    }
    const key = ({ updated, n }) => `${9e12 - Date.parse(updated)}:${9e6 - n}`;
    const newestFirst = all("discussion").sort((a, b) => (key(a) < key(b) ? -1 : 1));
    return found({ repository: { discussions: connection(newestFirst, after, key) } });
  }

  return { "POST /api/graphql": ({ input }) => graphql(input) };
}
