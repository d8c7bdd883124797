// The process that runs one case, so that its services, trigger and probes share one sandbox and one loopback.
// It starts once for every case: nothing that it imports may load zod or anything else that is heavy.
import { json } from "node:stream/consumers";
import { executeCase } from "./execute.ts";
import type { CaseJob } from "./running-case.ts";

const outcome = await executeCase((await json(process.stdin)) as CaseJob);
process.stdout.write(JSON.stringify(outcome), () => process.exit(0));
