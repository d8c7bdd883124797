import { execFile } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { rmSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { CLI, importSource } from "./measure.mjs";

const OLD_ISSUES = 200;
const DECIDED = 10;
const ALLOWANCE = 3;
const PARTS = ["posts", "issues", "discussions", "repository", "pulls", "reviews"];
const TEST = (input, slug) =>
  `require("node:test")("${input}", () => require("node:assert").equal(require("../slug.js")("${input}"), "${slug}"));\n`;
const PRODUCT = {
  "slug.js": 'module.exports = (text) => text.replace(" ", "-");\n',
  "test/one.test.js": TEST("a b", "a-b"),
  "worker.js": `const fs = require("node:fs");
fs.writeFileSync("slug.js", fs.readFileSync("slug.js", "utf8").replace("replace", "replaceAll"));
fs.writeFileSync("test/two.test.js", ${JSON.stringify(TEST("a b c", "a-b-c"))});
console.log('{"outcome": "done", "hypothesis": "Only one space is replaced"}');\n`,
};

/** Runs with nothing new, on a repository with old and decided issues: with everything switched on, and then off. */
export default async function tracker() {
  const [{ startGithub }, { repository, git, write }, ...parts] = await importSource([
    "../test/forges/github/server.ts",
    "../test/support/repository.ts",
    ...PARTS.map((name) => `../test/forges/github/${name}.ts`),
  ]);
  const hub = await startGithub(
    "acme/slugs",
    PARTS.map((name, index) => parts[index][name]),
  );
  // An App needs the most requests, since it has to sign in.
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  Object.assign(hub, { admins: ["owner"], me: "hearsay[bot]", appKey: publicKey });
  const site = { kind: "github", repo: hub.repo, api_url: hub.api_url, app: { id: 1, installation_id: 7 } };
  const off = {
    sources: [{ ...site, every: "1s" }],
    forge: site,
    checks: { test: { runner: "node", command: "node --test" } },
    agents: { worker: { kind: "command", run: "node worker.js" } },
    autonomy: { work: "auto", publish: "auto" },
    sandbox: "none",
  };
  const on = {
    ...off,
    forge: { ...site, review: "forge" },
    autonomy: { ...off.autonomy, tracker: "auto" },
    // The stand-in counts a notice as one more write.
    notices: [{ kind: "webhook", url_env: "NOTICE_URL" }],
  };
  hub.intercept = ({ url }) => url.pathname === "/notices" && { status: 204 };
  const dir = repository({ ...PRODUCT, "hearsay.yaml": JSON.stringify(on) });
  const env = {
    ...process.env,
    GITHUB_APP_PRIVATE_KEY: privateKey.export({ type: "pkcs1", format: "pem" }),
    NOTICE_URL: `${hub.origin}/notices`,
  };

  /** The requests of one run, in which the source is due. Git's count too. */
  async function run() {
    await sleep(1000);
    hub.requests.length = 0;
    await promisify(execFile)(process.execPath, [CLI, "run", "--once"], { cwd: dir, env });
    return [...hub.requests];
  }

  async function runWith(config) {
    write(dir, { "hearsay.yaml": JSON.stringify(config) });
    await run();
  }

  async function compare(when) {
    await run();
    const whenOn = await run();
    await runWith(off);
    const whenOff = await run();
    const writes = whenOn.filter((line) => !/^GET |git-upload-pack$|access_tokens$/.test(line));
    return [
      {
        label: `a run with nothing new and everything on, ${when}`,
        requests: whenOn.length,
        baseline: `${ALLOWANCE} more than with it off`,
        baselineRequests: whenOff.length + ALLOWANCE,
        limit: 1,
      },
      {
        label: "its writes",
        requests: writes.length,
        baseline: "all its requests",
        baselineRequests: whenOn.length,
        limit: 0,
      },
    ];
  }

  try {
    git(dir, "push", "--quiet", hub.bare, "main");
    hub.now = Date.now() - (OLD_ISSUES + 1) * 3_600_000;
    for (let index = 0; index < OLD_ISSUES; index++)
      hub.add("issue", `Bug: error E${index} in part${index}.`, { title: `Fault ${index}`, closed: index >= 50 });
    hub.now = undefined;
    await runWith(on);
    for (let number = 1; number <= DECIDED; number++)
      hub.reply(String(number), "/hearsay reject Out of scope", { login: "owner" });
    const rows = await compare(`after ${DECIDED} commands`);

    await runWith(on);
    const report = hub.add("issue", "Bug: a title of three words gives a link with a space.", {
      title: "Broken links",
    });
    hub.reply(report, "/hearsay accept No link has a space", { login: "owner" });
    rows.push(...(await compare("while a pull request awaits its review")));
    if (hub.pulls.length !== 1) throw new Error("The fix did not become a pull request.");
    return rows;
  } finally {
    hub.server.close();
    for (const folder of [dir, dirname(dirname(hub.bare))]) rmSync(folder, { recursive: true });
  }
}
