import type { Scene } from "./scene.ts";
import type { Worker } from "./worker.ts";

/** GitHub carries a request out within ten seconds or never. */
const SLOW_POST_MS = 8000;
const TIMEOUT_MS = 45_000;

export const READ_FAULTS = ["timeout", "429", "long 429", "503", "lost request"] as const;
export const POST_FAULTS = [
  ...READ_FAULTS,
  "lost answer",
  "502 after posting",
  "timeout after posting",
  "slow post, lost answer",
  "slow post, kill",
] as const;
export type Outage = (typeof POST_FAULTS)[number];

const throttled = (seconds: number) => ({ status: 429, headers: { "retry-after": String(seconds) }, body: {} });
const ANSWERS = {
  429: throttled(30),
  "long 429": throttled(600),
  503: { status: 503, body: "Unavailable" },
  "502 after posting": { status: 502, body: "Bad gateway" },
};

/** Makes the source misbehave, and keeps the time that really passes, whatever the clocks say. */
export function outages({ source, clock }: Scene) {
  let elapsed = 0;
  let slowPosts: Array<{ due: number; post(): void }> = [];

  function pass(ms: number) {
    elapsed += ms;
    clock.jump(ms);
    for (const { due, post } of slowPosts) if (due <= elapsed) post();
    slowPosts = slowPosts.filter(({ due }) => due > elapsed);
  }

  async function misbehave(outage: Outage, worker: Worker) {
    const { url, body } = source.requests.at(-1);
    const post = () => source.reply(url.pathname.split("/").at(-2), JSON.parse(body).body, { login: "maintainer" });
    if (outage.endsWith("after posting") || outage === "lost answer") post();
    if (outage.startsWith("slow post")) slowPosts.push({ due: elapsed + SLOW_POST_MS, post });
    if (outage.endsWith("kill")) await worker.kill();
    if (outage.startsWith("timeout")) {
      worker.timeOut();
      pass(TIMEOUT_MS);
      await new Promise(() => {});
    }
    if (!ANSWERS[outage]) throw new Error("The connection is dropped.");
    source.state.intercept = () => ANSWERS[outage];
  }

  /** Call before each request. */
  function meet(outage: Outage | undefined, worker: Worker) {
    source.state.intercept = undefined;
    source.onRequest(outage && (() => misbehave(outage, worker)));
  }

  return { pass, meet };
}
