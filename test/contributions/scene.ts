import { setTimeout as sleep } from "node:timers/promises";
import { expect, type TestContext } from "vitest";
import { forks } from "../forges/github/forks.ts";
import { realSandbox } from "../support/counterparts.ts";
import { FIX, type LoopOptions } from "../support/loop.ts";
import { commit, type Files, folder, git } from "../support/repository.ts";
import { scriptedProver } from "../support/scripted-prover.ts";
import { type FORGES, openScene, type Role } from "../tracker/scene.ts";

interface Options extends LoopOptions {
  autonomy?: object;
  review?: "forge" | "hearsay";
  issue?: { title: string; body: string };
}

interface Opening {
  by?: Role;
  /** Whose fork it comes from. With null, it is a branch of the repository. */
  fork?: Role | null;
  files?: Files;
  body?: string;
  draft?: boolean;
}

/** A project that reviews on its forge, with one collected issue, and what contributors do there. */
export async function contributionScene(context: TestContext, kind: (typeof FORGES)[number], options: Options = {}) {
  await realSandbox(context, folder());
  const scene = await openScene(context, kind, forks);
  const { hub, gitea, api, logins, repo } = scene;
  const { autonomy, review = "forge", config, prover = scriptedProver } = options;
  /** What each proof was given. */
  const proofs = [];
  const project = await scene.startProject({
    ...options,
    prover: {
      ...prover,
      prove(proving, claim) {
        proofs.push({ ...claim, sandbox: proving.sandbox.name, cacheDir: proving.cacheDir });
        return prover.prove(proving, claim);
      },
    },
    forge: { review },
    config: { sandbox: "auto", autonomy: { publish: "auto", work: "auto", reply: "auto", ...autonomy }, ...config },
  });
  const run = () => project.call("run", { once: true, collect: true });
  const issue = await scene.openIssue(options.issue);
  await run();
  const [{ cluster_id }] = await project.call("cluster list", {});
  let branches = 0;

  async function openPull({ by = "stranger", fork = by, files = FIX, body = `Fixes #${issue}`, draft }: Opening = {}) {
    const [work, branch, title] = [folder(), `fix-${++branches}`, "Replace every space"];
    git(work, "clone", "--quiet", project.dir, ".");
    git(work, "config", "user.name", "Contributor");
    git(work, "config", "user.email", "contributor@example.test");
    let remote = scene.remote;
    if (gitea && fork) {
      await api(fork, "POST", "/forks", {});
      remote = remote.replace(`/${repo}`, `/${logins[fork]}/${repo.split("/")[1]}`);
    }
    function pushCommit(changes: Files) {
      commit(work, changes, `Change ${branch}`);
      git(work, "push", "--quiet", remote, hub ? `HEAD:refs/forks/${branch}` : `HEAD:refs/heads/${branch}`);
      return git(work, "rev-parse", "HEAD");
    }
    const sha = pushCommit(files);
    const create = () =>
      api(by, "POST", "/pulls", { title, body, base: "main", head: fork ? `${logins[fork]}:${branch}` : branch });
    const number: number = hub
      ? hub.contribute({ login: logins[by], owner: fork && logins[fork], sha, title, body, draft })
      : (await retry(create)).number;
    const pull = {
      number,
      head: sha,
      /** On Gitea, the admin pushes. */
      async push(changes: Files, pusher: Role = by) {
        pull.head = pushCommit(changes);
        if (hub) return hub.pushTo(number, pull.head, logins[pusher]);
        while (!JSON.stringify(await api("admin", "GET", `/issues/${number}/timeline`)).includes(pull.head))
          await sleep(100);
      },
      approve: (role: Role = "writer") =>
        api(role, "POST", `/pulls/${number}/reviews`, { event: hub ? "APPROVE" : "APPROVED", commit_id: pull.head }),
      edit: (fields: object) => api(by, "PATCH", `/pulls/${number}`, fields),
      merge: (role: Role = "writer") =>
        retry(() => api(role, hub ? "PUT" : "POST", `/pulls/${number}/merge`, { Do: "squash" })),
      /** The states that its head has had, oldest first. */
      async statuses() {
        const all = await api("admin", "GET", `/commits/${pull.head}/statuses`);
        expect(all.filter((each) => each.context !== "hearsay/proof")).toEqual([]);
        return all.sort((a, b) => a.id - b.id).map(({ state, status }) => state ?? status);
      },
      /** Hearsay's one comment with the proof. */
      async comment() {
        const comments = (await scene.ownComments(number)).filter((text) => text.includes("hearsay:proof"));
        expect(comments.length).toBeLessThan(2);
        return comments[0];
      },
    };
    return pull;
  }

  return {
    ...scene,
    ...project,
    ...{ run, issue, cluster_id, proofs, openPull },
    /** A forge's times are whole seconds. */
    nextSecond: () => sleep(1010 - (Date.now() % 1000)),
    problem: () => project.call("cluster show", { cluster_id }),
    accept: () =>
      project.call("triage", { cluster_id, decision: "accept", reason: "Breaks links", acceptance: ["No spaces"] }),
  };
}

/** Gitea takes a moment after a push before it opens or merges a pull request. */
async function retry<Result>(act: () => Promise<Result>, left = 50): Promise<Result> {
  return act().catch((error) => (left === 0 ? Promise.reject(error) : sleep(200).then(() => retry(act, left - 1))));
}
