import type { DatabaseConnection, Driver } from "kysely";

/** One connection, lent to one caller at a time, in the order in which they asked. */
export function shareConnection(
  connection: DatabaseConnection,
): Pick<Driver, "acquireConnection" | "releaseConnection"> {
  const queue: Array<() => void> = [];
  let lent = false;
  return {
    async acquireConnection() {
      if (lent) await new Promise<void>((resolve) => queue.push(resolve));
      lent = true;
      return connection;
    },
    async releaseConnection() {
      lent = queue.length > 0;
      queue.shift()?.();
    },
  };
}
