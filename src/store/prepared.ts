import type { Compilable, CompiledQuery, QueryResult } from "kysely";
import type { Db } from "./schema.ts";

const ROWS_PER_STATEMENT = 100;

/** A placeholder in a compiled query, for a value that is given when it runs. */
class Slot {
  readonly row: number;
  readonly key: string;

  constructor(row: number, key: string) {
    this.row = row;
    this.key = key;
  }
}

type Run<Input, Output> = (db: Db, input: Input) => Promise<QueryResult<Output>>;

function compileOnce<Row extends object, Output>(
  build: (db: Db, rows: Row[]) => Compilable<Output>,
): Run<Row[], Output> {
  const compiled = new WeakMap<Db, Map<number, CompiledQuery<Output>>>();
  return (db, rows) => {
    const byLength = compiled.get(db) ?? new Map<number, CompiledQuery<Output>>();
    let query = byLength.get(rows.length);
    if (!query) {
      const keys = Object.keys(rows[0] ?? {});
      const slots = rows.map((_, row) => Object.fromEntries(keys.map((key) => [key, new Slot(row, key)])) as Row);
      query = build(db, slots).compile();
      compiled.set(db, byLength.set(rows.length, query));
    }
    const parameters = query.parameters.map((value) =>
      value instanceof Slot ? rows[value.row]?.[value.key as keyof Row] : value,
    );
    return db.executeQuery({ ...query, parameters });
  };
}

/**
 * A query that is built once in each transaction, for loops in which building would cost more than running. `build`
 * gets stand-ins, which it may only pass on as values, and every call has to give the same keys.
 */
export function prepared<Values extends object, Output = unknown>(
  build: (db: Db, values: Values) => Compilable<Output>,
): Run<Values, Output> {
  const run = compileOnce<Values, Output>((db, [values]) => build(db, values as Values));
  return (db, values) => run(db, [values]);
}

/** Like `prepared`, for writing any number of rows. */
export function preparedForRows<Row extends object>(
  build: (db: Db, rows: Row[]) => Compilable,
): (db: Db, rows: Iterable<Row>) => Promise<void> {
  const run = compileOnce(build);
  return async (db, rows) => {
    const some: Row[] = [];
    for (const row of rows) if (some.push(row) === ROWS_PER_STATEMENT) await run(db, some.splice(0));
    if (some.length > 0) await run(db, some);
  };
}
