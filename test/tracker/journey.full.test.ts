import { expect, type TestContext, test } from "vitest";
import { checkRest } from "../support/github-description.ts";
import { FIX, FIXED, offers, REPORT } from "../support/loop.ts";
import { write } from "../support/repository.ts";
import { isWrite, killProxy } from "./kill-proxy.ts";
import { openReviewScene } from "./review-scene.ts";
import { FORGES } from "./scene.ts";

const KILLS_ALL = process.env.HEARSAY_KILLS === "all";
const SEED = Number(process.env.HEARSAY_SEED ?? 1);
/** Unless all are asked for, one moment in this many is deadly. The seed says which. */
const SAMPLE = 12;

const REMARK = "Say in a comment why every space is replaced.";
const REVISED = `// A link may hold no space.\n${FIXED}`;
const AUTONOMY = { work: "auto", publish: "auto", merge: "auto", reply: "auto", tracker: "auto" };

/** From two reports to two closed issues. People use only the forge, and Hearsay only `run --once`. */
async function journey(context: TestContext, kind: (typeof FORGES)[number], isDeadly: (moment: string) => boolean) {
  const scene = await openReviewScene(context, kind);
  const { origin } = new URL(scene.apiUrl);
  const proxy = await killProxy(origin, isDeadly);
  const site = JSON.parse(JSON.stringify(scene.site).replace(origin, proxy.url));
  const project = await scene.startProject({
    forge: {},
    worker: [offers(FIX), offers({ ...FIX, "src/slug.js": REVISED })],
    reviewer: null,
    config: { sources: [site], forge: { ...site, review: "forge" }, autonomy: AUTONOMY },
  });
  /** Returns the requests that it made. */
  async function run() {
    const { status, stderr, json } = await proxy.runOnce(project.dir);
    expect(status, stderr).toBe(0);
    expect(
      json().steps.filter(({ result }) => result !== "done"),
      `after ${proxy.kills.at(-1)}`,
    ).toEqual([]);
    return proxy.requests.splice(0);
  }
  const shown = async (number: number) => ({ ...(await scene.issue(number)), said: await scene.ownComments(number) });
  const saying = (...patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));

  await run();
  const report = await scene.openIssue();
  const duplicate = await scene.openIssue({ title: "404 on some pages", body: "Bug: my third post cannot be opened." });
  const commands = [
    await scene.comment("writer", duplicate, `/hearsay duplicate #${report}`),
    await scene.comment("admin", report, "/hearsay accept No link has a space"),
  ];
  await run();
  const [{ number }] = await scene.api("admin", "GET", "/pulls");
  const proposed = await scene.pull(number);
  expect(proposed.body).toContain(`#${report}`);
  expect(await shown(report)).toMatchObject({ labels: ["hearsay: in review"], said: saying(RegExp(`#${number}`)) });
  expect(await shown(duplicate)).toMatchObject({ said: saying(RegExp(`#${report}`)) });

  await scene.requestChanges("writer", number, {
    body: "Nearly.",
    lines: [{ path: "src/slug.js", line: 1, body: REMARK }],
  });
  await run();
  expect(project.calls("worker").map(({ prompt }) => prompt.includes(REMARK))).toEqual([false, true]);
  await expect.poll(async () => (await scene.pull(number)).head, { timeout: 30_000 }).not.toBe(proposed.head);

  await scene.approve("writer", number);
  await run();
  expect(await scene.pull(number)).toMatchObject({ state: "merged" });
  expect(await shown(report)).toMatchObject({
    state: "open",
    labels: ["hearsay: awaiting release"],
    said: saying(/erged/),
  });

  await scene.release("v1.0.1");
  await run();
  expect(await shown(report)).toMatchObject({
    title: REPORT.title,
    state: "closed",
    labels: ["hearsay: released"],
    said: saying(/v1\.0\.1/, /v1\.0\.1/),
  });
  expect(await shown(duplicate)).toMatchObject({ state: "closed", said: saying(RegExp(`#${report}`), /v1\.0\.1/) });

  const whenOn = await run();
  expect(whenOn.filter(isWrite)).toEqual([]);
  write(project.dir, { "hearsay.yaml": JSON.stringify({ ...project.config, forge: site, autonomy: {} }) });
  const whenOff = await run();
  expect(whenOn.length).toBeLessThanOrEqual(whenOff.length + 3);

  expect(await Promise.all(commands.map(scene.reactions))).toEqual([["+1"], ["+1"]]);
  expect(await scene.api("admin", "GET", "/pulls?state=all")).toHaveLength(1);
  const labels = await scene.labels();
  expect(labels).toEqual([...new Set(labels)]);
  const [problem, ...others] = await project.call("cluster list", {});
  expect([problem.status, others]).toEqual(["closed", []]);
  const { history } = await project.call("cluster show", { cluster_id: problem.cluster_id });
  expect(history.filter(({ to }) => to === "accepted")).toMatchObject([{ actor: `${kind}:owner` }]);
  if (scene.hub) checkRest(context, scene.hub.exchanges);
  return proxy;
}

test.for(FORGES)(
  `on %s, a report goes from issue to closed, though Hearsay is killed at its writes (HEARSAY_SEED=${SEED})`,
  { timeout: 1_800_000 },
  async (kind, context) => {
    let count = SEED + FORGES.indexOf(kind) * 5;
    const { kills, moments } = await journey(context, kind, () => KILLS_ALL || ++count % SAMPLE === 0);
    expect(kills.length).toBeGreaterThanOrEqual(KILLS_ALL ? moments.size : 1);
  },
);
