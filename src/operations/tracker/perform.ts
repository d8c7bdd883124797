import type { z } from "zod";
import { clusterOperations } from "../cluster/index.ts";
import { outboxOperations } from "../outbox/index.ts";
import { performer } from "../perform.ts";
import { signalOperations } from "../signal/index.ts";
import { taskOperations } from "../task/index.ts";

/** The operations that can be asked for on a tracker. The whole table holds `run`, which leads here. */
const OFFERED = { ...signalOperations, ...clusterOperations, ...taskOperations, ...outboxOperations };
type Offered = typeof OFFERED;

export const perform = performer(OFFERED);

/** `perform`, as one person. */
export type PerformAs = <Name extends keyof Offered>(
  name: Name,
  input: z.input<Offered[Name]["input"]>,
) => Promise<Awaited<ReturnType<Offered[Name]["run"]>>>;
