import type { TestContext } from "vitest";
import { REPORT } from "../support/loop.ts";
import { write } from "../support/repository.ts";
import { type FORGES, openScene } from "./scene.ts";

export const OTHER = { title: "Dark mode resets", body: "Bug: the theme is light again after every restart." };

/** A scene whose project has had its first run, unless `isOld`. */
export async function statusScene(
  context: TestContext,
  { kind = "github" as (typeof FORGES)[number], autonomy = {}, config = {}, isOld = false, ...options } = {},
) {
  const scene = await openScene(context, kind);
  const loop = await scene.startProject({
    ...options,
    config: { autonomy: { tracker: "auto", ...autonomy }, ...config },
  });
  const signalOf = async (number: number) =>
    (await loop.call("signal list", {})).find(
      ({ source, source_id }) => source === kind && source_id === String(number),
    );
  const problemOf = async (number: number) => (await signalOf(number)).cluster_id;
  /** A run that reads the source, as one does that starts minutes after the last. */
  function run() {
    loop.clock.jump(6 * 60_000);
    return loop.run();
  }
  const stage = {
    ...scene,
    loop,
    call: loop.call,
    run,
    signalOf,
    problemOf,
    /** Opens issues, and has a run collect them. */
    async report(...texts: Array<typeof OTHER>) {
      const numbers: number[] = [];
      for (const text of texts.length > 0 ? texts : [REPORT]) numbers.push(await scene.openIssue(text));
      await run();
      return numbers;
    },
    decide: async (number: number, decision, more = {}, actor = undefined) =>
      loop.call(
        "triage",
        { cluster_id: await problemOf(number), decision, reason: "Private grounds", acceptance: ["No space"], ...more },
        actor,
      ),
    /** The state, the labels, and the status comments without their last two lines. */
    async shows(number: number) {
      const { state, state_reason, labels } = await scene.issue(number);
      const comments = (await scene.ownComments(number)).filter((body) => body.includes("hearsay:status"));
      const says = comments.map((body) => body.split("\n\n").slice(0, -2).join("\n\n"));
      return { says, labels, state: state === "closed" ? (state_reason ?? state) : state };
    },
    /** Hearsay's writes to the stand-in while `act` runs. */
    async writesOf(act: () => Promise<unknown>) {
      const before = scene.hub.exchanges.length;
      await act();
      const requests = scene.hub.exchanges.slice(before).map(({ request }) => request);
      return requests.flatMap(({ method, url }) => (method === "GET" ? [] : `${method} ${url.pathname}`));
    },
    configure: (more: object) => write(loop.dir, { "hearsay.yaml": JSON.stringify({ ...loop.config, ...more }) }),
  };
  if (!isOld) await run();
  return stage;
}
