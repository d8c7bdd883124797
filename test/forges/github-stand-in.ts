import { onTestFinished } from "vitest";
import { discussions } from "./github/discussions.ts";
import { issueHistory } from "./github/issue-history.ts";
import { issues } from "./github/issues.ts";
import { posts } from "./github/posts.ts";
import { pulls } from "./github/pulls.ts";
import { repository } from "./github/repository.ts";
import { type Part, startGithub, TOKEN } from "./github/server.ts";

export { TOKEN };
export const REPO = "acme/slugs";
export const GIT_PASSWORD = btoa(`x-access-token:${TOKEN}`);

/** GitHub with issues, pull requests and git, until the test ends. `more` adds routes, or answers in their place. */
export async function githubStandIn(...more: Part[]) {
  const hub = await startGithub(REPO, [posts, issues, discussions, issueHistory, repository, pulls, ...more]);
  onTestFinished(hub.server.close);
  return hub;
}
