import type { Db } from "./schema.ts";
import type { Store } from "./store.ts";

/** A store whose transactions run in full and are then rolled back, so that a preview meets the real refusals. */
export function dryRunStore(store: Store): Store {
  function transaction<Result>(work: (tx: Db) => Promise<Result>): Promise<Result> {
    const rollBack = new Error("A dry run is rolled back.");
    let result: Result;
    return store
      .transaction(async (tx) => {
        result = await work(tx);
        throw rollBack;
      })
      .catch((error: unknown) => {
        if (error !== rollBack) throw error;
        return result;
      });
  }
  return { ...store, transaction };
}
