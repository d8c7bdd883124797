import { failure } from "../forges/github/answers.ts";
import { discussions } from "../forges/github/discussions.ts";
import { issues } from "../forges/github/issues.ts";
import { posts } from "../forges/github/posts.ts";
import { startGithub, TOKEN } from "../forges/github/server.ts";

/** The GitHub stand-in as the sources' contract drives it. `threads` is what its users open. */
export async function githubWorld({ threads = "issues", pageSize = 3, appKey = undefined } = {}) {
  const hub = await startGithub("Acme/App", [posts, issues, discussions], {
    pageSize,
    appKey,
    me: appKey ? "listener[bot]" : "maintainer",
    now: Date.parse("2026-01-01T00:00:00Z"),
    web: "https://github.example/Acme/App",
  });
  hub.settings.has_discussions = threads === "discussions";
  return {
    ...hub.server,
    state: hub,
    posts: hub.posts,
    exchanges: hub.exchanges,
    config: { kind: "github", repo: "Acme/App", api_url: hub.api_url },
    env: { GITHUB_TOKEN: TOKEN },
    post: (text, fields = {}) => hub.add(threads === "issues" ? "issue" : "discussion", text, fields),
    reply: hub.reply,
    edit: (id, body) => hub.change(id, { body }),
    setClosed: (id, closed) => hub.change(id, { closed }),
    remove: hub.remove,
    onRequest(hook) {
      hub.onRequest = () => hook?.(hub.server.requests.length);
    },
    throttleOnce() {
      hub.intercept = () => {
        hub.intercept = undefined;
        return failure(403, "You have exceeded a secondary rate limit.", { "retry-after": "0" });
      };
    },
    setAccess(access) {
      hub.access = access;
    },
    hasBlankAnswers: true,
    ownPosts: () => [...hub.posts.values()].filter(({ login }) => login === hub.me).map(({ body }) => body),
    loseNextAnswer: () => hub.setNextFate("lost"),
    refuseNextPost: () => hub.setNextFate("refused"),
  };
}
