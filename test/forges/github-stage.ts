import { generateKeyPairSync } from "node:crypto";
import { findMergeBlocker } from "../../src/adapters/forges/checks.ts";
import { diagnoseForge } from "../../src/adapters/forges/diagnose.ts";
import { createForge } from "../../src/adapters/forges/index.ts";
import { parseConfig } from "../../src/system/settings.ts";
import { git, repository } from "../support/repository.ts";
import { githubStandIn, REPO, TOKEN } from "./github-stand-in.ts";

const keys = generateKeyPairSync("rsa", { modulusLength: 2048 });
export const APP = { app: { id: 1, installation_id: 7 } };

/** The forge by itself, with one open pull request and no real waiting. `state` sets up the stand-in. */
export async function openPullRequest(state: object = {}, settings: object = {}) {
  const hub = Object.assign(await githubStandIn(), state, "app" in settings && { appKey: keys.publicKey });
  const root = repository();
  git(root, "commit", "--allow-empty", "--message", "Fix");
  git(root, "push", hub.bare, "main~:refs/heads/main", "main:topic");
  const forgeConfig = { kind: "github", repo: REPO, api_url: hub.api_url, ...settings };
  const config = parseConfig("test", JSON.stringify({ forge: forgeConfig }));
  const env = hub.appKey
    ? { GITHUB_APP_PRIVATE_KEY: keys.privateKey.export({ type: "pkcs1", format: "pem" }) }
    : { GITHUB_TOKEN: TOKEN };
  const surroundings = { root, env, signal: new AbortController().signal, sleep: async () => {} };
  const forge = createForge({ config }, surroundings);
  const pull = await forge.openPull("topic", { title: "Fix", body: "" });
  return {
    hub,
    forge,
    pull,
    ran: (name: string, conclusion: string | null, app = 1) =>
      hub.checkRuns.push({ sha: pull.head, name, conclusion, app: { id: app } }),
    blocker: async () => findMergeBlocker(await forge.reviewsAndChecks(pull), config.forge.required_checks),
    merge: () => forge.mergePull(pull, { title: "Fix", body: "Hearsay-Task: t-1" }),
    doctor: async () =>
      (await diagnoseForge({ root, config }, surroundings)).map(
        ({ result, message, cure }) => `${result}: ${message} ${cure ?? ""}`,
      ),
  };
}
