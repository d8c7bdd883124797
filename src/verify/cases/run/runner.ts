// The process that runs one case, so that its services, trigger and probes share one sandbox and one loopback.
// It starts once for every case: nothing that it imports may load zod or anything else that is heavy.
import { json } from "node:stream/consumers";
import { play } from "./play.ts";
import type { Job } from "./scene.ts";

const outcome = await play((await json(process.stdin)) as Job);
process.stdout.write(JSON.stringify(outcome), () => process.exit(0));
