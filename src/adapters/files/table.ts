import { type HearsayError, invalid } from "../../core/errors.ts";
import { listOf } from "../../core/text.ts";
import type { Entry, RawRecord, TableExport } from "./entry.ts";
import { type Column, guessColumns } from "./guess-columns.ts";
import { type Field, findField, isSameName, normalizeKey, pickFields } from "./shapes/fields.ts";
import { findTableExport } from "./shapes/index.ts";
import { toShortText } from "./shapes/values.ts";

/** The columns that the user chose for each field. An empty list leaves the field empty. */
type ColumnMap = ReadonlyMap<Field, string[]>;

/** How a table was read. A sheet that was passed over has neither an `export` nor `columns`. */
export interface Mapping {
  file: string;
  export?: TableExport;
  columns: Array<{ field: Field; column: string; by: "name" | "guess" | "map" }>;
  unused: string[];
}

export interface TableOptions {
  map?: ColumnMap;
  onMapping?: (mapping: Mapping) => void;
}

/** Turns the cells of a row into an entry. */
export type RowReader = (cells: string[], line: number) => Entry;

/** A table with one of these was written for Hearsay: nothing in it is guessed, and a row without text is a mistake. */
const OWN_NAMES = ["body", "sourceid", "signalid"];

/** Reads `--map` values such as `body=What went wrong?`. */
export function parseColumnMap(pairs: string[]): ColumnMap {
  const map = new Map<Field, string[]>();
  for (const pair of pairs) {
    const [, name = "", column = ""] = /^([^=]*)=(.*)$/s.exec(pair) ?? [];
    const field = findField(name);
    if (!field) {
      const hint = "Write field=column, with a field such as body, title, author, created_at or source_id.";
      throw invalid("map_invalid", `\`map\` ${JSON.stringify(pair)} names no field`, hint, { field: "map" });
    }
    map.set(field, [...(map.get(field) ?? []), column].filter(Boolean));
  }
  return map;
}

export function mappedColumns(map: ColumnMap | undefined): string[] {
  return [...(map?.values() ?? [])].flat();
}

export function noTextColumn(file: string): HearsayError {
  const hint = 'Name it in a header row, or pass `map` "body=COLUMN".';
  return invalid("no_text_column", `${file} has no column of text`, hint, { field: "map" });
}

/** Decides what each column means, from the header and the first rows. Undefined if none holds text. */
export function createRowReader(
  file: string,
  names: string[],
  sample: string[][],
  options: TableOptions,
): RowReader | undefined {
  const { map = new Map(), onMapping } = options;
  const keys = names.map(normalizeKey);
  const table = map.size === 0 ? findTableExport(keys.filter(Boolean)) : undefined;
  if (table) {
    onMapping?.({ file, export: table, columns: [], unused: [] });
    return (cells, line) => ({ line, table, record: cellsToRecord(cells, names, keys) });
  }

  const isOwn = keys.some((key) => OWN_NAMES.includes(key));
  const columns = resolveMappedColumns(file, names, map);
  const rows = sample.filter((cells) => !repeatsHeader(cells, names));
  const rest = names
    .map((name, index) => ({ name, values: rows.flatMap((cells) => cells[index]?.trim() || []) }))
    .filter(({ name }) => name.trim() !== "" && !columns.some(({ column }) => column === name));
  columns.push(...inferColumns(rest, map, isOwn));
  if (!columns.some(({ field }) => field === "body" || field === "title")) return undefined;

  const useOf = (name: string): Mapping["columns"] => columns.filter(({ column }) => column === name);
  const unused = [...new Set(names)].filter((name) => name.trim() !== "" && useOf(name).length === 0);
  onMapping?.({ file, columns: columns.map((use) => ({ ...use, column: use.column.trim() })), unused });
  const isRenamed = columns.some(({ by }) => by !== "name") || unused.some(findField);
  return (cells, line) => {
    const written = cellsToRecord(cells, names, names);
    const record = isRenamed ? renameColumns(written, columns) : written;
    if (!isOwn && !hasText(record)) return { line, skipped: "no text" };
    return isRenamed ? { line, record, unread: unused.map((name) => written[name]) } : { line, record };
  };
}

function resolveMappedColumns(file: string, names: string[], map: ColumnMap): Mapping["columns"] {
  return [...map].flatMap(([field, wanted]) =>
    wanted.map((name) => {
      const column = names.find((own) => own === name) ?? names.find((own) => isSameName(own, name));
      if (column !== undefined) return { field, column, by: "map" as const };
      const known = listOf(names.filter(Boolean).map((own) => JSON.stringify(own.trim())));
      throw invalid("map_invalid", `${file} has no column ${JSON.stringify(name)}`, `Its columns are ${known}.`);
    }),
  );
}

function inferColumns(columns: Column[], map: ColumnMap, isOwn: boolean): Mapping["columns"] {
  const unknown = columns.filter(({ name }) => !findField(name));
  // "Comments" may be a count, and "Feedback" a score.
  const isCount = ({ values }: Column): boolean => values.length > 0 && values.every((value) => /^\d+$/.test(value));
  const hasOtherText = !isOwn && guessColumns(unknown, (field) => field === "body").size > 0;
  const named = new Map<string, Field>();
  for (const column of columns) {
    const field = findField(column.name);
    if (field && !map.has(field) && !(field === "body" && hasOtherText && isCount(column)))
      named.set(column.name, field);
  }
  const taken = new Set([...map.keys(), ...named.values()]);
  const mayGuess = (field: Field): boolean => !isOwn || (field === "body" && !taken.has("title"));
  const guesses = guessColumns(unknown, (field) => !taken.has(field) && mayGuess(field));
  return [
    ...[...named].map(([column, field]) => ({ field, column, by: "name" as const })),
    ...[...guesses].map(([field, column]) => ({ field, column, by: "guess" as const })),
  ];
}

/** Keys mapped and guessed columns by their field. Known names stay, so that `pickFields` can prefer one to another. */
function renameColumns(written: RawRecord, columns: Mapping["columns"]): RawRecord {
  const record: RawRecord = {};
  for (const { field, column, by } of columns) {
    const key = by === "name" ? column : field;
    record[key] = record[key] ? [record[key], written[column]].flat().filter(Boolean) : written[column];
  }
  return record;
}

function hasText(record: RawRecord): boolean {
  const { body, title } = pickFields(record);
  return (toShortText(body) ?? toShortText(title)) !== undefined;
}

export function repeatsHeader(cells: string[], names: string[]): boolean {
  return names.every((name, column) => {
    const cell = cells[column] ?? "";
    return cell.length <= name.length + 8 && normalizeKey(cell) === normalizeKey(name);
  });
}

/** Columns that share a key, as Jira's labels do, become a list. */
function cellsToRecord(cells: string[], names: string[], keys: string[]): RawRecord {
  const record: Record<string, string | string[]> = Object.create(null);
  keys.forEach((key, column) => {
    // A header such as "id, text" shows that the space belongs to the separator.
    const cell = (names[column]?.startsWith(" ") ? cells[column]?.replace(/^ /, "") : cells[column]) ?? "";
    const earlier = record[key];
    if (!earlier) record[key] = cell;
    else if (cell && typeof earlier === "string") record[key] = [earlier, cell];
    else if (cell && Array.isArray(earlier)) earlier.push(cell);
  });
  return record;
}
