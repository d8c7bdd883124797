import { generateKeyPairSync } from "node:crypto";
import { importSource } from "./measure.mjs";

const ISSUES = 10_000;
const PAGE_SIZE = 100;
// Ties of 18 are the worst case: each page repeats as many rows as it may.
const LAYOUTS = { "each at its own time": 1, "in ties of 18": 18, "in ties of 60": 60, "all at one time": ISSUES };

export default async function github() {
  const [{ githubWorld }, { reader }] = await importSource(
    ["world", "stage"].map((name) => `../test/sources/github-${name}.ts`),
  );
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const app = {
    config: { app: { id: 1, installation_id: 7 } },
    env: { GITHUB_APP_PRIVATE_KEY: privateKey.export({ type: "pkcs1", format: "pem" }) },
  };
  const rows = [];
  let whenQuiet = 0;
  for (const [layout, tie] of Object.entries(LAYOUTS)) {
    // An App on a repository with discussions needs the most requests.
    const world = await githubWorld({ pageSize: PAGE_SIZE, appKey: publicKey });
    try {
      world.state.settings.has_discussions = true;
      for (let index = 0; index < ISSUES; index++) world.post(`Bug ${index}`, { tied: index % tie !== 0 });
      world.state.now += 3_600_000;
      const { read, stored, cursors } = reader(world, app);
      const { requests } = await read();
      if (stored.size !== ISSUES) throw new Error(`Read ${stored.size} of ${ISSUES} issues ${layout}.`);
      const label = `reading ${ISSUES} GitHub issues, ${layout}`;
      rows.push({ label, requests, baseline: "their pages", baselineRequests: ISSUES / PAGE_SIZE, limit: 1.2 });
      // Another reader signs in again, as the next `hearsay collect` would.
      const next = reader(world, { ...app, env: { ...app.env }, cursors, stored });
      whenQuiet = Math.max(whenQuiet, (await next.read()).requests);
    } finally {
      world.close();
    }
  }
  const label = "a GitHub run with nothing new";
  return [...rows, { label, requests: whenQuiet, baseline: "its allowance", baselineRequests: 5, limit: 1 }];
}
