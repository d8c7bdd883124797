import { ok, type Routes } from "./answers.ts";

/** What only GraphQL says of an issue: which comments were edited, and what it is a duplicate of. */
export function issueHistory(hub): Routes {
  const urlOf = (number) => `${hub.web}/issues/${number}`;
  return {
    "POST /api/graphql": ({ input: { query, variables } }) => {
      const number = String(variables?.number);
      if (query.startsWith("query Original")) {
        const { original } = hub.posts.get(number);
        return ok({ data: { repository: { issue: { duplicateOf: original ? { url: urlOf(original) } : null } } } });
      }
      if (!query.startsWith("query Edits")) return undefined;
      const nodes = hub
        .all("comment", ({ thread }) => thread === number)
        .map(({ n, edited = null }) => ({ url: `${urlOf(number)}#issuecomment-${n}`, lastEditedAt: edited }));
      return ok({ data: { repository: { issueOrPullRequest: { comments: { nodes } } } } });
    },
  };
}
