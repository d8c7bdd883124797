import type { z } from "zod";
import type { Actor } from "../../core/roles.ts";
import type { Leased } from "../../domain/step.ts";
import type { Db } from "../../store/schema.ts";
import type { Transact } from "../../store/store.ts";
import { clusterOperations } from "../cluster/index.ts";
import { outboxOperations } from "../outbox/index.ts";
import { performer } from "../perform.ts";
import type { Session } from "../session.ts";
import { signalOperations } from "../signal/index.ts";
import { taskOperations } from "../task/index.ts";

/** The operations that can be asked for on a tracker. The whole table holds `run`, which leads here. */
const OFFERED = { ...signalOperations, ...clusterOperations, ...taskOperations, ...outboxOperations };
type Offered = typeof OFFERED;

const perform = performer(OFFERED);

/** `perform`, as one person. */
export type PerformAs = <Name extends keyof Offered>(
  name: Name,
  input: z.input<Offered[Name]["input"]>,
) => Promise<Awaited<ReturnType<Offered[Name]["run"]>>>;

/** Each transaction of the operation checks the step's lease first, and runs `record` last. */
export function performAs(
  session: Session,
  { store, signal, progress }: Leased,
  actor: Actor,
  record?: (tx: Db) => Promise<void>,
): PerformAs {
  const transaction: Transact = (work) =>
    store.transaction(async (tx) => {
      const result = await work(tx);
      await record?.(tx);
      return result;
    });
  const view = session.as(actor, { signal, progress, store: { ...store, transaction } });
  return (name, input) => perform(view, name, input);
}
