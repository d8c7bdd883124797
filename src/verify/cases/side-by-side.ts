/** Does `work` on up to `limit` items at once, never on two that share a need. No work is left running at the end. */
export async function sideBySide<Item, Result>(
  items: readonly Item[],
  limit: number,
  needsOf: (item: Item) => readonly string[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const waiting = items.map((item, index) => ({ item, index, needs: needsOf(item) }));
  const running = new Map<Promise<void>, readonly string[]>();
  const results: Result[] = [];
  try {
    while (waiting.length > 0 || running.size > 0) {
      const taken = new Set([...running.values()].flat());
      const at = running.size < limit ? waiting.findIndex(({ needs }) => !needs.some((need) => taken.has(need))) : -1;
      const [next] = at < 0 ? [] : waiting.splice(at, 1);
      if (!next) {
        await Promise.race(running.keys());
        continue;
      }
      const done: Promise<void> = work(next.item).then((result) => {
        results[next.index] = result;
        running.delete(done);
      });
      running.set(done, next.needs);
    }
  } finally {
    await Promise.allSettled(running.keys());
  }
  return results;
}
